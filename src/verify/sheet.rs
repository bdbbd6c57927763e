//! Marks as CSV.

use std::io::{self, Write};

use super::request::Marked;
use crate::format::text::guard_formula;

const COLUMNS: [&str; 9] =
    ["file", "level", "title", "mark", "moves", "pushes", "best_moves", "best_pushes", "message"];

/// Writes one row for each mark.
pub struct MarkSheet<W: Write>(csv::Writer<W>);

impl<W: Write> MarkSheet<W> {
    /// Writes the header.
    pub fn new(out: W) -> io::Result<Self> {
        let mut sheet = Self(csv::Writer::from_writer(out));
        sheet.write(COLUMNS)?;
        Ok(sheet)
    }

    /// Writes a row.
    pub fn add(&mut self, Marked { file, level, title, mark, .. }: &Marked) -> io::Result<()> {
        let number = |value: Option<u64>| value.map_or(String::new(), |value| value.to_string());
        let ((moves, pushes), (best_moves, best_pushes)) = (mark.length.unzip(), mark.best.unzip());
        self.write([
            &guard_formula(file),
            &number(*level),
            &guard_formula(title),
            mark.grade.name(),
            &number(moves),
            &number(pushes),
            &number(best_moves),
            &number(best_pushes),
            &guard_formula(&mark.message),
        ])
    }

    /// Writes out what is buffered.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }

    fn write(&mut self, cells: [&str; COLUMNS.len()]) -> io::Result<()> {
        // Converting the error as it is would hide its kind, and with that a closed pipe.
        self.0.write_record(cells).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })
    }
}
