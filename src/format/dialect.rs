//! What a reader is told about a file, and how much of it is wanted.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use super::{Alphabet, Encoding, Entry, Format, InvalidLevel, board::Board, error::Cause};

/// What cannot be told from a file's content. The default suits nearly every file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dialect {
    /// The encoding, unless the file has a byte-order mark. `None` tells it by content.
    pub encoding: Option<Encoding>,
    /// The symbols of the boards, where they are not the usual ones.
    pub symbols: Option<Alphabet>,
}

impl From<Option<Encoding>> for Dialect {
    fn from(encoding: Option<Encoding>) -> Self {
        Self { encoding, symbols: None }
    }
}

/// How much of each level is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Depth {
    Count,
    Levels,
    /// Also all that people wrote about the levels and the pack.
    Notes,
}

/// How a file is to be read.
#[derive(Clone)]
pub(super) struct Reading {
    pub dialect: Dialect,
    pub depth: Depth,
    /// Is told the file's encoding, if that is a guess or some bytes do not fit it.
    pub doubt: Doubt,
}

pub(super) type Doubt = Arc<OnceLock<Encoding>>;

impl Reading {
    pub fn keeps_notes(&self) -> bool {
        self.depth == Depth::Notes
    }

    /// Text that is known to be a row, in the usual symbols.
    pub fn spell<'a>(&self, row: &'a str) -> Cow<'a, str> {
        self.dialect.symbols.as_ref().map_or(row.into(), |symbols| symbols.spell(row).into())
    }

    /// The entry for a board. One that is not playable has its rows for a note.
    pub fn entry(&self, format: Format, board: &Board, line: u64) -> Entry {
        let level = match self.depth {
            Depth::Count => Err(InvalidLevel { line, cause: Cause::NotBuilt }),
            _ => board.level(line),
        };
        let mut entry = Entry::new(format, line, level);
        if format != Format::Slc
            && entry.level.as_ref().is_err_and(InvalidLevel::is_gap)
            && let Some(level) = board.reindented()
        {
            entry.level = Ok(level);
            entry.warn(line, "the first row had lost its indent, and is moved to close the wall");
        }
        if self.keeps_notes() && entry.level.is_err() {
            entry.notes.add_comment(&board.lines().map(|it| it.1).collect::<Vec<_>>().join("\n"));
        }
        entry
    }
}
