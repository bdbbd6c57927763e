//! What an engine works with during one slice.

use super::Facts;
use crate::search::{
    board::{Board, Position, Push, Pushes, Successor},
    meter::Meter,
    outcome::Limit,
    prune::{Extent, Pattern},
    stats::Tally,
};

/// The facts to read, the nodes to spend, and the report to fill in.
pub struct Context<'a, const W: usize> {
    pub facts: &'a Facts<W>,
    pub meter: &'a mut Meter,
    pub report: &'a mut Report<W>,
}

/// What an engine has found in a slice.
#[derive(Default)]
pub struct Report<const W: usize> {
    pub solution: Option<Found>,
    /// Dead groups, for all to know from the next round on.
    pub patterns: Vec<Pattern<W>>,
    /// Some of the positions that it met, for the learners.
    pub samples: Vec<Successor<W>>,
    pub tally: Tally,
    /// For the statistics: the nodes of each strategy.
    pub strategies: Vec<(&'static str, u64)>,
    /// For the statistics: by side, the position with the fewest boxes off their targets.
    pub closest: [Option<Position<W>>; 2],
}

/// A solution.
#[derive(Clone)]
pub struct Found {
    pub cost: u64,
    pub pushes: Vec<Push>,
    /// For an engine that has several.
    pub strategy: Option<&'static str>,
}

impl<const W: usize> Report<W> {
    /// Takes a solution, unless it has one as good.
    pub fn offer(&mut self, cost: u64, pushes: Vec<Push>, strategy: Option<&'static str>) {
        if self.solution.as_ref().is_none_or(|best| cost < best.cost) {
            self.solution = Some(Found { cost, pushes, strategy });
        }
    }

    /// Adds to the nodes of a strategy, if anyone wants to know.
    #[inline]
    pub fn credit(&mut self, strategy: &'static str, nodes: u64) {
        match self.strategies.last_mut() {
            _ if !self.tally.is_wanted => {}
            Some((last, sum)) if *last == strategy => *sum += nodes,
            _ => self.strategies.push((strategy, nodes)),
        }
    }

    /// Keeps a position that has all its boxes if it is among the closest to its side's targets.
    pub fn note(&mut self, board: &Board<W>, position: Position<W>) {
        let left = |it: &Position<W>| (it.boxes - board.targets(it.side)).len();
        let closest = &mut self.closest[position.side];
        if position.boxes.len() == board.box_count()
            && closest.as_ref().is_none_or(|it| left(&position) <= left(it))
        {
            *closest = Some(position);
        }
    }
}

impl<'a, const W: usize> Context<'a, W> {
    #[inline]
    pub fn board(&self) -> &'a Board<W> {
        &self.facts.board
    }

    /// Whether the slice has nodes left.
    #[inline]
    pub fn may_go_on(&self) -> bool {
        self.meter.left() > 0
    }

    #[inline]
    pub fn spend(&mut self, nodes: u64) -> Result<(), Limit> {
        self.meter.spend(nodes)
    }

    /// Whether a pruning rule finds `child` dead. That is counted.
    #[inline]
    pub fn rejects(&mut self, child: Successor<W>, extent: Extent) -> bool {
        self.facts.pruning.rejects(self.board(), child, extent, &mut self.report.tally)
    }

    /// The pushes worth trying where walking is free. Those left out are counted.
    #[inline]
    pub fn pushes(&mut self, position: &Position<W>, extent: Extent) -> Pushes<W> {
        self.facts.pruning.pushes(self.board(), position, extent, &mut self.report.tally)
    }

    /// Hands a position to the learners, unless they have one for every thousand nodes.
    #[inline]
    pub fn sample(&mut self, position: Successor<W>) {
        if self.meter.used() > 1024 * self.report.samples.len() as u64 {
            self.report.samples.push(position);
        }
    }
}
