//! Shortens one solution, by [descents](super::descent) and vicinity searches side by side.
//!
//! A vicinity search, an idea of Sébastien Gouëzel, is the exact search kept to positions that differ
//! little from those of the solution.
//! A descent or a search that gains little is followed by a wider one, which costs several times as much.

use super::{descent::Descent, step_counts::StepCounts};
use crate::search::{
    board::Push,
    engine::{Engine, Progress},
    outcome::Limit,
    proof::{
        Context, Facts,
        bidirectional::{Bidirectional, Vicinity},
    },
};

/// What setting up a vicinity search costs, in nodes, beside one for each push.
const PASS_WORK: u64 = 1000;

pub struct Polish<const W: usize> {
    /// The best solution of this polish, and what that costs.
    pushes: Vec<Push>,
    pub cost: u64,
    descent: Descent<W>,
    search: Option<Box<Bidirectional<W>>>,
    /// The width of the next [`Vicinity`].
    width: u64,
    /// The cost when the descent began, and when the search did.
    outsets: [u64; 2],
    /// The nodes of the descents and of the searches since the first descent has ended, if it has.
    spent: Option<[u64; 2]>,
}

impl<const W: usize> Polish<W> {
    pub fn new(facts: &Facts<W>, pushes: Vec<Push>, seed: u64) -> Result<Self, Limit> {
        let descent = Descent::new(facts, &pushes, seed)?;
        let (cost, width) =
            (facts.costs.total(descent.line.moves(), pushes.len()), facts.params.vicinity_width);
        Ok(Self { pushes, cost, descent, search: None, width, outsets: [cost; 2], spent: None })
    }

    /// Goes on from a solution from elsewhere, if it is better.
    pub fn take_up(&mut self, facts: &Facts<W>, cost: u64, pushes: Vec<Push>) -> Result<(), Limit> {
        if cost < self.cost {
            if self.descent.is_over() {
                self.descent.restart(facts);
            }
            self.descent.take_up(facts, &pushes)?;
            (self.pushes, self.cost) = (pushes, cost);
        }
        Ok(())
    }

    /// Works for a while, and offers what beats the best solution known. It retires when no pass is left.
    pub fn advance(
        &mut self,
        cx: &mut Context<W>,
        counts: &StepCounts<W>,
    ) -> Result<Progress, Limit> {
        let (facts, params, before) = (cx.facts, &cx.facts.params, cx.meter.used());
        let is_open = self.search.is_some()
            || params.vicinity && !Vicinity::holds_all(&facts.board, self.width);
        let searches = match self.spent {
            _ if self.descent.is_over() && !is_open => return Ok(Progress::Retired),
            _ if self.descent.is_over() => true,
            Some([descents, searches]) => {
                is_open && searches * 100 <= descents * params.vicinity_share
            }
            None => false,
        };
        let result = if searches { self.search(cx) } else { self.descend(cx, counts) };
        if self.cost < facts.upper {
            cx.offer(self.cost, &self.pushes);
        }
        self.spent.iter_mut().for_each(|it| it[usize::from(searches)] += cx.meter.used() - before);
        result.map(|()| Progress::Paused)
    }

    /// Works until the descent ends, or the meter has nothing left.
    fn descend(&mut self, cx: &mut Context<W>, counts: &StepCounts<W>) -> Result<(), Limit> {
        let (facts, params) = (cx.facts, &cx.facts.params);
        while cx.may_go_on() && !self.descent.is_over() {
            if self.descent.step(cx, counts)? || self.descent.is_over() {
                let line = &mut self.descent.line;
                let cost = facts.costs.total(line.moves(), line.strides.len());
                line.work += line.strides.len() as u64 / 8;
                if cost <= self.cost {
                    (self.cost, self.pushes) = (cost, line.pushes());
                }
            }
        }
        if self.descent.is_over() {
            self.spent.get_or_insert([0; 2]);
            if self.gains_little(facts, 0) {
                self.descent.patches.beam +=
                    (self.descent.patches.beam * params.beam_widening).div_ceil(100);
            }
            if params.patches && self.descent.patches.beam <= params.widest_beam {
                self.descent.restart(facts);
                self.descent.take_up(facts, &self.pushes)?;
                self.outsets[0] = self.cost;
            }
        }
        Ok(())
    }

    /// Starts a vicinity search, or works on one until it ends or the meter has nothing left.
    fn search(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let facts = cx.facts;
        let Some(search) = &mut self.search else {
            let vicinity = Vicinity::new(facts, &self.pushes, self.cost, self.width)?;
            self.search = Some(Box::new(Bidirectional::new(facts, facts.costs)?.within(vicinity)));
            self.outsets[1] = self.cost;
            return cx.spend(PASS_WORK + self.pushes.len() as u64);
        };
        let (progress, found) = cx.aside(&mut **search);
        if let Some((cost, pushes)) = found.filter(|&(cost, _)| cost < self.outsets[1]) {
            self.take_up(facts, cost, pushes)?;
        }
        if progress? == Progress::Complete {
            if self.gains_little(facts, 1) {
                self.width += facts.params.vicinity_widening;
            }
            self.search = None;
            // Nothing learnt from a finished pass would be of use to it.
            cx.report.lessons.samples.clear();
        }
        Ok(())
    }

    fn gains_little(&self, facts: &Facts<W>, track: usize) -> bool {
        self.outsets[track] - self.cost <= self.outsets[track] / facts.params.little_gain
    }

    pub fn threads(&self) -> usize {
        self.search.as_ref().map_or(1, |search| search.threads())
    }
}
