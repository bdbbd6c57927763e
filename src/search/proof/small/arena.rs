//! The arrays of the search. At first they fit the memory for which a level does not need its pool.

use std::iter::successors;

use bytemuck::{Pod, Zeroable};

use super::rows::ROWS;
use crate::search::{
    board::{Side, Square},
    outcome::Limit,
    store::{Buffer, Memory},
};

pub const COSTS: usize = 1 << 8;
/// Fronts have numbers of 16 bits. At first there is room for half as many.
const FRONTS: usize = 1 << 16;
pub const NODES: usize = 1 << 14;
/// The slots of the index. It uses only the first few until a quarter of those are taken.
const SLOTS: usize = 2 * NODES;
const FIRST_SLOTS: usize = SLOTS / 4;
/// The chunks that there is room for at first.
const FIRST_CHUNKS: usize = 320;
/// Two for each row and square, since a push needs a box and an empty square beside it.
pub const MOST_CHILDREN: usize = ROWS * 2 * 64;

const _: () = assert!(FRONTS <= 1 << u16::BITS && NODES <= FRONTS && 4 * ROWS <= 64);

/// Squares of one node that the player reaches at the same cost, from one source.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Front {
    pub squares: u64,
    pub node: u16,
    /// The front that it came from, or 0.
    pub parent: u16,
    /// The next that waits at its cost, or 0.
    pub link: u16,
    /// The front's reduced cost, if a push has made it.
    pub cost: u16,
}

/// A chunk of fronts that has been expanded, with all the squares that each has got to.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Chunk {
    pub squares: [u64; ROWS],
    pub nodes: [u16; ROWS],
    pub fronts: [u16; ROWS],
    pub cost: u64,
}

/// All that the inner loop needs to know of a push.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Effect {
    /// The square that the box leaves, and the one that it enters.
    pub change: u64,
    /// The boxes of which any one makes it a deadlock.
    pub deadly: u64,
    /// The square that the player ends on.
    pub player: u64,
    pub reduced: u64,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lists {
    /// By side, and 64 times the direction plus the square that the box leaves.
    pub effects: [[Effect; 4 * 64]; 2],
    /// By side and cost, the front that waits first, or 0.
    pub heads: [[u16; COSTS]; 2],
    /// An open-addressed index of the nodes.
    pub slots: [u16; SLOTS],
}

/// By node and side, the boxes and the squares that it has expanded. Only the boxes are in both.
pub type Marks = [[u64; 2]; NODES];

/// What is in use of the arrays. Number 0 is no front's, and no node's.
#[derive(Clone, Copy)]
pub struct Counts {
    pub fronts: usize,
    pub nodes: usize,
    pub chunks: usize,
    pub slots: usize,
}

pub struct Arena {
    fronts: Buffer<Front>,
    marks: Buffer<Marks>,
    chunks: Buffer<Chunk>,
    lists: Buffer<Lists>,
    counts: Counts,
}

/// An [`Arena`] in use, with its counts where they can stay in registers.
pub struct Open<'a> {
    pub fronts: &'a mut [Front],
    pub marks: &'a mut Marks,
    pub chunks: &'a mut [Chunk],
    pub lists: &'a mut Lists,
    pub counts: Counts,
    home: &'a mut Counts,
}

/// The slot for `boxes` among the first `count`, and the node in it or 0.
#[inline(always)]
pub fn probe(slots: &[u16; SLOTS], count: usize, marks: &Marks, boxes: u64) -> (usize, u16) {
    let mut at = (boxes.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
    loop {
        at &= (count - 1) % SLOTS;
        let [forward, backward] = marks[usize::from(slots[at]) % NODES];
        // Node 0 has no boxes, and all others have equally many.
        if forward & backward & !boxes == 0 {
            return (at, slots[at]);
        }
        at += 1;
    }
}

impl Arena {
    /// It clears only what will be read before it is written.
    pub fn new(memory: &Memory) -> Result<Self, Limit> {
        let mut this = Self {
            fronts: Buffer::of_leftovers(memory, FRONTS / 2)?,
            marks: Buffer::of_leftovers(memory, 1)?,
            chunks: Buffer::of_leftovers(memory, FIRST_CHUNKS)?,
            lists: Buffer::of_leftovers(memory, 1)?,
            counts: Counts { fronts: 1, nodes: 1, chunks: 0, slots: FIRST_SLOTS },
        };
        let lists = &mut this.lists[0];
        lists.slots[..FIRST_SLOTS].fill(0);
        (lists.heads, this.marks[0][0]) = ([[0; COSTS]; 2], [0; 2]);
        Ok(this)
    }

    #[inline(always)]
    pub fn open(&mut self) -> Open<'_> {
        let Self { fronts, marks, chunks, lists, counts } = self;
        Open {
            fronts,
            marks: &mut marks[0],
            chunks,
            lists: &mut lists[0],
            counts: *counts,
            home: counts,
        }
    }

    /// Makes [room](Open::has_room) where that is lacking. Returns whether it was, and is no more.
    #[cold]
    pub fn grow(&mut self) -> Result<bool, Limit> {
        let (Counts { fronts, nodes, chunks, slots }, had_room) =
            (self.counts, self.open().has_room());
        if fronts + ROWS + MOST_CHILDREN >= self.fronts.len() {
            self.fronts.lengthen(FRONTS)?;
        }
        if chunks == self.chunks.len() {
            self.chunks.lengthen(4 * chunks)?;
        }
        let mut arena = self.open();
        if 4 * nodes > slots && slots < SLOTS {
            arena.lists.slots.fill(0);
            arena.counts.slots = SLOTS;
            (1..nodes as u16).for_each(|node| arena.list(node));
        }
        Ok(!had_room && arena.has_room())
    }
}

impl Open<'_> {
    /// Whether it can take another chunk.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        let Counts { fronts, nodes, chunks, slots } = self.counts;
        fronts + ROWS + MOST_CHILDREN < self.fronts.len()
            && nodes + MOST_CHILDREN < NODES
            && chunks < self.chunks.len()
            && (4 * nodes <= slots || slots == SLOTS)
    }

    #[inline(always)]
    pub fn expanded(&self) -> &[Chunk] {
        &self.chunks[..self.counts.chunks]
    }

    #[inline(always)]
    pub fn boxes(&self, node: u16) -> u64 {
        let [forward, backward] = self.marks[usize::from(node)];
        forward & backward
    }

    fn list(&mut self, node: u16) {
        let (slot, _) = probe(&self.lists.slots, self.counts.slots, self.marks, self.boxes(node));
        self.lists.slots[slot] = node;
    }

    /// Makes the node for one end of the level.
    pub fn add_root(&mut self, boxes: u64) -> u16 {
        let node = self.counts.nodes as u16;
        (self.marks[self.counts.nodes], self.counts.nodes) = ([boxes; 2], self.counts.nodes + 1);
        self.list(node);
        node
    }

    /// Has the player wait on `square` of a `root` at this `cost`.
    pub fn add_outset(&mut self, side: Side, root: u16, square: Square, cost: usize) {
        let link = std::mem::replace(&mut self.lists.heads[side][cost], self.counts.fronts as u16);
        self.fronts[self.counts.fronts] =
            Front { squares: 1 << square.index(), node: root, parent: 0, link, cost: 0 };
        self.counts.fronts += 1;
    }

    /// The boxes of front `number`, and of those that it came from.
    pub fn line(&self, number: u16) -> impl Iterator<Item = u64> {
        let front = |number: u16| (number != 0).then(|| self.fronts[usize::from(number)]);
        successors(front(number), move |it| front(it.parent)).map(|it| self.boxes(it.node))
    }
}

impl Drop for Open<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.home = self.counts;
    }
}
