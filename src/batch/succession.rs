//! Decides whether a run may continue an unfinished one.

use std::path::Path;

use crate::{
    input::Walk,
    run::{FolderError, Inputs, Manifest, Record},
};

/// The check of one unfinished run, which must be shown each of its rows.
pub(super) struct Succession<'a> {
    out: &'a Path,
    was: &'a Inputs,
    /// `None` if the paths are the same as before.
    walk: Option<&'a Walk>,
    /// The first file with results that is no longer an input.
    missing: Option<String>,
}

impl<'a> Succession<'a> {
    /// Refuses other settings.
    pub fn new(
        earlier: &'a Manifest,
        now: &Manifest,
        walk: &'a Walk,
        out: &'a Path,
    ) -> Result<Self, FolderError> {
        let differences: Vec<_> = (earlier.settings.differences(&now.settings).into_iter())
            .map(|(option, was, is)| format!("{option} was {was} and is now {is}"))
            .collect();
        if !differences.is_empty() {
            return Err(FolderError::Different(out.into(), differences));
        }
        let (was, is) = (&earlier.inputs, &now.inputs);
        let same_paths = (&was.root, &was.paths, &was.stdin) == (&is.root, &is.paths, &is.stdin);
        Ok(Self { out, was, walk: (!same_paths).then_some(walk), missing: None })
    }

    pub fn see(&mut self, row: &Record) {
        if self.missing.is_none() && self.walk.is_some_and(|walk| !walk.has(&row.file)) {
            self.missing = Some(row.file.clone());
        }
    }

    /// Inputs may move, and files may go. But other paths that lack what is already solved are a
    /// slip, and finishing with them would throw that work away.
    pub fn conclude(self) -> Result<(), FolderError> {
        let (Some(file), was) = (self.missing, self.was) else { return Ok(()) };
        let place = if was.stdin.as_ref() == Some(&file) { "standard input" } else { &was.root };
        let difference =
            format!("it has results for {file} from {place}, which is not among these inputs");
        Err(FolderError::Different(self.out.into(), vec![difference]))
    }
}
