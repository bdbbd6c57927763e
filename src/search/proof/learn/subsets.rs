//! Finds every dead group of one box, then of two, then of three, for as long as it is given.
//!
//! With just `size` boxes on the board, it floods forward from every subset of the start and
//! backward from every subset of the goals. Any `size` boxes of a position on a solution are in
//! both floods, so what only one flood reaches is dead. The floods are pruned by the smaller
//! groups, which leaves only groups that say something new. Each size costs about as many times
//! more as there are live squares for each box.

use crate::search::{
    board::{Backward, Bitboard, Forward, Side, Successor, pushes_in},
    engine::{Engine, Progress},
    outcome::Limit,
    proof::{
        Context, Facts,
        deadlock::{Extent, Pattern},
    },
    stats::{Counter, Tally},
    store::{Buffer, Memory, Table},
};

/// What flooding one position costs, in nodes.
const WORK: u64 = 12;

/// By side, the player's squares reached, and those among them not yet expanded.
type Reached<const W: usize> = [[Bitboard<W>; 2]; 2];
const SEEN: usize = 0;
const FRESH: usize = 1;

enum Stage {
    /// Adding the subsets of a side's origin. Holds the next one, as ranks in the origin.
    Seed(Side, Vec<usize>),
    Flood(Side),
    /// Handing over what differs, from this node on.
    Collect(usize),
}

pub struct SubsetLearner<const W: usize> {
    size: usize,
    stage: Stage,
    table: Table<Bitboard<W>, Reached<W>>,
    /// Nodes with fresh squares.
    open: Buffer<u32>,
}

impl<const W: usize> SubsetLearner<W> {
    pub fn new(size: usize, memory: &Memory) -> Result<Self, Limit> {
        let (stage, table) = (Stage::Seed(Forward, (0..size).collect()), Table::new(memory)?);
        Ok(Self { size, stage, table, open: Buffer::new(memory) })
    }

    fn visit(&mut self, side: Side, boxes: Bitboard<W>, squares: Bitboard<W>) -> Result<(), Limit> {
        let mut batch = self.table.open(1)?;
        let number = batch.entry(boxes);
        let node = &mut batch.nodes[number as usize];
        let mut reached = node.data;
        let new = squares - reached[side][SEEN];
        if new.any() {
            if reached[side][FRESH].is_empty() {
                self.open.push(number)?;
            }
            reached[side][FRESH] |= new;
            node.data = reached;
        }
        Ok(())
    }

    fn expand(&mut self, facts: &Facts<W>, side: Side, number: u32) -> Result<(), Limit> {
        let board = &facts.board;
        let node = &mut self.table.nodes_mut()[number as usize];
        let (boxes, mut reached) = (node.key, node.data);
        let reach = board.floor.flood(reached[side][FRESH], board.floor.squares - boxes);
        reached[side] = [reached[side][SEEN] | reach, Bitboard::EMPTY];
        node.data = reached;
        for push in pushes_in(board.movable(side, boxes, reach)) {
            let child = board.floor.toggle(boxes, push);
            let successor = Successor { side, boxes: child, push };
            if !facts.pruning.rejects(board, successor, Extent::Part, &mut Tally::default()) {
                self.visit(side, child, Bitboard::one(board.floor.after(side, push)))?;
            }
        }
        Ok(())
    }

    /// Does one step. Returns false at the end of a size.
    fn step(&mut self, cx: &mut Context<W>) -> Result<bool, Limit> {
        let (facts, board) = (cx.facts, cx.board());
        match &mut self.stage {
            Stage::Seed(side, ranks) => {
                let (side, origin) = (*side, board.origin[*side]);
                let chosen =
                    origin.into_iter().enumerate().filter(|(rank, _)| ranks.contains(rank));
                let boxes: Bitboard<W> = chosen.map(|(_, square)| square).collect();
                if !next_subset(ranks, origin.len()) {
                    self.stage = Stage::Flood(side);
                }
                let squares =
                    if side == Forward { facts.starts() } else { board.floor.squares - origin };
                self.visit(side, boxes, squares)?;
                cx.spend(WORK)?;
            }
            &mut Stage::Flood(side) => match self.open.pop() {
                Some(number) => {
                    self.expand(facts, side, number)?;
                    cx.spend(WORK)?;
                }
                None if side == Forward => {
                    self.stage = Stage::Seed(Backward, (0..self.size).collect())
                }
                None => self.stage = Stage::Collect(1),
            },
            Stage::Collect(number) => {
                let Some(&node) = self.table.nodes().get(*number) else { return Ok(false) };
                *number += 1;
                for side in Side::BOTH {
                    let player = { node.data }[side][SEEN] - { node.data }[side.opposite()][SEEN];
                    if player.any() {
                        let (boxes, zone, finder) = (node.key, Bitboard::EMPTY, Counter::Subsets);
                        cx.report.lessons.patterns.push(Pattern {
                            side,
                            boxes,
                            player,
                            zone,
                            finder,
                        });
                        cx.spend(WORK)?;
                    }
                }
                cx.spend(1)?;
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

impl<const W: usize> Engine<Facts<W>> for SubsetLearner<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        while cx.may_go_on() {
            if self.step(cx)? {
                continue;
            }
            // Groups nearly as large as the level cost as much as solving it.
            if self.size + 2 > cx.board().box_count()
                || self.size as u64 == cx.facts.params.subset_boxes
            {
                return Ok(Progress::Retired);
            }
            *self = Self::new(self.size + 1, &cx.facts.memory)?;
            // The next size waits until these groups are known to all.
            break;
        }
        Ok(Progress::Paused)
    }
}
