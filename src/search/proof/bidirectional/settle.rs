//! The first stage of an expansion: takes positions off the cheapest layer, marks them as seen,
//! and lets the player walk.

use std::hint::select_unpredictable;

use super::{
    Rules,
    node::Node,
    queue::{Arrival, Front},
    scratch::{BOXES, CHUNK, Chunk, SQUARES},
    shard::Shard,
    trail::{Entry, Meeting},
};
use crate::search::{
    board::{Bitboard, Floor, Forward, Side},
    outcome::Limit,
    proof::Facts,
    store::prefetch,
};

/// What a player on some squares of a node gets to.
struct Walk<const W: usize> {
    boxes: Bitboard<W>,
    /// The squares that the player gets to at no cost, and for one paid step. None of them was taken.
    here: Bitboard<W>,
    next: Bitboard<W>,
    /// The squares of the other side that are one step from here.
    met: Bitboard<W>,
}

impl<const W: usize> Walk<W> {
    /// Marks the squares that are here. `free` is as in [`Floor::descend`].
    #[inline(always)]
    fn take(
        floor: &Floor<W>,
        free: Option<&[Bitboard<W>; 4]>,
        node: &mut Node<W>,
        side: Side,
        squares: Bitboard<W>,
    ) -> Self {
        let (own, other) = (node.marks(side), node.marks(side.opposite()));
        let mut here = squares - (own | other);
        if let Some(free) = free {
            here = floor.descend(here, free, own | other);
        }
        node.mark(side, here);
        let around = floor.around(here) - (own | here);
        Self { boxes: own & other, here, next: around - other, met: around & other }
    }
}

impl<const W: usize> Shard<W> {
    /// Fills the chunk with up to `room` fronts and arrivals, marks their squares, and walks on
    /// from them. Returns how many had new squares.
    #[inline(always)]
    pub fn settle_fronts(
        &mut self,
        facts: &Facts<W>,
        rules: &Rules<W>,
        room: usize,
    ) -> Result<usize, Limit> {
        let is_large = self.table.is_large();
        let (side, floor, nodes) = (rules.side, facts.board.floor, self.table.nodes_mut());
        let (cost, free) = (self.queues[side].least(), rules.reduced.slope.as_ref());
        let free = free.map(|slope| &slope.free[side]);
        let [layer, later] = self.queues[side].first_and(rules.reduced.step);
        let (Chunk(chunk), numbers) = (&mut self.scratch.chunk[0], &mut self.scratch.numbers);
        // Each layer numbers its fronts from somewhere else, so a stale hint costs no cache miss.
        let base = ((2 * cost + side as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let (fronts, fronts_len) = later.fronts.room_and_len(CHUNK + 1)?;
        let (mut count, mut walked, mut all_met) = (0, *fronts_len, Bitboard::EMPTY);

        let rest = layer.fronts.len().saturating_sub(room);
        for &Front { squares, node: number } in &layer.fronts[rest..] {
            let node = &mut nodes[number as usize];
            let Walk { boxes, here, next, met } = Walk::take(&floor, free, node, side, squares);
            (chunk[BOXES][count % CHUNK], chunk[SQUARES][count % CHUNK]) = (boxes, here);
            numbers[count % CHUNK] = number;
            count += usize::from(here.any());

            all_met |= met;
            fronts[walked] = Front { squares: next, node: number };
            node.data.front = base.wrapping_add(walked as u32);
            walked += usize::from(next.any());
        }
        let room = room - (layer.fronts.len() - rest);
        layer.fronts.set_len(rest);

        let rest = layer.arrivals.len().saturating_sub(room);
        if rest < layer.arrivals.len() {
            self.trail.set_cost(cost)?;
            let (entries, entries_len) = self.trail.entries.room_and_len(room)?;
            let first = entries_len.wrapping_sub(count);
            if is_large {
                for arrival in &layer.arrivals[rest..] {
                    let hint = nodes[arrival.node as usize].data.front.wrapping_sub(base);
                    prefetch(fronts, (hint as usize).min(walked));
                }
            }
            for &Arrival { node: number, push, player } in &layer.arrivals[rest..] {
                let node = &mut nodes[number as usize];
                let Walk { boxes, here, next, met } =
                    Walk::take(&floor, free, node, side, Bitboard::one(player));
                let (entry, previous) = (first.wrapping_add(count), node.data.trail);
                entries[entry] = Entry::new(previous, side, push);
                node.data.trail = select_unpredictable(here.any(), entry as u32, previous);
                (chunk[BOXES][count % CHUNK], chunk[SQUARES][count % CHUNK]) = (boxes, here);
                numbers[count % CHUNK] = number;
                count += usize::from(here.any());

                // The node may have a front in the next layer already.
                all_met |= met;
                let hint = (node.data.front.wrapping_sub(base) as usize).min(walked);
                let earlier = fronts[hint];
                let merges = (hint < walked) & (earlier.node == number);
                let at = select_unpredictable(merges, hint, walked);
                fronts[at] =
                    Front { squares: next | { earlier.squares }.only_if(merges), node: number };
                node.data.front = base.wrapping_add(at as u32);
                walked += usize::from(!merges & next.any());
            }
            *entries_len = first.wrapping_add(count);
            layer.arrivals.set_len(rest);
        }
        *fronts_len = walked;
        if all_met.any() {
            self.meet_on_foot(facts, rules, cost, count);
        }
        Ok(count)
    }

    /// As [`Self::settle_fronts`], but each arrival floods its whole region.
    #[inline(always)]
    pub fn settle_regions(
        &mut self,
        facts: &Facts<W>,
        side: Side,
        room: usize,
    ) -> Result<usize, Limit> {
        let (floor, nodes) = (facts.board.floor, self.table.nodes_mut());
        let (layer, Chunk(chunk)) = (&mut self.queues[side].layers[0], &mut self.scratch.chunk[0]);
        self.trail.set_cost(layer.cost)?;
        let mut count = 0;
        if let Some(Front { squares, node: root }) = layer.fronts.pop() {
            let boxes = facts.board.origin[Forward];
            nodes[root as usize].mark(side, floor.flood(squares, floor.squares - boxes));
            // The images of the player's region lead to the same children.
            let own = floor.reach(facts.board.player, boxes);
            (chunk[BOXES][0], chunk[SQUARES][0], count) = (boxes, own, 1);
        }
        while count < room
            && let Some(Arrival { node, push, player }) = layer.arrivals.pop()
        {
            let node = &mut nodes[node as usize];
            if { node.key }.taken().has(player) {
                continue;
            }
            let boxes = { node.key }.boxes();
            let region = floor.reach(player, boxes);
            node.mark(side, region);
            self.trail.entries.push(Entry::new(node.data.trail, side, push))?;
            node.data.trail = self.trail.entries.len() as u32 - 1;
            (chunk[BOXES][count], chunk[SQUARES][count]) = (boxes, region);
            count += 1;
        }
        Ok(count)
    }

    #[cold]
    fn meet_on_foot(&mut self, facts: &Facts<W>, rules: &Rules<W>, cost: u64, count: usize) {
        let (side, reduced, floor) = (rules.side, &rules.reduced, &facts.board.floor);
        for row in 0..count {
            let (node, Chunk(chunk)) = (self.scratch.numbers[row], &self.scratch.chunk[0]);
            let (boxes, here) = (chunk[BOXES][row], chunk[SQUARES][row]);
            let others = self.table.nodes()[node as usize].marks(side.opposite()) - boxes;
            for square in floor.around(here) & others {
                let sources = (floor.around(Bitboard::one(square)) & here).into_iter();
                let step = sources.map(|from| reduced.walk(side, from, square, 1)).min();
                let meeting = Meeting { side, boxes, node, square, push: None };
                self.meet(facts, reduced, cost + step.unwrap_or(reduced.step), meeting);
            }
        }
    }
}
