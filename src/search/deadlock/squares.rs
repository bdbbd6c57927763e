//! Dead squares, and dead pushes between live ones: those that no lone box can make on its way
//! from a box's start to a goal.

use crate::search::{
    Proof,
    bits::Bits,
    board::{BACKWARD, Board, FORWARD},
    haul::Haul,
};

/// Forbids the dead pushes and their pulls, or proves that a box or a goal is dead already.
pub(in crate::search) fn remove_dead_squares<const W: usize>(
    board: &mut Board<W>,
) -> Result<(), Proof> {
    let (floor, [boxes, goals]) = (board.floor, board.origin);
    let mut live = floor.squares;
    for way in [BACKWARD, FORWARD] {
        // The player is behind a box both before and after a push, so the stances to know are
        // those from which this way's shoves set out.
        let side = |direction: usize| direction ^ usize::from(way == FORWARD);
        let needed = [0, 1, 2, 3].map(|direction| board.allowed[way][side(direction)]);
        let at = Haul::new(&floor, way, &board.allowed[way], Bits::EMPTY)
            .explore_all(board.origin[way], needed);
        let reached = board.origin[way] | at[0] | at[1] | at[2] | at[3];
        if let Some(square) = (board.targets(way) - reached).into_iter().next() {
            let proof = if way == BACKWARD { Proof::DeadBox } else { Proof::DeadGoal };
            return Err(proof(board.layout.cell(square)));
        }
        board.allow([0, 1, 2, 3].map(|direction| {
            let behind = at[direction ^ 1];
            board.allowed[FORWARD][direction]
                & if way == FORWARD { behind } else { floor.shift(behind, direction ^ 1) }
        }));
        live &= reached;
    }
    board.live = live | boxes | goals;
    Ok(())
}
