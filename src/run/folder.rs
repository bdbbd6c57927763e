//! Takes a run folder from one finished run to the next, such that a crash at any point loses
//! neither.
//!
//! A new run grows in a hidden subfolder, the draft, which has the layout of a run folder plus the
//! journal. When the last row is there, its final manifest is written as [`SEAL_FILE`]. From then
//! on the draft only has to be moved up, and whoever opens the folder next will finish that.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::{
    ANSWERS_FOLDER, FolderError, MANIFEST_FILE, Manifest, ManifestError, REPORT_FILE, ReportReader,
    Writing,
    answers::{self, AnswerWriter},
    error::unless_cancelled,
    lock::Lock,
};
use crate::Cancel;

const DRAFT_FOLDER: &str = ".unfinished";
const JOURNAL_FILE: &str = "journal.csv";
const SEAL_FILE: &str = "finished.json";

/// A run folder that this process alone may write.
pub(crate) struct RunFolder {
    path: PathBuf,
    /// Where the new run grows.
    pub draft: PathBuf,
    /// The run whose report it holds: a finished one, or a partial merge.
    pub published: Option<Manifest>,
    /// Whether the draft was begun by this process, rather than resumed.
    pub is_fresh: bool,
    cancel: Cancel,
    /// Whether this process made the folder.
    is_new: bool,
    lock: Lock,
}

impl RunFolder {
    /// Creates or opens the folder, and makes sure that a run which adds `other_files` to it would
    /// overwrite nothing of anyone else's.
    pub fn open(path: &Path, other_files: &[String], cancel: &Cancel) -> Result<Self, FolderError> {
        let is_new = !exists(path);
        fs::create_dir_all(path)
            .map_err(
                |error| if path.is_file() { io::ErrorKind::NotADirectory.into() } else { error },
            )
            .writing(path)?;
        let mut folder = Self {
            lock: Lock::take(path)?,
            is_new,
            path: path.into(),
            draft: path.join(DRAFT_FOLDER),
            published: None,
            is_fresh: false,
            cancel: cancel.clone(),
        };
        let mut manifest = load(path.join(MANIFEST_FILE))?;
        if manifest.is_some()
            && let Some(sealed) = load(folder.draft.join(SEAL_FILE))?
        {
            folder.publish(&sealed)?;
            manifest = Some(sealed);
        }
        // The draft is made after the manifest, so without one it is not ours.
        if manifest.is_none() && exists(&folder.draft) {
            return Err(FolderError::Foreign(folder.draft));
        }
        folder.published = manifest.filter(Manifest::has_report);
        folder.check_ownership(other_files)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The unfinished run that it holds.
    pub fn unfinished(&self) -> Result<Option<Manifest>, FolderError> {
        load(self.draft.join(MANIFEST_FILE))
    }

    pub fn answer_writer(&self) -> AnswerWriter {
        let replaced = exists(&self.path.join(ANSWERS_FOLDER)).then(|| self.path.clone());
        AnswerWriter { draft: self.draft.clone(), replaced }
    }

    pub fn journal(&self) -> PathBuf {
        self.draft.join(JOURNAL_FILE)
    }

    fn check_ownership(&self, other_files: &[String]) -> Result<(), FolderError> {
        let owned = self.published.as_ref().map_or(&[][..], |run| &run.other_files);
        let (report, answers) = (self.path.join(REPORT_FILE), self.path.join(ANSWERS_FOLDER));
        let is_our_report = || {
            let has_our_columns = |rows: ReportReader| rows.has_column("fingerprint");
            self.published.is_some() && ReportReader::open(&report).is_ok_and(has_our_columns)
        };
        let foreign = if exists(&report) && !is_our_report() {
            Some(report)
        } else if fs::symlink_metadata(&answers).is_ok_and(|about| !about.is_dir()) {
            Some(answers)
        } else {
            // Among our own answers, only what could pass for one is in the way.
            let matters = |path: &Path| {
                self.published.is_none() || path.extension().is_some_and(|ending| ending == "out")
            };
            answers::find_unlisted(&self.path, &self.cancel, matters)?
        };
        let others = other_files.iter().filter(|name| !owned.contains(name));
        let foreign =
            foreign.or_else(|| others.map(|name| self.path.join(name)).find(|p| exists(p)));
        foreign.map_or(Ok(()), |path| Err(FolderError::Foreign(path)))
    }

    /// Starts an empty draft in place of any other. It counts as a run once it has been
    /// [`describe`](Self::describe)d.
    pub fn begin(&mut self, manifest: &Manifest) -> Result<(), FolderError> {
        if self.published.is_none() {
            replace(&self.path.join(MANIFEST_FILE), manifest, false)?;
        }
        self.remove_draft()?;
        self.is_fresh = true;
        fs::create_dir(&self.draft).writing(&self.draft)
    }

    /// Records the state of the draft. If `durable`, it and the journal outlive a power cut.
    pub fn describe(&self, manifest: &Manifest, durable: bool) -> Result<(), FolderError> {
        if durable {
            sync(&self.journal())?;
            if self.published.is_none() {
                sync(&self.path.join(MANIFEST_FILE))?;
            }
        }
        replace(&self.draft.join(MANIFEST_FILE), manifest, durable)
    }

    /// Removes every trace of a draft.
    pub fn abandon(mut self) -> Result<(), FolderError> {
        self.remove_draft()?;
        if self.published.is_none() {
            remove(&self.path.join(MANIFEST_FILE))?;
        }
        drop(self.lock);
        if self.is_new {
            let _ = fs::remove_dir(&self.path);
        }
        Ok(())
    }

    /// Makes the draft, whose report is complete, the run of this folder.
    pub fn commit(self, manifest: &Manifest, durable: bool) -> Result<(), FolderError> {
        if !self.is_fresh {
            // An earlier sitting may have answered levels that have since changed or gone.
            answers::sweep(&self.draft, &self.cancel, |_, listed| !listed)?;
        }
        if durable {
            sync(&self.draft.join(REPORT_FILE))?;
        }
        replace(&self.draft.join(SEAL_FILE), manifest, durable)?;
        self.publish(manifest)
    }

    /// Moves a sealed draft up. Each step can be repeated, or is skipped once it has been taken.
    fn publish(&self, manifest: &Manifest) -> Result<(), FolderError> {
        let move_up = |name: &str, to: &str| {
            let to = self.path.join(to);
            fs::rename(self.draft.join(name), &to).writing(&to)
        };
        if exists(&self.draft.join(REPORT_FILE)) {
            answers::sweep(&self.path, &self.cancel, |_, listed| listed)?;
            let old = load(self.path.join(MANIFEST_FILE))?.filter(Manifest::has_report);
            for name in old.iter().flat_map(plain_other_files) {
                remove(&self.path.join(name))?;
            }
            move_up(REPORT_FILE, REPORT_FILE)?;
        }
        let answers = self.draft.join(ANSWERS_FOLDER);
        if exists(&answers) {
            answers::move_tree(&answers, &self.path.join(ANSWERS_FOLDER), &self.cancel)?;
        }
        for name in plain_other_files(manifest).filter(|name| exists(&self.draft.join(name))) {
            move_up(name, name)?;
        }
        remove(&self.draft.join(MANIFEST_FILE))?;
        move_up(SEAL_FILE, MANIFEST_FILE)?;
        fs::remove_dir_all(&self.draft).writing(&self.draft)
    }

    fn remove_draft(&mut self) -> Result<(), FolderError> {
        if !exists(&self.draft) {
            return Ok(());
        }
        remove(&self.draft.join(MANIFEST_FILE))?;
        // Answer files can be too many to remove without a chance to stop.
        remove(&self.draft.join(REPORT_FILE))?;
        answers::sweep(&self.draft, &self.cancel, |_, _| true)?;
        unless_cancelled(&self.cancel)?;
        fs::remove_dir_all(&self.draft).writing(&self.draft)
    }
}

/// The latest run in a folder, as someone who only reads sees it.
pub(crate) struct Latest {
    pub manifest: Manifest,
    pub rows: Rows,
}

/// Where the rows of a run are.
pub(crate) enum Rows {
    Report(PathBuf),
    Journal(PathBuf),
    /// It was stopped before its first.
    Nowhere,
}

impl Latest {
    pub fn of(folder: &Path) -> Result<Self, ManifestError> {
        let (manifest, draft) = (Manifest::load(folder)?, folder.join(DRAFT_FOLDER));
        // A draft that is sealed may be half moved up, but it keeps its journal to the last.
        for name in [MANIFEST_FILE, SEAL_FILE] {
            match Manifest::load_file(draft.join(name)) {
                Err(ManifestError::Missing(_)) => {}
                found => {
                    let mut manifest = found?;
                    manifest.finished = false;
                    return Ok(Self { manifest, rows: Rows::Journal(draft.join(JOURNAL_FILE)) });
                }
            }
        }
        let report = folder.join(REPORT_FILE);
        let rows = if manifest.has_report() { Rows::Report(report) } else { Rows::Nowhere };
        Ok(Self { manifest, rows })
    }
}

/// The manifest at `path`, if there is a file.
fn load(path: PathBuf) -> Result<Option<Manifest>, FolderError> {
    match Manifest::load_file(path) {
        Ok(manifest) => Ok(Some(manifest)),
        Err(ManifestError::Missing(_)) => Ok(None),
        Err(ManifestError::Foreign(path)) => Err(FolderError::Foreign(path)),
        Err(error) => Err(error.into()),
    }
}

/// A manifest can come from anywhere, and must not point outside its folder.
fn plain_other_files(manifest: &Manifest) -> impl Iterator<Item = &str> {
    let names = manifest.other_files.iter().map(String::as_str);
    names.filter(|&name| Path::new(name).file_name().is_some_and(|last| last == name))
}

/// Also true of a link that leads nowhere.
fn exists(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

fn remove(path: &Path) -> Result<(), FolderError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result.writing(path),
    }
}

fn sync(path: &Path) -> Result<(), FolderError> {
    File::options().append(true).open(path).and_then(|file| file.sync_data()).writing(path)
}

/// Writes a manifest so that `path` holds either the old one or the new.
fn replace(path: &Path, manifest: &Manifest, durable: bool) -> Result<(), FolderError> {
    let temporary = path.with_file_name(".sokobatch.tmp");
    let write = || {
        let mut file = File::create(&temporary)?;
        file.write_all(manifest.to_json().as_bytes())?;
        if durable {
            file.sync_data()?;
        }
        drop(file);
        fs::rename(&temporary, path)
    };
    write().inspect_err(|_| drop(fs::remove_file(&temporary))).writing(path)
}
