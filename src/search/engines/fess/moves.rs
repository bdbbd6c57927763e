//! A macro move, and what it does to a position.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    board::{
        Bitboard, Board, Floor, MacroMoves, Position, Push, Square, Successor, by_direction, union,
    },
    engine::Facts,
    prune::Extent,
    stats::Tally,
};

/// One box going from one square to another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct MacroMove {
    from: u16,
    last: Push,
}

/// In [`MacroMove::from`]: the box leaves the board when it arrives.
const VANISHES: u16 = 1 << 15;

impl MacroMove {
    #[inline]
    pub fn new(from: Square, last: Push) -> Self {
        Self { from: from.index() as u16, last }
    }

    pub fn vanishing(self) -> Self {
        Self { from: self.from | VANISHES, ..self }
    }

    /// The same arrival, from where `earlier` sets out.
    pub fn continuing(self, earlier: Self) -> Self {
        Self { from: earlier.from | self.from & VANISHES, ..self }
    }

    #[inline]
    pub fn vanishes(self) -> bool {
        self.from & VANISHES != 0
    }

    #[inline]
    pub fn from(self) -> Square {
        Square::new((self.from & !VANISHES).into())
    }

    /// The push with which the box arrives.
    #[inline]
    pub fn last(self) -> Push {
        self.last
    }

    #[inline]
    pub fn to<const W: usize>(self, floor: &Floor<W>) -> Square {
        floor.target(self.last())
    }

    #[inline]
    pub fn apply<const W: usize>(self, floor: &Floor<W>, boxes: Bitboard<W>) -> Bitboard<W> {
        (boxes - Bitboard::one(self.from()))
            | Bitboard::one(self.to(floor)).only_if(!self.vanishes())
    }

    /// The quick tests for a deadlock after this move from `position`.
    pub fn is_rejected<const W: usize>(
        self,
        facts: &Facts<W>,
        position: &Position<W>,
        tally: &mut Tally,
    ) -> bool {
        let (board, boxes) = (&facts.board, self.apply(&facts.board.floor, position.boxes));
        let extent = if boxes.len() < board.box_count() { Extent::Part } else { Extent::Whole };
        let child = Successor { side: position.side, boxes, push: self.last };
        !self.vanishes() && facts.pruning.rejects(board, child, extent, tally)
    }
}

impl<const W: usize> Position<W> {
    pub fn after(&self, floor: &Floor<W>, step: MacroMove) -> Self {
        let boxes = step.apply(floor, self.boxes);
        Self { boxes, reach: floor.reach(floor.after(self.side, step.last()), boxes), ..*self }
    }

    /// The boxes that have gained a push since `earlier`.
    pub fn freed(&self, board: &Board<W>, earlier: &Self) -> Bitboard<W> {
        let [now, then] = [self, earlier].map(|it| board.movable(it.side, it.boxes, it.reach));
        union(by_direction(|it| now[it] - then[it]))
    }

    /// The freed boxes, and the squares within `steps` of one that has changed since `earlier`.
    pub fn affected(&self, board: &Board<W>, earlier: &Self, steps: usize) -> Bitboard<W> {
        board.floor.within_steps(self.boxes ^ earlier.boxes, steps) | self.freed(board, earlier)
    }

    /// By direction, the squares at which the box on `from` can arrive going that way.
    #[inline(always)]
    pub fn arrivals(&self, board: &Board<W>, from: Square, work: &mut u64) -> [Bitboard<W>; 4] {
        let others = self.boxes - Bitboard::one(from);
        MacroMoves::new(&board.floor, self.side, &board.allowed[self.side], others)
            .arrivals(from, self.reach, work)
    }
}
