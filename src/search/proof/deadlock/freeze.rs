//! Freeze deadlocks: boxes that can never move again. The rule is folklore.
//!
//! ```text
//! ######       ########     Left: each box blocks the other along the wall.
//!   $$           $ ** .     Right: two boxes frozen on their goals part a
//!              ########     third box from its goal.
//! ```
//!
//! Take away every box that could move if the player could be anywhere, and repeat. Of the boxes
//! that stay, none can be the first to move, so none ever does. The position is dead if one of
//! them is off the targets. If they are all on targets they are walls from now on, which may *cut
//! off* another box or target. The first test takes a few shifts; the second, two floods.

use super::{Extent, Rule, peel};
use crate::search::{
    board::{Bitboard, Board, Direction, Forward, Push, Side, Square, Successor, union},
    stats::Counter,
};

pub struct Freeze {
    pub cut_off: bool,
    pub peel: bool,
}

impl<const W: usize> Rule<W> for Freeze {
    #[inline(always)]
    fn rejects(&self, board: &Board<W>, child: Successor<W>, extent: Extent) -> Option<Counter> {
        let Successor { side, boxes, push } = child;
        let frozen = frozen(board, side, boxes, Some(board.floor.target(push)));
        if !frozen.within(board.targets(side)) {
            return Some(Counter::Freeze);
        }
        if extent == Extent::Whole && frozen.any() {
            self.rejects_walls(board, child, frozen)
        } else {
            None
        }
    }
}

impl Freeze {
    /// The tests that take `frozen` boxes for walls.
    #[inline(never)]
    fn rejects_walls<const W: usize>(
        &self,
        board: &Board<W>,
        child: Successor<W>,
        frozen: Bitboard<W>,
    ) -> Option<Counter> {
        let walled = board.with_walls(frozen);
        if self.cut_off && cuts_off(&walled, child.side, child.boxes, frozen) {
            return Some(Counter::CutOff);
        }
        (self.peel && peel::fails(&walled, child, frozen)).then_some(Counter::Peel)
    }
}

/// The `boxes` that hold each other fast. If a box has just `moved` and is not among them, there are
/// none that are new, and it returns none.
#[inline(always)]
pub fn frozen<const W: usize>(
    board: &Board<W>,
    side: Side,
    boxes: Bitboard<W>,
    moved: Option<Square>,
) -> Bitboard<W> {
    let mut frozen = boxes;
    loop {
        let loose = union(board.movable(side, frozen, board.floor.squares - frozen));
        if moved.is_some_and(|it| loose.has(it)) {
            return Bitboard::EMPTY;
        }
        if loose.is_empty() {
            return frozen;
        }
        frozen -= loose;
    }
}

/// Whether `frozen` boxes, taken as walls, part another box from every target, or a target from
/// every box.
#[inline(always)]
fn cuts_off<const W: usize>(
    walled: &Board<W>,
    side: Side,
    boxes: Bitboard<W>,
    frozen: Bitboard<W>,
) -> bool {
    let (boxes, targets) = (boxes - frozen, walled.targets(side) - frozen);
    !targets.within(walled.closure(side, boxes))
        || !boxes.within(walled.closure(side.opposite(), targets))
}

/// Visits each push after which a neighbouring box would freeze the pushed one, and be frozen by
/// it, with one of them off a goal. Gives the square of that neighbour.
pub fn for_each_pair<const W: usize>(board: &Board<W>, mut visit: impl FnMut(Push, Bitboard<W>)) {
    let (floor, allowed, goals) = (&board.floor, &board.allowed[Forward], board.targets(Forward));
    for towards in Direction::ALL {
        // Two boxes in a row block each other along it, so they depend on moving across it.
        let across = towards.transposed();
        let stuck = board.live - allowed[across] - allowed[across.opposite()];
        let paired = |set: Bitboard<W>| set & floor.step(set, towards.opposite());
        let deadly = paired(stuck) - paired(goals);
        for direction in Direction::ALL.into_iter().filter(|&it| it != towards.opposite()) {
            for from in floor.shift(deadly, direction.opposite()) & allowed[direction] {
                let push = Push::new(from, direction);
                visit(push, Bitboard::one(floor.ahead(floor.target(push), towards, 1)));
            }
        }
    }
}
