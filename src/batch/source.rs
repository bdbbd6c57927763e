//! Turns the input files into jobs, in the order of the report.
//!
//! A level that cannot be read just now keeps its earlier result: one that is invalid, and those
//! after the point where a file breaks off. The file then gets one `invalid` row that says so.
//! A result whose board has moved to another place in the file goes with that board instead.

use std::{
    cell::OnceCell,
    collections::HashSet,
    mem,
    ops::RangeInclusive,
    panic::{self, AssertUnwindSafe},
    sync::Arc,
};

use super::{
    attempt::panic_message,
    history::History,
    job::{Board, Job, Task},
    pipes::Copies,
    sharding::Sharding,
};
use crate::{
    Cancel, Fingerprint,
    format::{Entry, ReadError, Reader},
    input::InputFile,
    run::{Census, FolderError, LevelList, Settings, Status},
    units,
};

/// The chosen levels of every file, in order.
pub(super) struct Source {
    files: Arc<[InputFile]>,
    levels: Option<LevelList>,
    sharding: Sharding,
    keeps_stored: bool,
    history: Arc<History>,
    cancel: Cancel,
    copies: Copies,
    file: usize,
    reading: Reading,
    /// The boards that stand at a place in the file where they did not before. Few runs need them.
    moved: OnceCell<HashSet<Fingerprint>>,
    /// Once a file has ended: its levels that keep their results, and then its fault.
    retained: std::vec::IntoIter<u64>,
    fault: Option<Task>,
    rows: u64,
    without_levels: u64,
}

/// How far a file has been read.
#[derive(Default)]
struct Reading {
    reader: Option<Reader<'static>>,
    last: u64,
    /// If the last level is invalid: why, and whether its row falls to this shard.
    last_fault: Option<(String, bool)>,
    /// The invalid levels that keep their results: how many, and the fault of the first.
    retained: usize,
    first_fault: Option<String>,
    has_ended: bool,
}

impl Source {
    pub fn new(
        files: Arc<[InputFile]>,
        settings: &Settings,
        history: Arc<History>,
        cancel: Cancel,
        copies: Copies,
    ) -> Self {
        Self {
            files,
            levels: settings.levels.clone(),
            sharding: Sharding::new(settings.shard),
            keeps_stored: settings.optimize,
            history,
            cancel,
            copies,
            file: 0,
            reading: Reading::default(),
            moved: OnceCell::new(),
            retained: Vec::new().into_iter(),
            fault: None,
            rows: 0,
            without_levels: 0,
        }
    }

    /// The number of files so far that held no level and, for a shard, the census of the whole run.
    /// The error is why a pipe could not be copied.
    pub fn finish(&self) -> Result<(u64, Option<Census>), FolderError> {
        self.copies.check().map(|()| (self.without_levels, self.sharding.census()))
    }

    /// The next job. Unless it `may_wait`, it stops before a pipe.
    pub fn next(&mut self, may_wait: bool) -> Option<Job> {
        loop {
            let input = self.files.get(self.file)?;
            let job = if self.reading.has_ended {
                self.after_end()
            } else if self.cancel.is_cancelled() || (input.is_stream() && !may_wait) {
                return None;
            } else {
                match panic::catch_unwind(AssertUnwindSafe(|| self.read())) {
                    Ok(Some(Ok(entry))) => self.take(entry),
                    Ok(Some(Err(why))) => {
                        self.break_off(Status::Invalid, why.to_string(), Some(why))
                    }
                    Err(panic) => self.break_off(Status::Error, panic_message(&*panic), None),
                    Ok(None) => self.end(None),
                }
            };
            if job.is_some() {
                self.rows += 1;
                return job;
            }
        }
    }

    fn read(&mut self) -> Option<Result<Entry, ReadError>> {
        if self.levels.as_ref().is_some_and(|levels| self.reading.last >= levels.last()) {
            return None;
        }
        let open = || self.copies.open(&self.files[self.file]);
        self.reading.reader.get_or_insert_with(open).next()
    }

    fn job(&self, number: Option<u64>, title: String, task: Task) -> Job {
        Job { row: self.rows, file: self.file, number, title, task }
    }

    fn is_chosen(&self, level: u64) -> bool {
        self.levels.as_ref().is_none_or(|levels| levels.contains(level))
    }

    /// The chosen ones among some `levels` of the file that have earlier results.
    fn with_results(&self, levels: RangeInclusive<u64>, has_the_fault: bool) -> Vec<u64> {
        let name = &self.files[self.file].name;
        let has_moved = |level| {
            let board = self.history.last_result(name, level).and_then(|it| it.0.fingerprint);
            board.is_some_and(|board| self.moved.get_or_init(|| self.find_moved()).contains(&board))
        };
        let mut found = self.history.levels(name, levels, has_the_fault);
        found.retain(|&level| self.is_chosen(level) && !has_moved(level));
        found
    }

    /// Reads the file once more, unless it is a pipe.
    fn find_moved(&self) -> HashSet<Fingerprint> {
        let file = &self.files[self.file];
        let entries = (!file.is_stream()).then(|| file.open()).into_iter().flatten().flatten();
        let boards = entries.filter_map(|it| Some((it.number, it.level.ok()?.fingerprint())));
        let is_new = |&(level, board): &_| !self.history.has_had(&file.name, level, board);
        boards.filter(is_new).map(|(_, board)| board).collect()
    }

    /// The job for a level, if it is chosen and falls to this shard.
    fn take(&mut self, entry: Entry) -> Option<Job> {
        let Entry { number, title, level, format, warning, solutions, .. } = entry;
        let stored = if self.keeps_stored { solutions } else { Vec::new() };
        let task = match level {
            Ok(level) => Task::Solve(Board { level, format, warning, stored }),
            Err(why) => Task::Fault(Status::Invalid, why.to_string()),
        };
        let job = self.job(Some(number), title, task);
        let is_ours =
            self.is_chosen(number) && self.sharding.keeps(&self.files[self.file].name, &job);
        (self.reading.last, self.reading.last_fault) = (number, None);
        if let Task::Fault(_, why) = &job.task {
            let why = format!("level {number}: {why}");
            self.reading.last_fault = Some((why.clone(), is_ours));
            if !self.with_results(number..=number, is_ours).is_empty() {
                self.reading.retained += 1;
                self.reading.first_fault.get_or_insert(why);
                return Some(Job { task: Task::Retain, ..job });
            }
        }
        is_ours.then_some(job)
    }

    /// Ends a file that cannot be read any further.
    fn break_off(&mut self, status: Status, why: String, error: Option<ReadError>) -> Option<Job> {
        let file = &self.files[self.file];
        let is_skipped = matches!(error, Some(ReadError::NoLevel)) && !file.is_named();
        let job = self.job(None, String::new(), Task::Fault(status, why.clone()));
        let is_ours = !is_skipped && self.sharding.keeps(&file.name, &job);
        self.reading.last_fault = Some((why, is_ours));
        self.end(is_ours.then_some(status));
        self.without_levels += u64::from(is_skipped && self.fault.is_none());
        None
    }

    /// Ends a file. `status` is that of its own row, if it has one in any case.
    fn end(&mut self, status: Option<Status>) -> Option<Job> {
        let Reading { last, last_fault, retained, first_fault, .. } =
            mem::replace(&mut self.reading, Reading { has_ended: true, ..Reading::default() });
        let rest =
            last_fault.as_ref().map(|fault| self.with_results(last + 1..=u64::MAX - 1, fault.1));
        let rest = rest.unwrap_or_default();
        let last_fault = last_fault.filter(|_| status.is_some() || !rest.is_empty());
        let mut faults = Vec::from_iter(first_fault);
        faults.extend(last_fault.map(|(why, _)| why));
        faults.dedup();
        if retained + rest.len() > 0 {
            let results = ("earlier result stays", "earlier results stay");
            faults.push(units::counted(retained + rest.len(), results));
        }
        self.fault = (!faults.is_empty())
            .then(|| Task::Fault(status.unwrap_or(Status::Invalid), faults.join("; ")));
        self.retained = rest.into_iter();
        None
    }

    fn after_end(&mut self) -> Option<Job> {
        let retained = self.retained.next().map(|level| (Some(level), Task::Retain));
        let next = retained.or_else(|| Some((None, self.fault.take()?)));
        if next.is_none() {
            (self.file, self.reading) = (self.file + 1, Reading::default());
            self.moved.take();
        }
        next.map(|(number, task)| self.job(number, String::new(), task))
    }
}
