//! The untried moves of a search, filed by the best features seen on the way to them.
//!
//! Turns go to the cells by lot, more to the better ones. So a promising position that leads nowhere
//! cannot hold up the others.

use bytemuck::{Pod, Zeroable};
use fastrand::Rng;

use super::{candidates::Candidate, moves::MacroMove, score::Score};
use crate::search::{
    outcome::Limit,
    store::{Heap, Memory, Ranked},
};

/// An untried move, or a stand-in for all the moves of a visit that are not queued yet. The best goes
/// first, then the oldest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// Twice its score, plus one for a stand-in.
    key: u64,
    /// The visit whose move it is.
    pub visit: u32,
    pub step: MacroMove,
}

impl Ranked for Entry {}

impl Entry {
    pub fn new(Candidate { score, step }: Candidate, visit: u32) -> Self {
        Self { key: score.0 << 1, visit, step }
    }

    /// For moves of which the best may have this `score`.
    pub fn stand_in(score: Score, visit: u32) -> Self {
        Self { key: score.0 << 1 | 1, visit, ..Self::zeroed() }
    }

    pub fn is_stand_in(self) -> bool {
        self.key & 1 != 0
    }

    pub fn score(self) -> Score {
        Score(self.key >> 1)
    }
}

/// One of `count` places. The greater the `bias`, the more likely the first ones; with 1, all are alike.
#[inline]
pub fn rank(random: &mut Rng, count: usize, bias: u64) -> usize {
    let fraction = u64::from(random.u32(..));
    let power = (1..bias).fold(fraction, |power, _| (power * fraction) >> u32::BITS);
    ((power * count as u64) >> u32::BITS) as usize
}

pub struct Cells {
    queues: Vec<Heap<Entry>>,
    /// The cells' names and numbers, the best first.
    ranking: Vec<(u64, usize)>,
    random: Rng,
    bias: u64,
    memory: Memory,
}

impl Cells {
    /// With a `bias` as for [`rank`].
    pub fn new(seed: u64, bias: u64, memory: &Memory) -> Self {
        let (random, memory) = (Rng::with_seed(seed), memory.clone());
        Self { queues: Vec::new(), ranking: Vec::new(), random, bias, memory }
    }

    /// The cell for a position with `score`, reached by a move from cell `parent`. A setback
    /// stays in that cell.
    pub fn file(&mut self, score: Score, parent: Option<Cell>) -> Cell {
        if let Some(parent) = parent.filter(|parent| !parent.is_beaten_by(score)) {
            return parent;
        }
        let name = score.cell();
        let found = self.ranking.binary_search_by_key(&name, |&(name, _)| name);
        let place = found.unwrap_or_else(|place| {
            self.ranking.insert(place, (name, self.queues.len()));
            self.queues.push(Heap::new(&self.memory));
            place
        });
        Cell { name, number: self.ranking[place].1 }
    }

    #[inline]
    pub fn push(&mut self, cell: Cell, entry: Entry) -> Result<(), Limit> {
        self.queues[cell.number].push(entry)
    }

    /// Takes the first entry of the cell whose turn it is.
    pub fn pop(&mut self) -> Option<(Cell, Entry)> {
        let first = rank(&mut self.random, self.ranking.len(), self.bias);
        let mut places = (first..self.ranking.len()).chain(0..first);
        let place = places.find(|&place| self.queues[self.ranking[place].1].least().is_some())?;
        let (name, number) = self.ranking[place];
        Some((Cell { name, number }, self.queues[number].pop()?))
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    name: u64,
    number: usize,
}

impl Cell {
    pub fn is_beaten_by(self, score: Score) -> bool {
        score.cell() < self.name
    }
}
