//! Shortens solutions. It proves nothing.
//!
//! The [`Optimizer`] [polishes](polish) the best solution known. A huge board is cut into [`Segments`].

mod descent;
mod line;
mod optimizer;
mod patch;
mod patches;
mod polish;
mod rearrange;
mod reroute;
mod segments;
mod step_counts;
mod stretch;
mod sweep;

pub use self::{optimizer::Optimizer, segments::Segments};
