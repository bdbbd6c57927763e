//! The levels of all the files of a walk, one after another.

use super::{InputFile, Walk};
use crate::{
    format::{Depth, Entry, ReadError},
    run::LevelList,
};

impl InputFile {
    /// Its `wanted` levels. A file that was merely walked over may hold none.
    pub(crate) fn entries<'a>(
        &self,
        wanted: Option<&'a LevelList>,
        depth: Depth,
    ) -> impl Iterator<Item = Result<Entry, ReadError>> + Send + use<'a> {
        let (named, last) = (self.is_named(), wanted.map_or(u64::MAX, LevelList::last));
        let entries = self.open_to(depth).take(usize::try_from(last).unwrap_or(usize::MAX));
        entries.filter(move |item| match item {
            Ok(entry) => wanted.is_none_or(|wanted| wanted.contains(entry.number)),
            Err(error) => named || !matches!(error, ReadError::NoLevel),
        })
    }
}

impl Walk {
    /// The `wanted` levels of each file, with that file.
    pub(crate) fn entries<'a>(
        &'a self,
        wanted: Option<&'a LevelList>,
    ) -> impl Iterator<Item = (&'a InputFile, Result<Entry, ReadError>)> {
        let of = move |file: &'a InputFile| {
            file.entries(wanted, Depth::Levels).map(move |it| (file, it))
        };
        self.files.iter().flat_map(of)
    }
}
