//! Tar archives. They can be read only from the start, so their members are copied to a spool.

use std::{
    cell::Cell,
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    ops::Range,
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use foldhash::HashMap;

use super::{Content, damaged};
use crate::format::{MAX_FILE, ReadError, decode::detect, kind::Stream};

/// The most bytes of the headers of one member, which are held in memory.
const MAX_HEADERS: u64 = 1 << 20;

/// A temporary file without a name. All archives share it, so that they need only one descriptor,
/// and it goes with the last of their members.
static SPOOL: Mutex<Weak<Mutex<File>>> = Mutex::new(Weak::new());

/// What is left to read of a member.
#[derive(Clone, Debug)]
pub(super) struct Spooled {
    spool: Arc<Mutex<File>>,
    range: Range<u64>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Spooled {
    fn of(content: &mut impl Read) -> io::Result<Self> {
        let mut shared = lock(&SPOOL);
        let spool = match shared.upgrade() {
            Some(spool) => spool,
            None => Arc::new(Mutex::new(tempfile::tempfile()?)),
        };
        *shared = Arc::downgrade(&spool);
        let start = lock(&spool).seek(SeekFrom::End(0))?;
        // The source may be a pipe, so those who read the spool are not kept waiting for it.
        let (mut piece, mut end) = ([0; 32 << 10], start);
        while let count @ 1.. = content.read(&mut piece)? {
            let mut file = lock(&spool);
            file.seek(SeekFrom::Start(end))?;
            io::Write::write_all(&mut *file, &piece[..count])?;
            end += count as u64;
        }
        Ok(Self { spool, range: start..end })
    }
}

impl Read for Spooled {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut file = lock(&self.spool);
        file.seek(SeekFrom::Start(self.range.start))?;
        let count = (&mut *file).take(self.range.end - self.range.start).read(out)?;
        self.range.start += count as u64;
        Ok(count)
    }
}

/// A source that counts what it gives, and fails beyond a mark.
struct Metered<'a, R> {
    source: R,
    taken: &'a Cell<u64>,
    mark: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.taken.get() > self.mark.get() {
            return Err(io::Error::other("a header is over the limit of 1 MiB"));
        }
        let most = out.len().min(MAX_HEADERS as usize);
        self.source.read(&mut out[..most]).inspect(|&it| self.taken.update(|sum| sum + it as u64))
    }
}

/// Adds the regular files to `files`, up to any damage.
pub(super) fn unpack(
    source: Stream<'_>,
    files: &mut Vec<(String, Content)>,
) -> Result<(), ReadError> {
    let (taken, mark) = (Cell::new(0), Cell::new(MAX_HEADERS));
    let source = Metered { source: BufReader::new(source), taken: &taken, mark: &mark };
    let (mut archive, mut total) = (tar::Archive::new(source), 0_u64);
    let mut by_name = HashMap::<Vec<u8>, Spooled>::default();
    // Archives may have been joined, each with its end mark.
    archive.set_ignore_zeros(true);
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let (kind, name) = (entry.header().entry_type(), entry.path_bytes().into_owned());
        let link = entry.link_name_bytes().filter(|_| kind.is_hard_link());
        let linked = link.and_then(|link| by_name.get(&*link)).cloned();
        // A link or a sparse file comes out larger than it is in the archive.
        let size = linked.as_ref().map_or(entry.size(), |it| it.range.end - it.range.start);
        total = total.saturating_add(size);
        if total.max(taken.get().saturating_add(entry.size())) > MAX_FILE {
            return Err(ReadError::TooLarge);
        }
        mark.set(taken.get() + entry.size() + MAX_HEADERS);
        let content = match linked {
            Some(linked) => linked,
            None if kind.is_file() || kind.is_gnu_sparse() || kind.is_contiguous() => {
                Spooled::of(&mut entry)?
            }
            None => continue,
        };
        if content.range.end - content.range.start < size {
            return Err(damaged("it is cut short"));
        }
        let text = detect(&name, true).decode_without_bom_handling(&name).0.into_owned();
        files.push((text, Content::Tar(content.clone())));
        by_name.insert(name, content);
    }
    Ok(())
}
