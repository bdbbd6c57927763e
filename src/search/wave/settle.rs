//! The first stage of an expansion: takes positions off the cheapest layer, marks them as seen,
//! and lets the player walk.

use std::hint::select_unpredictable;

use super::{
    Visits, Wave,
    queue::{Arrival, Front},
    scratch::{BOXES, CHUNK, Chunk, SQUARES},
    trail::{Entry, Meeting},
};
use crate::search::{
    Limit,
    bits::Bits,
    board::{FORWARD, Floor},
    engine::Facts,
    table::Node,
};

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
    /// Fills the chunk with up to `room` fronts and arrivals, marks their squares as seen, and
    /// walks one step from them. Returns how many had new squares.
    #[inline(always)]
    pub(super) fn settle_fronts(&mut self, facts: &Facts<W>, room: usize) -> Result<usize, Limit> {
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
    pub(super) fn settle_regions(&mut self, facts: &Facts<W>, room: usize) -> Result<usize, Limit> {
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
}
