//! Dead squares, and dead pushes between live ones.
//!
//! ```text
//! ######
//! #xxxx#     A box on an x can never leave that wall,
//! #x$ .#     and there is no goal along it.
//! #@xxx#
//! ######
//! ```
//!
//! A push is dead if no lone box can make it on its way from a box's start to a goal. Other boxes
//! only hinder, so no solution makes it. Two floods for the level find them all, and they are then
//! never generated.

use crate::search::{
    board::{Backward, Bitboard, Board, Direction, Forward, MacroMoves, by_direction, union},
    outcome::Proof,
};

/// Forbids the dead pushes and their pulls, or proves that a box or a goal is dead already.
/// `fixed` are boxes that never move.
#[inline(never)]
pub fn remove<const W: usize>(board: &mut Board<W>, fixed: Bitboard<W>) -> Result<(), Proof> {
    let (floor, [boxes, goals]) = (board.floor, board.origin);
    let mut live = floor.squares;
    for side in [Backward, Forward] {
        // The player is behind a box both before and after a push, so the faces to know are
        // those from which this side's pushes set out.
        let pushed = |face: Direction| if side == Forward { face.opposite() } else { face };
        let needed = by_direction(|face| board.allowed[side][pushed(face)]);
        let at = MacroMoves::new(&floor, side, &board.allowed[side], fixed)
            .explore_all(board.origin[side], needed);
        let reached = board.origin[side] | union(at);
        if let Some(square) = (board.targets(side) - reached).into_iter().next() {
            let proof = if side == Backward { Proof::DeadBox } else { Proof::DeadGoal };
            return Err(proof(board.layout.cell(square)));
        }
        board.allow(by_direction(|direction| {
            let behind = at[direction.opposite()];
            board.allowed[Forward][direction]
                & if side == Forward { behind } else { floor.shift(behind, direction.opposite()) }
        }));
        live &= reached;
    }
    board.live = live | boxes | goals;
    Ok(())
}
