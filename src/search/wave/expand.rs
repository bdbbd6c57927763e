//! The inner loops. A chunk of a layer goes through them in stages, each of which appends its
//! results without a branch, and asks for the memory that the next will need.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};

use super::{
    Visits, Wave,
    queue::{Arrival, Front},
    trail::{Entry, Meeting},
};
use crate::search::{
    Limit,
    bits::Bits,
    board::{BACKWARD, Board, FORWARD, Floor, Shove, shoves},
    cpu::prefetch,
    deadlock::Sample,
    engine::Facts,
    memory::{Buffer, Memory},
    meter::Meter,
    pi_corral, symmetry,
    table::Node,
};

/// As many as a word has bits, so that one word can say which of them have a box to move.
const CHUNK: usize = 64;
/// What expanding a region costs, in nodes.
const REGION_WORK: u64 = 8;

/// The squares being expanded, by column so that vector instructions can take several at once.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Chunk<const W: usize>([[Bits<W>; CHUNK]; 6]);

/// The columns of a [`Chunk`] after its four of movable boxes.
const BOXES: usize = 4;
const SQUARES: usize = 5;

/// All that the inner loops need to know of a shove.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Effect<const W: usize> {
    /// The square that the box leaves, and the one that it enters.
    change: Bits<W>,
    /// Where the player ends.
    player: u32,
    /// In pushes.
    waste: u32,
}

/// The result of a shove.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Child<const W: usize> {
    boxes: Bits<W>,
    arrival: Arrival,
}

/// The tables of the inner loops, and the lists between their stages.
pub(super) struct Scratch<'a, const W: usize> {
    /// By way and shove.
    effects: Buffer<'a, Effect<W>>,
    chunk: Buffer<'a, Chunk<W>>,
    /// The nodes of the chunk.
    numbers: [u32; CHUNK],
    children: Buffer<'a, Child<W>>,
    /// Arrivals that waste more than two pushes.
    far: Buffer<'a, Arrival>,
}

impl<'a, const W: usize> Scratch<'a, W> {
    pub fn new(facts: &Facts<W>, memory: Memory<'a>) -> Result<Self, Limit> {
        let (floor, mut effects) =
            (&facts.board.floor, Buffer::zeroed(memory, 2 * Board::<W>::SHOVES)?);
        for (way, effects) in effects.chunks_mut(Board::<W>::SHOVES).enumerate() {
            for shove in shoves(facts.board.allowed[way]) {
                effects[shove.index()] = Effect {
                    change: floor.toggle(Bits::EMPTY, shove),
                    player: floor.after(way, shove) as u32,
                    waste: facts.potential.waste(way, shove.from(), floor.target(shove)),
                };
            }
        }
        let (mut children, far) = (Buffer::new(memory), Buffer::new(memory));
        children.with_room(2 * CHUNK)?;
        Ok(Self { effects, chunk: Buffer::zeroed(memory, 1)?, numbers: [0; CHUNK], children, far })
    }
}

/// Looks up the effects of one way's shoves.
#[inline(always)]
fn effects<const W: usize>(table: &[Effect<W>], way: usize) -> impl Fn(Shove) -> Effect<W> {
    let table = &table[way * Board::<W>::SHOVES..][..Board::<W>::SHOVES];
    move |shove| table[shove.index() % Board::<W>::SHOVES]
}

/// One step on foot from `squares` of a node, to squares that `way` has not expanded.
#[inline(always)]
fn walk<const W: usize>(
    floor: &Floor<W>,
    node: &Node<W, Visits<W>>,
    way: usize,
    squares: Bits<W>,
) -> Bits<W> {
    floor.around(squares) - (node.boxes | node.data.seen[way])
}

impl<const W: usize> Wave<'_, W> {
    /// Expands a chunk of the cheapest layer of the current way.
    #[inline(always)]
    pub(super) fn expand(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<(), Limit> {
        let (way, by_regions) = (self.way % 2, self.costs.by_regions());
        let cost = self.queues[way].least();
        let room = if by_regions { meter.left().div_ceil(REGION_WORK) } else { meter.left() };
        let room = room.min(CHUNK as u64) as usize;
        if self.table.is_large() {
            self.prefetch_next_chunk();
        }
        let count = if by_regions {
            self.settle_regions(facts, room)?
        } else {
            self.settle_fronts(facts, room)?
        };
        self.queues[way].expanded += count;

        let rows = if way == FORWARD {
            self.find_movable::<FORWARD>(facts, count)
        } else {
            self.find_movable::<BACKWARD>(facts, count)
        };
        self.list_children(facts, rows)?;
        if facts.hard {
            self.confine(facts, meter)?;
            self.prune(facts)?;
        }
        if !self.scratch.children.is_empty() {
            self.look_up(facts, cost, meter)?;
        }
        meter.spend((count as u64 * if by_regions { REGION_WORK } else { 1 }).max(1))
    }

    fn prefetch_next_chunk(&self) {
        let (layer, nodes) = (&self.queues[self.way].layers[0], self.table.nodes());
        for front in layer.fronts.iter().rev().skip(CHUNK).take(CHUNK) {
            prefetch(nodes, front.node as usize);
        }
        if layer.fronts.len() < 2 * CHUNK {
            // The last ones may be new since the previous chunk.
            for arrival in layer.arrivals.iter().rev().take(2 * CHUNK) {
                prefetch(nodes, arrival.node as usize);
            }
        }
    }

    /// Fills the chunk with up to `room` fronts and arrivals, marks their squares as seen, and
    /// walks one step from them. Returns how many had new squares.
    #[inline(always)]
    fn settle_fronts(&mut self, facts: &Facts<W>, room: usize) -> Result<usize, Limit> {
        let (way, floor, nodes) = (self.way % 2, facts.board.floor, self.table.nodes_mut());
        let (layer, next) = self.queues[way].first_and(self.costs.walk);
        let (cost, Chunk(chunk), numbers) =
            (layer.cost, &mut self.scratch.chunk[0], &mut self.scratch.numbers);
        // Each layer numbers its fronts from somewhere else, so a stale hint costs no cache miss.
        let base = ((2 * cost + way as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let (fronts, fronts_len) = next.fronts.room_and_len(CHUNK + 1)?;
        let (mut count, mut walked, mut met) = (0, *fronts_len, Bits::EMPTY);

        let rest = layer.fronts.len().saturating_sub(room);
        for &Front { squares, node: number } in &layer.fronts[rest..] {
            let node = &mut nodes[number as usize];
            let squares = squares - node.data.seen[way];
            node.data.seen[way] = squares | node.data.seen[way];
            (chunk[BOXES][count % CHUNK], chunk[SQUARES][count % CHUNK]) = (node.boxes, squares);
            numbers[count % CHUNK] = number;
            count += usize::from(squares.any());

            let squares = walk(&floor, node, way, squares);
            met |= squares & node.data.seen[way ^ 1];
            fronts[walked] = Front { squares, node: number };
            node.data.front = base.wrapping_add(walked as u32);
            walked += usize::from(squares.any());
        }
        let room = room - (layer.fronts.len() - rest);
        layer.fronts.set_len(rest);

        let rest = layer.arrivals.len().saturating_sub(room);
        if rest < layer.arrivals.len() {
            self.trail.set_cost(cost)?;
            let (entries, entries_len) = self.trail.entries.room_and_len(room)?;
            let first = entries_len.wrapping_sub(count);
            for &Arrival { node: number, shove, player } in &layer.arrivals[rest..] {
                let node = &mut nodes[number as usize];
                let squares = Bits::one(player.into()) - node.data.seen[way];
                let (entry, previous) = (first.wrapping_add(count), node.data.trail);
                node.data.seen[way] = squares | node.data.seen[way];
                entries[entry] = Entry { previous, shove, way: way as u16 };
                node.data.trail = select_unpredictable(squares.any(), entry as u32, previous);
                (chunk[BOXES][count % CHUNK], chunk[SQUARES][count % CHUNK]) =
                    (node.boxes, squares);
                numbers[count % CHUNK] = number;
                count += usize::from(squares.any());

                // The node may have a front in the next layer already.
                let squares = walk(&floor, node, way, squares);
                met |= squares & node.data.seen[way ^ 1];
                let hint = (node.data.front.wrapping_sub(base) as usize).min(walked);
                let earlier = fronts[hint];
                let merges = (hint < walked) & (earlier.node == number);
                let at = select_unpredictable(merges, hint, walked);
                fronts[at] =
                    Front { squares: squares | { earlier.squares }.only_if(merges), node: number };
                node.data.front = base.wrapping_add(at as u32);
                walked += usize::from(!merges & squares.any());
            }
            *entries_len = first.wrapping_add(count);
            layer.arrivals.set_len(rest);
        }
        *fronts_len = walked;
        if met.any() {
            self.meet_on_foot(facts, cost + self.costs.walk, count);
        }
        Ok(count)
    }

    /// As [`Self::settle_fronts`], but each arrival floods its whole region.
    #[inline(always)]
    fn settle_regions(&mut self, facts: &Facts<W>, room: usize) -> Result<usize, Limit> {
        let (way, floor, nodes) = (self.way % 2, facts.board.floor, self.table.nodes_mut());
        let (layer, Chunk(chunk)) = (&mut self.queues[way].layers[0], &mut self.scratch.chunk[0]);
        self.trail.set_cost(layer.cost)?;
        let mut count = 0;
        if let Some(Front { squares, node: root }) = layer.fronts.pop() {
            let node = &mut nodes[root as usize];
            let regions = floor.flood(squares, floor.squares - node.boxes);
            node.data.seen[way] = regions;
            // The images of the player's region lead to the same children.
            let own =
                if way == FORWARD { floor.reach(facts.board.player, node.boxes) } else { regions };
            (chunk[BOXES][0], chunk[SQUARES][0], count) = (node.boxes, own, 1);
        }
        while count < room
            && let Some(Arrival { node, shove, player }) = layer.arrivals.pop()
        {
            let node = &mut nodes[node as usize];
            if { node.data.seen[way] }.has(player.into()) {
                continue;
            }
            let region = floor.reach(player.into(), node.boxes);
            node.data.seen[way] = region | node.data.seen[way];
            self.trail.entries.push(Entry { previous: node.data.trail, shove, way: way as u16 })?;
            node.data.trail = self.trail.entries.len() as u32 - 1;
            (chunk[BOXES][count], chunk[SQUARES][count]) = (node.boxes, region);
            count += 1;
        }
        Ok(count)
    }

    /// Fills in the chunk's movable boxes. Returns, by direction, a bit for each row with any.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "a row runs across the columns")]
    fn find_movable<const WAY: usize>(&mut self, facts: &Facts<W>, count: usize) -> [u64; 4] {
        let (board, Chunk(chunk)) = (&facts.board, &mut self.scratch.chunk[0]);
        let (floor, allowed) = (board.floor, board.allowed[WAY]);
        let mut rows = [0; 4];
        // Reordering on both sides could leave them no path in common.
        if WAY == FORWARD
            && self.costs.by_regions()
            && facts.rules.pi_corrals
            && self.vicinity.is_none()
        {
            for row in 0..count {
                let (boxes, reach) = (chunk[BOXES][row], chunk[SQUARES][row]);
                let movable = pi_corral::restrict(
                    board,
                    boxes,
                    reach,
                    board.movable(WAY, boxes, reach),
                    true,
                );
                for direction in 0..4 {
                    chunk[direction][row] = movable[direction];
                    rows[direction] |= u64::from(movable[direction].any()) << row;
                }
            }
            return rows;
        }
        // For one word a board this compiles to vector instructions, four rows at a time.
        let end = if W == 1 { count.div_ceil(4) * 4 } else { count };
        for row in 0..end.min(CHUNK) {
            let (boxes, squares) = (chunk[BOXES][row], chunk[SQUARES][row]);
            for direction in 0..4 {
                let movable = floor.movable(WAY, direction, allowed[direction], boxes, squares);
                chunk[direction][row] = movable;
                rows[direction] |= u64::from(movable.any()) << row;
            }
        }
        rows.map(|rows| rows & u64::MAX.unbounded_shr((CHUNK - count) as u32))
    }

    /// Makes the chunk's shoves, but for those that leave a dead pair.
    #[inline(always)]
    fn list_children(&mut self, facts: &Facts<W>, mut rows: [u64; 4]) -> Result<(), Limit> {
        let (way, chunk, children) =
            (self.way % 2, &mut self.scratch.chunk, &mut self.scratch.children);
        let (effect, pairs) = (effects(&self.scratch.effects, way), facts.deadlocks.pairs(way));
        let Chunk(chunk) = &mut chunk[0];
        children.set_len(0);

        // One box of each row and direction a pass: few have a second.
        while rows[0] | rows[1] | rows[2] | rows[3] != 0 {
            let (children, len) = children.room_and_len(4 * CHUNK)?;
            let (children, mut count) = (&mut children[*len..][..4 * CHUNK], 0);
            for (direction, rows) in rows.iter_mut().enumerate() {
                for row in Bits::from_word(std::mem::take(rows)) {
                    let movable = chunk[direction][row % CHUNK];
                    let shove = Shove::new(movable.first(), direction);
                    let Effect { change, player, .. } = effect(shove);
                    let boxes = chunk[BOXES][row % CHUNK] ^ change;
                    let arrival = Arrival { node: 0, shove, player: player as u16 };
                    children[count % (4 * CHUNK)] = Child { boxes, arrival };
                    count += usize::from(!boxes.meets(pairs(shove)));
                    chunk[direction][row % CHUNK] = movable - change;
                    *rows |= u64::from((movable - change).any()) << row;
                }
            }
            *len += count;
        }
        Ok(())
    }

    /// Drops the children that are outside the vicinity.
    #[inline(always)]
    fn confine(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<(), Limit> {
        let (Some(vicinity), mut work) = (&self.vicinity, 0) else { return Ok(()) };
        self.scratch
            .children
            .retain(|child| vicinity.holds(&facts.board.floor, child.boxes, &mut work));
        meter.spend(work / 32)
    }

    /// Drops the dead children, keeps one for the learners, and turns each to its least image.
    #[inline(always)]
    fn prune(&mut self, facts: &Facts<W>) -> Result<(), Limit> {
        let (way, children) = (self.way % 2, &mut self.scratch.children);
        let (list, mut count) = (&mut **children, 0);
        for index in 0..list.len() {
            let child = list[index];
            list[count] = child;
            count += usize::from(!facts.deadlocks.kills(
                &facts.board,
                way,
                child.arrival.shove,
                child.boxes,
            ));
        }
        if count > 0 && facts.rules.corrals {
            let child = list[self.samples.len() % count];
            self.samples.push(Sample { way, boxes: child.boxes, shove: child.arrival.shove });
        }
        children.set_len(count);
        if facts.turns.is_empty() {
            return Ok(());
        }
        for index in 0..count {
            let Child { boxes, arrival } = children[index];
            let (boxes, which) = symmetry::least(&facts.turns, boxes);
            for (nth, turn) in symmetry::chosen(&facts.turns, which).enumerate() {
                let shove = turn.map_or(arrival.shove, |turn| turn.shove(arrival.shove));
                let player = facts.board.floor.after(way, shove) as u16;
                let child = Child { boxes, arrival: Arrival { node: 0, shove, player } };
                if nth == 0 { children[index] = child } else { children.push(child)? }
            }
        }
        Ok(())
    }

    /// Finds or makes each child's node, and queues it unless its square has been expanded.
    #[inline(always)]
    fn look_up(&mut self, facts: &Facts<W>, cost: u64, meter: &Meter) -> Result<(), Limit> {
        let (way, children) = (self.way % 2, &mut *self.scratch.children);
        let (effect, large) = (effects(&self.scratch.effects, way), self.table.is_large());
        let mut batch = self.table.open(children.len(), &meter.clock)?;
        if large {
            children.iter().for_each(|child| batch.prefetch_slot({ child.boxes }.mixed()));
            children.iter().for_each(|child| batch.prefetch_node({ child.boxes }.mixed()));
        }
        for child in &mut *children {
            child.arrival.node = batch.entry(child.boxes);
        }
        drop(batch);
        // If the level starts solved, pulling back to those boxes leads to the start, not the end.
        if way == BACKWARD && facts.board.origin[FORWARD] == facts.board.origin[BACKWARD] {
            for child in
                children.iter_mut().filter(|child| child.arrival.node == self.roots[BACKWARD])
            {
                child.arrival.node = self.roots[FORWARD];
            }
        }

        let ([free, one, two], far) =
            (self.queues[way].first_three(self.costs.push), &mut self.scratch.far);
        let mut lists = [&mut free.arrivals, &mut one.arrivals, &mut two.arrivals, far];
        let mut counts = lists.each_ref().map(|list| list.len());
        let [a, b, c, d] = &mut lists;
        let room = children.len();
        let rooms =
            [a.with_room(room)?, b.with_room(room)?, c.with_room(room)?, d.with_room(room)?];
        let (nodes, mut met) = (self.table.nodes(), false);
        for &Child { arrival, .. } in &*children {
            let (node, player) = (&nodes[arrival.node as usize], usize::from(arrival.player));
            let list = (effect(arrival.shove).waste as usize).min(3);
            rooms[list][counts[list]] = arrival;
            counts[list] += usize::from(!{ node.data.seen[way] }.has(player));
            met |= { node.data.seen[way ^ 1] }.has(player);
        }
        for (list, count) in lists.into_iter().zip(counts) {
            list.set_len(count);
        }
        while let Some(arrival) = self.scratch.far.pop() {
            let waste = u64::from(effect(arrival.shove).waste);
            self.queues[way].at(cost + waste * self.costs.push).arrivals.push(arrival)?;
        }
        drop(effect);
        if met {
            self.meet_by_shove(facts, cost);
        }
        Ok(())
    }

    #[cold]
    fn meet_on_foot(&mut self, facts: &Facts<W>, cost: u64, count: usize) {
        for row in 0..count {
            let (way, node) = (self.way, self.scratch.numbers[row]);
            let around = facts.board.floor.around(self.scratch.chunk[0].0[SQUARES][row]);
            for square in around & self.table.nodes()[node as usize].data.seen[way ^ 1] {
                self.meet(facts, cost, Meeting { way, node, square, shove: None });
            }
        }
    }

    #[cold]
    fn meet_by_shove(&mut self, facts: &Facts<W>, cost: u64) {
        for index in 0..self.scratch.children.len() {
            let (way, Arrival { node, shove, player }) =
                (self.way, self.scratch.children[index].arrival);
            if { self.table.nodes()[node as usize].data.seen[way ^ 1] }.has(player.into()) {
                let waste = u64::from(effects(&self.scratch.effects, way)(shove).waste);
                let meeting = Meeting { way, node, square: player.into(), shove: Some(shove) };
                self.meet(facts, cost + waste * self.costs.push, meeting);
            }
        }
    }

    /// Keeps a meeting if it is the best. The side that stepped has paid `cost`.
    fn meet(&mut self, facts: &Facts<W>, cost: u64, meeting: Meeting) {
        let total = cost + self.source(facts, meeting.way ^ 1, meeting.node, meeting.square).0;
        if self.best.is_none_or(|(best, _)| total < best) {
            self.best = Some((total, meeting));
        }
    }
}
