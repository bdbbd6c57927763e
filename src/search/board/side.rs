//! The two ends from which a level can be searched.

use std::ops::{Index, IndexMut};

/// Which end a search sets out from. It indexes arrays of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// From the start, by pushes. Its targets are the goals.
    Forward,
    /// From the solved position, by pulls. Its targets are the squares where the boxes start.
    Backward,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    #[inline(always)]
    pub fn index(self) -> usize {
        self as usize
    }

    #[inline(always)]
    pub fn opposite(self) -> Self {
        match self {
            Self::Forward => Self::Backward,
            Self::Backward => Self::Forward,
        }
    }
}

super::index_by!(Side for [T; 2]);
