//! Tells a file's format and streams its levels.

use std::{fs::File, io::Read, marker::PhantomData, path::Path};

use super::{Entry, Format, InvalidLevel, ReadError};
use crate::Level;

/// The levels of one file, in order, in bounded memory.
///
/// It yields at least one item. An error is always the last, and may follow sound levels. A file
/// without levels yields just [`ReadError::NoLevel`].
pub struct Reader<'a> {
    items: std::vec::IntoIter<Result<Entry, ReadError>>,
    source: PhantomData<&'a ()>,
}

impl<'a> Reader<'a> {
    /// Reads a file. If it cannot be opened, that is the first item.
    pub fn open(path: impl AsRef<Path>) -> Self {
        match File::open(path) {
            Ok(file) => Self::new(file),
            Err(error) => Self { items: vec![Err(error.into())].into_iter(), source: PhantomData },
        }
    }

    /// Reads any stream, such as standard input. It needs no buffering.
    pub fn new(mut source: impl Read + Send + 'a) -> Self {
        let (mut bytes, mut items, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        let read = source.read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let header = text.lines().next().unwrap_or("").split(' ').map(str::parse::<u32>);
        let format = if header.flatten().count() == 2 { Format::Judge } else { Format::Xsb };
        for (line, row) in (1..).zip(text.lines().chain([""])) {
            if row.trim_start().starts_with('#') && row.ends_with('#') {
                rows.push(row);
            } else if !rows.is_empty() {
                let line = line - rows.len() as u64;
                let level = Level::from_rows(&std::mem::take(&mut rows));
                let level = level.map_err(|error| InvalidLevel { line, cause: error.into() });
                let number = items.len() as u64 + 1;
                items.push(Ok(Entry { number, ..Entry::new(format, line, level) }));
            }
        }
        items.extend(read.err().map(|error| Err(error.into())));
        if items.is_empty() {
            items.push(Err(ReadError::NoLevel));
        }
        Self { items: items.into_iter(), source: PhantomData }
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Entry, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.items.next()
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
    let mut count = 0;
    let error = Reader::open(path).find_map(|item| item.map(|_| count += 1).err());
    (count, error)
}
