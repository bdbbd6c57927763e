//! Spreads checks over the threads, and puts their marks back in order.

use std::{io, sync::RwLock};

use super::{
    examiner::Examiner,
    request::{Marked, VerifyError},
};
use crate::{budget::Budget, ordered, run::Settings};

/// Runs `check` on every task in parallel, and `deliver` on this thread in the tasks' order.
pub(super) fn in_order<T: Send>(
    settings: &Settings,
    tasks: impl Iterator<Item = Result<T, VerifyError>>,
    mut deliver: impl FnMut(Marked) -> io::Result<()>,
    check: impl Fn(&mut Examiner<'_>, T) -> Vec<Marked> + Sync,
) -> Result<(), VerifyError> {
    let budget = Budget::new(settings, 0)?;
    let (options, turn, check) = (budget.options(settings), RwLock::new(()), &check);
    let worker = || {
        let mut examiner = Examiner::new(&options, &turn);
        move |task: Result<T, VerifyError>| task.map(|task| check(&mut examiner, task))
    };
    let deliver = |marked: Result<Vec<Marked>, VerifyError>| {
        marked?.into_iter().try_for_each(&mut deliver).map_err(VerifyError::Write)
    };
    ordered::for_each(budget.workers, tasks, worker, deliver, || options.cancel.cancel())
        .map_err(VerifyError::Threads)?
}
