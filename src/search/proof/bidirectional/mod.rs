//! The push-aware bidirectional breadth-first search.
//!
//! A node is a box set with, for each side, a bitboard of the player's squares reached so far.
//! Walking advances all the squares of a front at once and needs no lookup; only a push looks
//! up another node. When walking is free, a front floods its whole region instead.
//!
//! Layers are ordered by cost less a potential, which leaves the [`reduced_costs`], so a push lands in
//! the same layer, the next or a later one. That makes this Dijkstra's algorithm from both ends.
//! Every step out of a reached position is checked against the other side, so the best meeting
//! is optimal as soon as the two cheapest waiting layers add up to it, and neither side has to
//! expand a position that the other has. A node takes 24 bytes on a board of one word, and 16 more for
//! each further word.
//!
//! A search that has grown large is split into [`shard`]s, which [`exchange`] their children.

mod exchange;
mod expand;
mod file;
mod filter;
mod node;
mod purge;
mod queue;
mod reduced_costs;
mod scratch;
mod settle;
mod shard;
mod trail;
mod vicinity;
mod work;

pub use self::vicinity::Vicinity;
use self::{
    exchange::Exchange, node::Marks, queue::Front, reduced_costs::ReducedCosts, scratch::Children,
    shard::Shard, trail::Meeting, work::Work,
};
use crate::search::{
    board::{Backward, Bitboard, Forward, Side},
    engine::{Argument, Costs, Engine, Progress},
    outcome::Limit,
    proof::{Context, Facts, bound::reduce},
};

/// What all shards go by.
struct Rules<const W: usize> {
    /// The side being expanded.
    side: Side,
    reduced: ReducedCosts<W>,
    work: Work,
    starts_solved: bool,
    /// A child with this reduced cost or more is of use only if the other side has it already.
    ceiling: u64,
    /// If there is a vicinity, the search stays within it, and proves nothing of the level.
    vicinity: Option<Vicinity<W>>,
}

/// How far one side has come.
#[derive(Clone, Copy, Default)]
struct Frontier {
    /// The least cost waiting, or `u64::MAX`.
    least: u64,
    /// Entries waiting when that became the least, and entries expanded since.
    waiting: usize,
    expanded: usize,
}

impl Frontier {
    /// An estimate of the work that it takes to get further.
    fn effort(&self) -> usize {
        self.waiting.max(self.expanded)
    }
}

pub struct Bidirectional<const W: usize> {
    rules: Rules<W>,
    shards: Vec<Shard<W>>,
    /// The children that a lone shard is filing, and those that several shards are handing to each other.
    children: Children<W>,
    exchange: Exchange<W>,
    frontiers: [Frontier; 2],
    has_started: bool,
    /// The mean nodes of the layers that were finished in the last slice.
    breadth: u64,
    /// The best meeting of any shard, and its reduced cost.
    best: Option<(u64, Meeting<W>)>,
}

impl<const W: usize> Bidirectional<W> {
    /// A search that minimises `costs`, which need not be the level's.
    pub fn new(facts: &Facts<W>, costs: Costs) -> Result<Self, Limit> {
        let ([boxes, goals], mut shard) = (facts.board.origin, Shard::new(&facts.memory, 1)?);
        let (starts_solved, start) = (boxes == goals, Marks::new(boxes));
        let mut batch = shard.table.open(2)?;
        let solved = batch.entry(Marks::new(goals));
        shard.roots = [if starts_solved { batch.twin(start) } else { batch.entry(start) }, solved];
        batch.nodes[solved as usize].mark(Backward, facts.board.floor.squares - goals);
        drop(batch);
        let front = Front { squares: facts.starts(), node: shard.roots[Forward] };
        shard.queues[Forward].at(0).fronts.push(front)?;

        let (reduced, work) = (ReducedCosts::new(facts, costs)?, Work::of(facts));
        Ok(Self {
            rules: Rules {
                side: Backward,
                reduced,
                work,
                starts_solved,
                ceiling: u64::MAX,
                vicinity: None,
            },
            shards: vec![shard],
            children: Children::new(&facts.memory),
            exchange: Exchange::default(),
            frontiers: Default::default(),
            has_started: false,
            breadth: 0,
            best: None,
        })
    }

    /// Keeps the search of a hard level to `vicinity`.
    pub fn within(mut self, vicinity: Vicinity<W>) -> Self {
        self.rules.vicinity = Some(vicinity);
        self
    }

    /// Expands the solved position, in which the player may be anywhere. The start must come next.
    fn start(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let (rules, shard, mut ends) = (&self.rules, &mut self.shards[0], cx.board().ends());
        while ends.any() {
            let cost = rules.reduced.ending(cx.facts, ends.first());
            let alike = ends.into_iter().filter(|&it| rules.reduced.ending(cx.facts, it) == cost);
            let alike: Bitboard<W> = alike.collect();
            shard.expand_from(cx, rules, Some(alike), &mut self.children)?;
            shard.file(cx.facts, rules, cost, &self.children)?;
            ends -= alike;
        }
        self.frontiers[Backward].least = u64::MAX - 1;
        self.tidy(Backward);
        (self.rules.side, self.has_started) = (Forward, true);
        Ok(())
    }

    /// Takes note of what the shards have done to `side`. Returns whether it has finished a layer.
    #[inline]
    fn tidy(&mut self, side: Side) -> bool {
        let (frontier, mut least) = (&mut self.frontiers[side], u64::MAX);
        for shard in &mut self.shards {
            shard.queues[side].tidy();
            least = least.min(shard.queues[side].least());
            frontier.expanded += std::mem::take(&mut shard.expanded);
            if let Some((cost, _)) = shard.best
                && self.best.is_none_or(|(best, _)| cost < best)
            {
                self.best = shard.best;
            }
        }
        let has_moved = least != frontier.least;
        if has_moved {
            let waiting = self.shards.iter().map(|shard| shard.queues[side].len()).sum();
            *frontier = Frontier { least, waiting, expanded: 0 };
        }
        has_moved
    }

    /// The reduced cost of any solution yet to be found, at least.
    #[inline]
    fn frontier(&self, facts: &Facts<W>) -> u64 {
        let sum = self.frontiers[Forward].least.saturating_add(self.frontiers[Backward].least);
        if facts.wastes_evenly() { self.rules.reduced.costs.round_up(sum) } else { sum }
    }

    /// Whether the level has a slope by now that makes up for starting again.
    fn is_outdated(&self, facts: &Facts<W>) -> bool {
        let (reduced, unit) = (&self.rules.reduced, facts.costs.unit);
        let Some(slope) = facts.slope.as_ref().filter(|_| reduced.costs.by_moves()) else {
            return false;
        };
        let gain = (slope.least - reduced.discount / unit as i64).max(0) as u64;
        let way = self.frontier(facts) / unit;
        self.rules.vicinity.is_none() && gain > way / facts.params.slope_restart
    }

    fn box_sets(&self) -> u64 {
        self.shards.iter().map(|shard| shard.table.nodes().len() as u64).sum()
    }

    fn split(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let count = cx.facts.params.shards as usize;
        self.shards = self.shards[0].split(cx, count)?;
        self.exchange = Exchange::new(count, &cx.facts.memory);
        self.best = self.shards.iter().find_map(|shard| shard.best);
        Ok(())
    }

    fn search(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (facts, params) = (cx.facts, &cx.facts.params);
        let upper = self.rules.vicinity.as_ref().map_or(facts.upper, |it| it.cost);
        let known = reduce(upper, self.rules.reduced.discount);
        let step = (self.box_sets() / params.step_parts).max(params.shortest_step);
        let (before, mut layers) = (cx.meter.used(), 1);
        loop {
            let to_beat = self.best.map_or(known, |(cost, _)| cost.min(known));
            if self.frontier(facts) >= to_beat {
                return Ok(Progress::Complete);
            }
            if !cx.may_go_on() {
                self.breadth = (cx.meter.used() - before) / layers;
                return Ok(Progress::Paused);
            }
            let (side, cost) = (self.rules.side, self.frontiers[self.rules.side].least);
            // By parity, a solution cannot be better by just one push.
            let slack = u64::from(facts.wastes_evenly() && self.rules.reduced.costs.by_regions());
            self.rules.ceiling = to_beat - slack - self.frontiers[side.opposite()].least;
            if let [shard] = &mut self.shards[..] {
                shard.expand(cx, &self.rules, &mut self.children)?;
                shard.file(facts, &self.rules, cost, &self.children)?;
            } else {
                let nodes = step.min(params.longest_step).min(cx.meter.left());
                self.exchange.step(cx, &self.rules, &mut self.shards, cost, nodes)?;
            }
            // Only a finished layer raises the bound, so a side is left midway only if it is
            // far behind.
            let has_moved = self.tidy(side);
            let patience = if has_moved { 1 } else { 2 };
            layers += u64::from(has_moved);
            if self.frontiers[side].effort() > patience * self.frontiers[side.opposite()].effort() {
                self.rules.side = side.opposite();
            }
        }
    }
}

impl<const W: usize> Engine<Facts<W>> for Bidirectional<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let facts = cx.facts;
        if self.is_outdated(facts) {
            self.shards.clear();
            *self = Self::new(facts, self.rules.reduced.costs)?;
        }
        let before = self.best.map(|(cost, _)| cost);
        if !self.has_started {
            self.start(cx)?;
        } else if facts.is_hard {
            // Shards cost a sixth on one thread. Only under a node limit must that make no difference.
            if self.shards.len() < facts.params.shards as usize
                && (facts.has_node_limit || cx.meter.threads > 1)
                && self.box_sets() >= facts.params.shard_sets
                && self.breadth >= facts.params.shard_breadth
            {
                self.split(cx)?;
            }
            self.purge(cx)?;
        }
        let progress = self.search(cx)?;
        if let Some((reduced, meeting)) = self.best.filter(|&(reduced, _)| Some(reduced) != before)
        {
            let cost = reduced.saturating_add_signed(self.rules.reduced.discount);
            cx.offer(cost, &self.pushes(facts, meeting));
        }
        Ok(progress)
    }

    fn lower_bound(&self, facts: &Facts<W>) -> u64 {
        self.frontier(facts).saturating_add_signed(self.rules.reduced.discount)
    }

    fn argument(&self, facts: &Facts<W>) -> Option<Argument> {
        let frontiers = Some(self.frontiers.map(|it| it.least));
        Some(Argument { frontiers, ..facts.argument(self.rules.reduced.slope.as_ref()) })
    }

    fn prunes_by_best(&self) -> bool {
        true
    }

    fn threads(&self) -> usize {
        self.shards.len()
    }
}
