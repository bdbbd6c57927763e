//! Settles the plain cases, and picks the kind of board for the others.

use super::portfolio;
use crate::{
    Level, Solution, Tile,
    search::{
        board::{Board, Cpu, Layout, MOST_WORDS},
        findings::{ANALYSIS, Findings},
        meter::Clock,
        options::{Objective, Options},
        outcome::{Limit, Proof},
        params::Params,
        proof::{Facts, certify::Numbering, huge::HugeFacts},
        store::Memory,
    },
};

/// One level's search, before it knows the size of its bitboards.
pub struct Job<'a> {
    pub level: &'a Level,
    pub options: &'a Options,
    pub memory: &'a Memory,
    pub clock: &'a Clock,
}

impl Job<'_> {
    /// Searches until nothing can beat the best solution known. If there is none, the result
    /// says why.
    pub fn search(&self, findings: &mut Findings) -> Result<Proof, Limit> {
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
                findings.improve(Vec::new(), ANALYSIS);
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
            _ if !self.options.params.bitboards => self.on_grid(findings),
            1 => self.on_bitboards::<1>(layout, findings),
            2 => self.on_bitboards::<2>(layout, findings),
            3 => self.on_bitboards::<3>(layout, findings),
            4 => self.on_bitboards::<4>(layout, findings),
            5..=8 => self.on_bitboards::<8>(layout, findings),
            9..=MOST_WORDS => self.on_bitboards::<MOST_WORDS>(layout, findings),
            _ => self.on_grid(findings),
        }
    }

    fn on_bitboards<const W: usize>(
        &self,
        layout: Layout,
        findings: &mut Findings,
    ) -> Result<Proof, Limit> {
        let board = || Board::<W>::new(self.level, layout, Cpu::new(self.options.params.vectors));
        let mut facts = match Facts::new(board(), self.options, self.memory, self.clock)? {
            Ok(facts) => facts,
            Err(Proof::NoMatching) => {
                findings.crowded = Facts::crowded_boxes(board(), &self.options.params);
                if let Some(evidence) = &mut findings.evidence {
                    evidence.deadlocks.areas =
                        vec![Numbering::of(&board()).crowd(&findings.crowded)];
                }
                return Ok(Proof::NoMatching);
            }
            Err(proof) => return Ok(proof),
        };
        run_on(&mut facts, self.options, findings)
    }

    fn on_grid(&self, findings: &mut Findings) -> Result<Proof, Limit> {
        match HugeFacts::new(self.level, self.options, self.memory, self.clock) {
            Ok(mut facts) => portfolio::run(&mut facts, self.options, self.clock, findings)
                .map(|()| Proof::Exhausted),
            Err(proof) => Ok(proof),
        }
    }
}

/// Searches a level with bitboards, once its first `facts` are known.
pub fn run_on<const W: usize>(
    facts: &mut Facts<W>,
    options: &Options,
    findings: &mut Findings,
) -> Result<Proof, Limit> {
    findings.lower = facts.lower;
    findings
        .evidence
        .iter_mut()
        .for_each(|it| it.offer(facts.lower, facts.argument(facts.slope.as_ref())));
    let end = portfolio::run(facts, options, &facts.clock.clone(), findings);
    findings.evidence.iter_mut().for_each(|it| it.deadlocks = facts.deadlocks());
    end.map(|()| Proof::Exhausted)
}

/// Searches a segment of a huge board for so many `nodes`, within that board's time and memory. Returns
/// the best solution then, and the nodes spent.
pub fn shorten(
    huge: &HugeFacts,
    level: &Level,
    known: Solution,
    nodes: u64,
) -> Result<(Solution, u64), Limit> {
    let params = Params { bitboards: true, easy_nodes: nodes / 4 + 1, ..huge.params };
    let (objective, node_limit, known_solution) =
        (huge.objective, Some(nodes), Some(known.clone()));
    let options = &Options { objective, node_limit, known_solution, params, ..Options::default() };
    let mut findings = Findings::new(level, options);
    match (Job { level, options, memory: &huge.memory, clock: &huge.clock }).search(&mut findings) {
        Ok(_) | Err(Limit::Nodes | Limit::NoEngine) => {
            Ok((findings.best().cloned().unwrap_or(known), findings.nodes))
        }
        Err(limit) => Err(limit),
    }
}
