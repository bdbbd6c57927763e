//! The last stage of an expansion: finds or makes the children's nodes, and queues them.

use super::{
    Rules,
    node::Marks,
    queue::Arrival,
    scratch::{BATCH, Child},
    shard::Shard,
    trail::Meeting,
};
use crate::search::{
    board::{Backward, Forward},
    outcome::Limit,
    proof::Facts,
};

/// How many children before its turn a node is asked for, and its slot before that.
const AHEAD: usize = 16;

impl<const W: usize> Shard<W> {
    /// Files `children` whose parents are of this `cost`.
    #[inline(never)]
    pub fn file(
        &mut self,
        facts: &Facts<W>,
        rules: &Rules<W>,
        cost: u64,
        children: &[Child<W>],
    ) -> Result<(), Limit> {
        facts.board.floor.cpu.run(
            #[inline(always)]
            || {
                let wastes = rules.reduced.wastes_below(rules.ceiling.saturating_sub(cost));
                for (first, batch) in (0..).step_by(BATCH).zip(children.chunks(BATCH)) {
                    self.look_up(rules, wastes, &children[first..], first == 0)?;
                    if self.queue(rules, cost, wastes, batch)? {
                        self.meet_by_push(facts, rules, cost, batch);
                    }
                }
                Ok(())
            },
        )
    }

    /// Finds the nodes of the first batch of `children`, and makes those that are missing: in a large
    /// table only for less than `wastes`. Unless it `is_first`, the batch before has asked for their memory.
    #[inline(always)]
    fn look_up(
        &mut self,
        rules: &Rules<W>,
        wastes: u32,
        children: &[Child<W>],
        is_first: bool,
    ) -> Result<(), Limit> {
        let (effect, is_large) = (rules.reduced.effects(rules.side), self.table.is_large());
        let (mut batch, hash) =
            (self.table.open(BATCH)?, |child: &Child<W>| { child.boxes }.mixed());
        if is_large && is_first {
            children.iter().take(2 * AHEAD).for_each(|child| batch.prefetch_slot(hash(child)));
            children.iter().take(AHEAD).for_each(|child| batch.prefetch_node(hash(child)));
        }
        let homes = self.scratch.homes.iter_mut().zip(children);
        if is_large {
            for (at, (home, child)) in homes.enumerate() {
                children.get(at + 2 * AHEAD).inspect(|child| batch.prefetch_slot(hash(child)));
                children.get(at + AHEAD).inspect(|child| batch.prefetch_node(hash(child)));
                *home = batch.entry_if(Marks::new(child.boxes), effect(child.push).waste < wastes);
            }
        } else {
            for (home, child) in homes {
                *home = batch.entry(Marks::new(child.boxes));
            }
        }
        // If the level starts solved, pulling back to those boxes leads to the start, not the end.
        if rules.side == Backward && rules.starts_solved {
            for home in self.scratch.homes.iter_mut().filter(|it| **it == self.roots[Backward]) {
                *home = self.roots[Forward];
            }
        }
        Ok(())
    }

    /// Queues the children that waste less than `wastes`, unless their side has expanded them.
    /// Returns whether the other side has expanded any child.
    #[inline(always)]
    fn queue(
        &mut self,
        Rules { side, reduced, .. }: &Rules<W>,
        cost: u64,
        wastes: u32,
        children: &[Child<W>],
    ) -> Result<bool, Limit> {
        let (side, effect) = (*side, reduced.effects(*side));
        let costs = [cost + reduced.push(0), cost + reduced.push(1), cost + reduced.push(2)];
        let ([free, one, two], far) = (self.queues[side].all_at(costs), &mut self.scratch.far);
        let mut lists = [&mut free.arrivals, &mut one.arrivals, &mut two.arrivals, far];
        let mut counts = [lists[0].len(), lists[1].len(), lists[2].len(), 0];
        let [a, b, c, d] = &mut lists;
        let room = children.len();
        let rooms =
            [a.with_room(room)?, b.with_room(room)?, c.with_room(room)?, d.with_room(room)?];
        let (nodes, mut has_met) = (self.table.nodes(), false);
        for (&home, &Child { push, player, .. }) in self.scratch.homes.iter().zip(children) {
            let (node, waste) = (&nodes[home as usize], effect(push).waste);
            let list = (waste as usize).min(3);
            rooms[list][counts[list]] = Arrival { node: home, push, player };
            counts[list] += usize::from(!node.marks(side).has(player) & (waste < wastes));
            has_met |= node.marks(side.opposite()).has(player);
        }
        for (list, count) in lists.into_iter().zip(counts) {
            list.set_len(count);
        }
        while let Some(arrival) = self.scratch.far.pop() {
            let more = reduced.push(effect(arrival.push).waste);
            self.queues[side].at(cost + more).arrivals.push(arrival)?;
        }
        Ok(has_met)
    }

    #[cold]
    fn meet_by_push(
        &mut self,
        facts: &Facts<W>,
        rules: &Rules<W>,
        cost: u64,
        children: &[Child<W>],
    ) {
        let (side, reduced) = (rules.side, &rules.reduced);
        for (node, &Child { boxes, push, player }) in self.scratch.homes.into_iter().zip(children) {
            if self.table.nodes()[node as usize].marks(side.opposite()).has(player) {
                let meeting = Meeting { side, boxes, node, square: player, push: Some(push) };
                self.meet(
                    facts,
                    reduced,
                    cost + reduced.push(reduced.effects(side)(push).waste),
                    meeting,
                );
            }
        }
    }
}
