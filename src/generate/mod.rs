//! Makes new levels to order, each with a proven best solution.
//!
//! ```
//! use sokobatch::generate::{Request, generate};
//!
//! let mut request = Request::default();
//! (request.size, request.boxes, request.moves) = (Some((8, 8)), Some(2), 20..=25);
//! request.count = 3;
//! let generated = generate(&request)?;
//! assert_eq!((generated.puzzles.len(), generated.shortfall), (3, None));
//! # Ok::<(), sokobatch::generate::GenerateError>(())
//! ```

mod climb;
mod draft;
mod request;
mod room;
mod slots;

use std::{fmt, io};

pub use self::request::Request;
use crate::{Level, Solution, budget::BudgetError, units};

/// A new level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The board.
    pub level: Level,
    /// Proven to have the fewest moves. `None` if the level is proven to have none.
    pub solution: Option<Solution>,
    /// The fewest pushes of any solution, if the request has a range for them.
    pub fewest_pushes: Option<u64>,
    /// Its [difficulty](crate::analysis::difficulty), if the request has a range for that or a total time.
    pub difficulty: Option<f64>,
    /// What a wrong program gets wrong in it, if it was made for that.
    pub trap: Option<Trap>,
}

/// What a test of a contest is meant to catch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trap {
    /// No solution has both the fewest pushes and the fewest moves.
    Detour,
    /// A box starts on a goal, and has to leave it.
    LeavesGoal,
    /// There is no solution, though no box is in a corner, along a wall without a goal, or frozen.
    HiddenDeadlock,
}

/// What a request has brought.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generated {
    /// No two are twins.
    pub puzzles: Vec<Puzzle>,
    /// Why they are fewer than were asked for, if they are.
    pub shortfall: Option<Shortfall>,
}

/// What became of the attempts since the last new level. It displays as a sentence.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Shortfall {
    /// The attempts that ended outside a range, or without their trap.
    pub misses: u64,
    /// The attempts that ended with a twin of a level that was made or excluded.
    pub twins: u64,
    /// The level of the miss that came closest.
    pub closest: Option<Puzzle>,
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let attempts = units::counted(self.misses + self.twins, ("attempt", "attempts"));
        let closest = self.closest.as_ref().and_then(|it| Some((it, it.solution.as_ref()?)));
        match closest {
            _ if self.twins > self.misses => {
                let twins = units::count(self.twins);
                write!(f, "{twins} of the last {attempts} gave twins, so few other levels are left")
            }
            Some((puzzle, solution)) => {
                let pushes = puzzle.fewest_pushes.unwrap_or(solution.pushes() as u64);
                let length = units::length((solution.moves() as u64, pushes));
                write!(f, "the closest of the last {attempts} has {length}")?;
                puzzle.difficulty.map_or(Ok(()), |it| write!(f, ", and difficulty {it}"))
            }
            None if self.misses > 0 => write!(f, "no box could move in the last {attempts}"),
            None => f.write_str("no further attempt had ended"),
        }
    }
}

/// Why no level was made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No level can meet the request, for this reason.
    #[error("{0}")]
    Impossible(String),
    /// The memory limit is too small.
    #[error(transparent)]
    Memory(#[from] BudgetError),
    /// The system has no threads to give.
    #[error("cannot start a thread: {0}")]
    Threads(#[from] io::Error),
}

/// Makes levels in parallel. Unless a time ends it, the same request gives the same levels on any machine.
pub fn generate(request: &Request) -> Result<Generated, GenerateError> {
    slots::fill(request, &request.models()?)
}
