//! Solves files and folders of levels in parallel, into a run folder.
//!
//! ```
//! use sokobatch::{batch::Batch, run::Status};
//!
//! let folder = tempfile::tempdir()?;
//! let pack = folder.path().join("pack.xsb");
//! std::fs::write(&pack, "#####\n#@$.#\n#####\n")?;
//!
//! let mut batch = Batch::new([pack], folder.path().join("run"));
//! batch.settings.node_limit = Some(1_000_000);
//! let summary = batch.run()?;
//! assert_eq!(summary.manifest.totals.count(Status::Optimal), 1);
//! assert_eq!(std::fs::read_to_string(batch.out.join("answers/pack.xsb/1.out"))?, "1\nJ\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
mod best;
mod case;
mod certify;
mod count;
mod history;
mod job;
mod outcome;
mod passes;
mod pipes;
mod prepare;
mod queue;
mod retry;
mod running;
mod sharding;
mod sink;
mod source;
mod stats;
pub(crate) mod stored;
pub(crate) mod substitute;
mod succession;
mod supervise;
mod worker;
mod workers;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

pub use self::retry::RetryError;
use crate::{
    Cancel,
    run::{FolderError, Loss, Manifest, Record, Settings, Totals},
};
pub use crate::{
    budget::BudgetError,
    input::{Skipped, WalkError},
    search::params::ParamError,
};

/// What to solve, how, and where to put the results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Batch {
    /// Files and folders. `-` is standard input.
    pub paths: Vec<PathBuf>,
    /// The run folder. A finished run in it is replaced.
    pub out: PathBuf,
    /// The objective and the limits.
    pub settings: Settings,
    /// What to do about an unfinished run in the run folder.
    pub if_unfinished: IfUnfinished,
    /// A run folder or report whose answers are carried over, so that only the other levels are
    /// searched. It may be unfinished, and it may be the run that this one replaces.
    pub retry: Option<PathBuf>,
    /// A file that gets a line of JSON for each level that is searched, on what the engines and
    /// rules did. A resumed run adds to it. Any release may change its fields.
    pub stats: Option<PathBuf>,
    /// Stops the run within a second, and leaves it ready to be resumed.
    pub cancel: Cancel,
    /// Files that the caller will add to the run folder, and that go when the run is replaced.
    #[doc(hidden)]
    pub other_files: Vec<String>,
    /// How long [`Self::run_with_progress`] waits before it counts the levels.
    #[doc(hidden)]
    pub count_after: Duration,
    /// What answers in place of our solver.
    pub(crate) substitute: Option<Arc<dyn substitute::Substitute>>,
}

/// What a [`Batch`] does about an unfinished run in its folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum IfUnfinished {
    /// Fail, and leave it as it is.
    #[default]
    Refuse,
    /// Solve only the levels that it lacks, that have changed, or that higher limits could take
    /// further. The same goes for a finished run with the same settings.
    Resume,
    /// Throw it away.
    Discard,
}

/// How far a run has got.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Sums over the rows so far.
    pub totals: Totals,
    /// How many of those rows come from an earlier invocation.
    pub resumed: u64,
    /// How many of them come from [`Batch::retry`].
    pub carried: u64,
    /// How many rows there will be, once that is known. It never is for standard input.
    pub expected: Option<u64>,
    /// With [`Settings::total_time`]: how many levels have no answer, and wait for another pass.
    pub unanswered: u64,
    /// How many have a solution, and wait for a pass that may shorten or prove it.
    pub unproven: u64,
    /// The levels that are being searched.
    pub running: Vec<Running>,
}

/// A level that is being searched, and the best that is known of it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Running {
    /// As in the report.
    pub file: String,
    /// Position in the file, from 1.
    pub level: u64,
    /// Since this search began.
    pub elapsed: Duration,
    /// Of the best solution.
    pub moves: Option<u64>,
    /// Of the best solution.
    pub pushes: Option<u64>,
    /// What is proven for the objective's first measure.
    pub lower_bound: Option<u64>,
}

/// How a run ended.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The totals, and whether the run finished or was cancelled.
    pub manifest: Manifest,
    /// The wall-clock time of this invocation.
    pub elapsed: Duration,
    /// How many rows come from an earlier invocation.
    pub resumed: u64,
    /// How many rows come from [`Batch::retry`].
    pub carried: u64,
    /// What [`Settings::optimize`] achieved.
    pub optimized: Optimized,
    /// How many levels could be searched at once: fewer than the threads if memory is short.
    pub workers: usize,
    /// What the input folders held besides levels.
    pub skipped: Skipped,
    /// What the run folder had that the new report lacks, by the file that keeps it.
    pub losses: Vec<Loss>,
    /// Why the run folder could not be locked against a second process, if it could not.
    pub lock_failure: Option<String>,
    /// The rows of the few levels that took longest, slowest first. A solution of more than
    /// 100,000 steps is left out.
    pub slowest: Vec<Record>,
    /// The first few `invalid` and `error` rows, and those of `bench` that are too long.
    pub problems: Vec<Record>,
}

/// How many levels of a run that optimises ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Optimized {
    /// The solution is better than the best one that was stored, or that [`Batch::retry`] had.
    pub shortened: u64,
    /// Nothing better was found.
    pub kept: u64,
    /// There was no solution to start from.
    pub from_scratch: u64,
}

/// Why a batch could not do its job.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BatchError {
    /// A path does not exist, or cannot be looked at.
    #[error(transparent)]
    Input(#[from] WalkError),
    /// No file holds a level, or none that [`Settings::levels`] chooses.
    #[error("no levels found")]
    NoLevels(Skipped),
    /// The run folder lies inside an input folder and holds this level file, which later walks
    /// would skip along with it.
    #[error(
        "the run folder holds the input {}, which later runs would skip: choose another --out",
        .0.display()
    )]
    LevelsInRunFolder(PathBuf),
    /// [`Settings::optimize`] is set, but the objective is [`Any`](crate::Objective::Any).
    #[error("the objective any leaves nothing to optimize: choose moves, pushes or both")]
    NothingToOptimize,
    /// [`Settings::params`] has a name or a value that there is not.
    #[error(transparent)]
    Param(#[from] ParamError),
    /// The run to retry cannot be used.
    #[error(transparent)]
    Retry(#[from] RetryError),
    /// The memory limit is too small.
    #[error(transparent)]
    Budget(#[from] BudgetError),
    /// The run folder cannot be used. Nothing was solved.
    #[error(transparent)]
    Folder(#[from] FolderError),
    /// The run had to stop part of the way. What was saved can be resumed.
    #[error(transparent)]
    Stopped(FolderError),
    /// The threads could not be started, or one of them failed.
    #[error("cannot run the threads: {0}")]
    Threads(String),
}

impl Batch {
    /// A batch with the default settings.
    pub fn new(paths: impl IntoIterator<Item: Into<PathBuf>>, out: impl Into<PathBuf>) -> Self {
        Self {
            paths: paths.into_iter().map(Into::into).collect(),
            out: out.into(),
            settings: Settings::default(),
            if_unfinished: IfUnfinished::default(),
            retry: None,
            stats: None,
            cancel: Cancel::default(),
            other_files: Vec::new(),
            count_after: Duration::ZERO,
            substitute: None,
        }
    }

    /// Solves the levels. A level that is invalid, or that fails, costs only its own row.
    pub fn run(&self) -> Result<Summary, BatchError> {
        supervise::run(self, crate::Solver::solve, None)
    }

    /// Like [`run`](Self::run), but calls `watch` on this thread about ten times a second. To tell
    /// how many rows to expect, it reads the inputs a second time in the background.
    pub fn run_with_progress(
        &self,
        mut watch: impl FnMut(&Progress),
    ) -> Result<Summary, BatchError> {
        supervise::run(self, crate::Solver::solve, Some(&mut watch))
    }
}

/// A thread that panics stops the run by other means, so a poisoned lock needs no second report.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
