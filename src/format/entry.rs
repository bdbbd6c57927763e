//! What a reader yields.

use super::{
    InvalidLevel, LurdError, Measure,
    error::Cause,
    notes::{Notes, plain},
    parse_lurd, replay_lurd,
};
use crate::{Direction, Level, Solution};

/// How the warnings end that say that notes or solutions were left out.
const LEFT_OUT: &str = "over the limit for one level";

/// The kind of a level file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One board under a line `HEIGHT WIDTH`.
    Judge,
    /// Any number of boards among notes: XSB, `.sok` and Boxoban files.
    Xsb,
    /// An XML collection.
    Slc,
    /// JSON or JSON lines, with boards as lists of rows or as texts.
    Json,
    /// CSV, with boards in its cells.
    Table,
}

/// One level of a file, playable or not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The kind of file that it came from.
    pub format: Format,
    /// Position in the file, from 1. Invalid levels keep their number.
    pub number: u64,
    /// The line where it starts, from 1.
    pub line: u64,
    /// As in the file, less any control characters; may be empty.
    pub title: String,
    /// The board, or what is wrong with it.
    pub level: Result<Level, InvalidLevel>,
    /// The solutions stored with it, unchecked.
    pub solutions: Vec<StoredSolution>,
    /// Something doubtful that did not stop the level from loading. It names the line.
    pub warning: Option<String>,
    /// Empty unless the reader was asked for them.
    pub(crate) notes: Notes,
    /// The moves of the last game that is stored with it and not played in reverse, unchecked.
    pub(crate) saved_game: Option<String>,
}

impl Entry {
    /// An entry with a board and nothing else. The reader gives it its number.
    pub(super) fn new(format: Format, line: u64, level: Result<Level, InvalidLevel>) -> Self {
        let (title, solutions) = (String::new(), Vec::new());
        Self {
            format,
            number: 0,
            line,
            title,
            level,
            solutions,
            warning: None,
            notes: Notes::default(),
            saved_game: None,
        }
    }

    /// An entry for text that was meant as a board, and cannot be followed.
    pub(super) fn damaged(format: Format, line: u64, cause: String) -> Self {
        Self::new(format, line, Err(InvalidLevel { line, cause: Cause::Damaged(cause) }))
    }

    /// Turns the lines that it names from those of a text into those of the file that holds it.
    pub(super) fn renumber(&mut self, line_of: impl Fn(u64) -> u64) {
        self.line = line_of(self.line);
        if let Err(fault) = &mut self.level {
            fault.line = line_of(fault.line);
        }
        let warning = self.warning.take();
        let parts = warning.as_ref().and_then(|it| it.strip_prefix("line ")?.split_once(": "));
        parts.into_iter().for_each(|it| self.warn(line_of(it.0.parse().unwrap_or(1)), it.1));
    }

    /// Whether it has all the notes and solutions that its file has for it.
    pub(crate) fn is_whole(&self) -> bool {
        self.warning.as_ref().is_none_or(|warning| !warning.ends_with(LEFT_OUT))
    }

    /// Keeps one warning only, so that a hostile file cannot pile them up: the first, unless a later
    /// one says that something is left out.
    pub(super) fn warn(&mut self, line: u64, warning: &str) {
        if self.warning.is_none() || warning.ends_with(LEFT_OUT) && self.is_whole() {
            self.warning = Some(format!("line {line}: {warning}"));
        }
    }
}

/// The part of `text` that is kept as a title.
pub(super) fn title_of(text: &str) -> String {
    const MAX_BYTES: usize = 4096;
    let text = text.trim_start();
    let text = text[..text.floor_char_boundary(MAX_BYTES)].trim_end();
    let is_plain = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    if is_plain { text.into() } else { plain(text).trim().into() }
}

/// Moves that a level file offers as a solution. They can be wrong: [`replay`](crate::replay())
/// them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredSolution {
    /// The line where the moves start, from 1.
    pub line: u64,
    /// The moves as written, their lines joined and their run lengths not yet expanded.
    pub text: String,
    /// Where a collection has it from.
    pub(crate) source: Option<String>,
    /// What its heading says that it is best in.
    pub(crate) measure: Option<Measure>,
    /// Such as who has found it, and when. Empty unless the reader was asked for them.
    pub(crate) notes: Notes,
}

impl StoredSolution {
    pub(super) fn new(line: u64, text: String) -> Self {
        Self { line, text, source: None, measure: None, notes: Notes::default() }
    }

    /// The direction of each step.
    pub fn directions(&self) -> Result<Vec<Direction>, LurdError> {
        parse_lurd(&self.text)
    }

    /// The solution, or why these moves are none.
    pub(crate) fn replay(&self, level: &Level) -> Result<Solution, String> {
        replay_lurd(level, &self.text)
    }
}
