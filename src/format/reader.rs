//! Tells a file's format and streams its levels.

use std::{fmt, fs::File, io::Read, iter::FusedIterator, mem, path::Path, vec};

use super::{
    Depth, Dialect, Encoding, Entry, MAX_FILE, ReadError,
    archive::{Listing, Member, gunzip, is_gzip_too_large},
    dialect::{Doubt, Reading},
    json::{Json, is_json},
    judge::{self, Header},
    kind::{Kind, Stream, web_page},
    lines::Lines,
    notes::Notes,
    row::Shape,
    slc::{Collection, is_collection},
    table::{Table, separator},
    window::Window,
    xsb::Pack,
};
use crate::Level;

/// The levels of one file, in order, in bounded memory.
///
/// It yields at least one item. An error is always the last, and may follow sound levels. A file
/// without levels yields just [`ReadError::NoLevel`]. An archive yields the levels of all the files
/// in it, in the order of their names.
pub struct Reader<'a> {
    state: State<'a>,
    levels: u64,
    /// About the file as a whole, as far as it has been read.
    notes: Notes,
    doubt: Doubt,
    /// Whether the user has picked this very file, and so wants to know why it has no level.
    pub(crate) is_named: bool,
}

enum State<'a> {
    /// With what to say if it has no level, though it was named.
    Pack(Box<Pack<'a>>, Option<ReadError>),
    Collection(Box<Collection<'a>>),
    Json(Box<Json<'a>>),
    Table(Box<Table<'a>>),
    Archive(Box<Archive>),
    Last(Box<Result<Entry, ReadError>>),
    Ended,
}

/// The members of an archive, read as one file.
struct Archive {
    reading: Reading,
    current: Option<Reader<'static>>,
    rest: vec::IntoIter<Member>,
    damage: Option<ReadError>,
}

impl<'a> Reader<'a> {
    /// Reads a file. If it cannot be opened, that is the first item.
    pub fn open(path: impl AsRef<Path>) -> Self {
        Self::open_with_encoding(path, None)
    }

    /// Like [`open`](Self::open), for a file in this encoding unless it has a byte-order mark.
    /// `None` tells the encoding by content.
    pub fn open_with_encoding(path: impl AsRef<Path>, encoding: Option<Encoding>) -> Self {
        Self::open_with_dialect(path, &encoding.into())
    }

    /// Like [`open`](Self::open), for a file in another encoding or other symbols.
    pub fn open_with_dialect(path: impl AsRef<Path>, dialect: &Dialect) -> Self {
        Self::of_file(path.as_ref(), dialect, Depth::Levels)
    }

    /// Reads any stream, such as standard input. It needs no buffering.
    pub fn new(source: impl Read + Send + 'a) -> Self {
        Self::with_encoding(source, None)
    }

    /// Like [`new`](Self::new), for a stream in this encoding unless it has a byte-order mark.
    /// `None` tells the encoding by content.
    pub fn with_encoding(source: impl Read + Send + 'a, encoding: Option<Encoding>) -> Self {
        Self::with_dialect(source, &encoding.into())
    }

    /// Like [`new`](Self::new), for a stream in another encoding or other symbols.
    pub fn with_dialect(source: impl Read + Send + 'a, dialect: &Dialect) -> Self {
        Self::of_stream(source, dialect, Depth::Levels)
    }

    pub(crate) fn of_file(path: &Path, dialect: &Dialect, depth: Depth) -> Self {
        Self::starting(dialect, depth, |reading| State::of_file(path, reading))
    }

    pub(crate) fn of_stream(
        source: impl Read + Send + 'a,
        dialect: &Dialect,
        depth: Depth,
    ) -> Self {
        Self::starting(dialect, depth, |reading| {
            State::of_kind(Kind::of(source)?, reading, &|| false)
        })
    }

    pub(crate) fn of_member(member: &Member, dialect: &Dialect, depth: Depth) -> Self {
        Self::starting(dialect, depth, |reading| match Kind::of(member.open()?)? {
            (Kind::Gzip | Kind::Zip | Kind::Tar, _) => Err(nested()),
            content => State::of_kind(content, reading, &|| false),
        })
    }

    fn starting(
        dialect: &Dialect,
        depth: Depth,
        start: impl FnOnce(Reading) -> Result<State<'a>, ReadError>,
    ) -> Self {
        let doubt = Doubt::default();
        let state = start(Reading { dialect: dialect.clone(), depth, doubt: doubt.clone() });
        let state = state.unwrap_or_else(|error| State::Last(Box::new(Err(error))));
        Self { state, levels: 0, notes: Notes::default(), doubt, is_named: false }
    }

    /// The encoding of the text so far, if that is a guess or some bytes do not fit it.
    pub(crate) fn doubtful_encoding(&self) -> Option<Encoding> {
        self.doubt.get().copied()
    }

    /// What has been read of the notes on the file as a whole, since the last call.
    pub(crate) fn take_notes(&mut self) -> Notes {
        mem::take(&mut self.notes)
    }

    /// How many levels are left, valid or not, and the error that it ends with, if any.
    pub(crate) fn tally(mut self) -> (u64, Option<ReadError>) {
        let mut count = 0;
        let error = self.find_map(|item| item.map(|_| count += 1).err());
        (count, error)
    }
}

/// Says whether a file is over the size limit. That may take a while.
type IsTooLarge<'a> = &'a dyn Fn() -> bool;

impl<'a> State<'a> {
    fn of_file(path: &Path, reading: Reading) -> Result<Self, ReadError> {
        let file = File::open(path)?;
        let about = file.metadata()?;
        let (kind, source) = Kind::of(file)?;
        if kind == Kind::Zip && about.is_file() {
            return Ok(Self::of_listing(Listing::of_zip(path)?, reading));
        }
        let is_gzip = kind == Kind::Gzip;
        Self::of_kind((kind, source), reading, &|| {
            about.len() > MAX_FILE || is_gzip && is_gzip_too_large(path, about.len())
        })
    }

    fn of_kind(
        (kind, source): (Kind, Stream<'a>),
        reading: Reading,
        is_too_large: IsTooLarge<'_>,
    ) -> Result<Self, ReadError> {
        match kind {
            Kind::Plain => Self::of_text(source, reading, is_too_large),
            Kind::Gzip => match Kind::of(gunzip(source))? {
                (Kind::Gzip | Kind::Zip, _) => Err(nested()),
                content => Self::of_kind(content, reading, is_too_large),
            },
            Kind::Zip => {
                Err(ReadError::Archive("a zip file cannot come through a pipe: name it".into()))
            }
            Kind::Tar => Ok(Self::of_listing(Listing::of_tar(Path::new(""), source)?, reading)),
            Kind::Unread(name, advice) => {
                let kind = format!("of the kind {name}, which is not read");
                Err(ReadError::OtherKind { kind, advice })
            }
        }
    }

    fn of_listing(Listing { mut members, damage }: Listing, reading: Reading) -> Self {
        members.retain(|member| !member.is_hidden());
        let rest = members.into_iter();
        Self::Archive(Box::new(Archive { reading, current: None, rest, damage }))
    }

    /// Tells the format.
    fn of_text(
        source: Stream<'a>,
        reading: Reading,
        is_too_large: IsTooLarge<'_>,
    ) -> Result<Self, ReadError> {
        let window = Window::new(source, reading.dialect.encoding, reading.doubt.clone())?;
        let head = window.text();
        let (collection, binary) = (is_collection(head), is_binary(head));
        // A film is no level file, however large. Zeros could be one that is damaged.
        if (!binary || head.bytes().all(|byte| byte == 0)) && is_too_large() {
            return Err(ReadError::TooLarge);
        } else if collection {
            return Ok(Self::Collection(Box::new(Collection::new(window, reading))));
        } else if binary {
            return Err(ReadError::NoLevel);
        } else if is_json(head) {
            return Ok(Self::Json(Box::new(Json::new(window, reading))));
        } else if let Some(separator) = separator(head, &reading) {
            return Ok(Self::Table(Box::new(Table::new(window, separator, reading))));
        }
        let page = web_page(head);
        let mut lines = Lines::new(window, reading.dialect.symbols.clone());
        let header = Header::find(&mut lines)?;
        if let Some(header) = header
            && !header.is_note(&mut lines)?
        {
            return Ok(Self::Last(Box::new(judge::read(lines, header, &reading))));
        }
        let mut pack = Box::new(Pack::new(lines, reading));
        header.map_or(Ok(()), |_| pack.skip_first_line()).map(|()| Self::Pack(pack, page))
    }
}

/// Archives within archives could grow without a limit.
fn nested() -> ReadError {
    ReadError::Archive("it is within another archive: unpack that first".into())
}

impl Archive {
    fn next(&mut self) -> Result<Option<Entry>, ReadError> {
        loop {
            match self.current.as_mut().and_then(Iterator::next) {
                None | Some(Err(ReadError::NoLevel)) => {}
                item => return item.transpose(),
            }
            let Some(member) = self.rest.next() else {
                return self.damage.take().map_or(Ok(None), Err);
            };
            self.current =
                Some(Reader::of_member(&member, &self.reading.dialect, self.reading.depth));
        }
    }
}

/// Whether a file that starts with `head` is thick with control characters. One that has a row of
/// walls before the first of them is a level file that was damaged, and worth reading.
fn is_binary(head: &str) -> bool {
    if memchr::memchr(0, head.as_bytes()).is_none() {
        return false;
    }
    let control = |c: char| c.is_ascii_control() && !"\t\n\x0c\x1a".contains(c);
    // A few NUL bytes may part boards.
    let text = head.split(|c| c != '\0' && control(c)).next().unwrap_or(head);
    let text = text.split("\0\0\0\0").next().unwrap_or(text);
    32 * head.matches(control).count() > head.len()
        && !text.split(['\n', '\0']).any(|line| line.len() >= 3 && Shape::of(line).0 == Shape::Row)
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (next, notes) = match &mut self.state {
            State::Pack(pack, page) => match pack.next() {
                Ok(None) if self.levels == 0 => {
                    let why = page.take().filter(|_| self.is_named).or(pack.near_miss());
                    (why.map_or(Ok(None), Err), None)
                }
                next => (next, Some(&mut pack.notes)),
            },
            State::Collection(collection) => (collection.next(), Some(&mut collection.notes)),
            State::Json(json) => (json.next(), Some(json.notes())),
            State::Table(table) => (table.next(), Some(table.notes())),
            State::Archive(archive) => (archive.next(), None),
            state => match mem::replace(state, State::Ended) {
                State::Last(item) => (item.map(Some), None),
                _ => return None,
            },
        };
        if let Some(notes) = notes.filter(|notes| !notes.0.is_empty()) {
            self.notes.append(mem::take(notes));
        }
        if let Ok(Some(mut entry)) = next {
            self.levels += 1;
            entry.number = self.levels;
            entry.notes.demote_titles();
            return Some(Ok(entry));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_agrees_with_reading() {
        let count = |reader: Reader| reader.tally();
        let missing = Reader::of_file("no such file".as_ref(), &Dialect::default(), Depth::Count);
        assert!(matches!(count(missing), (0, Some(ReadError::Io(_)))));
        let room = "#####\n#@$.#\n#####\n";
        let text = format!("{room}\n####\n#@$#\n####\nComment:\n{room}Comment-End:");
        let pack = Reader::of_stream(text.as_bytes(), &Dialect::default(), Depth::Count);
        assert!(matches!(count(pack), (2, None)));
    }
}
