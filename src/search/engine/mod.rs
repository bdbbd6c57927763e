//! What the engines have in common: the facts that they read, and how they are run.

mod context;
mod costs;
pub mod crew;
mod facts;

pub use context::{Context, Found, Report};
pub use costs::Costs;
pub use facts::Facts;

use crate::search::{board::Successor, outcome::Limit};

/// How a slice of work ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// The slice is used up, and the engine can go on.
    Paused,
    /// The engine has nothing more to offer.
    Retired,
    /// Proven: no solution beats the one that the engine reports or, without one, there is none.
    /// See [`Engine::prunes_by_best`].
    Complete,
}

/// A search that works in slices and resumes where it paused. What it does in a slice depends on
/// the facts and the size of the slice, never on time or threads.
pub trait Engine<const W: usize>: Send {
    /// Works until the meter has nothing left, and reports what it finds. After an error the
    /// engine must not run again.
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit>;

    /// No solution costs less than this. See [`Self::prunes_by_best`].
    fn lower_bound(&self, _facts: &Facts<W>) -> u64 {
        0
    }

    /// Whether it leaves out what cannot beat the best solution that it knows. Its bound and its
    /// completion then speak only of cheaper solutions. Those of any other engine are unconditional.
    fn prunes_by_best(&self) -> bool {
        false
    }

    /// How many threads it has work for.
    fn threads(&self) -> usize {
        1
    }

    /// Offers the positions that the engines have sampled in a round, to learn from.
    fn receive(&mut self, _samples: &[Successor<W>]) {}
}
