//! Looks for any solution, with searches over macro moves that prove nothing.
//!
//! A [`Team`] is a scout from one end of the level and a follower from the other. The teams of
//! an explorer take turns, and file their positions in one table: the level is solved as soon as
//! any strand comes to a position that the other way has reached.

mod advice;
mod aim;
mod cells;
mod compass;
mod hauls;
mod plan;
mod sinks;
mod strand;
mod supply;
mod team;
mod terrain;

use advice::Advice;
use strand::{Ground, Step, Temper};
use team::{Scouting, Tactic, Team};
use terrain::Terrain;

use super::{
    Limit,
    bits::Bits,
    board::{BACKWARD, FORWARD, Shove},
    deadlock::{CorralLearner, Pattern},
    engine::{Engine, Facts, Progress},
    memory::Memory,
    meter::Meter,
    states::States,
};

/// The nodes that a team works for at a time.
const TURN: u64 = 20_000;

const STEADY: Temper = Temper { patient: 1, boredom: 0 };
const TACTICS: [Tactic; 1] =
    [Tactic { way: FORWARD, scouting: Scouting::Clear, tempers: [STEADY; 2], share: 1 }];

pub(super) struct Explorer<'a, const W: usize> {
    ground: Ground<'a, W>,
    teams: Vec<Team<'a, W>>,
    solution: Option<(u64, Vec<Shove>)>,
}

impl<'a, const W: usize> Explorer<'a, W> {
    pub fn new(facts: &Facts<W>, memory: Memory<'a>, meter: &mut Meter) -> Result<Self, Limit> {
        let (board, floor) = (&facts.board, &facts.board.floor);
        let terrain = [
            Terrain::new(board, FORWARD, memory, meter)?,
            Terrain::new(board, BACKWARD, memory, meter)?,
        ];
        // Both ends are filed first, so that a lone strand knows when it has arrived.
        let mut states = States::new(memory)?;
        for (way, mut squares) in
            [(FORWARD, Bits::one(board.player)), (BACKWARD, floor.squares - board.origin[BACKWARD])]
        {
            while squares.any() {
                let reach = floor.reach(squares.first(), board.origin[way]);
                states.set(board.origin[way], reach, way as u32, 0, &meter.clock)?;
                squares -= reach;
            }
        }
        let (corrals, advice) = (CorralLearner::default(), Advice::default());
        let teams = TACTICS.into_iter().map(|tactic| Team::new(tactic, memory)).collect();
        Ok(Self { ground: Ground { terrain, states, corrals, advice }, teams, solution: None })
    }
}

impl<const W: usize> Engine<W> for Explorer<'_, W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        while meter.left() > 0 {
            let due = |&at: &usize| self.teams[at].spent() / self.teams[at].tactic.share / TURN;
            let Some(at) = (0..self.teams.len()).min_by_key(due) else {
                return Ok(Progress::Retired);
            };
            match self.teams[at].step(facts, &mut self.ground, meter)? {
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
        self.ground.corrals.take_patterns()
    }
}
