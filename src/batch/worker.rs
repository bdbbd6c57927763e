//! One thread's part in a run: it takes a job to its case, searches that, and hands in its row.

use std::sync::{Arc, Mutex};

use super::{
    attempt::{Search, attempt, repeat},
    best::Best,
    case::{Case, Done},
    certify::{Certifier, make_up},
    history::{History, Provenance},
    job::{Job, Task},
    lock,
    outcome::Ending,
    running::Slot,
    sink::Sink,
    substitute::{Substitute, ask},
};
use crate::{
    Limit, Options, Solver,
    format::Format,
    input::InputFile,
    run::{
        ANSWERS_FOLDER, FolderError, Manifest, Record, Status,
        answers::{AnswerWriter, is_answer_name},
        row::Encoder,
    },
};

/// What every worker of a run needs.
pub(super) struct Context {
    pub files: Arc<[InputFile]>,
    pub search: Search,
    pub substitute: Option<Arc<dyn Substitute>>,
    /// As it was when the invocation began.
    pub manifest: Manifest,
    pub history: Arc<History>,
    /// `None` if the run writes no answer files.
    pub answers: Option<AnswerWriter>,
    pub certifier: Certifier,
    /// One for each worker.
    pub slots: Vec<Arc<Slot>>,
    /// `None` once the run is over, for a worker that was too slow to stop.
    pub sink: Mutex<Option<Sink>>,
}

/// What a thread reuses from one level to the next.
pub(super) struct Worker<'a> {
    context: &'a Context,
    /// For its next search.
    pub options: Options,
    slot: &'a Slot,
    solver: Solver,
    encoder: Encoder,
}

impl<'a> Worker<'a> {
    /// The worker of the current thread of the pool.
    pub fn new(context: &'a Context, options: &Options) -> Self {
        let slot = &context.slots[rayon::current_thread_index().unwrap_or(0)];
        let options = Options { observer: Some(slot.observer()), ..options.clone() };
        Self { context, options, slot, solver: Solver::new(), encoder: Encoder::new() }
    }

    /// The case of a job that needs a search. Any other gets its row at once.
    pub fn open(&mut self, job: Job) -> Result<Option<Case>, FolderError> {
        let Context { files, manifest, history, answers, .. } = self.context;
        let (file, row, number) = (&files[job.file], job.row, job.number.unwrap_or(1));
        let answer_name = |format| match answers {
            Some(_) => format!("{ANSWERS_FOLDER}/{}", file.answer_name(format, number)),
            None => String::new(),
        };
        let mut record = job.record(file);
        record.objective = Some(manifest.settings.objective);
        let (record, provenance) = match job.task {
            Task::Solve(board) => {
                record.answer = answer_name(board.format);
                return match Case::open(row, record, board, history, manifest) {
                    (case, true) => self.settle(case).map(|()| None),
                    (case, false) => Ok(Some(case)),
                };
            }
            Task::Fault(..) => (record, Provenance::Fresh),
            Task::Retain => match history.last_result(&file.name, number) {
                Some((mut earlier, provenance)) => {
                    if !earlier.status.is_answered() || answers.is_none() {
                        earlier.answer.clear();
                    } else if !is_answer_name(&earlier.answer) {
                        earlier.answer = answer_name(Format::Xsb);
                    }
                    (earlier, provenance)
                }
                None => {
                    let message = "it cannot be read, and its earlier row is damaged".into();
                    (Record { status: Status::Invalid, message, ..record }, Provenance::Fresh)
                }
            },
        };
        self.hand_in(Done { row, record, provenance, gain: None, stats: None }).map(|()| None)
    }

    /// Hands in a case that needs no search, unless for a certificate.
    fn settle(&mut self, case: Case) -> Result<(), FolderError> {
        // A total time leaves none for that.
        let is_due = self.options.certify && self.context.manifest.settings.total_time.is_none();
        let (again, done) = (is_due.then(|| case.clone()), case.into_row());
        if let Some(case) = again {
            make_up(self.context, (case, &done.record), &mut self.solver, &self.options)?;
        }
        self.hand_in(done)
    }

    /// Searches a case once, as [`attempt`]. What a search that must be repeated has found goes to
    /// the journal.
    pub fn search(&mut self, case: &mut Case, aside: &Best) -> Result<(Ending, Best), FolderError> {
        let settings = &self.context.manifest.settings;
        let repeats = (settings.warmup > 0 || settings.runs > 1)
            && settings.total_time.is_none()
            && self.context.substitute.is_none();
        let untouched = repeats.then(|| case.clone());
        self.slot.begin(case, aside);
        let (mut ending, found) = match &self.context.substitute {
            Some(substitute) => ask(case, &**substitute, &self.options),
            None => attempt(case, self.context.search, &mut self.solver, &self.options),
        };
        if matches!(ending, Ending::Stopped(_)) && self.options.cancel.is_cancelled() {
            // Short of a proof, the result may be worse than an undisturbed search would give.
            ending = Ending::Stopped(Limit::Cancelled);
        }
        let is_cut_short =
            matches!(ending, Ending::Stopped(Limit::Cancelled | Limit::SharedMemory));
        if let Some(checkpoint) = self.slot.end(case, is_cut_short) {
            self.save(&checkpoint)?;
        }
        if let Some(untouched) = untouched.filter(|_| matches!(ending, Ending::Settled)) {
            let (search, solver, options) = (self.context.search, &mut self.solver, &self.options);
            repeat(&mut case.record, settings, || {
                let mut again = untouched.clone();
                let (ending, _) = attempt(&mut again, search, solver, options);
                again.record.time.filter(|_| !matches!(ending, Ending::Stopped(Limit::Cancelled)))
            });
        }
        // Under a total time, the bound of one pass is soon outdone by that of the next.
        let is_final =
            matches!(ending, Ending::Settled) || !is_cut_short && settings.total_time.is_none();
        if let Some(certificate) = case.certificate.take().filter(|_| is_final) {
            self.context.certifier.keep(&case.level, *certificate, &self.options)?;
        }
        Ok((ending, found))
    }

    /// Puts a row that may yet improve into the journal, and writes its answer file.
    pub fn save(&mut self, record: &Record) -> Result<(), FolderError> {
        self.write_answer(record)?;
        let encoded = self.encoder.encode(record);
        lock(&self.context.sink).as_mut().map_or(Ok(()), |sink| sink.journal.append(encoded))
    }

    /// Puts a final row into the report, and writes its answer file.
    pub fn hand_in(&mut self, done: Done) -> Result<(), FolderError> {
        self.write_answer(&done.record)?;
        self.context.certifier.carry_over(&done.record)?;
        let encoded = self.encoder.encode(&done.record);
        lock(&self.context.sink).as_mut().map_or(Ok(()), |sink| sink.add(done, encoded))
    }

    fn write_answer(&self, record: &Record) -> Result<(), FolderError> {
        let answers = self.context.answers.as_ref().filter(|_| !record.answer.is_empty());
        answers.map_or(Ok(()), |answers| answers.write(record))
    }
}
