//! PI-corral pruning, an idea of Brian Damgaard and Matthias Meger. It keeps the fewest pushes
//! but not the fewest moves.
//!
//! ```text
//! #########
//! #   $  .#     The box fences the corral on its right. It has to move
//! # @ #####     some day, and can only go inwards, so it goes first.
//! ```
//!
//! Take floor that the player is shut out of, and the boxes that fence it. Suppose that the fence
//! has to move some day, and that whichever of its boxes moves first, that push goes inwards and
//! can be made now. Then nothing done outside beforehand can help it, and making it first hinders
//! nothing outside. So only those pushes need trying. A box in a one-way tunnel is the smallest
//! such fence. It costs a flood for each corral.

use super::Extent;
use crate::search::board::{
    Bitboard, Board, Direction, Forward, Position, Pushes, by_direction, count_pushes, union,
};

/// Cuts the `movable` boxes down to the pushes of the PI-corral that has the fewest, if any.
/// An empty goal calls for opening a corral only in a whole position.
#[inline(always)]
pub fn restrict<const W: usize>(
    board: &Board<W>,
    position: &Position<W>,
    movable: Pushes<W>,
    extent: Extent,
) -> Pushes<W> {
    let &Position { boxes, reach, .. } = position;
    let (floor, goals) = (&board.floor, board.targets(Forward));
    let shut = floor.squares - boxes - reach;
    if shut.is_empty() {
        return movable;
    }
    // No such fence has a box that can be pushed about outside, and each has one that is in reach.
    let loose = union(by_direction(|it| movable[it] & floor.shift(reach, it.opposite())));
    let open = floor.around(loose);
    let mut untried = (floor.around(floor.around(reach) & boxes) & shut) - open;
    let (mut best, mut fewest) = (movable, usize::MAX);
    'corrals: while untried.any() {
        let mut inside = floor.flood(Bitboard::one(untried.first()), shut);
        untried -= inside;
        let mut fence = floor.around(inside) & boxes;
        loop {
            if fence.meets(loose) {
                continue 'corrals;
            }
            // What else has to be in the corral for the conditions to hold.
            let mut missing = Bitboard::EMPTY;
            for direction in Direction::ALL {
                let back = direction.opposite();
                let first = (fence & board.allowed[Forward][direction])
                    - floor.shift(inside | fence, direction)
                    - floor.shift(fence, back);
                let now = first & floor.shift(reach, direction);
                let targets = floor.shift(now, direction);
                missing |= (targets - inside) | floor.shift(first - now, back);
            }
            if missing.is_empty() {
                break;
            }
            if missing.meets(shut) {
                inside = floor.flood(inside | missing & shut, shut);
            }
            fence |= (missing | floor.around(inside)) & boxes;
        }
        if !fence.within(goals) || extent == Extent::Whole && inside.meets(goals) {
            let pushes = by_direction(|it| movable[it] & fence);
            let count = count_pushes(&pushes);
            if count < fewest {
                (best, fewest) = (pushes, count);
            }
        }
    }
    best
}
