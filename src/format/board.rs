//! Rows as a file spells them, and the level that they make.

use std::ops::Range;

use super::{
    InvalidLevel,
    error::Cause,
    row::{Symbols, usual},
    run_length::{RunLengthError, expand},
};
use crate::{Level, LevelError};

/// The most bytes of a board, written or expanded: the largest one, with room to be indented.
const MAX_BYTES: usize = 4 * Level::MAX_SIDE * Level::MAX_SIDE;
/// The most lines of a board: the tallest one, with room for notes that touch it.
const MAX_LINES: usize = 2 * Level::MAX_SIDE;

/// The most lines, and the most bytes of each, of a board that is mended by trying.
pub(super) const MAX_MENDED: usize = 128;

/// The lines of one board. It keeps its memory from one board to the next.
#[derive(Clone, Default)]
pub(super) struct Board {
    text: String,
    lines: Vec<Line>,
    /// Whether lines were left out, being over the limits.
    overflowed: bool,
}

#[derive(Clone)]
struct Line {
    number: u64,
    text: Range<usize>,
    symbols: Symbols,
    quoted: bool,
}

impl Board {
    pub fn clear(&mut self) {
        self.truncate(0);
        self.overflowed = false;
    }

    /// Adds a line. `symbols` are those after its indentation.
    pub fn push(&mut self, number: u64, text: &str, symbols: Symbols, quoted: bool) {
        let start = self.text.len();
        self.overflowed |= self.lines.len() == MAX_LINES || start + text.len() > MAX_BYTES;
        if !self.overflowed {
            self.text.push_str(text);
            self.lines.push(Line { number, text: start..self.text.len(), symbols, quoted });
        }
    }

    /// Keeps the first `lines`.
    pub fn truncate(&mut self, lines: usize) {
        self.lines.truncate(lines);
        self.text.truncate(self.lines.last().map_or(0, |line| line.text.end));
    }

    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// The number, the text and the symbols of each line.
    pub fn lines(
        &self,
    ) -> impl DoubleEndedIterator<Item = (u64, &str, Symbols)> + ExactSizeIterator {
        self.lines.iter().map(|line| (line.number, &self.text[line.text.clone()], line.symbols))
    }

    pub fn symbols(&self) -> Symbols {
        let mut all = Symbols::default();
        self.lines.iter().for_each(|line| all.add(line.symbols));
        all
    }

    /// The level. A fault that is in no one line is put at line `start`.
    pub fn level(&self, start: u64) -> Result<Level, InvalidLevel> {
        self.build(start).map_err(|fault| fault.hinting(self.text.as_bytes()))
    }

    /// The level with its first row moved sideways, as it must be where text has been trimmed. Every
    /// place that closes the wall must give the same floor.
    pub fn reindented(&self) -> Option<Level> {
        let width = self.lines.iter().map(|line| line.text.len()).max()?;
        if width.max(self.lines.len()) > MAX_MENDED || self.symbols().has(Symbols::BAR) {
            return None;
        }
        let under = |top: &str| {
            let mut board = Self::default();
            for (at, line) in self.lines.iter().enumerate() {
                let text = if at == 0 { top } else { &self.text[line.text.clone()] };
                board.push(line.number, text, line.symbols, line.quoted);
            }
            board.build(0)
        };
        // The gap may be one that no first row closes.
        if under(&"#".repeat(width)).is_err_and(|fault| fault.is_gap()) {
            return None;
        }
        let first = self.text[self.lines[0].text.clone()].trim_start();
        let indented = |indent| under(&(" ".repeat(indent) + first)).ok();
        let mut levels = Vec::from_iter((0..width).filter_map(indented));
        let floor = levels.first()?.fingerprint();
        let is_certain = levels.iter().all(|level| level.fingerprint() == floor);
        is_certain.then(|| levels.swap_remove(levels.len() / 2))
    }

    fn build(&self, start: u64) -> Result<Level, InvalidLevel> {
        if self.overflowed {
            return Err(InvalidLevel { line: start, cause: Cause::TooLarge });
        }
        let (rows, symbols) = (self.without_margin(), self.symbols());
        let indented_by_tab = |row: &&[u8]| row.iter().find(|&&byte| byte != b' ') == Some(&b'\t');
        let unusual = Symbols::LETTER | Symbols::DASH | Symbols::RUN_LENGTH | Symbols::BAR;
        if symbols.has(Symbols::STRAY | Symbols::TAB) || rows.iter().any(indented_by_tab) {
            self.check_characters(&rows)?;
        }
        if !symbols.has(unusual) {
            return build(&rows, start, |row| self.lines[row].number);
        }

        let (mut plain, mut expanded, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        for (row, line) in rows.iter().zip(&self.lines) {
            let fault = |cause| InvalidLevel { line: line.number, cause };
            let room = MAX_BYTES.saturating_sub(plain.len());
            expand(row, room, &mut expanded).map_err(|error| match error {
                RunLengthError::TooLong => fault(Cause::TooLarge),
                other => fault(Cause::RunLength(other)),
            })?;
            for row in expanded.strip_suffix(b"|").unwrap_or(&expanded).split(|&byte| byte == b'|')
            {
                if numbers.len() == Level::MAX_SIDE {
                    return Err(fault(Cause::TooLarge));
                }
                plain.extend(row.iter().copied().map(usual).chain([b'\n']));
                numbers.push(line.number);
            }
        }
        let rows: Vec<_> = plain.split(|&byte| byte == b'\n').take(numbers.len()).collect();
        build(&rows, start, |row| numbers[row])
    }

    /// The lines without the space of their mail quoting, and without tabs that indent them all.
    fn without_margin(&self) -> Vec<&[u8]> {
        let text = |line: &Line| &self.text.as_bytes()[line.text.clone()];
        let spaced = |line: &Line| !line.quoted || text(line).starts_with(b" ");
        let quote_space = self.lines.iter().all(spaced);
        let mut rows: Vec<_> = (self.lines.iter())
            .map(|line| &text(line)[usize::from(line.quoted && quote_space)..])
            .collect();
        let first = rows.first().copied().unwrap_or_default();
        let mut margin = &first[..first.len() - first.trim_ascii_start().len()];
        if let Some(last_tab) = margin.iter().rposition(|&byte| byte == b'\t') {
            margin = &margin[..=last_tab];
            for row in &rows {
                margin = &margin[..margin.iter().zip(*row).take_while(|(a, b)| a == b).count()];
            }
            rows.iter_mut().for_each(|row| *row = &row[margin.len()..]);
        }
        rows
    }

    fn check_characters(&self, rows: &[&[u8]]) -> Result<(), InvalidLevel> {
        let stray = |byte: &u8| Symbols::of(&[*byte]).has(Symbols::STRAY | Symbols::TAB);
        for (row, line) in rows.iter().zip(&self.lines) {
            if let Some(at) = row.iter().position(stray) {
                let symbol = String::from_utf8_lossy(&row[at..]).chars().next().unwrap_or('\t');
                return Err(InvalidLevel { line: line.number, cause: Cause::stray(symbol, at) });
            }
        }
        Ok(())
    }
}

/// The level of plain rows, or the fault with the line that `line_of` gives for its row.
pub(super) fn build<R: AsRef<[u8]>>(
    rows: &[R],
    start: u64,
    line_of: impl Fn(usize) -> u64,
) -> Result<Level, InvalidLevel> {
    Level::from_rows(rows).map_err(|error| InvalidLevel {
        line: error.cell().map_or(start, |cell| line_of(cell.row)),
        cause: match error {
            LevelError::Symbol { symbol, cell } => Cause::stray(symbol, cell.column),
            other => other.into(),
        },
    })
}
