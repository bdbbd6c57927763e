//! Engines that look for deadlock patterns, for all the others to prune with.

mod corrals;
mod subsets;

pub use corrals::CorralLearner;
pub use subsets::SubsetLearner;
