//! Finds other pushes for one part of the board, while a solution goes on as it was everywhere else.
//!
//! ```text
//! .... aaa XXXXXX bb XXX cccc XX ....   becomes   .... d XXXXXX XXX ee XX ....
//! ```
//!
//! The solution comes to the *patch* on several *visits*. On each, a best-first search tries all pushes
//! within it, from every position that has survived the pushes kept since the last. So a dozen boxes
//! may stand elsewhere for most of the solution, which no vicinity allows. The old way is always among
//! those tried.

use std::{iter::successors, ops::Range};

use bytemuck::{Pod, Zeroable};

use super::{line::Line, stretch::Stretch};
use crate::search::{
    board::{Bitboard, Forward, Push, Pushes, Square, Successor, by_direction, pushes_in, union},
    engine::Costs,
    outcome::Limit,
    proof::{Context, Facts, deadlock::Extent},
    store::{Buffer, Heap, Table},
};

/// What setting up a visit costs, in nodes.
const START_WORK: u64 = 30;

/// Where to search, and how.
#[derive(Clone, Copy)]
pub struct Patch<const W: usize> {
    pub squares: Bitboard<W>,
    /// The most positions that a visit expands.
    pub beam: usize,
    /// A push costs only what it wastes.
    pub costs: Costs,
    /// What counts against a position for each box that is not where the old visit leaves one.
    pub stray: u64,
}

/// The pushes of the solution within the patch, and then those outside it.
pub struct Visit {
    pub within: Range<usize>,
    pub kept: Range<usize>,
}

/// A way to a position.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Way<const W: usize> {
    boxes: Bitboard<W>,
    cost: u64,
    /// The way that it goes on from. The first stands for none.
    previous: u32,
    /// The pushes of the solution that it then makes, unless there are none and it makes just `push`.
    repeated: [u32; 2],
    push: Push,
    player: Square,
}

/// A position that a visit has expanded: the way there, and the player's region.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Reached<const W: usize> {
    way: u32,
    reach: Bitboard<W>,
}

impl<const W: usize> Patch<W> {
    /// The pushes that stay within it.
    pub fn pushes(&self, facts: &Facts<W>) -> Pushes<W> {
        let (floor, allowed) = (&facts.board.floor, &facts.board.allowed[Forward]);
        by_direction(|it| allowed[it] & self.squares & floor.shift(self.squares, it.opposite()))
    }

    /// All the visits of `line`.
    pub fn visits(&self, facts: &Facts<W>, line: &Line<W>) -> Vec<Visit> {
        let (pushes, mut visits) = (self.pushes(facts), Vec::<Visit>::new());
        for (at, push) in line.strides.iter().map(|it| it.push).enumerate() {
            match (pushes[push.direction()].has(push.from()), visits.last_mut()) {
                (true, Some(last)) if last.kept.is_empty() => {
                    (last.within.end, last.kept) = (at + 1, at + 1..at + 1)
                }
                (true, _) => visits.push(Visit { within: at..at + 1, kept: at + 1..at + 1 }),
                (false, Some(last)) => last.kept.end = at + 1,
                (false, None) => {}
            }
        }
        visits
    }
}

/// The search of a patch, a visit at a time.
pub struct Mending<const W: usize> {
    patch: Patch<W>,
    pushes: Pushes<W>,
    /// The visits that are still to come, the next last.
    visits: Vec<Visit>,
    /// The pushes of the solution that all of them span.
    pub span: Range<usize>,
    ways: Buffer<Way<W>>,
    /// The ways that the next visit sets out from, and the best of them to where the solution is then.
    roots: Range<u32>,
    anchor: u32,
    /// What the solution has cost up to there.
    old_cost: u64,
}

impl<const W: usize> Mending<W> {
    /// Starts the search of `patch`. There must be at least one of the `visits`.
    pub fn new(
        facts: &Facts<W>,
        line: &Line<W>,
        patch: Patch<W>,
        mut visits: Vec<Visit>,
    ) -> Result<Self, Limit> {
        // One push after the last visit shows that the player is where they have to be.
        visits.reverse();
        visits[0].kept.end = visits[0].kept.end.min(visits[0].kept.start + 1);
        let span = visits[visits.len() - 1].within.start..visits[0].kept.end;
        let (first, mut ways) = (line.strides[span.start], Buffer::new(&facts.memory));
        ways.push(Way { boxes: first.boxes, player: first.player, ..Way::zeroed() })?;
        let pushes = patch.pushes(facts);
        Ok(Self { patch, pushes, visits, span, ways, roots: 0..1, anchor: 0, old_cost: 0 })
    }

    /// Searches the next visit. Returns whether there was one.
    pub fn step(&mut self, cx: &mut Context<W>, line: &mut Line<W>) -> Result<bool, Limit> {
        let Some(Visit { within, kept }) = self.visits.pop() else { return Ok(false) };
        let (facts, walk, strides) = (cx.facts, self.patch.costs.walk, &line.strides);
        let before =
            |at: usize| strides.get(at).map_or(facts.board.targets(Forward), |it| it.boxes);
        let (left, last, player) =
            (before(within.end), before(kept.end), { strides[kept.end - 1].push }.from());
        let wasted: u64 =
            strides[within.clone()].iter().map(|it| self.reduced_cost(facts, it.push)).sum();
        let walked: u64 =
            strides[within.start..kept.end].iter().map(|it| u64::from(it.steps)).sum();
        let (anchor, old_cost) = (self.ways[self.anchor as usize], wasted + walk * walked);
        let (cost, repeated) = (anchor.cost + old_cost, [within.start as u32, kept.end as u32]);
        let old = Way { boxes: last, cost, previous: self.anchor, repeated, player, ..anchor };
        self.old_cost += old_cost;

        let found = self.explore(cx, left)?;
        let (stretch, first) = (Stretch::new(line, kept.clone(), walk > 0), self.ways.len() as u32);
        for &Reached { way: previous, reach } in &*found {
            let way = self.ways[previous as usize];
            if let Some(steps) = stretch.resume(line, way.boxes, way.player, reach) {
                let (boxes, cost) = (way.boxes ^ left ^ last, way.cost + walk * steps);
                let repeated = [kept.start as u32, kept.end as u32];
                self.ways.push(Way { boxes, cost, previous, repeated, player, ..way })?;
            }
        }
        // Of equal ways a new one is taken, so that the next patch has something new to work on.
        self.ways.push(old)?;
        self.roots = first..self.ways.len() as u32;
        let arrived = self.roots.clone().filter(|&it| { self.ways[it as usize].boxes } == last);
        self.anchor = arrived.min_by_key(|&it| self.ways[it as usize].cost).unwrap_or(0);
        line.settle(cx).map(|()| true)
    }

    #[inline]
    fn reduced_cost(&self, facts: &Facts<W>, push: Push) -> u64 {
        let waste =
            facts.potential.as_ref().map_or(1, |it| it.waste(&facts.board.floor, Forward, push));
        self.patch.costs.push * u64::from(waste)
    }

    /// Searches a visit that used to leave these boxes.
    fn explore(
        &mut self,
        cx: &mut Context<W>,
        left: Bitboard<W>,
    ) -> Result<Buffer<Reached<W>>, Limit> {
        let (facts, floor, Patch { beam, costs, stray, .. }) =
            (cx.facts, &cx.board().floor, self.patch);
        let (mut seen, mut open, mut found) =
            (Table::new(&facts.memory)?, Heap::new(&facts.memory), Buffer::new(&facts.memory));
        let order = |way: &Way<W>, number: u32| {
            [way.cost + stray * (way.boxes - left).len() as u64, (!number).into()]
        };
        self.roots.clone().try_for_each(|it| open.push(order(&self.ways[it as usize], it)))?;
        cx.spend(START_WORK + self.roots.len() as u64 / 4)?;
        while found.len() < beam
            && let Some([_, number]) = open.pop()
        {
            let number = !(number as u32);
            let Way { boxes, cost, push, player, .. } = self.ways[number as usize];
            cx.spend(1 + W as u64 / 4)?;
            // Ways to the same boxes come in the order of their costs, as a rule.
            let mut batch = seen.open(1)?;
            let node = batch.entry(boxes) as usize;
            let (squares, child): (Bitboard<W>, _) =
                (batch.nodes[node].data, Successor { side: Forward, boxes, push });
            if squares.has(player) || number >= self.roots.end && cx.rejects(child, Extent::Whole) {
                continue;
            }
            let reach = floor.reach(player, boxes);
            batch.nodes[node].data =
                squares | if costs.by_regions() { reach } else { Bitboard::one(player) };
            found.push(Reached { way: number, reach })?;

            let mut movable = floor.movable_among(Forward, &self.pushes, boxes, reach);
            let (mut rings, mut steps) = (floor.rings(Bitboard::one(player), boxes), 0);
            while union(movable).any() {
                let ring = if costs.by_regions() { reach } else { rings.next().unwrap_or(reach) };
                let ready = by_direction(|it| movable[it] & floor.shift(ring, it));
                for push in pushes_in(ready) {
                    let (boxes, cost) = (
                        floor.toggle(boxes, push),
                        cost + costs.walk * steps + self.reduced_cost(facts, push),
                    );
                    let child = Way {
                        boxes,
                        cost,
                        previous: number,
                        repeated: [0; 2],
                        push,
                        player: push.from(),
                    };
                    open.push(order(&child, self.ways.len() as u32))?;
                    self.ways.push(child)?;
                }
                (movable, steps) = (by_direction(|it| movable[it] - ready[it]), steps + 1);
            }
            cx.spend(2 + W as u64 / 2 + steps / 3)?;
        }
        Ok(found)
    }

    /// Once all visits are searched: what it has saved, and the pushes for its span.
    pub fn result(&self, line: &Line<W>) -> (u64, Vec<Push>) {
        let earlier = |&number: &u32| Some(self.ways[number as usize].previous);
        let mut pushes = Vec::new();
        for number in successors(Some(self.anchor), earlier).take_while(|&number| number != 0) {
            match self.ways[number as usize] {
                Way { repeated: [0, 0], push, .. } => pushes.push(push),
                Way { repeated: [start, end], .. } => pushes.extend(
                    line.strides[start as usize..end as usize].iter().rev().map(|it| it.push),
                ),
            }
        }
        pushes.reverse();
        (self.old_cost - self.ways[self.anchor as usize].cost, pushes)
    }
}
