//! The four directions on a layout.

use std::ops::{Index, IndexMut};

/// A direction on a [`Layout`](super::Layout), whose lines need not be the level's rows. It
/// indexes arrays of four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// To the previous line.
    Up,
    /// To the next line.
    Down,
    /// To the previous square of the line.
    Left,
    /// To the next square of the line.
    Right,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Only the two lowest bits count.
    #[inline(always)]
    pub fn from_index(index: usize) -> Self {
        match index % 4 {
            0 => Self::Up,
            1 => Self::Down,
            2 => Self::Left,
            _ => Self::Right,
        }
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }

    #[inline(always)]
    pub fn opposite(self) -> Self {
        Self::from_index(self.index() ^ 1)
    }

    /// Its image when lines and places are swapped, which is at right angles to it.
    #[inline(always)]
    pub fn transposed(self) -> Self {
        Self::from_index(self.index() ^ 2)
    }

    #[inline(always)]
    pub fn is_vertical(self) -> bool {
        self.index() < 2
    }
}

/// For a board whose lines are the level's rows.
impl From<crate::Direction> for Direction {
    fn from(direction: crate::Direction) -> Self {
        Self::from_index(direction as usize)
    }
}

impl From<Direction> for crate::Direction {
    fn from(direction: Direction) -> Self {
        Self::ALL[direction]
    }
}

/// An array with an `item` for each direction.
#[inline(always)]
pub fn by_direction<T>(mut item: impl FnMut(Direction) -> T) -> [T; 4] {
    [item(Direction::Up), item(Direction::Down), item(Direction::Left), item(Direction::Right)]
}

super::index_by!(Direction for [T; 4]);
