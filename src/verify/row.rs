//! Holds one row of a run's report against its level.

use std::path::{Component, Path};

use super::{
    Grade, Mark,
    certified::{Certified, confirm},
    claims::{Pair, Run},
    examiner::{Examiner, replay_answer},
    inputs::find_answer,
    request::Request,
};
use crate::{
    Level, Objective, Solution,
    format::replay_lurd,
    run::{ANSWERS_FOLDER, Record, Status},
};

/// The message for a level that an unfinished run has no row for.
pub const NOT_REACHED: &str = "the run has not come to it";

/// Marks a pair, and says what certificates have done for it.
pub(super) fn mark(
    request: &Request,
    run: &Run<'_>,
    pair: &Pair<'_>,
    examiner: &mut Examiner<'_>,
) -> (Mark, Option<Certified>) {
    let (level, row, solution) = match replay(run, pair) {
        Ok(replayed) => replayed,
        Err(mark) => return (mark, None),
    };
    let plain = match (&solution, row.status) {
        (Some(solution), _) => Mark::valid(solution),
        (None, Status::Unsolvable) => {
            Mark::new(Grade::Skipped, "unsolvable, which no replay can confirm")
        }
        (None, status) => Mark::new(Grade::Skipped, format!("the report says {status}")),
    };
    let check = |folder| confirm(folder, level, row, examiner, request.is_patient);
    let certified = run.certified.as_deref().map_or(Ok(None), check);
    let with =
        |remark: &str, mark: Mark| Mark { message: format!("{}; {remark}", mark.message), ..mark };
    let may_prove = request.prove && row.status.is_proof();
    let mark = match certified.clone() {
        Ok(Some(Certified::Proof)) if solution.is_none() => {
            Mark::new(Grade::Right, "unsolvable, by its certificate")
        }
        Ok(Some(Certified::Proof)) => with(
            "best, by its certificate",
            Mark { grade: Grade::Right, best: plain.length, ..plain },
        ),
        Ok(Some(Certified::Bound)) => with("a certificate shows its lower bound", plain),
        Ok(_) | Err(Mark { grade: Grade::Undecided, .. }) if may_prove => {
            examiner.settle(level, solution.as_ref())
        }
        Ok(Some(Certified::Lacking)) => with("its proof has no certificate", plain),
        Ok(None) => plain,
        Err(mark) => Mark { length: plain.length, ..mark },
    };
    (mark, certified.unwrap_or(None))
}

/// The level, the row and its solution, if all that a replay can tell is in order.
fn replay<'a>(
    run: &Run<'_>,
    pair: &'a Pair<'_>,
) -> Result<(&'a Level, &'a Record, Option<Solution>), Mark> {
    let Some((file, entry)) = &pair.level else {
        return Err(Mark::wrong(
            "the report has a row too many: the level is gone, cannot be read, or has two",
        ));
    };
    let playable = match entry {
        Ok(entry) => entry.level.as_ref().map(|level| (entry, level)).map_err(ToString::to_string),
        Err(error) => Err(error.to_string()),
    };
    let (entry, level, row) = match (playable, &pair.row) {
        (Err(why), Some(row)) if row.status == Status::Invalid => {
            return Err(Mark::new(Grade::Skipped, why).about("invalid, as the report says"));
        }
        (Err(why), _) => return Err(Mark::new(Grade::Invalid, why)),
        (Ok(_), None) if run.is_in_progress() => {
            return Err(Mark::new(Grade::Missing, NOT_REACHED));
        }
        (Ok(_), None) => return Err(Mark::new(Grade::Missing, "the report has no row for it")),
        (Ok((entry, level)), Some(row)) => (entry, level, row),
    };

    if row.status == Status::Invalid {
        return Err(Mark::wrong("the report says invalid, but the level is playable"));
    } else if (row.status, row.objective) == (Status::Optimal, Some(Objective::Any)) {
        return Err(Mark::wrong(
            "the report says optimal, but the objective any proves nothing best",
        ));
    } else if row.fingerprint.is_some_and(|fingerprint| fingerprint != level.fingerprint()) {
        return Err(Mark::wrong("the board has changed since the run: the fingerprints differ"));
    } else if !row.status.is_answered() {
        let name = format!("{ANSWERS_FOLDER}/{}", file.answer_name(entry.format, entry.number));
        return match run.answers().filter(|_| run.same_answer_names) {
            Some(folder) if folder.join(&name).exists() => Err(Mark::wrong(format!(
                "the report says {}, but there is a file {name}",
                row.status
            ))),
            _ => Ok((level, row, None)),
        };
    }
    let solution = solution_of(level, row)?;
    run.answers().map_or(Ok(()), |run| check_file(run, level, row, solution.as_ref()))?;
    Ok((level, row, solution))
}

/// The row's solution, if it replays and the row's numbers are true of it.
fn solution_of(level: &Level, row: &Record) -> Result<Option<Solution>, Mark> {
    if !row.status.has_solution() {
        return match row.solution.is_empty() {
            true => Ok(None),
            false => Err(Mark::wrong("the report says unsolvable, but gives a solution")),
        };
    }
    let wrong = |why: String| Mark::wrong(why).about("the report's solution");
    let solution = replay_lurd(level, &row.solution).map_err(wrong)?;
    let (moves, pushes) = solution.length();
    for (column, said, real) in [("moves", row.moves, moves), ("pushes", row.pushes, pushes)] {
        if let Some(said) = said.filter(|&said| said != real) {
            return Err(wrong(format!("the {column} column says {said}, but they number {real}")));
        }
    }
    let (cost, _) = row.objective.unwrap_or_default().cost(moves, pushes);
    if let Some(bound) = row.lower_bound.filter(|&bound| bound > cost) {
        return Err(wrong(format!("at {cost}, it beats the lower bound of {bound}")));
    }
    let letters = solution.steps().iter().map(|step| step.letter()).zip(row.solution.chars());
    match (1..).zip(letters).find(|(_, (real, said))| real != said) {
        // Capitals line up with steps only where there are no run lengths.
        Some((step, (real, said))) if row.solution.bytes().all(|it| it.is_ascii_alphabetic()) => {
            Err(wrong(format!("step {step} is {said:?} but should be {real:?}: capitals push")))
        }
        _ => Ok(Some(solution)),
    }
}

/// Checks that the row's answer file says what the row does.
fn check_file(
    run: &Path,
    level: &Level,
    row: &Record,
    solution: Option<&Solution>,
) -> Result<(), Mark> {
    let name = &row.answer;
    if name.is_empty() {
        return Err(Mark::new(Grade::Missing, "the report names no answer file"));
    } else if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(Mark::wrong(format!("the answer file {name} is outside the run folder")));
    }
    let filed =
        replay_answer(level, &find_answer(&run.join(name))?).map_err(|it| it.about(name))?;
    let why = match (filed.as_ref(), solution) {
        (filed, reported) if filed == reported => return Ok(()),
        (None, _) => "it says NINCS, but the report has a solution",
        (_, None) => "it solves the level, but the report says unsolvable",
        _ => "it solves the level, but not with the steps in the report",
    };
    Err(Mark::wrong(why).about(name))
}
