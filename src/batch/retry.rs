//! What a run takes over from the run that it retries.

use std::{
    cell::LazyCell,
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::Batch;
use crate::{
    Level, Objective,
    input::Walk,
    run::{
        FolderError, RETRIED_FILE, Record, ReportError, ReportReader, Settings, Status,
        folder::RunFolder,
        journal::Recall,
        snapshot::{Holdings, Rows, manifest_of},
    },
};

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
    let Holdings { earlier, own } = Holdings::of(path)?;
    for rows in &own {
        let Rows::Report(report) = rows else { continue };
        let report = ReportReader::open(report)?;
        let needed = ["fingerprint", "width", "height", "objective", "solution"];
        if let Some(column) = needed.into_iter().find(|column| !report.has_column(column)) {
            return Err(Fault::NoColumn(path.into(), column));
        }
    }
    let replaced = ReportReader::run_of(path)?
        .filter(|(folder, _)| same_folder(folder, &batch.out))
        .map(|(_, manifest)| manifest_of(path).map_or(manifest, |latest| latest.1).settings.shard);
    let (shard, levels) = (batch.settings.shard, batch.settings.levels.as_ref());
    if replaced.is_some_and(|old| old != shard && !shard.is_whole()) {
        return Err(Fault::WouldLose(path.into(), format!("its answers outside shard {shard}")));
    }
    let boards = LazyCell::new(|| {
        let entries = walk.files.iter().filter(|it| !it.is_stream()).flat_map(|it| it.open());
        let chosen =
            entries.flatten().filter(|it| levels.is_none_or(|list| list.contains(it.number)));
        chosen.filter_map(|entry| Some(entry.level.ok()?.fingerprint())).collect::<HashSet<_>>()
    });
    let run = ReportReader::run_of(path)?;
    // Whether a row's file has been renamed, or its levels moved: it is gone, and the board is here.
    let has_moved = |row: &Record| {
        run.as_ref().is_some_and(|(folder, run)| !run.locate(folder, &row.file).exists())
            && row.fingerprint.is_some_and(|board| boards.contains(&board))
    };
    let (mut first, mut any_shared) = (None, false);
    // What an unfinished run will replace is no longer at stake because of the retry.
    for row in own.last().into_iter().flat_map(Rows::read) {
        let row = row?;
        let is_input = walk.may_have(&row.file) || has_moved(&row);
        let is_chosen = levels.zip(row.level).is_none_or(|(list, level)| list.contains(level));
        if replaced.is_some() && row.status.is_answered() && !(is_input && is_chosen) {
            let place = crate::units::place((&row.file, row.level));
            return Err(Fault::WouldLose(path.into(), format!("its answer for {place}")));
        }
        any_shared |= is_input;
        first.get_or_insert(row.file);
    }
    let mut others = own.iter().chain(&earlier).flat_map(Rows::read).map_while(Result::ok);
    match first {
        Some(file)
            if !any_shared && !others.any(|row| walk.may_have(&row.file) || has_moved(&row)) =>
        {
            Err(Fault::OtherLevels(path.into(), file))
        }
        _ => Ok(()),
    }
}

/// Whether the run to retry is the folder that the batch writes.
pub(super) fn is_in_place(batch: &Batch) -> bool {
    batch.retry.as_ref().is_some_and(|run| run.is_dir() && same_folder(run, &batch.out))
}

/// Whether the run to retry has only rows that fall to the batch's shard.
pub(super) fn is_own_shard(batch: &Batch) -> bool {
    let retried = batch.retry.as_deref().and_then(manifest_of);
    let shard = batch.settings.shard;
    shard.is_whole() || retried.is_some_and(|(_, run)| run.settings.shard == shard)
}

fn same_folder(one: &Path, other: &Path) -> bool {
    // The folder of a bare `report.csv` is the empty path.
    let real = |path: &Path| path.join(".").canonicalize().ok();
    real(one).is_some_and(|one| Some(one) == real(other))
}

/// The results of the retried run, of which the draft keeps a copy. So a run that is resumed has
/// them even if it is not told.
pub(super) fn load(batch: &Batch, folder: &RunFolder) -> Result<Option<Recall>, FolderError> {
    let copy = folder.draft.join(RETRIED_FILE);
    let Some(path) = batch.retry.as_ref().filter(|_| !(is_in_place(batch) && copy.exists())) else {
        return copy.exists().then(|| Recall::load(&copy, &batch.cancel)).transpose();
    };
    let Holdings { earlier, own } = Holdings::of(path)?;
    // A report that is only kept in case must not stand in the way.
    let earlier = earlier.iter().flat_map(|rows| rows.read().take_while(Result::is_ok));
    let rows = earlier.chain(own.iter().flat_map(Rows::read));
    Recall::create(&copy, &batch.cancel, rows.map(|row| Ok(row?))).map(Some)
}

/// Whether a result from the retried run is one for the question that is asked now. For a level
/// that starts solved, that depends on whether a push is required.
pub(super) fn applies(earlier: &Record, level: &Level, settings: &Settings) -> bool {
    !level.starts_solved() || settings.require_push == (earlier.pushes != Some(0))
}

/// Whether a row of the retried run leaves nothing to search for. If not, the search starts from
/// its solution and its bound.
pub(super) fn settles(earlier: &Record, settings: &Settings) -> bool {
    match earlier.status {
        Status::Unsolvable => true,
        _ if earlier.objective != Some(settings.objective) => false,
        Status::Optimal => true,
        Status::Solved if settings.objective == Objective::Any => true,
        Status::Solved => {
            let wants_more =
                settings.optimize || settings.proven_only || settings.total_time.is_some();
            !wants_more && !earlier.is_checkpoint()
        }
        _ => false,
    }
}
