//! PI-corral pruning, an idea of Brian Damgaard and Matthias Meger. It keeps the fewest pushes
//! but not the fewest moves.
//!
//! Take floor that the player is shut out of, and the boxes that fence it. Suppose that the fence
//! has to move some day, and that whichever of its boxes moves first, that push goes inwards and
//! can be made now. Then nothing done outside beforehand can help it, and making it first hinders
//! nothing outside. So only those pushes need trying. A box in a one-way tunnel is the smallest
//! such fence.

use super::{
    bits::Bits,
    board::{Board, FORWARD},
};

/// Cuts the `movable` boxes down to the pushes of the PI-corral that has the fewest, if any.
/// An empty goal calls for opening a corral only if `boxes` is the `whole` position.
#[inline]
pub(super) fn restrict<const W: usize>(
    board: &Board<W>,
    boxes: Bits<W>,
    reach: Bits<W>,
    movable: [Bits<W>; 4],
    whole: bool,
) -> [Bits<W>; 4] {
    let (floor, goals) = (&board.floor, board.targets(FORWARD));
    let shut = floor.squares - boxes - reach;
    let (mut best, mut fewest) = (movable, usize::MAX);
    let mut untried = shut;
    'corrals: while untried.any() {
        let mut inside = floor.flood(Bits::one(untried.first()), shut);
        untried -= inside;
        let mut fence = floor.around(inside) & boxes;
        loop {
            // What else has to be in the corral for the conditions to hold.
            let mut missing = Bits::EMPTY;
            for direction in 0..4 {
                let back = direction ^ 1;
                let first = (fence & board.allowed[FORWARD][direction])
                    - floor.shift(inside | fence, direction)
                    - floor.shift(fence, back);
                let now = first & floor.shift(reach, direction);
                let targets = floor.shift(now, direction);
                if targets.meets(reach) {
                    continue 'corrals;
                }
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
        if !fence.within(goals) || whole && inside.meets(goals) {
            let pushes = movable.map(|boxes| boxes & fence);
            let count = pushes.iter().map(|boxes| boxes.len()).sum();
            if count < fewest {
                (best, fewest) = (pushes, count);
            }
        }
    }
    best
}
