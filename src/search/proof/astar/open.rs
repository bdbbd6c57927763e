//! What A* has yet to try, by the least that a solution through it could cost.

use crate::search::{
    board::Push,
    outcome::Limit,
    store::{Heap, Memory},
};

/// Something to try from a known position.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The number of that position.
    pub parent: u32,
    /// `None` stands for all the single pushes of a position that has made a macro move.
    pub push: Option<Push>,
    /// How often the way to it has passed over a macro move.
    pub departures: u64,
}

pub struct Open {
    /// No solution has fewer pushes. Any other total differs from it by an even number.
    least: u32,
    /// A queue for each total. In each, the fewest departures go first, then the fewest pushes left,
    /// then the latest position.
    layers: Vec<Heap<[u64; 2]>>,
    memory: Memory,
}

impl Open {
    pub fn new(least: u32, memory: &Memory) -> Self {
        Self { least, layers: Vec::new(), memory: memory.clone() }
    }

    /// Queues an entry that leads to a position after so many `pushes`, with at least `rest` left.
    pub fn push(&mut self, entry: Entry, pushes: u32, rest: u32) -> Result<(), Limit> {
        let layer = ((pushes + rest).saturating_sub(self.least) / 2) as usize;
        while self.layers.len() <= layer {
            self.layers.push(Heap::new(&self.memory));
        }
        let order =
            entry.departures.min(255) << 56 | u64::from(rest) << 32 | u64::from(!entry.parent);
        self.layers[layer].push([order, entry.push.map_or(u64::MAX, |push| push.index() as u64)])
    }

    fn total(&self, layer: usize) -> u32 {
        self.least + 2 * layer as u32
    }

    fn lowest(&self) -> Option<usize> {
        self.layers.iter().position(|layer| layer.least().is_some())
    }

    /// No solution through an entry has fewer pushes.
    pub fn lower_bound(&self) -> u32 {
        self.total(self.lowest().unwrap_or(0))
    }

    /// Takes the entry with the fewest departures among those of the least total, and those within
    /// a `proven` bound. Returns it with its total.
    pub fn pop(&mut self, proven: u64) -> Option<(Entry, u32)> {
        let lowest = self.lowest()?;
        let within = (lowest..self.layers.len())
            .take_while(|&layer| layer == lowest || u64::from(self.total(layer)) <= proven);
        let (departures, layer) =
            within.filter_map(|layer| Some((self.layers[layer].least()?[0] >> 56, layer))).min()?;
        let [order, push] = self.layers[layer].pop()?;
        let push = (push != u64::MAX).then(|| Push::from_index(push as usize));
        Some((Entry { parent: !(order as u32), push, departures }, self.total(layer)))
    }
}
