//! The untried moves of a strand, filed by the best features seen on the way to them.
//!
//! The cells take turns, so a promising position that leads nowhere cannot hold up the others.

use bytemuck::{Pod, Zeroable};

use super::{aim::Score, hauls::Move};
use crate::search::{
    Limit,
    heap::Heap,
    memory::{Buffer, Memory},
};

/// How many leading features name a cell.
const NAMING: u64 = 3;
/// Every so many turns go to the best cell.
const FAVOUR: u64 = 2;
const FILING: u64 = 0;
const WINDOW: u64 = 0;

/// An untried move. The lightest goes first, then the best, then the oldest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    /// Weight, score, the familiarity that the weight includes, and whether it is the last.
    key: u64,
    /// The visit whose move it is.
    pub visit: u32,
    pub haul: Move,
}

const WEIGHT_SHIFT: u32 = Score::BITS + 5;
const HEAVIEST: u64 = u64::MAX >> WEIGHT_SHIFT;

impl Entry {
    /// A `last` entry stands for its visit's further moves too, which are not queued yet.
    pub fn new(weight: u64, score: Score, last: bool, visit: u32, haul: Move) -> Self {
        let key = weight.min(HEAVIEST) << WEIGHT_SHIFT | score.0 << 5 | u64::from(last);
        Self { key, visit, haul }
    }

    pub fn is_last(self) -> bool {
        self.key & 1 != 0
    }

    /// Without what familiarity adds.
    pub fn weight(self, per_grade: u64) -> u64 {
        (self.key >> WEIGHT_SHIFT).saturating_sub(self.familiarity() * per_grade)
    }

    fn familiarity(self) -> u64 {
        self.key >> 1 & 15
    }
}

struct Cell<'a> {
    name: u64,
    entries: Heap<'a, Entry>,
    /// By square, how many of the moves tried here ended on it.
    arrivals: Buffer<'a, u16>,
}

pub(super) struct Cells<'a> {
    cells: Vec<Cell<'a>>,
    /// The cells' numbers, the best first.
    ranking: Vec<usize>,
    /// The place in the ranking whose turn is next.
    cursor: usize,
    turn: u64,
    area: usize,
    memory: Memory<'a>,
}

impl<'a> Cells<'a> {
    pub fn new(area: usize, memory: Memory<'a>) -> Self {
        Self { cells: Vec::new(), ranking: Vec::new(), cursor: 0, turn: 0, area, memory }
    }

    /// The cell for a position with `score`, reached by a move from cell `parent`.
    pub fn file(&mut self, score: Score, parent: Option<usize>) -> Result<usize, Limit> {
        let name = score.leading(NAMING as usize);
        if let Some(parent) =
            parent.filter(|&parent| FILING == 0 && self.cells[parent].name <= name)
        {
            return Ok(parent);
        }
        match self.ranking.binary_search_by_key(&name, |&cell| self.cells[cell].name) {
            Ok(place) => Ok(self.ranking[place]),
            Err(place) => {
                let arrivals = Buffer::zeroed(self.memory, self.area)?;
                self.cells.push(Cell { name, entries: Heap::new(self.memory), arrivals });
                self.ranking.insert(place, self.cells.len() - 1);
                self.cursor = place;
                Ok(self.cells.len() - 1)
            }
        }
    }

    #[inline]
    pub fn push(&mut self, cell: usize, entry: Entry) -> Result<(), Limit> {
        self.cells[cell].entries.push(entry)
    }

    /// Takes the first entry of the cell whose turn it is.
    pub fn pop(&mut self) -> Option<(usize, Entry)> {
        let favoured = FAVOUR > 0 && self.turn % FAVOUR == 0;
        if WINDOW > 0
            && self.cursor as u64
                > WINDOW
                    << (self.turn.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40).trailing_zeros().min(8)
        {
            self.cursor = 0;
        }
        let (first, count) = (if favoured { 0 } else { self.cursor }, self.ranking.len());
        let place = (first..count)
            .chain(0..first)
            .find(|&place| self.cells[self.ranking[place]].entries.least().is_some())?;
        if !favoured {
            self.cursor = place;
        }
        Some((self.ranking[place], self.cells[self.ranking[place]].entries.pop()?))
    }

    /// Passes the turn on.
    pub fn rotate(&mut self) {
        let favoured = FAVOUR > 0 && self.turn % FAVOUR == 0;
        self.cursor = (self.cursor + usize::from(!favoured)) % self.ranking.len().max(1);
        self.turn += 1;
    }

    /// Puts `entry` back with more weight, if its cell has since tried many moves to its square
    /// `to`. Else counts it among them, and returns false.
    pub fn defer(
        &mut self,
        cell: usize,
        entry: Entry,
        to: usize,
        per_grade: u64,
    ) -> Result<bool, Limit> {
        let Cell { entries, arrivals, .. } = &mut self.cells[cell];
        let grade = u64::from((u32::from(arrivals[to]) + 1).ilog2()).min(15);
        if per_grade == 0 || grade <= entry.familiarity() {
            arrivals[to] = arrivals[to].saturating_add(1);
            return Ok(false);
        }
        let weight = (entry.weight(per_grade) + grade * per_grade).min(HEAVIEST);
        let key = weight << WEIGHT_SHIFT | entry.key & Score::WORST.0 << 5 | grade << 1;
        entries.push(Entry { key, ..entry }).map(|()| true)
    }
}
