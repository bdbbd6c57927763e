//! What a run takes over from the run that it retries.

use std::path::{Path, PathBuf};

use super::Batch;
use crate::{
    Level, Objective, Options,
    input::Walk,
    run::{
        FolderError, Record, ReportError, ReportReader, Status, folder::RunFolder, journal::Recall,
    },
};

/// The answered rows of the retried run, in the draft, for as long as the new run is unfinished.
const RETRIED_FILE: &str = "retried.csv";

/// Why the run in [`Batch::retry`] cannot be retried.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct RetryError(Fault);

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error(transparent)]
    Report(#[from] ReportError),
    #[error("{} has no {} column, so its answers cannot be carried over", .0.display(), .1)]
    NoColumn(PathBuf, &'static str),
    #[error(
        "{} has no row for any of these files, but for files like {}: name the paths that it solved",
        .0.display(), .1
    )]
    OtherLevels(PathBuf, String),
    #[error(
        "the retry would replace {} and lose {}: take all its levels, or choose another --out",
        .0.display(), .1
    )]
    WouldLose(PathBuf, String),
}

/// Reads the whole run at `path` before anything is written, to see that it is of use.
pub(super) fn check(path: &Path, batch: &Batch, walk: &Walk) -> Result<(), RetryError> {
    find_fault(path, batch, walk).map_err(RetryError)
}

fn find_fault(path: &Path, batch: &Batch, walk: &Walk) -> Result<(), Fault> {
    let rows = ReportReader::open(path)?;
    let needed = ["fingerprint", "width", "height", "objective", "solution"];
    if let Some(column) = needed.into_iter().find(|column| !rows.has_column(column)) {
        return Err(Fault::NoColumn(path.into(), column));
    }
    let replaced = ReportReader::run_of(path)?
        .filter(|(folder, _)| same_folder(folder, &batch.out))
        .map(|(_, manifest)| manifest.settings.shard);
    let (shard, levels) = (batch.settings.shard, batch.settings.levels.as_ref());
    if replaced.is_some_and(|old| old != shard && !shard.is_whole()) {
        return Err(Fault::WouldLose(path.into(), format!("its answers outside shard {shard}")));
    }
    let (mut first, mut any_shared) = (None, false);
    for row in rows {
        let row = row?;
        let is_input = walk.has(&row.file);
        let is_chosen = levels.zip(row.level).is_none_or(|(list, level)| list.contains(level));
        if replaced.is_some() && row.status.is_answered() && !(is_input && is_chosen) {
            let place = crate::units::place((&row.file, row.level));
            return Err(Fault::WouldLose(path.into(), format!("its answer for {place}")));
        }
        any_shared |= is_input;
        first.get_or_insert(row.file);
    }
    first.filter(|_| !any_shared).map_or(Ok(()), |file| Err(Fault::OtherLevels(path.into(), file)))
}

fn same_folder(one: &Path, other: &Path) -> bool {
    // The folder of a bare `report.csv` is the empty path.
    let real = |path: &Path| path.join(".").canonicalize().ok();
    real(one).is_some_and(|one| Some(one) == real(other))
}

/// The answered rows of the retried run. A run that is resumed has them even if it is not told.
pub(super) fn load(batch: &Batch, folder: &RunFolder) -> Result<Option<Recall>, FolderError> {
    let copy = folder.draft.join(RETRIED_FILE);
    let Some(path) = &batch.retry else {
        return copy.exists().then(|| Recall::load(&copy, &batch.cancel, |_| {})).transpose();
    };
    let mut failure = None;
    let rows = ReportReader::open(path)?.map_while(|row| row.map_err(|e| failure = Some(e)).ok());
    let recall = Recall::create(&copy, &batch.cancel, rows.filter(|row| row.status.is_answered()))?;
    failure.map_or(Ok(Some(recall)), |error| Err(error.into()))
}

/// Whether an answer from the retried run is one to the question that is asked now. For a level
/// that starts solved, that depends on whether a push is required.
pub(super) fn applies(earlier: &Record, level: &Level, options: &Options) -> bool {
    let starts_solved = level.tiles().iter().all(|tile| tile.has_box() == tile.is_goal());
    !starts_solved || options.require_push == (earlier.pushes != Some(0))
}

/// Whether an answer from the retried run leaves nothing to search for. If not, its solution is
/// the one to beat.
pub(super) fn settles(earlier: &Record, options: &Options, optimize: bool) -> bool {
    match earlier.status {
        Status::Unsolvable => true,
        Status::Solved if earlier.objective == Some(Objective::Any) => {
            options.objective == Objective::Any
        }
        _ if earlier.objective != Some(options.objective) => false,
        Status::Solved => !optimize && !options.proven_only,
        _ => true,
    }
}
