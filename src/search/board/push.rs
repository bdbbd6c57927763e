//! One box going one square.

use bytemuck::{Pod, Zeroable};

use super::{Bitboard, Direction, Square};

/// A push, or for the backward side a pull. Its number is four times the square that the box
/// leaves, plus the direction in which it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Push(u16);

// The number of a push fits 16 bits, with one to spare for its side or another flag.
const _: () = assert!(4 * super::MOST_SQUARES <= 1 << 15);

/// A set of pushes: by direction, the squares that the boxes leave.
pub type Pushes<const W: usize> = [Bitboard<W>; 4];

impl Push {
    #[inline(always)]
    pub fn new(from: Square, direction: Direction) -> Self {
        Self::from_index(from.index() * 4 + direction.index())
    }

    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new(self.index() / 4)
    }

    #[inline(always)]
    pub fn direction(self) -> Direction {
        Direction::from_index(self.index())
    }

    /// Below [`Board::PUSHES`](super::Board::PUSHES).
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The pushes of a set, direction by direction.
#[inline]
pub fn pushes_in<const W: usize>(set: Pushes<W>) -> impl Iterator<Item = Push> {
    let mut direction = 0;
    let mut squares = set[0].into_iter();
    std::iter::from_fn(
        #[inline(always)]
        move || loop {
            if let Some(from) = squares.next() {
                return Some(Push::new(from, Direction::from_index(direction)));
            }
            direction += 1;
            squares = set.get(direction)?.into_iter();
        },
    )
}

#[inline]
pub fn count_pushes<const W: usize>(set: &Pushes<W>) -> usize {
    set[0].len() + set[1].len() + set[2].len() + set[3].len()
}

/// The squares that are in any of the four sets.
#[inline]
pub fn union<const W: usize>([a, b, c, d]: [Bitboard<W>; 4]) -> Bitboard<W> {
    a | b | c | d
}
