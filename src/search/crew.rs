//! Which engines work on a level, from when, and with what share of its budget.

use std::{cell::OnceCell, ops::ControlFlow};

use super::{
    Limit, Objective, Options,
    best_first::{Astar, Guide, Relaxed},
    board::FORWARD,
    deadlock::{CorralLearner, SubsetLearner},
    engine::{Engine, Facts, Progress},
    explore::Explorer,
    memory::Memory,
    meter::{Clock, Meter},
    shorten::Shortener,
    symmetry,
    wave::Wave,
};

/// With so few boxes the proof is seldom far off, so it is left alone for this many times longer.
const FEW_BOXES: (usize, u64) = (4, 16);

const ANY_WAVE: u64 = 30;
const ANY_SUBSETS: u64 = 10;
const ANY_CORRALS: u64 = 0;
const ANY_ASTAR: u64 = 0;
const WAVE_SHARE: u64 = 100;
const SUBSET_SHARE: u64 = 10;
const CORRAL_SHARE: u64 = 10;
const RELAXED_SHARE: u64 = 50;
const ASTAR_SHARE: u64 = 50;
const EXPLORE_SHARE: u64 = 100;
const SHORTEN_SHARE: u64 = 50;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Role {
    Wave,
    Subsets,
    Corrals,
    Relaxed,
    Astar,
    Explorer,
    Shortener,
}

impl Role {
    /// Its part of each round, in hundredths, when any solution will do and when it will not.
    fn share(self, any: bool) -> u64 {
        let shares = match self {
            Self::Wave => [WAVE_SHARE, ANY_WAVE],
            Self::Subsets => [SUBSET_SHARE, ANY_SUBSETS],
            Self::Corrals => [CORRAL_SHARE, ANY_CORRALS],
            Self::Relaxed => [RELAXED_SHARE, 0],
            Self::Astar => [ASTAR_SHARE, ANY_ASTAR],
            Self::Explorer => [EXPLORE_SHARE, 100],
            Self::Shortener => [SHORTEN_SHARE, 0],
        };
        shares[usize::from(any)]
    }

    /// Whether it is of use only to other engines.
    fn assists(self) -> bool {
        matches!(self, Self::Subsets | Self::Corrals | Self::Relaxed)
    }
}

pub(super) struct Member<'a, const W: usize> {
    pub engine: Box<dyn Engine<W> + 'a>,
    role: Role,
    share: u64,
    /// Nodes that it has spent beyond its slices.
    debt: u64,
    slice: u64,
    /// Nodes spent in this round, and how it ended.
    pub result: (u64, Result<Progress, Limit>),
}

impl<const W: usize> Member<'_, W> {
    /// Sets its slice of a round, of which `left` nodes are free, and returns it.
    pub fn allot(&mut self, round: u64, left: u64) -> u64 {
        let due = (round * self.share).div_ceil(100);
        self.slice = due.saturating_sub(self.debt).min(left);
        self.debt = self.debt.saturating_sub(due);
        self.slice
    }

    pub fn run(&mut self, facts: &Facts<W>, clock: Clock) {
        let mut meter = Meter::new(clock, self.slice);
        let progress =
            if self.slice > 0 { self.engine.run(facts, &mut meter) } else { Ok(Progress::Paused) };
        self.debt += meter.used().saturating_sub(self.slice);
        self.result = (meter.used(), progress);
    }
}

pub(super) struct Crew<'a, 'g, const W: usize> {
    pub members: Vec<Member<'g, W>>,
    any: bool,
    /// The nodes from which to look for a solution without a proof, until that has begun.
    hedge_from: Option<u64>,
    guide: &'g OnceCell<Guide<'a, W>>,
    memory: Memory<'a>,
    clock: Clock<'g>,
}

impl<'a: 'g, 'g, const W: usize> Crew<'a, 'g, W> {
    /// The crew for an easy level: just the wave.
    pub fn new(
        facts: &Facts<W>,
        options: &Options,
        guide: &'g OnceCell<Guide<'a, W>>,
        memory: Memory<'a>,
        clock: Clock<'g>,
    ) -> Result<Self, Limit> {
        let any = options.objective == Objective::Any;
        let patience =
            if facts.board.origin[FORWARD].len() <= FEW_BOXES.0 { FEW_BOXES.1 } else { 1 };
        let hedge_from = if any {
            Some(0)
        } else {
            (!options.proven_only).then_some(patience * facts.rules.exact_nodes)
        };
        let mut this = Self { members: Vec::new(), any, hedge_from, guide, memory, clock };
        if facts.rules.wave {
            this.hire(Role::Wave, Wave::new(facts, memory, &clock)?);
            this.members[0].share = 100;
        }
        Ok(this)
    }

    fn hire(&mut self, role: Role, engine: impl Engine<W> + 'g) {
        let (engine, share) = (Box::new(engine), role.share(self.any));
        let result = (0, Ok(Progress::Paused));
        self.members.push(Member { engine, role, share, debt: 0, slice: 0, result });
    }

    /// Between rounds: lets go of the engines that are done, and brings in those now wanted.
    /// Breaks if that shows the level to have no solution.
    pub fn reshuffle(
        &mut self,
        facts: &mut Facts<W>,
        nodes: &mut u64,
    ) -> Result<ControlFlow<()>, Limit> {
        self.members.retain(|member| matches!(member.result.1, Ok(Progress::Paused)));
        if !facts.hard && self.harden(facts)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let (solved, memory) = (facts.upper < u64::MAX, self.memory);
        let exploring = self.members.iter().any(|member| member.role == Role::Explorer);
        if solved && exploring {
            self.members.retain(|member| member.role != Role::Explorer);
        }
        let starved = self.members.iter().all(|member| member.role.assists());
        if self.hedge_from.is_some_and(|from| from <= *nodes || solved || starved) {
            if solved {
                self.hedge_from = None;
                self.hire(Role::Shortener, Shortener::new(memory));
            } else if self.hedge_from != Some(u64::MAX) {
                self.hedge_from = Some(u64::MAX);
                let mut meter = Meter::new(self.clock, 0);
                let explorer = Explorer::new(facts, memory, &mut meter)?;
                *nodes += meter.used();
                self.hire(Role::Explorer, explorer);
            }
        }
        if self.members.iter().all(|member| member.role.assists()) {
            return Err(Limit::Memory);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Brings in the techniques and engines that pay only on a hard level.
    fn harden(&mut self, facts: &mut Facts<W>) -> Result<ControlFlow<()>, Limit> {
        let (rules, memory, clock) = (facts.rules, self.memory, self.clock);
        facts.hard = true;
        if rules.symmetry {
            facts.turns = symmetry::turns(&facts.board);
        }
        if !facts.turns.is_empty() {
            facts.potential.make_symmetric(&facts.board, &facts.turns);
            if self.members.pop().is_some() {
                self.hire(Role::Wave, Wave::new(facts, memory, &clock)?);
            }
        }
        for member in &mut self.members {
            member.share = member.role.share(self.any);
        }
        facts.deadlocks.deepen(&facts.board, &rules);
        let [boxes, goals] = facts.board.origin;
        if rules.subsets && boxes.len() > 1 {
            self.hire(Role::Subsets, SubsetLearner::new(1, memory)?);
        }
        if rules.corrals {
            self.hire(Role::Corrals, CorralLearner::default());
        }
        if rules.best_first && facts.costs.by_regions() && boxes != goals {
            let Some(guide) = Guide::new(&facts.board, memory, &clock)? else {
                return Ok(ControlFlow::Break(()));
            };
            let guide = self.guide.get_or_init(|| guide);
            self.hire(Role::Relaxed, Relaxed::new(guide, memory)?);
            self.hire(Role::Astar, Astar::new(facts, guide, memory, &Meter::new(clock, 0))?);
        } else if !rules.wave {
            self.hire(Role::Wave, Wave::new(facts, memory, &clock)?);
        }
        Ok(ControlFlow::Continue(()))
    }
}
