//! Looks for any solution by feature-space search: the FESS algorithm of Yaron Shoham and Jonathan
//! Schaeffer, from their solver Festival. It proves nothing, and never says that there is none.
//!
//! The engine runs a set of [`strategies`] by turns. Each has two [`phases`], which are
//! [searches](search) over macro moves from opposite ends. All file their positions in one table,
//! so the level is solved as soon as any comes to a position that the other side has reached.

mod advisors;
mod candidates;
mod cells;
mod distance;
mod geography;
mod max_matching;
mod moves;
mod phases;
mod plan;
mod random;
mod score;
mod search;
mod shared;
mod sinks;
pub mod strategies;
mod task;
mod weights;

use self::{
    phases::Phases,
    search::Step,
    shared::{Env, Shared},
    strategies::Strategy,
};
use crate::search::{
    engine::{Context, Engine, Progress},
    outcome::Limit,
    params::Params,
};

pub struct Fess<const W: usize> {
    /// Made in the first slice.
    shared: Option<Shared<W>>,
    /// One for each strategy that has moves left.
    running: Vec<Phases<W>>,
}

impl<const W: usize> Fess<W> {
    /// With those of `set` that are switched on.
    pub fn new(set: &[Strategy], params: &Params) -> Self {
        let wanted = set.iter().filter(|strategy| (strategy.share)(params) > 0);
        Self { shared: None, running: wanted.map(|&strategy| Phases::new(strategy)).collect() }
    }
}

impl<const W: usize> Engine<W> for Fess<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let shared = match &mut self.shared {
            Some(shared) => shared,
            empty => empty.insert(Shared::new(cx)?),
        };
        let (facts, params) = (cx.facts, &cx.facts.params);
        let env = &mut Env { cx: Context { facts, meter: cx.meter, report: cx.report }, shared };
        while env.cx.may_go_on() {
            let slices =
                |it: &Phases<W>| it.spent / (it.strategy.share)(params) / params.strategy_slice;
            let Some(at) = (0..self.running.len()).min_by_key(|&at| slices(&self.running[at]))
            else {
                return Ok(Progress::Retired);
            };
            let (name, before) = (self.running[at].strategy.name, env.cx.meter.used());
            let step = self.running[at].step(env);
            env.cx.report.credit(name, env.cx.meter.used() - before);
            match step? {
                Step::Taken => {}
                Step::Exhausted => {
                    self.running.remove(at);
                    // Random strategies would restart for ever, though there may be no solution.
                    if self.running.iter().all(|it| it.strategy.random.is_some()) {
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
