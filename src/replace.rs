//! Gives a file new content, such that nothing of value in the old one is lost.
//!
//! The file has either content, whenever the process or the machine stops. If the old one has levels,
//! solutions or notes that the new one lacks, a copy of it stays beside the file.

use std::{
    fs::{self, File, Metadata},
    io::{self, BufRead, BufReader, Seek},
    path::{Path, PathBuf},
    time::SystemTime,
};

use encoding_rs::{DecoderResult, UTF_8};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::{
    budget::headroom::NoHeadroom,
    collect::loss::{self, Loss},
    run::{Manifest, ReportReader, lock::Lock, temporary},
};

/// The most bytes of a file's name that go into the name of its copy.
const LONGEST_NAME: usize = 200;

/// Why a file was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum ReplaceError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is read-only")]
    ReadOnly,
    #[error("it is the report or the manifest of a run: choose another file for the output")]
    OfRun,
    #[error("another sokobatch is writing it; run this command again when that has ended")]
    Locked,
    #[error("it has been changed meanwhile, and is left as it is; run this command again")]
    Changed,
    #[error("there is not enough memory to hold it against the new content")]
    TooLarge(#[from] NoHeadroom),
    #[error("{cause}; what it held is in {}", .copy.display())]
    Torn { cause: io::Error, copy: PathBuf },
}

/// What a file held at one moment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Content {
    hash: u128,
    is_utf8: bool,
    /// As it was once the whole file had been read.
    modified: Option<SystemTime>,
}

impl Content {
    /// `None` if there is no regular file at `path`.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut file = BufReader::with_capacity(64 << 10, File::open(path)?);
        let (mut hash, mut decoder) =
            (Xxh3Default::new(), UTF_8.new_decoder_without_bom_handling());
        let (mut is_utf8, mut text) = (true, vec![0; 2 * file.capacity()]);
        loop {
            let bytes = file.fill_buf()?;
            hash.update(bytes);
            let count = bytes.len();
            is_utf8 = is_utf8
                && decoder.decode_to_utf8_without_replacement(bytes, &mut text, count == 0).0
                    == DecoderResult::InputEmpty;
            if count == 0 {
                let modified = fs::metadata(path)?.modified().ok();
                return Ok(Some(Self { hash: hash.digest128(), is_utf8, modified }));
            }
            file.consume(count);
        }
    }
}

/// The copy of an old file, and why there is one.
#[derive(Debug)]
pub struct Kept {
    pub copy: PathBuf,
    pub loss: Loss,
    /// Whether its bytes were not UTF-8, so that its text may have been misread.
    pub is_recoded: bool,
}

/// What the new content is.
#[derive(Clone, Copy)]
pub enum Output {
    /// A collection, begun when the file had this content. The file must still have it.
    Collection(Option<Content>),
    /// Something that can be made again, and takes the place of any file without levels.
    Rendering,
}

/// A file that is about to be written.
pub struct Replacement {
    /// Where any links lead.
    pub path: PathBuf,
    /// For the new content. It has no name, so that it goes with the process however that ends.
    pub draft: File,
}

impl Replacement {
    pub fn begin(path: &Path) -> Result<Self, ReplaceError> {
        // A link may lead to a file that is yet to be made.
        let path = dunce::canonicalize(path)
            .or_else(|_| std::path::absolute(links(path).last().unwrap_or(path.into())))?;
        if path.is_symlink() {
            return Err(io::Error::other("its links go round in a circle").into());
        }
        check_writable(&path)?;
        fs::create_dir_all(folder_of(&path))?;
        Ok(Self { draft: tempfile::tempfile_in(folder_of(&path))?, path })
    }

    /// Puts the draft in the file's place.
    pub fn commit(mut self, output: Output) -> Result<Option<Kept>, ReplaceError> {
        let (path, folder) = (&self.path, folder_of(&self.path));
        let name = xxh3_64(path.file_name().unwrap_or_default().as_encoded_bytes());
        let _lock = Lock::by_file(folder.join(format!(".sokobatch-{name:016x}.lock")))?
            .ok_or(ReplaceError::Locked)?;
        let (about, old) = (check_writable(path)?, Content::of(path)?);
        let hash = |content: Option<Content>| content.map(|it| it.hash);
        if matches!(output, Output::Collection(seen) if hash(seen) != hash(old)) {
            return Err(ReplaceError::Changed);
        } else if is_of_run(path) {
            return Err(ReplaceError::OfRun);
        }

        self.draft.rewind()?;
        let (mut new, is_alike) = synced_copy(&mut self.draft, folder, about.as_ref())?;
        let mut reasons = None;
        if let Some(old) = old.filter(|_| about.as_ref().is_some_and(|it| it.len() > 0))
            && Some(old.hash) != hash(Content::of(new.path())?)
        {
            let loss = loss::measure(path, new.path())?;
            let matters = loss.has_levels || matches!(output, Output::Collection(_));
            let is_lost = loss.counts().is_some() || loss.is_unread || !old.is_utf8;
            reasons = (matters && is_lost).then_some((loss, !old.is_utf8));
        }
        // A file that has other names, or another owner, must stay the same file.
        let is_in_place = !is_alike || about.as_ref().is_some_and(has_other_names);
        let copy = about.as_ref().filter(|_| reasons.is_some() || is_in_place);
        let copy = copy.map(|about| keep_copy(path, about)).transpose()?;
        if Content::of(path)? != old {
            copy.map(fs::remove_file).transpose()?;
            return Err(ReplaceError::Changed);
        }
        match &copy {
            Some(copy) if is_in_place => overwrite(path, new.as_file_mut())
                .map_err(|cause| ReplaceError::Torn { cause, copy: copy.clone() })?,
            _ => drop(new.persist(path).map_err(io::Error::from)?),
        }
        sync_folder(folder);
        match (copy, reasons) {
            (Some(copy), Some((loss, is_recoded))) => Ok(Some(Kept { copy, loss, is_recoded })),
            (copy, _) => Ok(copy.map(fs::remove_file).transpose().map(|_| None)?),
        }
    }
}

/// The path, and each that its chain of links leads through.
pub fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// What is known of the file, if there is one. A rename would replace it whatever its permissions.
fn check_writable(path: &Path) -> Result<Option<Metadata>, ReplaceError> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(about) if about.permissions().readonly() => Err(ReplaceError::ReadOnly),
        about => Ok(Some(File::options().write(true).open(path).and(about)?)),
    }
}

fn is_of_run(path: &Path) -> bool {
    let has_answers =
        |rows: ReportReader| ["fingerprint", "solution"].iter().all(|it| rows.has_column(it));
    path.is_file()
        && (ReportReader::open(path).is_ok_and(has_answers)
            || Manifest::load_file(path.into()).is_ok())
}

/// A temporary file on the disk, with this content and with the permissions of the file that it is
/// `like`. Also says whether it could be given that one's owner and group.
fn synced_copy(
    content: &mut File,
    folder: &Path,
    like: Option<&Metadata>,
) -> io::Result<(NamedTempFile, bool)> {
    let mut copy = temporary::create_in(folder, like.is_some())?;
    io::copy(content, copy.as_file_mut())?;
    // Under another group, the same permissions would let others read it. It stays private then.
    let is_alike = like.is_none_or(|like| {
        take_owner(copy.as_file(), like)
            && copy.as_file().set_permissions(like.permissions()).is_ok()
    });
    copy.as_file().sync_all().map(|()| (copy, is_alike))
}

/// Copies `mine.sok` to `.mine.replaced-1.sok`, or the next such name that is free. Walks skip it.
fn keep_copy(path: &Path, about: &Metadata) -> io::Result<PathBuf> {
    let (mut copy, _) = synced_copy(&mut File::open(path)?, folder_of(path), Some(about))?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.trim_start_matches('.');
    let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut number = 0_u64;
    loop {
        number += 1;
        let place = path.with_file_name(format!(".{stem}.replaced-{number}{ending}"));
        match copy.persist_noclobber(&place) {
            Ok(_) => {
                sync_folder(folder_of(path));
                return Ok(place);
            }
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => copy = taken.file,
            Err(failed) => return Err(failed.error),
        }
    }
}

fn overwrite(path: &Path, content: &mut File) -> io::Result<()> {
    content.rewind()?;
    let mut file = File::create(path)?;
    io::copy(content, &mut file).and_then(|_| file.sync_all())
}

/// Makes the names in a folder outlive a power cut. Not every system can, or needs to.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(unix)]
fn take_owner(file: &File, like: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let owner = (like.uid(), like.gid());
    file.metadata().is_ok_and(|own| (own.uid(), own.gid()) == owner)
        || fchown(file, Some(owner.0), Some(owner.1)).is_ok()
}

#[cfg(not(unix))]
fn take_owner(_: &File, _: &Metadata) -> bool {
    true
}

#[cfg(unix)]
fn has_other_names(about: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(about) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}
