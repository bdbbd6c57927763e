//! Renders a run, or a comparison of two, for people and for other programs.

mod chart;
pub mod comparison;
mod document;
mod escape;
mod page;
pub mod report;
