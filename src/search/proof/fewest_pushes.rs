//! The bidirectional search for the fewest pushes, in the service of another objective.
//!
//! It gets much further than one that counts steps, and on small crowded levels further than FESS.
//! If it runs out of positions, the level has no solution for any objective.

use super::bidirectional::Bidirectional;
use crate::search::{
    engine::{Argument, Costs, Engine, Progress},
    options::Objective,
    outcome::Limit,
    proof::{Context, Facts},
};

/// Works only while no solution is known, and retires at the first.
pub struct FewestPushes<const W: usize>(Bidirectional<W>);

impl<const W: usize> FewestPushes<W> {
    pub fn new(facts: &Facts<W>) -> Result<Self, Limit> {
        Ok(Self(Bidirectional::new(facts, Costs::of(Objective::Pushes))?))
    }
}

impl<const W: usize> Engine<Facts<W>> for FewestPushes<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        debug_assert_eq!(cx.facts.upper, u64::MAX);
        let (progress, found) = cx.aside(&mut self.0);
        let Some((_, pushes)) = found else { return progress };
        cx.offer(cx.facts.cost(&pushes), &pushes);
        Ok(Progress::Retired)
    }

    fn argument(&self, facts: &Facts<W>) -> Option<Argument> {
        self.0.argument(facts)
    }

    fn threads(&self) -> usize {
        self.0.threads()
    }
}
