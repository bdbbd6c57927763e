//! Positions that lie on no solution. Every rule works both ways: a position is dead forward if
//! the goals cannot be reached from it, and dead backward if it cannot be reached from the start.
//!
//! Every rule also holds for any subset of a position's boxes, since taking boxes away only
//! makes a level easier. The learners rely on that to prune their own searches.

mod capacity;
mod corrals;
mod freeze;
mod patterns;
mod squares;
mod subsets;

use capacity::Capacities;
pub(super) use corrals::CorralLearner;
use freeze::frozen_with;
pub(super) use patterns::Pattern;
use patterns::Patterns;
pub(super) use squares::remove_dead_squares;
pub(super) use subsets::SubsetLearner;

use super::{
    Limit,
    bits::Bits,
    board::{Board, FORWARD, Shove, shoves},
    memory::Memory,
    meter::Meter,
    rules::Rules,
};

/// A position, and the way from which it was reached.
#[derive(Clone, Copy)]
pub(super) struct Sample<const W: usize> {
    pub way: usize,
    pub boxes: Bits<W>,
    /// The shove that led to it.
    pub shove: Shove,
}

impl<const W: usize> Sample<W> {
    /// Joins the `samples` of a slice, unless they have one for every thousand nodes of it.
    #[inline]
    pub fn offer(self, samples: &mut Vec<Self>, meter: &Meter) {
        if meter.used() > 1024 * samples.len() as u64 {
            samples.push(self);
        }
    }
}

/// All that is known about one level's dead positions.
pub(super) struct Deadlocks<'a, const W: usize> {
    patterns: Patterns<'a, W>,
    capacities: Option<Capacities<W>>,
    freeze: bool,
}

impl<'a, const W: usize> Deadlocks<'a, W> {
    /// Knows only pairs of boxes that freeze each other, which cost next to nothing.
    pub fn new(board: &Board<W>, rules: &Rules, memory: Memory<'a>) -> Result<Self, Limit> {
        let mut patterns = Patterns::new(memory)?;
        if rules.freeze {
            freeze::for_each_pair(board, |shove, others| {
                patterns.add_pairs(FORWARD, shove, others)
            });
        }
        Ok(Self { patterns, capacities: None, freeze: false })
    }

    /// Adds the rules that pay only on a hard level.
    pub fn deepen(&mut self, board: &Board<W>, rules: &Rules) {
        self.freeze = rules.freeze;
        self.capacities = rules.capacity.then(|| Capacities::new(board));
    }

    pub fn learn(&mut self, board: &Board<W>, pattern: &Pattern<W>) -> Result<(), Limit> {
        self.patterns.add(board, pattern)
    }

    /// How many forks the patterns take.
    #[cfg(test)]
    pub fn learnt(&self) -> usize {
        self.patterns.forks()
    }

    /// By [`Shove::index`], the boxes of which any one makes that shove deadly.
    #[inline]
    pub fn pairs(&self, way: usize) -> impl Fn(Shove) -> Bits<W> {
        self.patterns.pairs(way)
    }

    /// Whether `shove` has led to a dead position, with `boxes` or with more.
    #[inline]
    pub fn kills_part(&self, board: &Board<W>, way: usize, shove: Shove, boxes: Bits<W>) -> bool {
        self.test(board, way, shove, boxes).is_none()
    }

    /// Whether `shove` has led to a dead position, where `boxes` are all the level's boxes.
    #[inline]
    pub fn kills(&self, board: &Board<W>, way: usize, shove: Shove, boxes: Bits<W>) -> bool {
        self.test(board, way, shove, boxes)
            .is_none_or(|frozen| frozen.any() && freeze::cuts_off(board, way, boxes, frozen))
    }

    /// `None` if dead, else the boxes frozen on their targets, if the moved box is among them.
    #[inline]
    fn test(&self, board: &Board<W>, way: usize, shove: Shove, boxes: Bits<W>) -> Option<Bits<W>> {
        if self.patterns.matches(way, shove, boxes)
            || self.capacities.as_ref().is_some_and(|sets| sets.overflow(way, shove, boxes))
        {
            return None;
        }
        if !self.freeze {
            return Some(Bits::EMPTY);
        }
        let frozen = frozen_with(board, way, boxes, board.floor.target(shove));
        frozen.within(board.targets(way)).then_some(frozen)
    }

    /// Whether a position holds a known pattern anywhere. For positions older than the pattern.
    #[inline]
    pub fn holds_pattern(
        &self,
        board: &Board<W>,
        way: usize,
        boxes: Bits<W>,
        reach: Bits<W>,
    ) -> bool {
        // Had any box just arrived where it is, the pattern would be filed under that shove.
        let undone = board.movable(way ^ 1, boxes, reach);
        for undo in shoves(undone) {
            if self.patterns.matches(way, board.floor.reverse(undo), boxes) {
                return true;
            }
        }
        false
    }
}
