//! What the steps of the search cost, in nodes. They get dearer with the board and its boxes, and a
//! search that paid too little for them would take the time of the other engines.

use crate::search::proof::Facts;

#[derive(Clone, Copy)]
pub struct Work {
    /// Expanding a region. A front costs one node.
    pub region: u64,
    /// Testing a waiting position against the patterns.
    pub purge: u64,
    /// Testing and filing sixteen children.
    children: u64,
}

impl Work {
    pub fn of<const W: usize>(facts: &Facts<W>) -> Self {
        let (words, boxes) = (W as u64, facts.board.box_count() as u64);
        let images = facts.symmetries.len() as u64 * boxes;
        Self {
            region: (words * boxes / 5).max(8),
            purge: (words * boxes / 16).max(4),
            children: 3 * words + words * boxes / 16 + images / 10,
        }
    }

    /// This counts only where it is more than the cost of their parents.
    #[inline]
    pub fn of_children(self, count: usize) -> u64 {
        count as u64 * self.children / 16
    }
}
