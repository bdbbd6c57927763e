//! The number of a square.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

/// A square of a [`Layout`](super::Layout). It indexes any table that has an entry for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Square(u16);

impl Square {
    #[inline(always)]
    pub fn new(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

super::index_by!(Square for [T]);
super::index_by!(Square for Vec<T>);
