//! Shortens the best solution known by vicinity search, an idea of Sébastien Gouëzel: the exact
//! search, kept to positions that differ little from those of the solution.
//!
//! A pass that gains is repeated around the new solution. One that gains little or nothing is
//! followed by a wider one, which costs several times as much. It proves nothing.

use super::bidirectional::{Bidirectional, Vicinity};
use crate::search::{
    board::Push,
    engine::{Context, Engine, Facts, Progress},
    outcome::Limit,
};

/// What setting up a pass costs, in nodes, beside one for each push.
const PASS_WORK: u64 = 1000;

pub struct Optimizer<const W: usize> {
    /// The search under way, and the cost of the solution that it surrounds.
    pass: Option<(Bidirectional<W>, u64)>,
    /// As [`Vicinity`] measures it.
    width: u64,
    /// The best solution, and its cost.
    pushes: Vec<Push>,
    cost: u64,
}

impl<const W: usize> Optimizer<W> {
    pub fn new(facts: &Facts<W>) -> Self {
        Self { pass: None, width: facts.params.vicinity_width, pushes: Vec::new(), cost: u64::MAX }
    }
}

impl<const W: usize> Engine<W> for Optimizer<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let facts = cx.facts;
        if facts.upper < self.cost {
            (self.cost, self.pushes) = (facts.upper, facts.best.clone());
        }
        while cx.may_go_on() {
            let Some((search, before)) = &mut self.pass else {
                if Vicinity::holds_all(&facts.board, self.width) {
                    return Ok(Progress::Retired);
                }
                let vicinity = Vicinity::new(facts, &self.pushes, self.width)?;
                self.pass = Some((Bidirectional::new(facts)?.within(vicinity), self.cost));
                cx.spend(PASS_WORK + self.pushes.len() as u64)?;
                continue;
            };
            let progress = search.run(cx)?;
            if let Some(found) = cx.report.solution.as_ref().filter(|found| found.cost < self.cost)
            {
                (self.cost, self.pushes) = (found.cost, found.pushes.clone());
            }
            if progress == Progress::Complete {
                if *before - self.cost <= *before / facts.params.little_gain {
                    self.width += facts.params.vicinity_widening;
                }
                self.pass = None;
                // Nothing learnt from a finished pass would be of use to it.
                cx.report.samples.clear();
            }
        }
        Ok(Progress::Paused)
    }
}
