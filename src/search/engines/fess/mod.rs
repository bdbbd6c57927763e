//! Looks for any solution by feature-space search: the FESS algorithm of Yaron Shoham and Jonathan
//! Schaeffer, from their solver Festival. It proves nothing, and never says that there is none.
//!
//! The engine runs a set of [`strategies`] by turns. Each makes [`attempts`] of two [`phases`] or
//! of a [`pincer`]'s many legs, which are [searches](search) over macro moves from opposite ends.
//! All file their positions in one table, so the level is solved as soon as any comes to a position
//! that the other side has reached.

mod advisors;
mod attempts;
mod candidates;
mod cells;
mod distance;
mod endings;
mod geography;
mod jams;
mod max_matching;
mod moves;
mod novelty;
mod obstacles;
mod phases;
mod pincer;
mod plan;
mod random;
mod ring;
mod score;
mod search;
mod shared;
mod sinks;
pub mod strategies;
mod task;
#[cfg(test)]
mod tests;
mod tree;
mod weights;

use self::{
    attempts::Attempts,
    search::Step,
    shared::{Env, Shared},
    strategies::Strategy,
};
use crate::search::{
    engine::{Context, Engine, Progress},
    outcome::Limit,
    params::Params,
};

/// With room for fewer positions than this, there is no sense in going on.
const FEWEST_STATES: u32 = 4096;

pub struct Fess<const W: usize> {
    /// Made in the first slice.
    shared: Option<Shared<W>>,
    /// One for each strategy that has moves left.
    running: Vec<Attempts<W>>,
}

impl<const W: usize> Fess<W> {
    /// With those of `set` that are switched on. Engines with another `seed` draw other lots.
    pub fn new(set: &[Strategy], seed: u64, params: &Params) -> Self {
        let wanted = set.iter().filter(|strategy| (strategy.share)(params) > 0);
        let seeds = (params.fess_seed << 16 | seed << 8)..;
        let running = wanted.zip(seeds).map(|(&it, seed)| Attempts::new(it, seed)).collect();
        Self { shared: None, running }
    }

    /// Lets the strategies take turns.
    fn work(running: &mut Vec<Attempts<W>>, env: &mut Env<W>) -> Result<Progress, Limit> {
        let (facts, params) = (env.cx.facts, &env.cx.facts.params);
        while env.cx.may_go_on() {
            let turn = |it: &Attempts<W>| (it.strategy.share)(params) * params.strategy_slice;
            let turns = |it: &Attempts<W>| it.spent / turn(it);
            let Some(at) = (0..running.len()).min_by_key(|&at| turns(&running[at])) else {
                return Ok(Progress::Retired);
            };
            let (attempts, before) = (&mut running[at], env.cx.meter.used());
            let (name, end) = (attempts.strategy.name, (turns(attempts) + 1) * turn(attempts));
            let mut step = attempts.step(env);
            while matches!(step, Ok(Step::Taken)) && attempts.spent < end && env.cx.may_go_on() {
                step = attempts.step(env);
            }
            env.cx.report.credit(name, env.cx.meter.used() - before);
            match step? {
                Step::Taken => {}
                Step::Exhausted => {
                    running.remove(at);
                    // The others would restart for ever, though there may be no solution.
                    if !running.iter().any(|it| it.strategy.is_fixed()) {
                        return Ok(Progress::Retired);
                    }
                }
                Step::Met(pushes) => {
                    env.cx.report.offer(facts.cost(&pushes), pushes, Some(name));
                    return Ok(Progress::Retired);
                }
            }
        }
        Ok(Progress::Paused)
    }
}

impl<const W: usize> Engine<W> for Fess<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let shared = match &mut self.shared {
            Some(shared) => shared,
            empty => empty.insert(Shared::new(cx)?),
        };
        let facts = cx.facts;
        let env = &mut Env { cx: Context { facts, meter: cx.meter, report: cx.report }, shared };
        let progress = Self::work(&mut self.running, env);
        let may_forget = facts.params.forget && facts.has_limit;
        if progress != Err(Limit::Memory)
            || !may_forget
            || env.shared.states.count() < FEWEST_STATES
        {
            return progress;
        }
        self.running.iter_mut().for_each(|attempts| attempts.abandon(env));
        self.shared = self.shared.take().map(|shared| shared.forget(cx)).transpose()?;
        Ok(Progress::Paused)
    }
}
