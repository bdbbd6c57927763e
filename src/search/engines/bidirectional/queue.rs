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
    /// A finished layer, whose memory the next one gets.
    spare: Option<Layer<W>>,
    memory: Memory,
    /// Entries waiting when the first layer became the first.
    waiting: usize,
    /// Entries expanded since then.
    pub expanded: usize,
}

impl<const W: usize> Queue<W> {
    pub fn new(memory: &Memory) -> Self {
        Self {
            layers: Vec::with_capacity(8),
            spare: None,
            memory: memory.clone(),
            waiting: 0,
            expanded: 0,
        }
    }

    /// The least cost waiting, or `u64::MAX`.
    #[inline]
    pub fn least(&self) -> u64 {
        self.layers.first().map_or(u64::MAX, |layer| layer.cost)
    }

    /// An estimate of the work that it takes this side to get further.
    #[inline]
    pub fn effort(&self) -> usize {
        self.waiting.max(self.expanded / 2)
    }

    /// The layer for `cost`, made if need be.
    pub fn at(&mut self, cost: u64) -> &mut Layer<W> {
        let index = self.find(cost);
        &mut self.layers[index]
    }

    /// The first layer, and the one that costs `more`.
    #[inline]
    pub fn first_and(&mut self, more: u64) -> (&mut Layer<W>, &mut Layer<W>) {
        let index = self.later(more);
        let (first, rest) = self.layers.split_at_mut(index);
        (&mut first[0], &mut rest[0])
    }

    /// The first layer, and those that cost `more` and twice `more`.
    #[inline]
    pub fn first_three(&mut self, more: u64) -> [&mut Layer<W>; 3] {
        let (second, third) = (self.later(more), self.later(2 * more));
        let (cheaper, last) = self.layers.split_at_mut(third);
        let (first, middle) = cheaper.split_at_mut(second);
        [&mut first[0], &mut middle[0], &mut last[0]]
    }

    #[inline]
    fn later(&mut self, more: u64) -> usize {
        // With one measure, the layers have consecutive costs.
        let cost = self.least() + more;
        match self.layers.get(more as usize) {
            Some(layer) if layer.cost == cost => more as usize,
            _ => self.find(cost),
        }
    }

    fn find(&mut self, cost: u64) -> usize {
        self.layers.binary_search_by_key(&cost, |layer| layer.cost).unwrap_or_else(|index| {
            let (fronts, arrivals) = match self.spare.take() {
                Some(spare) => (spare.fronts, spare.arrivals),
                None => (Buffer::new(&self.memory), Buffer::new(&self.memory)),
            };
            self.layers.insert(index, Layer { cost, fronts, arrivals });
            index
        })
    }

    /// Drops empty layers from the front. Returns whether there were any.
    #[inline]
    pub fn tidy(&mut self) -> bool {
        let empty = self.layers.first().is_some_and(|layer| layer.len() == 0);
        if empty {
            self.move_on();
        }
        empty
    }

    fn move_on(&mut self) {
        (self.waiting, self.expanded) = (self.layers.iter().map(Layer::len).sum(), 0);
        let empty = self.layers.iter().take_while(|layer| layer.len() == 0).count();
        self.spare = self.layers.drain(..empty).next();
    }
}
