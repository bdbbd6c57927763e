//! What one side of the search has yet to expand, by cost.

use std::collections::VecDeque;

use bytemuck::{Pod, Zeroable};

use crate::search::{
    bits::Bits,
    board::Shove,
    memory::{Buffer, Memory},
};

/// Squares of one node that the player reaches on foot, all at the same cost.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(super) struct Front<const W: usize> {
    pub squares: Bits<W>,
    pub node: u32,
}

/// A node reached by a shove.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Arrival {
    pub node: u32,
    pub shove: Shove,
    /// What the shove wastes, in pushes.
    pub waste: u16,
}

/// All that waits at one cost.
pub(super) struct Layer<'a, const W: usize> {
    pub cost: u64,
    pub fronts: Buffer<'a, Front<W>>,
    pub arrivals: Buffer<'a, Arrival>,
}

impl<const W: usize> Layer<'_, W> {
    pub fn len(&self) -> usize {
        self.fronts.len() + self.arrivals.len()
    }
}

pub(super) struct Queue<'a, const W: usize> {
    /// Cheapest first. After [`Self::tidy`], the first is not empty.
    pub layers: VecDeque<Layer<'a, W>>,
    spare: Option<Layer<'a, W>>,
    memory: Memory<'a>,
    /// Entries waiting when the first layer became the first.
    waiting: usize,
    /// Entries expanded since then.
    pub expanded: usize,
}

impl<'a, const W: usize> Queue<'a, W> {
    pub fn new(memory: Memory<'a>) -> Self {
        Self { layers: VecDeque::with_capacity(8), spare: None, memory, waiting: 0, expanded: 0 }
    }

    /// The least cost waiting, or `u64::MAX`.
    #[inline]
    pub fn least(&self) -> u64 {
        self.layers.front().map_or(u64::MAX, |layer| layer.cost)
    }

    /// An estimate of the work that it takes this side to get further.
    #[inline]
    pub fn effort(&self) -> usize {
        self.waiting.max(self.expanded / 2)
    }

    /// The layer for `cost`, made if need be.
    #[inline]
    pub fn at(&mut self, cost: u64) -> &mut Layer<'a, W> {
        // With one measure, the layers have consecutive costs.
        let mut index = cost.wrapping_sub(self.least()) as usize;
        if self.layers.get(index).is_none_or(|layer| layer.cost != cost) {
            index = self.find(cost);
        }
        &mut self.layers[index]
    }

    fn find(&mut self, cost: u64) -> usize {
        self.layers.binary_search_by_key(&cost, |layer| layer.cost).unwrap_or_else(|index| {
            let memory = self.memory;
            let empty =
                || Layer { cost, fronts: Buffer::new(memory), arrivals: Buffer::new(memory) };
            self.layers.insert(index, Layer { cost, ..self.spare.take().unwrap_or_else(empty) });
            index
        })
    }

    /// Drops empty layers from the front. Returns whether there were any.
    #[inline]
    pub fn tidy(&mut self) -> bool {
        let mut dropped = false;
        while self.layers.front().is_some_and(|layer| layer.len() == 0) {
            self.spare = self.layers.pop_front();
            dropped = true;
        }
        if dropped {
            self.waiting = self.layers.iter().map(Layer::len).sum();
            self.expanded = 0;
        }
        dropped
    }
}
