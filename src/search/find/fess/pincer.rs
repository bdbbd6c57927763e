//! A pincer closes in from both ends by short searches, or *legs*. When a leg is stuck, the next sets
//! out from the other end and heads for where that one has been. The idea is that of James Kuffner and
//! Steven LaValle's RRT-Connect.
//!
//! A leg's best position often has a flaw that no rule sees. So the next heads for a position some
//! way before it, drawn by lot, and starts from the positions of its own side that are close to that.

use fastrand::Rng;

use super::{
    endings::Ending,
    score::Score,
    search::{Search, Step},
    shared::Env,
    task::Task,
    weights::Weights,
};
use crate::search::{
    board::{
        Backward, Bitboard, Board,
        Direction::{Left, Up},
        Forward, Side,
    },
    outcome::Limit,
};

/// The most states that are looked at for those near a target.
const SAMPLE: u32 = 8000;

/// One pincer after another. Later ones have more patience.
pub struct Pincers<const W: usize> {
    /// How many pincers have begun.
    count: u64,
    random: Rng,
    /// The leg at work, unless the next pincer is due.
    leg: Option<Search<W>>,
    /// The state in which the leg before it has ended.
    earlier: Option<u32>,
    /// The best score of any leg of this pincer, and how many legs since have failed to beat it.
    closest: (Score, u64),
    /// By side, whether some leg has seen all its positions.
    is_exhausted: [bool; 2],
}

impl<const W: usize> Pincers<W> {
    pub fn new(seed: u64) -> Self {
        let random = Rng::with_seed(seed);
        Self {
            count: 0,
            random,
            leg: None,
            earlier: None,
            closest: (Score::WORST, 0),
            is_exhausted: [false; 2],
        }
    }

    /// Tries one move, or starts a leg. The pincers are exhausted once legs have seen all the positions
    /// of both sides, since no other would find more.
    pub fn step(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let Some(leg) = &mut self.leg else { return self.begin(env).map(|()| Step::Taken) };
        let (step, params) = (leg.step(env)?, &env.cx.facts.params);
        let patience = if leg.spreads() { params.spread_patience } else { params.leg_patience };
        self.is_exhausted[leg.side] |= matches!(step, Step::Exhausted) && leg.tries_every_move();
        match step {
            Step::Taken if leg.idle() <= patience * self.count.isqrt() => Ok(step),
            Step::Exhausted if self.is_exhausted == [true; 2] => Ok(step),
            Step::Met(_) => Ok(step),
            _ => self.turn(env).map(|()| Step::Taken),
        }
    }

    /// Starts a pincer. Its first leg answers some earlier one, or spreads the boxes out, or heads for
    /// the other end of the level.
    fn begin(&mut self, env: &mut Env<W>) -> Result<(), Limit> {
        let (random, params) = (&mut self.random, &env.cx.facts.params);
        (self.count, self.earlier, self.closest) = (self.count + 1, None, (Score::WORST, 0));
        if random.u64(..100) < params.resume_percent
            && let Some(ending) = env.shared.endings.draw(random)
        {
            self.closest.0 = ending.score;
            return self.answer(env, ending, params.back_off_percent);
        }
        let (board, spreads) = (env.cx.board(), random.u64(..100) < params.spread_percent);
        let odds =
            board.origin.map(|boxes| if spreads { crowding(board, boxes).pow(2) } else { 1 });
        let is_forward = random.u64(..odds[Forward] + odds[Backward]) < odds[Forward];
        let side = if is_forward { Forward } else { Backward };
        let (task, weights) = match spreads {
            true => (Task::spreading(board, side), Weights::spreading(random)),
            false => (
                Task::reaching(&mut env.cx, side, board.targets(side))?,
                Weights::drawn(random, params, env.shared.guidance.is_some()),
            ),
        };
        self.leg = Some(Search::new(env, side, task, weights)?);
        Ok(())
    }

    /// Ends the leg and starts the next, unless too many have gained nothing.
    fn turn(&mut self, env: &mut Env<W>) -> Result<(), Limit> {
        let (Some(leg), params) = (self.leg.take(), &env.cx.facts.params) else { return Ok(()) };
        let (has_spread, ending) = (leg.spreads(), leg.end(env));
        if has_spread {
            return self.answer(env, ending, 0);
        }
        let (score, failures) = self.closest;
        let is_gain = ending.score.cell() < score.cell();
        self.closest = if is_gain { (ending.score, 0) } else { (score, failures + 1) };
        if self.closest.1 < params.failed_legs {
            self.answer(env, ending, params.back_off_percent)
        } else {
            Ok(())
        }
    }

    /// Starts the leg that heads for a state up to so many `percent` of the way back from `ending`.
    fn answer(&mut self, env: &mut Env<W>, ending: Ending, percent: u64) -> Result<(), Limit> {
        let (random, params, side) =
            (&mut self.random, &env.cx.facts.params, ending.side.opposite());
        let boxes = env.shared.states.get(back_off(env, random, ending.state, percent)).key;
        let task = Task::reaching(&mut env.cx, side, boxes)?;
        let weights = Weights::drawn(random, params, env.shared.guidance.is_some());
        let leg = self.leg.insert(Search::new(env, side, task, weights)?);

        // It also sets out from the way to its own side's last ending, and from near its target.
        let line = self
            .earlier
            .replace(ending.state)
            .into_iter()
            .flat_map(|it| env.shared.states.line(it));
        let spaced = (1_u32..).zip(line).filter(|(back, _)| back.is_power_of_two());
        let mut roots: Vec<_> = spaced.map(|(_, state)| state).collect();
        for state in nearest(env, random, side, boxes)? {
            roots.push(back_off(env, random, state, params.root_back_off_percent));
        }
        roots.into_iter().try_for_each(|root| leg.adopt(env, root))
    }

    /// Ends the pincer at once, which frees its memory.
    pub fn abandon(&mut self, env: &mut Env<W>) {
        if let Some(leg) = self.leg.take() {
            leg.end(env);
        }
    }
}

/// How closely `boxes` stand together. It pays to spread those of the end at which they do.
fn crowding<const W: usize>(board: &Board<W>, boxes: Bitboard<W>) -> u64 {
    let pairs = [Left, Up].map(|it| (boxes & board.floor.step(boxes, it)).len());
    (1 + boxes.len() / 8 + pairs[0] + pairs[1]) as u64
}

/// A state on the line to `state`, up to so many `percent` of the way back.
fn back_off<const W: usize>(env: &Env<W>, random: &mut Rng, state: u32, percent: u64) -> u32 {
    let mut line = env.shared.states.line(state);
    let moves = line.clone().count() as u64 - 1;
    line.nth(random.u64(..=moves * percent / 100) as usize).unwrap_or(state)
}

/// A few states of `side` that have their boxes on many of `squares`.
fn nearest<const W: usize>(
    env: &mut Env<W>,
    random: &mut Rng,
    side: Side,
    squares: Bitboard<W>,
) -> Result<Vec<u32>, Limit> {
    let (states, wanted) = (&env.shared.states, env.cx.facts.params.near_roots as usize);
    let step = states.count() / SAMPLE + 1;
    let mut found = Vec::new();
    for state in (1 + random.u32(..step)..states.count()).step_by(step as usize) {
        let node = states.get(state);
        if node.data.cost == side.index() as u32 && node.data.parent != 0 {
            found.push((2 * ({ node.key } - squares).len() as u32 + random.u32(..4), state));
        }
    }
    env.cx.spend(u64::from(states.count() / step) / 8)?;
    if wanted < found.len() {
        found.select_nth_unstable(wanted);
        found.truncate(wanted);
    }
    found.sort_unstable();
    Ok(found.into_iter().map(|(_, state)| state).collect())
}
