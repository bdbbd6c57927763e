//! Solves files and folders of levels in parallel, into a run folder.
#![allow(dead_code)]

mod answer_names;
mod budget;
mod machine;
mod walk;

#[doc(hidden)]
pub use budget::{Budget, BudgetError};
pub use walk::Skipped;
#[doc(hidden)]
pub use walk::{InputFile, Origin, Walk, WalkError, walk};
