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
use crate::search::board::{Backward, Bitboard, Board, Forward, Push, Pushes, pushes_in};

pub struct Waste<const W: usize> {
    pub distances: Arc<Distances<W>>,
    /// The cost of the matching at the start, in pushes.
    pub least: u32,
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
        let least = matching.pushes_left(board.origin[Forward], board.player, &mut 0)?;
        let (prices, box_faces) = (matching.prices(), 0..4 * board.layout.area());
        let heights =
            box_faces.map(|it| distances.height(BoxFace::from_index(it), prices)).collect();
        let (mut by_push, mut tight) = (vec![0; Board::<W>::PUSHES], [[Bitboard::EMPTY; 4]; 2]);
        for push in pushes_in(board.allowed[Forward]) {
            let (waste, pull) = (distances.waste(board, push, prices), board.floor.reverse(push));
            by_push[push.index()] = waste.min(254) as u8;
            if waste == 0 {
                tight[Forward][push.direction()] |= Bitboard::one(push.from());
                tight[Backward][pull.direction()] |= Bitboard::one(pull.from());
            }
        }
        Some(Self { distances, least, tight, by_push, heights })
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
