//! Boxes that start on goals and never move, and so are walls.
//!
//! ```text
//! #####
//! #   #     This box can be pushed, but no box can come to its goal:
//! # * #     in the solved position, the player has no room to pull it.
//! #@  #
//! #####
//! ```
//!
//! Such are the boxes that are frozen at the start, and those that are frozen for pulls in the
//! solved position. Of either kind none can be the first to move, seen from its end. Half the boxes
//! of a lattice are often of the second kind. It costs a few shifts for the level, and a second
//! search for dead squares.

use super::freeze::frozen;
use crate::search::board::{Bitboard, Board, Side};

pub fn find<const W: usize>(board: &Board<W>) -> Bitboard<W> {
    let ([boxes, goals], mut fixed) = (board.origin, Bitboard::EMPTY);
    for side in Side::BOTH.into_iter().filter(|_| boxes.meets(goals)) {
        fixed |= frozen(board, side, board.origin[side], None) & boxes & goals;
    }
    fixed
}
