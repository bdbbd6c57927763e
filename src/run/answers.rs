//! The `answers` folder. A file in it is ours if the report beside it lists the file.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufReader, BufWriter, Read, Write},
    path::{Component, Path, PathBuf},
};

use walkdir::WalkDir;

use super::{
    ANSWERS_FOLDER, FolderError, REPORT_FILE, Record, ReportReader, Status, Writing,
    error::unless_cancelled,
    names::{join, name_hash, path_to_name},
};
use crate::{Cancel, Direction, format::answer_bytes};

/// Puts answer files into the draft of a run.
pub(crate) struct AnswerWriter {
    pub draft: PathBuf,
    /// The folder of the run that is being replaced, if that has answers.
    pub replaced: Option<PathBuf>,
}

impl AnswerWriter {
    /// Writes the answer file that an answered row names.
    pub fn write(&self, record: &Record) -> Result<(), FolderError> {
        let direction = |letter| Direction::from_lurd(char::from(letter)).unwrap_or(Direction::Up);
        let steps = record.status.has_solution().then(|| record.solution.bytes().map(direction));
        self.write_text(&record.answer, answer_bytes(steps))
    }

    /// Makes `name`, a path within the run folder, hold `text`.
    fn write_text(
        &self,
        name: &str,
        text: impl Iterator<Item = u8> + Clone,
    ) -> Result<(), FolderError> {
        let holds_text = |path: &Path| {
            let there = File::open(path).map(|file| BufReader::new(file).bytes().map(Result::ok));
            there.is_ok_and(|there| there.eq(text.clone().map(Some)))
        };
        let path = join(&self.draft, name);
        // Most answers survive a rerun. A link saves the disk writing one file and freeing another.
        let same = self.replaced.as_ref().map(|run| run.join(name)).filter(|old| holds_text(old));
        let create = || match &same {
            Some(old) if fs::hard_link(old, &path).is_ok() => Ok(()),
            // Never into an existing file, which may be such a link.
            _ => {
                let mut file = BufWriter::new(File::create_new(&path)?);
                text.clone().try_for_each(|byte| file.write_all(&[byte]))?;
                file.flush()
            }
        };
        let result = create().or_else(|error| {
            match (error.kind(), path.parent()) {
                (io::ErrorKind::NotFound, Some(parent)) => fs::create_dir_all(parent)?,
                (io::ErrorKind::AlreadyExists, _) if holds_text(&path) => return Ok(()),
                (io::ErrorKind::AlreadyExists, _) => fs::remove_file(&path)?,
                _ => return Err(error),
            }
            create()
        });
        result.writing(&path)
    }
}

/// A report can come from anywhere, and must not make us write outside the answers.
pub(crate) fn is_answer_name(name: &str) -> bool {
    let path = Path::new(name);
    path.starts_with(ANSWERS_FOLDER)
        && path.extension().is_some_and(|ending| ending == "out")
        && path.components().all(|part| matches!(part, Component::Normal(_)))
}

/// The first file under `run/answers` that the report does not list and that `matters`.
pub(super) fn find_unlisted(
    run: &Path,
    cancel: &Cancel,
    matters: impl Fn(&Path) -> bool,
) -> Result<Option<PathBuf>, FolderError> {
    let mut found = None;
    sweep(run, cancel, |path, listed| {
        if found.is_none() && !listed && matters(path) {
            found = Some(path.into());
        }
        false
    })?;
    Ok(found)
}

/// Shows `condemns` each file under `run/answers`, and whether the report lists it. Removes those
/// for which it says so, and the folders that this empties. Follows no link.
pub(super) fn sweep(
    run: &Path,
    cancel: &Cancel,
    mut condemns: impl FnMut(&Path, bool) -> bool,
) -> Result<(), FolderError> {
    let folder = run.join(ANSWERS_FOLDER);
    if !folder.is_dir() {
        return Ok(());
    }
    // A disk may give a name back in another form, and `a/` as the `A/` that came first.
    let shouted = run.join(ANSWERS_FOLDER.to_uppercase());
    let ignores_case = same_file::is_same_file(&folder, shouted).unwrap_or(false);
    let hash = |name: &str| name_hash(name, ignores_case);
    let listed = listed(&run.join(REPORT_FILE), cancel, hash)?;
    let mut thinned = HashSet::<PathBuf>::new();
    for entry in WalkDir::new(&folder).contents_first(true) {
        unless_cancelled(cancel)?;
        let entry = entry.map_err(|error| FolderError::Read(folder.clone(), error.into()))?;
        let path = entry.path();
        let removed = if entry.file_type().is_dir() {
            thinned.remove(path) && fs::remove_dir(path).is_ok()
        } else {
            let name = path_to_name(path.strip_prefix(run).unwrap_or(path));
            let is_listed = listed.binary_search(&hash(&name)).is_ok();
            condemns(path, is_listed) && fs::remove_file(path).writing(path).map(|()| true)?
        };
        if let Some(parent) = path.parent().filter(|parent| removed && !thinned.contains(*parent)) {
            thinned.insert(parent.into());
        }
    }
    Ok(())
}

/// The sorted hashes of a report's `answer` column.
fn listed(
    report: &Path,
    cancel: &Cancel,
    hash: impl Fn(&str) -> u64,
) -> Result<Vec<u64>, FolderError> {
    let mut hashes = Vec::new();
    if report.exists() {
        let mut rows = ReportReader::open(report)?.without_solutions();
        let mut record = Record::new(String::new(), None, Status::Error);
        while rows.read_into(&mut record)? {
            unless_cancelled(cancel)?;
            hashes.push(hash(&record.answer));
        }
    }
    hashes.sort_unstable();
    Ok(hashes)
}

/// Moves what is at `from` to `to`, among whatever is there already. Replaces nothing.
pub(super) fn move_tree(from: &Path, to: &Path, cancel: &Cancel) -> Result<(), FolderError> {
    unless_cancelled(cancel)?;
    match fs::symlink_metadata(to) {
        Ok(there) if there.is_dir() && from.is_dir() => {
            for entry in fs::read_dir(from).writing(from)? {
                let entry = entry.writing(from)?;
                move_tree(&entry.path(), &to.join(entry.file_name()), cancel)?;
            }
            fs::remove_dir(from).writing(from)
        }
        Ok(_) => Err(FolderError::Foreign(to.into())),
        Err(_) => fs::rename(from, to).writing(to),
    }
}
