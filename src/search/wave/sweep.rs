//! Drops waiting positions that hold a pattern learnt after they were reached. Their dead boxes
//! may never move again, so no later test would catch them or their descendants.

use super::Wave;
use crate::search::{Limit, bits::Bits, engine::Facts, meter::Meter};

/// A sweep costs about as much as expanding everything, so it is made only if at least
/// [`WORTHWHILE`] of this many positions are dead.
const SAMPLE: usize = 128;
const WORTHWHILE: u64 = 10;

impl<const W: usize> Wave<'_, W> {
    pub(super) fn sweep(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<(), Limit> {
        let (nodes, board) = (self.table.nodes(), &facts.board);
        for (way, queue) in self.queues.iter_mut().enumerate() {
            let dead = |node: u32, squares: Bits<W>| {
                let boxes = nodes[node as usize].boxes;
                let reach = board.floor.reach(squares.first(), boxes);
                squares.within(reach) && facts.deadlocks.holds_pattern(board, way, boxes, reach)
            };
            let Some(layer) = queue.layers.iter().max_by_key(|layer| layer.arrivals.len()) else {
                continue;
            };
            let sample = layer.arrivals.iter().step_by(layer.arrivals.len() / SAMPLE + 1);
            meter.spend(self.work.sweep * sample.len() as u64)?;
            if (sample.filter(|it| dead(it.node, Bits::one(it.player.into()))).count() as u64)
                < WORTHWHILE
            {
                continue;
            }
            let mut stopped = Ok(());
            let mut keep = |node: u32, squares: Bits<W>| {
                stopped = stopped.and_then(|()| meter.spend(self.work.sweep));
                stopped.is_err() || !dead(node, squares)
            };
            for layer in &mut queue.layers {
                layer.fronts.retain(|front| keep(front.node, front.squares));
                layer.arrivals.retain(|it| keep(it.node, Bits::one(it.player.into())));
            }
            queue.tidy();
            stopped?;
        }
        Ok(())
    }
}
