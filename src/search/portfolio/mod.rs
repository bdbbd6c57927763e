//! Shares a level's budget among the engines.
//!
//! Work goes in rounds. In a round every engine gets a slice, counted in nodes, and reads the
//! same facts; what the engines found is merged afterwards, in a fixed order. So a round may run
//! on one thread or several, and the outcome is the same.

pub mod huge;
mod member;
mod prospect;
mod roster;
mod situation;
mod stages;

use self::{
    member::{Member, run_in_parallel},
    prospect::Prospect,
    roster::Role,
    situation::{Situation, Size, Stage},
};
use crate::search::{
    board::{Board, Forward, Position, Successor},
    bound::slope::Slope,
    engine::{Facts, Found, Progress, crew::Crew},
    findings::{ANALYSIS, Findings},
    options::{Objective, Options},
    outcome::Limit,
    prune::Pattern,
};

/// The engines at work on one level.
struct Portfolio<const W: usize> {
    members: Vec<Member<W>>,
    now: Situation,
    /// The nodes after which the fallback stage begins. `None` if only a proof will do.
    fallback_after: Option<u64>,
    /// The cost of the best solution, and the nodes spent when it was found.
    record: (u64, u64),
    /// Whether an engine that could have answered has run out of memory.
    lacks_memory: bool,
    crew: Crew,
}

/// What the engines have found in a round.
#[derive(Default)]
struct Harvest<const W: usize> {
    /// How the search ends, if it does.
    end: Option<Result<(), Limit>>,
    /// A solution that beats the best known, and the name of what found it.
    best: Option<(Found, &'static str)>,
    patterns: Vec<Pattern<W>>,
    samples: Vec<Successor<W>>,
    slope: Option<Box<Slope<W>>>,
}

/// Searches until the objective is met, or proven to have no solution, or a limit strikes.
pub fn run<const W: usize>(
    facts: &mut Facts<W>,
    options: &Options,
    findings: &mut Findings,
) -> Result<(), Limit> {
    let (node_limit, params) = (options.node_limit.unwrap_or(u64::MAX), &options.params);
    let mut portfolio = Portfolio::new(facts, options)?;
    let mut round = params.easy_nodes;
    if options.stats {
        let (floor, boxes) = (&facts.board.floor, facts.board.origin[Forward]);
        let reach = floor.reach(facts.board.player, boxes);
        note_position(&facts.board, Position { side: Forward, boxes, reach }, findings);
    }
    loop {
        let Harvest { end, best, patterns, samples, slope } =
            portfolio.play(round, facts, options, findings);
        if let Some((Found { cost, pushes, .. }, finder)) = best {
            debug_assert!(facts.cost(&pushes) <= cost, "{finder} has understated a cost");
            findings.improve(facts.board.steps(&pushes), finder);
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
            facts.pruning.learn(&facts.board, pattern)?;
        }
        // An engine without a share would only hoard them.
        let now = portfolio.now;
        for member in portfolio.members.iter_mut().filter(|it| (it.entry.share)(params, now) > 0) {
            member.engine.receive(&samples);
        }
        (facts.lower, facts.slope) = (findings.lower, slope.map(|it| *it).or(facts.slope));
        if !portfolio.advance(facts, findings.nodes)? {
            (findings.lower, findings.prover) = (u64::MAX, ANALYSIS);
            return Ok(());
        }
        facts.clock.check()?;
        round = (findings.nodes / 8).max(params.easy_nodes / 2 + 1).min(params.longest_round);
    }
}

impl<const W: usize> Portfolio<W> {
    /// The portfolio for an easy level.
    fn new(facts: &Facts<W>, options: &Options) -> Result<Self, Limit> {
        let (params, any_will_do) = (&facts.params, options.objective == Objective::Any);
        let has_few_boxes = facts.board.box_count() as u64 <= params.few_boxes;
        let late = params.proof_nodes * params.few_boxes_factor;
        let fallback_after = match (options.objective, options.proven_only) {
            (Objective::Any, _) => Some(0),
            // The bound often reaches the fewest pushes long before an exact search finds them.
            (Objective::Pushes, true) => Some(late),
            (_, true) => None,
            _ => Some(if has_few_boxes { late } else { params.proof_nodes }),
        };
        let now = Situation {
            stage: Stage::Easy,
            size: Size::Small,
            any_will_do,
            proven_only: options.proven_only,
            is_stale: false,
            prospect: Prospect::Unknown,
            search_leads: false,
        };
        let (members, record) = (Vec::new(), (u64::MAX, 0));
        let mut this = Self {
            members,
            now,
            fallback_after,
            record,
            lacks_memory: false,
            crew: Crew::default(),
        };
        this.start(facts, Stage::Easy, |_| true).map(|()| this)
    }

    /// Runs a round of `round` nodes for a whole share.
    fn play(
        &mut self,
        round: u64,
        facts: &Facts<W>,
        options: &Options,
        findings: &mut Findings,
    ) -> Harvest<W> {
        let node_limit = options.node_limit.unwrap_or(u64::MAX);
        let all = node_limit - findings.nodes;
        let mut left = all;
        for member in &mut self.members {
            let due = (round * (member.entry.share)(&facts.params, self.now)).div_ceil(100);
            left -= member.allot(due, left, all);
        }
        let threads = self.members.iter().map(|member| member.engine.threads()).sum::<usize>();
        let wanted =
            if round < facts.params.parallel_round { 0 } else { threads.saturating_sub(1) };
        let spare = if wanted > 0 { options.spare_threads.take(wanted) } else { 0 };
        if spare > 0 {
            let Self { crew, members, .. } = self;
            crew.run(1 + spare, &mut |threads| {
                run_in_parallel(members, facts, options.stats, threads)
            });
            options.spare_threads.add(spare);
        }

        // What comes after the member that ends the search does not count, even if it has run.
        let mut harvest = Harvest::default();
        for member in &mut self.members {
            if spare == 0 {
                member.run(facts, options.stats, 1);
            }
            findings.nodes = (findings.nodes + member.spent.0).min(node_limit);
            if options.stats {
                record(member, &facts.board, findings);
            }
            harvest.add(member, facts, findings);
            if harvest.end.is_some() {
                break;
            }
        }
        harvest
    }
}

impl<const W: usize> Harvest<W> {
    fn add(&mut self, member: &mut Member<W>, facts: &Facts<W>, findings: &mut Findings) {
        let (name, report) = (member.entry.name, &mut member.report);
        let upper = self.best.as_ref().map_or(facts.upper, |(best, _)| best.cost);
        let own = report.solution.as_ref().map_or(u64::MAX, |found| found.cost);
        // The most that the engine can have proven.
        let ceiling = match member.entry.role {
            Role::Bound => u64::MAX,
            _ if member.engine.prunes_by_best() => own.min(facts.upper),
            _ => own,
        };
        if let Some(found) = report.solution.take().filter(|found| found.cost < upper) {
            let finder = found.strategy.unwrap_or(name);
            self.best = Some((found, finder));
        }
        match member.result {
            Ok(Progress::Complete) => {
                findings.lower = findings.lower.max(ceiling);
                (self.end, findings.prover) = (Some(Ok(())), name);
            }
            _ if facts.objective == Objective::Any && self.best.is_some() => {
                self.end = Some(Ok(()))
            }
            Ok(_) => {
                let lower = member.engine.lower_bound(facts);
                if facts.is_hard {
                    member.record.add(member.spent.0, lower);
                }
                if lower.min(ceiling) > findings.lower {
                    (findings.lower, findings.prover) = (lower.min(ceiling), name);
                }
                self.patterns.append(&mut report.patterns);
                self.samples.append(&mut report.samples);
                self.slope = report.slope.take().or(self.slope.take());
            }
            // The others can go on, or at least use the slices that they have.
            Err(Limit::Memory | Limit::Nodes) => {}
            Err(limit) => self.end = Some(Err(limit)),
        }
    }
}

/// Adds a member's round to the statistics.
#[cold]
fn record<const W: usize>(member: &mut Member<W>, board: &Board<W>, findings: &mut Findings) {
    let (Some(stats), report) = (&mut findings.stats, &mut member.report) else { return };
    stats.add_effort(member.entry.name, member.spent.0, member.spent.1);
    stats.add_tally(&report.tally);
    report.strategies.iter().for_each(|&(name, nodes)| stats.add_strategy(name, nodes));
    for at in 0..report.samples.len() {
        report.note(board, report.samples[at].position(&board.floor));
    }
    report.closest.iter().flatten().for_each(|&position| note_position(board, position, findings));
}

#[cold]
fn note_position<const W: usize>(board: &Board<W>, position: Position<W>, findings: &mut Findings) {
    let Position { side, boxes, reach } = position;
    let cells: Vec<_> = boxes.into_iter().map(|square| board.layout.cell(square)).collect();
    let left = (boxes - board.targets(side)).len();
    findings.note_position(side, left, &cells, board.layout.cell(reach.first()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Level, MemoryPool, Verdict, replay,
        search::{
            board::{Cpu, Layout},
            engine::{Context, Engine},
            meter::Clock,
            outcome::Proof,
            store::Memory,
        },
    };

    /// An engine that claims a bound or, without one, to have run out of positions.
    struct Claims(Option<u64>, bool);

    impl Engine<1> for Claims {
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
        let entry = roster::Entry::ALL.into_iter().find(|entry| entry.name == name).unwrap();
        let mut portfolio = Portfolio::new(&facts, &options).unwrap();
        portfolio.members = vec![Member::new(entry, Box::new(engine))];
        let mut findings = Findings::new(&level, &options);
        portfolio.play(100, &facts, &options, &mut findings);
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
