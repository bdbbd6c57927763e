//! Shortens one solution, by [sweeps](super::sweep) and vicinity searches in turn.
//!
//! A vicinity search, an idea of Sébastien Gouëzel, is the exact search kept to positions that differ
//! little from those of the solution. One that gains little or nothing is followed by a wider one,
//! which costs several times as much.

use super::{aside, sweep::Sweep, walks::Walks};
use crate::search::{
    board::Push,
    engine::{Context, Costs, Engine, Facts, Progress},
    engines::bidirectional::{Bidirectional, Vicinity},
    outcome::Limit,
};

/// What setting up a vicinity search costs, in nodes, beside one for each push.
const PASS_WORK: u64 = 1000;

enum Pass<const W: usize> {
    Sweep(Box<Sweep<W>>),
    /// With the cost of the solution that it surrounds.
    Vicinity(Box<Bidirectional<W>>, u64),
}

pub struct Polish<const W: usize> {
    /// What it minimises, which need not be the objective.
    costs: Costs,
    pass: Option<Pass<W>>,
    /// As [`Vicinity`] measures it.
    pub width: u64,
    /// The best solution, its cost, and whether a sweep has found nothing more in it.
    pub pushes: Vec<Push>,
    pub cost: u64,
    pub is_swept: bool,
}

impl<const W: usize> Polish<W> {
    pub fn new(facts: &Facts<W>, costs: Costs, pushes: Vec<Push>) -> Self {
        let cost = costs.total(facts.board.steps(&pushes).len(), pushes.len());
        Self {
            costs,
            pass: None,
            width: facts.params.vicinity_width,
            pushes,
            cost,
            is_swept: false,
        }
    }

    /// Goes on from a better solution, once the vicinity search under way is over.
    pub fn take_up(&mut self, cost: u64, pushes: Vec<Push>) {
        (self.cost, self.pushes, self.is_swept) = (cost, pushes, false);
        self.pass.take_if(|pass| matches!(pass, Pass::Sweep(_)));
    }

    /// Starts a pass, or works on one until it ends or the meter has nothing left. It offers what
    /// beats the best solution known, and retires when no pass is left.
    pub fn advance(
        &mut self,
        cx: &mut Context<W>,
        walks: &mut Option<Walks>,
    ) -> Result<Progress, Limit> {
        let (facts, params) = (cx.facts, &cx.facts.params);
        match &mut self.pass {
            None if !self.is_swept && !params.rearrange && !params.reroute => {
                self.is_swept = true;
                self.offer(cx, facts.cost(&self.pushes));
            }
            None if !self.is_swept => {
                self.pass =
                    Some(Pass::Sweep(Box::new(Sweep::new(facts, &self.pushes, self.costs)?)))
            }
            None if !params.vicinity || Vicinity::holds_all(&facts.board, self.width) => {
                return Ok(Progress::Retired);
            }
            None => {
                let vicinity = Vicinity::new(facts, &self.pushes, self.width)?;
                let search =
                    Bidirectional::new(facts)?.counting(self.costs).within(vicinity, self.cost);
                self.pass = Some(Pass::Vicinity(Box::new(search), self.cost));
                cx.spend(PASS_WORK + self.pushes.len() as u64)?;
            }
            Some(Pass::Sweep(sweep)) => {
                let walks = Walks::once(walks, cx)?;
                let is_over = sweep.run(cx, walks);
                self.pushes = sweep.line.pushes();
                self.cost = self.costs.total(sweep.line.moves(), self.pushes.len());
                let cost = facts.costs.total(sweep.line.moves(), self.pushes.len());
                self.offer(cx, cost);
                self.is_swept = is_over?;
                self.pass.take_if(|_| self.is_swept);
            }
            Some(Pass::Vicinity(search, before)) => {
                let (before, (progress, found)) = (*before, aside(cx, |cx| search.run(cx)));
                if let Some(found) = found.filter(|found| found.cost < self.cost) {
                    self.take_up(found.cost, found.pushes);
                    self.offer(cx, facts.cost(&self.pushes));
                }
                if progress? == Progress::Complete {
                    if before - self.cost <= before / params.little_gain {
                        self.width += params.vicinity_widening;
                    }
                    self.pass = None;
                    // Nothing learnt from a finished pass would be of use to it.
                    cx.report.samples.clear();
                }
            }
        }
        Ok(Progress::Paused)
    }

    /// With the solution's `cost` in the objective.
    fn offer(&self, cx: &mut Context<W>, cost: u64) {
        if cost < cx.facts.upper {
            cx.report.offer(cost, self.pushes.clone(), None);
        }
    }
}
