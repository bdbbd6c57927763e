//! Keeps a second process out of a run folder, or away from a file that is being replaced.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use same_file::Handle;

use super::{FolderError, Writing};

const LOCK_FILE: &str = ".sokobatch.lock";

/// The sole right to write. The system takes it back from a process that dies.
pub(crate) struct Lock {
    path: PathBuf,
    /// Why the file system gives no locks, if it does not. A run is of use there all the same.
    pub unavailable: Option<String>,
    _file: File,
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, FolderError> {
        let lock = Self::by_file(folder.join(LOCK_FILE)).writing(folder)?;
        lock.ok_or_else(|| FolderError::Locked(folder.into()))
    }

    /// The lock that the file at `path` stands for, unless another process has it.
    pub fn by_file(path: PathBuf) -> io::Result<Option<Self>> {
        loop {
            let file = open(&path)?;
            let unavailable = match file.try_lock() {
                Ok(()) => None,
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => Some(error.to_string()),
            };
            // The last holder may have removed the file between our opening and locking it.
            if is_still_at(&file, &path)? {
                return Ok(Some(Self { path, unavailable, _file: file }));
            }
        }
    }
}

/// Windows cannot lock a file that is open only for appending, nor NFS one only for reading.
fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn is_still_at(file: &File, path: &Path) -> io::Result<bool> {
    match Handle::from_path(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        found => Ok(found? == Handle::from_file(file.try_clone()?)?),
    }
}

/// Whether another program has a file open such that it can be neither replaced nor removed.
#[cfg(windows)]
pub(super) fn is_held_open(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;

    const DELETE: u32 = 0x1_0000;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let opened = File::options().access_mode(DELETE).open(path);
    opened.is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION))
}

/// Only on Windows can a program do that.
#[cfg(not(windows))]
pub(super) fn is_held_open(_: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    #[test]
    fn the_lock_file_is_open_for_reading_as_windows_needs() {
        let folder = tempfile::tempdir().unwrap();
        let mut lock = Lock::take(folder.path()).unwrap();
        assert_eq!((lock._file.read(&mut [0]).unwrap(), &lock.unavailable), (0, &None));
        assert!(matches!(Lock::take(folder.path()), Err(FolderError::Locked(_))));
    }
}
