//! What to search for, and within which limits.

mod objective;
mod observer;
mod shared;

use std::time::Duration;

pub use objective::Objective;
pub use observer::{Improvement, Observer};
pub use shared::{Cancel, MemoryPool, SpareThreads};

use crate::{Solution, search::params::Params};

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
    /// One that does not solve this level is ignored. The search also shortens it step by step,
    /// but with [`Self::proven_only`] only where that serves the proof.
    pub known_solution: Option<Solution>,
    /// Hears of each better solution and bound. With [`Self::proven_only`], it hears of no
    /// solution but the optimal one.
    pub observer: Option<Observer>,
    /// The switches and numbers of the search. Any release may change them.
    #[doc(hidden)]
    pub params: Params,
    /// Whether the outcome gets statistics.
    #[doc(hidden)]
    pub stats: bool,
    /// Whether the outcome gets a certificate.
    pub(crate) certify: bool,
    /// The search may give up, as at its node limit, once the lower bound is above this.
    pub(crate) ceiling: Option<u64>,
}

impl Options {
    /// Whether time or nodes will end a search that nothing else does.
    pub(super) fn has_limit(&self) -> bool {
        self.time_limit.is_some() || self.node_limit.is_some()
    }
}
