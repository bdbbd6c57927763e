//! Gzip streams and the members of zip archives, read where they are.

use std::{
    fs::File,
    io::{self, BufReader, Cursor, Read},
    path::Path,
    sync::Arc,
};

use flate2::read::MultiGzDecoder;
use self_cell::{MutBorrow, self_cell};
use zip::{
    CompressionMethod, ZipArchive,
    read::{OwnedZipFileEntry, ZipFile, ZipReadOptions},
    result::ZipError,
};

use super::{MAX_FILE, ReadError};

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Packing {
    None,
    Gzip,
    Zip,
}

/// How a stream is packed, and the whole stream again.
pub(super) fn sniff<'a>(mut source: impl Read + Send + 'a) -> io::Result<(Packing, Stream<'a>)> {
    let mut head = Vec::with_capacity(4);
    // A terminal that is read again after its end would wait for more.
    let has_ended = source.by_ref().take(4).read_to_end(&mut head)? < 4;
    let packing = match head[..] {
        [0x1f, 0x8b, 8, _] => Packing::Gzip,
        [b'P', b'K', 3, 4] => Packing::Zip,
        _ => Packing::None,
    };
    let head = Cursor::new(head);
    Ok((packing, if has_ended { Box::new(head) } else { Box::new(head.chain(source)) }))
}

pub(super) fn gunzip(source: Stream<'_>) -> Stream<'_> {
    Box::new(MultiGzDecoder::new(source))
}

/// Whether a gzip file of `size` bytes unpacks past the limit. Its trailer cannot tell, since that
/// counts modulo 4 GiB, and only the last of several parts.
pub(super) fn is_gzip_too_large(path: &Path, size: u64) -> bool {
    const MOST_GROWTH: u64 = 1100;
    let unpacked = || {
        let content = gunzip(Box::new(File::open(path)?)).take(MAX_FILE + 1);
        io::copy(&mut BufReader::with_capacity(1 << 20, content), &mut io::sink())
    };
    size.saturating_mul(MOST_GROWTH) > MAX_FILE && unpacked().is_ok_and(|size| size > MAX_FILE)
}

/// A file in a zip archive. It opens without another look at the archive's directory.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub archive: Arc<Path>,
    /// Its path within the archive, with `/`, and without a part that leads out of it.
    pub name: String,
    entry: Arc<OwnedZipFileEntry>,
}

impl Member {
    /// The files in an archive, sorted by name, or `None` if it is no zip file.
    pub fn list(path: &Path) -> Result<Option<Vec<Self>>, ReadError> {
        let file = File::open(path)?;
        if sniff(&file)?.0 != Packing::Zip {
            return Ok(None);
        }
        let zip = ZipArchive::new(BufReader::new(file))?;
        let (archive, mut members) = (Arc::<Path>::from(path), Vec::new());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index)?;
            let name = entry.name().unwrap_or_else(|_| String::from_utf8_lossy(entry.name_raw()));
            let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
            let parts = parts.map(|part| if part == ".." { "%2E%2E" } else { part });
            let name = parts.collect::<Vec<_>>().join("/");
            if entry.is_file() && !name.is_empty() {
                members.push(Self {
                    archive: archive.clone(),
                    name,
                    entry: Arc::new(entry.into()),
                });
            }
        }
        members.sort_by(|a, b| a.name.cmp(&b.name));
        let total = members.iter().fold(0, |total, it| it.entry.size().saturating_add(total));
        if total > MAX_FILE { Err(ReadError::TooLarge) } else { Ok(Some(members)) }
    }

    /// Whether it is a hidden file, or in a hidden folder.
    pub fn is_hidden(&self) -> bool {
        self.name.split('/').any(|part| part.starts_with('.'))
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of::<OwnedZipFileEntry>() + 2 * self.name.len()
    }

    /// Its content, which is held to the size and the checksum that the archive declares.
    pub(super) fn open(&self) -> Result<Stream<'static>, ReadError> {
        if ![CompressionMethod::STORE, CompressionMethod::DEFLATE]
            .contains(&self.entry.compression())
        {
            return Err(ZipError::UnsupportedArchive("the method is not deflate").into());
        }
        let owner = (self.entry.clone(), MutBorrow::new(File::open(&self.archive)?));
        Ok(Box::new(Content::try_new(owner, |(entry, file)| {
            OwnedZipFileEntry::as_ref(entry).with_reader(file.borrow_mut(), ZipReadOptions::new())
        })?))
    }
}

type Unpacking<'a> = ZipFile<'a, File>;

self_cell!(
    /// A member that is being read, with the file that it borrows.
    struct Content {
        owner: (Arc<OwnedZipFileEntry>, MutBorrow<File>),
        #[not_covariant]
        dependent: Unpacking,
    }
);

impl Read for Content {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.with_dependent_mut(|_, file| file.read(out))
    }
}

impl From<ZipError> for ReadError {
    fn from(error: ZipError) -> Self {
        Self::Archive(match error {
            ZipError::UnsupportedArchive(why) => format!("{why}: unpack it first"),
            _ => format!("it is damaged: {error}"),
        })
    }
}
