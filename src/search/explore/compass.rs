//! How far the boxes are from a wanted position, by a min-cost matching, and about how far they
//! would be after one move.

use std::cell::Cell;

use crate::search::{
    Limit,
    bits::Bits,
    board::Board,
    bound::matching::Matching,
    memory::{Buffer, Memory},
    meter::Meter,
};

/// Stands for a distance that cannot be gone. The position may be of use all the same.
const CUT_OFF: u16 = 100;
/// Prices only rise, so the matching starts afresh when one gets here.
const HIGHEST_PRICE: i32 = 20_000;

pub(super) struct Compass<'a, const W: usize> {
    size: usize,
    /// By square and wanted square.
    shoves: Buffer<'a, u16>,
    matching: Matching,
    /// By square, for those among `known`: the least that a distance and its price add up to.
    heights: Vec<i32>,
    known: Bits<W>,
}

impl<'a, const W: usize> Compass<'a, W> {
    /// `wanted` has a square for every box. Several may be the same.
    pub fn new(
        board: &Board<W>,
        way: usize,
        wanted: &[usize],
        memory: Memory<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let (size, area) = (wanted.len(), board.layout.area());
        let mut shoves = Buffer::zeroed(memory, area * size)?;
        shoves.fill(CUT_OFF);
        for (column, &end) in wanted.iter().enumerate() {
            for (distance, ring) in (0..).zip(board.rings(way ^ 1, Bits::one(end))) {
                ring.into_iter().for_each(|square| shoves[square * size + column] = distance);
            }
            meter.spend(5 * W as u64)?;
        }
        let mut matching = Matching::default();
        matching.clear(size);
        Ok(Self { size, shoves, matching, heights: vec![0; area], known: Bits::EMPTY })
    }

    /// The distance of `boxes`, which become the position in view.
    #[inline(always)]
    pub fn view(&mut self, boxes: Bits<W>, work: &mut u64) -> i32 {
        let (size, shoves, reads) = (self.size, &*self.shoves, Cell::new(0));
        let row = |square: usize| {
            reads.set(reads.get() + size as u64);
            &shoves[square * size..][..size]
        };
        if self.matching.prices.iter().any(|&price| price > HIGHEST_PRICE) {
            self.matching.clear(size);
        }
        let mut unmatched = boxes;
        self.matching.keep(|square| {
            unmatched -= Bits::one(square);
            boxes.has(square)
        });
        for square in unmatched {
            self.matching.assign(square, row);
        }
        *work += reads.get() / 32;
        self.known = Bits::EMPTY;
        self.matching.total(row) as i32
    }

    /// A move changes the distance by at least the difference in this.
    #[inline(always)]
    pub fn height(&mut self, square: usize) -> i32 {
        if !self.known.has(square) {
            self.known |= Bits::one(square);
            let row = self.shoves[square * self.size..][..self.size].iter();
            let totals =
                row.zip(&self.matching.prices).map(|(&far, &price)| i32::from(far) + price);
            self.heights[square] = totals.fold(i32::MAX, i32::min);
        }
        self.heights[square]
    }
}
