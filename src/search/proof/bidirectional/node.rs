//! What the search keeps for a set of boxes.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    board::{Bitboard, Side},
    store::{self, Key},
};

/// The boxes, and the player's squares that each side has expanded, in two bitboards: each has the
/// boxes and the squares of one side. No square is expanded by both, so what they share is the boxes.
#[derive(Clone, Copy, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Marks<const W: usize>([Bitboard<W>; 2]);

impl<const W: usize> Marks<W> {
    #[inline(always)]
    pub fn new(boxes: Bitboard<W>) -> Self {
        Self([boxes; 2])
    }

    #[inline(always)]
    pub fn boxes(self) -> Bitboard<W> {
        self.0[0] & self.0[1]
    }

    /// The boxes, and the squares that either side has expanded.
    #[inline(always)]
    pub fn taken(self) -> Bitboard<W> {
        self.0[0] | self.0[1]
    }
}

/// Equal if the boxes are.
impl<const W: usize> PartialEq for Marks<W> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.boxes() == other.boxes()
    }
}

impl<const W: usize> Key for Marks<W> {
    #[inline(always)]
    fn mixed(self) -> u64 {
        self.boxes().mixed()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Links {
    /// The latest entry of the [`Trail`](super::trail::Trail) that leads here, or 0.
    pub trail: u32,
    /// Where in its layer this node's last front was put. Only a hint, for merging the next.
    pub front: u32,
}

pub type Node<const W: usize> = store::Node<Marks<W>, Links>;

const _: () = assert!(size_of::<Node<1>>() == 24);

impl<const W: usize> Node<W> {
    /// The boxes, and the squares that `side` has expanded.
    #[inline(always)]
    pub fn marks(&self, side: Side) -> Bitboard<W> {
        self.key.0[side.index()]
    }

    /// Takes `squares`, none of them taken yet, as expanded by `side`.
    #[inline(always)]
    pub fn mark(&mut self, side: Side, squares: Bitboard<W>) {
        self.key.0[side.index()] = squares | self.marks(side);
    }
}
