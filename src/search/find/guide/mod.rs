//! A learnt measure of how much is left to do between two positions, one of each side.
//!
//! A square is *unsettled* if just one of the two has a box there. To count those squares takes them all
//! for alike, but one that is easy to settle should weigh little, and one that is hemmed in or dead much.
//! So a small [`network`] weighs each by its [view](views), and the guide is the sum. It orders
//! searches, and prunes nothing.
//!
//! A box that moves changes only the views near it, and the weight of a view is remembered wherever
//! that recurs. So the cost of a move does not grow with the board.

mod memo;
mod network;
#[cfg(test)]
mod tests;
mod views;

use std::mem::replace;

pub use network::{ONE, UNITS};
pub use views::{CONTENTS, OFFSETS, PLACES, Spot, View, Views};

use self::memo::Memo;
use crate::search::{
    board::{Cpu, Side},
    grid::Grid,
    outcome::Limit,
    store::{Buffer, Memory},
};

/// The look-ups that make a node of work.
const LOOK_UPS: u64 = 20;
/// What it costs to put a box into all the views that have its spot, in look-ups.
const TOGGLE_WORK: u64 = 6;

pub struct Guide {
    pub views: Views,
    /// By spot, its weight.
    weights: Buffer<u8>,
    memo: Memo,
    /// The sum of all weights.
    pub total: i32,
    /// The spots that the last lift has weighed anew, with their weights before.
    undo: Vec<(Spot, u8)>,
}

impl Guide {
    /// For two positions without boxes.
    pub fn new(grid: &Grid, cpu: Cpu, memory: &Memory) -> Result<Self, Limit> {
        let views = Views::new(grid, memory)?;
        let (weights, memo) = (Buffer::zeroed(memory, views.spots())?, Memo::new(cpu, memory)?);
        Ok(Self { views, weights, memo, total: 0, undo: Vec::new() })
    }

    /// Puts a box of `side` on each of `spots`, or takes it off.
    pub fn toggle(&mut self, side: Side, spots: &[Spot]) {
        self.memo.cpu.run(
            #[inline(always)]
            || {
                for &spot in spots {
                    self.views.toggle(side, spot);
                }
                // Views in between would be of no position, and so seldom remembered.
                for &spot in spots {
                    for (spot, _) in self.views.affected(side, spot) {
                        let weight = self.memo.weight(self.views.get(spot));
                        self.total +=
                            i32::from(weight) - i32::from(replace(&mut self.weights[spot], weight));
                    }
                }
            },
        );
        self.memo.work += TOGGLE_WORK * spots.len() as u64;
    }

    /// Takes the box of `side` off `spot` for a moment.
    #[inline(always)]
    pub fn lift(&mut self, side: Side, spot: Spot) {
        self.undo.clear();
        for (spot, view) in self.views.affected(side, spot) {
            let weight = self.memo.weight(view);
            let old = replace(&mut self.weights[spot], weight);
            self.total += i32::from(weight) - i32::from(old);
            self.undo.push((spot, old));
        }
        self.views.toggle(side, spot);
        self.memo.work += TOGGLE_WORK;
    }

    /// Undoes the last [lift](Self::lift).
    #[inline(always)]
    pub fn put_back(&mut self, side: Side, spot: Spot) {
        for &(spot, old) in &self.undo {
            self.total += i32::from(old) - i32::from(replace(&mut self.weights[spot], old));
        }
        self.views.toggle(side, spot);
    }

    /// What a box of `side` on `spot` would add to the total.
    #[inline(always)]
    pub fn change(&mut self, side: Side, spot: Spot) -> i32 {
        let mut change = 0;
        for (spot, view) in self.views.affected(side, spot) {
            change += i32::from(self.memo.weight(view)) - i32::from(self.weights[spot]);
        }
        change
    }

    /// Adds to the blame of each of `spots`, which are all the unsettled ones, and so to the weight
    /// of every square that will look like it.
    pub fn blame(&mut self, spots: impl Iterator<Item = (Spot, i8)> + Clone) {
        spots.clone().for_each(|(spot, more)| self.memo.blame(self.views.get(spot), more));
        self.total = 0;
        for (spot, _) in spots {
            self.weights[spot] = self.memo.weight(self.views.get(spot));
            self.total += i32::from(self.weights[spot]);
        }
    }

    /// The nodes of work since this was last asked.
    #[inline]
    pub fn take_nodes(&mut self) -> u64 {
        let nodes = self.memo.work / LOOK_UPS;
        self.memo.work %= LOOK_UPS;
        nodes
    }
}
