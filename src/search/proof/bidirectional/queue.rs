//! What one side of the search has yet to expand, by cost.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    board::{Bitboard, Push, Square},
    store::{Buffer, Memory},
};

/// Squares of one node that the player reaches on foot, all at the same cost.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Front<const W: usize> {
    pub squares: Bitboard<W>,
    pub node: u32,
}

/// A node reached by a push.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Arrival {
    pub node: u32,
    pub push: Push,
    /// Where it leaves the player.
    pub player: Square,
}

/// All that waits at one cost.
pub struct Layer<const W: usize> {
    pub cost: u64,
    pub fronts: Buffer<Front<W>>,
    pub arrivals: Buffer<Arrival>,
}

impl<const W: usize> Layer<W> {
    pub fn len(&self) -> usize {
        self.fronts.len() + self.arrivals.len()
    }
}

pub struct Queue<const W: usize> {
    /// Cheapest first. After [`Self::tidy`], the first is not empty.
    pub layers: Vec<Layer<W>>,
    /// The memory of a finished layer, for the next that needs some. Only one layer at a time gets fronts.
    spare_fronts: Option<Buffer<Front<W>>>,
    spare_arrivals: Option<Buffer<Arrival>>,
    memory: Memory,
}

impl<const W: usize> Queue<W> {
    pub fn new(memory: &Memory) -> Self {
        Self {
            layers: Vec::with_capacity(8),
            spare_fronts: None,
            spare_arrivals: None,
            memory: memory.clone(),
        }
    }

    /// The least cost waiting, or `u64::MAX`.
    #[inline]
    pub fn least(&self) -> u64 {
        self.layers.first().map_or(u64::MAX, |layer| layer.cost)
    }

    pub fn len(&self) -> usize {
        self.layers.iter().map(Layer::len).sum()
    }

    /// The layer for `cost`, made if need be.
    pub fn at(&mut self, cost: u64) -> &mut Layer<W> {
        let index = self.find(cost, 0);
        &mut self.layers[index]
    }

    /// The layers for several `costs`, which ascend.
    #[inline(always)]
    pub fn all_at<const N: usize>(&mut self, costs: [u64; N]) -> [&mut Layer<W>; N] {
        let (mut indices, mut next) = ([0; N], 0);
        for (index, cost) in indices.iter_mut().zip(costs) {
            // As a rule they follow each other.
            let is_next = self.layers.get(next).is_some_and(|layer| layer.cost == cost);
            *index = if is_next { next } else { self.find(cost, next) };
            next = *index + 1;
        }
        self.layers.get_disjoint_mut(indices).expect("the costs differ")
    }

    /// The first layer, and the one that costs a `step` more, which is to get its fronts.
    #[inline(always)]
    pub fn first_and(&mut self, step: u64) -> [&mut Layer<W>; 2] {
        let (cost, spare) = (self.least(), self.spare_fronts.take());
        let [first, later] = self.all_at([cost, cost + step]);
        if let Some(spare) = spare.filter(|_| !later.fronts.has_memory()) {
            later.fronts = spare;
        }
        [first, later]
    }

    /// The index of the layer for `cost`, which is at least `first`.
    fn find(&mut self, cost: u64, first: usize) -> usize {
        let index = first + self.layers[first..].partition_point(|layer| layer.cost < cost);
        if self.layers.get(index).is_none_or(|layer| layer.cost != cost) {
            let fronts = Buffer::new(&self.memory);
            let arrivals = self.spare_arrivals.take().unwrap_or_else(|| Buffer::new(&self.memory));
            self.layers.insert(index, Layer { cost, fronts, arrivals });
        }
        index
    }

    /// Drops empty layers from the front.
    #[inline]
    pub fn tidy(&mut self) {
        while self.layers.first().is_some_and(|layer| layer.len() == 0) {
            let Layer { fronts, arrivals, .. } = self.layers.remove(0);
            self.spare_arrivals = Some(arrivals);
            if fronts.has_memory() {
                self.spare_fronts = Some(fronts);
            }
        }
    }
}
