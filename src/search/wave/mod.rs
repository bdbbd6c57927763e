//! The push-aware bidirectional breadth-first search.
//!
//! A node is a box set with, for each way, a bitboard of the player's squares reached so far.
//! Walking advances all the squares of a front at once and needs no lookup; only a shove looks
//! up another node. When walking is free, a front floods its whole region instead.
//!
//! Layers are ordered by cost less the [potential](super::bound::potential), so a shove lands in
//! the same layer, the next or a later one. That makes this Dijkstra's algorithm from both ends.
//! Every step out of a reached position is checked against the other side, so the best meeting
//! is optimal as soon as the two cheapest waiting layers add up to it.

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
pub(super) use vicinity::Vicinity;
use work::Work;

use super::{
    Limit,
    bits::Bits,
    board::{BACKWARD, FORWARD, Shove},
    costs::Costs,
    cpu,
    deadlock::Sample,
    engine::{Engine, Facts, Progress},
    memory::Memory,
    meter::{Clock, Meter},
    table::Table,
};

/// What the search knows about a box set.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Visits<const W: usize> {
    /// By way, the player's squares that have been expanded.
    seen: [Bits<W>; 2],
    /// The latest entry of the [`Trail`] that leads here, or 0.
    trail: u32,
    /// Where in its layer this node's last front was put. Only a hint, for merging the next.
    front: u32,
}

const _: () = assert!(size_of::<super::table::Node<1, Visits<1>>>() == 32);

pub(super) struct Wave<'a, const W: usize> {
    costs: Costs,
    work: Work,
    table: Table<'a, W, Visits<W>>,
    queues: [Queue<'a, W>; 2],
    trail: Trail<'a>,
    scratch: Scratch<'a, W>,
    /// By way, the node it starts from. They differ even if the level starts solved.
    roots: [u32; 2],
    /// The way being expanded.
    way: usize,
    /// How many of the roots have been expanded.
    started: usize,
    /// The best meeting, and its cost less the potential.
    best: Option<(u64, Meeting)>,
    solution: Option<(u64, Vec<Shove>)>,
    samples: Vec<Sample<W>>,
    /// If there is one, the search stays within it, and proves nothing of the level.
    vicinity: Option<Vicinity<'a, W>>,
}

impl<'a, const W: usize> Wave<'a, W> {
    pub fn new(facts: &Facts<W>, memory: Memory<'a>, clock: &Clock) -> Result<Self, Limit> {
        let (board, floor) = (&facts.board, &facts.board.floor);
        let [boxes, goals] = board.origin;
        let mut table = Table::new(memory)?;
        let mut batch = table.open(2, clock)?;
        let solved = batch.entry(goals);
        let roots = [if boxes == goals { batch.twin(boxes) } else { batch.entry(boxes) }, solved];
        drop(batch);

        let mut queues = [Queue::new(memory), Queue::new(memory)];
        for (way, squares) in [(FORWARD, facts.starts()), (BACKWARD, floor.squares - goals)] {
            queues[way].at(0).fronts.push(Front { squares, node: roots[way] })?;
        }
        Ok(Self {
            costs: facts.costs,
            work: Work::of(facts),
            table,
            queues,
            trail: Trail::new(memory)?,
            scratch: Scratch::new(facts, memory)?,
            roots,
            way: FORWARD,
            started: 0,
            best: None,
            solution: None,
            samples: Vec::new(),
            vicinity: None,
        })
    }

    /// Makes a new search minimise other costs than the level's.
    pub fn counting(self, costs: Costs) -> Self {
        Self { costs, ..self }
    }

    /// Keeps the search of a hard level to `vicinity`.
    pub fn within(self, vicinity: Vicinity<'a, W>) -> Self {
        Self { vicinity: Some(vicinity), ..self }
    }

    /// What any solution yet to be found costs at least, less the potential.
    fn frontier(&self, facts: &Facts<W>) -> u64 {
        if self.started < 2 {
            return 0;
        }
        let sum = self.queues[FORWARD].least().saturating_add(self.queues[BACKWARD].least());
        if facts.rules.potential { self.costs.round_up(sum) } else { sum }
    }

    #[inline(always)]
    fn search(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        let known = facts.upper - facts.potential.fall * self.costs.push;
        loop {
            if self.frontier(facts) >= self.best.map_or(known, |(cost, _)| cost.min(known)) {
                return Ok(Progress::Complete);
            }
            if meter.left() == 0 {
                return Ok(Progress::Paused);
            }
            let way = self.way;
            self.expand(facts, meter)?;
            // Only a finished layer raises the bound, so a side is left midway only if it is
            // far behind.
            let patience = if self.queues[way].tidy() { 1 } else { 4 };
            if self.started < 2 {
                self.started += 1;
                self.way ^= 1;
            } else if self.queues[way].effort() > patience * self.queues[way ^ 1].effort() {
                self.way ^= 1;
            }
        }
    }
}

impl<const W: usize> Engine<W> for Wave<'_, W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        let before = self.best.map(|(cost, _)| cost);

        if facts.hard {
            self.sweep(facts, meter)?;
        }
        let progress = cpu::fastest(
            facts.rules.vectors,
            #[inline(always)]
            || self.search(facts, meter),
        )?;
        if let Some((cost, meeting)) = self.best.filter(|&(cost, _)| Some(cost) != before) {
            let total = cost + facts.potential.fall * self.costs.push;
            self.solution = Some((total, self.pushes(facts, meeting)));
        }
        Ok(progress)
    }

    fn lower_bound(&self, facts: &Facts<W>) -> u64 {
        self.frontier(facts).saturating_add(facts.potential.fall * self.costs.push)
    }

    fn take_solution(&mut self) -> Option<(u64, Vec<Shove>)> {
        self.solution.take()
    }

    fn take_samples(&mut self, samples: &mut Vec<Sample<W>>) {
        samples.append(&mut self.samples);
    }
}
