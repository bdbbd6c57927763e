//! The part of the search that has the box sets of one hash: their nodes, queues and trail.

use super::{
    node::{Links, Marks},
    queue::{Arrival, Front, Queue},
    scratch::Scratch,
    trail::{Entry, Meeting, Trail},
};
use crate::search::{
    board::{Bitboard, Side},
    outcome::Limit,
    proof::Context,
    store::{Buffer, Memory, Table},
};

pub struct Shard<const W: usize> {
    pub table: Table<Marks<W>, Links>,
    pub queues: [Queue<W>; 2],
    pub trail: Trail,
    pub scratch: Scratch<W>,
    /// By side, the node it starts from, or 0 if another shard has that. They differ even if the
    /// level starts solved.
    pub roots: [u32; 2],
    /// The best meeting, and its reduced cost.
    pub best: Option<(u64, Meeting<W>)>,
    /// Entries expanded that the search has yet to take note of.
    pub expanded: usize,
}

/// Which of `count` shards has `boxes`. It goes by bits of the hash that a table does not use.
#[inline(always)]
pub fn place<const W: usize>(boxes: Bitboard<W>, count: usize) -> usize {
    ((boxes.mixed() as usize & 0xfff) * count) >> 12
}

impl<const W: usize> Shard<W> {
    /// An empty shard, which is one of `count`.
    pub fn new(memory: &Memory, count: usize) -> Result<Self, Limit> {
        Ok(Self {
            table: Table::one_of(count, memory)?,
            queues: [Queue::new(memory), Queue::new(memory)],
            trail: Trail::new(memory)?,
            scratch: Scratch::new(memory)?,
            roots: [0; 2],
            best: None,
            expanded: 0,
        })
    }

    #[inline(always)]
    pub fn boxes(&self, node: u32) -> Bitboard<W> {
        { self.table.nodes()[node as usize].key }.boxes()
    }

    /// Deals all that it has out to `count` new shards.
    #[cold]
    pub fn split(&self, cx: &mut Context<W>, count: usize) -> Result<Vec<Self>, Limit> {
        let (memory, nodes, entries) = (&cx.facts.memory, self.table.nodes(), &self.trail.entries);
        let mut shards =
            (0..count).map(|_| Self::new(memory, count)).collect::<Result<Vec<_>, _>>()?;
        // By node, its shard and its number there. By entry of the trail, its node.
        let mut homes: Buffer<[u32; 2]> = Buffer::zeroed(memory, nodes.len())?;
        let mut owners: Buffer<u32> = Buffer::zeroed(memory, entries.len())?;
        for (number, node) in nodes.iter().enumerate().skip(1) {
            let shard = place({ node.key }.boxes(), count);
            let mut batch = shards[shard].table.open(2)?;
            let mut new = batch.entry(node.key);
            if number == self.roots[0] as usize && self.boxes(self.roots[1]) == { node.key }.boxes()
            {
                new = batch.twin(node.key);
            }
            homes[number] = [shard as u32, new];
            self.trail.leading_to(node).for_each(|entry| owners[entry as usize] = number as u32);
            cx.spend(1)?;
        }
        let home = |node: u32| (homes[node as usize][0] as usize, homes[node as usize][1]);

        for (entry, &owner) in (0..).zip(&*owners).skip(1) {
            let (shard, node) = home(owner);
            let Self { table, trail, .. } = &mut shards[shard];
            let node = &mut table.nodes_mut()[node as usize];
            trail.set_cost(self.trail.cost(entry))?;
            trail.entries.push(Entry { previous: node.data.trail, ..entries[entry as usize] })?;
            node.data.trail = trail.entries.len() as u32 - 1;
        }
        for side in Side::BOTH {
            let (shard, root) = home(self.roots[side]);
            shards[shard].roots[side] = root;
            for layer in &self.queues[side].layers {
                for &front in &*layer.fronts {
                    let (shard, node) = home(front.node);
                    shards[shard].queues[side]
                        .at(layer.cost)
                        .fronts
                        .push(Front { node, ..front })?;
                }
                for &arrival in &*layer.arrivals {
                    let (shard, node) = home(arrival.node);
                    let arrivals = &mut shards[shard].queues[side].at(layer.cost).arrivals;
                    arrivals.push(Arrival { node, ..arrival })?;
                }
            }
        }
        if let Some((cost, meeting)) = self.best {
            let (shard, node) = home(meeting.node);
            shards[shard].best = Some((cost, Meeting { node, ..meeting }));
        }
        Ok(shards)
    }
}
