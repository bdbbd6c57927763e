//! One file of a walk.

use std::{io, path::PathBuf};

use super::answer_names::AnswerNames;
use crate::format::{Encoding, Format, Reader};

/// A file that may hold levels.
#[derive(Debug)]
pub struct InputFile {
    /// Where to open it.
    pub path: PathBuf,
    /// The `file` column.
    pub name: String,
    /// How it came to be an input.
    pub origin: Origin,
    /// `None` tells it by content.
    pub encoding: Option<Encoding>,
    pub(super) answers: AnswerNames,
}

/// How a file came to be an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A regular file that was named.
    Named,
    /// A pipe or device that was named. It can be read only once.
    Stream,
    /// Standard input, named as `-`.
    Stdin,
    /// A regular file in a folder that was named.
    Walked,
    /// A folder or entry that the walk could not look into.
    Unreadable(io::ErrorKind),
}

impl InputFile {
    pub(super) fn new(path: PathBuf, name: String, origin: Origin) -> Self {
        Self { path, name, origin, encoding: None, answers: AnswerNames::default() }
    }

    /// Whether it is a fault for the file to hold no level. Otherwise it is merely skipped.
    pub fn is_named(&self) -> bool {
        self.origin != Origin::Walked
    }

    /// Whether it can be read only once, and may keep its reader waiting.
    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.origin, Origin::Stream | Origin::Stdin)
    }

    /// Its levels.
    pub fn open(&self) -> Reader<'static> {
        struct Failing(io::ErrorKind);
        impl io::Read for Failing {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(self.0.into())
            }
        }
        match self.origin {
            Origin::Stdin => Reader::with_encoding(io::stdin(), self.encoding),
            Origin::Unreadable(kind) => Reader::new(Failing(kind)),
            _ => Reader::open_with_encoding(&self.path, self.encoding),
        }
    }

    /// The answer file of one of its levels, with `/`, relative to the `answers` folder. No other
    /// level of the walk has the same.
    pub fn answer_name(&self, format: Format, number: u64) -> String {
        self.answers.of(&self.name, format, number)
    }
}
