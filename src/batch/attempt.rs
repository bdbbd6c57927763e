//! One search of one level.

use std::{
    any::Any,
    iter,
    panic::{self, AssertUnwindSafe},
    time::{Duration, Instant},
};

use super::{
    best::Best,
    case::Case,
    history::Provenance,
    outcome::{Ending, enter},
};
use crate::{
    Level, Options, Outcome, Solver,
    run::{Record, Settings, Status, median_of},
};

/// [`Solver::solve`], or a test's stand-in for it.
pub(super) type Search = fn(&mut Solver, &Level, &Options) -> Outcome;

/// The bytes that the copies of a solution to beat take outside the search's own tables, for each
/// of its steps.
const BYTES_A_STEP: u64 = 16;
/// Up to so many steps, those copies are too small to count.
const UNCOUNTED_STEPS: u64 = 32 << 10;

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
    result.and_then(|outcome| enter(case, outcome, options.objective)).unwrap_or_else(|message| {
        // Whatever went wrong may have left the solver's tables in disorder.
        *solver = Solver::new();
        (case.record.status, case.record.message) = (Status::Error, message);
        (Ending::Settled, Best::default())
    })
}

/// Times a level, whose `record` is that of its first search, as often as the settings ask.
/// `search` gives `None` once the run is cancelled.
pub(super) fn repeat(
    record: &mut Record,
    settings: &Settings,
    search: impl FnMut() -> Option<Duration>,
) {
    let Some(first) = record.time else { return };
    let times = iter::once(first).chain(iter::from_fn(search));
    let times = times.skip(settings.warmup as usize).take(settings.runs as usize);
    if let (Some(median), times) = median_of(times.collect()) {
        let share =
            |part: Duration| part.div_duration_f64(first.max(Duration::from_nanos(1))).min(1.0);
        record.first_solution = record.first_solution.map(|part| median.mul_f64(share(part)));
        (record.time, record.times) = (Some(median), times);
    }
}

pub(super) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    format!("panic: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message"))
}
