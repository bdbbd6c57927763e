//! The rows of an unfinished run, in the order in which they were found. A level may have several,
//! each as good as the one before.
//!
//! The journal is a report with one more column, a checksum of the row. It is only ever appended
//! to, and a row that fails its checksum counts as never written.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{BufWriter, Read, Seek, SeekFrom, Write},
    iter,
    ops::{Range, RangeInclusive},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    FolderError, Record, Status, Writing,
    error::unless_cancelled,
    row::{self, Encoder, FIRST_COLUMNS, HEADER, hexadecimal},
    temporary,
};
use crate::{Cancel, Fingerprint};

/// Appends rows to a journal.
pub(crate) struct Journal {
    path: PathBuf,
    file: BufWriter<File>,
    rows_added: u64,
}

impl Journal {
    /// Opens or creates a journal, keeping its first `length` bytes.
    pub fn open(path: &Path, length: u64) -> Result<Self, FolderError> {
        let open = || {
            let mut options = File::options();
            let mut file =
                options.read(true).write(true).create(true).truncate(false).open(path)?;
            if file.metadata()?.len() != length {
                file.set_len(length)?;
            }
            if length == 0 {
                file.write_all(format!("{HEADER},checksum\n").as_bytes())?;
            } else {
                // A crash can cut off a row's line end and nothing else.
                let mut last = [0];
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
                file.write_all(if last == *b"\n" { b"" } else { b"\n" })?;
            }
            Ok(BufWriter::with_capacity(64 << 10, file))
        };
        Ok(Self { file: open().writing(path)?, path: path.into(), rows_added: 0 })
    }

    /// How many rows it has got since it was opened.
    pub fn rows_added(&self) -> u64 {
        self.rows_added
    }

    /// Adds a row from an [`Encoder`]. It reaches the file by the next [`flush`](Self::flush).
    pub fn append(&mut self, row: &[u8]) -> Result<(), FolderError> {
        self.rows_added += 1;
        let parts = [&row[..row.len() - 1], b",", &checksum(row), b"\n"];
        parts.iter().try_for_each(|part| self.file.write_all(part)).writing(&self.path)
    }

    /// After this, the rows outlive the process.
    pub fn flush(&mut self) -> Result<(), FolderError> {
        self.file.flush().writing(&self.path)
    }
}

fn checksum(row: &[u8]) -> [u8; 16] {
    hexadecimal(xxh3_64(row))
}

/// The sound rows of a journal, in the order in which they were written.
pub(crate) struct JournalReader {
    path: PathBuf,
    rows: csv::Reader<File>,
    cells: csv::ByteRecord,
    encoder: Encoder,
}

impl JournalReader {
    pub fn open(path: &Path) -> Result<Self, FolderError> {
        let file = File::open(path).map_err(|error| FolderError::Read(path.into(), error))?;
        let rows = csv::ReaderBuilder::new().flexible(true).from_reader(file);
        Ok(Self { path: path.into(), rows, cells: csv::ByteRecord::new(), encoder: Encoder::new() })
    }

    fn row_at(&mut self, offset: u64) -> Option<Record> {
        // Rows are mostly asked for in the order they stand in, and then this costs nothing.
        self.rows.seek(csv::Position::new().set_byte(offset).clone()).ok()?;
        self.rows.read_byte_record(&mut self.cells).ok()?;
        let record = row::decode(&self.cells, self.cells.len().saturating_sub(1));
        self.forget_long_row();
        record
    }

    fn forget_long_row(&mut self) {
        if self.cells.as_slice().len() > 1 << 20 {
            (self.cells, self.encoder) = (csv::ByteRecord::new(), Encoder::new());
        }
    }
}

impl Iterator for JournalReader {
    /// A row, and its bytes in the file.
    type Item = Result<(Record, Range<u64>), FolderError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.rows.read_byte_record(&mut self.cells) {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(FolderError::Read(self.path.clone(), error.into()))),
            }
            let columns = self.cells.len().saturating_sub(1);
            let record = row::decode(&self.cells, columns).filter(|record| {
                let row = self.encoder.encode(record);
                let sum = match columns {
                    // The empty last cells were not there when the sum was taken.
                    FIRST_COLUMNS..row::COLUMNS => {
                        let end = row.len() - 1 - (row::COLUMNS - columns);
                        checksum(&[&row[..end], b"\n"].concat())
                    }
                    _ => checksum(row),
                };
                self.cells.iter().next_back() == Some(&sum)
            });
            let start = self.cells.position().map_or(0, csv::Position::byte);
            self.forget_long_row();
            if let Some(record) = record {
                return Some(Ok((record, start..self.rows.position().byte())));
            }
        }
    }
}

/// Finds the rows of a journal by file and level, or by board. It holds 32 bytes for each, and reads
/// the rest on demand.
pub(crate) struct Recall {
    reader: JournalReader,
    /// By file, the level and the offset of each row, sorted.
    index: BTreeMap<String, Vec<(u64, u64)>>,
    /// The board of each row, and its [`rank`] above its offset, sorted.
    boards: Vec<(Fingerprint, u64)>,
    /// The end of the last sound row.
    length: u64,
}

/// The low bits of an entry in [`Recall::boards`], which hold the row's offset.
const OFFSET_BITS: u32 = 40;
/// How many rows from other places a board is given. A pack may have the same board any number of times.
const MOST_FROM_ELSEWHERE: usize = 4;

/// Puts proofs first, then solutions by their cost, then the rest by their bounds.
fn rank(row: &Record) -> u64 {
    const HALF: u64 = 1 << (63 - OFFSET_BITS);
    match row.kept_length() {
        _ if row.status.is_proof() => 0,
        Some((moves, pushes)) => {
            1 + row.objective.unwrap_or_default().cost(moves, pushes).0.min(HALF - 2)
        }
        None => 2 * HALF - 1 - row.lower_bound.unwrap_or(0).min(HALF - 1),
    }
}

impl Recall {
    /// Reads the journal at `path`.
    pub fn load(path: &Path, cancel: &Cancel) -> Result<Self, FolderError> {
        let mut reader = JournalReader::open(path)?;
        let (mut index, mut boards, mut length) = (BTreeMap::<_, Vec<_>>::new(), Vec::new(), 0);
        for row in &mut reader {
            unless_cancelled(cancel)?;
            let (record, bytes) = row?;
            let level = record.order().1;
            boards.extend(
                record.fingerprint.map(|it| (it, rank(&record) << OFFSET_BITS | bytes.start)),
            );
            let rows = index.entry(record.file).or_insert_with(|| Vec::with_capacity(1));
            rows.push((level, bytes.start));
            length = bytes.end;
        }
        for rows in index.values_mut() {
            rows.sort_unstable();
            rows.shrink_to_fit();
        }
        boards.sort_unstable();
        boards.shrink_to_fit();
        Ok(Self { reader, index, boards, length })
    }

    /// Puts at `path` a new journal with those of `rows` that are worth keeping, and reads it.
    /// `rows` may come from the file that it replaces.
    pub fn create(
        path: &Path,
        cancel: &Cancel,
        rows: impl Iterator<Item = Result<Record, FolderError>>,
    ) -> Result<Self, FolderError> {
        temporary::replace_with(path, |temporary| {
            let (mut journal, mut encoder) = (Journal::open(temporary, 0)?, Encoder::new());
            for record in rows.filter(|row| row.as_ref().map_or(true, is_worth_keeping)) {
                unless_cancelled(cancel)?;
                journal.append(encoder.encode(&record?))?;
            }
            journal.flush()
        })?;
        Self::load(path, cancel)
    }

    /// Where the next row belongs.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> u64 {
        const EACH_FILE: usize = 128;
        let bytes =
            |(file, rows): (&String, &Vec<_>)| EACH_FILE + file.len() + size_of_val(&rows[..]);
        (self.index.iter().map(bytes).sum::<usize>() + size_of_val(&self.boards[..])) as u64
    }

    /// The files that it has rows for, in order.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.index.keys().map(String::as_str)
    }

    fn entries(&self, file: &str, levels: RangeInclusive<u64>) -> &[(u64, u64)] {
        let rows = self.index.get(file).map_or(&[][..], Vec::as_slice);
        let rows = &rows[rows.partition_point(|row| row.0 < *levels.start())..];
        &rows[..rows.partition_point(|row| row.0 <= *levels.end())]
    }

    /// The level of each row that it has for some `levels` of a file, in order.
    pub fn levels(&self, file: &str, levels: RangeInclusive<u64>) -> impl Iterator<Item = u64> {
        self.entries(file, levels).iter().map(|row| row.0)
    }

    /// The rows for a level of a file, whatever their boards, the latest first.
    pub fn rows_at(&mut self, file: &str, level: u64) -> Vec<Record> {
        let offsets: Vec<_> = self.entries(file, level..=level).iter().map(|row| row.1).collect();
        offsets.into_iter().filter_map(|offset| self.reader.row_at(offset)).rev().collect()
    }

    /// The best few rows that have the board of `wanted` and another file or level, the best first.
    pub fn rows_elsewhere(&mut self, wanted: &Record) -> Vec<Record> {
        let (file, level) = wanted.order();
        let own = self.entries(file, level..=level);
        let start = self.boards.partition_point(|row| Some(row.0) < wanted.fingerprint);
        let offsets: Vec<_> = (self.boards[start..].iter())
            .take_while(|row| Some(row.0) == wanted.fingerprint)
            .map(|row| row.1 & ((1 << OFFSET_BITS) - 1))
            .filter(|&offset| own.binary_search(&(level, offset)).is_err())
            .take(MOST_FROM_ELSEWHERE)
            .collect();
        offsets.into_iter().filter_map(|offset| self.reader.row_at(offset)).collect()
    }

    /// The latest row for each file and level, in the order of a report.
    pub fn latest(self) -> impl Iterator<Item = Record> {
        self.by_level().filter_map(|rows| rows.into_iter().next())
    }

    /// As [`Self::latest`], but with a row for each board that a level has been.
    pub fn latest_by_board(self) -> impl Iterator<Item = Record> {
        self.by_level().flat_map(|rows| {
            let mut boards = Vec::<Record>::new();
            for row in rows {
                if !boards.iter().any(|later| later.fingerprint == row.fingerprint) {
                    boards.push(row);
                }
            }
            boards.into_iter().rev()
        })
    }

    /// The rows of each level, the latest first.
    fn by_level(self) -> impl Iterator<Item = Vec<Record>> {
        let Self { mut reader, index, .. } = self;
        let mut rows = (index.into_values().enumerate())
            .flat_map(|(file, rows)| rows.into_iter().map(move |(level, at)| ((file, level), at)))
            .peekable();
        iter::from_fn(move || {
            let (place, _) = *rows.peek()?;
            let offsets = iter::from_fn(|| rows.next_if(|row| row.0 == place));
            let mut records: Vec<_> = offsets.filter_map(|(_, at)| reader.row_at(at)).collect();
            records.reverse();
            Some(records)
        })
    }
}

/// Whether a row is the result of a search. For a program that `bench` ran, so is a fault.
pub(crate) fn is_worth_keeping(record: &Record) -> bool {
    !matches!(record.status, Status::Invalid | Status::Error)
        || record.keeps_solution()
        || record.cpu.is_some()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn record(level: u64) -> Record {
        let mut record = Record::new("a.xsb".into(), Some(level), Status::Unsolvable);
        record.message = "two \"lines\",\nquoted".into();
        record
    }

    fn append(path: &Path, length: u64, levels: &[u64]) {
        let mut journal = Journal::open(path, length).unwrap();
        for &level in levels {
            journal.append(Encoder::new().encode(&record(level))).unwrap();
        }
        journal.flush().unwrap();
    }

    fn load(path: &Path) -> (Vec<u64>, u64) {
        let mut recall = Recall::load(path, &Cancel::default()).unwrap();
        let found = (1..=4).filter(|&level| recall.rows_at("a.xsb", level) == [record(level)]);
        (found.collect(), recall.length())
    }

    #[test]
    fn a_journal_torn_at_any_byte_keeps_its_whole_rows_and_takes_more() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal.csv");
        append(&path, 0, &[2, 1]);
        let whole = fs::read(&path).unwrap();
        let row = Encoder::new().encode(&record(1)).len() + 17;
        for cut in 0..=whole.len() {
            fs::write(&path, &whole[..cut]).unwrap();
            append(&path, load(&path).1, &[4]);
            let lost = (whole.len() - cut).saturating_sub(1).div_ceil(row).min(2);
            assert_eq!(load(&path).0, [1, 2, 4][lost..], "cut at {cut}");
        }
    }

    #[test]
    fn the_shorter_rows_of_earlier_releases_are_sound() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut text) =
            (folder.path().join("journal.csv"), format!("{HEADER},checksum\n").into_bytes());
        for (level, columns) in [(1, FIRST_COLUMNS), (2, 20)] {
            let row = Encoder::new().encode(&record(level)).to_vec();
            let row = &row[..row.len() - 1 - (row::COLUMNS - columns)];
            text.extend([row, b",", &checksum(&[row, b"\n"].concat()), b"\n"].concat());
        }
        fs::write(&path, text).unwrap();
        append(&path, load(&path).1, &[3]);
        assert_eq!(load(&path).0, [1, 2, 3]);
    }

    #[test]
    fn a_damaged_row_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal.csv");
        append(&path, 0, &[1, 2, 3]);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("xsb,2,", "xsb,4,")).unwrap();
        assert_eq!(load(&path).0, [1, 3]);
    }
}
