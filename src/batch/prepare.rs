//! Everything that can go wrong before the first level: the walk, the budget and the run folder.

use std::path::Path;

use super::{Batch, BatchError, IfUnfinished};
use crate::{
    budget::Budget,
    format::ReadError,
    input::{InputFile, Origin, Walk, walk_until},
    run::{
        FolderError, Inputs, Manifest, ReportReader, STDIN_FILE,
        folder::RunFolder,
        journal::{Journal, Recall, is_worth_keeping},
        names::{absolute, common_ancestor, path_to_name},
        row::Encoder,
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
}

pub(super) fn prepare(batch: &Batch) -> Result<Prepared, BatchError> {
    let walk = walk_until(&batch.paths, &batch.cancel)?;
    unless_cancelled(&batch.cancel)?;
    let out = absolute(&batch.out).map_err(|error| FolderError::Write(batch.out.clone(), error))?;
    if walk.files.is_empty() {
        return Err(BatchError::NoLevels(walk.skipped));
    }
    if let Some(file) = levels_hidden_by(&out, &walk) {
        return Err(BatchError::LevelsInRunFolder(file.path.clone()));
    }
    let mut budget = Budget::new(&batch.settings, walk.bytes())?;
    let mut manifest =
        Manifest::new(inputs(&walk, &out), batch.settings.clone(), budget.describe());
    manifest.other_files.clone_from(&batch.other_files);
    manifest.other_files.extend(manifest.inputs.stdin.iter().map(|_| STDIN_FILE.into()));

    let mut folder = RunFolder::open(&batch.out, &manifest.other_files, &batch.cancel)?;
    let discard = batch.if_unfinished == IfUnfinished::Discard;
    let unfinished = if discard { None } else { folder.unfinished()? };
    let recall = match (unfinished, batch.if_unfinished) {
        (Some(_), IfUnfinished::Refuse) => Err(FolderError::Unfinished(batch.out.clone()))?,
        (Some(earlier), IfUnfinished::Resume) => {
            let recall = resume(batch, &folder, &earlier, &manifest, &walk)?;
            manifest.started = earlier.started;
            manifest.totals.wall_seconds = earlier.totals.wall_seconds;
            Some(recall)
        }
        _ => {
            folder.begin(&manifest)?;
            reuse_finished(batch, &folder, &mut manifest)?
        }
    };
    if let Some(recall) = &recall {
        budget = Budget::new(&batch.settings, walk.bytes() + recall.bytes())?;
    }
    let journal = Journal::open(&folder.journal(), recall.as_ref().map_or(0, Recall::length))?;
    folder.describe(&manifest, false)?;
    Ok(Prepared { walk, budget, folder, manifest, journal, recall })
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
    let shared = common_ancestor(&walk.root, out);
    // A relative path by way of the top of the file system would move with nothing.
    let root_from_run = shared.parent().and_then(|_| {
        let up = out.strip_prefix(shared).ok()?.iter().map(|_| "..".as_ref());
        let path: std::path::PathBuf = up.chain(walk.root.strip_prefix(shared).ok()?).collect();
        Some(path_to_name(&path))
    });
    let stdin = walk.files.iter().find(|file| file.origin == Origin::Stdin);
    Inputs {
        root: path_to_name(&walk.root),
        root_from_run,
        paths: walk.path_names(),
        stdin: stdin.map(|file| file.name.clone()),
    }
}

/// The rows of the unfinished run, if they can be part of the new one.
fn resume(
    batch: &Batch,
    folder: &RunFolder,
    earlier: &Manifest,
    now: &Manifest,
    walk: &Walk,
) -> Result<Recall, FolderError> {
    let differences = differences(earlier, now);
    if !differences.is_empty() {
        return Err(FolderError::Different(batch.out.clone(), differences));
    }
    // Inputs may move, and files may go. But other paths that lack what is already solved are a
    // slip, and finishing with them would throw that work away.
    let (was, is) = (&earlier.inputs, &now.inputs);
    let same_paths = (&was.root, &was.paths, &was.stdin) == (&is.root, &is.paths, &is.stdin);
    let mut missing = None;
    if !folder.journal().exists() {
        Journal::open(&folder.journal(), 0)?;
    }
    let recall = Recall::load(&folder.journal(), &batch.cancel, |record| {
        if !same_paths && missing.is_none() && !walk.has(&record.file) {
            missing = Some(record.file.clone());
        }
    })?;
    let Some(file) = missing else { return Ok(recall) };
    let place = if was.stdin.as_ref() == Some(&file) { "standard input" } else { &was.root };
    let difference =
        format!("it has results for {file} from {place}, which is not among these inputs");
    Err(FolderError::Different(batch.out.clone(), vec![difference]))
}

fn differences(earlier: &Manifest, now: &Manifest) -> Vec<String> {
    let differences = earlier.settings.differences(&now.settings).into_iter();
    differences.map(|(option, was, is)| format!("{option} was {was} and is now {is}")).collect()
}

/// When resuming, starts the journal with the rows of a finished run that was made the same way,
/// so that a command can be repeated until it succeeds without solving anything twice.
fn reuse_finished(
    batch: &Batch,
    folder: &RunFolder,
    now: &mut Manifest,
) -> Result<Option<Recall>, FolderError> {
    let alike = folder.finished.as_ref().filter(|earlier| {
        batch.if_unfinished == IfUnfinished::Resume
            && earlier.program_version == now.program_version
            && differences(earlier, now).is_empty()
    });
    let Some(earlier) = alike else { return Ok(None) };
    let Ok(rows) = ReportReader::open(folder.path()) else { return Ok(None) };
    let (mut journal, mut encoder) = (Journal::open(&folder.journal(), 0)?, Encoder::new());
    for record in rows.map_while(Result::ok).filter(is_worth_keeping) {
        unless_cancelled(&batch.cancel)?;
        journal.append(encoder.encode(&record))?;
    }
    journal.flush()?;
    now.started.clone_from(&earlier.started);
    now.totals.wall_seconds = earlier.totals.wall_seconds;
    Recall::load(&folder.journal(), &batch.cancel, |_| {}).map(Some)
}
