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
    board::{Backward, Forward, ones},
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
        let (nodes, homes) = (self.table.nodes(), &self.scratch.homes);
        // A bit for each child: those that are to be queued, and those that waste nothing, one and two.
        let (mut all, mut lists, mut has_met) = (0, [0; 3], false);
        for (at, (&home, &Child { push, player, .. })) in homes.iter().zip(children).enumerate() {
            let (node, waste) = (&nodes[home as usize], effect(push).waste);
            all |= u64::from(!node.marks(side).has(player) & (waste < wastes)) << at;
            (0..).zip(&mut lists).for_each(|(own, list)| *list |= u64::from(waste == own) << at);
            has_met |= node.marks(side.opposite()).has(player);
        }
        let arrival = |at: usize| {
            let Child { push, player, .. } = children[at];
            Arrival { node: homes[at % BATCH], push, player }
        };
        let costs = [cost + reduced.push(0), cost + reduced.push(1), cost + reduced.push(2)];
        for (layer, list) in self.queues[side].all_at(costs).into_iter().zip(lists) {
            let (arrivals, len) = layer.arrivals.room_and_len(children.len())?;
            arrivals[*len..]
                .iter_mut()
                .zip(ones(all & list))
                .for_each(|(to, at)| *to = arrival(at));
            *len += (all & list).count_ones() as usize;
            all &= !list;
        }
        for arrival in ones(all).map(arrival) {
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
