//! Where a command that makes a run puts it: in a folder or, for `-o -`, its report on standard output.

use std::{
    io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

use super::{Failure, destination};
use crate::run::snapshot::copy_report;

pub enum RunTarget {
    Folder(PathBuf),
    /// The run grows in a folder that goes with the process.
    Stdout(TempDir),
}

impl RunTarget {
    /// `needs_folder` has the options that make no sense without a folder, and whether each is given.
    pub fn new(out: &Path, needs_folder: &[(&str, bool)]) -> Result<Self, Failure> {
        if destination::file(Some(out)).is_some() {
            return Ok(Self::Folder(out.into()));
        }
        if let Some((option, _)) = needs_folder.iter().find(|(_, is_given)| *is_given) {
            return Err(Failure::new(format!("{option} needs a run folder: name one with -o")));
        }
        Ok(Self::Stdout(tempfile::Builder::new().prefix("sokobatch-").tempdir()?))
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Folder(path) => path,
            Self::Stdout(folder) => folder.path(),
        }
    }

    /// The folder, if it is there to stay.
    pub fn folder(&self) -> Option<&Path> {
        matches!(self, Self::Folder(_)).then(|| self.path())
    }

    /// Writes the rows so far to standard output, if they are to go there.
    pub fn deliver(&self) -> Result<(), Failure> {
        match self {
            Self::Folder(_) => Ok(()),
            Self::Stdout(folder) => Ok(copy_report(folder.path(), io::stdout().lock())?),
        }
    }
}
