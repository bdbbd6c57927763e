//! The searches for deadlock patterns, for all engines to prune with.

mod corrals;
mod subsets;

pub use corrals::CorralLearner;
pub use subsets::SubsetLearner;
