//! The way in: picks the engines for a level's size, and turns what they find into an outcome.

use std::fmt;

use super::{
    Limit, Objective, Options, Outcome, Proof,
    board::Board,
    bound::potential::Potential,
    costs::Costs,
    deadlock::remove_dead_squares,
    engine::Facts,
    findings::Findings,
    huge,
    layout::Layout,
    memory::{self, Account, IdleBlocks, Memory},
    meter::{Clock, Meter},
    rules::Rules,
    schedule, walks,
};
use crate::{Level, Tile};

/// Solves one level. For many, a [`Solver`] is quicker.
pub fn solve(level: &Level, options: &Options) -> Outcome {
    Solver::new().solve(level, options)
}

/// Solves levels one after another, reusing its memory. Outcomes do not depend on earlier levels.
#[derive(Default)]
pub struct Solver {
    idle: IdleBlocks,
    pub(super) rules: Rules,
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

impl Solver {
    /// The most bytes that a solver holds outside its [`MemoryPool`](super::MemoryPool).
    pub(crate) const OVERHEAD: u64 = memory::OVERHEAD as u64;

    /// A solver that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Solves one level. Any solution in the outcome has passed [`replay`](crate::replay()).
    pub fn solve(&mut self, level: &Level, options: &Options) -> Outcome {
        let account = Account::new(&options.memory, &mut self.idle);
        let costs = Costs::of(options.objective);
        let clock = Clock::start(options, &account);
        let job = Job { level, options, costs, rules: self.rules, memory: &account, clock };
        let mut findings = Findings::new(level, options);
        let end = job.search(&mut findings);
        findings.conclude(end, account.peak() as u64)
    }
}

/// One level's search, before it knows the size of its bitboards.
struct Job<'a> {
    level: &'a Level,
    options: &'a Options,
    costs: Costs,
    rules: Rules,
    memory: Memory<'a>,
    clock: Clock<'a>,
}

impl Job<'_> {
    /// Searches until nothing can beat the best solution known. If there is none, the result
    /// says why.
    fn search(&self, findings: &mut Findings) -> Result<Proof, Limit> {
        let tiles = self.level.tiles();
        let unsettled = |tile: &Tile| tile.has_box() != tile.is_goal();
        let stranded = |tile: &Tile| unsettled(tile) & !tile.is_inside();
        if tiles.iter().fold(false, |any, tile| any | stranded(tile)) {
            let first =
                |boxed| tiles.iter().position(|tile| stranded(tile) && tile.has_box() == boxed);
            let cell = |at| self.level.cell(at);
            let proof = first(true).map(cell).map(Proof::UnreachableBox);
            return Ok(proof
                .or(first(false).map(cell).map(Proof::UnreachableGoal))
                .unwrap_or(Proof::Exhausted));
        }
        if !tiles.iter().any(unsettled) {
            if !self.options.require_push {
                findings.improve(Vec::new());
            }
            if !self.options.require_push
                || !tiles.iter().any(|tile| tile.has_box() && tile.is_inside())
            {
                return Ok(Proof::Exhausted);
            }
        }
        if findings.best().is_some() && self.options.objective == Objective::Any {
            return Ok(Proof::Exhausted);
        }
        let layout = Layout::of(self.level);
        match layout.area().div_ceil(64) {
            _ if !self.rules.bitboards => self.on_lists(findings),
            1 => self.on_bitboards::<1>(layout, findings),
            2 => self.on_bitboards::<2>(layout, findings),
            3 => self.on_bitboards::<3>(layout, findings),
            4 => self.on_bitboards::<4>(layout, findings),
            5..=8 => self.on_bitboards::<8>(layout, findings),
            9..=16 => self.on_bitboards::<16>(layout, findings),
            _ => self.on_lists(findings),
        }
    }

    fn on_bitboards<const W: usize>(
        &self,
        layout: Layout,
        findings: &mut Findings,
    ) -> Result<Proof, Limit> {
        let Self { rules, memory, clock, .. } = *self;
        let mut board = Board::<W>::new(self.level, layout);
        if rules.dead_squares
            && let Err(proof) = remove_dead_squares(&mut board)
        {
            return Ok(proof);
        }
        let potential =
            if rules.potential { Potential::new(&board, &clock)? } else { Some(Potential::FLAT) };
        let Some(potential) = potential else { return Ok(Proof::NoMatching) };
        let mut facts = Facts::new(board, potential, self.options.objective, rules, memory)?;
        findings.lower = facts.lower;
        if let Some(known) = findings.best() {
            facts.best = facts.board.pushes(known);
            let steps = facts.board.steps(&facts.best);
            facts.upper = self.costs.total(steps.len(), facts.best.len());
            if steps.len() < known.moves() {
                findings.improve(steps);
            }
        }
        schedule::run(&mut facts, self.options, memory, clock, findings).map(|()| Proof::Exhausted)
    }

    fn on_lists(&self, findings: &mut Findings) -> Result<Proof, Limit> {
        let mut search = match huge::Search::new(self.level, self.costs, self.rules, self.memory)? {
            Ok(search) => search,
            Err(proof) => return Ok(proof),
        };
        let mut upper = u64::MAX;
        if let Some(known) = findings.best() {
            let steps = walks::shortest(self.level, known, self.memory, &self.clock)?;
            upper = self.costs.total(steps.len(), known.pushes());
            if steps.len() < known.moves() {
                findings.improve(steps);
            }
        }
        let node_limit = self.options.node_limit.unwrap_or(u64::MAX);
        loop {
            let mut meter = Meter::new(self.clock, (node_limit - findings.nodes).min(1 << 20));
            let steps = search.run(upper, &mut meter);
            (findings.nodes, findings.lower) = (findings.nodes + meter.used(), search.lower);
            match steps {
                Err(Limit::Nodes) if findings.nodes < node_limit => findings.announce(),
                steps => {
                    steps?.into_iter().for_each(|steps| findings.improve(steps));
                    return Ok(Proof::Exhausted);
                }
            }
        }
    }
}
