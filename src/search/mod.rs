//! From a level and a budget to an outcome. Knows nothing of files or terminals.
//!
//! The modules stand in layers, which `docs/architecture.md` lists.

mod board;
mod engine;
mod evidence;
mod find;
mod findings;
mod grid;
mod improve;
mod meter;
mod options;
mod outcome;
pub(crate) mod params;
mod proof;
mod schedule;
mod solver;
pub(crate) mod stats;
mod store;
mod survey;
#[cfg(test)]
mod tests;
mod values;

/// What the trainer of the guide needs.
pub mod training {
    pub use super::find::{
        fess::choices::{Choice, Move, choices},
        guide::{CONTENTS, OFFSETS, ONE, PLACES, UNITS, View},
    };
}

pub(crate) use evidence::within_limits;
pub use options::{Cancel, Improvement, MemoryPool, Objective, Observer, Options, SpareThreads};
pub use outcome::{Limit, Outcome, Proof, Verdict};
pub(crate) use solver::in_turn;
pub use solver::{Solver, solve};
pub(crate) use survey::Survey;
pub use values::{Query, ValueTable};
