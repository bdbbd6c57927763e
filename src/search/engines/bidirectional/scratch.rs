//! The tables of the inner loops, and the lists that their stages hand on.

use bytemuck::{Pod, Zeroable};

use super::queue::Arrival;
use crate::search::{
    board::{Bitboard, Board, Push, Side, Square, pushes_in},
    engine::Facts,
    outcome::Limit,
    store::Buffer,
};

/// As many as a word has bits, so that one word can say which of them have a box to move.
pub const CHUNK: usize = 64;

/// The squares being expanded, by column so that vector instructions can take several at once.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Chunk<const W: usize>(pub [[Bitboard<W>; CHUNK]; 6]);

/// The columns of a [`Chunk`] after its four of movable boxes.
pub const BOXES: usize = 4;
pub const SQUARES: usize = 5;

/// All that the inner loops need to know of a push.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Effect<const W: usize> {
    /// The square that the box leaves, and the one that it enters.
    pub change: Bitboard<W>,
    /// Where the player ends.
    pub player: Square,
    /// Keeps the size of the whole a multiple of a word.
    padding: u16,
    /// In pushes.
    pub waste: u32,
}

/// The result of a push.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Child<const W: usize> {
    pub boxes: Bitboard<W>,
    pub arrival: Arrival,
}

pub struct Scratch<const W: usize> {
    /// By side and push.
    pub effects: Buffer<Effect<W>>,
    pub chunk: Buffer<Chunk<W>>,
    /// The nodes of the chunk.
    pub numbers: [u32; CHUNK],
    pub children: Buffer<Child<W>>,
    /// Arrivals that waste more than two pushes.
    pub far: Buffer<Arrival>,
}

impl<const W: usize> Scratch<W> {
    pub fn new(facts: &Facts<W>) -> Result<Self, Limit> {
        let memory = &facts.memory;
        let (floor, mut effects) =
            (&facts.board.floor, Buffer::zeroed(memory, 2 * Board::<W>::PUSHES)?);
        for (side, effects) in Side::BOTH.into_iter().zip(effects.chunks_mut(Board::<W>::PUSHES)) {
            for push in pushes_in(facts.board.allowed[side]) {
                effects[push.index()] = Effect {
                    change: floor.toggle(Bitboard::EMPTY, push),
                    player: floor.after(side, push),
                    padding: 0,
                    waste: facts
                        .potential
                        .as_ref()
                        .map_or(1, |it| it.waste(side, push.from(), floor.target(push))),
                };
            }
        }
        let (mut children, far) = (Buffer::new(memory), Buffer::new(memory));
        children.with_room(2 * CHUNK)?;
        Ok(Self { effects, chunk: Buffer::zeroed(memory, 1)?, numbers: [0; CHUNK], children, far })
    }
}

/// Looks up the effects of one side's pushes.
#[inline(always)]
pub fn effects<const W: usize>(table: &[Effect<W>], side: Side) -> impl Fn(Push) -> Effect<W> {
    let table = &table[side.index() * Board::<W>::PUSHES..][..Board::<W>::PUSHES];
    move |push| table[push.index() % Board::<W>::PUSHES]
}
