//! Shares a level's budget among the engines.
//!
//! Work goes in rounds. In a round every engine gets a slice, counted in nodes, and reads the
//! same facts; what the engines found is merged afterwards, in a fixed order. So a round may run
//! on one thread or several, and the outcome is the same.

use std::{panic, sync::Mutex, thread};

use super::{
    Limit, Options,
    best_first::{Astar, Guide, Relaxed},
    board::FORWARD,
    deadlock::{CorralLearner, SubsetLearner},
    engine::{Engine, Facts, Progress},
    memory::Memory,
    meter::{Clock, Meter},
    symmetry,
    wave::Wave,
};
use crate::Direction;

/// Nodes in the longest round. Longer ones would let the engines run on stale facts.
const LONGEST_ROUND: u64 = 1 << 20;
/// Nodes in a round that is worth starting a thread for.
const PARALLEL_ROUND: u64 = 1 << 16;

/// What the learners get of each round, in hundredths of what the search gets.
const SUBSET_SHARE: u64 = 10;
const CORRAL_SHARE: u64 = 10;
const RELAXED_SHARE: u64 = 50;
const ASTAR_SHARE: u64 = 50;

/// What the engines have established so far.
#[derive(Default)]
pub(super) struct Tally {
    pub nodes: u64,
    /// No solution costs less, in [`Costs`](super::costs::Costs).
    pub lower: u64,
    /// A solution that beats the one given.
    pub steps: Option<Vec<Direction>>,
}

struct Member<'a, const W: usize> {
    engine: Box<dyn Engine<W> + 'a>,
    /// Its part of each round, in hundredths.
    share: u64,
    /// Whether it can complete the search, or only helps others to.
    proves: bool,
    /// Nodes that it has spent beyond its slices.
    debt: u64,
    slice: u64,
    /// Nodes spent in this round, and how it ended.
    result: (u64, Result<Progress, Limit>),
}

impl<'a, const W: usize> Member<'a, W> {
    fn new(engine: impl Engine<W> + 'a, share: u64, proves: bool) -> Self {
        Self {
            engine: Box::new(engine),
            share,
            proves,
            debt: 0,
            slice: 0,
            result: (0, Ok(Progress::Paused)),
        }
    }

    fn run(&mut self, facts: &Facts<W>, clock: Clock) {
        let mut meter = Meter::new(clock, self.slice);
        let progress =
            if self.slice > 0 { self.engine.run(facts, &mut meter) } else { Ok(Progress::Paused) };
        self.debt += meter.used().saturating_sub(self.slice);
        self.result = (meter.used(), progress);
    }
}

/// Searches until no solution can beat the best known, if any, or a limit strikes.
pub(super) fn run<'a, const W: usize>(
    facts: &mut Facts<'a, W>,
    options: &Options,
    memory: Memory<'a>,
    clock: Clock,
    tally: &mut Tally,
) -> Result<(), Limit> {
    let node_limit = options.node_limit.unwrap_or(u64::MAX);
    let mut guide = None;
    let mut guide_slot = Some(&mut guide);
    let mut members = Vec::with_capacity(4);
    if facts.uses_wave() {
        members.push(Member::new(Wave::new(facts, memory, &clock)?, 100, true));
    }
    let mut samples = Vec::new();
    let mut round = facts.rules.easy_nodes;
    loop {
        let mut left = node_limit.saturating_sub(tally.nodes);
        if left == 0 {
            return Err(Limit::Nodes);
        }
        for member in &mut members {
            let due = (round * member.share).div_ceil(100);
            member.slice = due.saturating_sub(member.debt).min(left);
            member.debt = member.debt.saturating_sub(due);
            left -= member.slice;
        }
        let wanted = if round < PARALLEL_ROUND { 0 } else { members.len() - 1 };
        let spare = if wanted > 0 { options.spare_threads.take(wanted) } else { 0 };
        if spare > 0 {
            run_in_parallel(&mut members, facts, clock, spare);
            options.spare_threads.add(spare);
        }

        let mut patterns = Vec::new();
        let mut complete = false;
        for member in &mut members {
            if spare == 0 {
                member.run(facts, clock);
            }
            tally.nodes = (tally.nodes + member.result.0).min(node_limit);
            match member.result.1 {
                Ok(Progress::Complete) => complete = true,
                Ok(_) | Err(Limit::Memory) => {}
                Err(limit) => return Err(limit),
            }
            if complete {
                break;
            }
        }
        for member in members.iter_mut().filter(|member| member.result.1.is_ok()) {
            if let Some((cost, pushes)) =
                member.engine.take_solution().filter(|&(cost, _)| cost < facts.upper)
            {
                (facts.upper, tally.steps) = (cost, Some(facts.board.steps(&pushes)));
            }
            if matches!(member.result.1, Ok(Progress::Complete)) {
                break;
            }
            tally.lower = tally.lower.max(member.engine.lower_bound(facts));
            patterns.append(&mut member.engine.take_patterns());
            member.engine.take_samples(&mut samples);
        }
        if complete || tally.lower >= facts.upper {
            return Ok(());
        }
        for pattern in &patterns {
            facts.deadlocks.learn(&facts.board, pattern)?;
        }

        members.retain(|member| matches!(member.result.1, Ok(Progress::Paused)));
        for member in &mut members {
            member.engine.give_samples(&samples);
        }
        samples.clear();
        facts.lower = tally.lower;
        if let Some(slot) = guide_slot.take() {
            harden(facts, memory, &clock, &mut members)?;
            if facts.uses_best_first() {
                let Some(new) = Guide::new(&facts.board, memory, &clock)? else { return Ok(()) };
                let guide = &*slot.insert(new);
                members.push(Member::new(Relaxed::new(guide, memory)?, RELAXED_SHARE, false));
                members.push(Member::new(
                    Astar::new(facts, guide, memory, &Meter::new(clock, 0))?,
                    ASTAR_SHARE,
                    true,
                ));
            }
        }
        if !members.iter().any(|member| member.proves) {
            return Err(Limit::Memory);
        }
        clock.check()?;
        round = (tally.nodes / 8).clamp(facts.rules.easy_nodes / 2 + 1, LONGEST_ROUND);
    }
}

/// Brings in the techniques and engines that pay only on a hard level.
fn harden<'a, const W: usize>(
    facts: &mut Facts<W>,
    memory: Memory<'a>,
    clock: &Clock,
    members: &mut Vec<Member<'a, W>>,
) -> Result<(), Limit> {
    facts.hard = true;
    if facts.rules.symmetry {
        facts.turns = symmetry::turns(&facts.board);
    }
    if !facts.turns.is_empty() && facts.uses_wave() {
        facts.potential.make_symmetric(&facts.board, &facts.turns);
        *members = vec![Member::new(Wave::new(facts, memory, clock)?, 100, true)];
    }
    facts.deadlocks.deepen(&facts.board, &facts.rules);
    if facts.rules.subsets && facts.board.origin[FORWARD].len() > 1 {
        members.push(Member::new(SubsetLearner::new(1, memory)?, SUBSET_SHARE, false));
    }
    if facts.rules.corrals {
        members.push(Member::new(CorralLearner::default(), CORRAL_SHARE, false));
    }
    Ok(())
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
