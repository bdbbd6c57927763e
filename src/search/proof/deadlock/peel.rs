//! The peel test: a deadlock seen from the end of the level, as in soksolv.
//!
//! Take boxes that are frozen on targets for walls, and fill all other targets. Take away every box
//! that a player on this side of those walls could move back, and repeat. Of the boxes that stay,
//! none can be the last to move, so none moves from now on. The position is dead unless they are
//! there already. It costs a flood, and a few shifts for each layer of targets.

use crate::search::board::{Bitboard, Board, Successor, union};

/// Whether `child`, whose `frozen` boxes are the walls of `walled`, fails the test.
#[inline(always)]
pub fn fails<const W: usize>(walled: &Board<W>, child: Successor<W>, frozen: Bitboard<W>) -> bool {
    let Successor { side, boxes, push } = child;
    let reach = walled.floor.reach(walled.floor.after(side, push), frozen);
    let mut stuck = walled.targets(side) - frozen;
    while !stuck.within(boxes) {
        let loose = union(walled.movable(side.opposite(), stuck, reach - stuck));
        if loose.is_empty() {
            return true;
        }
        stuck -= loose;
    }
    false
}
