//! Settles "too long" and `NINCS` by solving.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::RwLock,
    time::Duration,
};

use super::{Grade, Mark};
use crate::{
    Level, Limit, Objective, Options, Outcome, Solution, Solver, Verdict,
    certificate::{Fault, Meter},
    format::{Answer, loose_lurd, parse_answer, replay_lurd},
    replay,
    search::{in_turn, within_limits},
    units,
};

/// Marks an answer in the judge's format, or in LURD. Any solution that is best for the objective of `options`
/// is right; if their limits strike before that is known, the answer is undecided.
pub fn mark_answer(level: &Level, answer: impl AsRef<[u8]>, options: &Options) -> Mark {
    Examiner::new(options, &RwLock::new(())).answer(level, answer.as_ref())
}

/// The solution that an answer gives, or `None` for `NINCS`.
pub(super) fn replay_answer(level: &Level, answer: &[u8]) -> Result<Option<Solution>, Mark> {
    match parse_answer(answer).map_err(Mark::wrong)? {
        Answer::Steps(steps) => replay(level, steps).map(Some).map_err(Mark::wrong),
        Answer::NoSolution => Ok(None),
    }
}

/// As [`replay_answer`], for an answer that may also be LURD.
pub(super) fn read_claim(level: &Level, answer: &[u8]) -> Result<Option<Solution>, Mark> {
    match loose_lurd(&encoding_rs::UTF_8.decode(answer).0) {
        Some(lurd) => replay_lurd(level, &lurd).map(Some).map_err(Mark::wrong),
        None => replay_answer(level, answer),
    }
}

/// One thread's solver.
pub(crate) struct Examiner<'a> {
    solver: Solver,
    pub options: Options,
    /// Shared while searching; held alone by a search that needs all the memory.
    turn: &'a RwLock<()>,
}

impl<'a> Examiner<'a> {
    pub fn new(options: &Options, turn: &'a RwLock<()>) -> Self {
        Self { solver: Solver::new(), options: options.clone(), turn }
    }

    pub fn aim_at(&mut self, objective: Objective) {
        self.options.objective = objective;
    }

    pub fn answer(&mut self, level: &Level, answer: &[u8]) -> Mark {
        match read_claim(level, answer) {
            Ok(claim) => self.settle(level, claim.as_ref()),
            Err(mark) => mark,
        }
    }

    /// Marks the claim that a solution is best or, for `None`, that there is no solution.
    pub fn settle(&mut self, level: &Level, claim: Option<&Solution>) -> Mark {
        let lacks_push = |solution: &Solution| self.options.require_push && solution.pushes() == 0;
        let pushless = claim.is_some_and(lacks_push);
        let (known, objective) = (claim.filter(|_| !pushless), self.options.objective);
        if let (Some(solution), Objective::Any) = (known, objective) {
            return Mark { grade: Grade::Right, ..Mark::valid(solution) };
        }
        // Any solution settles a claim that there is none. A claim to be best falls to any shorter
        // solution, so a search that may end without a proof settles more than one that may not.
        let options = Options {
            objective: if claim.is_none() { Objective::Any } else { objective },
            known_solution: known.cloned(),
            proven_only: false,
            ..self.options.clone()
        };
        let Some(outcome) = self.solve(level, &options) else {
            return Mark::new(Grade::Undecided, "the solver failed, which is a fault in sokobatch");
        };
        let (found, proven) = match &outcome.verdict {
            Verdict::Optimal(solution) => (Some(solution.length()), true),
            Verdict::Solved(solution) | Verdict::Contradicted(solution) => {
                (Some(solution.length()), false)
            }
            _ => (None, false),
        };
        let length = claim.map(Solution::length);
        let mark = match (length, found, &outcome.verdict) {
            (None, _, Verdict::Unsolvable(_)) => {
                Mark::new(Grade::Right, outcome.reason().unwrap_or_default())
            }
            (None, Some(found), _) => {
                Mark::wrong(format!("it says NINCS, but {} solve the level", units::length(found)))
            }
            (None, None, _) => {
                Mark::new(Grade::Undecided, format!("it says NINCS, but {}", gave_up(&outcome)))
            }
            (Some(_), ..) if pushless && found != Some((0, 0)) => {
                Mark::wrong("it pushes no box, and a push is required")
            }
            (Some(length), ..) => compare(objective, length, found, &outcome),
        };
        Mark { length, best: found.filter(|_| proven), ..mark }
    }

    /// Holds the `check` of a certificate to the limits, but gives it `least` time. One that runs out of memory only
    /// because of the other threads is repeated alone.
    pub fn within_limits(
        &self,
        least: Duration,
        check: impl Fn(&mut Meter) -> Result<(), Fault>,
    ) -> Result<Result<(), Fault>, Limit> {
        let options = Options {
            time_limit: self.options.time_limit.map(|it| it.max(least)),
            ..self.options.clone()
        };
        in_turn(self.turn, || within_limits(&options, &check), |it| it.as_ref().err().copied())
    }

    /// `None` if the solver panics, which must not cost the other levels their marks.
    pub fn solve(&mut self, level: &Level, options: &Options) -> Option<Outcome> {
        let Self { solver, turn, .. } = self;
        let outcome = catch_unwind(AssertUnwindSafe(|| solver.solve_in_turn(level, options, turn)));
        outcome.inspect_err(|_| *solver = Solver::new()).ok()
    }
}

/// Marks a solution of `length`, given that the search found one of length `found`.
fn compare(
    objective: Objective,
    length: (u64, u64),
    found: Option<(u64, u64)>,
    outcome: &Outcome,
) -> Mark {
    let cost = |(moves, pushes)| objective.cost(moves, pushes);
    let (first, tie_break) = cost(length);
    let proven = matches!(outcome.verdict, Verdict::Optimal(_));
    let given = units::length(length);
    if let Some(better) = found.filter(|&found| cost(found) < cost(length)) {
        let other = if proven { "the best has" } else { "another solution has" };
        Mark::new(Grade::TooLong, format!("{given}, but {other} {}", units::length(better)))
    } else if proven && found.map(cost) == Some(cost(length))
        || outcome.lower_bound == Some(first) && tie_break == 0
    {
        Mark::new(Grade::Right, given)
    } else if proven || matches!(outcome.verdict, Verdict::Unsolvable(_) | Verdict::Contradicted(_))
    {
        let fault = "which beats what the solver proved: this is a fault in sokobatch";
        Mark::new(Grade::Undecided, format!("legal with {given}, {fault}"))
    } else {
        Mark::new(Grade::Undecided, format!("legal with {given}, but {}", gave_up(outcome)))
    }
}

pub(super) fn limit_name(limit: Option<Limit>) -> &'static str {
    match limit {
        Some(Limit::Time) => "the time limit",
        Some(Limit::Nodes) => "the node limit",
        Some(Limit::Memory | Limit::SharedMemory) => "the memory limit",
        _ => "a limit",
    }
}

fn gave_up(outcome: &Outcome) -> String {
    let limit =
        outcome.verdict.fault().map_or(limit_name(outcome.stopped_by), |_| "a fault in sokobatch");
    let bound = outcome.lower_bound.filter(|&bound| bound > 0);
    let bound = bound.map_or(String::new(), |bound| format!(" (lower bound {bound})"));
    format!("{limit} stopped the search before it could decide{bound}")
}
