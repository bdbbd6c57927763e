//! The solutions in a level file, as the start of `optimize`.

use crate::{Level, Objective, Solution, format::StoredSolution, units};

const NO_PUSH: &str = "it pushes no box, and a push is required";

/// The best of the stored solutions that solve the level. The error says why there is none.
pub fn best_stored(
    level: &Level,
    stored: &[StoredSolution],
    objective: Objective,
    require_push: bool,
) -> Result<Solution, String> {
    let (mut best, mut fault) = (None, None);
    for stored in stored {
        match stored.replay(level) {
            Ok(solution) if solution.pushes() > 0 || !require_push => {
                best = better(best, Some(solution), objective);
            }
            failed => {
                let why = failed.err().unwrap_or_else(|| NO_PUSH.into());
                fault.get_or_insert_with(|| format!("line {}: {why}", stored.line));
            }
        }
    }
    best.ok_or_else(|| match fault {
        Some(fault) => format!("no stored solution works ({fault})"),
        None => "no solution is stored".into(),
    })
}

/// The better of two solutions, and the first where the objective and the lengths tie.
pub(super) fn better(
    first: Option<Solution>,
    second: Option<Solution>,
    objective: Objective,
) -> Option<Solution> {
    let rank = |solution: &Solution| (cost(solution, objective), solution.length());
    first.into_iter().chain(second).min_by_key(rank)
}

pub(super) fn cost(solution: &Solution, objective: Objective) -> (u64, u64) {
    let (moves, pushes) = solution.length();
    objective.cost(moves, pushes)
}

/// What `optimize` made of the solution that it started from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gain {
    Shortened,
    Kept,
    FromScratch,
}

/// Tells what became of the solution at the `start`, also in words for the row's message.
pub(super) fn account(
    start: &Result<Solution, String>,
    result: Option<&Solution>,
    objective: Objective,
) -> (Gain, String) {
    match start {
        Err(why) => (Gain::FromScratch, format!("{why}, so the search started from scratch")),
        Ok(start) if result.is_some_and(|it| cost(it, objective) < cost(start, objective)) => {
            (Gain::Shortened, format!("shortened from {}", units::length(start.length())))
        }
        Ok(_) => (Gain::Kept, String::new()),
    }
}
