//! Drops waiting positions that hold a pattern learnt after they were reached. Their dead boxes
//! may never move again, so no later test would catch them or their descendants.
//!
//! A sweep costs about as much as expanding everything, so a sample decides whether to make one.

use super::Bidirectional;
use crate::search::{
    board::{Bitboard, Position, Side},
    engine::Context,
    outcome::Limit,
};

const SAMPLE: usize = 128;

impl<const W: usize> Bidirectional<W> {
    pub fn sweep(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let (nodes, facts, board) = (self.table.nodes(), cx.facts, cx.board());
        for (side, queue) in Side::BOTH.into_iter().zip(&mut self.queues) {
            let finder = |node: u32, squares: Bitboard<W>| {
                let boxes = nodes[node as usize].key;
                let reach = board.floor.reach(squares.first(), boxes);
                let position = squares.within(reach).then_some(Position { side, boxes, reach })?;
                facts.pruning.find_pattern(board, &position)
            };
            let Some(layer) = queue.layers.iter().max_by_key(|layer| layer.arrivals.len()) else {
                continue;
            };
            let sample = layer.arrivals.iter().step_by(layer.arrivals.len() / SAMPLE + 1);
            cx.spend(self.work.sweep * sample.len() as u64)?;
            let dead = sample.filter_map(|it| finder(it.node, Bitboard::one(it.player)));
            if (dead.count() as u64) < facts.params.sweep_threshold {
                continue;
            }
            let mut stopped = Ok(());
            let mut keep = |node: u32, squares: Bitboard<W>| {
                stopped = stopped.and_then(|()| cx.spend(self.work.sweep));
                let finder = stopped.ok().and_then(|()| finder(node, squares));
                finder.inspect(|&finder| cx.report.tally.add(finder, 1)).is_none()
            };
            for layer in &mut queue.layers {
                layer.fronts.retain(|front| keep(front.node, front.squares));
                layer.arrivals.retain(|it| keep(it.node, Bitboard::one(it.player)));
            }
            queue.tidy();
            stopped?;
        }
        Ok(())
    }
}
