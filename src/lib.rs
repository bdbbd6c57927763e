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
//! Each module uses only those listed before it: the puzzle types at the crate root,
//! [`mod@format`], the search at the crate root, [`run`], [`batch`], [`verify`], [`compare`]
//! and [`render`].

pub mod batch;
pub mod compare;
pub mod format;
mod puzzle;
pub mod render;
pub mod run;
mod search;
pub mod verify;

pub use puzzle::{
    Cell, Direction, Fingerprint, Game, Level, LevelError, ReplayError, Solution, Step, Tile,
    replay,
};
pub use search::{
    Cancel, Limit, MemoryPool, Objective, Options, Outcome, Proof, Solver, SpareThreads, Verdict,
    solve,
};
