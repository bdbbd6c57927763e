//! Everything that can go wrong before the first level: the walk, the budget and the run folder.

use std::path::Path;

use super::{
    Batch, BatchError, IfUnfinished, history::History, retry, stats::StatsFile, succession,
};
use crate::{
    Objective, Options,
    budget::Budget,
    format::ReadError,
    input::{InputFile, Origin, Walk, walk_until},
    run::{
        FolderError, Inputs, Manifest, ReportReader, Settings,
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
    /// For every search.
    pub options: Options,
    pub stats: Option<StatsFile>,
    pub folder: RunFolder,
    pub manifest: Manifest,
    pub journal: Journal,
    pub history: History,
}

pub(super) fn prepare(batch: &Batch) -> Result<Prepared, BatchError> {
    if batch.settings.optimize && batch.settings.objective == Objective::Any {
        return Err(BatchError::NothingToOptimize);
    }
    let params = batch.settings.search_params()?;
    let mut walk = walk_until(&batch.paths, &batch.cancel)?;
    walk.set_dialect(&batch.settings.dialect());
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
    // The memory limit of a substitute is not that of this process.
    let memory_limit = batch.settings.memory_limit.filter(|_| batch.substitute.is_none());
    let own = Settings { memory_limit, ..batch.settings.clone() };
    let mut budget = Budget::new(&own, walk.bytes())?;
    let mut manifest =
        Manifest::new(inputs(&walk, &out), batch.settings.clone(), budget.describe());
    match &batch.substitute {
        Some(substitute) => manifest.machine.memory_limit_bytes = substitute.memory_limit(),
        None => manifest.settings.program = None,
    }
    manifest.other_files.clone_from(&batch.other_files);
    manifest.other_files.extend(manifest.inputs.copies().map(|(_, copy)| copy));

    let mut folder = RunFolder::open(&batch.out, &manifest.other_files, &batch.cancel)?;
    let recall = begin_or_resume(batch, &mut folder, &mut manifest, &walk)?;
    let retried = retry::load(batch, &folder)?;
    if recall.is_some() || retried.is_some() {
        recall.iter().chain(&retried).for_each(|rows| walk.add_hidden(rows.files()));
        let held: u64 = recall.iter().chain(&retried).map(Recall::bytes).sum();
        budget = Budget::new(&own, walk.bytes() + held)?;
    }
    let journal = Journal::open(&folder.journal(), recall.as_ref().map_or(0, Recall::length))?;
    let history = History::new(recall, retried, retry::is_own_shard(batch));
    folder.describe(&manifest, false)?;
    let is_resumed = batch.if_unfinished == IfUnfinished::Resume;
    let stats = match batch.stats.as_ref().map(|path| StatsFile::open(path, is_resumed)).transpose()
    {
        Err(error) if folder.is_fresh => {
            drop(journal);
            return Err(folder.abandon().err().unwrap_or(error).into());
        }
        stats => stats?,
    };
    let options = Options {
        params,
        stats: stats.is_some(),
        certify: batch.settings.certify,
        ..budget.options(&batch.settings)
    };
    Ok(Prepared { walk, budget, options, stats, folder, manifest, journal, history })
}

/// Gives the folder a draft for the run `now`, and returns the rows of its earlier invocations.
fn begin_or_resume(
    batch: &Batch,
    folder: &mut RunFolder,
    now: &mut Manifest,
    walk: &Walk,
) -> Result<Option<Recall>, FolderError> {
    let (out, resume) = (&batch.out, batch.if_unfinished == IfUnfinished::Resume);
    if !resume && retry::is_in_place(batch) {
        folder.set_draft_aside()?;
    }
    if batch.if_unfinished == IfUnfinished::Discard || !resume && retry::is_in_place(batch) {
        return folder.begin(now).map(|()| None);
    }
    let (unfinished, published) = (folder.unfinished()?, folder.published.clone());
    if !resume && (unfinished.is_some() || published.as_ref().is_some_and(|run| run.partial)) {
        return Err(FolderError::Unfinished(out.clone()));
    }
    let (earlier, recall) = match (unfinished, published) {
        (Some(earlier), _) => {
            succession::check_question(&earlier, now, out)?;
            if !folder.journal().exists() {
                Journal::open(&folder.journal(), 0)?;
            }
            let recall = Recall::load(&folder.journal(), &batch.cancel)?;
            succession::check_inputs(&earlier, now, recall.files(), walk, out)?;
            (earlier, recall)
        }
        (None, Some(earlier)) if earlier.partial => {
            succession::check_question(&earlier, now, out)?;
            let files = ReportReader::open(out)?.map_while(Result::ok).map(|row| row.file);
            succession::check_inputs(&earlier, now, files, walk, out)?;
            (earlier, begin_from_report(batch, folder, now)?)
        }
        (None, Some(earlier)) if resume && succession::continues_finished(&earlier, now) => {
            (earlier, begin_from_report(batch, folder, now)?)
        }
        (None, _) => return folder.begin(now).map(|()| None),
    };
    succession::continue_from(&earlier, &recall, now);
    Ok(Some(recall))
}

/// Starts a draft whose journal has the rows of the folder's report.
fn begin_from_report(
    batch: &Batch,
    folder: &mut RunFolder,
    now: &Manifest,
) -> Result<Recall, FolderError> {
    folder.begin(now)?;
    let rows = ReportReader::open(folder.path()).into_iter().flatten().map_while(Result::ok);
    Recall::create(&folder.journal(), &batch.cancel, rows.map(Ok))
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
            && !matches!(
                file.open().next(),
                Some(Err(ReadError::NoLevel | ReadError::OtherKind { .. }))
            )
    })
}

fn inputs(walk: &Walk, out: &Path) -> Inputs {
    let stdin = walk.files.iter().find(|file| file.origin == Origin::Stdin);
    let stdin = stdin.map(|file| file.name.clone());
    let pipes = walk.files.iter().filter(|file| file.origin == Origin::Stream);
    let pipes = pipes.map(|file| file.name.clone()).collect();
    let mut inputs = Inputs { paths: walk.path_names(), stdin, pipes, ..Inputs::default() };
    inputs.set_root(&walk.root, out);
    inputs
}
