//! The judge's input format: a line `HEIGHT WIDTH`, then the rows.

use super::{
    Entry, Format, InvalidLevel, ReadError,
    board::build,
    error::Cause,
    lines::Lines,
    row::{Shape, Symbols, usual},
};
use crate::{Level, LevelError};

/// The size that a judge input announces.
#[derive(Clone, Copy)]
pub(super) struct Header {
    height: usize,
    width: usize,
}

impl Header {
    /// The header, if the lines to come are a judge input. Two numbers above anything but a board
    /// are some other file.
    pub fn find(lines: &mut Lines<'_>) -> Result<Option<Self>, ReadError> {
        let mut header = None;
        let is_judge = lines.look_ahead(|line| match header {
            _ if line.is_empty() => None,
            Some(_) => {
                let (shape, symbols) = Shape::of(line);
                Some(shape != Shape::Text || !symbols.has(Symbols::STRAY | Symbols::RUN_LENGTH))
            }
            None => {
                header = Self::parse(line);
                header.is_none().then_some(false)
            }
        })?;
        Ok(header.filter(|_| is_judge != Some(false)))
    }

    fn parse(line: &str) -> Option<Self> {
        let mut numbers = line.split_whitespace().map(|word| {
            let digits = word.bytes().all(|byte| byte.is_ascii_digit());
            digits.then(|| word.parse().unwrap_or(usize::MAX))
        });
        let header = Self { height: numbers.next()??, width: numbers.next()?? };
        numbers.next().is_none().then_some(header)
    }
}

/// Reads the one level of a judge input.
pub(super) fn read(mut lines: Lines<'_>, header: Header) -> Result<Entry, ReadError> {
    while lines.advance()? && lines.text().is_empty() {}
    let start = lines.number();
    let level = read_rows(&mut lines, header)?.and_then(|rows| rows.level(header, start));
    Ok(Entry::new(Format::Judge, start, level))
}

/// The lines from the first that is not blank to the last.
struct Rows {
    rows: Vec<Vec<u8>>,
    first_line: u64,
    /// How many lines follow the header, blank ones included.
    lines: u64,
}

fn read_rows(
    lines: &mut Lines<'_>,
    Header { height, width }: Header,
) -> Result<Result<Rows, InvalidLevel>, ReadError> {
    let start = lines.number();
    if height.max(width) > Level::MAX_SIDE {
        return Ok(Err(InvalidLevel { line: start, cause: Cause::TooLarge }));
    }
    let (mut rows, mut first_line) = (Vec::new(), start + 1);
    while lines.advance()? {
        let (line, text) = (lines.number(), lines.text());
        if text.is_empty() {
            continue;
        } else if rows.is_empty() {
            first_line = line;
        }
        let index = usize::try_from(line - first_line).unwrap_or(usize::MAX);
        if index >= height {
            return Ok(Err(InvalidLevel { line, cause: Cause::TooManyRows { height } }));
        } else if text.len() > 4 * Level::MAX_SIDE {
            return Ok(Err(InvalidLevel { line, cause: Cause::TooLarge }));
        }
        rows.resize(index, Vec::new());
        rows.push(text.bytes().map(usual).collect());
    }
    Ok(Ok(Rows { rows, first_line, lines: lines.number() - start }))
}

impl Rows {
    fn level(&self, Header { height, width }: Header, start: u64) -> Result<Level, InvalidLevel> {
        let line_of = |row: usize| self.first_line + row as u64;
        let fault = |row, cause| Err(InvalidLevel { line: line_of(row), cause });
        let level = build(&self.rows, start, line_of);
        let cause = level.as_ref().err().map(|error| &error.cause);
        if matches!(cause, Some(Cause::Stray { .. } | Cause::Tab { .. })) {
            return level;
        }

        let drawn = |row: &Vec<u8>| row.iter().position(|&byte| byte != b' ');
        let indent = self.rows.iter().filter_map(drawn).min().unwrap_or(0);
        let length = |row: usize| self.rows[row].trim_ascii_end().len();
        let found = self.rows.len();
        let swapped = found == width && (0..found).map(length).max() == Some(height);
        // Blank lines around a sound board are rows of outer floor that an editor has trimmed.
        if found < height && (level.is_err() || self.lines < height as u64 || swapped) {
            let line = line_of(found) - 1;
            return Err(InvalidLevel { line, cause: Cause::TooFewRows { height, found, swapped } });
        }
        if let Some(row) = (0..found).find(|&row| length(row) > width + indent) {
            return fault(row, Cause::LongRow { width, found: length(row), swapped });
        }
        if let Some(Cause::Level(LevelError::Open { cell })) = cause {
            let short = (0..found).filter(|&row| length(row) < width);
            if let Some(row) = short.min_by_key(|row| row.abs_diff(cell.row))
                && self.is_closed_at_full_width(width)
            {
                return fault(row, Cause::ShortRow { width, found: length(row) });
            }
        }
        level
    }

    /// Whether the wall would have no gap if short rows were filled up with it.
    fn is_closed_at_full_width(&self, width: usize) -> bool {
        let mut rows = self.rows.clone();
        rows.iter_mut().for_each(|row| row.resize(width.max(row.len()), b'#'));
        !matches!(Level::from_rows(&rows), Err(LevelError::Open { .. }))
    }
}
