//! Looks for any solution, with searches over macro moves that prove nothing.
//!
//! A [`Team`] is a scout from one end of the level and a follower from the other. The teams of
//! an explorer take turns, and file their positions in one table: the level is solved as soon as
//! any strand comes to a position that the other way has reached.

mod advice;
mod aim;
mod cells;
mod choices;
mod compass;
mod ground;
mod hauls;
mod plan;
mod sinks;
mod strand;
mod style;
mod supply;
mod tactics;
mod team;
mod terrain;
mod wild;

use ground::Ground;
use strand::Step;
use tactics::Tactic;
pub(super) use tactics::squads;
use team::Team;

use super::{
    Limit,
    board::Shove,
    deadlock::Pattern,
    engine::{Engine, Facts, Progress},
    memory::Memory,
    meter::Meter,
};

/// The nodes that a team works for at a time, for each part of its share.
const TURN: u64 = 20_000;

pub(super) struct Explorer<'a, const W: usize> {
    /// Made in the first slice.
    ground: Option<Ground<'a, W>>,
    teams: Vec<Team<'a, W>>,
    solution: Option<(u64, Vec<Shove>)>,
    memory: Memory<'a>,
}

impl<'a, const W: usize> Explorer<'a, W> {
    pub fn new(squad: &[Tactic], memory: Memory<'a>) -> Self {
        let teams = squad.iter().map(|&tactic| Team::new(tactic, memory)).collect();
        Self { ground: None, teams, solution: None, memory }
    }
}

impl<const W: usize> Engine<W> for Explorer<'_, W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        let ground = match &mut self.ground {
            Some(ground) => ground,
            empty => empty.insert(Ground::new(&facts.board, self.memory, meter)?),
        };
        while meter.left() > 0 {
            let turns = |&at: &usize| self.teams[at].spent / self.teams[at].tactic.share / TURN;
            // Wild teams would start afresh for ever, though the others have run out of moves.
            let hopeful = self.teams.iter().any(|team| team.tactic.wild.is_none());
            let Some(at) = (0..self.teams.len()).min_by_key(turns).filter(|_| hopeful) else {
                return Ok(Progress::Retired);
            };
            match self.teams[at].step(facts, ground, meter)? {
                Step::Taken => {}
                Step::Exhausted => drop(self.teams.remove(at)),
                Step::Met(pushes) => {
                    self.solution = Some((facts.cost(&pushes), pushes));
                    return Ok(Progress::Retired);
                }
            }
        }
        Ok(Progress::Paused)
    }

    fn take_solution(&mut self) -> Option<(u64, Vec<Shove>)> {
        self.solution.take()
    }

    fn take_patterns(&mut self) -> Vec<Pattern<W>> {
        self.ground.as_mut().map(|ground| ground.corrals.take_patterns()).unwrap_or_default()
    }
}
