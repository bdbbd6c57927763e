//! Tells a file's format and streams its levels.

use std::{fmt, fs::File, io::Read, iter::FusedIterator, path::Path};

use super::{
    Encoding, Entry, InvalidLevel, MAX_FILE, ReadError,
    board::Board,
    error::Cause,
    judge::{self, Header},
    lines::Lines,
    row::Shape,
    slc::{Collection, is_collection},
    window::Window,
    xsb::Pack,
};
use crate::Level;

/// The levels of one file, in order, in bounded memory.
///
/// It yields at least one item. An error is always the last, and may follow sound levels. A file
/// without levels yields just [`ReadError::NoLevel`].
pub struct Reader<'a> {
    state: State<'a>,
    levels: u64,
}

enum State<'a> {
    Pack(Box<Pack<'a>>),
    Collection(Box<Collection<'a>>),
    Last(Result<Entry, ReadError>),
    Ended,
}

/// How much of each level is wanted.
#[derive(Clone, Copy)]
pub(super) enum Depth {
    Count,
    Full,
}

impl Depth {
    pub fn level(self, board: &Board, line: u64) -> Result<Level, InvalidLevel> {
        match self {
            Self::Count => Err(InvalidLevel { line, cause: Cause::NotBuilt }),
            Self::Full => board.level(line),
        }
    }
}

impl<'a> Reader<'a> {
    /// Reads a file. If it cannot be opened, that is the first item.
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self::open_with_encoding(path, None)
    }

    /// Like [`open`](Self::open), for a file in this encoding unless it has a byte-order mark.
    /// `None` tells the encoding by content.
    pub fn open_with_encoding(path: impl AsRef<Path>, encoding: Option<Encoding>) -> Self {
        Self::open_to(path.as_ref(), encoding, Depth::Full)
    }

    /// Reads any stream, such as standard input. It needs no buffering.
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self::with_encoding(source, None)
    }

    /// Like [`new`](Self::new), for a stream in this encoding unless it has a byte-order mark.
    /// `None` tells the encoding by content.
    pub fn with_encoding(source: impl Read + Send + 'a, encoding: Option<Encoding>) -> Self {
        Self::starting(State::new(Box::new(source), 0, encoding, Depth::Full))
    }

    fn open_to(path: &Path, encoding: Option<Encoding>, depth: Depth) -> Self {
        Self::starting(File::open(path).map_err(ReadError::from).and_then(|file| {
            let size = file.metadata()?.len();
            State::new(Box::new(file), size, encoding, depth)
        }))
    }

    fn starting(state: Result<State<'a>, ReadError>) -> Self {
        Self { state: state.unwrap_or_else(|error| State::Last(Err(error))), levels: 0 }
    }
}

impl<'a> State<'a> {
    /// Tells the format. `size` is 0 if it is not known.
    fn new(
        source: Box<dyn Read + Send + 'a>,
        size: u64,
        encoding: Option<Encoding>,
        depth: Depth,
    ) -> Result<Self, ReadError> {
        let window = Window::new(source, encoding)?;
        let head = window.text();
        let (collection, binary) = (is_collection(head), is_binary(head));
        // A film is no level file, however large. Zeros could be one that is damaged.
        if size > MAX_FILE && (!binary || head.bytes().all(|byte| byte == 0)) {
            return Err(ReadError::TooLarge);
        } else if collection {
            return Ok(Self::Collection(Box::new(Collection::new(window, depth))));
        } else if binary {
            return Err(ReadError::NoLevel);
        }
        let mut lines = Lines::new(window);
        Ok(match Header::find(&mut lines)? {
            Some(header) => Self::Last(judge::read(lines, header)),
            None => Self::Pack(Box::new(Pack::new(lines, depth))),
        })
    }
}

/// Whether a file that starts with `head` is thick with control characters. One that has a row of
/// walls before the first of them is a level file that was damaged, and worth reading.
fn is_binary(head: &str) -> bool {
    if memchr::memchr(0, head.as_bytes()).is_none() {
        return false;
    }
    let control = |c: char| c.is_ascii_control() && !"\t\n\x0c\x1a".contains(c);
    let text = head.split(control).next().unwrap_or(head);
    32 * head.matches(control).count() > head.len()
        && !text.lines().any(|line| line.len() >= 3 && Shape::of(line).0 == Shape::Row)
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let next = match &mut self.state {
            State::Pack(pack) => match pack.next() {
                Ok(None) if self.levels == 0 => pack.near_miss().map_or(Ok(None), Err),
                next => next,
            },
            State::Collection(collection) => collection.next(),
            state => match std::mem::replace(state, State::Ended) {
                State::Last(item) => item.map(Some),
                _ => return None,
            },
        };
        if let Ok(Some(entry)) = next {
            self.levels += 1;
            return Some(Ok(Entry { number: self.levels, ..entry }));
        }
        self.state = State::Ended;
        next.err().or((self.levels == 0).then_some(ReadError::NoLevel)).map(Err)
    }
}

impl FusedIterator for Reader<'_> {}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("levels", &self.levels).finish_non_exhaustive()
    }
}

/// Every level of a file's content, given as text or bytes.
pub fn parse(content: impl AsRef<[u8]>) -> Result<Vec<Entry>, ReadError> {
    Reader::new(content.as_ref()).collect()
}

/// The one level of a stream, such as a judge input. A single board in another format will do.
pub fn read_one(source: impl Read + Send) -> Result<Level, ReadError> {
    let mut reader = Reader::new(source);
    let level = reader.next().ok_or(ReadError::NoLevel)??.level?;
    match reader.next().transpose()? {
        None => Ok(level),
        Some(second) => Err(ReadError::SeveralLevels { line: second.line }),
    }
}

/// How many levels [`Reader::open`] would yield, valid or not, and the error that it would end
/// with, if any. Quicker than reading them, since it builds no boards.
pub fn count_levels(path: impl AsRef<Path>) -> (u64, Option<ReadError>) {
    count_levels_with_encoding(path, None)
}

/// Like [`count_levels`], for [`Reader::open_with_encoding`].
pub fn count_levels_with_encoding(
    path: impl AsRef<Path>,
    encoding: Option<Encoding>,
) -> (u64, Option<ReadError>) {
    let mut count = 0;
    let error = Reader::open_to(path.as_ref(), encoding, Depth::Count)
        .find_map(|item| item.map(|_| count += 1).err());
    (count, error)
}
