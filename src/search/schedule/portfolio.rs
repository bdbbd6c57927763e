//! Plays the rounds of one level, and merges what the engines have found in each.

use std::cmp::Reverse;

use super::{
    member::Member,
    prospect::Prospect,
    roster::Roster,
    shares::{ENGINES, Role},
    situation::{Situation, Size, Stage},
};
use crate::search::{
    board::Side,
    engine::{
        Found, Progress,
        threads::{self, Threads},
    },
    findings::{ANALYSIS, Findings},
    meter::Clock,
    options::{Objective, Options},
    outcome::Limit,
};

/// With up to so many boxes, the proof is left alone for so many times longer.
const FEW_BOXES: usize = 4;
const FEW_BOXES_FACTOR: u64 = 16;
/// So it is where only a proof of the fewest pushes will do.
const PUSHES_FACTOR: u64 = 3;

/// The engines at work on one level.
pub(super) struct Portfolio<'a, F: Roster> {
    pub options: &'a Options,
    clock: &'a Clock,
    pub members: Vec<Member<F>>,
    /// By engine, how many of its workers have been started.
    pub started: [usize; ENGINES.len()],
    pub now: Situation,
    /// The nodes after which the stage of finding begins. `None` if only a proof will do.
    pub finding_after: Option<u64>,
    /// The nodes that had been spent when the best solution was found.
    pub last_gain: u64,
    /// Whether an engine that could have answered has run out of memory.
    pub lacks_memory: bool,
    /// The most threads that it could have had in a round.
    pub most_threads: usize,
    threads: Threads,
}

/// What the engines have found in a round.
struct Harvest<F: Roster> {
    /// How the search ends, if it does.
    end: Option<Result<(), Limit>>,
    /// A solution that beats the best known, and the name of the engine that found it.
    best: Option<(Found, &'static str)>,
    lessons: Vec<F::Lessons>,
}

/// Searches until the objective is met, or proven to have no solution, or a limit strikes.
pub fn run<F: Roster>(
    facts: &mut F,
    options: &Options,
    clock: &Clock,
    findings: &mut Findings,
) -> Result<(), Limit> {
    if let Some(known) = findings.best() {
        let steps = facts.shortest_steps(known)?;
        if steps.len() < known.moves() {
            findings.improve(steps, ANALYSIS);
        }
    }
    findings.best().inspect(|best| facts.adopt(best, findings.upper()));
    let (mut portfolio, params) = (Portfolio::new(facts, options, clock), &options.params);
    portfolio.start_workers(facts, 0)?;
    let mut round = params.easy_nodes;
    loop {
        let Harvest { end, best, lessons } = portfolio.play(round, facts, findings);
        let (has_gained, upper) = (best.is_some(), findings.upper());
        if let Some((Found { cost, steps }, finder)) = best {
            if !findings.improve(steps, finder) {
                return Ok(());
            }
            debug_assert!(findings.upper() <= cost, "{finder} has understated a cost");
        }
        if let Some(end) = (findings.lower >= findings.upper()).then_some(Ok(())).or(end) {
            return end;
        }
        if Some(findings.nodes) == options.node_limit
            || options.ceiling.is_some_and(|it| findings.bound() > it)
        {
            return Err(Limit::Nodes);
        }
        findings.announce();
        if let Some(best) = findings.best().filter(|_| has_gained) {
            facts.adopt(best, findings.upper());
            portfolio.last_gain = findings.nodes;
        }
        portfolio.now.is_gaining = upper - findings.upper() > upper / params.little_gain;
        facts.learn(lessons, findings.lower)?;
        if !portfolio.advance(facts, findings.nodes, findings.upper())? {
            (findings.lower, findings.prover) = (u64::MAX, ANALYSIS);
            return Ok(());
        }
        clock.check()?;
        round = (findings.nodes / 8).max(params.easy_nodes / 2 + 1).min(params.longest_round);
    }
}

impl<'a, F: Roster> Portfolio<'a, F> {
    /// The portfolio for an easy level, with no engine yet.
    fn new(facts: &F, options: &'a Options, clock: &'a Clock) -> Self {
        let (early, has_few_boxes) = (options.params.proof_nodes, facts.box_count() <= FEW_BOXES);
        let (late, size) = (early * FEW_BOXES_FACTOR, facts.size());
        let finding_after = match (options.objective, options.proven_only) {
            (Objective::Any, _) => Some(0),
            // The relaxed search often reaches the fewest pushes long before an exact search finds them.
            (Objective::Pushes, true) if size != Size::Huge => {
                Some(if has_few_boxes { late } else { PUSHES_FACTOR * early })
            }
            (_, true) => None,
            _ => Some(if has_few_boxes { late } else { early }),
        };
        let now = Situation {
            stage: Stage::Easy,
            size,
            has_few_boxes,
            any_will_do: options.objective == Objective::Any,
            proven_only: options.proven_only,
            is_stale: false,
            is_gaining: false,
            prospect: Prospect::Unknown,
            bidirectional_leads: false,
        };
        Self {
            options,
            clock,
            members: Vec::new(),
            started: [0; ENGINES.len()],
            now,
            finding_after,
            last_gain: 0,
            lacks_memory: false,
            most_threads: 1,
            threads: Threads::default(),
        }
    }

    /// Runs a round of `round` nodes for a whole share.
    fn play(&mut self, round: u64, facts: &F, findings: &mut Findings) -> Harvest<F> {
        let (options, clock, now) = (self.options, self.clock, self.now);
        let Self { members, started, threads, .. } = self;
        let node_limit = options.node_limit.unwrap_or(u64::MAX);
        let all = node_limit - findings.nodes;
        let mut left = all;
        for member in &mut *members {
            let workers = started[member.entry.kind as usize] as u64;
            let due = (round * member.entry.share(&options.params, now)).div_ceil(100 * workers);
            left -= member.allot(due, left, all);
        }

        let busy = members.iter().map(|member| member.engine.threads()).sum::<usize>();
        let wanted = if round < options.params.parallel_round { 0 } else { busy.saturating_sub(1) };
        let spare = if wanted > 0 { options.spare_threads.take(wanted) } else { 0 };
        if spare > 0 {
            // The longest slices go first, so that the threads finish together.
            let mut order: Vec<_> = members.iter_mut().collect();
            order.sort_by_key(|member| Reverse(member.slice));
            threads.run(1 + spare, &mut |count| {
                threads::for_each(count, &mut order, &|it| {
                    it.run(facts, clock, options.stats, count)
                })
            });
            options.spare_threads.add(spare);
        }

        // What comes after the member that ends the search does not count, even if it has run.
        let mut harvest = Harvest { end: None, best: None, lessons: Vec::new() };
        for member in members {
            if spare == 0 {
                member.run(facts, clock, options.stats, 1);
            }
            findings.nodes = (findings.nodes + member.spent.0).min(node_limit);
            if options.stats {
                record(member, facts, findings);
            }
            harvest.add(member, facts, now, findings);
            if harvest.end.is_some() {
                break;
            }
        }
        harvest
    }
}

impl<F: Roster> Harvest<F> {
    fn add(&mut self, member: &mut Member<F>, facts: &F, now: Situation, findings: &mut Findings) {
        let (name, report) = (member.entry.name, &mut member.report);
        let upper = self.best.as_ref().map_or(findings.upper(), |(best, _)| best.cost);
        let own = report.solution.as_ref().map_or(u64::MAX, |found| found.cost);
        // The most that the engine can have proven.
        let ceiling = match member.entry.role {
            Role::Bound => u64::MAX,
            _ if member.engine.prunes_by_best() => own.min(findings.upper()),
            _ => own,
        };
        if let Some(found) = report.solution.take().filter(|found| found.cost < upper) {
            self.best = Some((found, name));
        }
        match member.result {
            Ok(Progress::Complete) => {
                findings.lower = findings.lower.max(ceiling);
                (self.end, findings.prover) = (Some(Ok(())), name);
                argue(member, facts, ceiling, findings);
            }
            _ if now.any_will_do && self.best.is_some() => self.end = Some(Ok(())),
            Ok(_) => {
                let lower = member.engine.lower_bound(facts);
                if now.stage > Stage::Easy {
                    member.record.add(member.spent.0, lower);
                }
                if lower.min(ceiling) > findings.lower {
                    (findings.lower, findings.prover) = (lower.min(ceiling), name);
                }
                self.lessons.push(std::mem::take(&mut report.lessons));
                argue(member, facts, lower.min(ceiling), findings);
            }
            // The others can go on, or at least use the slices that they have.
            Err(Limit::Memory | Limit::Nodes) => {}
            Err(limit) => self.end = Some(Err(limit)),
        }
    }
}

/// Takes note of why a member's `bound` holds, if a certificate is wanted.
fn argue<F: Roster>(member: &Member<F>, facts: &F, bound: u64, findings: &mut Findings) {
    if let Some(evidence) = findings.evidence.as_mut().filter(|it| it.wants(bound))
        && let Some(argument) = member.engine.argument(facts)
    {
        evidence.offer(bound, argument);
    }
}

/// Adds a member's round to the statistics.
#[cold]
fn record<F: Roster>(member: &mut Member<F>, facts: &F, findings: &mut Findings) {
    let (Some(stats), report) = (&mut findings.stats, &mut member.report) else { return };
    stats.add_effort(member.entry.name, member.spent.0, member.spent.1);
    stats.add_tally(&report.tally);
    facts.note_positions(report);
    for (side, closest) in Side::BOTH.into_iter().zip(&report.closest) {
        closest.iter().for_each(|closest| findings.note_position(side, closest));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Level, MemoryPool, Verdict, replay,
        search::{
            board::{Board, Cpu, Layout},
            engine::Engine,
            outcome::Proof,
            proof::{Context, Facts},
            store::Memory,
        },
    };

    /// An engine that claims a bound or, without one, to have run out of positions.
    struct Claims(Option<u64>, bool);

    impl Engine<Facts<1>> for Claims {
        fn run(&mut self, _: &mut Context<1>) -> Result<Progress, Limit> {
            Ok(if self.0.is_some() { Progress::Paused } else { Progress::Complete })
        }

        fn lower_bound(&self, _: &Facts<1>) -> u64 {
            self.0.unwrap_or(0)
        }

        fn prunes_by_best(&self) -> bool {
            self.1
        }
    }

    /// The verdict after a round of `engine` in the seat of `name`, with two pushes in hand.
    fn verdict(name: &str, engine: Claims) -> Verdict {
        let level = Level::from_rows(&["######", "#@$ .#", "######"]).unwrap();
        let known_solution = replay(&level, [crate::Direction::Right; 2]).ok();
        let options =
            Options { known_solution, objective: Objective::Pushes, ..Options::default() };
        let clock = Clock::start(&options);
        let memory = Memory::new(&MemoryPool::default(), Default::default(), &clock);
        let board = Board::new(&level, Layout::of(&level), Cpu::new(options.params.vectors));
        let mut facts = Facts::new(board, &options, &memory, &clock).unwrap().unwrap();
        facts.upper = 2;
        let entry = ENGINES.iter().find(|entry| entry.name == name).unwrap();
        let mut portfolio = Portfolio::new(&facts, &options, &clock);
        portfolio.started.fill(1);
        portfolio.members = vec![Member::new(entry, 0, Box::new(engine))];
        let mut findings = Findings::new(&level, &options);
        portfolio.play(100, &facts, &mut findings);
        findings.conclude(Ok(Proof::Exhausted), 0).verdict
    }

    #[test]
    fn an_unconditional_bound_above_a_solution_is_a_fault() {
        for bound in [Some(3), None] {
            for name in ["relaxed", "astar"] {
                assert!(matches!(verdict(name, Claims(bound, false)), Verdict::Contradicted(_)));
            }
            assert!(matches!(verdict("bidirectional", Claims(bound, true)), Verdict::Optimal(_)));
        }
        assert!(matches!(verdict("relaxed", Claims(Some(2), false)), Verdict::Optimal(_)));
    }
}
