//! Spreads a search's work over the board, after Nir Lipovetzky and Hector Geffner's search by
//! novelty. A move is put off each time that the count of moves like it has doubled.
//!
//! Moves are alike if they leave as much to do, and the same boxes close to the one that has moved.
//! Positions that differ only far away share such a *scene*, so one of them stands for the rest.

use crate::search::{
    board::{Bitboard, Floor, Square},
    outcome::Limit,
    store::{Buffer, Key, Memory},
};

pub struct Novelty<const W: usize> {
    /// By square, the squares close to it.
    close: Buffer<Bitboard<W>>,
    /// By scene, the moves that have been made.
    counts: Buffer<u8>,
}

impl<const W: usize> Novelty<W> {
    /// For scenes that go so many `steps` from a box.
    pub fn new(floor: &Floor<W>, steps: usize, memory: &Memory) -> Result<Self, Limit> {
        let mut close = Buffer::zeroed(memory, 64 * W)?;
        for square in floor.squares {
            close[square] = floor.within_steps(Bitboard::one(square), steps);
        }
        Ok(Self { close, counts: Buffer::zeroed(memory, 1 << u16::BITS)? })
    }

    /// The scene of a box that has come to `square` among `others`.
    #[inline(always)]
    pub fn scene(&self, square: Square, others: Bitboard<W>, left: usize) -> u16 {
        let word = (others & self.close[square]).mixed() ^ (left << 16 | square.index()) as u64;
        (Key::mixed(word) >> 48) as u16
    }

    #[inline(always)]
    pub fn staleness(&self, scene: u16) -> u16 {
        (u16::from(self.counts[usize::from(scene)]) + 1).ilog2() as u16
    }

    pub fn count(&mut self, scene: u16) {
        let count = &mut self.counts[usize::from(scene)];
        *count = count.saturating_add(1);
    }
}
