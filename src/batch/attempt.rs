//! Takes one job to its row and its answer file.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex},
    time::Instant,
};

use super::{
    earlier::{BEFORE_REMARK, Earlier},
    job::{Board, Job},
    retry,
    stored::{self, Gain, best_stored, better, cost},
};
use crate::{
    Level, Limit, Options, Outcome, Solution, Solver, Verdict,
    format::write_answer,
    input::InputFile,
    run::{ANSWERS_FOLDER, FolderError, Record, Status, answers::AnswerWriter, journal::Recall},
};

/// [`Solver::solve`], or a test's stand-in for it.
pub(super) type Search = fn(&mut Solver, &Level, &Options) -> Outcome;

/// What every attempt of a run needs.
pub(super) struct Context {
    pub files: Arc<[InputFile]>,
    pub search: Search,
    /// Whether searches start from the stored solutions.
    pub optimize: bool,
    /// The rows of earlier sittings.
    pub recall: Option<Mutex<Recall>>,
    /// The answered rows of the run that is being retried.
    pub retried: Option<Mutex<Recall>>,
    /// `None` if the run writes no answer files.
    pub answers: Option<AnswerWriter>,
}

/// How an attempt ended.
#[expect(clippy::large_enum_variant, reason = "nearly every attempt ends with a record")]
pub(super) enum Attempt {
    Done(Done),
    /// Other searches held memory that this one needed. It may have found a solution all the same.
    Crowded(Option<Solution>),
    Cancelled,
}

pub(super) struct Done {
    pub record: Record,
    pub provenance: Provenance,
    /// For a playable level in a run that optimises.
    pub gain: Option<Gain>,
}

/// Where a row comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Provenance {
    Fresh,
    EarlierSitting,
    RetriedRun,
}

impl Context {
    /// `alone` says that no other search is running, so that a lack of memory is final.
    pub fn attempt(
        &self,
        job: &Job,
        solver: &mut Solver,
        options: &Options,
        alone: bool,
    ) -> Result<Attempt, FolderError> {
        let (file, objective) = (&self.files[job.file], options.objective);
        let mut record = job.record(file);
        record.objective = Some(objective);
        let Ok(Board { level, format, warning, stored }) = &job.board else {
            return Ok(Attempt::Done(Done { record, provenance: Provenance::Fresh, gain: None }));
        };

        let stored =
            self.optimize.then(|| best_stored(level, stored, objective, options.require_push));
        let retried = Earlier::find(self.retried.as_ref(), &record, level)
            .filter(|earlier| retry::applies(&earlier.record, level, options));
        let known = better(
            retried.as_ref().and_then(|earlier| earlier.solution.clone()),
            stored.clone().and_then(Result::ok),
            objective,
        );
        let start = stored.map(|stored| known.clone().map_or(stored, Ok));
        let resumed = Earlier::find(self.recall.as_ref(), &record, level);
        let settled =
            retried.filter(|earlier| retry::settles(&earlier.record, options, self.optimize));
        let kept = [(resumed, Provenance::EarlierSitting), (settled, Provenance::RetriedRun)]
            .into_iter()
            .filter_map(|(earlier, provenance)| Some((earlier?, provenance)))
            .find(|(earlier, _)| matches(earlier.solution.as_ref(), known.as_ref(), options));
        let (mut solution, provenance) = match kept {
            Some((earlier, provenance)) => (earlier.carry_over(&mut record), provenance),
            None => match self.search(level, known, solver, options, alone, &mut record) {
                Ok(solution) => (solution, Provenance::Fresh),
                Err(attempt) => return Ok(*attempt),
            },
        };

        // The second search was not told of it, so that its course does not depend on the threads.
        let is_settled =
            matches!(record.status, Status::Optimal | Status::Unsolvable | Status::Error);
        if job.found_when_crowded.is_some() && !is_settled {
            record.status = Status::Solved;
            solution = better(solution, job.found_when_crowded.clone(), objective);
        }
        if let Some(solution) = &solution {
            (record.moves, record.pushes) = Some(solution.length()).unzip();
            record.solution = solution.to_lurd();
        }
        let account = start.map(|start| stored::account(&start, solution.as_ref(), objective));
        let (gain, account) = account.unzip();
        for remark in account.iter().chain(warning).filter(|remark| !remark.is_empty()) {
            record.message += if record.message.is_empty() { "" } else { BEFORE_REMARK };
            record.message += remark;
        }
        if let Some(answers) = self.answers.as_ref().filter(|_| record.status.is_answered()) {
            let name = file.answer_name(*format, job.number.unwrap_or(1));
            record.answer = format!("{ANSWERS_FOLDER}/{name}");
            answers.write(&record.answer, &write_answer(solution.as_ref()))?;
        }
        Ok(Attempt::Done(Done { record, provenance, gain }))
    }

    /// Fills in the status and the cost, or says why the level has no row yet. The solution is
    /// never worse than `known`.
    fn search(
        &self,
        level: &Level,
        known: Option<Solution>,
        solver: &mut Solver,
        options: &Options,
        alone: bool,
        record: &mut Record,
    ) -> Result<Option<Solution>, Box<Attempt>> {
        let with_known =
            known.clone().map(|known| Options { known_solution: Some(known), ..options.clone() });
        let options = with_known.as_ref().unwrap_or(options);
        let start = Instant::now();
        let result =
            panic::catch_unwind(AssertUnwindSafe(|| (self.search)(solver, level, options)));
        record.time = Some(start.elapsed());
        let mut fault = |message| {
            // Whatever went wrong may have left the solver's tables in disorder.
            *solver = Solver::new();
            (record.status, record.message) = (Status::Error, message);
            Ok(None)
        };
        let outcome = match result {
            Ok(outcome) => outcome,
            Err(panic) => return fault(panic_message(&*panic)),
        };
        let crowded = outcome.stopped_by == Some(Limit::SharedMemory) && !alone;
        let (status, solution) = match outcome.verdict {
            Verdict::Faulty(why) => return fault(format!("the solution failed its replay: {why}")),
            Verdict::Optimal(best) if matches(Some(&best), known.as_ref(), options) => {
                (Status::Optimal, Some(best))
            }
            Verdict::Unsolvable(proof) if known.is_none() => {
                record.message = proof.to_string();
                (Status::Unsolvable, None)
            }
            Verdict::Optimal(_) | Verdict::Unsolvable(_) => {
                return fault("a known solution beats what the search proved".into());
            }
            // Short of a proof, the result may be worse than an undisturbed search would give.
            _ if options.cancel.is_cancelled() => return Err(Attempt::Cancelled.into()),
            Verdict::GaveUp(Limit::Cancelled) => return Err(Attempt::Cancelled.into()),
            Verdict::Solved(found) if crowded => return Err(Attempt::Crowded(Some(found)).into()),
            _ if crowded => return Err(Attempt::Crowded(None).into()),
            Verdict::Solved(found) => {
                (Status::Solved, better(Some(found), known, options.objective))
            }
            Verdict::GaveUp(_) if known.is_some() => (Status::Solved, known),
            Verdict::GaveUp(Limit::Time) => (Status::Timeout, None),
            Verdict::GaveUp(Limit::Nodes) => (Status::NodeLimit, None),
            Verdict::GaveUp(Limit::Memory | Limit::SharedMemory) => (Status::MemoryLimit, None),
        };
        record.status = status;
        record.lower_bound = outcome.lower_bound;
        record.nodes = Some(outcome.nodes);
        record.memory_kib = Some(outcome.peak_bytes.div_ceil(1024));
        Ok(solution)
    }
}

/// Whether a result is at least as good as the solution that is known, if there is one.
fn matches(result: Option<&Solution>, known: Option<&Solution>, options: &Options) -> bool {
    let cost = |solution| cost(solution, options.objective);
    known.is_none_or(|known| result.is_some_and(|result| cost(result) <= cost(known)))
}

pub(super) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    format!("panic: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message"))
}
