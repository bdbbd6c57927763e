//! The game itself: levels, solutions and a plain replayer. Knows nothing of files or search.

mod fingerprint;
mod level;
mod replay;
mod solution;

pub use fingerprint::Fingerprint;
pub use level::{Cell, Level, LevelError, Tile};
pub(crate) use replay::Grid;
pub use replay::{Game, ReplayError, replay};
pub use solution::{Direction, Solution, Step};
