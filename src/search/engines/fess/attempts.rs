//! One strategy at work: attempt after attempt, each with other ties, and later ones longer.

use fastrand::Rng;

use super::{
    phases::Phases,
    pincer::Pincer,
    search::{Search, Step},
    shared::Env,
    strategies::{Method, Strategy},
};
use crate::search::outcome::Limit;

enum Attempt<const W: usize> {
    Phases(Box<Phases<W>>),
    Pincer(Box<Pincer<W>>),
}

pub struct Attempts<const W: usize> {
    pub strategy: Strategy,
    /// Nodes of work.
    pub spent: u64,
    /// How many have begun.
    count: u64,
    random: Rng,
    current: Option<Attempt<W>>,
}

impl<const W: usize> Attempts<W> {
    pub fn new(strategy: Strategy, seed: u64) -> Self {
        Self { strategy, spent: 0, count: 0, random: Rng::with_seed(seed), current: None }
    }

    /// Tries one move, or starts a search. Only a fixed strategy is ever exhausted.
    pub fn step(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let before = env.cx.meter.used();
        let step = self.advance(env);
        self.spent += (env.cx.meter.used() - before).max(1);
        step
    }

    fn advance(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let (step, search) = match &mut self.current {
            Some(Attempt::Phases(phases)) => (phases.step(env)?, phases.second.as_ref()),
            Some(Attempt::Pincer(pincer)) => (pincer.leg.step(env)?, Some(&pincer.leg)),
            None => return self.begin(env).map(|()| Step::Taken),
        };
        let (params, idle) = (&env.cx.facts.params, search.map_or(0, Search::idle));
        let (patience, stretch) = match self.strategy.method {
            Method::Fixed(_) => (params.patience, self.count),
            Method::Packing => (params.random_patience, self.count.isqrt()),
            Method::Pincer => (params.leg_patience, self.count.isqrt()),
        };
        match step {
            Step::Taken if idle <= patience.saturating_mul(stretch) => Ok(step),
            Step::Exhausted if self.strategy.is_fixed() => Ok(step),
            Step::Met(_) => Ok(step),
            _ => self.move_on(env).map(|()| Step::Taken),
        }
    }

    fn begin(&mut self, env: &mut Env<W>) -> Result<(), Limit> {
        let (method, random) = (self.strategy.method, &mut self.random);
        self.count += 1;
        let resumes = matches!(method, Method::Pincer)
            && random.u64(..100) < env.cx.facts.params.resume_percent;
        self.current = Some(match resumes.then(|| env.shared.endings.draw(random)).flatten() {
            Some(ending) => Attempt::Pincer(Box::new(Pincer::new(env, random, ending, None)?)),
            None => Attempt::Phases(Box::new(Phases::new(env, method.setup(self.count, random))?)),
        });
        Ok(())
    }

    /// Ends a search that is stuck. A pincer goes on from there.
    fn move_on(&mut self, env: &mut Env<W>) -> Result<(), Limit> {
        let pincer = match self.current.take() {
            Some(Attempt::Pincer(pincer)) => pincer.turn(env, &mut self.random)?,
            Some(Attempt::Phases(mut phases)) => {
                let (ending, target) = (phases.second.take().map(|it| it.end(env)), phases.target);
                drop(phases);
                let ending = ending.filter(|_| matches!(self.strategy.method, Method::Pincer));
                ending.map(|it| Pincer::new(env, &mut self.random, it, target)).transpose()?
            }
            None => None,
        };
        self.current = pincer.map(|it| Attempt::Pincer(Box::new(it)));
        Ok(())
    }

    /// Ends the attempt at once, which frees its memory.
    pub fn abandon(&mut self, env: &mut Env<W>) {
        let search = match self.current.take() {
            Some(Attempt::Phases(phases)) => phases.second,
            Some(Attempt::Pincer(pincer)) => Some(pincer.leg),
            None => None,
        };
        if let Some(search) = search {
            search.end(env);
        }
    }
}
