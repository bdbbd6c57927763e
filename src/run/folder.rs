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
    ANSWERS_FOLDER, DRAFT_FOLDER, FolderError, JOURNAL_FILE, Loss, MANIFEST_FILE, Manifest,
    ManifestError, REPORT_FILE, ReportReader, SEAL_FILE, Status, Writing,
    answers::{self, AnswerWriter},
    certificates::{self, CertificateWriter},
    error::unless_cancelled,
    lock::{Lock, is_held_open},
    temporary,
};
use crate::Cancel;

/// A run folder that this process alone may write.
pub(crate) struct RunFolder {
    path: PathBuf,
    /// Where the new run grows.
    pub draft: PathBuf,
    /// The run whose report it holds: a finished one, or a partial merge.
    pub published: Option<Manifest>,
    /// Whether the draft was begun by this process, rather than resumed.
    pub is_fresh: bool,
    /// The reports of earlier runs that it keeps.
    pub(super) replaced_reports: Vec<String>,
    /// The one among them that was an unfinished run until this process came.
    pub(super) set_aside: Option<String>,
    pub(super) cancel: Cancel,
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
            replaced_reports: Vec::new(),
            set_aside: None,
            cancel: cancel.clone(),
        };
        folder.check_report_is_free()?;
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
        let listed = manifest.iter().flat_map(|run| plain(&run.replaced_reports));
        folder.replaced_reports = listed.map(String::from).collect();
        folder.published = manifest.filter(Manifest::has_report);
        folder.check_ownership(other_files)?;
        temporary::clear_locked(path);
        temporary::clear_locked(&folder.draft);
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Why nothing keeps a second process out, if nothing does.
    pub fn lock_failure(&self) -> Option<String> {
        self.lock.unavailable.clone()
    }

    /// The unfinished run that it holds.
    pub fn unfinished(&self) -> Result<Option<Manifest>, FolderError> {
        load(self.draft.join(MANIFEST_FILE))
    }

    pub fn answer_writer(&self) -> AnswerWriter {
        let replaced = exists(&self.path.join(ANSWERS_FOLDER)).then(|| self.path.clone());
        AnswerWriter { draft: self.draft.clone(), replaced }
    }

    pub fn certificate_writer(&self) -> CertificateWriter {
        CertificateWriter { run: self.path.clone(), draft: self.draft.clone() }
    }

    pub fn journal(&self) -> PathBuf {
        self.draft.join(JOURNAL_FILE)
    }

    fn check_report_is_free(&self) -> Result<(), FolderError> {
        let report = self.path.join(REPORT_FILE);
        if is_held_open(&report) { Err(FolderError::HeldOpen(report)) } else { Ok(()) }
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
            let (mut manifest, durable) = (manifest.clone(), !self.replaced_reports.is_empty());
            manifest.replaced_reports.clone_from(&self.replaced_reports);
            replace_manifest(&self.path.join(MANIFEST_FILE), &manifest, durable)?;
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
        replace_manifest(&self.draft.join(MANIFEST_FILE), manifest, durable)
    }

    /// Removes every trace of a draft.
    pub fn abandon(mut self) -> Result<(), FolderError> {
        self.remove_draft()?;
        if self.published.is_none() && self.replaced_reports.is_empty() {
            remove(&self.path.join(MANIFEST_FILE))?;
        }
        drop(self.lock);
        if self.is_new {
            let _ = fs::remove_dir(&self.path);
        }
        Ok(())
    }

    /// Makes the draft, whose report is complete, the run of this folder. Says what that loses.
    pub fn commit(
        mut self,
        manifest: &mut Manifest,
        durable: bool,
    ) -> Result<Vec<Loss>, FolderError> {
        self.check_report_is_free()?;
        let has_faults = manifest.totals.count(Status::Error) > 0;
        let journal_may_differ = !self.is_fresh || has_faults;
        if journal_may_differ {
            // An earlier invocation may have answered levels that have since changed or gone.
            answers::sweep(&self.draft, &self.cancel, |_, listed| !listed)?;
        }
        let losses = self.keep_what_is_lost(manifest, journal_may_differ)?;
        if durable {
            sync(&self.draft.join(REPORT_FILE))?;
        }
        replace_manifest(&self.draft.join(SEAL_FILE), manifest, durable)?;
        self.publish(manifest).map(|()| losses)
    }

    /// Moves a sealed draft up. Each step can be repeated, or is skipped once it has been taken.
    fn publish(&self, manifest: &Manifest) -> Result<(), FolderError> {
        let move_up = |name: &str, to: &str| {
            let to = self.path.join(to);
            fs::rename(self.draft.join(name), &to).writing(&to)
        };
        if exists(&self.draft.join(REPORT_FILE)) {
            self.check_report_is_free()?;
            answers::sweep(&self.path, &self.cancel, |_, listed| listed)?;
            let old = load(self.path.join(MANIFEST_FILE))?;
            let others =
                old.iter().filter(|it| it.has_report()).flat_map(|it| plain(&it.other_files));
            let outdone = (old.iter().flat_map(|old| plain(&old.replaced_reports)))
                .filter(|name| !manifest.replaced_reports.iter().any(|kept| kept == name));
            for name in others.chain(outdone) {
                remove(&self.path.join(name))?;
            }
            move_up(REPORT_FILE, REPORT_FILE)?;
        }
        let answers = self.draft.join(ANSWERS_FOLDER);
        if exists(&answers) {
            answers::move_tree(&answers, &self.path.join(ANSWERS_FOLDER), &self.cancel)?;
        }
        for name in plain(&manifest.other_files).filter(|name| exists(&self.draft.join(name))) {
            move_up(name, name)?;
        }
        certificates::sweep(&self.path, plain(&manifest.replaced_reports).chain([REPORT_FILE]));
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
pub(super) fn plain(names: &[String]) -> impl Iterator<Item = &str> {
    let names = names.iter().map(String::as_str);
    names.filter(|&name| Path::new(name).file_name().is_some_and(|last| last == name))
}

/// Also true of a link that leads nowhere.
pub(super) fn exists(path: &Path) -> bool {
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
pub(super) fn replace_manifest(
    path: &Path,
    manifest: &Manifest,
    durable: bool,
) -> Result<(), FolderError> {
    let write = |temporary: &Path| {
        let mut file = File::create(temporary)?;
        file.write_all(manifest.to_json().as_bytes())?;
        if durable { file.sync_data() } else { Ok(()) }
    };
    temporary::replace_with(path, |temporary| write(temporary).writing(path))
}
