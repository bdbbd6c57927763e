//! Finds every dead group of one box, then of two, then of three, for as long as it is given.
//!
//! With just `size` boxes on the board, it floods forward from every subset of the start and
//! backward from every subset of the goals. Any `size` boxes of a position on a solution are in
//! both floods, so what only one flood reaches is dead. The floods are pruned by the smaller
//! groups, which leaves only groups that say something new.

use super::Pattern;
use crate::search::{
    Limit,
    bits::Bits,
    board::{BACKWARD, FORWARD, shoves},
    engine::{Engine, Facts, Progress},
    memory::{Buffer, Memory},
    meter::Meter,
    table::Table,
};

/// What flooding one position costs, in nodes.
const WORK: u64 = 12;
/// The most boxes in a group.
const LARGEST: u64 = 9;

/// By way, the player's squares reached, and those among them not yet expanded.
type Reached<const W: usize> = [[Bits<W>; 2]; 2];
const SEEN: usize = 0;
const FRESH: usize = 1;

enum Stage {
    /// Adding the subsets of a way's origin. Holds the next one, as ranks in the origin.
    Seed(usize, Vec<usize>),
    Flood(usize),
    /// Handing over what differs, from this node on.
    Collect(usize),
}

pub(in crate::search) struct SubsetLearner<'a, const W: usize> {
    size: usize,
    stage: Stage,
    table: Table<'a, W, Reached<W>>,
    /// Nodes with fresh squares.
    open: Buffer<'a, u32>,
    found: Vec<Pattern<W>>,
}

impl<'a, const W: usize> SubsetLearner<'a, W> {
    pub fn new(size: usize, memory: Memory<'a>) -> Result<Self, Limit> {
        let (stage, table) = (Stage::Seed(FORWARD, (0..size).collect()), Table::new(memory)?);
        Ok(Self { size, stage, table, open: Buffer::new(memory), found: Vec::new() })
    }

    fn visit(
        &mut self,
        way: usize,
        boxes: Bits<W>,
        squares: Bits<W>,
        meter: &Meter,
    ) -> Result<(), Limit> {
        let mut batch = self.table.open(1, &meter.clock)?;
        let number = batch.entry(boxes);
        let node = &mut batch.nodes[number as usize];
        let mut reached = node.data;
        let new = squares - reached[way][SEEN];
        if new.any() {
            if reached[way][FRESH].is_empty() {
                self.open.push(number)?;
            }
            reached[way][FRESH] |= new;
            node.data = reached;
        }
        Ok(())
    }

    fn expand(
        &mut self,
        facts: &Facts<W>,
        way: usize,
        number: u32,
        meter: &Meter,
    ) -> Result<(), Limit> {
        let board = &facts.board;
        let node = &mut self.table.nodes_mut()[number as usize];
        let (boxes, mut reached) = (node.boxes, node.data);
        let reach = board.floor.flood(reached[way][FRESH], board.floor.squares - boxes);
        reached[way] = [reached[way][SEEN] | reach, Bits::EMPTY];
        node.data = reached;
        for shove in shoves(board.movable(way, boxes, reach)) {
            let child = board.floor.toggle(boxes, shove);
            if !facts.deadlocks.kills_part(board, way, shove, child) {
                self.visit(way, child, Bits::one(board.floor.after(way, shove)), meter)?;
            }
        }
        Ok(())
    }

    /// Does one step. Returns false at the end of a size.
    fn step(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<bool, Limit> {
        let board = &facts.board;
        match &mut self.stage {
            Stage::Seed(way, ranks) => {
                let (way, origin) = (*way, board.origin[*way]);
                let chosen =
                    origin.into_iter().enumerate().filter(|(rank, _)| ranks.contains(rank));
                let boxes: Bits<W> = chosen.map(|(_, square)| square).collect();
                if !next_subset(ranks, origin.len()) {
                    self.stage = Stage::Flood(way);
                }
                let squares =
                    if way == FORWARD { facts.starts() } else { board.floor.squares - origin };
                self.visit(way, boxes, squares, meter)?;
                meter.spend(WORK)?;
            }
            &mut Stage::Flood(way) => match self.open.pop() {
                Some(number) => {
                    self.expand(facts, way, number, meter)?;
                    meter.spend(WORK)?;
                }
                None if way == FORWARD => {
                    self.stage = Stage::Seed(BACKWARD, (0..self.size).collect())
                }
                None => self.stage = Stage::Collect(1),
            },
            Stage::Collect(number) => {
                let Some(&node) = self.table.nodes().get(*number) else { return Ok(false) };
                *number += 1;
                for way in [FORWARD, BACKWARD] {
                    let player = { node.data }[way][SEEN] - { node.data }[way ^ 1][SEEN];
                    if player.any() {
                        self.found.push(Pattern { way, boxes: node.boxes, player });
                        meter.spend(WORK)?;
                    }
                }
                meter.spend(1)?;
            }
        }
        Ok(true)
    }
}

/// Steps ascending `ranks` below `count` on to the next such list, if there is one.
fn next_subset(ranks: &mut [usize], count: usize) -> bool {
    let size = ranks.len();
    let Some(place) = (0..size).rfind(|&place| ranks[place] + size - place < count) else {
        return false;
    };
    let first = ranks[place] + 1;
    for (rank, value) in ranks[place..].iter_mut().zip(first..) {
        *rank = value;
    }
    true
}

impl<const W: usize> Engine<W> for SubsetLearner<'_, W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        while meter.left() > 0 {
            if self.step(facts, meter)? {
                continue;
            }

            // Groups nearly as large as the level cost as much as solving it.
            if self.size + 2 > facts.board.origin[FORWARD].len() || self.size as u64 == LARGEST {
                return Ok(Progress::Retired);
            }
            let found = std::mem::take(&mut self.found);
            *self = Self { found, ..Self::new(self.size + 1, self.open.memory())? };
            // The next size waits until these groups are known to all.
            break;
        }
        Ok(Progress::Paused)
    }

    fn take_patterns(&mut self) -> Vec<Pattern<W>> {
        std::mem::take(&mut self.found)
    }
}
