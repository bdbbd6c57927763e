//! A step of a search in several shards, which spare threads can take side by side.
//!
//! First each shard expands some of the cheapest layer, and sorts the children by the shard that
//! they belong to. Then each files those that are meant for it, in the order of their senders. No
//! shard sees another at work, so the threads change nothing but the speed.

use std::iter::repeat_n;

use super::{
    Rules,
    scratch::Children,
    shard::{Shard, place},
};
use crate::search::{
    outcome::Limit,
    proof::Context,
    store::{Buffer, Memory},
};

/// The entries that a layer needs for its step to be worth waking a thread.
const WORTH_THREADS: usize = 500;

/// What one shard sends in a step.
struct Outbox<const W: usize> {
    /// The children in order of their receivers, and where those of each receiver end.
    sorted: Children<W>,
    ends: Vec<usize>,
    /// By child, in the order in which they were made, its receiver.
    places: Buffer<u8>,
}

impl<const W: usize> Outbox<W> {
    fn fill(&mut self, children: &Children<W>) -> Result<(), Limit> {
        let (places, ends) = (self.places.with_room(children.len())?, &mut self.ends[..]);
        for (own, child) in places.iter_mut().zip(&**children) {
            *own = place(child.boxes, ends.len()) as u8;
        }
        ends.fill(0);
        places[..children.len()].iter().for_each(|&place| ends[usize::from(place)] += 1);
        ends.iter_mut().fold(0, |sum, end| sum + std::mem::replace(end, sum));

        self.sorted.set_len(0);
        let sorted = self.sorted.with_room(children.len())?;
        for (&place, &child) in places.iter().zip(&**children) {
            sorted[ends[usize::from(place)]] = child;
            ends[usize::from(place)] += 1;
        }
        self.sorted.set_len(children.len());
        Ok(())
    }
}

#[derive(Default)]
pub struct Exchange<const W: usize> {
    outboxes: Vec<Outbox<W>>,
    /// By shard: the children of its last chunk, and those of the step that it has made or is given.
    lists: Vec<[Children<W>; 2]>,
}

impl<const W: usize> Exchange<W> {
    pub fn new(count: usize, memory: &Memory) -> Self {
        let outbox = |_| Outbox {
            sorted: Buffer::new(memory),
            ends: vec![0; count],
            places: Buffer::new(memory),
        };
        let lists = (0..count).map(|_| [Buffer::new(memory), Buffer::new(memory)]).collect();
        Self { outboxes: (0..count).map(outbox).collect(), lists }
    }

    /// Spends about so many `nodes` on the layer of this `cost`.
    #[inline(never)]
    pub fn step(
        &mut self,
        cx: &mut Context<W>,
        rules: &Rules<W>,
        shards: &mut [Shard<W>],
        cost: u64,
        nodes: u64,
    ) -> Result<(), Limit> {
        let due = |shard: &Shard<W>| {
            let first = shard.queues[rules.side].layers.first();
            first.filter(|layer| layer.cost == cost).map_or(0, |layer| layer.len())
        };
        let is_large = shards.iter().map(due).sum::<usize>() >= WORTH_THREADS;

        let each = repeat_n(nodes.div_ceil(shards.len() as u64), shards.len());
        let senders = shards.iter_mut().zip(&mut self.lists).zip(&mut self.outboxes);
        cx.share(senders.zip(each), is_large, &|cx, ((shard, [chunk, all]), outbox)| {
            all.set_len(0);
            shard.prefetch_chunk(rules.side, 0);
            while due(shard) > 0 && cx.may_go_on() {
                shard.expand(cx, rules, chunk)?;
                all.extend_from_slice(chunk)?;
            }
            outbox.fill(all)
        })?;
        let receivers = shards.iter_mut().zip(&mut self.lists).enumerate();
        cx.share(receivers.map(|it| (it, 0)), is_large, &|cx, (at, (shard, [_, all]))| {
            all.set_len(0);
            for Outbox { sorted, ends, .. } in &self.outboxes {
                all.extend_from_slice(
                    &sorted[at.checked_sub(1).map_or(0, |it| ends[it])..ends[*at]],
                )?;
            }
            shard.file(cx.facts, rules, cost, all)
        })
    }
}
