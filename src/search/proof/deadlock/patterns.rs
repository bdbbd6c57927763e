//! Deadlock patterns: groups of boxes that are dead whatever else is on the board.
//!
//! The idea is Junghanns and Schaeffer's. The groups come from the freeze rule and from the
//! learners, each of which says why its own are dead. More boxes only hinder, so a position that
//! has such a group is dead too. A test costs a lookup, and one more for each partial match.

use super::{Extent, Rule, trie::Trie};
use crate::search::{
    board::{Bitboard, Board, Forward, Push, Side, Successor},
    outcome::Limit,
    stats::Counter,
    store::Memory,
};

/// No position with these boxes, and the player on one of these squares, is on a solution.
#[derive(Clone, Copy)]
pub struct Pattern<const W: usize> {
    /// The side that would run into it.
    pub side: Side,
    pub boxes: Bitboard<W>,
    pub player: Bitboard<W>,
    /// For that of a corral: the squares outside which its search has let boxes vanish. Otherwise none.
    pub zone: Bitboard<W>,
    /// The learner that found it.
    pub finder: Counter,
}

pub struct Patterns<const W: usize> {
    all: Trie<W>,
    /// The patterns of some finders once more, to tell whose a match is, if anyone wants to know.
    /// Any other is the subset learner's.
    by_finder: Vec<(Counter, Trie<W>)>,
}

impl<const W: usize> Patterns<W> {
    pub fn new(is_counted: bool, memory: &Memory) -> Result<Self, Limit> {
        let mut by_finder = Vec::new();
        for finder in [Counter::Freeze, Counter::Corrals].into_iter().filter(|_| is_counted) {
            by_finder.push((finder, Trie::new(memory)?));
        }
        Ok(Self { all: Trie::new(memory)?, by_finder })
    }

    pub fn add_frozen_pairs(&mut self, push: Push, others: Bitboard<W>) {
        self.all.add_pairs(Forward, push, others);
        if let Some((_, frozen)) = self.by_finder.first_mut() {
            frozen.add_pairs(Forward, push, others);
        }
    }

    pub fn add(&mut self, board: &Board<W>, pattern: &Pattern<W>) -> Result<(), Limit> {
        let own = self.by_finder.iter_mut().find(|(finder, _)| *finder == pattern.finder);
        own.map_or(Ok(()), |(_, trie)| trie.add(board, pattern))?;
        self.all.add(board, pattern)
    }

    #[inline]
    pub fn pairs(&self, side: Side) -> impl Fn(Push) -> Bitboard<W> {
        self.all.pairs(side)
    }
}

impl<const W: usize> Rule<W> for Patterns<W> {
    #[inline(always)]
    fn rejects(&self, _: &Board<W>, child: Successor<W>, _: Extent) -> Option<Counter> {
        let Successor { side, boxes, push } = child;
        if !self.all.matches(side, push, boxes) {
            return None;
        }
        let own = self.by_finder.iter().find(|(_, trie)| trie.has(side, push, boxes));
        Some(own.map_or(Counter::Subsets, |&(finder, _)| finder))
    }
}
