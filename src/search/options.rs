//! What to search for, and within which limits.

use std::{fmt, time::Duration};

use super::{Cancel, MemoryPool, Observer, SpareThreads};
use crate::Solution;

/// What makes one solution better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Objective {
    /// Fewest steps, walked or pushed.
    #[default]
    Moves,
    /// Fewest pushes.
    Pushes,
    /// Fewest steps, and among those solutions fewest pushes.
    MovesPushes,
    /// Fewest pushes, and among those solutions fewest steps.
    PushesMoves,
    /// The first solution found, however long. Its lower bound is in steps.
    Any,
}

impl Objective {
    /// Every objective.
    pub const ALL: &[Self] =
        &[Self::Moves, Self::Pushes, Self::MovesPushes, Self::PushesMoves, Self::Any];

    /// The name on the command line and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Pushes => "pushes",
            Self::MovesPushes => "moves-pushes",
            Self::PushesMoves => "pushes-moves",
            Self::Any => "any",
        }
    }

    /// The objective with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|objective| objective.name() == name)
    }

    /// Ranks a solution of these lengths; less is better. The first number is the one that a
    /// lower bound speaks of, and the second breaks ties.
    pub const fn cost(self, moves: u64, pushes: u64) -> (u64, u64) {
        match self {
            Self::Moves | Self::Any => (moves, 0),
            Self::Pushes => (pushes, 0),
            Self::MovesPushes => (moves, pushes),
            Self::PushesMoves => (pushes, moves),
        }
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// How to solve one level. The default finds the fewest moves, without limits.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What to minimise.
    pub objective: Objective,
    /// Wall-clock time for the level, analysis and clean-up included.
    pub time_limit: Option<Duration>,
    /// A budget of work that ends at the same point on every machine.
    pub node_limit: Option<u64>,
    /// Where the search gets its memory. Searches that share a pool share its limit.
    pub memory: MemoryPool,
    /// Stops the search from another thread.
    pub cancel: Cancel,
    /// Idle threads that the search may borrow. They change its speed and nothing else.
    pub spare_threads: SpareThreads,
    /// Spend everything on the proof, and give up rather than return a solution that is not
    /// proven best. Without effect on [`Objective::Any`].
    pub proven_only: bool,
    /// For a level that starts solved: look for the best solution with at least one push.
    pub require_push: bool,
    /// A solution to beat. It is returned if it is optimal, or if a limit strikes first.
    /// One that does not solve this level is ignored. Unless [`Self::proven_only`] is set, the
    /// search also shortens it step by step.
    pub known_solution: Option<Solution>,
    /// Hears of each better solution and bound. With [`Self::proven_only`], it hears of no
    /// solution but the optimal one.
    pub observer: Option<Observer>,
}
