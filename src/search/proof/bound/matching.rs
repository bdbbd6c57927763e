//! The min-cost matching of boxes to goals, as in Junghanns and Schaeffer's Rolling Stone.
//!
//! Every solution takes each box to a goal of its own, and no box gets there in fewer pushes than
//! it would alone. So the cheapest such assignment is a lower bound, and where there is none the
//! position is dead. From one position to the next only the boxes whose box face has changed are
//! assigned again, each in quadratic time at worst.

use std::sync::Arc;

use super::{
    distances::{BoxFace, Distances},
    hungarian::{FAR, Hungarian},
};
use crate::search::board::{Bitboard, Board, Forward, Push, Square};

/// A push that wastes more is taken to waste this much.
const MOST_WASTE: u32 = 32;

pub struct Matching<const W: usize> {
    distances: Arc<Distances<W>>,
    /// The matching itself. Its rows are box faces, and its columns goals.
    hungarian: Hungarian,
    /// By goal, its checkerboard colour. With prices that start as these, every waste is even.
    colours: Vec<i32>,
    last_bound: u32,
}

impl<const W: usize> Matching<W> {
    pub fn new(board: &Board<W>, distances: &Arc<Distances<W>>) -> Self {
        let goals = board.targets(Forward).into_iter();
        let colours = goals.map(|goal| board.layout.colour(goal)).collect();
        let (distances, hungarian) = (distances.clone(), Hungarian::default());
        let mut this = Self { distances, hungarian, colours, last_bound: 0 };
        this.reset();
        this
    }

    fn reset(&mut self) {
        self.hungarian.clear(self.colours.len());
        self.hungarian.prices.copy_from_slice(&self.colours);
    }

    /// The prices that prove the last bound.
    pub fn prices(&self) -> &[i32] {
        &self.hungarian.prices
    }

    /// The bound for a position, or `None` if it is dead. Adds its cost in nodes to `work`.
    pub fn pushes_left(
        &mut self,
        boxes: Bitboard<W>,
        player: Square,
        work: &mut u64,
    ) -> Option<u32> {
        // Prices only rise. They must stay far below a distance that cannot be gone.
        if self.prices().iter().any(|&price| price > i32::from(FAR / 2)) {
            self.reset();
        }
        let (distances, mut unmatched) = (&*self.distances, boxes);
        self.hungarian.keep(|row| {
            let (box_face, square) = (BoxFace::from_index(row), BoxFace::from_index(row).square());
            let is_same = boxes.has(square) && distances.box_face(square, player) == box_face;
            unmatched -= Bitboard::one(square).only_if(is_same);
            is_same
        });
        let (costs, row_work) =
            (|row| distances.row(BoxFace::from_index(row)), 1 + boxes.len() as u64 / 4);
        *work += row_work;
        for square in unmatched {
            *work += row_work;
            if !self.hungarian.assign(distances.box_face(square, player).index(), costs) {
                return None;
            }
        }
        self.last_bound = self.hungarian.total(costs);
        Some(self.last_bound)
    }

    /// A quick bound for the position to which `push` leads from the last one.
    pub fn after(&self, board: &Board<W>, push: Push) -> u32 {
        let waste = self.distances.waste(board, push, self.prices()).min(MOST_WASTE);
        (self.last_bound + waste).saturating_sub(1)
    }
}
