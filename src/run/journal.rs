//! The rows of an unfinished run, in the order in which their levels finished.
//!
//! The journal is a report with one more column, a checksum of the row. It is only ever appended
//! to, and a row that fails its checksum counts as never written.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{
    FolderError, Record, Status, Writing,
    error::unless_cancelled,
    row::{self, Encoder, HEADER, hexadecimal},
};
use crate::Cancel;

/// Appends rows to a journal.
pub(crate) struct Journal {
    path: PathBuf,
    file: BufWriter<File>,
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
        Ok(Self { file: open().writing(path)?, path: path.into() })
    }

    /// Adds a row from an [`Encoder`]. It reaches the file by the next [`flush`](Self::flush).
    pub fn append(&mut self, row: &[u8]) -> Result<(), FolderError> {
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

/// Finds the rows of a journal by level. It holds 16 bytes for each, and reads the rest on demand.
pub(crate) struct Recall {
    rows: csv::Reader<File>,
    cells: csv::ByteRecord,
    /// The key and the offset of each row, sorted.
    index: Vec<(u64, u64)>,
    /// The end of the last sound row.
    length: u64,
}

impl Recall {
    /// Reads the journal at `path`, and shows each sound row to `inspect`.
    pub fn load(
        path: &Path,
        cancel: &Cancel,
        mut inspect: impl FnMut(&Record),
    ) -> Result<Self, FolderError> {
        let failed = |error: io::Error| FolderError::Read(path.into(), error);
        let file = File::open(path).map_err(failed)?;
        let mut rows = csv::ReaderBuilder::new().flexible(true).from_reader(file);
        let (mut cells, mut encoder) = (csv::ByteRecord::new(), Encoder::new());
        let (mut index, mut length) = (Vec::new(), 0);
        while rows.read_byte_record(&mut cells).map_err(|error| failed(error.into()))? {
            unless_cancelled(cancel)?;
            let Some(record) = row::decode(&cells) else { continue };
            if cells.iter().next_back() == Some(&checksum(encoder.encode(&record))) {
                inspect(&record);
                length = rows.position().byte();
                index.push((key(&record), cells.position().map_or(0, csv::Position::byte)));
            }
        }
        index.sort_unstable();
        index.shrink_to_fit();
        Ok(Self { rows, cells, index, length })
    }

    /// Writes a new journal at `path` with those of `rows` that are worth keeping, and reads it.
    pub fn create(
        path: &Path,
        cancel: &Cancel,
        rows: impl Iterator<Item = Record>,
    ) -> Result<Self, FolderError> {
        let (mut journal, mut encoder) = (Journal::open(path, 0)?, Encoder::new());
        for record in rows.filter(is_worth_keeping) {
            unless_cancelled(cancel)?;
            journal.append(encoder.encode(&record))?;
        }
        journal.flush()?;
        Self::load(path, cancel, |_| {})
    }

    /// Where the next row belongs.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> u64 {
        size_of_val(self.index.as_slice()) as u64
    }

    /// The latest row for the same board at the same place as `wanted`.
    pub fn find(&mut self, wanted: &Record) -> Option<Record> {
        let key = key(wanted);
        let end = self.index.partition_point(|entry| entry.0 <= key);
        let &(_, offset) = self.index[..end].last().filter(|entry| entry.0 == key)?;
        self.row_at(offset).filter(|found| identity(found) == identity(wanted))
    }

    /// The latest row for each file and number, in the order of a report.
    pub fn in_order(mut self) -> impl Iterator<Item = Record> {
        let mut offsets: Vec<_> = self.index.iter().map(|&(_, offset)| offset).collect();
        offsets.sort_unstable();
        let mut files = BTreeMap::<String, BTreeMap<u64, u64>>::new();
        for offset in offsets {
            if let Some(record) = self.row_at(offset) {
                let level = record.order().1;
                files.entry(record.file).or_default().insert(level, offset);
            }
        }
        let offsets = files.into_values().flat_map(BTreeMap::into_values);
        offsets.filter_map(move |offset| self.row_at(offset))
    }

    fn row_at(&mut self, offset: u64) -> Option<Record> {
        // Rows are mostly asked for in the order they stand in, and then this costs nothing.
        self.rows.seek(csv::Position::new().set_byte(offset).clone()).ok()?;
        self.rows.read_byte_record(&mut self.cells).ok()?;
        row::decode(&self.cells)
    }
}

/// Whether a row is the result of a search that need not be run again.
pub(crate) fn is_worth_keeping(record: &Record) -> bool {
    !matches!(record.status, Status::Invalid | Status::Error)
}

/// The size counts as well as the fingerprint, because messages name cells of the board as drawn.
fn identity(record: &Record) -> (&str, [u64; 4]) {
    let fingerprint = record.fingerprint.map(|fingerprint| fingerprint.to_u64());
    let numbers = [record.level, fingerprint, record.width, record.height];
    (&record.file, numbers.map(|number| number.unwrap_or(0)))
}

fn key(record: &Record) -> u64 {
    let (file, numbers) = identity(record);
    xxh3_64_with_seed(file.as_bytes(), xxh3_64(bytemuck::cast_slice(&numbers)))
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
        let mut recall = Recall::load(path, &Cancel::default(), |_| {}).unwrap();
        let found = (1..=4).filter(|&level| recall.find(&record(level)) == Some(record(level)));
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
    fn a_damaged_row_costs_only_itself() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal.csv");
        append(&path, 0, &[1, 2, 3]);
        fs::write(&path, fs::read_to_string(&path).unwrap().replace("xsb,2,", "xsb,4,")).unwrap();
        assert_eq!(load(&path).0, [1, 3]);
    }
}
