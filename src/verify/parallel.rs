//! Spreads checks over the threads, and puts their marks back in order.

use std::{
    collections::BTreeMap,
    io,
    sync::{RwLock, mpsc},
    thread,
};

use rayon::prelude::*;

use super::{
    examiner::Examiner,
    request::{Marked, VerifyError},
};
use crate::{Options, budget::Budget, run::Settings};

/// Runs `check` on every task in parallel, and `deliver` on this thread in the tasks' order.
pub(super) fn in_order<T: Send>(
    settings: &Settings,
    tasks: impl Iterator<Item = Result<T, VerifyError>> + Send,
    mut deliver: impl FnMut(Marked) -> io::Result<()>,
    check: impl Fn(&mut Examiner<'_>, T) -> Vec<Marked> + Sync,
) -> Result<(), VerifyError> {
    const QUEUE: usize = 1024;
    let budget = Budget::new(settings, 0)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(budget.workers).build()?;
    let (options, turn): (Options, _) = (budget.options(settings), RwLock::new(()));
    let (sender, receiver) = mpsc::sync_channel(QUEUE);
    let work = || {
        let sender = sender;
        tasks.enumerate().par_bridge().try_for_each_init(
            || Examiner::new(&options, &turn),
            |examiner, (index, task)| {
                sender.send((index, task.map(|task| check(examiner, task)))).ok()
            },
        )
    };
    thread::scope(|scope| {
        scope.spawn(|| pool.install(work));
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        let result = receiver.into_iter().try_for_each(|(index, marks)| {
            waiting.insert(index, marks);
            while let Some(marks) = waiting.remove(&next) {
                next += 1;
                marks?.into_iter().try_for_each(&mut deliver).map_err(VerifyError::Write)?;
            }
            Ok(())
        });
        options.cancel.cancel();
        result
    })
}
