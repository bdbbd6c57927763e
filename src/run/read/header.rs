//! Finds a report's header row, its separator, and where each column stands.

use csv::ByteRecord;

use super::{same_word, text_of};

/// The columns that the reader knows, in the order of [`COLUMNS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Column {
    File,
    Level,
    Title,
    Fingerprint,
    Width,
    Height,
    Boxes,
    Objective,
    Status,
    Moves,
    Pushes,
    LowerBound,
    Nodes,
    Time,
    Memory,
    Answer,
    Solution,
    Message,
    Cpu,
    FirstSolution,
    Metrics,
    Times,
    CpuTimes,
    /// Of a table of points.
    Points,
}

const COLUMNS: [(Column, &str); 24] = [
    (Column::File, "file"),
    (Column::Level, "level"),
    (Column::Title, "title"),
    (Column::Fingerprint, "fingerprint"),
    (Column::Width, "width"),
    (Column::Height, "height"),
    (Column::Boxes, "boxes"),
    (Column::Objective, "objective"),
    (Column::Status, "status"),
    (Column::Moves, "moves"),
    (Column::Pushes, "pushes"),
    (Column::LowerBound, "lower_bound"),
    (Column::Nodes, "nodes"),
    (Column::Time, "time_ms"),
    (Column::Memory, "memory_kib"),
    (Column::Answer, "answer"),
    (Column::Solution, "solution"),
    (Column::Message, "message"),
    (Column::Cpu, "cpu_ms"),
    (Column::FirstSolution, "first_solution_ms"),
    (Column::Metrics, "metrics"),
    (Column::Times, "times_ms"),
    (Column::CpuTimes, "cpu_times_ms"),
    (Column::Points, "points"),
];

/// A kind of table.
pub(super) struct Kind {
    pub required: &'static [Column],
    /// What to say of a file without such a header.
    pub lack: &'static str,
}

pub(super) const REPORT: Kind = Kind {
    required: &[Column::File, Column::Level, Column::Status],
    lack: "not a report: no header row names the columns file, level and status",
};
const ABSENT: usize = usize::MAX;

impl Column {
    pub(super) fn name(self) -> &'static str {
        COLUMNS[self as usize].1
    }

    pub(super) fn named(text: &str) -> Option<Self> {
        COLUMNS.iter().find(|(_, name)| same_word(name, text)).map(|&(column, _)| column)
    }
}

/// A parser of rows of any length with this separator.
pub(super) fn dialect(separator: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    builder
}

pub(super) struct Header {
    pub separator: u8,
    /// The line it is on, from 1.
    pub line: u64,
    /// The offset of the first byte after it and its line end.
    pub end: usize,
    /// Whether its line ends in CR or CRLF.
    pub ends_in_return: bool,
    /// Whether blanks stand around its names, as in a file typed with its columns lined up.
    pub is_padded: bool,
    /// How many cells it has.
    pub width: usize,
    /// How many cells a row needs to reach every number that a solved level always has.
    pub least_width: usize,
    positions: [usize; COLUMNS.len()],
    repeated: Option<Column>,
}

impl Header {
    /// How many lines may come before the header.
    const SEARCHED_LINES: u64 = 50;

    /// Looks for the header at the start of a file's text. `signature` is its first bytes before
    /// decoding. An error is a line and a cause.
    pub fn find(start: &[u8], signature: &[u8], kind: &Kind) -> Result<Self, (u64, String)> {
        let mut nearest: Option<Self> = None;
        let mut at = 0;
        for line in 1..=Self::SEARCHED_LINES {
            let rest = &start[at..];
            let (text, ending) =
                rest.split_at(memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len()));
            at += text.len() + if ending.starts_with(b"\r\n") { 2 } else { ending.len().min(1) };
            for separator in *b",;\t|" {
                let ends_in_return = ending.starts_with(b"\r");
                let header = Self { line, end: at, ends_in_return, ..Self::of(text, separator) };
                if header.missing(kind).is_empty() {
                    return match header.repeated {
                        Some(column) => {
                            Err((line, format!("there are two columns named {}", column.name())))
                        }
                        None => Ok(header),
                    };
                }
                if header.known() > nearest.as_ref().map_or(1, Self::known) {
                    nearest = Some(header);
                }
            }
            if at == start.len() {
                break;
            }
        }
        Err(match nearest {
            Some(header) => {
                let missing = header.missing(kind).join(" or ");
                (header.line, format!("the header has no column named {missing}"))
            }
            None => (1, what_it_is(start, signature).unwrap_or(kind.lack).to_owned()),
        })
    }

    fn of(text: &[u8], separator: u8) -> Self {
        let mut cells = ByteRecord::new();
        // Bytes in memory, split into any number of cells, cannot fail to parse.
        let _ = dialect(separator).from_reader(text).read_byte_record(&mut cells);
        let mut positions = [ABSENT; COLUMNS.len()];
        let (mut repeated, mut least_width) = (None, 0);
        for (position, cell) in cells.iter().enumerate() {
            let Some(column) = Column::named(&text_of(cell)) else { continue };
            if std::mem::replace(&mut positions[column as usize], position) != ABSENT {
                repeated = Some(column);
            }
            if REPORT.required.contains(&column) || matches!(column, Column::Moves | Column::Time) {
                least_width = position + 1;
            }
        }
        let is_padded = cells.iter().any(|cell| cell.trim_ascii() != cell);
        let (width, line, end, ends_in_return) = (cells.len(), 1, 0, false);
        Self {
            separator,
            line,
            end,
            ends_in_return,
            is_padded,
            width,
            least_width,
            positions,
            repeated,
        }
    }

    /// Where a column stands; beyond the end of any row if the file lacks it.
    pub fn position(&self, column: Column) -> usize {
        self.positions[column as usize]
    }

    pub fn has(&self, column: Column) -> bool {
        self.position(column) != ABSENT
    }

    fn known(&self) -> usize {
        self.positions.iter().filter(|&&position| position != ABSENT).count()
    }

    fn missing(&self, kind: &Kind) -> Vec<&'static str> {
        kind.required.iter().filter(|&&it| !self.has(it)).map(|it| it.name()).collect()
    }
}

/// What a file without a header is, if that can be told.
fn what_it_is(start: &[u8], signature: &[u8]) -> Option<&'static str> {
    Some(match signature {
        _ if start.trim_ascii().is_empty() => "the file is empty",
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            "this is a workbook or a zip archive; save the report as CSV"
        }
        [0x1f, 0x8b, ..] => "this is a gzip archive; unpack it first",
        _ => return None,
    })
}
