//! Shares a level's budget among the engines.
//!
//! Work goes in rounds. In a round every engine gets a slice, counted in nodes, and reads the
//! same facts; what the engines found is merged afterwards, in a fixed order. So a round may run
//! on one thread or several, and the outcome is the same.

use std::{cell::OnceCell, panic, sync::Mutex, thread};

use super::{
    Limit, Objective, Options,
    crew::{Crew, Member},
    engine::{Facts, Progress},
    findings::Findings,
    memory::Memory,
    meter::Clock,
};

/// Nodes in the longest round. Longer ones would let the engines run on stale facts.
const LONGEST_ROUND: u64 = 1 << 20;
/// Nodes in a round that is worth starting a thread for.
const PARALLEL_ROUND: u64 = 1 << 16;

/// Searches until the objective is met, or proven to have no solution, or a limit strikes.
pub(super) fn run<'a, const W: usize>(
    facts: &mut Facts<'a, W>,
    options: &Options,
    memory: Memory<'a>,
    clock: Clock,
    findings: &mut Findings,
) -> Result<(), Limit> {
    let node_limit = options.node_limit.unwrap_or(u64::MAX);
    let guide = OnceCell::new();
    let mut crew = Crew::new(facts, options, &guide, memory, clock)?;
    let (mut round, mut samples) = (facts.rules.easy_nodes, Vec::new());
    loop {
        crew.allot(round, node_limit - findings.nodes);
        let wanted = if round < PARALLEL_ROUND { 0 } else { crew.members.len() - 1 };
        let spare = if wanted > 0 { options.spare_threads.take(wanted) } else { 0 };
        if spare > 0 {
            run_in_parallel(&mut crew.members, facts, clock, spare);
            options.spare_threads.add(spare);
        }

        // What comes after the member that ends the search does not count, even if it has run.
        let (mut end, mut patterns, mut best) = (None, Vec::new(), None);
        for member in &mut crew.members {
            if spare == 0 {
                member.run(facts, clock);
            }
            findings.nodes = (findings.nodes + member.result.0).min(node_limit);
            let upper = best.as_ref().map_or(facts.upper, |&(cost, _)| cost);
            best = member.engine.take_solution().filter(|&(cost, _)| cost < upper).or(best);
            match member.result.1 {
                Ok(Progress::Complete) => end = Some(Ok(())),
                _ if options.objective == Objective::Any && best.is_some() => end = Some(Ok(())),
                Ok(_) => {
                    findings.lower = findings.lower.max(member.engine.lower_bound(facts));
                    patterns.append(&mut member.engine.take_patterns());
                    member.engine.take_samples(&mut samples);
                }
                Err(Limit::Memory) => {}
                Err(limit) => end = Some(Err(limit)),
            }
            if end.is_some() {
                break;
            }
        }
        if let Some((cost, pushes)) = best {
            findings.improve(facts.board.steps(&pushes));
            (facts.upper, facts.best) = (cost, pushes);
        }
        if let Some(end) = (findings.lower >= facts.upper).then_some(Ok(())).or(end) {
            return end;
        }
        if findings.nodes == node_limit {
            return Err(Limit::Nodes);
        }

        findings.announce();
        for pattern in &patterns {
            facts.deadlocks.learn(&facts.board, pattern)?;
        }
        for member in &mut crew.members {
            member.engine.give_samples(&samples);
        }
        samples.clear();
        facts.lower = findings.lower;
        if crew.reshuffle(facts, findings.nodes)?.is_break() {
            return Ok(());
        }
        clock.check()?;
        round = (findings.nodes / 8).clamp(facts.rules.easy_nodes / 2 + 1, LONGEST_ROUND);
    }
}

/// Runs every member's slice, on this thread and `spare` more.
fn run_in_parallel<const W: usize>(
    members: &mut [Member<W>],
    facts: &Facts<W>,
    clock: Clock,
    spare: usize,
) {
    let waiting = Mutex::new(members.iter_mut());
    let work = || {
        while let Some(member) = waiting.lock().ok().and_then(|mut members| members.next()) {
            member.run(facts, clock);
        }
    };
    thread::scope(|scope| {
        // A thread that cannot be started leaves its work to the others.
        let helpers: Vec<_> =
            (0..spare).flat_map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        work();
        for helper in helpers {
            helper.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
    });
}
