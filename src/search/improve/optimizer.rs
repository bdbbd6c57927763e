//! The engine that polishes the best solution known, whichever engine has found it.

use super::{polish::Polish, step_counts::StepCounts};
use crate::search::{
    engine::{Engine, Progress},
    outcome::Limit,
    proof::{Context, Facts},
};

pub struct Optimizer<const W: usize> {
    polish: Polish<W>,
    counts: StepCounts<W>,
}

impl<const W: usize> Optimizer<W> {
    pub fn new(facts: &Facts<W>) -> Result<Self, Limit> {
        Ok(Self {
            polish: Polish::new(facts, facts.best.clone(), 0)?,
            counts: StepCounts::new(facts)?,
        })
    }
}

impl<const W: usize> Engine<Facts<W>> for Optimizer<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (Self { polish, counts }, facts) = (self, cx.facts);
        match polish.cost.saturating_sub(facts.upper) {
            0 => {}
            gain if gain <= polish.cost / facts.params.little_gain => {
                polish.take_up(facts, facts.upper, facts.best.clone())?
            }
            _ => *polish = Polish::new(facts, facts.best.clone(), facts.upper)?,
        }
        while cx.may_go_on() {
            if polish.advance(cx, counts)? == Progress::Retired {
                return Ok(Progress::Retired);
            }
        }
        Ok(Progress::Paused)
    }

    fn threads(&self) -> usize {
        self.polish.threads()
    }
}
