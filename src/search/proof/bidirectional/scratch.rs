//! The lists that the stages of the inner loops hand on.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    board::{Bitboard, Push, Square},
    outcome::Limit,
    store::{Buffer, Memory},
};

/// As many as a word has bits, so that one word can say which of them have a box to move.
pub const CHUNK: usize = 64;

/// Children that are filed at a time, also with a bit for each.
pub const BATCH: usize = CHUNK;

/// The squares being expanded, by column so that vector instructions can take several at once.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Chunk<const W: usize>(pub [[Bitboard<W>; CHUNK]; 6]);

/// The columns of a [`Chunk`] after its four of movable boxes.
pub const BOXES: usize = 4;
pub const SQUARES: usize = 5;

/// The result of a push.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Child<const W: usize> {
    pub boxes: Bitboard<W>,
    pub push: Push,
    /// Where it leaves the player.
    pub player: Square,
}

pub type Children<const W: usize> = Buffer<Child<W>>;

pub struct Scratch<const W: usize> {
    pub chunk: Buffer<Chunk<W>>,
    /// The nodes of the chunk.
    pub numbers: [u32; CHUNK],
    /// The nodes of the children being filed.
    pub homes: [u32; BATCH],
}

impl<const W: usize> Scratch<W> {
    pub fn new(memory: &Memory) -> Result<Self, Limit> {
        Ok(Self { chunk: Buffer::zeroed(memory, 1)?, numbers: [0; CHUNK], homes: [0; BATCH] })
    }
}
