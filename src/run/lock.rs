//! Keeps a second process out of a run folder.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use super::{FolderError, Writing};

const LOCK_FILE: &str = ".sokobatch.lock";

/// The sole right to write into a folder. The system takes it back from a process that dies.
pub(super) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, FolderError> {
        let path = folder.join(LOCK_FILE);
        loop {
            let file = File::options().append(true).create(true).open(&path).writing(folder)?;
            // Any other error is from a file system without locks, where a run is still of use.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(FolderError::Locked(folder.into()));
            }
            // The last holder may have removed the file between our opening and locking it.
            if is_still_at(&file, &path).writing(&path)? {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if cfg!(unix) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        found => Ok(found?.ino() == file.metadata()?.ino()),
    }
}

#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> io::Result<bool> {
    Ok(true)
}
