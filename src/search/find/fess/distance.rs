//! How far the boxes are from a wanted position, by a min-cost matching, and about how far they
//! would be after one move.

use std::cell::Cell;

use crate::search::{
    board::{Bitboard, Side, Square},
    outcome::Limit,
    proof::{Context, bound::hungarian::Hungarian},
    store::Buffer,
};

/// Stands for a distance that cannot be gone. The position may be of use all the same.
const CUT_OFF: u16 = 100;
/// Prices only rise, so the matching starts afresh when one gets here.
const HIGHEST_PRICE: i32 = 20_000;

pub struct MatchingDistance<const W: usize> {
    size: usize,
    /// By square and wanted square.
    pushes: Buffer<u16>,
    matching: Hungarian,
    /// By square, for those among `known`: the least that a distance and its price add up to.
    heights: Vec<i32>,
    known: Bitboard<W>,
}

impl<const W: usize> MatchingDistance<W> {
    pub fn new(cx: &mut Context<W>, side: Side, wanted: Bitboard<W>) -> Result<Self, Limit> {
        let board = cx.board();
        let (size, area) = (wanted.len(), board.layout.area());
        let mut pushes = Buffer::zeroed(&cx.facts.memory, area * size)?;
        pushes.fill(CUT_OFF);
        for (column, end) in wanted.into_iter().enumerate() {
            for (distance, ring) in (0..).zip(board.rings(side.opposite(), Bitboard::one(end))) {
                ring.into_iter()
                    .for_each(|square| pushes[square.index() * size + column] = distance);
            }
            cx.spend(5 * W as u64)?;
        }
        let mut matching = Hungarian::default();
        matching.clear(size);
        Ok(Self { size, pushes, matching, heights: vec![0; area], known: Bitboard::EMPTY })
    }

    /// The distance of `boxes`, which become the position in view.
    #[inline(always)]
    pub fn view(&mut self, boxes: Bitboard<W>, work: &mut u64) -> i32 {
        let (size, pushes, reads) = (self.size, &*self.pushes, Cell::new(0));
        let row = |square: usize| {
            reads.set(reads.get() + size as u64);
            &pushes[square * size..][..size]
        };
        if self.matching.prices.iter().any(|&price| price > HIGHEST_PRICE) {
            self.matching.clear(size);
        }
        let mut unmatched = boxes;
        self.matching.keep(|row| {
            let square = Square::new(row);
            unmatched -= Bitboard::one(square);
            boxes.has(square)
        });
        for square in unmatched {
            self.matching.assign(square.index(), row);
        }
        *work += reads.get() / 32;
        self.known = Bitboard::EMPTY;
        self.matching.total(row) as i32
    }

    /// A move changes the distance by at least the difference in this.
    #[inline(always)]
    pub fn height(&mut self, square: Square) -> i32 {
        if !self.known.has(square) {
            self.known |= Bitboard::one(square);
            let row = self.pushes[square.index() * self.size..][..self.size].iter();
            let totals =
                row.zip(&self.matching.prices).map(|(&far, &price)| i32::from(far) + price);
            self.heights[square] = totals.fold(i32::MAX, i32::min);
        }
        self.heights[square]
    }
}
