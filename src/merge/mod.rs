//! Joins the shards of a run into the run folder that one machine would have written.

mod rows;
mod survey;

use std::{fs, path::PathBuf};

pub use survey::Problem;

use self::{rows::Merged, survey::Part};
use crate::{
    Cancel,
    run::{
        FolderError, Loss, Manifest, REPORT_FILE, ReportError, Shard, Totals, Writing,
        certificates, folder::RunFolder, names::absolute, ordered::OrderedReport, row::Encoder,
        unless_cancelled,
    },
    units,
};

/// What to merge, and where to.
#[derive(Debug)]
pub struct Merge {
    /// The run folders of the shards, in any order.
    pub runs: Vec<PathBuf>,
    /// The run folder to write. A finished run or a partial merge in it is replaced.
    pub out: PathBuf,
    /// Take what there is, even if shards are missing or unfinished.
    pub partial: bool,
    /// Discard an unfinished run in `out`, and let a partial merge replace a finished one.
    pub force: bool,
    /// Files that the caller will add to the run folder.
    pub other_files: Vec<String>,
    /// Stops the merge, and leaves `out` as it was.
    pub cancel: Cancel,
}

/// The result of a merge.
#[derive(Debug)]
pub struct Outcome {
    /// Of the merged run.
    pub manifest: Manifest,
    /// How many shards went into it.
    pub shards: usize,
    /// How many rows the whole run has, if any shard has counted them.
    pub expected: Option<u64>,
    /// What a partial merge had to go without.
    pub gaps: Vec<Problem>,
    /// What the folder had that the merged run lacks.
    pub losses: Vec<Loss>,
}

/// Why nothing was merged.
#[derive(Debug, thiserror::Error)]
pub enum MergeError {
    /// The folders are not the finished shards of one run.
    #[error("cannot merge these runs:{}", list(.0))]
    Refused(Vec<Problem>),
    /// The folder to write holds work that a merge would discard.
    #[error("{} holds an unfinished run: add --force to discard it", .0.display())]
    Unfinished(PathBuf),
    /// The folder to write holds a whole run, and the merge would give only a part of one.
    #[error("{} holds a finished run: add --force to replace it with a partial one", .0.display())]
    Finished(PathBuf),
    /// A shard's report cannot be read, or is not as it was written.
    #[error(transparent)]
    Report(#[from] ReportError),
    /// A folder cannot be read or written.
    #[error(transparent)]
    Folder(#[from] FolderError),
}

/// A line for each of the first problems, and the way round them if there is one.
fn list(problems: &[Problem]) -> String {
    const MOST: usize = 20;
    let mut text: String = problems.iter().take(MOST).map(|it| format!("\n  {it}")).collect();
    if problems.len() > MOST {
        text += &format!("\n  and {} more", units::count(problems.len() - MOST));
    }
    if problems.iter().all(Problem::is_gap) {
        text += "\nFinish each shard with --resume, or add --partial to merge what there is.";
    }
    text
}

impl Merge {
    /// Checks the shards and joins them. On an error the output folder's report is as it was.
    pub fn run(&self) -> Result<Outcome, MergeError> {
        let (parts, problems) = survey::survey(&self.runs, &self.out);
        if parts.is_empty() || problems.iter().any(|it| !(self.partial && it.is_gap())) {
            return Err(MergeError::Refused(problems));
        }
        let mut manifest = self.manifest(&parts)?;
        // Only a finished shard has read its pipes to their ends.
        let keeper = parts.iter().find(|part| part.manifest.finished).map(|part| &part.folder);
        let copies =
            manifest.inputs.copies().filter_map(|(_, copy)| Some((keeper?.join(&copy), copy)));
        let copies: Vec<_> = copies.collect();
        manifest.other_files.extend(copies.iter().map(|(_, copy)| copy.clone()));

        let mut folder = RunFolder::open(&self.out, &manifest.other_files, &self.cancel)?;
        if !self.force && folder.unfinished()?.is_some() {
            return Err(MergeError::Unfinished(self.out.clone()));
        }
        let is_whole = !problems.iter().any(Problem::loses_rows);
        if !self.force && !is_whole && folder.published.as_ref().is_some_and(|run| run.finished) {
            return Err(MergeError::Finished(self.out.clone()));
        }
        folder.begin(&manifest)?;
        if let Err(error) = self.fill(&folder, &parts, &copies, &mut manifest) {
            // What is left of the draft harms no later merge, and the first error says more.
            let _ = folder.abandon();
            return Err(error);
        }
        (manifest.finished, manifest.partial) = (is_whole, !is_whole);
        let losses = folder.commit(&mut manifest, true)?;
        let census = parts.iter().find_map(|part| part.manifest.inputs.census.as_ref());
        let expected = census.map(|whole| whole.levels);
        Ok(Outcome { manifest, shards: parts.len(), expected, gaps: problems, losses })
    }

    /// The manifest of the whole, but for the sums over its rows.
    fn manifest(&self, parts: &[Part]) -> Result<Manifest, FolderError> {
        let mut whole = parts[0].manifest.clone();
        (whole.finished, whole.partial) = (false, false);
        (whole.settings.shard, whole.inputs.census) = (Shard::default(), None);
        whole.other_files.clone_from(&self.other_files);
        (whole.totals, whole.replaced_reports) = (Totals::default(), Vec::new());
        for Manifest { settings, earlier_limits, .. } in parts.iter().map(|part| &part.manifest) {
            earlier_limits.iter().for_each(|&limits| whole.add_limits(limits));
            if settings.limits().of_any_shard() != whole.settings.limits().of_any_shard() {
                whole.add_limits(settings.limits());
            }
        }

        let mut roots = parts.iter().flat_map(|part| part.manifest.inputs.roots(&part.folder));
        match roots.find(|root| root.is_dir()) {
            Some(root) => whole.inputs.set_root(&root, &absolute(&self.out).writing(&self.out)?),
            None => whole.inputs.root_from_run = None,
        }
        let mut processors = Vec::new();
        for Manifest { started, machine, totals, .. } in parts.iter().map(|part| &part.manifest) {
            whole.started = whole.started.min(started.clone());
            whole.totals.wall_seconds += totals.wall_seconds;
            if !machine.cpu.is_empty() && !processors.contains(&machine.cpu) {
                processors.push(machine.cpu.clone());
            }
        }
        whole.machine.cpu = processors.join(" and ");
        whole.totals.wall_seconds = (whole.totals.wall_seconds * 1e3).round() / 1e3;
        Ok(whole)
    }

    /// Writes the report, the answers and the copies of pipes into the draft.
    fn fill(
        &self,
        folder: &RunFolder,
        parts: &[Part],
        copies: &[(PathBuf, String)],
        manifest: &mut Manifest,
    ) -> Result<(), MergeError> {
        let mut report = OrderedReport::create(&folder.draft.join(REPORT_FILE))?;
        let (answers, mut encoder) = (folder.answer_writer(), Encoder::new());
        let certified = certificates::having_some(parts.iter().map(|part| &part.folder));
        let mut rows = Merged::open(parts, &folder.draft, &self.cancel)?;
        while let Some(mut record) = rows.next()? {
            unless_cancelled(&self.cancel)?;
            // An unfinished shard may have had an invocation with answers, and one without.
            if manifest.settings.no_answers {
                record.answer.clear();
            } else if !record.answer.is_empty() {
                // Made afresh, it spares moving many small files between machines.
                answers.write(&record)?;
            }
            if !certified.is_empty() {
                folder.certificate_writer().adopt(&record, &certified)?;
            }
            report.put(manifest.totals.levels, encoder.encode(&record))?;
            manifest.totals.add(&record);
        }
        for (from, copy) in copies {
            let copied = fs::copy(from, folder.draft.join(copy));
            copied.map_err(|error| FolderError::Read(from.into(), error))?;
        }
        Ok(report.finish()?)
    }
}
