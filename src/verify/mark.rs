//! The result of one check.

use std::fmt;

use crate::{Solution, units};

/// How an answer fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Grade {
    /// A solution that is proven best, or a proven `NINCS`.
    Right,
    /// A solution. Whether there is a better one was not asked.
    Valid,
    /// A solution, but there is a better one.
    TooLong,
    /// Not a solution, a false claim, or not an answer at all.
    Wrong,
    /// There should be an answer, and there is none.
    Missing,
    /// Nothing is wrong with it that could be found within the limits.
    Undecided,
    /// The level is not playable, or its file cannot be read.
    Invalid,
    /// There was nothing to check.
    Skipped,
}

impl Grade {
    /// The name in a CSV of marks.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Valid => "valid",
            Self::TooLong => "too_long",
            Self::Wrong => "wrong",
            Self::Missing => "missing",
            Self::Undecided => "undecided",
            Self::Invalid => "invalid",
            Self::Skipped => "skipped",
        }
    }

    /// Whether it needs no one's attention.
    pub const fn passes(self) -> bool {
        matches!(self, Self::Right | Self::Valid | Self::Skipped)
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::TooLong { "legal but too long" } else { self.name() })
    }
}

/// A grade, and the reason for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// How the answer fared.
    pub grade: Grade,
    /// The moves and pushes of the answer, if it solves the level.
    pub length: Option<(u64, u64)>,
    /// The moves and pushes of a solution that is proven best, if one was found.
    pub best: Option<(u64, u64)>,
    /// Why, with the step and the cell where there is one.
    pub message: String,
}

impl Mark {
    pub(super) fn new(grade: Grade, message: impl fmt::Display) -> Self {
        Self { grade, length: None, best: None, message: message.to_string() }
    }

    pub(super) fn wrong(message: impl fmt::Display) -> Self {
        Self::new(Grade::Wrong, message)
    }

    pub(super) fn valid(solution: &Solution) -> Self {
        let length = solution.length();
        Self { length: Some(length), ..Self::new(Grade::Valid, units::length(length)) }
    }

    /// The same mark, saying what it is about.
    pub(super) fn about(self, subject: impl fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }
}
