//! A macro move, and what it does to a position.

use bytemuck::{Pod, Zeroable};

use crate::search::board::{Bitboard, Board, Floor, Position, Push, Square, by_direction, union};

/// One box going from one square to another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct MacroMove {
    pub from: Square,
    /// The push with which the box arrives.
    pub last: Push,
}

impl MacroMove {
    #[inline]
    pub fn to<const W: usize>(self, floor: &Floor<W>) -> Square {
        floor.target(self.last)
    }

    #[inline]
    pub fn apply<const W: usize>(self, floor: &Floor<W>, boxes: Bitboard<W>) -> Bitboard<W> {
        (boxes - Bitboard::one(self.from)) | Bitboard::one(self.to(floor))
    }
}

impl<const W: usize> Position<W> {
    /// The boxes that have gained a push since `earlier`, and the squares within `steps` of one that has changed.
    pub fn affected(&self, board: &Board<W>, earlier: &Self, steps: usize) -> Bitboard<W> {
        let [now, then] = [self, earlier].map(|it| board.movable(it.side, it.boxes, it.reach));
        board.floor.within_steps(self.boxes ^ earlier.boxes, steps)
            | union(by_direction(|it| now[it] - then[it]))
    }
}
