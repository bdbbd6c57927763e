//! Which engines work on a level, from when, and with what share of its budget.

use std::{cell::OnceCell, ops::ControlFlow};

use super::{
    Limit, Objective, Options,
    best_first::{Astar, Guide, Relaxed},
    board::{Board, FORWARD},
    deadlock::{CorralLearner, SubsetLearner},
    engine::{Engine, Facts, Progress},
    explore::{Explorer, squads},
    memory::Memory,
    meter::{Clock, Meter},
    pathfinder::Pathfinder,
    shorten::Shortener,
    symmetry,
    wave::Wave,
};

/// With so few boxes the proof is seldom far off, so it is left alone for this many times longer.
const FEW_BOXES: (usize, u64) = (4, 16);

/// The shortener yields to the proof when the nodes have doubled since its last gain, and grown
/// by this many more.
const STALE: u64 = 2_000_000;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Role {
    Wave,
    Subsets,
    Corrals,
    Relaxed,
    Astar,
    Pathfinder,
    /// With the number of its squad.
    Explorer(usize),
    Shortener,
}

impl Role {
    fn is_exact(self) -> bool {
        !matches!(self, Self::Explorer(_) | Self::Shortener)
    }

    fn learns(self) -> bool {
        matches!(self, Self::Subsets | Self::Corrals)
    }

    /// Whether it is of use only to other engines.
    fn assists(self) -> bool {
        self.learns() || self == Self::Relaxed
    }
}

/// How far the search without a proof has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fallback {
    Unwanted,
    /// It starts after so many nodes.
    Waiting(u64),
    Exploring,
    Shortening,
}

pub(super) struct Member<'a, const W: usize> {
    pub engine: Box<dyn Engine<W> + 'a>,
    role: Role,
    /// Nodes that it has spent beyond its slices.
    debt: u64,
    slice: u64,
    /// Nodes spent in this round, and how it ended.
    pub result: (u64, Result<Progress, Limit>),
}

impl<const W: usize> Member<'_, W> {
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
    /// Whether any solution will do.
    any: bool,
    fallback: Fallback,
    size: Size,
    /// The cost of the best solution, and the nodes spent when it was found.
    record: (u64, u64),
    /// Whether the shortener has long gone without a gain.
    stale: bool,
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
        let few = facts.board.origin[FORWARD].len() <= FEW_BOXES.0;
        let fallback = match (any, options.proven_only) {
            (true, _) => Fallback::Waiting(0),
            (_, true) => Fallback::Unwanted,
            _ => Fallback::Waiting(facts.rules.exact_nodes * if few { FEW_BOXES.1 } else { 1 }),
        };
        let mut this = Self {
            members: Vec::new(),
            any,
            fallback,
            size: Size::Small,
            record: (u64::MAX, 0),
            stale: false,
            guide,
            memory,
            clock,
        };
        if facts.rules.wave {
            this.hire(Role::Wave, Wave::new(facts, memory, &clock)?);
        }
        Ok(this)
    }

    fn hire(&mut self, role: Role, engine: impl Engine<W> + 'g) {
        let (engine, result) = (Box::new(engine), (0, Ok(Progress::Paused)));
        self.members.push(Member { engine, role, debt: 0, slice: 0, result });
    }

    /// A role's part of each round, in hundredths.
    fn share(&self, role: Role) -> u64 {
        let pure = matches!(self.fallback, Fallback::Unwanted | Fallback::Waiting(_));
        let by_size = |shares: [u64; 3]| shares[self.size as usize];
        match role {
            Role::Wave if pure => 100,
            Role::Wave if self.any => by_size([60, 15, 2]),
            Role::Wave => by_size([120, 80, 20]),
            Role::Pathfinder => by_size([40, 10, 2]),
            Role::Subsets => 10,
            Role::Corrals if pure || !self.any && self.size != Size::Vast => 10,
            Role::Corrals => 0,
            Role::Relaxed | Role::Astar => 50,
            Role::Explorer(0) => 60,
            Role::Explorer(_) => 40,
            Role::Shortener if self.stale => by_size([8, 15, 40]),
            Role::Shortener => 40,
        }
    }

    /// Sets the slices of a round of `round` nodes a whole share, and at most `left` in all.
    pub fn allot(&mut self, round: u64, mut left: u64) {
        for at in 0..self.members.len() {
            let due = (round * self.share(self.members[at].role)).div_ceil(100);
            let member = &mut self.members[at];
            let slice = due.saturating_sub(member.debt);
            // What a learner found with the last nodes would come too late.
            member.slice = if slice >= left && member.role.learns() { 0 } else { slice.min(left) };
            member.debt = member.debt.saturating_sub(due);
            left -= member.slice;
        }
    }

    /// Between rounds: lets go of the engines that are done, and brings in those now wanted.
    /// Breaks if that shows the level to have no solution.
    pub fn reshuffle(
        &mut self,
        facts: &mut Facts<W>,
        nodes: u64,
    ) -> Result<ControlFlow<()>, Limit> {
        let starved = |member: &Member<W>| member.role.is_exact() && member.result.1.is_err();
        let (freed, before) = (self.members.iter().any(starved), self.fallback);
        self.members.retain(|member| matches!(member.result.1, Ok(Progress::Paused)));
        if !facts.hard && self.harden(facts)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        if facts.upper < self.record.0 {
            self.record = (facts.upper, nodes);
        }
        self.stale = nodes > 2 * self.record.1 + STALE;
        let idle = |members: &[Member<W>]| members.iter().all(|member| member.role.assists());
        match self.fallback {
            Fallback::Waiting(_) | Fallback::Exploring if facts.upper < u64::MAX => {
                self.fallback = Fallback::Shortening;
                self.members.retain(|it| !matches!(it.role, Role::Explorer(_) | Role::Pathfinder));
            }
            Fallback::Waiting(until) if until <= nodes || idle(&self.members) => {
                self.fallback = Fallback::Exploring;
                if facts.rules.wave && !facts.costs.by_regions() {
                    self.hire(Role::Pathfinder, Pathfinder::new(facts, self.memory, &self.clock)?);
                }
            }
            _ => {}
        }
        // Those that ran out of memory get another go when an exact search has given up its own.
        if freed || self.fallback != before {
            self.hire_fallback(&facts.board);
        }
        // An engine that can end the search leaves without doing so only for lack of memory.
        if idle(&self.members) { Err(Limit::Memory) } else { Ok(ControlFlow::Continue(())) }
    }

    /// Brings in the explorers or the shortener, if they are due and missing.
    fn hire_fallback(&mut self, board: &Board<W>) {
        let lacks = |members: &[Member<W>], role| members.iter().all(|member| member.role != role);
        if self.fallback == Fallback::Shortening && lacks(&self.members, Role::Shortener) {
            self.hire(Role::Shortener, Shortener::new(self.memory));
        }
        for (number, squad) in squads(board).into_iter().enumerate() {
            if self.fallback == Fallback::Exploring && lacks(&self.members, Role::Explorer(number))
            {
                self.hire(Role::Explorer(number), Explorer::new(squad, self.memory));
            }
        }
    }

    /// Brings in the techniques and engines that pay only on a hard level.
    fn harden(&mut self, facts: &mut Facts<W>) -> Result<ControlFlow<()>, Limit> {
        let (rules, memory, clock) = (facts.rules, self.memory, self.clock);
        (facts.hard, self.size) = (true, Size::of(&facts.board));
        if rules.symmetry {
            facts.turns = symmetry::turns(&facts.board);
        }
        if !facts.turns.is_empty() {
            facts.potential.make_symmetric(&facts.board, &facts.turns);
            if self.members.pop().is_some() {
                self.hire(Role::Wave, Wave::new(facts, memory, &clock)?);
            }
        }
        facts.deadlocks.deepen(&facts.board, &rules);
        let [boxes, goals] = facts.board.origin;
        if rules.subsets && boxes.len() > 1 {
            self.hire(Role::Subsets, SubsetLearner::new(1, memory)?);
        }
        if rules.corrals {
            self.hire(Role::Corrals, CorralLearner::default());
        }
        if rules.best_first && facts.costs.by_regions() && !self.any && boxes != goals {
            let Some(guide) = Guide::new(&facts.board, memory, &clock)? else {
                return Ok(ControlFlow::Break(()));
            };
            let guide = self.guide.get_or_init(|| guide);
            self.hire(Role::Relaxed, Relaxed::new(guide, memory)?);
            self.hire(Role::Astar, Astar::new(facts, guide, memory, &Meter::new(clock, 0))?);
        } else if rules.best_first && !rules.wave {
            self.hire(Role::Wave, Wave::new(facts, memory, &clock)?);
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// How much hope the wave has, by the number of ways to place the boxes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Size {
    Small,
    Large,
    Vast,
}

impl Size {
    fn of<const W: usize>(board: &Board<W>) -> Self {
        let (squares, boxes) = (board.live.len(), board.origin[FORWARD].len());
        // Only products and quotients, which round alike on every machine.
        let place =
            |ways: f64, placed: usize| ways * (squares - placed) as f64 / (placed + 1) as f64;
        match (0..boxes).fold(1.0, place) {
            ..1e12 => Self::Small,
            ..1e17 => Self::Large,
            _ => Self::Vast,
        }
    }
}
