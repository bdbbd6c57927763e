//! Holds the solutions and the claims in a pack against their level.

use super::{Grade, Mark, examiner::Examiner, request::Request};
use crate::{
    Level, Objective, Solution,
    format::{Entry, Measure, StoredSolution},
    input::pack::Answered,
    run::{
        Status,
        claims::{Claim, Claims},
    },
    units,
};

/// A mark for each stored solution, and one for a claim that there is none. Every claim is checked
/// as it is written, whether or not `collect` would count it.
pub(super) fn mark(
    request: &Request,
    entry: &Entry,
    level: &Level,
    examiner: &mut Examiner<'_>,
) -> Vec<Mark> {
    let claims = Claims::take_from(&mut entry.notes.clone()).all;
    let replayed: Vec<_> = entry.solutions.iter().map(|stored| stored.replay(level)).collect();
    let lengths: Vec<_> = replayed.iter().flatten().map(Solution::length).collect();
    let mut marks = Vec::new();
    for (stored, solution) in entry.solutions.iter().zip(&replayed) {
        let mark = match solution {
            Err(why) => Mark::wrong(why),
            Ok(solution) if request.prove => {
                let mut objectives = claimed(stored, solution, &claims, &lengths);
                if objectives.is_empty() || !request.heeds_claims {
                    objectives = vec![request.settings.objective];
                }
                let settle = |objective| {
                    examiner.aim_at(objective);
                    examiner.settle(level, Some(solution))
                };
                let marks = objectives.into_iter().map(settle);
                marks
                    .min_by_key(|mark| (mark.grade.passes(), mark.grade))
                    .expect("there is an objective")
            }
            Ok(solution) => Mark::valid(solution),
        };
        marks.push(mark.about(format_args!("the solution at line {}", stored.line)));
    }

    if claims.iter().any(|claim| claim.status == Status::Unsolvable) {
        let mark = match lengths.iter().min() {
            Some(&length) => Mark::wrong(format!("{} solve the level", units::length(length))),
            None if request.prove => examiner.settle(level, None),
            None => Mark::new(Grade::Skipped, "no replay can confirm that"),
        };
        marks.push(mark.about("the pack calls it unsolvable"));
    }
    if request.contest && marks.iter().all(|mark| mark.grade == Grade::Skipped) {
        marks = vec![Mark::new(Grade::Valid, "within the contest's limits")];
    } else if marks.is_empty() {
        marks.push(Mark::new(Grade::Skipped, "no solution is stored"));
    }
    marks
}

/// The mark for the answer to `level` that another pack has.
pub(super) fn mark_answered(level: &Level, theirs: &Answered, examiner: &mut Examiner<'_>) -> Mark {
    match theirs.best(examiner.options.objective) {
        Some(Ok(solution)) => crate::replay(level, solution.directions())
            .map_or_else(Mark::wrong, |solution| examiner.settle(level, Some(&solution))),
        Some(Err(why)) => Mark::wrong(why),
        None if theirs.is_called_unsolvable() => examiner.settle(level, None),
        None => Mark::new(Grade::Missing, "no solution is stored"),
    }
}

/// The objectives for which a solution is said to be best: by a claim, if none of the level's
/// `lengths` beats it, or else by its heading.
fn claimed(
    stored: &StoredSolution,
    solution: &Solution,
    claims: &[Claim],
    lengths: &[(u64, u64)],
) -> Vec<Objective> {
    let is_meant = |claim: &&Claim| {
        let cost = claim.cost(solution.length());
        claim.status == Status::Optimal
            && claim.objective != Objective::Any
            && lengths.iter().all(|&length| claim.cost(length) >= cost)
    };
    let mut objectives: Vec<_> = claims.iter().filter(is_meant).map(|it| it.objective).collect();
    if objectives.is_empty() {
        objectives.extend(stored.measure.map(|measure| match measure {
            Measure::Moves => Objective::Moves,
            Measure::Pushes => Objective::Pushes,
        }));
    }
    objectives
}
