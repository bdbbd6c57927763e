//! Runs someone else's program on each level, and believes nothing that it says.
//!
//! [`Bench`] stands in for the search in an ordinary [`Batch`]. For each level, its [`Subject`]
//! starts a [`keeper`], which runs the program, and then checks the [`answer`].

mod answer;
mod command;
mod edits;
pub(crate) mod keeper;
mod metric;
pub(crate) mod shrink;
mod subject;
mod tree;

use std::{
    collections::VecDeque,
    ffi::OsString,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use foldhash::HashMap;

pub(crate) use self::subject::Subject;
use self::{command::CommandError, metric::MetricError, subject::Trial};
use crate::{
    Level, Options,
    batch::{
        Batch,
        substitute::{Reply, Substitute},
    },
    budget::BudgetError,
    run::program::Program,
};

/// Why a program cannot be run at all.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum BenchError {
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error(transparent)]
    Metric(#[from] MetricError),
    #[error(transparent)]
    Budget(#[from] BudgetError),
}

/// Makes each batch ask its program. `keeper` is a command line that calls [`keeper::keep`].
///
/// The batches must be run in order, on the same levels. The first has all the programs take turns
/// on each level, so that a machine whose speed drifts is fair to them. The others get the replies
/// that it has put by.
pub fn substitute(
    batches: &mut [Batch],
    programs: Vec<Program>,
    keeper: &[OsString],
) -> Result<Arc<Bench>, BenchError> {
    let settings = &batches[0].settings;
    let subjects = programs.iter().map(|it| Subject::new(it.clone(), keeper.into(), settings));
    let bench = Arc::new(Bench {
        subjects: subjects.collect::<Result<_, _>>()?,
        runs: settings.runs,
        warmup: settings.warmup,
        put_by: Mutex::default(),
        is_closed: AtomicBool::new(false),
    });
    for (seat, (batch, program)) in batches.iter_mut().zip(programs).enumerate() {
        batch.substitute = Some(Arc::new(Seat(bench.clone(), seat)));
        batch.settings.program = Some(program);
    }
    Ok(bench)
}

/// The programs of one invocation.
#[derive(Debug)]
pub struct Bench {
    subjects: Vec<Subject>,
    runs: u64,
    warmup: u64,
    /// By program and level. A pack may have a level more than once.
    put_by: Mutex<HashMap<(usize, Level), VecDeque<Reply>>>,
    is_closed: AtomicBool,
}

impl Bench {
    /// From now on no program is run: a batch saves the replies that are there, and stops.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    /// The reply of each of `subjects`. One that fails, or reaches a limit, is not run again.
    /// `None` if the run is cancelled.
    fn take_turns(
        &self,
        subjects: &[Subject],
        level: &Level,
        options: &Options,
    ) -> Option<Vec<Reply>> {
        let mut trials = Vec::from_iter(subjects.iter().map(|_| Vec::<Trial>::new()));
        let mut order = Vec::from_iter(0..subjects.len());
        // Whichever goes first may pay for a cold cache, so none always does.
        order.rotate_left((level.fingerprint().to_u64() % subjects.len() as u64) as usize);
        for round in 0..self.warmup + self.runs.max(1) {
            for &at in &order {
                if round <= self.warmup {
                    trials[at].clear();
                }
                if trials[at].last().is_none_or(Trial::is_clean) {
                    trials[at].push(subjects[at].ask(level, options));
                }
                if options.cancel.is_cancelled() {
                    return None;
                }
            }
            order.reverse();
        }
        let replies = subjects
            .iter()
            .zip(trials)
            .map(|(subject, trials)| subject.mark(level, trials, options).0);
        Some(replies.collect()).filter(|_| !options.cancel.is_cancelled())
    }
}

/// A program, by its place among the others.
#[derive(Debug)]
struct Seat(Arc<Bench>, usize);

impl Substitute for Seat {
    fn memory_limit(&self) -> u64 {
        self.0.subjects[self.1].memory_limit
    }

    fn answer(&self, level: &Level, options: &Options) -> Option<Reply> {
        let &Self(ref bench, seat) = self;
        let put_by = || bench.put_by.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(reply) = put_by().get_mut(&(seat, level.clone())).and_then(VecDeque::pop_front)
        {
            return Some(reply);
        } else if bench.is_closed.load(Relaxed) {
            options.cancel.cancel();
            return None;
        }
        let mut replies = bench.take_turns(&bench.subjects[seat..], level, options)?.into_iter();
        let mut own = replies.next()?;
        for (other, reply) in (seat + 1..).zip(replies) {
            put_by().entry((other, level.clone())).or_default().push_back(reply);
        }
        if seat > 0 {
            // The first program had its turn in another invocation, so repeats say nothing of drift.
            own.usages.sort_by_key(|usage| usage.wall);
            own.usages = Vec::from_iter(own.usages.get(own.usages.len() / 2).copied());
        }
        Some(own)
    }
}
