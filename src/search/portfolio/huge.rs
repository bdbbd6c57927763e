//! Shares the budget of a board too large for bitboards among its three engines: the exact search,
//! the repair engine until there is a solution, and from then on the one that shortens it.

use std::time::Instant;

use crate::{
    Cell, Direction, Level, Tile,
    search::{
        board::{Forward, Side},
        engine::Costs,
        engines::{
            huge::Huge,
            repair::{Repair, Repaired},
            slices::{Shorten, Slices},
            walks::{pushes_of, shortest_walks},
        },
        findings::{ANALYSIS, Findings},
        grid::{Grid, Square},
        meter::{Clock, Meter},
        options::{Objective, Options},
        outcome::{Limit, Proof},
        store::Memory,
    },
};

const EXACT: &str = "huge";
const REPAIR: &str = "repair";
const SLICES: &str = "slices";

/// An engine that starts when it is first due.
enum Seat<E> {
    Waiting,
    Taken(Box<E>),
    Left,
}

impl<E> Seat<E> {
    fn waiting_if(is_wanted: bool) -> Self {
        if is_wanted { Self::Waiting } else { Self::Left }
    }

    fn is_left(&self) -> bool {
        matches!(self, Self::Left)
    }

    /// Takes the engine out, if it has not left, and starts it if need be.
    fn take(&mut self, start: impl FnOnce() -> Result<E, Limit>) -> Result<Option<Box<E>>, Limit> {
        Ok(match std::mem::replace(self, Self::Left) {
            Self::Waiting => Some(Box::new(start()?)),
            Self::Taken(engine) => Some(engine),
            Self::Left => None,
        })
    }
}

struct Portfolio<'a, 'f> {
    level: &'a Level,
    options: &'a Options,
    memory: &'a Memory,
    clock: &'a Clock,
    findings: &'a mut Findings<'f>,
    costs: Costs,
    /// The first cell of the rectangle around the floor.
    corner: Cell,
    exact: Option<Huge<'a>>,
    repair: Seat<Repair>,
    slices: Seat<Slices<'a>>,
}

/// Searches until the objective is met. If there is no solution, the proof says why.
pub fn run(
    level: &Level,
    options: &Options,
    (memory, clock): (&Memory, &Clock),
    shorten: Shorten,
    findings: &mut Findings,
) -> Result<Proof, Limit> {
    let (costs, params) = (Costs::of(options.objective), &options.params);
    let exact = match Huge::new(level, costs, params, memory)? {
        Ok(search) => params.huge.then_some(search),
        Err(proof) => return Ok(proof),
    };
    if let Some(known) = findings.best() {
        let steps = shortest_walks(level, &mut pushes_of(level, known), memory, clock)?;
        if steps.len() < known.moves() {
            findings.improve(steps, ANALYSIS);
        }
    }
    findings.prover = EXACT;
    // Only the exact search insists on a push where the level starts solved.
    let may_guess = (options.objective == Objective::Any || !options.proven_only)
        && level.tiles().iter().any(|tile| tile.has_box() != tile.is_goal());
    let repair = Seat::waiting_if(may_guess && Repair::is_wanted(params));
    let slices = Seat::waiting_if(may_guess && params.slices);
    let corner = level.bounds(Tile::is_inside).0;
    let mut portfolio =
        Portfolio { level, options, memory, clock, findings, costs, corner, exact, repair, slices };
    portfolio.play(shorten).map(|()| Proof::Exhausted)
}

impl Portfolio<'_, '_> {
    fn play(&mut self, shorten: Shorten) -> Result<(), Limit> {
        let (params, any_will_do) =
            (&self.options.params, self.options.objective == Objective::Any);
        let inside = self.level.tiles().iter().filter(|tile| tile.has_box() && tile.is_inside());
        let has_few_boxes = inside.count() as u64 <= params.few_boxes;
        let alone =
            if any_will_do || !has_few_boxes { params.easy_nodes } else { params.proof_nodes };
        let mut lacks_memory = false;
        loop {
            let round = (self.findings.nodes / 8).max(params.easy_nodes).min(params.longest_round);
            let is_solved = self.findings.best().is_some();
            let has_help = !if is_solved { self.slices.is_left() } else { self.repair.is_left() };
            let is_helped = has_help && (self.findings.nodes >= alone || self.exact.is_none());
            let share = if is_helped && !has_few_boxes { params.huge_share } else { 100 };
            // An engine that has run out of memory leaves, and the others go on.
            let mut is_complete = |end: Result<bool, Limit>| {
                lacks_memory |= end == Err(Limit::Memory);
                if end == Err(Limit::Memory) { Ok(false) } else { end }
            };
            if is_complete(self.prove((round * share).div_ceil(100)))? {
                return Ok(());
            }
            if is_helped {
                let end = if is_solved { self.shorten(round, shorten) } else { self.find(round) };
                is_complete(end.map(|()| false))?;
            }
            if any_will_do && self.findings.best().is_some() {
                return Ok(());
            }
            if self.left() == 0 {
                return Err(Limit::Nodes);
            }
            // Only a limit would end the other two.
            if self.exact.is_none() && !(has_help && self.options.has_limit()) {
                return Err(if lacks_memory { Limit::Memory } else { Limit::NoEngine });
            }
            self.findings.announce();
            self.clock.check()?;
        }
    }

    /// The nodes that the level has left.
    fn left(&self) -> u64 {
        self.options.node_limit.unwrap_or(u64::MAX).saturating_sub(self.findings.nodes)
    }

    /// Gives the engine `name` a slice of `nodes`, and counts what it spends.
    fn slice<R>(
        &mut self,
        name: &str,
        nodes: u64,
        work: impl FnOnce(&mut Meter, &mut Findings) -> R,
    ) -> R {
        let (left, start) = (self.left(), Instant::now());
        let mut meter = Meter::new(self.clock, nodes.min(left), left);
        let result = work(&mut meter, self.findings);
        self.findings.nodes += meter.used().min(left);
        self.findings
            .stats
            .iter_mut()
            .for_each(|it| it.add_effort(name, meter.used(), start.elapsed()));
        result
    }

    /// Returns whether the exact search is complete.
    fn prove(&mut self, nodes: u64) -> Result<bool, Limit> {
        let Some(mut search) = self.exact.take() else { return Ok(false) };
        let upper = self.findings.upper();
        let steps = self.slice(EXACT, nodes, |meter, _| search.run(upper, meter));
        let lower = if steps == Ok(None) { upper } else { search.lower };
        self.findings.lower = self.findings.lower.max(lower);
        if let Some(stats) = &mut self.findings.stats {
            stats.add_tally(&std::mem::take(&mut search.tally));
            let (boxes, player) = search.closest();
            let boxes: Vec<_> = boxes.iter().map(|&at| at as usize).collect();
            self.note_position(Forward, &boxes, player);
        }
        if steps == Err(Limit::Nodes) {
            self.exact = Some(search);
            return Ok(false);
        }
        steps?.into_iter().for_each(|steps| self.findings.improve(steps, EXACT));
        Ok(true)
    }

    fn find(&mut self, nodes: u64) -> Result<(), Limit> {
        let (level, corner, params) = (self.level, self.corner, &self.options.params);
        let start = || Repair::new(Grid::size_of(level), &|| Grid::of(level), params, self.memory);
        let Some(mut repair) = self.repair.take(start)? else { return Ok(()) };
        let end = self.slice(REPAIR, nodes, |meter, findings| {
            repair.work(meter, &mut |name, nodes| {
                findings.stats.iter_mut().for_each(|it| it.add_strategy(name, nodes))
            })
        });
        self.findings.stats.iter_mut().for_each(|stats| stats.add_tally(&repair.take_tally()));
        let tile = |square: Square| {
            let (row, column) = repair.grid().coordinates(square);
            (corner.row + row) * level.width() + corner.column + column
        };
        for side in Side::BOTH.into_iter().filter(|_| self.options.stats) {
            let boxes: Vec<_> = repair.closest_boxes(side).into_iter().map(tile).collect();
            repair.closest[side]
                .player
                .into_iter()
                .for_each(|it| self.note_position(side, &boxes, tile(it)));
        }
        match end? {
            Repaired::Paused => self.repair = Seat::Taken(repair),
            Repaired::Retired => {}
            Repaired::Solved(pushes, name) => {
                // The grid's rows are the level's.
                let directions =
                    [Direction::Up, Direction::Down, Direction::Left, Direction::Right];
                let mut pushes =
                    pushes.iter().map(|it| (tile(it.from()), directions[it.direction()]));
                self.findings
                    .improve(shortest_walks(level, &mut pushes, self.memory, self.clock)?, name);
            }
        }
        Ok(())
    }

    fn shorten(&mut self, nodes: u64, shorten: Shorten) -> Result<(), Limit> {
        let Some(best) = self.findings.best() else { return Ok(()) };
        let start = || {
            Slices::new(self.level, best, self.costs, self.options.params.slice_nodes, self.memory)
        };
        let Some(mut slices) = self.slices.take(start)? else { return Ok(()) };
        let steps = self.slice(SLICES, nodes, |meter, _| slices.run(shorten, meter))?;
        steps.into_iter().for_each(|steps| self.findings.improve(steps, SLICES));
        self.slices = Seat::Taken(slices);
        Ok(())
    }

    fn note_position(&mut self, side: Side, boxes: &[usize], player: usize) {
        let is_target = if side == Forward { Tile::is_goal } else { Tile::has_box };
        let left = boxes.iter().filter(|&&at| !is_target(self.level.tiles()[at])).count();
        let cells: Vec<_> = boxes.iter().map(|&at| self.level.cell(at)).collect();
        self.findings.note_position(side, left, &cells, self.level.cell(player));
    }
}
