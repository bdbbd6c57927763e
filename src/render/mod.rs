//! Renders a run, a comparison of two, a ranking of many, an analysis or a board, for people and for other programs.

mod chart;
pub mod comparison;
mod document;
mod escape;
pub mod findings;
mod page;
pub mod picture;
pub mod ranking;
pub mod report;
