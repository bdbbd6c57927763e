//! The positions that a search has yet to expand.

use std::collections::BTreeMap;

use super::{Fault, Meter, costs::Cost, set::Set};

/// By cost, sets of boxes with the player's square.
#[derive(Default)]
pub struct Queue(BTreeMap<Cost, Vec<(Set, usize)>>);

impl Queue {
    pub fn push(
        &mut self,
        cost: Cost,
        boxes: Set,
        player: usize,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        meter.tick(boxes.bytes())?;
        self.0.entry(cost).or_default().push((boxes, player));
        Ok(())
    }

    /// Takes out one of the cheapest.
    pub fn pop(&mut self, meter: &mut Meter) -> Option<(Cost, Set, usize)> {
        let mut layer = self.0.first_entry()?;
        let (cost, (boxes, player)) = (*layer.key(), layer.get_mut().pop()?);
        if layer.get().is_empty() {
            layer.remove();
        }
        meter.held -= boxes.bytes();
        Some((cost, boxes, player))
    }
}
