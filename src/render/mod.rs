//! Renders a run, or a comparison of two, for people and for other programs.
//!
//! The supported way to these is the `report` and `compare` commands.

mod chart;
#[doc(hidden)]
pub mod comparison;
mod document;
mod escape;
mod page;
#[doc(hidden)]
pub mod report;
mod units;
