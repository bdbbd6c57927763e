//! Spreads checks over the threads, and puts their marks back in order.

use std::{io, sync::RwLock, thread, time::Duration};

use super::{
    examiner::Examiner,
    request::{Marked, VerifyError},
};
use crate::{budget::Budget, ordered::Ordered, run::Settings};

/// Runs `check` on every task in parallel, and `deliver` on this thread in the tasks' order.
pub(super) fn in_order<T: Send>(
    settings: &Settings,
    tasks: impl Iterator<Item = Result<T, VerifyError>>,
    mut deliver: impl FnMut(Marked) -> io::Result<()>,
    check: impl Fn(&mut Examiner<'_>, T) -> Vec<Marked> + Sync,
) -> Result<(), VerifyError> {
    /// How many tasks are read ahead of the threads.
    const AHEAD: usize = 64;
    let budget = Budget::new(settings, 0)?;
    let (options, turn) = (budget.options(settings), RwLock::new(()));
    let (marks, queue) = Ordered::new();
    let serve = || {
        let mut examiner = Examiner::new(&options, &turn);
        queue.serve(|task: Result<T, VerifyError>| task.map(|task| check(&mut examiner, task)));
    };
    thread::scope(|scope| {
        let run = || {
            let (mut marks, mut tasks) = (marks, tasks.fuse());
            for _ in 0..budget.workers {
                thread::Builder::new().spawn_scoped(scope, serve).map_err(VerifyError::Threads)?;
            }
            loop {
                let room = AHEAD.max(2 * budget.workers) - marks.unfinished();
                tasks.by_ref().take(room).for_each(|task| marks.add(task));
                if marks.unfinished() == 0 {
                    return Ok(());
                }
                for marked in marks.take(Duration::MAX) {
                    marked?.into_iter().try_for_each(&mut deliver).map_err(VerifyError::Write)?;
                }
            }
        };
        let result = run();
        options.cancel.cancel();
        result
    })
}
