//! Checks solutions by [`replay`](crate::replay()), and claims about them by solving.
//!
//! ```
//! use sokobatch::{Level, Options, verify::{Grade, mark_answer}};
//!
//! let level = Level::from_rows(&["######", "# @$.#", "######"])?;
//! let grade = |answer: &str| mark_answer(&level, answer, &Options::default()).grade;
//! assert_eq!(grade("1\nJ\n"), Grade::Right);
//! assert_eq!(grade("3\nBJJ\n"), Grade::TooLong);
//! assert_eq!(grade("NINCS\n"), Grade::Wrong);
//! # Ok::<(), sokobatch::LevelError>(())
//! ```

pub(crate) mod certified;
mod claims;
pub(crate) mod contest;
pub(crate) mod examiner;
pub(crate) mod inputs;
mod mark;
mod parallel;
pub(crate) mod request;
pub(crate) mod row;
pub(crate) mod session;
pub(crate) mod sheet;
mod stored;

pub use examiner::mark_answer;
pub use mark::{Grade, Mark};
