//! From the outcome of a search to the status and the cost in a row.

use super::{best::Best, case::Case};
use crate::{Limit, Objective, Outcome, Verdict, run::Status};

/// How an attempt ended.
pub(super) enum Ending {
    /// With a proof, a fault, or any solution where that will do.
    Settled,
    Stopped(Limit),
}

/// Enters an outcome into the row of `case`. The error is the message of a fault.
pub(super) fn enter(
    case: &mut Case,
    outcome: Outcome,
    searched: Objective,
) -> Result<(Ending, Best), String> {
    let reason = outcome.reason();
    if let Some(stats) = outcome.stats {
        case.stats.get_or_insert_default().merge(*stats);
    }
    let mut found = Best { solution: None, bound: outcome.lower_bound };
    let (objective, known) = (case.objective(), case.best.cost(case.objective()));
    let record = &mut case.record;
    match &outcome.verdict {
        Verdict::Contradicted(solution) => case.best.offer_solution(solution.into(), objective),
        Verdict::Optimal(solution) | Verdict::Solved(solution) => {
            found.solution = Some(solution.into());
        }
        Verdict::Unsolvable(_) => record.message = reason.unwrap_or_default(),
        Verdict::GaveUp(Limit::NoEngine) => {
            record.message =
                "every engine that is switched on has finished without an answer".into();
        }
        Verdict::GaveUp(_) | Verdict::Faulty(_) => {}
    }
    outcome.verdict.fault().map_or(Ok(()), Err)?;
    record.status = Status::of(&outcome.verdict);
    let is_beaten = known.is_some_and(|known| found.cost(objective).is_none_or(|it| known < it));
    if record.status.is_proof() && is_beaten {
        return Err("a known solution beats what the search proved".into());
    }
    if searched != objective && objective.cost(1, 0).0 == 0 {
        // The search for any solution bounds the moves, and this row the pushes.
        found.bound = None;
    }
    case.certificate = outcome.certificate;
    record.nodes = Some(record.nodes.unwrap_or(0) + outcome.nodes);
    record.memory_kib = record.memory_kib.max(Some(outcome.peak_bytes.div_ceil(1024)));
    Ok((outcome.stopped_by.map_or(Ending::Settled, Ending::Stopped), found))
}
