//! Reads the input files in order, a little ahead of the workers.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, Read, Write},
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex},
};

use super::{attempt::panic_message, lock};
use crate::{
    Cancel, Level,
    format::{Entry, Format, ReadError, Reader},
    input::{InputFile, Origin},
    run::{LevelList, Record, Status},
};

/// Reading ahead stops at so many levels, or at so many of their bytes.
const AHEAD_LEVELS: usize = 64;
const AHEAD_BYTES: usize = 128 << 10;

/// One future row of the report.
pub(super) struct Job {
    /// Its place in the report, from 0.
    pub row: u64,
    /// An index into the files.
    pub file: usize,
    /// `None` for a fault of the file as a whole.
    pub number: Option<u64>,
    pub title: String,
    /// The level, or the status and the message of its row.
    pub board: Result<Board, (Status, String)>,
}

pub(super) struct Board {
    pub level: Level,
    pub format: Format,
    pub warning: Option<String>,
}

impl Job {
    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let board = self.board.as_ref().map_or(0, |board| board.level.tiles().len());
        size_of::<Self>() + self.title.len() + board
    }

    /// Its row, but for what a search will tell.
    pub fn record(&self, file: &InputFile) -> Record {
        let mut record = Record::new(file.name.clone(), self.number, Status::Error);
        record.title.clone_from(&self.title);
        match &self.board {
            Ok(Board { level, .. }) => {
                record.fingerprint = Some(level.fingerprint());
                [record.width, record.height, record.boxes] =
                    [level.width(), level.height(), level.boxes()].map(|size| Some(size as u64));
            }
            Err((status, message)) => (record.status, record.message) = (*status, message.clone()),
        }
        record
    }
}

/// Hands out jobs one at a time, so that a slow level keeps no other from the other workers.
/// Whoever sees the queue run low reads more, while the others go on taking from it.
pub(super) struct Queue {
    ready: Mutex<Ready>,
    source: Mutex<Source>,
}

#[derive(Default)]
struct Ready {
    jobs: VecDeque<Job>,
    bytes: usize,
}

impl Queue {
    pub fn new(source: Source) -> Self {
        Self { ready: Mutex::default(), source: Mutex::new(source) }
    }

    /// The next job, or `None` at the end of the inputs or once the run is cancelled.
    pub fn take(&self) -> Option<Job> {
        loop {
            let mut ready = lock(&self.ready);
            if let Some(job) = ready.jobs.pop_front() {
                ready.bytes -= job.bytes();
                let low = ready.jobs.len() < AHEAD_LEVELS / 2 && ready.bytes < AHEAD_BYTES / 2;
                drop(ready);
                if low && let Ok(mut source) = self.source.try_lock() {
                    self.refill(&mut source, false);
                }
                return Some(job);
            }
            drop(ready);
            let mut source = lock(&self.source);
            let is_empty = lock(&self.ready).jobs.is_empty();
            if is_empty && !self.refill(&mut source, true) {
                return None;
            }
        }
    }

    /// Says whether it found any job. A pipe can keep its reader waiting for ever, so only a worker
    /// that has nothing else to do may read one.
    fn refill(&self, source: &mut Source, idle: bool) -> bool {
        let (mut jobs, mut bytes) = (Vec::new(), 0);
        while jobs.len() < AHEAD_LEVELS
            && bytes < AHEAD_BYTES
            && let Some(job) = source.next(idle && jobs.is_empty())
        {
            bytes += job.bytes();
            jobs.push(job);
        }
        let mut ready = lock(&self.ready);
        ready.bytes += bytes;
        ready.jobs.extend(jobs);
        bytes > 0
    }

    /// The number of files so far that held no level, or why standard input could not be copied.
    pub fn finish(&self) -> io::Result<u64> {
        let source = lock(&self.source);
        let failure = lock(&source.copy_failure).take();
        failure.map_or(Ok(source.without_levels), Err)
    }
}

/// The chosen levels of every file, in order.
pub(super) struct Source {
    files: Arc<[InputFile]>,
    levels: Option<LevelList>,
    cancel: Cancel,
    /// Where standard input is copied to, until it is opened.
    stdin_copy: Option<File>,
    copy_failure: Arc<Mutex<Option<io::Error>>>,
    file: usize,
    reader: Option<Reader<'static>>,
    rows: u64,
    without_levels: u64,
}

impl Source {
    pub fn new(
        files: Arc<[InputFile]>,
        levels: Option<LevelList>,
        cancel: Cancel,
        stdin_copy: Option<File>,
    ) -> Self {
        Self {
            files,
            levels,
            cancel,
            stdin_copy,
            copy_failure: Arc::default(),
            file: 0,
            reader: None,
            rows: 0,
            without_levels: 0,
        }
    }

    fn next(&mut self, may_wait: bool) -> Option<Job> {
        loop {
            let file = self.file;
            let input = self.files.get(file)?;
            if self.cancel.is_cancelled() || (input.is_stream() && !may_wait) {
                return None;
            }
            let is_named = input.is_named();
            let item = panic::catch_unwind(AssertUnwindSafe(|| self.read()));
            let last_wanted = self.levels.as_ref().map_or(u64::MAX, LevelList::last);
            if !matches!(&item, Ok(Some(Ok(entry))) if entry.number < last_wanted) {
                (self.file, self.reader) = (file + 1, None);
            }
            let (number, title, board) = match item {
                Ok(None) => continue,
                Ok(Some(Ok(Entry { number, title, level, format, warning, .. }))) => {
                    if self.levels.as_ref().is_some_and(|levels| !levels.contains(number)) {
                        continue;
                    }
                    let board = level.map(|level| Board { level, format, warning });
                    (Some(number), title, board.map_err(|why| (Status::Invalid, why.to_string())))
                }
                Ok(Some(Err(ReadError::NoLevel))) if !is_named => {
                    self.without_levels += 1;
                    continue;
                }
                Ok(Some(Err(why))) => {
                    (None, String::new(), Err((Status::Invalid, why.to_string())))
                }
                Err(panic) => (None, String::new(), Err((Status::Error, panic_message(&*panic)))),
            };
            self.rows += 1;
            return Some(Job { row: self.rows - 1, file, number, title, board });
        }
    }

    fn read(&mut self) -> Option<Result<Entry, ReadError>> {
        let input = &self.files[self.file];
        let open = || match self.stdin_copy.take_if(|_| input.origin == Origin::Stdin) {
            Some(copy) => Reader::new(CopiedStdin {
                copy,
                failure: self.copy_failure.clone(),
                cancel: self.cancel.clone(),
            }),
            None => input.open(),
        };
        self.reader.get_or_insert_with(open).next()
    }
}

/// Standard input, with a copy kept so that reports can show its boards.
struct CopiedStdin {
    copy: File,
    failure: Arc<Mutex<Option<io::Error>>>,
    cancel: Cancel,
}

impl Read for CopiedStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = io::stdin().read(buffer)?;
        if let Err(error) = self.copy.write_all(&buffer[..length]) {
            *lock(&self.failure) = Some(error);
            self.cancel.cancel();
        }
        Ok(length)
    }
}
