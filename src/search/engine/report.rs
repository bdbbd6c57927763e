//! What an engine has found in a slice. Solutions and positions are in the level's own coordinates.

use super::Knowledge;
use crate::{
    Cell, Direction,
    search::{board::Side, stats::Tally},
};

pub struct Report<F: Knowledge> {
    pub solution: Option<Found>,
    pub lessons: F::Lessons,
    pub tally: Tally,
    /// For the statistics: by side, the position with the fewest boxes off their targets.
    pub closest: [Option<Closest>; 2],
}

/// A solution that has yet to be replayed.
pub struct Found {
    pub cost: u64,
    pub steps: Vec<Direction>,
}

/// A position, and how many of its boxes are off their targets.
pub struct Closest {
    pub left: usize,
    pub boxes: Vec<Cell>,
    pub player: Cell,
}

impl<F: Knowledge> Report<F> {
    /// An empty report. `is_counted` says whether anyone wants statistics.
    pub fn new(is_counted: bool) -> Self {
        let (lessons, tally) = (F::Lessons::default(), Tally::new(is_counted));
        Self { solution: None, lessons, tally, closest: [None, None] }
    }

    /// Keeps a position with so many boxes `left`, if statistics are wanted and none was closer.
    pub fn note(
        &mut self,
        side: Side,
        left: usize,
        player: Cell,
        boxes: impl Iterator<Item = Cell>,
    ) {
        if self.tally.is_wanted && self.closest[side].as_ref().is_none_or(|it| left <= it.left) {
            self.closest[side] = Some(Closest { left, boxes: boxes.collect(), player });
        }
    }
}
