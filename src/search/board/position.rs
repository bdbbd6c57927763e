//! Positions, in the two forms in which the searches have them.

use super::{Bitboard, Floor, Push, Side};

/// The boxes, and the region that the player is in.
#[derive(Clone, Copy)]
pub struct Position<const W: usize> {
    pub side: Side,
    pub boxes: Bitboard<W>,
    pub reach: Bitboard<W>,
}

/// The boxes, and the push that has just led to them. That tells where the player is.
#[derive(Clone, Copy)]
pub struct Successor<const W: usize> {
    pub side: Side,
    pub boxes: Bitboard<W>,
    pub push: Push,
}

impl<const W: usize> Successor<W> {
    #[inline]
    pub fn position(self, floor: &Floor<W>) -> Position<W> {
        let Self { side, boxes, push } = self;
        Position { side, boxes, reach: floor.reach(floor.after(side, push), boxes) }
    }
}
