//! Looks for any solution by feature-space search: the FESS algorithm of Yaron Shoham and Jonathan
//! Schaeffer, from their solver Festival. It proves nothing, and never says that there is none.
//!
//! A worker runs one [`pincer`] after another, each of many short [searches](search) over macro moves
//! from opposite ends. All file their positions in one table, so the level is solved as soon as any
//! comes to a position that the other side has reached.

mod candidates;
mod cells;
pub mod choices;
mod distance;
mod endings;
mod guidance;
mod moves;
mod obstacles;
mod pincer;
mod ring;
mod score;
mod search;
mod shared;
mod task;
#[cfg(test)]
mod tests;
mod tree;
mod weights;

use self::{
    pincer::Pincers,
    search::Step,
    shared::{Env, Shared},
};
use crate::search::{
    engine::{Engine, Progress},
    outcome::Limit,
    proof::{Context, Facts},
};

/// With room for fewer positions than this, there is no sense in going on.
const FEWEST_STATES: u32 = 4096;

/// One worker. Workers share only the deadlocks that they learn.
pub struct Fess<const W: usize> {
    /// The tables are made in the first slice, so that workers make theirs side by side.
    shared: Option<Shared<W>>,
    pincers: Pincers<W>,
}

impl<const W: usize> Fess<W> {
    pub fn new(seed: u64) -> Self {
        Self { shared: None, pincers: Pincers::new(seed) }
    }

    fn work(pincers: &mut Pincers<W>, env: &mut Env<W>) -> Result<Progress, Limit> {
        while env.cx.may_go_on() {
            match pincers.step(env)? {
                Step::Taken => continue,
                Step::Exhausted => {}
                Step::Met(pushes) => env.cx.offer(env.cx.facts.cost(&pushes), &pushes),
            }
            return Ok(Progress::Retired);
        }
        Ok(Progress::Paused)
    }
}

impl<const W: usize> Engine<Facts<W>> for Fess<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let shared = match &mut self.shared {
            Some(shared) => shared,
            empty => empty.insert(Shared::new(cx)?),
        };
        let facts = cx.facts;
        let env = &mut Env { cx: Context { facts, meter: cx.meter, report: cx.report }, shared };
        let progress = Self::work(&mut self.pincers, env);
        let may_forget = facts.has_limit && env.shared.states.count() >= FEWEST_STATES;
        if progress != Err(Limit::Memory) || !may_forget {
            return progress;
        }
        self.pincers.abandon(env);
        self.shared = self.shared.take().map(|shared| shared.forget(cx)).transpose()?;
        Ok(Progress::Paused)
    }
}
