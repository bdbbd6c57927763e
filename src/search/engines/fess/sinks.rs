//! An easier level, in which a box vanishes on reaching a target and uses that target up. What
//! is left of the difficulty is the order in which the boxes must leave their origin.
//!
//! A square that is both origin and target is no sink: it has to hold a box in the end.

use std::cmp::Reverse;

use super::{max_matching::MaxMatching, moves::MacroMove, obstacles::Arrival};
use crate::search::{
    board::{Bitboard, Side, Square},
    engine::Context,
    outcome::Limit,
    store::Buffer,
};

pub struct Sinks<const W: usize> {
    /// The squares that must hold boxes in the end.
    kept: Bitboard<W>,
    /// The sinks, in the order in which to use them.
    order: Vec<Square>,
    /// By square, the targets that a lone box can reach.
    serves: Buffer<Bitboard<W>>,
    /// The targets not used up in the position in view.
    open: Bitboard<W>,
    matching: MaxMatching<W>,
    /// By square, how far a box is from leaving. The nearest leave first, to be packed last.
    depths: Vec<u16>,
}

/// Stands for a distance that cannot be gone.
const CUT_OFF: i32 = 100;

impl<const W: usize> Sinks<W> {
    /// `remoteness` is by square, the pushes from the nearest origin of `side`.
    /// Boxes leave in order of their mean distance to the targets, or mostly to the `anchor`th.
    pub fn new(
        cx: &mut Context<W>,
        side: Side,
        remoteness: &[u16],
        anchor: Option<usize>,
    ) -> Result<Self, Limit> {
        let board = cx.board();
        let (targets, area) = (board.targets(side), board.layout.area());
        let mut serves: Buffer<Bitboard<W>> = Buffer::zeroed(&cx.facts.memory, area)?;
        let (mut sums, mut weights) = (vec![0; area], 0);
        for (rank, target) in targets.into_iter().enumerate() {
            let weight = if anchor.is_some_and(|anchor| anchor % targets.len() == rank) {
                4 * targets.len() as i32
            } else {
                1
            };
            weights += weight;
            for (pushes, ring) in (0..).zip(board.rings(side.opposite(), Bitboard::one(target))) {
                for square in ring {
                    serves[square] |= Bitboard::one(target);
                    sums[square] += weight * (pushes - CUT_OFF);
                }
            }
            cx.spend(5 * W as u64)?;
        }
        let order =
            farthest_first((targets - board.origin[side]).into_iter().collect(), remoteness);
        let depths =
            sums.into_iter().map(|sum| (4 * (sum + weights * CUT_OFF) / weights) as u16).collect();
        let kept = targets & board.origin[side];
        Ok(Self { kept, order, serves, open: targets, matching: MaxMatching::new(), depths })
    }

    /// Zero once the level is cleared.
    #[inline(always)]
    pub fn left(&self, boxes: Bitboard<W>) -> usize {
        // While a box is lifted, there may be fewer than are kept.
        (2 * boxes.len() + (self.kept - boxes).len()).wrapping_sub(2 * self.kept.len())
    }

    /// What is left with one more box on `square`, if `left` was without it.
    #[inline(always)]
    pub fn left_with(&self, left: usize, square: Square) -> usize {
        left.wrapping_add(2 - usize::from(self.kept.has(square)))
    }

    /// Prepares for the moves of a position in which the targets `open` are left.
    /// Returns whether each box can still have one.
    pub fn view(&mut self, boxes: Bitboard<W>, open: Bitboard<W>) -> bool {
        self.open = open;
        self.matching.fill(&self.serves, boxes, open);
        self.matching.idle.is_empty()
    }

    /// The move to the best sink among `arrivals` that leaves every other box a target, and how
    /// late it should come.
    pub fn exit(&self, from: Square, arrivals: &[Arrival]) -> Option<(MacroMove, usize)> {
        let squares = arrivals.iter().map(|arrival| arrival.square);
        let reached: Bitboard<W> = squares.filter(|&square| self.open.has(square)).collect();
        if reached.within(self.kept) {
            return None;
        }
        let usable = reached & self.matching.without(&self.serves, from).1;
        let sink = self.order.iter().copied().find(|&sink| usable.has(sink))?;
        let last = arrivals.iter().find(|arrival| arrival.square == sink)?.last;
        Some((MacroMove::new(from, last).vanishing(), self.depths[from].into()))
    }
}

fn farthest_first(mut squares: Vec<Square>, remoteness: &[u16]) -> Vec<Square> {
    squares.sort_unstable_by_key(|&square| (Reverse(remoteness[square]), square));
    squares
}
