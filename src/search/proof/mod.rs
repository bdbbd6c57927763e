//! All that `optimal`, `unsolvable` and a lower bound rest on: the bounds, the deadlock rules, their
//! learners and the exact searches. Nothing here may guess, or take a hash for a position.
//!
//! [`huge`] is for boards that do not fit bitboards, and everything else for those that do.

pub mod astar;
pub mod bidirectional;
pub mod bound;
pub mod certify;
mod context;
pub mod deadlock;
mod facts;
pub mod fewest_pushes;
pub mod huge;
pub mod learn;
pub mod relaxed;
pub mod slope_optimizer;
pub mod small;

pub use context::Context;
pub use facts::Facts;
