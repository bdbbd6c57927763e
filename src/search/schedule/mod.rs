//! Shares a level's budget among the engines, on a board of any size.
//!
//! Work goes in rounds. In a round every engine gets a slice, counted in nodes, and reads the
//! same facts; what the engines found is merged afterwards, in a fixed order. So a round may run
//! on one thread or several, and the outcome is the same.

mod job;
mod member;
pub(super) mod portfolio;
mod prospect;
mod roster;
mod shares;
mod situation;
mod stages;

pub use job::Job;
#[cfg(test)]
pub use job::run_on;
