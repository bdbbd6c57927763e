//! Takes one job to its row and its answer file.

use std::{
    any::Any,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex},
    time::Instant,
};

use super::{
    lock,
    source::{Board, Job},
};
use crate::{
    Direction, Level, Limit, Options, Outcome, Solution, Solver, Verdict,
    format::write_answer,
    input::InputFile,
    replay,
    run::{ANSWERS_FOLDER, FolderError, Record, Status, answers::AnswerWriter, journal::Recall},
};

/// [`Solver::solve`], or a test's stand-in for it.
pub(super) type Search = fn(&mut Solver, &Level, &Options) -> Outcome;

/// What every attempt of a run needs.
pub(super) struct Context {
    pub files: Arc<[InputFile]>,
    pub search: Search,
    pub recall: Option<Mutex<Recall>>,
    /// `None` if the run writes no answer files.
    pub answers: Option<AnswerWriter>,
}

/// How an attempt ended.
#[expect(clippy::large_enum_variant, reason = "nearly every attempt ends with a record")]
pub(super) enum Attempt {
    Done {
        record: Record,
        /// Whether it comes from an earlier sitting.
        recalled: bool,
    },
    /// Other searches held memory that this one needed.
    Crowded,
    Cancelled,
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
        let file = &self.files[job.file];
        let mut record = job.record(file);
        record.objective = Some(options.objective);
        let Ok(Board { level, format, warning }) = &job.board else {
            return Ok(Attempt::Done { record, recalled: false });
        };

        let earlier = self.recall.as_ref().and_then(|recall| lock(recall).find(&record));
        let carried = earlier.and_then(|earlier| carry_over(earlier, level, &mut record));
        let recalled = carried.is_some();
        let solution = match carried {
            Some(solution) => solution,
            None => match self.search(level, solver, options, alone, &mut record) {
                Ok(solution) => solution,
                Err(attempt) => return Ok(*attempt),
            },
        };
        if let Some(solution) = &solution {
            record.moves = Some(solution.moves() as u64);
            record.pushes = Some(solution.pushes() as u64);
            record.solution = solution.to_lurd();
        }
        if let Some(warning) = warning {
            record.message += if record.message.is_empty() { "" } else { BEFORE_WARNING };
            record.message += warning;
        }
        if let Some(answers) = self.answers.as_ref().filter(|_| record.status.is_answered()) {
            let name = file.answer_name(*format, job.number.unwrap_or(1));
            record.answer = format!("{ANSWERS_FOLDER}/{name}");
            answers.write(&record.answer, &write_answer(solution.as_ref()))?;
        }
        Ok(Attempt::Done { record, recalled })
    }

    /// Fills in the status and the cost, or says why the level has no row yet.
    fn search(
        &self,
        level: &Level,
        solver: &mut Solver,
        options: &Options,
        alone: bool,
        record: &mut Record,
    ) -> Result<Option<Solution>, Box<Attempt>> {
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
            Verdict::Optimal(solution) => (Status::Optimal, Some(solution)),
            Verdict::Unsolvable(proof) => {
                record.message = proof.to_string();
                (Status::Unsolvable, None)
            }
            // Short of a proof, the result may be worse than an undisturbed search would give.
            _ if options.cancel.is_cancelled() => return Err(Attempt::Cancelled.into()),
            Verdict::GaveUp(Limit::Cancelled) => return Err(Attempt::Cancelled.into()),
            _ if crowded => return Err(Attempt::Crowded.into()),
            Verdict::Solved(solution) => (Status::Solved, Some(solution)),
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

/// Parts the search's message from the reader's warning.
const BEFORE_WARNING: &str = "; ";

/// Fills in the status and the cost from an earlier row, and gives its solution. `None` if that
/// does not solve the level.
fn carry_over(earlier: Record, level: &Level, record: &mut Record) -> Option<Option<Solution>> {
    let mut solution = None;
    if earlier.status.has_solution() {
        let directions = earlier.solution.chars().filter_map(Direction::from_lurd);
        solution = Some(replay(level, directions).ok()?);
    } else if earlier.status == Status::Unsolvable {
        record.message = earlier.message.split(BEFORE_WARNING).next()?.into();
    }
    record.status = earlier.status;
    record.lower_bound = earlier.lower_bound;
    record.nodes = earlier.nodes;
    record.time = earlier.time;
    record.memory_kib = earlier.memory_kib;
    Some(solution)
}

pub(super) fn panic_message(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    format!("panic: {}", text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message"))
}
