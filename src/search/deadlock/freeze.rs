//! Boxes that can never move again.

use crate::search::{
    bits::Bits,
    board::{Board, FORWARD, Shove},
};

/// The boxes that hold each other fast wherever the player is, if the one on `moved` is among
/// them, and else none.
#[inline]
pub(in crate::search) fn frozen_with<const W: usize>(
    board: &Board<W>,
    way: usize,
    boxes: Bits<W>,
    moved: usize,
) -> Bits<W> {
    let mut frozen = boxes;
    loop {
        let [a, b, c, d] = board.movable(way, frozen, board.floor.squares - frozen);
        let loose = a | b | c | d;
        if loose.has(moved) {
            return Bits::EMPTY;
        }
        if loose.is_empty() {
            return frozen;
        }
        frozen -= loose;
    }
}

/// Whether `frozen` boxes, taken as walls, part another box from every target, or a target from
/// every box.
#[inline]
pub(super) fn cuts_off<const W: usize>(
    board: &Board<W>,
    way: usize,
    boxes: Bits<W>,
    frozen: Bits<W>,
) -> bool {
    let walled = board.with_walls(frozen);
    let (boxes, targets) = (boxes - frozen, board.targets(way) - frozen);
    !targets.within(walled.closure(way, boxes)) || !boxes.within(walled.closure(way ^ 1, targets))
}

/// Visits each push after which a neighbouring box would freeze the pushed one, and be frozen by
/// it, with one of them off a goal. Gives the squares of such neighbours.
pub(super) fn for_each_pair<const W: usize>(
    board: &Board<W>,
    mut visit: impl FnMut(Shove, Bits<W>),
) {
    let (floor, allowed, goals) = (&board.floor, &board.allowed[FORWARD], board.targets(FORWARD));
    for side in 0..4 {
        // Two boxes in a row block each other along it, so they depend on moving across it.
        let stuck = board.live - allowed[side ^ 2] - allowed[side ^ 3];
        let paired = |set: Bits<W>| set & floor.step(set, side ^ 1);
        let deadly = paired(stuck) - paired(goals);
        for direction in (0..4).filter(|&direction| direction != side ^ 1) {
            for from in floor.shift(deadly, direction ^ 1) & allowed[direction] {
                let shove = Shove::new(from, direction);
                visit(shove, Bits::one(floor.ahead(floor.target(shove), side, 1)));
            }
        }
    }
}
