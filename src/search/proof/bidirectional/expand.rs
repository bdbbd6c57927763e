//! The inner loops. A chunk of a layer goes through them in stages, each of which appends its
//! results without a branch, and asks for the memory that the next will need.

use super::{
    Rules,
    filter::{confine, prune},
    reduced_costs::Effect,
    scratch::{BOXES, CHUNK, Child, Children, Chunk, SQUARES},
    shard::Shard,
};
use crate::search::{
    board::{Backward, Bitboard, Direction, Forward, Position, Push, Side, by_direction, ones},
    outcome::Limit,
    proof::{Context, Facts, deadlock::Extent},
    store::prefetch,
};

impl<const W: usize> Shard<W> {
    /// Expands a chunk of the cheapest layer, and puts what comes of it in `children`.
    #[inline]
    pub fn expand(
        &mut self,
        cx: &mut Context<W>,
        rules: &Rules<W>,
        children: &mut Children<W>,
    ) -> Result<(), Limit> {
        self.expand_from(cx, rules, None, children)
    }

    /// As [`Self::expand`]. But given some `ends` of the solved position, it expands those.
    pub fn expand_from(
        &mut self,
        cx: &mut Context<W>,
        rules: &Rules<W>,
        ends: Option<Bitboard<W>>,
        children: &mut Children<W>,
    ) -> Result<(), Limit> {
        let (facts, by_regions) = (cx.facts, rules.reduced.costs.by_regions());
        let each = if by_regions { rules.work.region } else { 1 };
        let room = if by_regions { cx.meter.left().div_ceil(each) } else { cx.meter.left() };
        let room = room.min(CHUNK as u64) as usize;
        facts.board.floor.cpu.run(
            #[inline(always)]
            || {
                if self.table.is_large() {
                    self.prefetch_chunk(rules.side, 1);
                }
                let count = match ends {
                    Some(ends) => {
                        let Chunk(chunk) = &mut self.scratch.chunk[0];
                        (chunk[BOXES][0], chunk[SQUARES][0]) = (facts.board.origin[Backward], ends);
                        1
                    }
                    None if by_regions => self.settle_regions(facts, rules.side, room)?,
                    None => self.settle_fronts(facts, rules, room)?,
                };
                self.expanded += count;
                self.branch(cx, rules, count, count as u64 * each, children)
            },
        )
    }

    /// Lists the children of the first `count` rows of the chunk, which have cost so much `work`.
    #[inline(always)]
    fn branch(
        &mut self,
        cx: &mut Context<W>,
        rules: &Rules<W>,
        count: usize,
        work: u64,
        children: &mut Children<W>,
    ) -> Result<(), Limit> {
        let (facts, side, by_regions) = (cx.facts, rules.side, rules.reduced.costs.by_regions());
        let reorders = by_regions && rules.vicinity.is_none() && facts.pruning.reorders(side);
        let rows = match side {
            _ if reorders => self.find_worthwhile(cx, side, count),
            Forward => self.find_movable(facts, Forward, count),
            Backward => self.find_movable(facts, Backward, count),
        };
        if cx.report.tally.is_wanted {
            let Chunk(chunk) = &self.scratch.chunk[0];
            for (row, &reach) in chunk[SQUARES].iter().enumerate().take(count) {
                let kept = by_direction(|direction| chunk[direction.index()][row]);
                cx.count_unmade(
                    &Position { side, boxes: chunk[BOXES][row], reach },
                    kept,
                    reorders,
                );
            }
        }
        self.list_children(facts, rules, rows, children)?;
        let children_work = rules.work.of_children(children.len());
        if facts.is_hard {
            confine(cx, rules, children)?;
            prune(cx, side, children)?;
        }
        cx.spend(work.max(children_work).max(1))
    }

    /// Asks for the nodes of the chunk that is so many `chunks` ahead.
    pub fn prefetch_chunk(&self, side: Side, chunks: usize) {
        let (Some(layer), nodes) = (self.queues[side].layers.first(), self.table.nodes()) else {
            return;
        };
        let (fronts, skipped) = (&*layer.fronts, chunks * CHUNK);
        for front in fronts.iter().rev().skip(skipped).take(CHUNK) {
            prefetch(nodes, front.node as usize);
        }
        let (first, end) =
            (skipped.saturating_sub(fronts.len()), (skipped + CHUNK).saturating_sub(fronts.len()));
        for arrival in layer.arrivals.iter().rev().take(end).skip(first) {
            prefetch(nodes, arrival.node as usize);
        }
    }

    /// As [`Self::find_movable`], without the pushes that can wait.
    #[inline(never)]
    #[expect(clippy::needless_range_loop, reason = "a row runs across the columns")]
    fn find_worthwhile(&mut self, cx: &mut Context<W>, side: Side, count: usize) -> [u64; 4] {
        let (Chunk(chunk), mut rows) = (&mut self.scratch.chunk[0], [0; 4]);
        for row in 0..count {
            let (boxes, reach) = (chunk[BOXES][row], chunk[SQUARES][row]);
            let movable = cx.pushes(&Position { side, boxes, reach }, Extent::Whole);
            for direction in Direction::ALL {
                chunk[direction.index()][row] = movable[direction];
                rows[direction] |= u64::from(movable[direction].any()) << row;
            }
        }
        rows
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
    fn list_children(
        &mut self,
        facts: &Facts<W>,
        rules: &Rules<W>,
        mut rows: [u64; 4],
        children: &mut Children<W>,
    ) -> Result<(), Limit> {
        let (effect, pairs) = (rules.reduced.effects(rules.side), facts.pruning.pairs(rules.side));
        let Chunk(chunk) = &mut self.scratch.chunk[0];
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
                    children[count % (4 * CHUNK)] = Child { boxes, push, player };
                    count += usize::from(!boxes.meets(pairs(push)));
                    chunk[direction][row % CHUNK] = movable - change;
                    *rows |= u64::from((movable - change).any()) << row;
                }
            }
            *len += count;
        }
        Ok(())
    }
}
