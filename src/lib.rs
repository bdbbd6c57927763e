//! Solves Sokoban levels, one at a time or by the million, with proven shortest answers.
//!
//! ```
//! use sokobatch::{Level, Options, Verdict, solve};
//!
//! let level = Level::from_rows(&["######", "#@$ .#", "######"])?;
//! let Verdict::Optimal(solution) = solve(&level, &Options::default()).verdict else {
//!     panic!("this level is easy");
//! };
//! assert_eq!(solution.to_string(), "RR");
//! assert!(sokobatch::replay(&level, solution.directions()).is_ok());
//! # Ok::<(), sokobatch::LevelError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Solve one level | [`solve`], or a [`Solver`] for many |
//! | Read level files, and write levels and answers | [`mod@format`] |
//! | Solve files and folders in parallel | [`batch`] |
//! | Rate and explain a level, or give a hint | [`analysis`] |
//! | Make new levels | [`mod@generate`] |
//! | Read a run folder | [`run`] |
//! | Mark an answer | [`verify`] |
//! | Check a run against an earlier one | [`compare`] |
//!
//! The default feature `cli` builds the command; turn it off to use only the library. The feature
//! `serde` lets the result types be serialised.

// Some helpers serve only the pages.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

pub mod analysis;
pub mod batch;
#[cfg(feature = "cli")]
mod bench;
#[doc(hidden)]
pub mod budget;
mod certificate;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod collect;
pub mod compare;
pub mod format;
#[cfg(fuzzing)]
#[doc(hidden)]
#[path = "../tests/fuzz/readers.rs"]
pub mod fuzz;
pub mod generate;
#[doc(hidden)]
pub mod input;
mod merge;
#[doc(hidden)]
pub mod ordered;
mod puzzle;
mod rank;
#[cfg(feature = "cli")]
mod render;
mod replace;
pub mod run;
mod search;
mod units;
pub mod verify;

/// Compiles and runs the manual's example.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

#[doc(hidden)]
pub use collect::twin_key;
pub use puzzle::{
    Cell, Direction, Fingerprint, Game, Level, LevelError, ReplayError, Solution, Step, Tile,
    replay,
};
pub use search::{
    Cancel, Improvement, Limit, MemoryPool, Objective, Observer, Options, Outcome, Proof, Solver,
    SpareThreads, Verdict, solve,
};
#[doc(hidden)]
pub use search::{Query, ValueTable, training};
