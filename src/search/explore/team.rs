//! Two strands from opposite ends: a scout that finds out how the level should end, and a
//! follower that heads for what the scout has found.

use super::{
    aim::{Aim, Score},
    compass::Compass,
    plan::{Plan, drop_detours},
    sinks::Sinks,
    strand::{Ground, Step, Strand, Temper},
};
use crate::search::{Limit, engine::Facts, memory::Memory, meter::Meter};

/// The nodes that a scout gets before there is a follower.
const HEAD_START: u64 = 100_000;
/// The follower's nodes for each of the scout's.
const FOLLOWER_SHARE: u64 = 2;

/// What a scout is after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scouting {
    /// There is none: the follower heads for the end of the level.
    None,
    Clear,
    Spread,
}

#[derive(Clone, Copy)]
pub(super) struct Tactic {
    /// That of the follower.
    pub way: usize,
    pub scouting: Scouting,
    pub tempers: [Temper; 2],
    /// Its part of the explorer's nodes.
    pub share: u64,
}

const SCOUT: usize = 0;
const FOLLOWER: usize = 1;

pub(super) struct Team<'a, const W: usize> {
    pub tactic: Tactic,
    strands: [Option<Strand<'a, W>>; 2],
    spent: [u64; 2],
    /// The scout's score that the follower is working from, and the nodes spent until then.
    briefing: Option<(Score, u64)>,
    memory: Memory<'a>,
}

impl<'a, const W: usize> Team<'a, W> {
    pub fn new(tactic: Tactic, memory: Memory<'a>) -> Self {
        Self { tactic, strands: [None, None], spent: [0; 2], briefing: None, memory }
    }

    pub fn spent(&self) -> u64 {
        self.spent[SCOUT] + self.spent[FOLLOWER]
    }

    /// Tries one move, or starts a strand.
    pub fn step(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<Step, Limit> {
        let before = meter.used();
        let scouts = self.strands[SCOUT].is_some()
            && (self.strands[FOLLOWER].is_none()
                || FOLLOWER_SHARE * self.spent[SCOUT] <= self.spent[FOLLOWER]);
        let role = if scouts || self.spent() == 0 { SCOUT } else { FOLLOWER };
        let mut step = Step::Taken;
        match &mut self.strands[role] {
            Some(strand) => step = strand.step(facts, ground, meter)?,
            None if role == SCOUT => self.start(facts, ground, meter)?,
            None => return Ok(Step::Exhausted),
        }
        let exhausted = matches!(step, Step::Exhausted);
        if let Some(scout) = &self.strands[SCOUT] {
            let done = role == SCOUT && (exhausted || scout.best.0.feature(0) == 0);
            let (score, then) = self.briefing.unwrap_or((Score::WORST, HEAD_START / 2));
            // A follower starts afresh for better news, but only as often as its work doubles.
            if scout.best.0.leading(2) < score.leading(2) && (done || self.spent() >= 2 * then) {
                self.brief(facts, ground, meter)?;
            }
            if done {
                self.strands[SCOUT] = None;
            }
        }
        self.spent[role] += (meter.used() - before).max(1);
        if exhausted {
            (self.strands[role], step) = (None, Step::Taken);
        }
        Ok(step)
    }

    fn start(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (board, way) = (&facts.board, self.tactic.way ^ 1);
        let remoteness = &ground.terrain[way ^ 1].distances;
        let aim = match self.tactic.scouting {
            Scouting::None => return self.brief(facts, ground, meter),
            Scouting::Clear => Aim::Clear(Sinks::new(board, way, remoteness, self.memory, meter)?),
            Scouting::Spread => Aim::Spread(board.origin[way]),
        };
        let setting = (way, aim, self.tactic.tempers[SCOUT]);
        self.strands[SCOUT] = Some(Strand::new(facts, ground, setting, self.memory, meter)?);
        Ok(())
    }

    /// Starts a follower on the best that the scout has found.
    fn brief(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (board, floor, way) = (&facts.board, &facts.board.floor, self.tactic.way);
        self.strands[FOLLOWER] = None;
        let scout = self.strands[SCOUT].as_ref();
        let score = scout.map_or(Score::WORST, |scout| scout.best.0);
        let mut path = scout.map(Strand::best_path).unwrap_or_default();
        let plan = if self.tactic.scouting == Scouting::Clear {
            drop_detours(board, way ^ 1, &mut path, meter)?;
            Plan::undoing(board, way, &path, self.memory, meter)?
        } else {
            let end = path.iter().fold(board.targets(way), |boxes, haul| haul.apply(floor, boxes));
            Plan::reaching(end, self.memory)?
        };
        let vanished = path.iter().filter(|haul| haul.vanishes()).map(|haul| haul.to(floor));
        let wanted: Vec<_> = plan.outset().into_iter().chain(vanished).collect();
        let compass = (score.feature(0) > 0)
            .then(|| Compass::new(board, way, &wanted, self.memory, meter))
            .transpose()?;
        let setting = (way, Aim::Follow(plan, compass), self.tactic.tempers[FOLLOWER]);
        self.strands[FOLLOWER] = Some(Strand::new(facts, ground, setting, self.memory, meter)?);
        self.briefing = Some((score, self.spent()));
        Ok(())
    }
}
