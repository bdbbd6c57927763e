//! One file of a walk.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::answer_names::AnswerNames;
use crate::format::{Depth, Dialect, Format, Reader, archive::Member};

/// A file that may hold levels.
#[derive(Debug)]
pub struct InputFile {
    /// Where it is. The path of a file in an archive leads through that.
    pub path: PathBuf,
    /// The `file` column.
    pub name: String,
    /// How it came to be an input.
    pub origin: Origin,
    /// How it is spelt.
    pub dialect: Dialect,
    pub(super) member: Option<Box<Member>>,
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
    /// A regular file in a folder or an archive that was named.
    Walked,
    /// A folder or entry that the walk could not look into.
    Unreadable(io::ErrorKind),
}

impl InputFile {
    pub(super) fn new(path: PathBuf, name: String, origin: Origin) -> Self {
        Self {
            path,
            name,
            origin,
            dialect: Dialect::default(),
            member: None,
            answers: AnswerNames::default(),
        }
    }

    /// Whether it is a fault for the file to hold no level. Otherwise it is merely skipped.
    pub fn is_named(&self) -> bool {
        self.origin != Origin::Walked
    }

    /// Whether it can be read only once, and may keep its reader waiting.
    pub(crate) fn is_stream(&self) -> bool {
        matches!(self.origin, Origin::Stream | Origin::Stdin)
    }

    /// The file that holds it: itself, or its archive.
    pub fn on_disk(&self) -> &Path {
        self.member.as_ref().map_or(&self.path, |member| &member.archive)
    }

    /// Its levels.
    pub fn open(&self) -> Reader<'static> {
        self.open_to(Depth::Levels)
    }

    pub(crate) fn open_to(&self, depth: Depth) -> Reader<'static> {
        struct Failing(io::ErrorKind);
        impl Read for Failing {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                Err(self.0.into())
            }
        }
        let mut reader = match (self.origin, &self.member) {
            (Origin::Stdin, _) => Reader::of_stream(io::stdin(), &self.dialect, depth),
            (Origin::Unreadable(kind), _) => Reader::new(Failing(kind)),
            (_, Some(member)) => Reader::of_member(member, &self.dialect, depth),
            (_, None) => Reader::of_file(&self.path, &self.dialect, depth),
        };
        reader.is_named = self.is_named();
        reader
    }

    /// The bytes of a pipe.
    pub(crate) fn stream(&self) -> io::Result<Box<dyn Read + Send>> {
        Ok(match self.origin {
            Origin::Stdin => Box::new(io::stdin()),
            _ => Box::new(File::open(&self.path)?),
        })
    }

    /// The answer file of one of its levels, with `/`, relative to the `answers` folder. No other
    /// level of the walk has the same.
    pub fn answer_name(&self, format: Format, number: u64) -> String {
        self.answers.of(&self.name, format, number)
    }
}
