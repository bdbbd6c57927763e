//! The squares of a grid, sets of them, and pushes.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

use crate::search::board::{Direction, index_by, ones};

/// A square of a [`Grid`](super::Grid). It indexes any table that has an entry for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Square(u32);

impl Square {
    #[inline(always)]
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The squares of `word`, which is one of `block`.
    #[inline(always)]
    pub fn all(block: usize, word: u64) -> impl Iterator<Item = Self> {
        ones(word).map(move |bit| Self::new(64 * block + bit))
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn block(self) -> usize {
        self.index() / 64
    }

    /// Its row in its block.
    #[inline(always)]
    pub fn row(self) -> usize {
        self.index() / 8 % 8
    }

    /// Its column in its block.
    #[inline(always)]
    pub fn column(self) -> usize {
        self.index() % 8
    }

    #[inline(always)]
    pub fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

index_by!(Square for [T]);
index_by!(Square for Vec<T>);

/// A push or a pull: a box's square, and the direction in which it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Push(u32);

impl Push {
    #[inline(always)]
    pub fn new(from: Square, direction: Direction) -> Self {
        Self(4 * from.0 + direction.index() as u32)
    }

    #[inline(always)]
    pub fn from(self) -> Square {
        Square(self.0 / 4)
    }

    #[inline(always)]
    pub fn direction(self) -> Direction {
        Direction::from_index(self.0 as usize)
    }
}

/// A set of squares, with a word for each block.
#[derive(Debug, PartialEq, Eq)]
pub struct Squares(Vec<u64>);

impl Clone for Squares {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }
}

impl Squares {
    pub(super) fn new(blocks: usize) -> Self {
        Self(vec![0; blocks])
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    pub fn has(&self, square: Square) -> bool {
        self.0[square.block()] & square.bit() != 0
    }

    /// Returns whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, square: Square) -> bool {
        let is_new = !self.has(square);
        self.0[square.block()] |= square.bit();
        is_new
    }

    #[inline(always)]
    pub fn remove(&mut self, square: Square) {
        self.0[square.block()] &= !square.bit();
    }

    #[inline(always)]
    pub fn toggle(&mut self, square: Square) {
        self.0[square.block()] ^= square.bit();
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Becomes the `word` of each pair of blocks of two sets.
    #[inline(always)]
    pub fn assign(&mut self, one: &Self, other: &Self, word: impl Fn(u64, u64) -> u64) {
        for (own, (&one, &other)) in self.0.iter_mut().zip(one.0.iter().zip(&other.0)) {
            *own = word(one, other);
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Square> {
        self.0.iter().enumerate().flat_map(|(block, &word)| Square::all(block, word))
    }

    /// The squares that just one of the two has.
    #[inline]
    pub fn differences(&self, other: &Self) -> impl Iterator<Item = Square> {
        let pairs = self.0.iter().zip(&other.0).enumerate();
        pairs.flat_map(|(block, (own, other))| Square::all(block, own ^ other))
    }

    /// Its squares that `other` lacks.
    #[inline]
    pub fn without(&self, other: &Self) -> impl Iterator<Item = Square> {
        let pairs = self.0.iter().zip(&other.0).enumerate();
        pairs.flat_map(|(block, (own, other))| Square::all(block, own & !other))
    }
}

impl Index<usize> for Squares {
    type Output = u64;

    #[inline(always)]
    fn index(&self, block: usize) -> &u64 {
        &self.0[block]
    }
}

impl IndexMut<usize> for Squares {
    #[inline(always)]
    fn index_mut(&mut self, block: usize) -> &mut u64 {
        &mut self.0[block]
    }
}
