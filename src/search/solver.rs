//! The way in: picks the engines for a level's size, and turns what they find into an outcome.

use std::fmt;

use super::{
    Limit, Objective, Options, Outcome, Proof, Verdict,
    board::Board,
    bound::potential::Potential,
    costs::Costs,
    deadlock::remove_dead_squares,
    engine::Facts,
    huge,
    layout::Layout,
    memory::{self, Account, IdleBlocks, Memory},
    meter::{Clock, Meter},
    rules::Rules,
    schedule::{self, Tally},
    walks,
};
use crate::{Level, Solution, Tile, replay};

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

    /// Solves one level. Any solution in the outcome has passed [`replay`].
    pub fn solve(&mut self, level: &Level, options: &Options) -> Outcome {
        let account = Account::new(&options.memory, &mut self.idle);
        let costs = Costs::of(options.objective);
        let known = (options.known_solution.as_ref())
            .and_then(|solution| replay(level, solution.directions()).ok())
            .filter(|solution| solution.pushes() > 0);
        let job = Job {
            level,
            options,
            costs,
            rules: self.rules,
            known: known.as_ref(),
            memory: &account,
            clock: Clock::start(options, &account),
        };
        let mut tally = Tally::default();
        let end = job.search(&mut tally);
        let found = tally.steps.map(|steps| replay(level, steps)).transpose();
        let (verdict, lower_bound) = match (found.map(|found| found.or(known)), end) {
            (Err(error), _) => (Verdict::Faulty(error), None),
            (Ok(Some(best)), _) if options.objective == Objective::Any => {
                let lower = tally.lower.min(best.pushes() as u64);
                (Verdict::Solved(best), Some(lower))
            }
            (Ok(Some(best)), Ok(_)) => {
                let measure = first_measure(costs, &best);
                (Verdict::Optimal(best), Some(measure))
            }
            (Ok(None), Ok(proof)) => (Verdict::Unsolvable(proof), None),
            (Ok(best), Err(limit)) => {
                let lower = (tally.lower / costs.unit)
                    .min(best.as_ref().map_or(u64::MAX, |best| first_measure(costs, best)));
                let best = best.filter(|_| !options.proven_only);
                (best.map_or(Verdict::GaveUp(limit), Verdict::Solved), Some(lower))
            }
        };
        let nodes = tally.nodes.min(options.node_limit.unwrap_or(u64::MAX));
        Outcome {
            verdict,
            stopped_by: end.err(),
            lower_bound,
            nodes,
            peak_bytes: account.peak() as u64,
        }
    }
}

fn first_measure(costs: Costs, solution: &Solution) -> u64 {
    costs.total(solution.moves(), solution.pushes()) / costs.unit
}

/// One level's search, before it knows the size of its bitboards.
struct Job<'a> {
    level: &'a Level,
    options: &'a Options,
    costs: Costs,
    rules: Rules,
    /// The solution to beat.
    known: Option<&'a Solution>,
    memory: Memory<'a>,
    clock: Clock<'a>,
}

impl Job<'_> {
    /// Searches until nothing can beat the best solution known. If there is none, the result
    /// says why.
    fn search(&self, tally: &mut Tally) -> Result<Proof, Limit> {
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
                tally.steps = Some(Vec::new());
            }
            if !self.options.require_push
                || !tiles.iter().any(|tile| tile.has_box() && tile.is_inside())
            {
                return Ok(Proof::Exhausted);
            }
        }
        if self.known.is_some() && self.options.objective == Objective::Any {
            return Ok(Proof::Exhausted);
        }
        let layout = Layout::of(self.level);
        match layout.area().div_ceil(64) {
            _ if !self.rules.bitboards => self.on_lists(tally),
            1 => self.on_bitboards::<1>(layout, tally),
            2 => self.on_bitboards::<2>(layout, tally),
            3 => self.on_bitboards::<3>(layout, tally),
            4 => self.on_bitboards::<4>(layout, tally),
            5..=8 => self.on_bitboards::<8>(layout, tally),
            9..=16 => self.on_bitboards::<16>(layout, tally),
            _ => self.on_lists(tally),
        }
    }

    fn on_bitboards<const W: usize>(
        &self,
        layout: Layout,
        tally: &mut Tally,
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
        tally.lower = facts.lower;
        if let Some(known) = self.known {
            facts.best = facts.board.pushes(known);
            facts.upper = facts.cost(&facts.best);
            tally.steps =
                Some(facts.board.steps(&facts.best)).filter(|steps| steps.len() < known.moves());
        }
        schedule::run(&mut facts, self.options, memory, clock, tally).map(|()| Proof::Exhausted)
    }

    fn on_lists(&self, tally: &mut Tally) -> Result<Proof, Limit> {
        let mut search = match huge::Search::new(self.level, self.costs, self.rules, self.memory)? {
            Ok(search) => search,
            Err(proof) => return Ok(proof),
        };
        let mut meter = Meter::new(self.clock, self.options.node_limit.unwrap_or(u64::MAX));
        let mut upper = u64::MAX;
        if let Some(known) = self.known {
            let steps = walks::shortest(self.level, known, self.memory, &self.clock)?;
            upper = self.costs.total(steps.len(), known.pushes());
            tally.steps = Some(steps).filter(|steps| steps.len() < known.moves());
        }
        let steps = search.run(upper, &mut meter);
        (tally.nodes, tally.lower) = (meter.used(), search.lower);
        tally.steps = steps?.or(tally.steps.take());
        Ok(Proof::Exhausted)
    }
}
