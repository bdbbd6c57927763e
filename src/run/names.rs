//! Paths as the text that reports and manifests hold, and back.

use std::{
    fmt::Write,
    io,
    path::{Component, MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;
use xxhash_rust::xxh3::xxh3_64;

/// `path` with `/` between its parts, and `%XX` for each byte that is not UTF-8.
pub(crate) fn path_to_name(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let mut name = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        name.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(name, "%{byte:02X}");
        }
    }
    if MAIN_SEPARATOR == '/' { name } else { name.replace(MAIN_SEPARATOR, "/") }
}

/// The path of a name under `folder`, with the slashes of this system.
pub(crate) fn join(folder: &Path, name: &str) -> PathBuf {
    folder.join(name.replace('/', MAIN_SEPARATOR_STR))
}

/// Undoes [`path_to_name`] for a name under `folder`. A file that is really so called wins.
pub(crate) fn name_to_path(folder: &Path, name: &str) -> PathBuf {
    let literal = join(folder, name);
    #[cfg(unix)]
    if name.contains('%') && !literal.exists() {
        use std::{ffi::OsString, os::unix::ffi::OsStringExt};

        let mut parts = name.split('%');
        let mut bytes = Vec::from(parts.next().unwrap_or_default());
        for part in parts {
            match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
                Some(byte @ 0x80..) => bytes.extend([byte].into_iter().chain(part.bytes().skip(2))),
                _ => bytes.extend([b'%'].into_iter().chain(part.bytes())),
            }
        }
        return folder.join(OsString::from_vec(bytes));
    }
    literal
}

/// A hash of a name that is the same however its accents are composed and, if it is to
/// `ignore_case`, in any case.
pub(crate) fn name_hash(name: &str, ignore_case: bool) -> u64 {
    let folded = match (name.is_ascii(), ignore_case) {
        (true, false) => return xxh3_64(name.as_bytes()),
        (true, true) => name.to_ascii_lowercase(),
        (false, false) => name.nfd().collect(),
        (false, true) => name.nfd().collect::<String>().to_uppercase().to_lowercase(),
    };
    xxh3_64(folded.as_bytes())
}

/// An absolute path without `..` that keeps the names of links, as far as it can.
pub(crate) fn absolute(path: &Path) -> io::Result<PathBuf> {
    let mut result = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            if result.is_symlink() {
                result = dunce::canonicalize(result)?;
            }
            result.pop();
        } else {
            result.push(part);
        }
    }
    Ok(result)
}

/// Empty for paths on different drives.
pub(crate) fn common_ancestor<'a>(a: &'a Path, b: &'a Path) -> &'a Path {
    a.ancestors().find(|ancestor| b.starts_with(ancestor)).unwrap_or(Path::new(""))
}

#[cfg(all(test, unix))]
mod tests {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    use super::*;

    #[test]
    fn bytes_that_are_not_text_come_back() {
        let path = Path::new(OsStr::from_bytes(b"100%20/caf\xe9 \xc5\x91%"));
        assert_eq!(path_to_name(path), "100%20/caf%E9 ő%");
        assert_eq!(name_to_path(Path::new(""), &path_to_name(path)), path);
    }
}
