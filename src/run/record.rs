//! One row of a report.

use std::{fmt, time::Duration};

use crate::{Direction, Fingerprint, Limit, Objective, Verdict};

/// How a level ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Status {
    /// Solved, and proven best for the objective.
    Optimal,
    /// Solved, not proven best.
    Solved,
    /// Proven to have no solution.
    Unsolvable,
    /// Gave up at the time limit.
    Timeout,
    /// Gave up at the node limit.
    NodeLimit,
    /// Gave up at the memory limit.
    MemoryLimit,
    /// Not a playable level, or an unreadable file.
    Invalid,
    /// A fault in the solver: a crash, or an answer that is wrong or missing.
    Error,
}

impl Status {
    /// Every status, best first.
    pub const ALL: &[Self] = &[
        Self::Optimal,
        Self::Solved,
        Self::Unsolvable,
        Self::Timeout,
        Self::NodeLimit,
        Self::MemoryLimit,
        Self::Invalid,
        Self::Error,
    ];

    /// The name in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Solved => "solved",
            Self::Unsolvable => "unsolvable",
            Self::Timeout => "timeout",
            Self::NodeLimit => "node_limit",
            Self::MemoryLimit => "memory_limit",
            Self::Invalid => "invalid",
            Self::Error => "error",
        }
    }

    /// The status with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|status| status.name() == name)
    }

    /// The status that a search with this verdict ends in.
    #[doc(hidden)]
    pub fn of(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Optimal(_) => Self::Optimal,
            Verdict::Solved(_) => Self::Solved,
            Verdict::Unsolvable(_) => Self::Unsolvable,
            Verdict::GaveUp(Limit::Time | Limit::Cancelled) => Self::Timeout,
            Verdict::GaveUp(Limit::Nodes | Limit::NoEngine) => Self::NodeLimit,
            Verdict::GaveUp(Limit::Memory | Limit::SharedMemory) => Self::MemoryLimit,
            Verdict::Faulty(_) | Verdict::Contradicted(_) => Self::Error,
        }
    }

    /// Whether the level has a solution, proven best or not.
    pub const fn has_solution(self) -> bool {
        matches!(self, Self::Optimal | Self::Solved)
    }

    /// Whether nothing is left to search for.
    pub(crate) const fn is_proof(self) -> bool {
        matches!(self, Self::Optimal | Self::Unsolvable)
    }

    /// Whether the level has a solution or a proof that there is none.
    pub const fn is_answered(self) -> bool {
        self.has_solution() || matches!(self, Self::Unsolvable)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One row of `report.csv`. A value that does not exist is `None`, or empty text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Record {
    /// Path with `/`, relative to the deepest folder that holds every input.
    pub file: String,
    /// Position in the file, from 1. `None` for a file that could not be read.
    pub level: Option<u64>,
    /// As in the file.
    pub title: String,
    /// Identity of the board.
    pub fingerprint: Option<Fingerprint>,
    /// Of the board.
    pub width: Option<u64>,
    /// Of the board.
    pub height: Option<u64>,
    /// Of the board.
    pub boxes: Option<u64>,
    /// As asked.
    pub objective: Option<Objective>,
    /// How the level ended.
    pub status: Status,
    /// Of the solution.
    pub moves: Option<u64>,
    /// Of the solution.
    pub pushes: Option<u64>,
    /// What is proven for the objective's first measure.
    pub lower_bound: Option<u64>,
    /// The work done.
    pub nodes: Option<u64>,
    /// The time taken, to the microsecond.
    pub time: Option<Duration>,
    /// The most memory that the search held.
    pub memory_kib: Option<u64>,
    /// Path of the answer file within the run folder.
    pub answer: String,
    /// LURD.
    pub solution: String,
    /// Why the level is invalid or unsolvable, or a warning.
    pub message: String,
    /// The processor time of a program that `bench` ran, and of all that it started.
    #[cfg_attr(feature = "serde", serde(default))]
    pub cpu: Option<Duration>,
    /// How much of the time had passed when the first solution came. A report of an earlier release
    /// does not say.
    #[cfg_attr(feature = "serde", serde(default))]
    pub first_solution: Option<Duration>,
    /// What a program that `bench` ran has counted, as `name=value` with blanks between.
    #[cfg_attr(feature = "serde", serde(default))]
    pub metrics: String,
    /// The time of each run, if there were several. [`time`](Self::time) is then their median.
    #[cfg_attr(feature = "serde", serde(default))]
    pub times: Vec<Duration>,
    /// The same for [`cpu`](Self::cpu).
    #[cfg_attr(feature = "serde", serde(default))]
    pub cpu_times: Vec<Duration>,
}

/// The names and values in [`Record::metrics`].
pub(crate) fn metrics_in(text: &str) -> impl Iterator<Item = (&str, f64)> {
    let pairs = text.split_whitespace().filter_map(|pair| pair.split_once('='));
    pairs.filter_map(|(name, value)| {
        Some((name, value.parse().ok().filter(|it: &f64| it.is_finite())?))
    })
}

/// The median of the times of some runs, and the times themselves if there are several.
pub(crate) fn median_of(mut times: Vec<Duration>) -> (Option<Duration>, Vec<Duration>) {
    let mut sorted = times.clone();
    sorted.sort_unstable();
    let middle = |at: usize| sorted.get(at / 2).copied();
    let median = middle(sorted.len().saturating_sub(1)).zip(middle(sorted.len()));
    times.retain(|_| sorted.len() > 1);
    (median.map(|(low, high)| (low + high) / 2), times)
}

impl Record {
    /// The message of a row that is a [checkpoint](Self::is_checkpoint).
    pub(crate) const CHECKPOINT: &str = "the best so far: the search had not ended";
    /// How the message starts of a program's solution that is proven not to be the best.
    pub(crate) const TOO_LONG: &str = "legal but too long";
    /// In the message of a program that was stopped, with an answer or without.
    pub(crate) const STOPPED: &str = "stopped at the time limit";

    /// What reports are sorted by. The row for a damaged file comes after those of its levels.
    pub(crate) fn order(&self) -> (&str, u64) {
        (&self.file, self.level.unwrap_or(u64::MAX))
    }

    /// Whether it gives the best so far of a search that had not ended.
    pub(crate) fn is_checkpoint(&self) -> bool {
        self.message == Self::CHECKPOINT
    }

    /// Whether it has a solution of another program, which we have beaten.
    pub(crate) fn is_too_long(&self) -> bool {
        self.status == Status::Solved && self.message.starts_with(Self::TOO_LONG)
    }

    /// Whether its search went on after a solution until a limit stopped it. Its costs are then
    /// those of the limit.
    pub(crate) fn ran_to_limit(&self) -> bool {
        let improves = self.objective != Some(Objective::Any)
            && (self.first_solution.is_some() || self.lower_bound.is_some());
        match self.cpu {
            Some(_) => self.status.has_solution() && self.message.contains(Self::STOPPED),
            None => self.status == Status::Solved && improves,
        }
    }

    /// The moves and pushes of its solution.
    pub(crate) fn length(&self) -> Option<(u64, u64)> {
        self.moves.zip(self.pushes).filter(|_| self.status.has_solution())
    }

    /// As [`length`](Self::length), but also of the solution that an `error` row keeps.
    pub(crate) fn kept_length(&self) -> Option<(u64, u64)> {
        let is_kept = self.status.has_solution() || self.status == Status::Error;
        self.moves.zip(self.pushes).filter(|_| is_kept)
    }

    /// Whether there is a solution to replay, as an `error` row may have too.
    pub(crate) fn keeps_solution(&self) -> bool {
        self.status.has_solution() || self.kept_length().is_some()
    }

    /// How long it took to have a solution at all, if it has one.
    pub(crate) fn time_to_solve(&self) -> Option<Duration> {
        self.first_solution.or(self.time).filter(|_| self.status.has_solution())
    }

    /// Whether its solution, if it has one, is as many LURD steps as it says. That is all that can
    /// be checked without the level.
    pub(crate) fn is_well_formed(&self) -> bool {
        let is_lurd = self.solution.chars().all(|letter| Direction::from_lurd(letter).is_some());
        !self.status.has_solution() || is_lurd && self.moves == Some(self.solution.len() as u64)
    }

    /// Its lower bound, if that holds for the first measure of `objective` too.
    pub(crate) fn bound_for(&self, objective: Objective) -> Option<u64> {
        let counts_pushes = |objective: Objective| objective.cost(1, 0).0 == 0;
        // Every push is a move.
        self.lower_bound
            .filter(|_| self.objective.is_some_and(counts_pushes) || !counts_pushes(objective))
    }

    /// A row with nothing else filled in.
    pub(crate) fn new(file: String, level: Option<u64>, status: Status) -> Self {
        Self {
            file,
            level,
            title: String::new(),
            fingerprint: None,
            width: None,
            height: None,
            boxes: None,
            objective: None,
            status,
            moves: None,
            pushes: None,
            lower_bound: None,
            nodes: None,
            time: None,
            memory_kib: None,
            answer: String::new(),
            solution: String::new(),
            message: String::new(),
            cpu: None,
            first_solution: None,
            metrics: String::new(),
            times: Vec::new(),
            cpu_times: Vec::new(),
        }
    }
}
