//! Closes in from both ends by short searches, or *legs*. When a leg is stuck, the next sets out
//! from the other end and heads for where that one has been. The idea is that of James Kuffner and
//! Steven LaValle's RRT-Connect.
//!
//! A leg's best position often has a flaw that no rule sees. So the next heads for a position some
//! way before it, drawn by lot, and starts from the positions of its own side that are close to that.

use fastrand::Rng;

use super::{
    endings::Ending, random::leg_weights, score::Score, search::Search, shared::Env, task::Task,
};
use crate::search::{
    board::{Bitboard, Side},
    outcome::Limit,
};

/// The most states that are looked at for those near a target.
const SAMPLE: u32 = 8000;

pub struct Pincer<const W: usize> {
    pub leg: Search<W>,
    /// Where the leg before has ended.
    earlier: u32,
    /// The best score of any leg, and how many since have failed to beat it.
    closest: (Score, u64),
}

impl<const W: usize> Pincer<W> {
    /// Goes on from the `ending` of a search, which was heading for the state `target`.
    pub fn new(
        env: &mut Env<W>,
        random: &mut Rng,
        ending: Ending,
        target: Option<u32>,
    ) -> Result<Self, Limit> {
        let leg = answer(env, random, ending, target)?;
        Ok(Self { leg, earlier: ending.state, closest: (ending.score, 0) })
    }

    /// Ends the leg and starts the next, unless too many have gained nothing.
    pub fn turn(self, env: &mut Env<W>, random: &mut Rng) -> Result<Option<Self>, Limit> {
        let Self { leg, earlier, closest: (score, failures) } = self;
        let ending = leg.end(env);
        let is_gain = ending.score.leading(2) < score.leading(2);
        let closest = if is_gain { (ending.score, 0) } else { (score, failures + 1) };
        if closest.1 >= env.cx.facts.params.failed_legs {
            return Ok(None);
        }
        Ok(Some(Self { closest, ..Self::new(env, random, ending, Some(earlier))? }))
    }
}

/// The leg that heads for the line to `ending`. It may go on from the line to the state `own`.
fn answer<const W: usize>(
    env: &mut Env<W>,
    random: &mut Rng,
    ending: Ending,
    own: Option<u32>,
) -> Result<Search<W>, Limit> {
    let (params, side) = (&env.cx.facts.params, ending.side.opposite());
    let target = back_off(env, random, ending.state, params.back_off_percent);
    let boxes = env.shared.states.get(target).key;
    let task = Task::reaching(&mut env.cx, side, Some(boxes))?;
    let mut leg = Search::new(env, side, task, leg_weights(random))?;

    let line = own.iter().filter(|_| params.own_line).flat_map(|&it| env.shared.states.line(it));
    let spaced = (1_u32..).zip(line).filter(|(back, _)| back.is_power_of_two());
    let mut roots: Vec<_> = spaced.map(|(_, state)| state).collect();
    for state in nearest(env, random, side, boxes)? {
        roots.push(back_off(env, random, state, params.root_back_off_percent));
    }
    for root in roots {
        leg.adopt(env, root)?;
    }
    Ok(leg)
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
