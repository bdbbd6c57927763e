//! Forward best-first searches for the fewest pushes, for levels with many boxes and much room,
//! where the matching bound is close and the layers of a breadth-first search are vast.
//!
//! There the trouble is the number of orders in which boxes can head for the goals. So the work
//! is split: [`Relaxed`] raises the lower bound on an easier level, from which boxes vanish as
//! soon as their way is clear, and [`Astar`] looks for a solution that meets the bound, taking
//! such boxes straight to their goals first.

mod astar;
mod packing;
mod relaxed;

pub(super) use astar::Astar;
pub(super) use relaxed::Relaxed;

use super::{
    Limit,
    board::Board,
    bound::distance::{Distances, Waste},
    memory::Memory,
    meter::Clock,
};

/// The tables that both searches read.
pub(super) struct Guide<'a, const W: usize> {
    distances: Distances<'a, W>,
    waste: Waste<W>,
}

impl<'a, const W: usize> Guide<'a, W> {
    /// `None` if the boxes cannot each have their own goal.
    pub fn new(board: &Board<W>, memory: Memory<'a>, clock: &Clock) -> Result<Option<Self>, Limit> {
        let distances = Distances::new(board, memory, clock)?;
        Ok(Waste::new(board, &distances).map(|waste| Self { distances, waste }))
    }
}
