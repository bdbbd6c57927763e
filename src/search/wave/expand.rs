//! The inner loops. A chunk of a layer goes through them in stages, each of which appends its
//! results without a branch, and asks for the memory that the next will need.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use super::{
    Wave,
    queue::{Arrival, Front},
    trail::{Entry, Meeting},
};
use crate::search::{
    Limit,
    bits::Bits,
    board::{BACKWARD, FORWARD, Shove, shoves},
    cpu::{self, prefetch},
    deadlock::Sample,
    engine::Facts,
    memory::{Buffer, Memory},
    meter::Meter,
    pi_corral,
};

const CHUNK: usize = 64;
/// What expanding a region costs, in nodes.
const REGION_WORK: u64 = 8;
/// Marks an arrival at a square that has been expanded already.
const STALE: u16 = u16::MAX;

/// Squares of a node that are expanded now.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Active<const W: usize> {
    boxes: Bits<W>,
    squares: Bits<W>,
    node: u64,
}

/// Boxes of a box set that can go in one direction.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Movable<const W: usize> {
    boxes: Bits<W>,
    movable: Bits<W>,
}

/// The result of a shove.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Child<const W: usize> {
    boxes: Bits<W>,
    arrival: Arrival,
}

/// The lists between the stages.
pub(super) struct Scratch<'a, const W: usize> {
    active: Buffer<'a, Active<W>>,
    movable: Buffer<'a, Movable<W>>,
    children: Buffer<'a, Child<W>>,
    /// With the cost to the side that stepped.
    meetings: Vec<(u64, Meeting)>,
}

impl<'a, const W: usize> Scratch<'a, W> {
    pub fn new(memory: Memory<'a>) -> Self {
        let (active, movable, children) =
            (Buffer::new(memory), Buffer::new(memory), Buffer::new(memory));
        Self { active, movable, children, meetings: Vec::new() }
    }
}

impl<const W: usize> Wave<'_, W> {
    /// Expands a chunk of the cheapest layer.
    pub(super) fn expand<const WAY: usize>(
        &mut self,
        facts: &Facts<W>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let by_regions = facts.costs.by_regions();
        let work = if by_regions { REGION_WORK } else { 1 };
        let cost = self.queues[WAY].least();
        let room = meter.left().div_ceil(work).min(CHUNK as u64) as usize;
        self.scratch.active.set_len(0);
        let walked = self.settle_fronts::<WAY>(room)?;
        self.settle_arrivals::<WAY>(facts, room - walked)?;
        let active = self.scratch.active.len();
        self.queues[WAY].expanded += active;

        if by_regions {
            self.shove_from_regions::<WAY>(facts)?;
        } else {
            self.walk::<WAY>(facts, cost + facts.costs.walk)?;
            self.shove_from_fronts::<WAY>(facts)?;
        }
        if facts.hard {
            cpu::fastest(facts.rules.vectors, || self.prune::<WAY>(facts));
        }
        self.look_up::<WAY>(facts, cost, meter)?;
        self.enqueue::<WAY>(facts, cost)?;
        if !self.scratch.meetings.is_empty() {
            self.meet(facts);
        }
        meter.spend((active as u64 * work).max(1))
    }

    /// Takes up to `room` fronts, and marks their squares as seen. Returns how many it took.
    fn settle_fronts<const WAY: usize>(&mut self, room: usize) -> Result<usize, Limit> {
        let fronts = &mut self.queues[WAY].layers[0].fronts;
        let rest = fronts.len().saturating_sub(room);
        let (large, nodes) = (self.table.is_large(), self.table.nodes_mut());
        if large {
            for front in &fronts[rest.saturating_sub(CHUNK)..rest] {
                prefetch(nodes, front.node as usize);
            }
        }
        let (active, len) = self.scratch.active.room_and_len(CHUNK)?;
        let mut count = 0;
        for front in &fronts[rest..] {
            let node = &mut nodes[front.node as usize];
            let seen = node.data.seen[WAY];
            let squares = front.squares - seen;
            node.data.seen[WAY] = seen | squares;
            active[count] = Active { boxes: node.boxes, squares, node: front.node.into() };
            count += usize::from(squares.any());
        }
        *len = count;
        let taken = fronts.len() - rest;
        fronts.set_len(rest);
        Ok(taken)
    }

    /// Takes up to `room` arrivals, and marks and records those on new squares.
    fn settle_arrivals<const WAY: usize>(
        &mut self,
        facts: &Facts<W>,
        room: usize,
    ) -> Result<(), Limit> {
        let layer = &mut self.queues[WAY].layers[0];
        let rest = layer.arrivals.len().saturating_sub(room);
        if rest == layer.arrivals.len() {
            return Ok(());
        }
        let (large, nodes, floor) =
            (self.table.is_large(), self.table.nodes_mut(), facts.board.floor);
        if large {
            for arrival in &layer.arrivals[rest.saturating_sub(CHUNK)..] {
                prefetch(nodes, arrival.node as usize);
            }
        }
        self.trail.set_cost(layer.cost)?;
        let (entries, entries_len) = self.trail.entries.room_and_len(room)?;
        let (active, active_len) = self.scratch.active.room_and_len(room)?;
        let (mut entry, mut count) = (*entries_len, *active_len);
        let by_regions = facts.costs.by_regions();
        for arrival in &layer.arrivals[rest..] {
            let node = &mut nodes[arrival.node as usize];
            let (boxes, seen, previous) = (node.boxes, node.data.seen[WAY], node.data.trail);
            let mut squares = Bits::one(floor.after(WAY, arrival.shove)) - seen;
            let fresh = squares.any();
            if by_regions && fresh {
                squares = floor.flood(squares, floor.squares - boxes);
            }
            node.data.seen[WAY] = seen | squares;
            node.data.trail = select_unpredictable(fresh, entry as u32, previous);
            entries[entry] = Entry { previous, shove: arrival.shove, way: WAY as u16 };
            active[count] = Active { boxes, squares, node: arrival.node.into() };
            entry += usize::from(fresh);
            count += usize::from(fresh);
        }
        (*entries_len, *active_len) = (entry, count);
        layer.arrivals.set_len(rest);
        Ok(())
    }

    /// Takes one step on foot from every active square, into the layer for `cost`.
    fn walk<const WAY: usize>(&mut self, facts: &Facts<W>, cost: u64) -> Result<(), Limit> {
        let (nodes, floor) = (self.table.nodes_mut(), facts.board.floor);
        let (fronts, len) = self.queues[WAY].at(cost).fronts.room_and_len(CHUNK + 1)?;
        let mut count = *len;
        for active in &*self.scratch.active {
            let number = active.node as u32;
            let node = &mut nodes[number as usize];
            let squares = floor.around(active.squares) - active.boxes - node.data.seen[WAY];
            let met = squares & node.data.seen[WAY ^ 1];
            if met.any() {
                let meeting =
                    |square| (cost, Meeting { way: WAY, node: number, square, shove: None });
                self.scratch.meetings.extend(met.into_iter().map(meeting));
            }
            let hint = (node.data.front as usize).min(count);
            let earlier = fronts[hint];
            let merges = (hint < count) & (earlier.node == number);
            let at = select_unpredictable(merges, hint, count);
            fronts[at] =
                Front { squares: squares | { earlier.squares }.only_if(merges), node: number };
            node.data.front = at as u32;
            count += usize::from(!merges & squares.any());
        }
        *len = count;
        Ok(())
    }

    /// Lists the children of the active squares, but for dead pairs.
    fn shove_from_fronts<const WAY: usize>(&mut self, facts: &Facts<W>) -> Result<(), Limit> {
        self.scratch.children.set_len(0);
        self.shove_towards::<WAY, 0>(facts)?;
        self.shove_towards::<WAY, 1>(facts)?;
        self.shove_towards::<WAY, 2>(facts)?;
        self.shove_towards::<WAY, 3>(facts)
    }

    fn shove_towards<const WAY: usize, const DIRECTION: usize>(
        &mut self,
        facts: &Facts<W>,
    ) -> Result<(), Limit> {
        let (floor, allowed) = (facts.board.floor, facts.board.allowed[WAY][DIRECTION]);
        let list = &mut self.scratch.movable.with_room(CHUNK)?[..CHUNK];
        let mut listed = 0;
        for &Active { boxes, squares, .. } in &*self.scratch.active {
            let movable = floor.movable(WAY, DIRECTION, allowed, boxes, squares);
            list[listed % CHUNK] = Movable { boxes, movable };
            listed += usize::from(movable.any());
        }
        let pairs = facts.deadlocks.pairs(WAY);
        // One box of each box set a pass: few have a second.
        while listed > 0 {
            let (children, len) = self.scratch.children.room_and_len(listed)?;
            let (mut count, mut again) = (*len, 0);
            for index in 0..listed {
                let Movable { boxes, movable } = list[index % CHUNK];
                let shove = Shove::new(movable.first(), DIRECTION);
                let moved = Bits::one(movable.first());
                let child = boxes ^ moved ^ floor.shift(moved, DIRECTION);
                children[count] =
                    Child { boxes: child, arrival: Arrival { node: 0, shove, waste: 0 } };
                count += usize::from(!child.meets(pairs(shove)));
                list[again % CHUNK] = Movable { boxes, movable: movable ^ moved };
                again += usize::from(movable != moved);
            }
            (*len, listed) = (count, again);
        }
        Ok(())
    }

    /// Lists the children of the active regions, but for dead pairs.
    fn shove_from_regions<const WAY: usize>(&mut self, facts: &Facts<W>) -> Result<(), Limit> {
        let (board, pairs) = (&facts.board, facts.deadlocks.pairs(WAY));
        self.scratch.children.set_len(0);
        for &Active { boxes, squares, .. } in &*self.scratch.active {
            let mut movable = board.movable(WAY, boxes, squares);
            // Reordering on both sides could leave them no path in common.
            if WAY == FORWARD && facts.rules.pi_corrals {
                movable = pi_corral::restrict(board, boxes, squares, movable, true);
            }
            let (children, len) = self.scratch.children.room_and_len(4 * boxes.len())?;
            for shove in shoves(movable) {
                let child = board.floor.toggle(boxes, shove);
                children[*len] =
                    Child { boxes: child, arrival: Arrival { node: 0, shove, waste: 0 } };
                *len += usize::from(!child.meets(pairs(shove)));
            }
        }
        Ok(())
    }

    /// Drops the dead children, and keeps one of the others for the learners.
    fn prune<const WAY: usize>(&mut self, facts: &Facts<W>) {
        let children = &mut *self.scratch.children;
        let mut count = 0;
        for index in 0..children.len() {
            let child = children[index];
            children[count] = child;
            count += usize::from(!facts.deadlocks.kills(
                &facts.board,
                WAY,
                child.arrival.shove,
                child.boxes,
            ));
        }
        if count > 0 && facts.rules.corrals {
            let child = children[self.samples.len() % count];
            self.samples.push(Sample { way: WAY, boxes: child.boxes, shove: child.arrival.shove });
        }
        self.scratch.children.set_len(count);
    }

    /// Finds or makes each child's node, and prices its shove.
    fn look_up<const WAY: usize>(
        &mut self,
        facts: &Facts<W>,
        cost: u64,
        meter: &Meter,
    ) -> Result<(), Limit> {
        let (children, floor) = (&mut *self.scratch.children, facts.board.floor);
        let large = self.table.is_large();
        let mut batch = self.table.open(children.len(), &meter.clock)?;
        if large {
            for child in &*children {
                batch.prefetch_slot({ child.boxes }.mixed());
            }
            for child in &*children {
                batch.prefetch_node({ child.boxes }.mixed());
            }
        }
        // If the level starts solved, pulling back to those boxes leads to the start, not the end.
        let solved = facts.board.origin[FORWARD] == facts.board.origin[BACKWARD];
        let twin = if WAY == BACKWARD && solved { self.roots[BACKWARD] } else { 0 };
        for child in children {
            let shove = child.arrival.shove;
            let mut node = batch.entry(child.boxes);
            if WAY == BACKWARD && node == twin {
                node = self.roots[FORWARD];
            }
            let (seen, square) = (batch.nodes[node as usize].data.seen, floor.after(WAY, shove));
            let waste = facts.potential.waste(WAY, shove.from(), floor.target(shove));
            if seen[WAY ^ 1].has(square) {
                let meeting = Meeting { way: WAY, node, square, shove: Some(shove) };
                self.scratch.meetings.push((cost + u64::from(waste) * facts.costs.push, meeting));
            }
            child.arrival = Arrival {
                node,
                shove,
                waste: select_unpredictable(seen[WAY].has(square), STALE, waste),
            };
        }
        Ok(())
    }

    /// Files each child that is not stale under its cost.
    fn enqueue<const WAY: usize>(&mut self, facts: &Facts<W>, cost: u64) -> Result<(), Limit> {
        let children = &*self.scratch.children;
        let mut waste = if children.is_empty() { STALE } else { 0 };
        while waste != STALE {
            let layer = self.queues[WAY].at(cost + u64::from(waste) * facts.costs.push);
            let (arrivals, len) = layer.arrivals.room_and_len(children.len())?;
            let (mut count, mut next) = (*len, STALE);
            for &Child { arrival, .. } in children {
                arrivals[count] = arrival;
                count += usize::from(arrival.waste == waste);
                next = next.min(select_unpredictable(arrival.waste > waste, arrival.waste, STALE));
            }
            (*len, waste) = (count, next);
        }
        Ok(())
    }

    /// Prices the meetings of this chunk, and keeps the best.
    #[cold]
    fn meet(&mut self, facts: &Facts<W>) {
        while let Some((cost, meeting)) = self.scratch.meetings.pop() {
            let total = cost + self.source(facts, meeting.way ^ 1, meeting.node, meeting.square).0;
            if self.best.is_none_or(|(best, _)| total < best) {
                self.best = Some((total, meeting));
            }
        }
    }
}
