//! What each push wastes against the matching of the start.
//!
//! The prices that prove that matching give each box face a height, and no push lowers a box by more
//! than one. A push that lowers it by less wastes the difference. Every solution has as many pushes
//! as the matching, plus at least what its pushes waste.

use std::sync::Arc;

use super::{
    distances::{BoxFace, Distances},
    matching::Matching,
};
use crate::search::board::{Backward, Bitboard, Board, Forward, Push, Pushes, Side, pushes_in};

pub struct Waste<const W: usize> {
    pub distances: Arc<Distances<W>>,
    /// The pushes that the heights prove. With the best prices, that is the cost of the matching.
    pub least: i32,
    /// By side, the pushes that waste nothing.
    pub tight: [Pushes<W>; 2],
    by_push: Vec<u8>,
    heights: Vec<i32>,
}

impl<const W: usize> Waste<W> {
    /// `None` if the start has no matching.
    pub fn new(board: &Board<W>, distances: Distances<W>) -> Option<Self> {
        let distances = Arc::new(distances);
        let mut matching = Matching::new(board, &distances);
        let least = matching.pushes_left(board.origin[Forward], board.player, &mut 0)? as i32;
        Some(Self { least, ..Self::priced(board, Forward, &|_| 1, distances, matching.prices()) })
    }

    /// By the `distances` to the targets of `side` under these `costs`, and any `prices` for those.
    pub fn priced(
        board: &Board<W>,
        side: Side,
        costs: &dyn Fn(Push) -> u32,
        distances: Arc<Distances<W>>,
        prices: &[i32],
    ) -> Self {
        let (floor, sign) = (&board.floor, if side == Forward { 1 } else { -1 });
        let box_faces = (0..4 * board.layout.area()).map(BoxFace::from_index);
        let heights: Vec<_> = box_faces.map(|it| sign * distances.height(it, prices)).collect();
        let height = |square, face| heights[BoxFace::new(square, face).index()];
        let (mut by_push, mut tight) = (vec![0; Board::<W>::PUSHES], [[Bitboard::EMPTY; 4]; 2]);
        for push in pushes_in(board.allowed[Forward]) {
            let (behind, pull) = (push.direction().opposite(), floor.reverse(push));
            let waste =
                costs(push) as i32 + height(pull.from(), behind) - height(push.from(), behind);
            by_push[push.index()] = waste.clamp(0, 254) as u8;
            if waste <= 0 {
                tight[Forward][push.direction()] |= Bitboard::one(push.from());
                tight[Backward][pull.direction()] |= Bitboard::one(pull.from());
            }
        }
        let total = |boxes: Bitboard<W>, player| -> i32 {
            boxes.into_iter().map(|it| heights[distances.box_face(it, player).index()]).sum()
        };
        let top = board.ends().into_iter().map(|end| total(board.origin[Backward], end)).max();
        let least = total(board.origin[Forward], board.player) - top.unwrap_or(0);
        Self { distances, least, tight, by_push, heights }
    }

    /// The pushes of a solution that wastes so much.
    pub fn bound(&self, wasted: u32) -> u32 {
        wasted.saturating_add_signed(self.least)
    }

    #[inline]
    pub fn of(&self, push: Push) -> u32 {
        self.by_push[push.index()].into()
    }

    /// Between two box faces, the pushes that waste nothing number the difference in this.
    #[inline]
    pub fn height(&self, box_face: BoxFace) -> i32 {
        self.heights[box_face.index()]
    }
}
