//! Drops waiting positions that hold a pattern learnt after they were reached. Their dead boxes
//! may never move again, so no later test would catch them or their descendants.
//!
//! A purge costs about as much as expanding everything, so a sample decides whether to make one.

use super::{Bidirectional, shard::Shard};
use crate::search::{
    board::{Bitboard, Position, Side},
    outcome::Limit,
    proof::{Context, Facts},
    stats::Counter,
    store::prefetch,
};

const SAMPLE: u64 = 128;

/// The finder of a pattern that a position holds, whichever of `squares` the player is on.
fn finder<const W: usize>(
    facts: &Facts<W>,
    side: Side,
    boxes: Bitboard<W>,
    squares: Bitboard<W>,
) -> Option<Counter> {
    let reach = facts.board.floor.reach(squares.first(), boxes);
    let position = squares.within(reach).then_some(Position { side, boxes, reach })?;
    facts.pruning.find_pattern(&facts.board, &position)
}

impl<const W: usize> Bidirectional<W> {
    pub fn purge(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let (facts, work) = (cx.facts, self.rules.work.purge);
        for side in Side::BOTH {
            let first = &self.shards[0];
            let layers = first.queues[side].layers.iter();
            let Some(layer) = layers.max_by_key(|layer| layer.arrivals.len()) else { continue };
            // A short slice must not go on the sample alone.
            let size = SAMPLE.min(cx.meter.left() / (4 * work));
            let sample =
                layer.arrivals.iter().step_by(layer.arrivals.len() / size.max(1) as usize + 1);
            let sample = sample.take(size as usize);
            cx.spend(work * sample.len() as u64)?;
            let dead = sample.filter_map(|it| {
                finder(facts, side, first.boxes(it.node), Bitboard::one(it.player))
            });
            if size > 0 && dead.count() as u64 * SAMPLE >= facts.params.purge_threshold * size {
                cx.share(self.shards.iter_mut().map(|it| (it, 0)), true, &|cx, shard| {
                    shard.purge(cx, side, work)
                })?;
                self.tidy(side);
            }
        }
        Ok(())
    }
}

impl<const W: usize> Shard<W> {
    /// Drops the dead positions that are waiting on `side`. Each test costs so much `work`.
    fn purge(&mut self, cx: &mut Context<W>, side: Side, work: u64) -> Result<(), Limit> {
        let (nodes, mut stopped) = (self.table.nodes(), Ok(()));
        let mut keep = |node: u32, squares: Bitboard<W>| {
            stopped = stopped.and_then(|()| cx.spend(work));
            let boxes = { nodes[node as usize].key }.boxes();
            let finder = stopped.ok().and_then(|()| finder(cx.facts, side, boxes, squares));
            finder.inspect(|&finder| cx.report.tally.add(finder, 1)).is_none()
        };
        let ask = |node: u32| prefetch(nodes, node as usize);
        for layer in &mut self.queues[side].layers {
            layer.fronts.retain_ahead(|it| ask(it.node), |it| keep(it.node, it.squares));
            layer
                .arrivals
                .retain_ahead(|it| ask(it.node), |it| keep(it.node, Bitboard::one(it.player)));
        }
        stopped
    }
}
