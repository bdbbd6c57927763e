//! Why a run folder cannot be used.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::{ManifestError, ReportError};

/// Why a run cannot be written into a folder.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FolderError {
    /// Creating, writing or removing this path failed.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, #[source] io::Error),
    /// Reading this path failed.
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, #[source] io::Error),
    /// Another process is writing into this folder.
    #[error("{} is in use by another sokobatch: wait for it, or choose another --out", .0.display())]
    Locked(PathBuf),
    /// Another program keeps this file of the last run from being replaced.
    #[error(
        "{} is held open by another program, such as a spreadsheet. Close it there, and run this command \
         again with --resume: no result is lost",
        .0.display()
    )]
    HeldOpen(PathBuf),
    /// This path stands where the run would write, and no earlier run accounts for it.
    #[error(
        "{} does not belong to a sokobatch run, and is left as it is: move it, or choose another --out",
        .0.display()
    )]
    Foreign(PathBuf),
    /// This folder holds a run that did not finish.
    #[error(
        "{} holds an unfinished run: add --resume to continue it, or --force to discard it",
        .0.display()
    )]
    Unfinished(PathBuf),
    /// The run in this folder cannot be resumed, because of these differences.
    #[error(
        "cannot resume the run in {}: {}\nRepeat its arguments, or use --force instead to start again.",
        .0.display(), .1.join("; ")
    )]
    Different(PathBuf, Vec<String>),
    /// The folder's `run.json` cannot be used.
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    /// The folder's `report.csv` cannot be used.
    #[error("cannot tell which files belong to the earlier run: {0}")]
    Report(#[from] ReportError),
    /// The run was cancelled while the folder was being read or tidied.
    #[error("interrupted")]
    Cancelled,
}

/// Names the path in the error of a write.
pub(crate) trait Writing<T> {
    fn writing(self, path: &Path) -> Result<T, FolderError>;
}

impl<T> Writing<T> for io::Result<T> {
    fn writing(self, path: &Path) -> Result<T, FolderError> {
        self.map_err(|error| FolderError::Write(path.into(), error))
    }
}

/// A point at which long work can stop.
pub(crate) fn unless_cancelled(cancel: &crate::Cancel) -> Result<(), FolderError> {
    if cancel.is_cancelled() { Err(FolderError::Cancelled) } else { Ok(()) }
}
