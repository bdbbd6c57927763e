//! The untried moves of a search, filed by the best features seen on the way to them.
//!
//! The cells take turns, so a promising position that leads nowhere cannot hold up the others.

use bytemuck::{Pod, Zeroable};

use super::{moves::MacroMove, score::Score};
use crate::search::{
    outcome::Limit,
    store::{Heap, Memory},
};

/// How many leading parts of a score name a cell.
const NAMING: usize = 3;

/// An untried move. The lightest goes first, then the best, then the oldest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// Weight, score, and whether it is the last.
    key: u64,
    /// The visit whose move it is.
    pub visit: u32,
    pub step: MacroMove,
}

const WEIGHT_SHIFT: u32 = Score::BITS + 1;

impl Entry {
    /// A `last` entry stands for its visit's further moves too, which are not queued yet.
    pub fn new(weight: u16, score: Score, last: bool, visit: u32, step: MacroMove) -> Self {
        let weight = u64::from(weight).min(u64::MAX >> WEIGHT_SHIFT);
        Self { key: weight << WEIGHT_SHIFT | score.0 << 1 | u64::from(last), visit, step }
    }

    pub fn is_last(self) -> bool {
        self.key & 1 != 0
    }

    pub fn score(self) -> Score {
        Score(self.key >> 1 & Score::WORST.0)
    }

    pub fn weight(self) -> u16 {
        (self.key >> WEIGHT_SHIFT) as u16
    }
}

pub struct Cells {
    queues: Vec<Heap<Entry>>,
    /// The cells' names and numbers, the best first.
    ranking: Vec<(u64, usize)>,
    /// The place in the ranking whose turn is next.
    cursor: usize,
    /// Every other turn goes to the best cell instead.
    favouring: bool,
    memory: Memory,
}

impl Cells {
    pub fn new(memory: &Memory) -> Self {
        Self {
            queues: Vec::new(),
            ranking: Vec::new(),
            cursor: 0,
            favouring: true,
            memory: memory.clone(),
        }
    }

    /// The cell for a position with `score`, reached by a move from cell `parent`. A setback
    /// stays in that cell, if one is given.
    pub fn file(&mut self, score: Score, parent: Option<Cell>) -> Cell {
        if let Some(parent) = parent.filter(|parent| !parent.is_beaten_by(score)) {
            return parent;
        }
        let name = score.leading(NAMING);
        let found = self.ranking.binary_search_by_key(&name, |&(name, _)| name);
        let place = found.unwrap_or_else(|place| {
            self.ranking.insert(place, (name, self.queues.len()));
            self.queues.push(Heap::new(&self.memory));
            self.cursor = place;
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
        let first = if self.favouring { 0 } else { self.cursor };
        let mut places = (first..self.ranking.len()).chain(0..first);
        let place = places.find(|&place| self.queues[self.ranking[place].1].least().is_some())?;
        if !self.favouring {
            self.cursor = place;
        }
        let (name, number) = self.ranking[place];
        Some((Cell { name, number }, self.queues[number].pop()?))
    }

    /// Passes the turn on.
    pub fn rotate(&mut self) {
        self.cursor = (self.cursor + usize::from(!self.favouring)) % self.ranking.len();
        self.favouring = !self.favouring;
    }
}

#[derive(Clone, Copy)]
pub struct Cell {
    name: u64,
    number: usize,
}

impl Cell {
    pub fn is_beaten_by(self, score: Score) -> bool {
        score.leading(NAMING) < self.name
    }
}
