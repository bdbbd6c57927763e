//! Pairs the levels under some paths with the rows that a run has for them.

use std::{
    collections::HashSet,
    iter,
    path::{Path, PathBuf},
};

use super::request::VerifyError;
use crate::{
    format::{Depth, Entry, ReadError},
    input::{InputFile, Origin, Walk},
    run::{
        LevelList, Manifest, Record, ReportError, Settings, certificates::having_some,
        names::path_to_name, snapshot::Snapshot,
    },
};

type Rows = Box<dyn Iterator<Item = Result<Record, ReportError>> + Send>;

/// A level as it is now, the run's row for it, or both.
pub(super) struct Pair<'a> {
    pub level: Option<(&'a InputFile, Result<Entry, ReadError>)>,
    pub row: Option<Record>,
}

/// A run folder or a bare report, matched up with a walk.
pub(super) struct Run<'a> {
    path: &'a Path,
    snapshot: Snapshot,
    /// What the run was asked to do, if it has a manifest.
    pub settings: Option<Settings>,
    /// The run folder, if it has certificates or was asked for them.
    pub certified: Option<PathBuf>,
    /// Whether the walk gives answer files the names that the run gave them.
    pub same_answer_names: bool,
    /// The walk's files under their names in the report, in the order of those.
    files: Vec<(String, &'a InputFile)>,
    /// The report's files that the walk has, or should have.
    in_scope: HashSet<String>,
    sorted: bool,
    /// Whether the walk is all of the run's, so that it shows which levels fall to which shard.
    same_paths: bool,
}

impl<'a> Run<'a> {
    pub fn open(path: &'a Path, walk: &'a Walk) -> Result<Self, VerifyError> {
        let snapshot = Snapshot::open(path)?;
        let report = snapshot.rows()?;
        if !report.has_column("solution") {
            return Err(VerifyError::NoSolutions(report.path().into()));
        }
        let manifest = || snapshot.manifest().cloned().map_or_else(|| Manifest::load(path), Ok);
        let manifest = path.is_dir().then(manifest).transpose()?;
        let (mut names, mut sorted, mut last) = (HashSet::new(), true, None::<Record>);
        for row in report {
            let row = row?;
            sorted &= last.as_ref().is_none_or(|last| last.order() <= row.order());
            if last.is_none_or(|last| last.file != row.file) {
                names.insert(row.file.clone());
            }
            last = Some(row);
        }

        // The paths may be part of the run's, or the same ones in another place.
        let recorded = manifest.iter().flat_map(|manifest| manifest.inputs.roots(path));
        let guessed = walk.root.ancestors().map(Path::to_owned);
        let name_in = |root: &Path, file: &InputFile| match file.path.strip_prefix(root) {
            _ if file.origin == Origin::Stdin => file.name.clone(),
            Ok(name) => path_to_name(name),
            Err(_) => path_to_name(&file.path),
        };
        let root = (recorded.chain(guessed))
            .find(|root| walk.files.iter().any(|file| names.contains(&name_in(root, file))))
            .or_else(|| names.is_empty().then(|| walk.root.clone()))
            .ok_or_else(|| VerifyError::OtherLevels(path.into()))?;
        let mut files: Vec<_> = walk.files.iter().map(|it| (name_in(&root, it), it)).collect();
        files.sort_by(|a, b| a.0.cmp(&b.0));

        let is_walked = |name: &String| files.binary_search_by(|it| it.0.cmp(name)).is_ok();
        let same_answer_names = root == walk.root && names.iter().all(is_walked);
        names.retain(|name| {
            is_walked(name) || walk.paths.iter().any(|path| root.join(name).starts_with(path))
        });
        let same_paths = root == walk.root
            && manifest.as_ref().is_some_and(|run| run.inputs.paths == walk.path_names());
        let settings = manifest.map(|manifest| manifest.settings);
        let is_asked = settings.as_ref().is_some_and(|it| it.certify);
        let certified = (is_asked || !having_some([path]).is_empty()).then(|| path.into());
        Ok(Self {
            certified,
            path,
            snapshot,
            settings,
            same_answer_names,
            files,
            in_scope: names,
            sorted,
            same_paths,
        })
    }

    /// The folder that the `answer` column is relative to, if answer files are to be checked.
    pub fn answers(&self) -> Option<&Path> {
        let has_answers = |settings: &&Settings| !settings.no_answers && !self.is_in_progress();
        self.settings.as_ref().filter(has_answers).map(|_| self.path)
    }

    /// Whether the run was stopped or is still going. Its answer files are not final then.
    pub fn is_in_progress(&self) -> bool {
        self.snapshot.is_in_progress()
    }

    /// Rows in order. Only a report that someone has sorted otherwise is held in memory.
    fn rows(&self) -> Result<Rows, ReportError> {
        let report = self.snapshot.rows()?;
        if self.sorted {
            return Ok(Box::new(report));
        }
        let mut rows = report.collect::<Result<Vec<_>, _>>()?;
        rows.sort_by(|a, b| a.order().cmp(&b.order()));
        Ok(Box::new(rows.into_iter().map(Ok)))
    }

    /// Every wanted level that the run was asked to solve, and every wanted row.
    pub fn pairs<'b>(
        &'b self,
        wanted: Option<&'b LevelList>,
    ) -> Result<impl Iterator<Item = Result<Pair<'b>, ReportError>> + Send, ReportError> {
        let asked = self.settings.as_ref().and_then(|settings| settings.levels.as_ref());
        let has = |list: Option<&LevelList>, level: Option<u64>| {
            list.zip(level).is_none_or(|(list, level)| list.contains(level))
        };
        let shard = self.settings.as_ref().map(|settings| settings.shard).unwrap_or_default();
        // A level's shard depends on all the levels before it, wanted or not.
        let to_read = if shard.is_whole() { wanted.or(asked) } else { asked };
        let number = |item: &Result<Entry, _>| item.as_ref().ok().map(|entry| entry.number);
        let mut levels = (self.files.iter())
            .flat_map(move |(name, file)| {
                file.entries(to_read, Depth::Levels).map(move |item| (name.as_str(), *file, item))
            })
            .filter(move |(.., item)| has(asked, number(item)))
            .zip((0..).map(move |row| shard.is_whole() || self.same_paths && shard.has(row)))
            .filter(move |((.., item), _)| has(wanted, number(item)))
            .peekable();
        let is_wanted = move |row: &Record| {
            self.in_scope.contains(&row.file)
                && row.level.map_or(wanted.is_none(), |level| has(wanted, Some(level)))
        };
        let mut rows =
            self.rows()?.filter(move |row| row.as_ref().map_or(true, is_wanted)).peekable();

        Ok(iter::from_fn(move || {
            loop {
                let place = levels
                    .peek()
                    .map(|((name, _, item), _)| (*name, number(item).unwrap_or(u64::MAX)));
                let (take_level, take_row) = match (place, rows.peek()) {
                    (None, None) => return None,
                    (Some(level), Some(Ok(row))) => (level <= row.order(), row.order() <= level),
                    (Some(_), None) => (true, false),
                    _ => (false, true),
                };
                let (level, is_due) = levels.next_if(|_| take_level).unzip();
                if take_row || is_due == Some(true) {
                    let level = level.map(|(_, file, item)| (file, item));
                    let row = rows.next_if(|_| take_row).transpose();
                    return Some(row.map(|row| Pair { level, row }));
                }
            }
        }))
    }
}
