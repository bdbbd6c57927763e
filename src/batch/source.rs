//! Turns the input files into jobs, in the order of the report.

use std::{
    fs::File,
    io::{self, Read, Write},
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Mutex},
};

use super::{
    attempt::panic_message,
    dealer::Dealer,
    job::{Board, Job},
    lock,
};
use crate::{
    Cancel,
    format::{Entry, ReadError, Reader},
    input::{InputFile, Origin},
    run::{Census, LevelList, Settings, Status},
};

/// The chosen levels of every file, in order.
pub(super) struct Source {
    files: Arc<[InputFile]>,
    levels: Option<LevelList>,
    dealer: Dealer,
    keeps_stored: bool,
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
        settings: &Settings,
        cancel: Cancel,
        stdin_copy: Option<File>,
    ) -> Self {
        Self {
            files,
            levels: settings.levels.clone(),
            dealer: Dealer::new(settings.shard),
            keeps_stored: settings.optimize,
            cancel,
            stdin_copy,
            copy_failure: Arc::default(),
            file: 0,
            reader: None,
            rows: 0,
            without_levels: 0,
        }
    }

    /// The number of files so far that held no level and, for a shard, the census of the whole run.
    /// The error is why standard input could not be copied.
    pub fn finish(&self) -> io::Result<(u64, Option<Census>)> {
        let failure = lock(&self.copy_failure).take();
        failure.map_or(Ok((self.without_levels, self.dealer.census())), Err)
    }

    /// The next job. Unless it `may_wait`, it stops before a pipe.
    pub fn next(&mut self, may_wait: bool) -> Option<Job> {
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
                Ok(Some(Ok(Entry {
                    number, title, level, format, warning, solutions, ..
                }))) => {
                    if self.levels.as_ref().is_some_and(|levels| !levels.contains(number)) {
                        continue;
                    }
                    let stored = if self.keeps_stored { solutions } else { Vec::new() };
                    let board = level.map(|level| Board { level, format, warning, stored });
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
            let job = Job { row: self.rows, file, number, title, board, found_when_crowded: None };
            if self.dealer.keeps(&self.files[file].name, &job) {
                self.rows += 1;
                return Some(job);
            }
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
