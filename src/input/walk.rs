//! From the paths that a user names to the files to read, in the order of the report.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{InputFile, Origin, answer_names};
use crate::{
    Cancel,
    format::{Dialect, archive::Member},
    run::{
        ANSWERS_FOLDER, Manifest, ManifestError,
        names::{absolute, common_ancestor, join, path_to_name},
    },
};

/// The `file` of the levels from standard input.
const STDIN_NAME: &str = "stdin";

/// What a walk found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Walk {
    /// The deepest folder that holds every path. Absolute.
    pub root: PathBuf,
    /// The paths that were named, but for `-`. Absolute.
    pub paths: Vec<PathBuf>,
    /// Sorted by name, which no two share. Whether they hold levels shows when they are read.
    pub files: Vec<InputFile>,
    /// What was left out.
    pub skipped: Skipped,
}

/// How many entries of the input folders were left out, and why.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// Files that hold no level.
    pub without_levels: u64,
    /// Hidden files and folders.
    pub hidden: u64,
    /// Run folders.
    pub run_folders: u64,
    /// Links that dangle or loop, pipes, sockets and devices.
    pub special: u64,
}

/// A named path that cannot be looked at.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {source}", .path.display())]
pub struct WalkError {
    path: PathBuf,
    source: io::Error,
}

/// Finds the files under `paths`, where `-` is standard input.
pub fn walk(paths: &[impl AsRef<Path>]) -> Result<Walk, WalkError> {
    walk_until(paths, &Cancel::default())
}

/// Like [`walk`], but once cancelled it returns soon, with only some of the files.
pub(crate) fn walk_until(paths: &[impl AsRef<Path>], cancel: &Cancel) -> Result<Walk, WalkError> {
    let is_stdin = |path: &Path| path.as_os_str() == "-";
    let mut named = Vec::new();
    for path in paths.iter().map(AsRef::as_ref).filter(|path| !is_stdin(path)) {
        let found = fs::metadata(path).and_then(|about| Ok((absolute(path)?, about)));
        let explained = |error: io::Error| match error.kind() {
            io::ErrorKind::InvalidFilename if path.to_string_lossy().contains(['*', '?']) => {
                io::Error::new(io::ErrorKind::NotFound, "no file matches it")
            }
            _ => error,
        };
        named.push(found.map_err(|it| WalkError { path: path.into(), source: explained(it) })?);
    }
    named.sort_by(|a, b| a.0.cmp(&b.0));
    named.dedup_by(|a, b| a.0 == b.0);
    let folders = named.iter().map(|(path, about)| match path.parent() {
        Some(parent) if !about.is_dir() => parent,
        _ => path,
    });
    let root = folders.reduce(common_ancestor).unwrap_or(Path::new("")).to_owned();

    let mut walk = Walk { root, paths: Vec::new(), files: Vec::new(), skipped: Skipped::default() };
    for (path, about) in named {
        if about.is_dir() {
            walk.descend(&path, cancel);
        } else {
            walk.add(path.clone(), if about.is_file() { Origin::Named } else { Origin::Stream });
        }
        walk.paths.push(path);
    }
    if paths.iter().any(|path| is_stdin(path.as_ref())) {
        walk.files.push(InputFile::new("-".into(), STDIN_NAME.into(), Origin::Stdin));
    }
    walk.sort();
    answer_names::assign(&mut walk.files);
    Ok(walk)
}

impl Walk {
    /// Says how the files are spelt.
    pub fn set_dialect(&mut self, dialect: &Dialect) {
        self.files.iter_mut().for_each(|file| file.dialect = dialect.clone());
    }

    /// About how much memory it holds.
    pub(crate) fn bytes(&self) -> u64 {
        // The allocator's overhead, and the room that a growing list keeps in hand.
        const EACH: usize = 2 * size_of::<InputFile>();
        let bytes = |file: &InputFile| {
            let member = file.member.as_ref().map_or(0, |it| it.bytes());
            (EACH + file.path.capacity() + file.name.len() + member) as u64
        };
        self.files.iter().map(bytes).sum()
    }

    /// Adds a file or, for an archive, the files in it. One that cannot be listed says why when
    /// it is read.
    fn add(&mut self, path: PathBuf, origin: Origin) {
        let is_regular = matches!(origin, Origin::Named | Origin::Walked);
        let Some(members) = is_regular.then(|| Member::list(&path)).flatten() else {
            let name = self.name_of(&path);
            return self.files.push(InputFile::new(path, name, origin));
        };
        for member in members {
            if member.is_hidden() {
                self.skipped.hidden += 1;
                continue;
            }
            let path = join(&path, &member.name);
            let file = InputFile::new(path.clone(), self.name_of(&path), Origin::Walked);
            self.files.push(InputFile { member: Some(Box::new(member)), ..file });
        }
    }

    /// The paths that were named, as `run.json` records them.
    pub(crate) fn path_names(&self) -> Vec<String> {
        self.paths.iter().map(|path| self.name_of(path)).collect()
    }

    /// Whether one of the files has this name.
    fn has(&self, name: &str) -> bool {
        self.files.binary_search_by(|file| file.name.as_str().cmp(name)).is_ok()
    }

    /// Whether it has a file of this name, or cannot read the folder that this would be in.
    pub(crate) fn may_have(&self, name: &str) -> bool {
        self.has(name) || self.hiding(name).is_some()
    }

    /// Why the folder that a file of this name would be in cannot be read, if it cannot.
    fn hiding(&self, name: &str) -> Option<io::ErrorKind> {
        let mut folders = name.match_indices('/').map(|(at, _)| &name[..at]).chain(["."]);
        folders.find_map(|folder| {
            let at = self.files.binary_search_by(|file| file.name.as_str().cmp(folder)).ok()?;
            if let Origin::Unreadable(kind) = self.files[at].origin { Some(kind) } else { None }
        })
    }

    /// Adds, as unreadable, those of some files that would be in a folder which cannot be read.
    pub(crate) fn add_hidden<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let hidden: Vec<_> = (names.filter(|name| !self.has(name)))
            .filter_map(|name| Some((join(&self.root, name), self.hiding(name)?)))
            .collect();
        if !hidden.is_empty() {
            hidden.into_iter().for_each(|(path, kind)| self.add(path, Origin::Unreadable(kind)));
            self.sort();
            answer_names::assign(&mut self.files);
        }
    }

    /// A path under the root, as the report spells it.
    fn name_of(&self, path: &Path) -> String {
        let name = path_to_name(path.strip_prefix(&self.root).unwrap_or(path));
        if name.is_empty() { ".".into() } else { name }
    }

    fn descend(&mut self, folder: &Path, cancel: &Cancel) {
        // A folder that was named is read even if a run was written into it.
        let holds_run = Manifest::load(folder).ok();
        let is_output = |name: &std::ffi::OsStr| {
            holds_run.as_ref().is_some_and(|run| {
                let mut files = run.other_files.iter().chain(&run.replaced_reports);
                name == ANSWERS_FOLDER || files.any(|file| name == file.as_str())
            })
        };
        let mut entries = WalkDir::new(folder).follow_links(true).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            if cancel.is_cancelled() {
                return self.files.clear();
            }
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.note_failure(error.path().unwrap_or(folder), error.io_error());
                    continue;
                }
            };
            let kind = entry.file_type();
            let count = if entry.is_hidden() {
                &mut self.skipped.hidden
            } else if (entry.depth() == 1 && is_output(entry.file_name()))
                || (kind.is_dir() && is_run_folder(entry.path()))
            {
                &mut self.skipped.run_folders
            } else if kind.is_dir() {
                continue;
            } else if kind.is_file() {
                self.add(entry.into_path(), Origin::Walked);
                continue;
            } else {
                &mut self.skipped.special
            };
            *count += 1;
            if kind.is_dir() {
                entries.skip_current_dir();
            }
        }
    }

    /// A link that leads nowhere is skipped. Anything else may hide levels, so it gets a row.
    fn note_failure(&mut self, path: &Path, error: Option<&io::Error>) {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        match error.map(io::Error::kind) {
            _ if hidden => self.skipped.hidden += 1,
            Some(kind) if kind == io::ErrorKind::PermissionDenied || !path.is_symlink() => {
                self.add(path.into(), Origin::Unreadable(kind));
            }
            _ => self.skipped.special += 1,
        }
    }

    fn sort(&mut self) {
        let files = &mut self.files;
        loop {
            files.sort_unstable_by(|a, b| {
                a.name.cmp(&b.name).then_with(|| (&a.path, a.origin).cmp(&(&b.path, b.origin)))
            });
            files.dedup_by(|a, b| a.name == b.name && a.path == b.path);
            // Two paths can have one spelling: `%E9` and that byte, or `stdin` and `-`.
            let Some(at) = files.windows(2).position(|pair| pair[0].name == pair[1].name) else {
                return;
            };
            files[at].name.push('~');
        }
    }
}

fn is_run_folder(folder: &Path) -> bool {
    use ManifestError::{Damaged, Newer};
    matches!(Manifest::load(folder), Ok(_) | Err(Newer(..) | Damaged(..)))
}
