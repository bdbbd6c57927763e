//! The solutions in a level file, as the start of `optimize`.

use super::best::{Best, Lurd};
use crate::{Level, Objective, Solution, format::StoredSolution, units};

const NO_PUSH: &str = "it pushes no box, and a push is required";

/// The best of the stored solutions that solve the level. The error says why there is none.
pub fn best_stored(
    level: &Level,
    stored: &[StoredSolution],
    objective: Objective,
    require_push: bool,
) -> Result<Solution, String> {
    let best = best_lurd(level, stored, objective, require_push)?;
    Ok(best.solution(level).expect("it has passed a replay"))
}

/// As [`best_stored`], in less memory.
pub(super) fn best_lurd(
    level: &Level,
    stored: &[StoredSolution],
    objective: Objective,
    require_push: bool,
) -> Result<Lurd, String> {
    let (mut best, mut fault) = (Best::default(), None);
    for stored in stored {
        match Lurd::replay(level, &stored.text) {
            Ok(solution) if solution.pushes > 0 || !require_push => {
                best.offer_solution(solution, objective);
            }
            failed => {
                let why = failed.err().unwrap_or_else(|| NO_PUSH.into());
                fault.get_or_insert_with(|| format!("line {}: {why}", stored.line));
            }
        }
    }
    best.solution.ok_or_else(|| match fault {
        Some(fault) => format!("no stored solution works ({fault})"),
        None => "no solution is stored".into(),
    })
}

/// The length of the solution that `optimize` starts from, or why there is none.
pub(super) type Start = Result<(u64, u64), String>;

/// What `optimize` made of the solution that it started from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Gain {
    Shortened,
    Kept,
    FromScratch,
}

/// Tells what became of the solution at the `start`, also in words for the row's message.
pub(super) fn account(
    start: &Start,
    result: Option<(u64, u64)>,
    objective: Objective,
) -> (Gain, String) {
    let cost = |(moves, pushes)| objective.cost(moves, pushes);
    match *start {
        Err(ref why) => (Gain::FromScratch, format!("{why}, so the search started from scratch")),
        Ok(start) if result.is_some_and(|result| cost(result) < cost(start)) => {
            (Gain::Shortened, format!("shortened from {}", units::length(start)))
        }
        Ok(_) => (Gain::Kept, String::new()),
    }
}
