//! The level files under some paths: their order, their names, and those of their answers.

mod answer_names;
pub(crate) mod boards;
mod entries;
mod file;
pub(crate) mod pack;
mod portable;
mod walk;

pub use file::{InputFile, Origin};
pub(crate) use walk::walk_until;
pub use walk::{Skipped, Walk, WalkError, walk};
