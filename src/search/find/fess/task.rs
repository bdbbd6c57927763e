//! What a leg is trying to do, and how it measures its progress.

use super::distance::MatchingDistance;
use crate::search::{
    board::{Bitboard, Board, Side, Square},
    outcome::Limit,
    proof::Context,
};

/// A box that is so many pushes from where the boxes set out is far enough.
const FARTHEST: i32 = 48;

pub struct Task<const W: usize> {
    /// The squares on which a box has yet to move.
    pub unwanted: Bitboard<W>,
    pub distance: Distance<W>,
}

pub enum Distance<const W: usize> {
    /// How far the boxes are from a wanted position.
    Matching(MatchingDistance<W>),
    /// By square, how much further from the origin a box there should be.
    Nearness(Vec<i32>),
}

impl<const W: usize> Task<W> {
    /// To get the boxes onto `squares`, in any order.
    pub fn reaching(cx: &mut Context<W>, side: Side, squares: Bitboard<W>) -> Result<Self, Limit> {
        let distance = Distance::Matching(MatchingDistance::new(cx, side, squares)?);
        Ok(Self { unwanted: cx.board().floor.squares - squares, distance })
    }

    /// To get the boxes off the origin of `side`, and far away from it.
    pub fn spreading(board: &Board<W>, side: Side) -> Self {
        let mut nearness = vec![0; board.layout.area()];
        for (left, ring) in (1..=FARTHEST).rev().zip(board.rings(side, board.origin[side])) {
            ring.into_iter().for_each(|square| nearness[square] = left);
        }
        Self { unwanted: board.origin[side], distance: Distance::Nearness(nearness) }
    }
}

impl<const W: usize> Distance<W> {
    /// The distance of `boxes`, which become the position in view.
    #[inline(always)]
    pub fn view(&mut self, boxes: Bitboard<W>, work: &mut u64) -> i32 {
        match self {
            Self::Matching(matching) => matching.view(boxes, work),
            Self::Nearness(nearness) => boxes.into_iter().map(|square| nearness[square]).sum(),
        }
    }

    /// A move from the position in view changes the distance by at least the difference in this.
    #[inline(always)]
    pub fn height(&mut self, square: Square) -> i32 {
        match self {
            Self::Matching(matching) => matching.height(square),
            Self::Nearness(nearness) => nearness[square],
        }
    }
}
