//! What the searches leave out: dead positions, and pushes that can wait.
//!
//! Every deadlock rule works on both sides. A position is dead forward if the goals cannot be
//! reached from it, and dead backward if it cannot be reached from the start.
//!
//! To add a rule, implement [`Rule`] in a file of its own, give it a switch and a [`Counter`], and
//! name it in [`Pruning`].

mod capacity;
pub mod dead_squares;
pub mod fixed_boxes;
mod freeze;
mod patterns;
mod peel;
mod pi_corrals;
mod trie;

use self::{capacity::Capacity, freeze::Freeze, patterns::Patterns};
pub use freeze::frozen;
pub use patterns::Pattern;

use crate::search::{
    board::{
        Bitboard, Board, Forward, Position, Push, Pushes, Side, Successor, count_pushes, pushes_in,
    },
    outcome::Limit,
    params::Params,
    stats::{Counter, Tally},
    store::Memory,
};

/// How many of the level's boxes a position has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All of them, so every target has to be filled.
    Whole,
    /// Maybe only some. Since taking boxes away only makes a level easier, what is dead stays dead
    /// with the others put back.
    Part,
}

/// A test for dead positions. It may assume that the position before the push was not found dead.
trait Rule<const W: usize> {
    /// The counter to credit, if `child` is certain to be on no solution.
    fn rejects(&self, board: &Board<W>, child: Successor<W>, extent: Extent) -> Option<Counter>;
}

/// A rule that is switched off rejects nothing.
impl<const W: usize, R: Rule<W>> Rule<W> for Option<R> {
    #[inline(always)]
    fn rejects(&self, board: &Board<W>, child: Successor<W>, extent: Extent) -> Option<Counter> {
        self.as_ref()?.rejects(board, child, extent)
    }
}

/// Two rules are tried in order.
impl<const W: usize, A: Rule<W>, B: Rule<W>> Rule<W> for (A, B) {
    #[inline(always)]
    fn rejects(&self, board: &Board<W>, child: Successor<W>, extent: Extent) -> Option<Counter> {
        match self.0.rejects(board, child, extent) {
            None => self.1.rejects(board, child, extent),
            found => found,
        }
    }
}

/// All the rules for one level, and what they have learnt.
pub struct Pruning<const W: usize> {
    patterns: Patterns<W>,
    /// The rules that pay only on a hard level, the cheapest first.
    costly: (Option<Capacity<W>>, Option<Freeze>),
    pi_corrals: bool,
    /// How many patterns it has learnt.
    pub learnt: u32,
}

impl<const W: usize> Pruning<W> {
    /// Knows only pairs of boxes that freeze each other, which cost next to nothing. `is_counted`
    /// says whether anyone will read the counters.
    pub fn new(
        board: &Board<W>,
        params: &Params,
        is_counted: bool,
        memory: &Memory,
    ) -> Result<Self, Limit> {
        let mut patterns = Patterns::new(is_counted, memory)?;
        if params.freeze {
            freeze::for_each_pair(board, |push, others| patterns.add_frozen_pairs(push, others));
        }
        Ok(Self { patterns, costly: (None, None), pi_corrals: params.pi_corrals, learnt: 0 })
    }

    /// Adds the costly rules.
    pub fn harden(&mut self, board: &Board<W>, params: &Params) {
        self.costly = (
            params.capacity.then(|| Capacity::new(board)),
            params.freeze.then_some(Freeze { cut_off: params.cut_off, peel: params.peel }),
        );
    }

    /// The areas that no box of a side can leave.
    pub fn areas(&self) -> impl Iterator<Item = (Side, Bitboard<W>)> {
        self.costly.0.iter().flat_map(|it| &it.areas).map(|&(area, _, side)| (side, area))
    }

    pub fn learn(&mut self, board: &Board<W>, pattern: &Pattern<W>) -> Result<(), Limit> {
        self.learnt = self.learnt.wrapping_add(1);
        self.patterns.add(board, pattern)
    }

    /// Whether any rule finds `child` dead.
    #[inline]
    pub fn rejects(
        &self,
        board: &Board<W>,
        child: Successor<W>,
        extent: Extent,
        tally: &mut Tally,
    ) -> bool {
        let counter = board.floor.cpu.run(
            #[inline(always)]
            || match self.patterns.rejects(board, child, extent) {
                None => self.costly.rejects(board, child, extent),
                found => found,
            },
        );
        counter.inspect(|&counter| tally.add(counter, 1)).is_some()
    }

    /// For each push, the boxes of which any one makes it deadly: the quickest part of
    /// [`Self::rejects`], for inner loops.
    #[inline]
    pub fn pairs(&self, side: Side) -> impl Fn(Push) -> Bitboard<W> {
        self.patterns.pairs(side)
    }

    /// The finder of a known pattern anywhere in a position, for positions older than the pattern.
    #[inline]
    pub fn find_pattern(&self, board: &Board<W>, position: &Position<W>) -> Option<Counter> {
        let &Position { side, boxes, reach } = position;
        board.floor.cpu.run(
            #[inline(always)]
            || {
                // Had any box just arrived where it is, the pattern would be filed under that push.
                for undo in pushes_in(board.movable(side.opposite(), boxes, reach)) {
                    let child = Successor { side, boxes, push: board.floor.reverse(undo) };
                    if let Some(finder) = self.patterns.rejects(board, child, Extent::Part) {
                        return Some(finder);
                    }
                }
                None
            },
        )
    }

    /// Whether [`Self::pushes`] may leave out any that the board allows.
    #[inline]
    pub fn reorders(&self, side: Side) -> bool {
        // Reordering on both sides could leave them no path in common.
        self.pi_corrals && side == Forward
    }

    /// The pushes worth trying, for a search to which walking is free.
    #[inline]
    pub fn pushes(
        &self,
        board: &Board<W>,
        position: &Position<W>,
        extent: Extent,
        tally: &mut Tally,
    ) -> Pushes<W> {
        let kept = board.floor.cpu.run(
            #[inline(always)]
            || {
                let all = board.movable(position.side, position.boxes, position.reach);
                if self.reorders(position.side) {
                    pi_corrals::restrict(board, position, all, extent)
                } else {
                    all
                }
            },
        );
        if tally.is_wanted {
            count_left_out(board, position, &kept, tally);
        }
        kept
    }
}

/// Credits the rules with the pushes of `position` that are not `kept`.
#[cold]
pub fn count_left_out<const W: usize>(
    board: &Board<W>,
    position: &Position<W>,
    kept: &Pushes<W>,
    tally: &mut Tally,
) {
    let mut unpruned = board.clone();
    unpruned.allow(board.floor.possible_pushes());
    let [possible, live] = [&unpruned, board]
        .map(|board| count_pushes(&board.movable(position.side, position.boxes, position.reach)));
    tally.add(Counter::DeadSquares, possible - live);
    tally.add(Counter::PiCorrals, live - count_pushes(kept));
}
