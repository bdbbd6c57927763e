//! Reads `report.csv`, also after a spreadsheet has saved it.

mod header;
mod number;
mod points;

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Cursor, Read},
    path::{Path, PathBuf},
};

use csv::ByteRecord;

pub(crate) use self::points::{Worth, read_points};
use self::{
    header::{Column, Header, Kind},
    number::Numbers,
};
use super::{Manifest, ManifestError, REPORT_FILE, Record, Status, row::times_of};
use crate::{
    Objective,
    format::{Encoding, decode::Decoded, text::unguard_formula},
};

/// Why a report cannot be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    /// The file cannot be opened or read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The folder holds no `report.csv`.
    #[error("{} has no report.csv: it is not a run folder, or its run is unfinished", path.display())]
    #[non_exhaustive]
    NoReport {
        /// The folder.
        path: PathBuf,
    },
    /// A line is not part of a report.
    #[error("{}, line {line}: {cause}", path.display())]
    #[non_exhaustive]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// The `run.json` beside the report is damaged, or from a later release.
    #[error(transparent)]
    Manifest(#[from] ManifestError),
}

/// Reads a report row by row, in constant memory.
///
/// Only the columns `file`, `level` and `status` must be there. The reader takes what
/// spreadsheets do to a file: other encodings, separators, line ends and number formats, lines
/// above the header, empty rows, rows of totals, and columns moved, removed or added.
///
/// ```
/// use sokobatch::run::{ReportReader, Status};
///
/// let text = "Status;File;Level;Moves\r\noptimal;easy.xsb;7;12\r\n";
/// let mut rows = ReportReader::new("theirs.csv", text.as_bytes())?;
/// let row = rows.next().unwrap()?;
/// assert_eq!((row.level, row.status, row.moves), (Some(7), Status::Optimal, Some(12)));
/// # Ok::<(), sokobatch::run::ReportError>(())
/// ```
pub struct ReportReader<R = File> {
    path: PathBuf,
    rows: csv::Reader<io::Chain<Cursor<Vec<u8>>, Decoded<R>>>,
    row: ByteRecord,
    header: Header,
    numbers: Numbers,
    skips_solutions: bool,
    /// The first few lines that were passed over as rows of totals.
    pub(crate) totals_at: Vec<u64>,
}

/// The size of each read, and how far into a file the header may be.
const CHUNK: usize = 64 << 10;

impl ReportReader {
    /// Opens a report file, or the `report.csv` of a run folder.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReportError> {
        Self::open_with_encoding(path, None)
    }

    /// Like [`open`](Self::open), for a report in this encoding unless it has a byte-order mark.
    /// `None` tells the encoding by content.
    pub fn open_with_encoding(
        path: impl AsRef<Path>,
        encoding: Option<Encoding>,
    ) -> Result<Self, ReportError> {
        let given = path.as_ref();
        let path = if given.is_dir() { given.join(REPORT_FILE) } else { given.to_owned() };
        match File::open(&path) {
            Ok(file) => Self::with_encoding(path, file, encoding),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && path != given => {
                Err(ReportError::NoReport { path: given.to_owned() })
            }
            Err(cause) => Err(ReportError::Io { path, cause }),
        }
    }

    /// The folder and manifest of the run that [`open`](Self::open) would read, unless it is a
    /// report on its own.
    pub(crate) fn run_of(path: &Path) -> Result<Option<(&Path, Manifest)>, ReportError> {
        let folder = match path.parent() {
            _ if path.is_dir() => path,
            Some(parent) if path.ends_with(REPORT_FILE) => parent,
            _ => return Ok(None),
        };
        match Manifest::load(folder) {
            Ok(manifest) => Ok(Some((folder, manifest))),
            Err(ManifestError::Missing(_) | ManifestError::Foreign(_)) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

impl<R: Read> ReportReader<R> {
    /// Reads a report from any source. Errors call it `path`.
    pub fn new(path: impl Into<PathBuf>, source: R) -> Result<Self, ReportError> {
        Self::with_encoding(path, source, None)
    }

    /// Like [`new`](Self::new), for a report in this encoding unless it has a byte-order mark.
    /// `None` tells the encoding by content.
    pub fn with_encoding(
        path: impl Into<PathBuf>,
        source: R,
        encoding: Option<Encoding>,
    ) -> Result<Self, ReportError> {
        Self::of_kind(path.into(), source, encoding, &header::REPORT)
    }

    fn of_kind(
        path: PathBuf,
        source: R,
        encoding: Option<Encoding>,
        kind: &Kind,
    ) -> Result<Self, ReportError> {
        let mut source = match Decoded::new(source, encoding) {
            Ok(source) => source,
            Err(cause) => return Err(ReportError::Io { path, cause }),
        };
        let mut start = Vec::new();
        if let Err(cause) = source.by_ref().take(CHUNK as u64).read_to_end(&mut start) {
            return Err(ReportError::Io { path, cause });
        }
        let header = match Header::find(&start, &source.signature, kind) {
            Ok(header) => header,
            Err((line, cause)) => return Err(ReportError::Malformed { path, line, cause }),
        };
        start.drain(..header.end);
        let rows = header::dialect(header.separator)
            .buffer_capacity(CHUNK)
            .from_reader(Cursor::new(start).chain(source));
        let numbers = Numbers::new(header.separator);
        let (row, totals_at) = Default::default();
        Ok(Self { path, rows, row, header, numbers, skips_solutions: false, totals_at })
    }

    /// Leaves the solution of each row empty, which saves memory.
    pub(crate) fn without_solutions(self) -> Self {
        Self { skips_solutions: true, ..self }
    }

    /// The file being read.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the report has the column of this name.
    pub(crate) fn has_column(&self, name: &str) -> bool {
        Column::named(name).is_some_and(|column| self.header.has(column))
    }

    /// The line on which the latest row starts.
    pub fn line(&self) -> u64 {
        // The parser counts line feeds, and stops before that of a CRLF and after a lone one.
        let now = self.rows.position();
        let before = self.row.position().map_or(1, csv::Position::line);
        let inside = memchr::memchr_iter(b'\n', self.row.as_slice()).count() as u64;
        let counted = now.line().saturating_sub(inside + u64::from(!self.header.ends_in_return));
        self.header.line + counted.max(before).max(now.record())
    }

    /// Reads the next row into `record`, reusing its text buffers. Returns `false` at the end.
    /// After a malformed row, the next call goes on with the row after it.
    pub(crate) fn read_into(&mut self, record: &mut Record) -> Result<bool, ReportError> {
        self.read_with(|cells, numbers| cells.fill(record, numbers))
    }

    /// Has `take` read the next row that is neither filler nor a total.
    fn read_with(
        &mut self,
        mut take: impl FnMut(&Cells, &mut Numbers) -> Result<(), String>,
    ) -> Result<bool, ReportError> {
        loop {
            match self.rows.read_byte_record(&mut self.row) {
                Ok(true) => {}
                Ok(false) => return Ok(false),
                Err(error) => {
                    return Err(ReportError::Io { path: self.path.clone(), cause: error.into() });
                }
            }
            let cells = Cells {
                row: &self.row,
                header: &self.header,
                skips_solution: self.skips_solutions,
            };
            match take(&cells, &mut self.numbers) {
                Ok(()) => return Ok(true),
                Err(_) if cells.is_filler() => {}
                Err(_) if cells.is_total() => {
                    self.totals_at.extend((self.totals_at.len() < 10).then_some(self.line()));
                }
                Err(cause) => {
                    let (path, line) = (self.path.clone(), self.line());
                    return Err(ReportError::Malformed { path, line, cause });
                }
            }
        }
    }
}

impl<R: Read> Iterator for ReportReader<R> {
    type Item = Result<Record, ReportError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut record = Record::new(String::new(), None, Status::Error);
        self.read_into(&mut record).map(|more| more.then_some(record)).transpose()
    }
}

/// One row, by column.
struct Cells<'a> {
    row: &'a ByteRecord,
    header: &'a Header,
    skips_solution: bool,
}

impl Cells<'_> {
    fn get(&self, column: Column) -> &[u8] {
        self.row.get(self.header.position(column)).unwrap_or_default()
    }

    /// An empty row, or the header again, as in reports joined end to end.
    fn is_filler(&self) -> bool {
        self.row.as_slice().trim_ascii().is_empty()
            || Column::named(&text_of(self.get(Column::Status))) == Some(Column::Status)
    }

    /// A row in which a spreadsheet sums up others: it has no status, and names no level.
    fn is_total(&self) -> bool {
        let text = |column| text_of(self.get(column).trim_ascii());
        let is_number = |cell: &[u8]| cell.trim_ascii().first().is_some_and(u8::is_ascii_digit);
        !text(Column::Status).contains(char::is_alphabetic)
            && text(Column::Fingerprint).len() < 16
            && (self.is_labelled_total()
                || !self.names_a_path()
                    && text(Column::Level).is_empty()
                    && self.row.iter().any(is_number))
    }

    fn names_a_path(&self) -> bool {
        self.get(Column::File).iter().any(|byte| b"./\\".contains(byte))
    }

    fn is_labelled_total(&self) -> bool {
        const LABELS: [&str; 8] =
            ["total", "totals", "sum", "average", "mean", "median", "count", "all"];
        let is_label = |word: &str| LABELS.iter().any(|label| label.eq_ignore_ascii_case(word));
        let first = self.row.iter().find(|cell| !cell.trim_ascii().is_empty());
        !self.names_a_path()
            && first.is_some_and(|cell| text_of(cell).split([' ', ':']).any(is_label))
    }

    fn check_width(&self) -> Result<(), String> {
        let (cells, columns) = (self.row.len(), self.header.width);
        if cells > columns && self.row.iter().skip(columns).any(|c| !c.trim_ascii().is_empty()) {
            return Err(format!(
                "the row has {cells} cells but the header has {columns}; \
                 a cell that holds the separator needs quotes"
            ));
        }
        Ok(())
    }

    fn fill(&self, record: &mut Record, numbers: &mut Numbers) -> Result<(), String> {
        self.check_width()?;
        let (cells, columns) = (self.row.len(), self.header.width);
        // Some spreadsheets drop the empty cells at the end of a row, but a solution has a length.
        let status = self.choice(Column::Status, Status::ALL, Status::name);
        let may_be_short = matches!(status, Ok(Some(status)) if !status.has_solution());
        if cells < self.header.least_width && !may_be_short {
            return Err(format!("the row is cut short: it has {cells} of {columns} cells"));
        }
        record.status = status?.ok_or("the status is empty")?;
        record.objective = self.choice(Column::Objective, Objective::ALL, Objective::name)?;
        record.fingerprint = self.parse(Column::Fingerprint, |cell| {
            let text = str::from_utf8(cell).ok().filter(|text| text.len() == 16);
            text.and_then(|text| text.parse().ok()).ok_or("is not 16 hexadecimal digits")
        })?;
        // The time comes first, since it shows which mark the file uses for decimals.
        record.time = self.parse(Column::Time, |cell| numbers.milliseconds(cell))?;
        record.cpu = self.parse(Column::Cpu, |cell| numbers.milliseconds(cell))?;
        record.first_solution =
            self.parse(Column::FirstSolution, |cell| numbers.milliseconds(cell))?;
        record.times = times_of(&text_of(self.get(Column::Times)));
        record.cpu_times = times_of(&text_of(self.get(Column::CpuTimes)));
        for (column, value) in [
            (Column::Level, &mut record.level),
            (Column::Width, &mut record.width),
            (Column::Height, &mut record.height),
            (Column::Boxes, &mut record.boxes),
            (Column::Moves, &mut record.moves),
            (Column::Pushes, &mut record.pushes),
            (Column::LowerBound, &mut record.lower_bound),
            (Column::Nodes, &mut record.nodes),
            (Column::Memory, &mut record.memory_kib),
        ] {
            *value = self.parse(column, |cell| numbers.whole(cell))?;
        }
        for (column, text) in [
            (Column::File, &mut record.file),
            (Column::Title, &mut record.title),
            (Column::Answer, &mut record.answer),
            (Column::Solution, &mut record.solution),
            (Column::Message, &mut record.message),
            (Column::Metrics, &mut record.metrics),
        ] {
            let is_skipped = self.skips_solution && column == Column::Solution;
            let cell = if is_skipped { &[] } else { self.get(column) };
            let cell = if self.header.is_padded { cell.trim_ascii() } else { cell };
            text.clear();
            text.push_str(unguard_formula(&text_of(cell)));
        }
        if record.file.is_empty() {
            return Err("the file column is empty".into());
        }
        Ok(())
    }

    /// The cell's value, or `None` if it is empty or says that there is none.
    #[inline]
    fn parse<T, E: std::fmt::Display>(
        &self,
        column: Column,
        parse: impl FnOnce(&[u8]) -> Result<T, E>,
    ) -> Result<Option<T>, String> {
        let cell = self.get(column).trim_ascii();
        if cell.is_empty() {
            return Ok(None);
        }
        parse(cell).map(Some).or_else(|why| refuse(column, cell, &why).map_or(Ok(None), Err))
    }

    fn choice<T: Copy>(
        &self,
        column: Column,
        all: &[T],
        name: impl Fn(T) -> &'static str,
    ) -> Result<Option<T>, String> {
        self.parse(column, |cell| {
            let choices = || all.iter().copied();
            choices()
                .find(|&choice| name(choice).as_bytes() == cell)
                .or_else(|| choices().find(|&choice| same_word(name(choice), &text_of(cell))))
                .ok_or_else(|| {
                    format!("is none of {}", choices().map(&name).collect::<Vec<_>>().join(", "))
                })
        })
    }
}

/// The complaint about a cell that did not parse, unless it is a usual word for "no value".
#[cold]
fn refuse(column: Column, cell: &[u8], why: &dyn std::fmt::Display) -> Option<String> {
    const NOTHING: [&str; 9] = ["", "-", "'-", "–", "na", "n/a", "#n/a", "nan", "null"];
    let text = text_of(cell);
    if NOTHING.iter().any(|word| word.eq_ignore_ascii_case(text.trim())) {
        return None;
    }
    let shown: String = text.chars().take(40).collect();
    Some(format!("{} {shown:?} {why}", column.name()))
}

/// Whether two names are the same but for case, spacing and punctuation.
fn same_word(one: &str, other: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// A cell as text. The whole file is UTF-8 by now.
fn text_of(cell: &[u8]) -> Cow<'_, str> {
    // The strict check is the quicker one.
    str::from_utf8(cell).map_or_else(|_| String::from_utf8_lossy(cell), Cow::Borrowed)
}

#[cfg(test)]
mod tests;
