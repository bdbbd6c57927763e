//! Files that are replaced whole or not at all, and what a killed process leaves of that.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
};

use tempfile::{Builder, NamedTempFile};

use super::{FolderError, Writing};

const PREFIX: &str = ".sokobatch-";
const SUFFIX: &str = ".tmp";
/// The one temporary file of a folder that is locked.
const IN_LOCKED_FOLDER: &str = ".sokobatch.tmp";

/// Lets `fill` write a file, which then takes the place of `path`. The folder must be locked.
pub(super) fn replace_with(
    path: &Path,
    fill: impl FnOnce(&Path) -> Result<(), FolderError>,
) -> Result<(), FolderError> {
    let temporary = path.with_file_name(IN_LOCKED_FOLDER);
    let result = fill(&temporary).and_then(|()| fs::rename(&temporary, path).writing(path));
    result.inspect_err(|_| drop(fs::remove_file(&temporary)))
}

/// Clears what a killed process left in a folder that is now locked.
pub(super) fn clear_locked(folder: &Path) {
    let _ = fs::remove_file(folder.join(IN_LOCKED_FOLDER));
    clear_abandoned(folder);
}

/// A temporary file in a folder that other processes may write too. It is locked, or on Windows just open,
/// which tells it from one that a killed process left. Unless it `is_private`, it gets the usual
/// permissions of a new file.
pub fn create_in(folder: &Path, is_private: bool) -> io::Result<NamedTempFile> {
    clear_abandoned(folder);
    let mut builder = Builder::new();
    builder.prefix(PREFIX).suffix(SUFFIX);
    loop {
        let file = match is_private {
            true => builder.tempfile_in(folder)?,
            false => builder.make_in(folder, |name| File::create_new(name))?,
        };
        // Where there are no locks, nobody else can take one, and so nobody clears the file.
        let is_taken =
            cfg!(unix) && matches!(file.as_file().try_lock(), Err(TryLockError::WouldBlock));
        if !is_taken && file.path().exists() {
            return Ok(file);
        }
    }
}

fn clear_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_str().is_some_and(is_temporary)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_ours && is_abandoned(&entry.path()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(unix)]
fn is_abandoned(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| file.try_lock().is_ok())
}

/// A lock would keep even its own process from reading the file by name.
#[cfg(windows)]
fn is_abandoned(path: &Path) -> bool {
    std::os::windows::fs::OpenOptionsExt::share_mode(File::options().read(true), 0)
        .open(path)
        .is_ok()
}

/// Version 0.1.0 gives these files no suffix. Then a plain word may be someone's own name.
fn is_temporary(name: &str) -> bool {
    let Some((random, rest)) = name.strip_prefix(PREFIX).and_then(|it| it.split_at_checked(6))
    else {
        return false;
    };
    let is_word = random.bytes().all(|byte| byte.is_ascii_lowercase());
    random.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && (rest == SUFFIX || rest.is_empty() && !is_word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_files_that_nobody_holds_are_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let names = [".sokobatch-config", ".sokobatch-abcdef.tmp", ".sokobatch-aB3dEf", "aB3dEf"];
        let paths = names.map(|name| folder.path().join(name));
        let in_use = create_in(folder.path(), false).unwrap();
        paths.iter().for_each(|path| fs::write(path, "").unwrap());
        create_in(folder.path(), false).unwrap();
        assert_eq!(paths.map(|path| path.exists()), [true, false, false, true]);
        assert!(in_use.path().exists());
    }
}
