//! One search of one level.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    time::Instant,
};

use super::{best::Best, case::Case, history::Provenance};
use crate::{Level, Limit, Objective, Options, Outcome, Solver, Verdict, run::Status};

/// [`Solver::solve`], or a test's stand-in for it.
pub(super) type Search = fn(&mut Solver, &Level, &Options) -> Outcome;

/// The bytes that the copies of a solution to beat take outside the search's own tables, for each
/// of its steps.
const BYTES_A_STEP: u64 = 16;
/// Up to so many steps, those copies are too small to count.
const UNCOUNTED_STEPS: u64 = 32 << 10;

/// How an attempt ended.
pub(super) enum Ending {
    /// With a proof, a fault, or any solution where that will do.
    Settled,
    Stopped(Limit),
}

/// Searches for something better than the best that `case` has, and adds the status and the cost
/// to its row. What it finds is returned, and not yet part of the case.
pub(super) fn attempt(
    case: &mut Case,
    search: Search,
    solver: &mut Solver,
    options: &Options,
) -> (Ending, Best) {
    let steps = case.best.length().map_or(0, |(moves, _)| moves);
    let bytes = if steps > UNCOUNTED_STEPS { steps * BYTES_A_STEP } else { 0 };
    let _reserved = match options.memory.reserve(bytes) {
        Ok(reserved) => reserved,
        Err(limit) => {
            case.record.message =
                "memory_limit: the solution is too long to shorten within it".into();
            return (Ending::Stopped(limit), Best::default());
        }
    };
    let with_known = (case.best.solution.as_ref())
        .map(|known| Options { known_solution: known.solution(&case.level), ..options.clone() });
    let options = with_known.as_ref().unwrap_or(options);

    let start = Instant::now();
    let result = panic::catch_unwind(AssertUnwindSafe(|| search(solver, &case.level, options)));
    case.record.time = Some(case.record.time.unwrap_or_default() + start.elapsed());
    case.record.message.clear();
    case.provenance = Provenance::Fresh;
    let result = result.map_err(|panic| panic_message(&*panic));
    result.and_then(|outcome| note(case, outcome, options.objective)).unwrap_or_else(|message| {
        // Whatever went wrong may have left the solver's tables in disorder.
        *solver = Solver::new();
        (case.record.status, case.record.message) = (Status::Error, message);
        (Ending::Settled, Best::default())
    })
}

/// Enters an outcome into the row of `case`. The error is the message of a fault.
fn note(case: &mut Case, outcome: Outcome, searched: Objective) -> Result<(Ending, Best), String> {
    let mut found = Best { solution: None, bound: outcome.lower_bound };
    let (objective, known) = (case.objective(), case.best.cost(case.objective()));
    let record = &mut case.record;
    record.status = match &outcome.verdict {
        Verdict::Faulty(why) => return Err(format!("the solution failed its replay: {why}")),
        Verdict::Optimal(solution) | Verdict::Solved(solution) => {
            found.solution = Some(solution.into());
            if let Verdict::Optimal(_) = outcome.verdict { Status::Optimal } else { Status::Solved }
        }
        Verdict::Unsolvable(proof) => {
            record.message = proof.to_string();
            Status::Unsolvable
        }
        Verdict::GaveUp(Limit::Time | Limit::Cancelled) => Status::Timeout,
        Verdict::GaveUp(Limit::Nodes) => Status::NodeLimit,
        Verdict::GaveUp(Limit::Memory | Limit::SharedMemory) => Status::MemoryLimit,
    };
    let is_beaten = known.is_some_and(|known| found.cost(objective).is_none_or(|it| known < it));
    if record.status.is_proof() && is_beaten {
        return Err("a known solution beats what the search proved".into());
    }
    if searched != objective && objective.cost(1, 0).0 == 0 {
        // The search for any solution bounds the moves, and this row the pushes.
        found.bound = None;
    }
    record.nodes = Some(record.nodes.unwrap_or(0) + outcome.nodes);
    record.memory_kib = record.memory_kib.max(Some(outcome.peak_bytes.div_ceil(1024)));
    Ok((outcome.stopped_by.map_or(Ending::Settled, Ending::Stopped), found))
}

pub(super) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    format!("panic: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message"))
}
