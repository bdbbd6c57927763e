//! What can be wrong with a file, or with one level in it.

use std::io;

use super::{MAX_FILE, row::Symbols, run_length::RunLengthError};
use crate::{Level, LevelError};

/// Why a file yields no levels, or no more of them.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file is sound but holds no level: prose, a picture, an answer. A walk skips these.
    #[error("the file holds no level")]
    NoLevel,
    /// The file is of a kind that is not read, such as a database or a 7z archive.
    #[error("the file is {kind}: {advice}")]
    #[non_exhaustive]
    OtherKind {
        /// What it is.
        kind: String,
        /// How to get at its levels.
        advice: &'static str,
    },
    /// The file cannot be read.
    #[error("cannot read the file: {0}")]
    Io(#[from] io::Error),
    /// The file, or what comes out of it if it is an archive, is over the size limit.
    #[error("the file is larger than the limit of {} GiB, or unpacks to more", MAX_FILE >> 30)]
    TooLarge,
    /// The file is an archive, or is in one, and cannot be unpacked for this reason.
    #[error("cannot read the archive: {0}")]
    Archive(String),
    /// The file is a level file, but cannot be followed beyond some point.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// Where, from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// From [`read_one`](super::read_one) only: the level is not playable.
    #[error(transparent)]
    Invalid(#[from] InvalidLevel),
    /// From [`read_one`](super::read_one) only: there is more than one level.
    #[error("line {line}: a second level starts here, but only one is expected")]
    #[non_exhaustive]
    SeveralLevels {
        /// Where the second one starts, from 1.
        line: u64,
    },
}

impl ReadError {
    pub(super) fn damaged(line: u64, cause: impl Into<String>) -> Self {
        Self::Damaged { line, cause: cause.into() }
    }
}

/// Why a board in a file is not playable. It displays as the line and the cause, in words for
/// the level's author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct InvalidLevel {
    pub(super) line: u64,
    pub(super) cause: Cause,
}

impl InvalidLevel {
    /// The line at fault, from 1. Where no one line is, the first of the board.
    pub fn line(&self) -> u64 {
        self.line
    }

    pub(super) fn is_gap(&self) -> bool {
        matches!(self.cause, Cause::Level(LevelError::Open { .. }))
    }

    pub(super) fn with_walls_of(wall: char, line: u64) -> Self {
        let cause = Cause::Damaged(format!("the walls are of {wall:?}, and not of '#'"));
        Self { line, cause: Cause::OtherSymbols(cause.into()) }
    }

    /// Adds a hint if the fault may be that the board's `text` is in another alphabet.
    pub(super) fn hinting(self, text: &[u8]) -> Self {
        let symbols = Symbols::of(text);
        let mut strays = text.iter().filter(|&&byte| Symbols::of(&[byte]).has(Symbols::STRAY));
        let is_other = match self.cause {
            Cause::Stray { .. } => {
                !symbols.has(Symbols::PLAYER) || strays.nth(1).is_some() && !has_long_word(text)
            }
            Cause::RunLength(_) | Cause::Level(LevelError::NoPlayer) => {
                symbols.has(Symbols::RUN_LENGTH) && !symbols.has(Symbols::PLAYER)
            }
            Cause::Level(LevelError::Unbalanced { .. }) => symbols.has(Symbols::LETTER),
            _ => false,
        };
        if is_other { Self { cause: Cause::OtherSymbols(self.cause.into()), ..self } } else { self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Cause {
    #[error(transparent)]
    Level(#[from] LevelError),
    #[error("the board is over the limit of {} cells a side", Level::MAX_SIDE)]
    TooLarge,
    #[error("{symbol:?} in column {column} is not a Sokoban symbol")]
    Stray { symbol: char, column: usize },
    #[error("the tab in column {column} could stand for any number of cells: use spaces")]
    Tab { column: usize },
    #[error(transparent)]
    RunLength(RunLengthError),
    #[error("the header gives a height of {height}, but the rows end here, after {found}{}",
        swap_hint(*.swapped))]
    TooFewRows { height: usize, found: usize, swapped: bool },
    #[error("the header gives a height of {height}, so this is one row too many")]
    TooManyRows { height: usize },
    #[error("the row is {found} wide, but the header gives a width of {width}{}",
        swap_hint(*.swapped))]
    LongRow { width: usize, found: usize, swapped: bool },
    #[error(
        "the row is {found} wide, but the header gives a width of {width}, \
        and that leaves a gap in the wall"
    )]
    ShortRow { width: usize, found: usize },
    #[error("{0}")]
    Damaged(String),
    #[error("{0} (if the board has symbols of its own, name them with --symbols)")]
    OtherSymbols(Box<Self>),
    #[error("the level was only counted")]
    NotBuilt,
}

impl Cause {
    /// For a character that has no meaning in a board, at an offset into its row.
    pub fn stray(symbol: char, offset: usize) -> Self {
        let column = offset + 1;
        if symbol == '\t' { Self::Tab { column } } else { Self::Stray { symbol, column } }
    }
}

fn has_long_word(text: &[u8]) -> bool {
    let are_letters = |three: &[u8]| three.iter().all(u8::is_ascii_lowercase);
    text.windows(3).any(|it| are_letters(it) && it[0] != it[1] && it[1] != it[2] && it[0] != it[2])
}

fn swap_hint(swapped: bool) -> &'static str {
    if swapped { " (the height comes first, then the width)" } else { "" }
}
