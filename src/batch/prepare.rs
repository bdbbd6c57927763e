//! Everything that can go wrong before the first level: the walk, the budget and the run folder.

use std::path::Path;

use super::{Batch, BatchError, IfUnfinished, retry, succession::Succession};
use crate::{
    Objective,
    budget::Budget,
    format::ReadError,
    input::{InputFile, Origin, Walk, walk_until},
    run::{
        FolderError, Inputs, Manifest, ReportReader, STDIN_FILE,
        folder::RunFolder,
        journal::{Journal, Recall},
        names::absolute,
        unless_cancelled,
    },
};

/// A run that is ready for its first level.
pub(super) struct Prepared {
    pub walk: Walk,
    pub budget: Budget,
    pub folder: RunFolder,
    pub manifest: Manifest,
    pub journal: Journal,
    /// The rows of earlier sittings.
    pub recall: Option<Recall>,
    /// The answered rows of the run that is being retried.
    pub retried: Option<Recall>,
}

pub(super) fn prepare(batch: &Batch) -> Result<Prepared, BatchError> {
    if batch.settings.optimize && batch.settings.objective == Objective::Any {
        return Err(BatchError::NothingToOptimize);
    }
    let walk = walk_until(&batch.paths, &batch.cancel)?;
    unless_cancelled(&batch.cancel)?;
    let out = absolute(&batch.out).map_err(|error| FolderError::Write(batch.out.clone(), error))?;
    if walk.files.is_empty() {
        return Err(BatchError::NoLevels(walk.skipped));
    }
    if let Some(file) = levels_hidden_by(&out, &walk) {
        return Err(BatchError::LevelsInRunFolder(file.path.clone()));
    }
    if let Some(run) = &batch.retry {
        retry::check(run, batch, &walk)?;
    }
    let mut budget = Budget::new(&batch.settings, walk.bytes())?;
    let mut manifest =
        Manifest::new(inputs(&walk, &out), batch.settings.clone(), budget.describe());
    manifest.other_files.clone_from(&batch.other_files);
    manifest.other_files.extend(manifest.inputs.stdin.iter().map(|_| STDIN_FILE.into()));

    let mut folder = RunFolder::open(&batch.out, &manifest.other_files, &batch.cancel)?;
    let discard = batch.if_unfinished == IfUnfinished::Discard;
    let unfinished = if discard { None } else { folder.unfinished()? };
    let partial = folder.published.clone().filter(|run| run.partial && !discard);
    let recall = match (unfinished, partial, batch.if_unfinished) {
        (Some(_), _, IfUnfinished::Refuse) | (_, Some(_), IfUnfinished::Refuse) => {
            Err(FolderError::Unfinished(batch.out.clone()))?
        }
        (Some(earlier), ..) => {
            let recall = resume(batch, &folder, &earlier, &manifest, &walk)?;
            continue_from(&earlier, &mut manifest);
            Some(recall)
        }
        (None, Some(earlier), _) => {
            let mut succession = Succession::new(&earlier, &manifest, &walk, &batch.out)?;
            for row in ReportReader::open(folder.path()).map_err(FolderError::from)? {
                succession.see(&row.map_err(FolderError::from)?);
            }
            succession.conclude()?;
            folder.begin(&manifest)?;
            reuse_published(batch, &folder, &mut manifest)?
        }
        (None, None, _) => {
            // So a command can be repeated until it succeeds without solving anything twice.
            let is_repeated = folder.published.as_ref().is_some_and(|earlier| {
                batch.if_unfinished == IfUnfinished::Resume
                    && earlier.program_version == manifest.program_version
                    && earlier.settings.differences(&manifest.settings).is_empty()
            });
            folder.begin(&manifest)?;
            if is_repeated { reuse_published(batch, &folder, &mut manifest)? } else { None }
        }
    };
    let retried = retry::load(batch, &folder)?;
    if recall.is_some() || retried.is_some() {
        let held: u64 = recall.iter().chain(&retried).map(Recall::bytes).sum();
        budget = Budget::new(&batch.settings, walk.bytes() + held)?;
    }
    let journal = Journal::open(&folder.journal(), recall.as_ref().map_or(0, Recall::length))?;
    folder.describe(&manifest, false)?;
    Ok(Prepared { walk, budget, folder, manifest, journal, recall, retried })
}

/// A level file that a walk finds now, but would skip once `out` is a run folder.
fn levels_hidden_by<'a>(out: &Path, walk: &'a Walk) -> Option<&'a InputFile> {
    let named_within: Vec<_> = walk.paths.iter().filter(|path| path.starts_with(out)).collect();
    let encloses = |path: &&std::path::PathBuf| out.starts_with(path) && out != *path;
    walk.paths.iter().find(encloses)?;
    walk.files.iter().find(|file| {
        file.origin == Origin::Walked
            && file.path.starts_with(out)
            && !named_within.iter().any(|path| file.path.starts_with(path))
            && !matches!(file.open().next(), Some(Err(ReadError::NoLevel)))
    })
}

fn inputs(walk: &Walk, out: &Path) -> Inputs {
    let stdin = walk.files.iter().find(|file| file.origin == Origin::Stdin);
    let stdin = stdin.map(|file| file.name.clone());
    let mut inputs = Inputs { paths: walk.path_names(), stdin, ..Inputs::default() };
    inputs.set_root(&walk.root, out);
    inputs
}

/// The rows of the unfinished run, if they can be part of the new one.
fn resume(
    batch: &Batch,
    folder: &RunFolder,
    earlier: &Manifest,
    now: &Manifest,
    walk: &Walk,
) -> Result<Recall, FolderError> {
    let mut succession = Succession::new(earlier, now, walk, &batch.out)?;
    if !folder.journal().exists() {
        Journal::open(&folder.journal(), 0)?;
    }
    let recall = Recall::load(&folder.journal(), &batch.cancel, |row| succession.see(row))?;
    succession.conclude().map(|()| recall)
}

/// Starts the journal with the rows of the folder's report.
fn reuse_published(
    batch: &Batch,
    folder: &RunFolder,
    now: &mut Manifest,
) -> Result<Option<Recall>, FolderError> {
    let (Some(earlier), Ok(rows)) = (&folder.published, ReportReader::open(folder.path())) else {
        return Ok(None);
    };
    continue_from(earlier, now);
    Recall::create(&folder.journal(), &batch.cancel, rows.map_while(Result::ok)).map(Some)
}

fn continue_from(earlier: &Manifest, now: &mut Manifest) {
    now.started.clone_from(&earlier.started);
    now.totals.wall_seconds = earlier.totals.wall_seconds;
}
