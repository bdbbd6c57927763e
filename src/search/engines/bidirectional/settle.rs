//! The first stage of an expansion: takes positions off the cheapest layer, marks them as seen,
//! and lets the player walk.

use std::hint::select_unpredictable;

use super::{
    Bidirectional, Visits,
    queue::{Arrival, Front},
    scratch::{BOXES, CHUNK, Chunk, SQUARES},
    trail::{Entry, Meeting},
};
use crate::search::{
    board::{Bitboard, Floor, Forward, Side},
    engine::Facts,
    outcome::Limit,
    store::Node,
};

/// One step on foot from `squares` of a node, to squares that `side` has not expanded.
#[inline(always)]
fn walk<const W: usize>(
    floor: &Floor<W>,
    node: &Node<Bitboard<W>, Visits<W>>,
    side: Side,
    squares: Bitboard<W>,
) -> Bitboard<W> {
    floor.around(squares) - (node.key | node.data.seen[side.index()])
}

impl<const W: usize> Bidirectional<W> {
    /// Fills the chunk with up to `room` fronts and arrivals, marks their squares as seen, and
    /// walks one step from them. Returns how many had new squares.
    #[inline(always)]
    pub fn settle_fronts(&mut self, facts: &Facts<W>, room: usize) -> Result<usize, Limit> {
        let (side, floor, nodes) = (self.side, facts.board.floor, self.table.nodes_mut());
        let (layer, next) = self.queues[side].first_and(self.costs.walk);
        let (cost, Chunk(chunk), numbers) =
            (layer.cost, &mut self.scratch.chunk[0], &mut self.scratch.numbers);
        // Each layer numbers its fronts from somewhere else, so a stale hint costs no cache miss.
        let base = ((2 * cost + side as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32;
        let (fronts, fronts_len) = next.fronts.room_and_len(CHUNK + 1)?;
        let (mut count, mut walked, mut met) = (0, *fronts_len, Bitboard::EMPTY);

        let rest = layer.fronts.len().saturating_sub(room);
        for &Front { squares, node: number } in &layer.fronts[rest..] {
            let node = &mut nodes[number as usize];
            let squares = squares - node.data.seen[side.index()];
            node.data.seen[side.index()] = squares | node.data.seen[side.index()];
            (chunk[BOXES][count % CHUNK], chunk[SQUARES][count % CHUNK]) = (node.key, squares);
            numbers[count % CHUNK] = number;
            count += usize::from(squares.any());

            let squares = walk(&floor, node, side, squares);
            met |= squares & node.data.seen[side.opposite().index()];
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
            for &Arrival { node: number, push, player } in &layer.arrivals[rest..] {
                let node = &mut nodes[number as usize];
                let squares = Bitboard::one(player) - node.data.seen[side.index()];
                let (entry, previous) = (first.wrapping_add(count), node.data.trail);
                node.data.seen[side.index()] = squares | node.data.seen[side.index()];
                entries[entry] = Entry { previous, push, side: side as u16 };
                node.data.trail = select_unpredictable(squares.any(), entry as u32, previous);
                (chunk[BOXES][count % CHUNK], chunk[SQUARES][count % CHUNK]) = (node.key, squares);
                numbers[count % CHUNK] = number;
                count += usize::from(squares.any());

                // The node may have a front in the next layer already.
                let squares = walk(&floor, node, side, squares);
                met |= squares & node.data.seen[side.opposite().index()];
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
    pub fn settle_regions(&mut self, facts: &Facts<W>, room: usize) -> Result<usize, Limit> {
        let (side, floor, nodes) = (self.side, facts.board.floor, self.table.nodes_mut());
        let (layer, Chunk(chunk)) = (&mut self.queues[side].layers[0], &mut self.scratch.chunk[0]);
        self.trail.set_cost(layer.cost)?;
        let mut count = 0;
        if let Some(Front { squares, node: root }) = layer.fronts.pop() {
            let node = &mut nodes[root as usize];
            let regions = floor.flood(squares, floor.squares - node.key);
            node.data.seen[side.index()] = regions;
            // The images of the player's region lead to the same children.
            let own =
                if side == Forward { floor.reach(facts.board.player, node.key) } else { regions };
            (chunk[BOXES][0], chunk[SQUARES][0], count) = (node.key, own, 1);
        }
        while count < room
            && let Some(Arrival { node, push, player }) = layer.arrivals.pop()
        {
            let node = &mut nodes[node as usize];
            if { node.data.seen[side.index()] }.has(player) {
                continue;
            }
            let region = floor.reach(player, node.key);
            node.data.seen[side.index()] = region | node.data.seen[side.index()];
            self.trail.entries.push(Entry {
                previous: node.data.trail,
                push,
                side: side as u16,
            })?;
            node.data.trail = self.trail.entries.len() as u32 - 1;
            (chunk[BOXES][count], chunk[SQUARES][count]) = (node.key, region);
            count += 1;
        }
        Ok(count)
    }

    #[cold]
    fn meet_on_foot(&mut self, facts: &Facts<W>, cost: u64, count: usize) {
        for row in 0..count {
            let (side, node) = (self.side, self.scratch.numbers[row]);
            let around = facts.board.floor.around(self.scratch.chunk[0].0[SQUARES][row]);
            for square in
                around & self.table.nodes()[node as usize].data.seen[side.opposite().index()]
            {
                self.meet(facts, cost, Meeting { side, node, square, push: None });
            }
        }
    }
}
