//! A* for the fewest pushes, for levels with many boxes and much room. There the layers of the
//! bidirectional search are vast, while the matching is nearly exact.
//!
//! Where a box can go straight to a goal without waste, and leave room for the rest, that macro
//! move comes first, and the position's single pushes count as a *departure*. Among the positions
//! within the proven lower bound, those with the fewest departures go first. Nothing is dropped,
//! so the search stays complete, and its first solution is optimal. The relaxed search raises that
//! bound meanwhile. A position costs a repair of the matching.

mod open;
mod packing;

use self::{
    open::{Entry, Open},
    packing::Packing,
};
use crate::search::{
    board::{
        Backward, Bitboard, Direction, Forward, MacroMoves, Position, Successor, pushes_in, union,
    },
    engine::{Engine, Progress},
    outcome::Limit,
    proof::{
        Context, Facts,
        bound::{distances::BoxFace, matching::Matching, waste::Waste},
        deadlock::Extent,
    },
    stats::Counter,
    store::States,
};

/// What taking a push off the queue costs, and what expanding its position costs, in nodes.
const POP_WORK: u64 = 8;
const EXPAND_WORK: u64 = 20;

/// A position about to be expanded.
#[derive(Clone, Copy)]
struct Node<const W: usize> {
    number: u32,
    boxes: Bitboard<W>,
    reach: Bitboard<W>,
    pushes: u32,
    /// A bound on the pushes that remain.
    rest: u32,
    departures: u64,
}

pub struct Astar<const W: usize> {
    states: States<W>,
    open: Open,
    matching: Matching<W>,
    /// The order of packing. `None` if the goals cannot be filled without waste at all.
    packing: Option<Packing<W>>,
    /// Nodes of work not yet on the meter.
    work: u64,
    started: bool,
    /// The pushes of its solution, once it has one.
    fewest: Option<u32>,
}

impl<const W: usize> Astar<W> {
    pub fn new(facts: &Facts<W>, waste: &Waste<W>) -> Result<Self, Limit> {
        let mut packing = Packing::new(waste.tight[Backward]);
        Ok(Self {
            states: States::new(&facts.memory)?,
            open: Open::new(waste.bound(0), &facts.memory),
            matching: Matching::new(&facts.board, &waste.distances),
            packing: packing.leaves_room(facts, Bitboard::EMPTY, &mut 0)?.then_some(packing),
            work: 0,
            started: false,
            fewest: None,
        })
    }

    /// Files a position. Then makes macro moves for as long as there are any, and queues the rest.
    fn advance(
        &mut self,
        cx: &mut Context<W>,
        mut node: Node<W>,
        mut parent: u32,
    ) -> Result<(), Limit> {
        loop {
            node.number = self.states.set(node.boxes, node.reach, node.pushes, parent)?;
            if node.rest == 0 {
                let pushes = self.states.path(cx.board(), Forward, node.number);
                self.fewest = Some(pushes.len() as u32);
                cx.offer(cx.facts.cost(&pushes), &pushes);
                return Ok(());
            }
            let Some(next) = self.pack_one(cx.facts, &node)? else { return self.branch(cx, &node) };
            let others = Entry { parent: node.number, push: None, departures: node.departures + 1 };
            self.open.push(others, node.pushes, node.rest)?;
            if self.states.has(next.boxes, next.reach.first(), next.pushes) {
                return Ok(());
            }
            (node, parent) = (next, node.number);
        }
    }

    /// The position after a macro move that fills a goal, wastes nothing and leaves room.
    fn pack_one(&mut self, facts: &Facts<W>, node: &Node<W>) -> Result<Option<Node<W>>, Limit> {
        let (Some(packing), Some(waste)) = (&mut self.packing, &facts.waste) else {
            return Ok(None);
        };
        let (floor, goals, work) =
            (&facts.board.floor, facts.board.targets(Forward), &mut self.work);
        let (&Node { boxes, reach, .. }, tight) = (node, &waste.tight[Forward]);
        let mut candidates = union(floor.movable_among(Forward, tight, boxes, reach));
        if candidates.meets(goals) && packing.leaves_room(facts, boxes & goals, work)? {
            candidates -= goals;
        }
        let mut ends = Vec::new();
        for from in candidates {
            if boxes.len() > 32 {
                facts.clock.check()?;
            }
            let others = boxes - Bitboard::one(from);
            let faces = MacroMoves::new(floor, Forward, tight, others).explore(
                from,
                reach,
                Bitboard::EMPTY,
                work,
            );
            ends.clear();
            for face in Direction::ALL {
                for goal in (faces[face] & goals) - boxes {
                    ends.push((waste.height(BoxFace::new(goal, face)), BoxFace::new(goal, face)));
                }
            }
            // The deepest goal first.
            ends.sort_unstable();
            for &(height, box_face) in &ends {
                let after = others | Bitboard::one(box_face.square());
                if !packing.leaves_room(facts, after & goals, work)? {
                    continue;
                }
                let player = floor.ahead(box_face.square(), box_face.face(), 1);
                let length =
                    (waste.height(waste.distances.box_face(from, reach.first())) - height) as u32;
                let rest = self.matching.pushes_left(after, player, work);
                let Some(rest) = rest.filter(|rest| rest + length == node.rest) else { continue };
                let region = floor.reach(player, after);
                if rest == 0 || reach - after == reach & region || region.len() * 2 > reach.len() {
                    let pushes = node.pushes + length;
                    return Ok(Some(Node { boxes: after, reach: region, pushes, rest, ..*node }));
                }
            }
        }
        Ok(None)
    }

    /// Queues the single pushes of a position.
    fn branch(&mut self, cx: &mut Context<W>, node: &Node<W>) -> Result<(), Limit> {
        let &Node { number: parent, boxes, reach, pushes, departures, .. } = node;
        if self.matching.pushes_left(boxes, reach.first(), &mut self.work).is_none() {
            return Ok(());
        }
        for push in pushes_in(cx.pushes(&Position { side: Forward, boxes, reach }, Extent::Whole)) {
            let rest = self.matching.after(cx.board(), push);
            self.open.push(Entry { parent, push: Some(push), departures }, pushes + 1, rest)?;
            self.work += 1;
        }
        Ok(())
    }

    /// Tries an entry, which was queued with this `total`.
    fn step(&mut self, cx: &mut Context<W>, entry: Entry, total: u32) -> Result<(), Limit> {
        let (floor, Entry { parent: number, departures, .. }) = (&cx.board().floor, entry);
        let parent = self.states.get(number);
        self.work += POP_WORK;
        let Some(push) = entry.push else {
            let (boxes, reach, pushes) = (parent.key, parent.data.reach, parent.data.cost);
            return self.branch(cx, &Node { number, boxes, reach, pushes, rest: 0, departures });
        };
        let (boxes, player, pushes) =
            (floor.toggle(parent.key, push), push.from(), parent.data.cost + 1);
        let child = Successor { side: Forward, boxes, push };
        if self.states.has(boxes, player, pushes) || cx.rejects(child, Extent::Whole) {
            return Ok(());
        }
        let Some(rest) = self.matching.pushes_left(boxes, player, &mut self.work) else {
            cx.report.tally.add(Counter::Astar, 1);
            return Ok(());
        };
        if pushes + rest > total {
            return self.open.push(entry, pushes, rest);
        }
        cx.sample(child);
        self.work += EXPAND_WORK;
        let reach = floor.reach(player, boxes);
        self.advance(cx, Node { number: 0, boxes, reach, pushes, rest, departures }, number)
    }
}

impl<const W: usize> Engine<Facts<W>> for Astar<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        if !std::mem::replace(&mut self.started, true) {
            let (board, boxes, rest) =
                (cx.board(), cx.board().origin[Forward], self.open.lower_bound());
            let reach = board.floor.reach(board.player, boxes);
            self.advance(cx, Node { number: 0, boxes, reach, pushes: 0, rest, departures: 0 }, 0)?;
        }
        while cx.report.solution.is_none() {
            if cx.facts.has_fewest_pushes() {
                return Ok(Progress::Retired);
            }
            if !cx.may_go_on() {
                return Ok(Progress::Paused);
            }
            let Some((entry, total)) = self.open.pop(cx.facts.lower / cx.facts.costs.unit) else {
                return Ok(Progress::Complete);
            };
            self.step(cx, entry, total)?;
            cx.spend(std::mem::take(&mut self.work))?;
        }
        // Its solution has the fewest pushes, but maybe not the fewest moves among those.
        Ok(if cx.facts.costs.by_regions() { Progress::Complete } else { Progress::Retired })
    }

    fn lower_bound(&self, facts: &Facts<W>) -> u64 {
        u64::from(self.fewest.unwrap_or(self.open.lower_bound())) * facts.costs.push
    }
}
