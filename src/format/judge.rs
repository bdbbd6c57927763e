//! The judge's input format: a line `HEIGHT WIDTH`, then the rows.

use super::{
    Entry, Format, InvalidLevel, ReadError,
    board::build,
    dialect::Reading,
    error::Cause,
    lines::Lines,
    row::{Shape, Symbols, size_in, split_note, usual},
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

    /// Whether the numbers are about something else: they are above a whole, closed board, fit
    /// neither of its sides, and are no frame around it that an editor has trimmed.
    pub fn is_note(self, lines: &mut Lines<'_>) -> Result<bool, ReadError> {
        let (mut rows, mut after_header, mut has_ended) = (Vec::<Vec<u8>>::new(), None, false);
        let has_more = lines.look_ahead(|line| {
            match &mut after_header {
                None => after_header = (!line.is_empty()).then_some(0),
                Some(count) if line.is_empty() => {
                    (*count, has_ended) = (*count + 1, !rows.is_empty())
                }
                Some(_) if has_ended || Shape::of(line).0 == Shape::Text => return Some(()),
                Some(count) => {
                    *count += 1;
                    rows.push(split_note(line).0.bytes().map(usual).collect());
                }
            }
            None
        })?;
        let widest = rows.iter().map(Vec::len).max().unwrap_or(0);
        let fits = |side| side == self.height || side == self.width;
        if fits(rows.len()) || fits(widest) {
            return Ok(false);
        }
        let Ok(level) = Level::from_rows(&rows) else { return Ok(false) };
        let is_frame = has_more.is_none()
            && (rows.len()..=after_header.unwrap_or(0)).contains(&self.height)
            && (level.width()..=Level::MAX_SIDE).contains(&self.width);
        Ok(!fits(level.width()) && !is_frame)
    }

    fn parse(line: &str) -> Option<Self> {
        size_in(line).map(|(height, width)| Self { height, width })
    }
}

/// Reads the one level of a judge input.
pub(super) fn read(
    mut lines: Lines<'_>,
    header: Header,
    reading: &Reading,
) -> Result<Entry, ReadError> {
    while lines.advance()? && lines.text().is_empty() {}
    let start = lines.number();
    let rows = match read_rows(&mut lines, header)? {
        Ok(rows) => rows,
        Err(fault) => return Ok(Entry::new(Format::Judge, start, Err(fault))),
    };
    let level = rows.level(header, start).map_err(|fault| fault.hinting(&rows.rows.concat()));
    let mut entry = Entry::new(Format::Judge, start, level);
    if reading.keeps_notes() {
        if entry.level.is_err() {
            entry.notes.add_comment(&String::from_utf8_lossy(&rows.rows.join(&b'\n')));
        }
        entry.notes.add_comment(&rows.notes);
    }
    Ok(entry)
}

/// The lines from the first that is not blank to the last.
struct Rows {
    rows: Vec<Vec<u8>>,
    first_line: u64,
    /// How many lines follow the header, blank ones included.
    lines: u64,
    /// Those beside the rows, a line each.
    notes: String,
}

fn read_rows(
    lines: &mut Lines<'_>,
    Header { height, width }: Header,
) -> Result<Result<Rows, InvalidLevel>, ReadError> {
    let start = lines.number();
    if height.max(width) > Level::MAX_SIDE {
        return Ok(Err(InvalidLevel { line: start, cause: Cause::TooLarge }));
    }
    let (mut rows, mut first_line, mut notes) = (Vec::new(), start + 1, String::new());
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
        let (row, note) = split_note(text);
        rows.push(row.bytes().map(usual).collect());
        notes.extend(note.into_iter().flat_map(|note| [note, "\n"]));
    }
    Ok(Ok(Rows { rows, first_line, lines: lines.number() - start, notes }))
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
