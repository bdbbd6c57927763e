//! The push-aware bidirectional breadth-first search.
//!
//! A node is a box set with, for each side, a bitboard of the player's squares reached so far.
//! Walking advances all the squares of a front at once and needs no lookup; only a push looks
//! up another node. When walking is free, a front floods its whole region instead.
//!
//! Layers are ordered by cost less the [potential](crate::search::bound::potential), so a push lands in
//! the same layer, the next or a later one. That makes this Dijkstra's algorithm from both ends.
//! Every step out of a reached position is checked against the other side, so the best meeting
//! is optimal as soon as the two cheapest waiting layers add up to it. A node takes 32
//! bytes on a board of one word, and 24 more for each further word.

mod expand;
mod queue;
mod scratch;
mod settle;
mod sweep;
mod trail;
mod vicinity;
mod work;

use bytemuck::{Pod, Zeroable};
use queue::{Front, Queue};
use scratch::Scratch;
use trail::{Meeting, Trail};
pub use vicinity::Vicinity;
use work::Work;

use crate::search::{
    board::{Backward, Bitboard, Forward, Side},
    engine::{Context, Costs, Engine, Facts, Progress},
    outcome::Limit,
    store::{Node, Table},
};

/// What the search knows about a box set.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Visits<const W: usize> {
    /// By side, the player's squares that have been expanded.
    seen: [Bitboard<W>; 2],
    /// The latest entry of the [`Trail`] that leads here, or 0.
    trail: u32,
    /// Where in its layer this node's last front was put. Only a hint, for merging the next.
    front: u32,
}

const _: () = assert!(size_of::<Node<Bitboard<1>, Visits<1>>>() == 32);

pub struct Bidirectional<const W: usize> {
    costs: Costs,
    work: Work,
    table: Table<Bitboard<W>, Visits<W>>,
    queues: [Queue<W>; 2],
    trail: Trail,
    scratch: Scratch<W>,
    /// By side, the node it starts from. They differ even if the level starts solved.
    roots: [u32; 2],
    /// The side being expanded.
    side: Side,
    /// How many of the roots have been expanded.
    started: usize,
    /// The best meeting, and its cost less the potential.
    best: Option<(u64, Meeting)>,
    /// If there is one, the search stays within it, and proves nothing of the level.
    vicinity: Option<Vicinity<W>>,
    /// The cost to beat, if it is not that of the best solution known.
    upper: Option<u64>,
}

impl<const W: usize> Bidirectional<W> {
    pub fn new(facts: &Facts<W>) -> Result<Self, Limit> {
        let (board, floor, memory) = (&facts.board, &facts.board.floor, &facts.memory);
        let [boxes, goals] = board.origin;
        let mut table = Table::new(memory)?;
        let mut batch = table.open(2)?;
        let solved = batch.entry(goals);
        let roots = [if boxes == goals { batch.twin(boxes) } else { batch.entry(boxes) }, solved];
        drop(batch);

        let mut queues = [Queue::new(memory), Queue::new(memory)];
        for (side, squares) in [(Forward, facts.starts()), (Backward, floor.squares - goals)] {
            queues[side].at(0).fronts.push(Front { squares, node: roots[side] })?;
        }
        Ok(Self {
            costs: facts.costs,
            work: Work::of(facts),
            table,
            queues,
            trail: Trail::new(memory)?,
            scratch: Scratch::new(facts)?,
            roots,
            side: Forward,
            started: 0,
            best: None,
            vicinity: None,
            upper: None,
        })
    }

    /// Makes a new search minimise other costs than the level's.
    pub fn counting(self, costs: Costs) -> Self {
        Self { costs, ..self }
    }

    /// Keeps the search of a hard level to `vicinity`, around a solution of this `cost`.
    pub fn within(self, vicinity: Vicinity<W>, cost: u64) -> Self {
        Self { vicinity: Some(vicinity), upper: Some(cost), ..self }
    }

    /// What the potential takes off the cost of every solution.
    fn discount(&self, facts: &Facts<W>) -> u64 {
        facts.potential.as_ref().map_or(0, |potential| potential.fall * self.costs.push)
    }

    /// What any solution yet to be found costs at least, less the potential.
    fn frontier(&self, facts: &Facts<W>) -> u64 {
        if self.started < 2 {
            return 0;
        }
        let sum = self.queues[Forward].least().saturating_add(self.queues[Backward].least());
        if facts.params.parity && facts.potential.is_some() {
            self.costs.round_up(sum)
        } else {
            sum
        }
    }

    #[inline(always)]
    fn search(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let facts = cx.facts;
        let known = self.upper.unwrap_or(facts.upper) - self.discount(facts);
        loop {
            if self.frontier(facts) >= self.best.map_or(known, |(cost, _)| cost.min(known)) {
                return Ok(Progress::Complete);
            }
            if !cx.may_go_on() {
                return Ok(Progress::Paused);
            }
            let side = self.side;
            self.expand(cx)?;
            // Only a finished layer raises the bound, so a side is left midway only if it is
            // far behind.
            let patience = if self.queues[side].tidy() { 1 } else { 4 };
            if self.started < 2 {
                self.started += 1;
                self.side = side.opposite();
            } else if self.queues[side].effort() > patience * self.queues[side.opposite()].effort()
            {
                self.side = side.opposite();
            }
        }
    }
}

impl<const W: usize> Engine<W> for Bidirectional<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (facts, before) = (cx.facts, self.best.map(|(cost, _)| cost));
        if facts.is_hard {
            self.sweep(cx)?;
        }
        let progress = facts.board.floor.cpu.run(
            #[inline(always)]
            || self.search(cx),
        )?;
        if let Some((cost, meeting)) = self.best.filter(|&(cost, _)| Some(cost) != before) {
            cx.report.offer(cost + self.discount(facts), self.pushes(facts, meeting), None);
        }
        Ok(progress)
    }

    fn lower_bound(&self, facts: &Facts<W>) -> u64 {
        self.frontier(facts).saturating_add(self.discount(facts))
    }
}
