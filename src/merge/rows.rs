//! The rows of all the shards as one sorted stream, with one row of each in memory.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use tempfile::TempPath;

use super::{MergeError, survey::Part};
use crate::{
    Cancel,
    run::{
        FolderError, Record, ReportError, ReportReader, Writing, answers::is_answer_name,
        journal::Recall, ordered::write_report, snapshot::Rows,
    },
    units,
};

pub(super) struct Merged {
    streams: Vec<Stream>,
    /// The file and level of each stream's next row, and the stream.
    heads: BinaryHeap<Reverse<(String, u64, usize)>>,
    /// The place of the latest row, and whether its shard is finished.
    latest: Option<(String, u64, bool)>,
}

impl Merged {
    /// The journals of unfinished shards are sorted into temporary files in `scratch`.
    pub fn open(parts: &[Part], scratch: &Path, cancel: &Cancel) -> Result<Self, MergeError> {
        let mut merged = Self { streams: Vec::new(), heads: BinaryHeap::new(), latest: None };
        // Of two rows for one level the first counts, and a finished shard's is the surer.
        let (finished, unfinished): (Vec<_>, Vec<_>) =
            parts.iter().partition(|part| part.manifest.finished);
        for Part { manifest, rows, .. } in finished.into_iter().chain(unfinished) {
            let (path, sorted) = match rows {
                Rows::Nowhere => continue,
                Rows::Report(path) => (path, None),
                Rows::Journal(path) => (path, Some(sort_journal(path, scratch, cancel)?)),
            };
            let file = Reopened { path: sorted.as_deref().unwrap_or(path).into(), offset: 0 };
            merged.streams.push(Stream {
                reader: ReportReader::new(path, file)?,
                _sorted: sorted,
                head: None,
                rows: 0,
                expected: manifest.finished.then_some(manifest.totals.levels),
            });
            merged.advance(merged.streams.len() - 1)?;
        }
        Ok(merged)
    }

    pub fn next(&mut self) -> Result<Option<Record>, ReportError> {
        while let Some(Reverse((file, level, at))) = self.heads.pop() {
            let stream = &self.streams[at];
            let finished = stream.expected.is_some();
            let twin = self.latest.as_ref().filter(|it| (&it.0, it.1) == (&file, level));
            match twin {
                // Each shard with results for a file that it cannot read has a row that says so.
                Some(&(.., true)) if finished && level != u64::MAX => {
                    return Err(stream.fault("another shard has a row for this level too"));
                }
                // The inputs changed between two invocations of an unfinished shard.
                Some(_) => drop(self.advance(at)?),
                None => {
                    self.latest = Some((file, level, finished));
                    return self.advance(at);
                }
            }
        }
        Ok(None)
    }

    /// Reads a stream's next row, and gives the one before.
    fn advance(&mut self, at: usize) -> Result<Option<Record>, ReportError> {
        let stream = &mut self.streams[at];
        let next = stream.read()?;
        if let Some((file, level)) = next.as_ref().map(Record::order) {
            self.heads.push(Reverse((file.into(), level, at)));
        }
        Ok(std::mem::replace(&mut stream.head, next))
    }
}

/// The sorted rows of one shard.
struct Stream {
    reader: ReportReader<Reopened>,
    _sorted: Option<TempPath>,
    /// The row that was read last.
    head: Option<Record>,
    rows: u64,
    /// How many rows the shard has, if it is finished.
    expected: Option<u64>,
}

impl Stream {
    /// The next row, unless the report has been changed since it was written.
    fn read(&mut self) -> Result<Option<Record>, ReportError> {
        let Some(record) = self.reader.next().transpose()? else {
            let Some(expected) = self.expected.filter(|&rows| rows != self.rows) else {
                return Ok(None);
            };
            let (rows, expected) = (units::levels(self.rows), units::count(expected));
            return Err(self.fault(format!("it ends after {rows}, but run.json says {expected}")));
        };
        self.rows += 1;
        if self.head.as_ref().is_some_and(|head| head.order() >= record.order()) {
            return Err(self.fault("the rows are no longer sorted by file and level"));
        } else if !record.answer.is_empty() && !is_answer_name(&record.answer) {
            return Err(self.fault(format!("{} is outside the answers folder", record.answer)));
        } else if !record.answer.is_empty() && !record.status.is_answered() {
            return Err(self.fault(format!("the status {} has no answer file", record.status)));
        }
        if !record.is_well_formed() {
            return Err(
                self.fault("the solution is not as many LURD steps as the moves column says")
            );
        }
        Ok(Some(record))
    }

    fn fault(&self, cause: impl Into<String>) -> ReportError {
        let (path, line) = (self.reader.path().into(), self.reader.line());
        ReportError::Malformed { path, line, cause: cause.into() }
    }
}

fn sort_journal(journal: &Path, scratch: &Path, cancel: &Cancel) -> Result<TempPath, FolderError> {
    let sorted = tempfile::NamedTempFile::new_in(scratch).writing(scratch)?;
    let recall = journal.exists().then(|| Recall::load(journal, cancel)).transpose()?;
    write_report(sorted.as_file(), recall.into_iter().flat_map(Recall::latest)).writing(scratch)?;
    Ok(sorted.into_temp_path())
}

/// A file that is open only while it is being read, since a run may have more shards than a
/// process may have open files.
struct Reopened {
    path: PathBuf,
    offset: u64,
}

impl Read for Reopened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        let length = file.read(buffer)?;
        self.offset += length as u64;
        Ok(length)
    }
}
