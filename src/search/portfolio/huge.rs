//! Runs the engine for huge boards, which works alone.

use std::time::Instant;

use crate::{
    Level,
    search::{
        board::Side,
        engine::Costs,
        engines::huge::{Huge, shortest_walks},
        findings::{ANALYSIS, Findings},
        meter::{Clock, Meter},
        options::Options,
        outcome::{Limit, Proof},
        store::Memory,
    },
};

const NAME: &str = "huge";

/// Searches until nothing can beat the best solution known. If there is none, the proof says why.
pub fn run(
    level: &Level,
    options: &Options,
    memory: &Memory,
    clock: &Clock,
    findings: &mut Findings,
) -> Result<Proof, Limit> {
    let costs = Costs::of(options.objective);
    let mut search = match Huge::new(level, costs, &options.params, memory)? {
        Ok(search) => search,
        Err(proof) => return Ok(proof),
    };
    let mut upper = u64::MAX;
    if let Some(known) = findings.best() {
        let steps = shortest_walks(level, known, memory, clock)?;
        upper = costs.total(steps.len(), known.pushes());
        if steps.len() < known.moves() {
            findings.improve(steps, ANALYSIS);
        }
    }
    findings.prover = NAME;
    let node_limit = options.node_limit.unwrap_or(u64::MAX);
    loop {
        let slice = (node_limit - findings.nodes).min(options.params.longest_round);
        let (mut meter, start) = (Meter::new(clock, slice, u64::MAX), Instant::now());
        let steps = search.run(upper, &mut meter);
        findings.nodes = (findings.nodes + meter.used()).min(node_limit);
        findings.lower = search.lower;
        if let Some(stats) = &mut findings.stats {
            stats.add_effort(NAME, meter.used(), start.elapsed());
            stats.add_tally(&std::mem::take(&mut search.tally));
            let (boxes, player) = search.closest();
            let left = boxes.iter().filter(|&&at| !level.tiles()[at as usize].is_goal()).count();
            let cells: Vec<_> = boxes.iter().map(|&at| level.cell(at as usize)).collect();
            findings.note_position(Side::Forward, left, &cells, level.cell(player));
        }
        match steps {
            Err(Limit::Nodes) if findings.nodes < node_limit => findings.announce(),
            steps => {
                steps?.into_iter().for_each(|steps| findings.improve(steps, NAME));
                return Ok(Proof::Exhausted);
            }
        }
    }
}
