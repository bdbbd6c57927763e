//! Two strands from opposite ends: a scout that finds out how the level should end, and a
//! follower that heads for what the scout has found.

use super::{
    aim::Aim,
    compass::Compass,
    ground::Ground,
    plan::{Plan, drop_detours},
    sinks::Sinks,
    strand::{Step, Strand},
    style::{Score, Style, chance},
    tactics::{Scouting, Tactic},
};
use crate::search::{Limit, bits::Bits, engine::Facts, memory::Memory, meter::Meter};

/// The nodes that a scout gets before there is a follower.
const HEAD_START: u64 = 60_000;
/// The follower's nodes for each of the scout's.
const FOLLOWER_SHARE: u64 = 3;
/// The nodes that a follower in a duel may go without improving, at first.
const STALL: u64 = 50_000;
/// The nodes that any other follower may, before its team starts afresh with other ties.
const PATIENCE: u64 = 2_000_000;
/// As that, for a wild team.
const WILD_PATIENCE: u64 = 150_000;

pub(super) struct Team<'a, const W: usize> {
    pub tactic: Tactic,
    pub spent: u64,
    /// How often it has started afresh.
    attempt: u64,
    scout: Option<Strand<'a, W>>,
    follower: Option<Strand<'a, W>>,
    /// The scout's score that the follower is working from, and the scout's nodes until then.
    briefing: (Score, u64),
    /// In a duel: the best score of any follower, and how many since have failed to beat it.
    closest: (Score, u64),
    /// The state that the follower is heading for, or 0.
    anchor: u32,
    memory: Memory<'a>,
}

impl<'a, const W: usize> Team<'a, W> {
    pub fn new(tactic: Tactic, memory: Memory<'a>) -> Self {
        let (briefing, closest) = ((Score::WORST, 0), (Score::WORST, 0));
        Self {
            tactic,
            spent: 0,
            attempt: 0,
            scout: None,
            follower: None,
            briefing,
            closest,
            anchor: 0,
            memory,
        }
    }

    /// Tries one move, or starts a strand.
    pub fn step(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<Step, Limit> {
        let before = meter.used();
        let followed = self.follower.as_ref().map_or(u64::MAX, |follower| follower.spent);
        let step = match (&self.scout, &self.follower) {
            (Some(scout), _) if FOLLOWER_SHARE * (scout.spent - self.briefing.1) < followed => {
                self.scout(facts, ground, meter)
            }
            (_, Some(_)) => self.follow(facts, ground, meter),
            _ => self.start(facts, ground, meter).map(|()| Step::Taken),
        };
        self.spent += (meter.used() - before).max(1);
        step
    }

    fn styled(&self, style: Style) -> Style {
        Style { seed: style.seed + 100 * (self.attempt - 1), ..style }
    }

    fn start(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        *self = Self {
            spent: self.spent,
            attempt: self.attempt + 1,
            ..Self::new(self.tactic.for_attempt(self.attempt + 1), self.memory)
        };
        let (board, way, style) =
            (&facts.board, self.tactic.way ^ 1, self.styled(self.tactic.scout));
        let remoteness = &ground.terrain[way ^ 1].distances;
        let aim = match self.tactic.scouting {
            Scouting::None => {
                return self.head_for(facts, ground, way ^ 1, board.origin[way], meter);
            }
            Scouting::Clear => Aim::Clear(Sinks::new(
                board,
                way,
                remoteness,
                (style.seed > 0).then(|| chance(style.seed, 0)),
                self.memory,
                meter,
            )?),
            Scouting::Spread => Aim::Spread,
        };
        self.scout = Some(Strand::new(facts, ground, (way, aim, style), self.memory, meter)?);
        Ok(())
    }

    fn scout(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<Step, Limit> {
        let Some(mut scout) = self.scout.take() else { return Ok(Step::Taken) };
        let step = scout.step(facts, ground, meter)?;
        let done = matches!(step, Step::Exhausted) || scout.best.score.part(0) == 0;
        // A follower starts afresh for better news, but only as often as the scout's work doubles.
        let (briefed, then) = self.briefing;
        if scout.best.score.leading(2) < briefed.leading(2)
            && (done || scout.spent >= HEAD_START.max(2 * then))
        {
            self.briefing = (scout.best.score, scout.spent);
            if self.tactic.scouting == Scouting::Clear {
                self.follow_plan(facts, ground, &scout, meter)?;
            } else {
                self.anchor = scout.best_state();
                self.head_for(
                    facts,
                    ground,
                    self.tactic.way,
                    ground.states.get(self.anchor).boxes,
                    meter,
                )?;
            }
        }
        self.scout = (!done).then_some(scout);
        Ok(if let Step::Met(_) = step { step } else { Step::Taken })
    }

    fn follow(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<Step, Limit> {
        let Some(follower) = &mut self.follower else { return Ok(Step::Taken) };
        let step = follower.step(facts, ground, meter)?;
        if matches!(step, Step::Exhausted) && self.tactic.wild.is_some() {
            (self.scout, self.follower) = (None, None);
            return Ok(Step::Taken);
        }
        if !matches!(step, Step::Taken) {
            return Ok(step);
        }
        let idle = follower.spent - follower.best.spent;
        let (way, score, state) = (follower.way, follower.best.score, follower.best_state());
        // Later attempts get longer.
        let (stretch, patience) = if self.tactic.wild.is_some() {
            (self.attempt.isqrt(), WILD_PATIENCE)
        } else {
            (self.attempt, PATIENCE)
        };
        if self.tactic.duel && idle > STALL * stretch {
            self.scout = None;
            self.closest = if score.leading(2) < self.closest.0.leading(2) {
                (score, 0)
            } else {
                (self.closest.0, self.closest.1 + 1)
            };
            self.follower = None;
            if self.closest.1 < 2 {
                self.head_for(facts, ground, way ^ 1, ground.states.get(state).boxes, meter)?;
                let earlier = std::mem::replace(&mut self.anchor, state);
                if let Some(follower) = self.follower.as_mut().filter(|_| earlier != 0) {
                    follower.adopt(facts, ground, earlier, meter)?;
                }
            }
        } else if idle > patience * stretch {
            (self.scout, self.follower) = (None, None);
        }
        Ok(Step::Taken)
    }

    /// Starts a follower on the plan that undoes the best path of `scout`.
    fn follow_plan(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        scout: &Strand<W>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (board, way, mut path) = (&facts.board, self.tactic.way, scout.best_path());
        self.follower = None;
        drop_detours(board, way ^ 1, &mut path, meter)?;
        let plan = Plan::undoing(board, way, &path, self.memory, meter)?;
        let vanished = path.iter().filter(|haul| haul.vanishes()).map(|haul| haul.to(&board.floor));
        let wanted: Vec<_> = plan.outset().into_iter().chain(vanished).collect();
        let compass = (scout.best.score.part(0) > 0)
            .then(|| Compass::new(board, way, &wanted, self.memory, meter))
            .transpose()?;
        let setting = (way, Aim::Follow(plan, compass), self.styled(self.tactic.follower));
        self.follower = Some(Strand::new(facts, ground, setting, self.memory, meter)?);
        Ok(())
    }

    /// Starts a follower of `way` that is to get the boxes onto `squares`.
    fn head_for(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        way: usize,
        squares: Bits<W>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        self.follower = None;
        let wanted: Vec<_> = squares.into_iter().collect();
        let compass = Compass::new(&facts.board, way, &wanted, self.memory, meter)?;
        let aim = Aim::Follow(Plan::reaching(squares, self.memory)?, Some(compass));
        let setting = (way, aim, self.styled(self.tactic.follower));
        self.follower = Some(Strand::new(facts, ground, setting, self.memory, meter)?);
        Ok(())
    }
}
