//! One strategy at work: two searches from opposite ends. The first phase finds out how the level
//! should end, and the second heads for what the first has found.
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
    strategies::{FirstPhase, Strategy},
    task::Task,
    weights::{Weights, chance},
};
use crate::search::{
    board::{Bitboard, Side},
    outcome::Limit,
};

pub struct Phases<const W: usize> {
    pub strategy: Strategy,
    /// Nodes of work.
    pub spent: u64,
    /// How often it has started, each time with other ties.
    attempt: u64,
    first: Option<Search<W>>,
    second: Option<Search<W>>,
    /// The first phase's score that the second is working from, and its nodes until then.
    handover: (Score, u64),
    /// When alternating: the best score of any search, and how many since have failed to beat it.
    closest: (Score, u64),
    /// The state that the second phase is heading for, or 0.
    target: u32,
}

impl<const W: usize> Phases<W> {
    pub fn new(strategy: Strategy) -> Self {
        let (handover, closest) = ((Score::WORST, 0), (Score::WORST, 0));
        Self {
            strategy,
            spent: 0,
            attempt: 0,
            first: None,
            second: None,
            handover,
            closest,
            target: 0,
        }
    }

    /// Tries one move, or starts a search.
    pub fn step(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let (before, ratio) = (env.cx.meter.used(), env.cx.facts.params.second_phase_ratio);
        let second_spent = self.second.as_ref().map_or(u64::MAX, |second| second.spent);
        let step = match (&self.first, &self.second) {
            (Some(first), _) if ratio * (first.spent - self.handover.1) < second_spent => {
                self.step_first(env)
            }
            (_, Some(_)) => self.step_second(env),
            _ => self.start(env).map(|()| Step::Taken),
        };
        self.spent += (env.cx.meter.used() - before).max(1);
        step
    }

    /// `weights` with the ties of this attempt.
    fn seeded(&self, weights: Weights) -> Weights {
        Weights { seed: weights.seed + 100 * (self.attempt - 1), ..weights }
    }

    fn start(&mut self, env: &mut Env<W>) -> Result<(), Limit> {
        let attempt = self.attempt + 1;
        *self =
            Self { spent: self.spent, attempt, ..Self::new(self.strategy.for_attempt(attempt)) };
        let (side, weights) =
            (self.strategy.side.opposite(), self.seeded(self.strategy.first_weights));
        let task = match self.strategy.first {
            FirstPhase::None => {
                return self.head_for(env, side.opposite(), env.cx.board().origin[side]);
            }
            FirstPhase::Unpack => {
                let remoteness = &env.shared.geography[side.opposite()].distances;
                let anchor = (weights.seed > 0).then(|| chance(weights.seed, 0));
                Task::Unpack(Sinks::new(&mut env.cx, side, remoteness, anchor)?)
            }
            FirstPhase::Spread => Task::Spread,
        };
        self.first = Some(Search::new(env, side, task, weights)?);
        Ok(())
    }

    fn step_first(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let Some(first) = &mut self.first else { return Ok(Step::Taken) };
        let step = first.step(env)?;
        let is_done = matches!(step, Step::Exhausted) || first.best.score.part(0) == 0;
        // The second phase restarts for better news, but only as often as the first's work doubles.
        let (handed_over, then) = self.handover;
        if first.best.score.leading(2) < handed_over.leading(2)
            && (is_done || first.spent >= env.cx.facts.params.head_start.max(2 * then))
        {
            self.handover = (first.best.score, first.spent);
            if self.strategy.first == FirstPhase::Unpack {
                let (path, is_whole) = (first.best_path(), first.best.score.part(0) == 0);
                self.follow_plan(env, path, is_whole)?;
            } else {
                self.target = first.best_state();
                self.head_for(env, self.strategy.side, env.shared.states.get(self.target).key)?;
            }
        }
        self.first.take_if(|_| is_done);
        Ok(if let Step::Met(_) = step { step } else { Step::Taken })
    }

    fn step_second(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let Some(second) = &mut self.second else { return Ok(Step::Taken) };
        let (params, is_random) = (&env.cx.facts.params, self.strategy.random.is_some());
        let step = second.step(env)?;
        let idle = second.spent - second.best.spent;
        // Later attempts get longer.
        let (stretch, patience) = match is_random {
            true => (self.attempt.isqrt(), params.random_patience),
            false => (self.attempt, params.patience),
        };
        match step {
            Step::Exhausted if is_random => (self.first, self.second) = (None, None),
            Step::Exhausted | Step::Met(_) => return Ok(step),
            _ if self.strategy.alternates
                && idle > params.alternate_patience.saturating_mul(stretch) =>
            {
                self.change_sides(env)?
            }
            _ if idle > patience.saturating_mul(stretch) => {
                (self.first, self.second) = (None, None)
            }
            _ => {}
        }
        Ok(Step::Taken)
    }

    /// Lets the other side head for the best position of the second phase, which is stuck. After
    /// two such changes without a gain, the attempt ends.
    fn change_sides(&mut self, env: &mut Env<W>) -> Result<(), Limit> {
        self.first = None;
        let stuck = self.second.take().map(|it| (it.side, it.best.score, it.best_state()));
        let Some((side, score, state)) = stuck else { return Ok(()) };
        let (closest, failures) = self.closest;
        self.closest = if score.leading(2) < closest.leading(2) {
            (score, 0)
        } else {
            (closest, failures + 1)
        };
        if self.closest.1 >= 2 {
            return Ok(());
        }
        self.head_for(env, side.opposite(), env.shared.states.get(state).key)?;
        let earlier = std::mem::replace(&mut self.target, state);
        self.second.as_mut().filter(|_| earlier != 0).map_or(Ok(()), |it| it.adopt(env, earlier))
    }

    /// Starts the second phase on the plan that undoes `path`. Unless that `is_whole`, it begins
    /// with some boxes in place.
    fn follow_plan(
        &mut self,
        env: &mut Env<W>,
        mut path: Vec<MacroMove>,
        is_whole: bool,
    ) -> Result<(), Limit> {
        let (cx, side) = (&mut env.cx, self.strategy.side);
        self.second = None;
        drop_detours(cx, side.opposite(), &mut path)?;
        let (plan, floor) = (PackingPlan::undoing(cx, side, &path)?, &cx.board().floor);
        let vanished = path.iter().filter(|step| step.vanishes()).map(|step| step.to(floor));
        let wanted: Vec<_> = plan.outset().into_iter().chain(vanished).collect();
        let distance = (!is_whole).then(|| MatchingDistance::new(cx, side, &wanted)).transpose()?;
        self.start_second(env, side, Task::Follow(plan, distance))
    }

    /// Starts a second phase on `side` that is to get the boxes onto `squares`.
    fn head_for(
        &mut self,
        env: &mut Env<W>,
        side: Side,
        squares: Bitboard<W>,
    ) -> Result<(), Limit> {
        self.second = None;
        let wanted: Vec<_> = squares.into_iter().collect();
        let distance = MatchingDistance::new(&mut env.cx, side, &wanted)?;
        let plan = PackingPlan::reaching(squares, &env.cx.facts.memory)?;
        self.start_second(env, side, Task::Follow(plan, Some(distance)))
    }

    fn start_second(&mut self, env: &mut Env<W>, side: Side, task: Task<W>) -> Result<(), Limit> {
        self.second =
            Some(Search::new(env, side, task, self.seeded(self.strategy.second_weights))?);
        Ok(())
    }
}
