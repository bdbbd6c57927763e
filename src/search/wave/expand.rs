//! The inner loops. A chunk of a layer goes through them in stages, each of which appends its
//! results without a branch, and asks for the memory that the next will need.

use super::{
    Wave,
    queue::Arrival,
    scratch::{BOXES, CHUNK, Child, Chunk, Effect, SQUARES, effects},
    trail::Meeting,
};
use crate::search::{
    Limit,
    bits::Bits,
    board::{BACKWARD, FORWARD, Shove},
    cpu::prefetch,
    deadlock::Sample,
    engine::Facts,
    meter::Meter,
    pi_corral, symmetry,
};

impl<const W: usize> Wave<'_, W> {
    /// Expands a chunk of the cheapest layer of the current way.
    #[inline(always)]
    pub(super) fn expand(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<(), Limit> {
        let (way, by_regions) = (self.way % 2, self.costs.by_regions());
        let cost = self.queues[way].least();
        let room = if by_regions { meter.left().div_ceil(self.work.region) } else { meter.left() };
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
        let own_work = count as u64 * if by_regions { self.work.region } else { 1 };
        let children_work = self.work.of_children(self.scratch.children.len());
        if facts.hard {
            self.confine(facts, meter)?;
            self.prune(facts)?;
        }
        if !self.scratch.children.is_empty() {
            self.look_up(facts, cost, meter)?;
        }
        meter.spend(own_work.max(children_work).max(1))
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
    pub(super) fn meet(&mut self, facts: &Facts<W>, cost: u64, meeting: Meeting) {
        let total = cost + self.source(facts, meeting.way ^ 1, meeting.node, meeting.square).0;
        if self.best.is_none_or(|(best, _)| total < best) {
            self.best = Some((total, meeting));
        }
    }
}
