//! From a level and a budget to an outcome. Knows nothing of files or terminals.

mod best_first;
mod bits;
mod board;
mod bound;
mod costs;
mod cpu;
mod crew;
mod deadlock;
mod engine;
mod explore;
mod findings;
mod haul;
mod heap;
mod huge;
mod lanes;
mod layout;
mod memory;
mod meter;
mod observer;
mod options;
mod outcome;
mod pathfinder;
mod pi_corral;
mod rules;
mod schedule;
mod shared;
mod shorten;
mod solver;
mod states;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod walks;
mod wave;

pub use observer::{Improvement, Observer};
pub use options::{Objective, Options};
pub use outcome::{Limit, Outcome, Proof, Verdict};
pub use shared::{Cancel, MemoryPool, SpareThreads};
pub use solver::{Solver, solve};
