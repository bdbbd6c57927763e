//! The inner loops. A chunk of a layer goes through them in stages, each of which appends its
//! results without a branch, and asks for the memory that the next will need.

use super::{
    Bidirectional,
    queue::Arrival,
    scratch::{BOXES, CHUNK, Child, Chunk, Effect, SQUARES, effects},
    trail::Meeting,
};
use crate::search::{
    board::{
        Backward, Direction, Forward, Position, Push, Side, Successor, by_direction, ones,
        pushes_in, symmetry,
    },
    engine::{Context, Facts},
    outcome::Limit,
    prune::{Extent, count_left_out},
    stats::Counter,
    store::prefetch,
};

impl<const W: usize> Bidirectional<W> {
    /// Expands a chunk of the cheapest layer of the current side.
    #[inline(always)]
    pub fn expand(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let (facts, side, by_regions) = (cx.facts, self.side, self.costs.by_regions());
        let cost = self.queues[side].least();
        let room =
            if by_regions { cx.meter.left().div_ceil(self.work.region) } else { cx.meter.left() };
        let room = room.min(CHUNK as u64) as usize;
        if self.table.is_large() {
            self.prefetch_next_chunk();
        }
        let count = if by_regions {
            self.settle_regions(facts, room)?
        } else {
            self.settle_fronts(facts, room)?
        };
        self.queues[side].expanded += count;

        let reorders = by_regions && self.vicinity.is_none() && facts.pruning.reorders(side);
        let rows = match side {
            _ if reorders => self.find_worthwhile(cx, count),
            Forward => self.find_movable(facts, Forward, count),
            Backward => self.find_movable(facts, Backward, count),
        };
        if cx.report.tally.is_wanted {
            self.count_unmade(cx, count, reorders);
        }
        self.list_children(facts, rows)?;
        let own_work = count as u64 * if by_regions { self.work.region } else { 1 };
        let children_work = self.work.of_children(self.scratch.children.len());
        if facts.is_hard {
            self.confine(cx)?;
            self.prune(cx)?;
        }
        if !self.scratch.children.is_empty() {
            self.look_up(facts, cost)?;
        }
        cx.spend(own_work.max(children_work).max(1))
    }

    fn prefetch_next_chunk(&self) {
        let (layer, nodes) = (&self.queues[self.side].layers[0], self.table.nodes());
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

    /// As [`Self::find_movable`], without the pushes that can wait.
    #[inline(never)]
    #[expect(clippy::needless_range_loop, reason = "a row runs across the columns")]
    fn find_worthwhile(&mut self, cx: &mut Context<W>, count: usize) -> [u64; 4] {
        let (Chunk(chunk), mut rows) = (&mut self.scratch.chunk[0], [0; 4]);
        for row in 0..count {
            let (boxes, reach) = (chunk[BOXES][row], chunk[SQUARES][row]);
            let movable = cx.pushes(&Position { side: self.side, boxes, reach }, Extent::Whole);
            for direction in Direction::ALL {
                chunk[direction.index()][row] = movable[direction];
                rows[direction] |= u64::from(movable[direction].any()) << row;
            }
        }
        rows
    }

    /// Credits the rules with the children of the chunk that the inner loops never make.
    #[cold]
    fn count_unmade(&self, cx: &mut Context<W>, count: usize, is_reordered: bool) {
        let (Chunk(chunk), side, board) = (&self.scratch.chunk[0], self.side, cx.board());
        let pairs = cx.facts.pruning.pairs(side);
        for (row, (&boxes, &reach)) in
            chunk[BOXES].iter().zip(&chunk[SQUARES]).take(count).enumerate()
        {
            let movable = by_direction(|direction| chunk[direction.index()][row]);
            if !is_reordered {
                count_left_out(
                    board,
                    &Position { side, boxes, reach },
                    &movable,
                    &mut cx.report.tally,
                );
            }
            for push in pushes_in(movable) {
                let boxes = board.floor.toggle(boxes, push);
                if boxes.meets(pairs(push)) {
                    cx.rejects(Successor { side, boxes, push }, Extent::Whole);
                }
            }
        }
    }

    /// Fills in the chunk's movable boxes. Returns, by direction, a bit for each row with any.
    /// It is inlined for each side, which makes `side` a constant.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "a row runs across the columns")]
    fn find_movable(&mut self, facts: &Facts<W>, side: Side, count: usize) -> [u64; 4] {
        let (board, Chunk(chunk)) = (&facts.board, &mut self.scratch.chunk[0]);
        let (floor, allowed) = (board.floor, board.allowed[side]);
        let mut rows = [0; 4];
        // For one word a board this compiles to vector instructions, four rows at a time.
        let end = if W == 1 { count.div_ceil(4) * 4 } else { count };
        for row in 0..end.min(CHUNK) {
            let (boxes, squares) = (chunk[BOXES][row], chunk[SQUARES][row]);
            for index in 0..4 {
                let direction = Direction::from_index(index);
                let movable = floor.movable(side, direction, allowed[direction], boxes, squares);
                chunk[index][row] = movable;
                rows[direction] |= u64::from(movable.any()) << row;
            }
        }
        rows.map(|rows| rows & u64::MAX.unbounded_shr((CHUNK - count) as u32))
    }

    /// Makes the chunk's pushes, but for those that leave a dead pair.
    #[inline(always)]
    fn list_children(&mut self, facts: &Facts<W>, mut rows: [u64; 4]) -> Result<(), Limit> {
        let (side, chunk, children) =
            (self.side, &mut self.scratch.chunk, &mut self.scratch.children);
        let (effect, pairs) = (effects(&self.scratch.effects, side), facts.pruning.pairs(side));
        let Chunk(chunk) = &mut chunk[0];
        children.set_len(0);

        // One box of each row and direction a pass: few have a second.
        while rows[0] | rows[1] | rows[2] | rows[3] != 0 {
            let (children, len) = children.room_and_len(4 * CHUNK)?;
            let (children, mut count) = (&mut children[*len..][..4 * CHUNK], 0);
            for (direction, rows) in rows.iter_mut().enumerate() {
                for row in ones(std::mem::take(rows)) {
                    let movable = chunk[direction][row % CHUNK];
                    let push = Push::new(movable.first(), Direction::from_index(direction));
                    let Effect { change, player, .. } = effect(push);
                    let boxes = chunk[BOXES][row % CHUNK] ^ change;
                    let arrival = Arrival { node: 0, push, player };
                    children[count % (4 * CHUNK)] = Child { boxes, arrival };
                    count += usize::from(!boxes.meets(pairs(push)));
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
    fn confine(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let (Some(vicinity), mut work) = (&self.vicinity, 0) else { return Ok(()) };
        let (floor, children) = (&cx.board().floor, &mut self.scratch.children);
        let before = children.len();
        children.retain(
            #[inline(always)]
            |child| vicinity.holds(floor, child.boxes, &mut work),
        );
        cx.report.tally.add(Counter::Optimizer, before - children.len());
        cx.spend(work / 32)
    }

    /// Drops the dead children, keeps one for the learners, and turns each into its least image.
    #[inline(always)]
    fn prune(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let (facts, side, children) = (cx.facts, self.side, &mut self.scratch.children);
        let successor =
            |child: &Child<W>| Successor { side, boxes: child.boxes, push: child.arrival.push };
        children.retain(
            #[inline(always)]
            |child| !cx.rejects(successor(child), Extent::Whole),
        );
        let (count, samples) = (children.len(), &mut cx.report.samples);
        if count > 0 {
            samples.push(successor(&children[samples.len() % count]));
        }
        if facts.symmetries.is_empty() { Ok(()) } else { self.normalise(cx) }
    }

    #[inline(never)]
    fn normalise(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let (facts, side, children) = (cx.facts, self.side, &mut self.scratch.children);
        let count = children.len();
        for index in 0..count {
            let Child { boxes, arrival } = children[index];
            let (boxes, which) = symmetry::least(&facts.symmetries, boxes);
            cx.report.tally.add(Counter::Symmetry, usize::from(which & 1 == 0));
            for (nth, image) in symmetry::chosen(&facts.symmetries, which).enumerate() {
                let push = image.map_or(arrival.push, |image| image.push(arrival.push));
                let player = facts.board.floor.after(side, push);
                let child = Child { boxes, arrival: Arrival { node: 0, push, player } };
                if nth == 0 { children[index] = child } else { children.push(child)? }
            }
        }
        Ok(())
    }

    /// Finds or makes each child's node, and queues it unless its square has been expanded.
    #[inline(always)]
    fn look_up(&mut self, facts: &Facts<W>, cost: u64) -> Result<(), Limit> {
        let (side, children) = (self.side, &mut *self.scratch.children);
        let (effect, large) = (effects(&self.scratch.effects, side), self.table.is_large());
        let mut batch = self.table.open(children.len())?;
        if large {
            children.iter().for_each(|child| batch.prefetch_slot({ child.boxes }.mixed()));
            children.iter().for_each(|child| batch.prefetch_node({ child.boxes }.mixed()));
        }
        for child in &mut *children {
            child.arrival.node = batch.entry(child.boxes);
        }
        drop(batch);
        // If the level starts solved, pulling back to those boxes leads to the start, not the end.
        if side == Backward && facts.board.origin[Forward] == facts.board.origin[Backward] {
            for child in
                children.iter_mut().filter(|child| child.arrival.node == self.roots[Backward])
            {
                child.arrival.node = self.roots[Forward];
            }
        }

        let ([free, one, two], far) =
            (self.queues[side].first_three(self.costs.push), &mut self.scratch.far);
        let mut lists = [&mut free.arrivals, &mut one.arrivals, &mut two.arrivals, far];
        let mut counts = lists.each_ref().map(|list| list.len());
        let [a, b, c, d] = &mut lists;
        let room = children.len();
        let rooms =
            [a.with_room(room)?, b.with_room(room)?, c.with_room(room)?, d.with_room(room)?];
        let (nodes, mut met) = (self.table.nodes(), false);
        for &Child { arrival, .. } in &*children {
            let (node, player) = (&nodes[arrival.node as usize], arrival.player);
            let list = (effect(arrival.push).waste as usize).min(3);
            rooms[list][counts[list]] = arrival;
            counts[list] += usize::from(!{ node.data.seen[side.index()] }.has(player));
            met |= { node.data.seen[side.opposite().index()] }.has(player);
        }
        for (list, count) in lists.into_iter().zip(counts) {
            list.set_len(count);
        }
        while let Some(arrival) = self.scratch.far.pop() {
            let waste = u64::from(effect(arrival.push).waste);
            self.queues[side].at(cost + waste * self.costs.push).arrivals.push(arrival)?;
        }
        drop(effect);
        if met {
            self.meet_by_push(facts, cost);
        }
        Ok(())
    }

    #[cold]
    fn meet_by_push(&mut self, facts: &Facts<W>, cost: u64) {
        for index in 0..self.scratch.children.len() {
            let (side, Arrival { node, push, player }) =
                (self.side, self.scratch.children[index].arrival);
            if { self.table.nodes()[node as usize].data.seen[side.opposite().index()] }.has(player)
            {
                let waste = u64::from(effects(&self.scratch.effects, side)(push).waste);
                let meeting = Meeting { side, node, square: player, push: Some(push) };
                self.meet(facts, cost + waste * self.costs.push, meeting);
            }
        }
    }

    /// Keeps a meeting if it is the best. The side that stepped has paid `cost`.
    pub fn meet(&mut self, facts: &Facts<W>, cost: u64, meeting: Meeting) {
        let total =
            cost + self.source(facts, meeting.side.opposite(), meeting.node, meeting.square).0;
        if self.best.is_none_or(|(best, _)| total < best) {
            self.best = Some((total, meeting));
        }
    }
}
