//! The levels to check, and the answer files to check them against.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{Grade, Mark};
use crate::format::{loose_lurd, parse_answer};

/// The most bytes of an answer file: the longest solution, with room to be spaced out.
const MAX_ANSWER: u64 = 64 << 20;

/// The path of a level's answer file or, if there is none, of a file of LURD that stands for it:
/// `a.sok/7.sol`, or `a.sol` for the first level of `a.sok`.
pub(super) fn or_lurd_file(path: PathBuf, number: u64) -> PathBuf {
    let pack = path.parent().filter(|_| number == 1 && path.ends_with("1.out"));
    let endings = |place: &Path| ["sol", "lurd"].map(|ending| place.with_extension(ending));
    let mut choices =
        [path.clone()].into_iter().chain([&*path].into_iter().chain(pack).flat_map(endings));
    choices.find(|choice| choice.exists()).unwrap_or_else(|| path.clone())
}

/// The bytes of an answer file that should be at `path`.
pub(super) fn find_answer(path: &Path) -> Result<Vec<u8>, Mark> {
    use io::ErrorKind::{InvalidInput, NotADirectory, NotFound};
    // Opening a pipe would wait for ever.
    let read = fs::metadata(path).and_then(|about| match about.is_file() {
        true => read_answer(File::open(path)?),
        false => Err(io::Error::new(InvalidInput, "it is not a regular file")),
    });
    read.map_err(|error| match error.kind() {
        NotFound | NotADirectory => {
            Mark::new(Grade::Missing, format!("there is no file {}", path.display()))
        }
        _ => Mark::wrong(format!("cannot read {}: {error}", path.display())),
    })
}

pub(super) fn read_answer(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1024);
    if source.take(MAX_ANSWER + 1).read_to_end(&mut bytes)? as u64 > MAX_ANSWER {
        let limit = format!("it is over the limit of {} MiB", MAX_ANSWER >> 20);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, limit));
    }
    Ok(bytes)
}

/// Whether a file holds a judge answer or LURD.
pub fn is_answer_file(path: &Path) -> bool {
    find_answer(path).is_ok_and(|bytes| {
        parse_answer(&bytes).is_ok() || loose_lurd(&encoding_rs::UTF_8.decode(&bytes).0).is_some()
    })
}
