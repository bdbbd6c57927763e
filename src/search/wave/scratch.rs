//! The tables of the inner loops, and the lists that their stages hand on.

use bytemuck::{Pod, Zeroable};

use super::queue::Arrival;
use crate::search::{
    Limit,
    bits::Bits,
    board::{Board, Shove, shoves},
    engine::Facts,
    memory::{Buffer, Memory},
};

/// As many as a word has bits, so that one word can say which of them have a box to move.
pub(super) const CHUNK: usize = 64;

/// The squares being expanded, by column so that vector instructions can take several at once.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Chunk<const W: usize>(pub [[Bits<W>; CHUNK]; 6]);

/// The columns of a [`Chunk`] after its four of movable boxes.
pub(super) const BOXES: usize = 4;
pub(super) const SQUARES: usize = 5;

/// All that the inner loops need to know of a shove.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Effect<const W: usize> {
    /// The square that the box leaves, and the one that it enters.
    pub change: Bits<W>,
    /// Where the player ends.
    pub player: u32,
    /// In pushes.
    pub waste: u32,
}

/// The result of a shove.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Child<const W: usize> {
    pub boxes: Bits<W>,
    pub arrival: Arrival,
}

pub(super) struct Scratch<'a, const W: usize> {
    /// By way and shove.
    pub effects: Buffer<'a, Effect<W>>,
    pub chunk: Buffer<'a, Chunk<W>>,
    /// The nodes of the chunk.
    pub numbers: [u32; CHUNK],
    pub children: Buffer<'a, Child<W>>,
    /// Arrivals that waste more than two pushes.
    pub far: Buffer<'a, Arrival>,
}

impl<'a, const W: usize> Scratch<'a, W> {
    pub fn new(facts: &Facts<W>, memory: Memory<'a>) -> Result<Self, Limit> {
        let (floor, mut effects) =
            (&facts.board.floor, Buffer::zeroed(memory, 2 * Board::<W>::SHOVES)?);
        for (way, effects) in effects.chunks_mut(Board::<W>::SHOVES).enumerate() {
            for shove in shoves(facts.board.allowed[way]) {
                effects[shove.index()] = Effect {
                    change: floor.toggle(Bits::EMPTY, shove),
                    player: floor.after(way, shove) as u32,
                    waste: facts.potential.waste(way, shove.from(), floor.target(shove)),
                };
            }
        }
        let (mut children, far) = (Buffer::new(memory), Buffer::new(memory));
        children.with_room(2 * CHUNK)?;
        Ok(Self { effects, chunk: Buffer::zeroed(memory, 1)?, numbers: [0; CHUNK], children, far })
    }
}

/// Looks up the effects of one way's shoves.
#[inline(always)]
pub(super) fn effects<const W: usize>(
    table: &[Effect<W>],
    way: usize,
) -> impl Fn(Shove) -> Effect<W> {
    let table = &table[way * Board::<W>::SHOVES..][..Board::<W>::SHOVES];
    move |shove| table[shove.index() % Board::<W>::SHOVES]
}
