//! Two searches from opposite ends. The first phase finds out how the level should end, and the
//! second heads for what the first has found.
//!
//! They overlap. The first goes on beside the second, which restarts when there is better news.

use super::{
    distance::MatchingDistance,
    moves::MacroMove,
    plan::{PackingPlan, drop_detours},
    score::Score,
    search::{Search, Step},
    shared::Env,
    sinks::Sinks,
    strategies::{FirstPhase, Setup},
    task::Task,
    weights::chance,
};
use crate::search::outcome::Limit;

pub struct Phases<const W: usize> {
    setup: Setup,
    first: Option<Search<W>>,
    pub second: Option<Search<W>>,
    /// The first phase's score that the second is working from, and its nodes until then.
    handover: (Score, u64),
    /// The state that the second phase is heading for, if the first has found one.
    pub target: Option<u32>,
}

impl<const W: usize> Phases<W> {
    pub fn new(env: &mut Env<W>, setup: Setup) -> Result<Self, Limit> {
        let (side, weights) = (setup.side.opposite(), setup.first_weights);
        let (mut first, mut second) = (None, None);
        match setup.first {
            FirstPhase::None => {
                let task = Task::reaching(&mut env.cx, setup.side, None)?;
                second = Some(Search::new(env, setup.side, task, setup.second_weights)?);
            }
            FirstPhase::Unpack => {
                let remoteness = &env.shared.geography[setup.side].distances;
                let anchor = (weights.seed > 0).then(|| chance(weights.seed, 0));
                let task = Task::Unpack(Sinks::new(&mut env.cx, side, remoteness, anchor)?);
                first = Some(Search::new(env, side, task, weights)?);
            }
            FirstPhase::Spread => first = Some(Search::new(env, side, Task::Spread, weights)?),
        }
        Ok(Self { setup, first, second, handover: (Score::WORST, 0), target: None })
    }

    /// Tries one move.
    pub fn step(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let ratio = env.cx.facts.params.second_phase_ratio;
        let second_spent = self.second.as_ref().map_or(u64::MAX, |second| second.spent);
        match (&self.first, &mut self.second) {
            (Some(first), _) if ratio * (first.spent - self.handover.1) < second_spent => {
                self.step_first(env)
            }
            (_, Some(second)) => second.step(env),
            _ => Ok(Step::Exhausted),
        }
    }

    fn step_first(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let Some(first) = &mut self.first else { return Ok(Step::Taken) };
        let (step, side) = (first.step(env)?, self.setup.side);
        let is_whole = first.best.score.part(0) == 0;
        let is_done = matches!(step, Step::Exhausted) || is_whole;
        // The second phase restarts for better news, but only as often as the first's work doubles.
        let (handed_over, then) = self.handover;
        if first.best.score.leading(2) < handed_over.leading(2)
            && (is_done || first.spent >= env.cx.facts.params.head_start.max(2 * then))
        {
            (self.handover, self.second) = ((first.best.score, first.spent), None);
            let task = if self.setup.first == FirstPhase::Unpack {
                let path = first.best_path();
                self.undoing(env, path, is_whole)?
            } else {
                self.target = Some(first.best_state());
                let boxes = env.shared.states.get(first.best_state()).key;
                Task::reaching(&mut env.cx, side, Some(boxes))?
            };
            self.second = Some(Search::new(env, side, task, self.setup.second_weights)?);
        }
        self.first.take_if(|_| is_done);
        Ok(if let Step::Met(_) = step { step } else { Step::Taken })
    }

    /// The task of following the plan that undoes `path`. Unless that `is_whole`, the plan begins
    /// with some boxes in place.
    fn undoing(
        &self,
        env: &mut Env<W>,
        mut path: Vec<MacroMove>,
        is_whole: bool,
    ) -> Result<Task<W>, Limit> {
        let (cx, side) = (&mut env.cx, self.setup.side);
        drop_detours(cx, side.opposite(), &mut path)?;
        let (plan, floor) = (PackingPlan::undoing(cx, side, &path)?, &cx.board().floor);
        let vanished = path.iter().filter(|step| step.vanishes()).map(|step| step.to(floor));
        let wanted: Vec<_> = plan.outset().into_iter().chain(vanished).collect();
        let distance = (!is_whole).then(|| MatchingDistance::new(cx, side, &wanted)).transpose()?;
        Ok(Task::Follow(plan, distance))
    }
}
