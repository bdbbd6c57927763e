//! Decides from their manifests whether some folders are the shards of one run.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use crate::{
    run::{
        Manifest, ManifestError, Settings, Shard,
        snapshot::{Latest, Rows},
    },
    units,
};

/// One shard.
pub(super) struct Part {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub rows: Rows,
}

/// Something that stands in the way of a merge.
#[derive(Debug, thiserror::Error)]
pub enum Problem {
    /// A folder has no manifest that can be read.
    #[error(transparent)]
    NoRun(ManifestError),
    /// The output folder is among the inputs.
    #[error("{} is both a shard and the --out", .0.display())]
    IsOutput(PathBuf),
    /// No folder holds these shards, given as ranges, of so many.
    #[error("{} of {} {} missing", shards(.0), .1, if is_one(.0) { "is" } else { "are" })]
    Missing(Vec<(u32, u32)>, u32),
    /// A shard was stopped, or is still going on.
    #[error("{} (shard {}) is unfinished", .0.display(), .1)]
    Unfinished(PathBuf, Shard),
    /// Two folders hold the same shard.
    #[error("{} and {} overlap: both are shard {}", .0.display(), .1.display(), .2)]
    Overlap(PathBuf, PathBuf, Shard),
    /// A folder differs from the others in some matter.
    #[error("{matter} is {value} in {}, but {usual} in {}", .folder.display(), .other.display())]
    Mixed {
        /// Such as an option.
        matter: &'static str,
        /// The folder that differs.
        folder: PathBuf,
        /// What it has.
        value: String,
        /// A folder like most.
        other: PathBuf,
        /// What that has.
        usual: String,
    },
}

impl Problem {
    /// Whether a partial merge can do with it.
    pub(super) fn is_gap(&self) -> bool {
        self.loses_rows() || matches!(self, Self::NoRun(ManifestError::Missing(_)))
    }

    /// Whether the merged run is short of levels because of it.
    pub(super) fn loses_rows(&self) -> bool {
        matches!(self, Self::Missing(..) | Self::Unfinished(..))
    }
}

fn is_one(ranges: &[(u32, u32)]) -> bool {
    matches!(ranges, [(first, last)] if first == last)
}

/// `shard 2`, `shards 2,5-9`.
fn shards(ranges: &[(u32, u32)]) -> String {
    let range = |&(first, last): &(u32, u32)| match first == last {
        true => first.to_string(),
        false => format!("{first}-{last}"),
    };
    let list = ranges.iter().map(range).collect::<Vec<_>>().join(",");
    format!("shard{} {list}", if is_one(ranges) { "" } else { "s" })
}

/// The shards in order, and everything that is wrong with them.
pub(super) fn survey(runs: &[PathBuf], out: &Path) -> (Vec<Part>, Vec<Problem>) {
    let (mut parts, mut problems) = (Vec::new(), Vec::new());
    let out = out.canonicalize().ok();
    for folder in runs {
        if out.is_some() && folder.canonicalize().ok() == out {
            problems.push(Problem::IsOutput(folder.clone()));
            continue;
        }
        match Latest::of(folder) {
            Ok(Latest { manifest, rows }) => {
                parts.push(Part { folder: folder.clone(), manifest, rows });
            }
            Err(error) => problems.push(Problem::NoRun(error)),
        }
    }
    parts.sort_by_key(|part| part.shard().number());

    problems.extend(mixed_settings(&parts));
    problems.extend(mixed(&parts, "--no-answers", |run| {
        Some(if run.settings.no_answers { "on" } else { "off" }.into())
    }));
    problems
        .extend(mixed(&parts, "the version of sokobatch", |run| Some(run.program_version.clone())));
    problems.extend(mixed_inputs(&parts));
    let splits =
        mixed(&parts, "the number of shards", |run| Some(run.settings.shard.parts().to_string()));
    // Numbers mean nothing across different splits.
    problems.extend(if splits.is_empty() { coverage(&parts) } else { splits });
    let unfinished = parts.iter().filter(|part| !part.manifest.finished);
    problems.extend(unfinished.map(|part| Problem::Unfinished(part.folder.clone(), part.shard())));
    (parts, problems)
}

impl Part {
    fn shard(&self) -> Shard {
        self.manifest.settings.shard
    }
}

/// The parts whose `value` differs from the commonest. Those without one are left out.
fn mixed(
    parts: &[Part],
    matter: &'static str,
    value: impl Fn(&Manifest) -> Option<String>,
) -> Vec<Problem> {
    let values: Vec<_> =
        parts.iter().filter_map(|part| Some((&part.folder, value(&part.manifest)?))).collect();
    let mut counts = HashMap::<&str, usize>::new();
    values.iter().for_each(|(_, value)| *counts.entry(value).or_default() += 1);
    let Some((other, usual)) = values.iter().rev().max_by_key(|(_, value)| counts[&**value]) else {
        return Vec::new();
    };
    let odd = values.iter().filter(|(_, value)| value != usual);
    odd.map(|(folder, value)| Problem::Mixed {
        matter,
        folder: folder.into(),
        value: value.clone(),
        other: other.into(),
        usual: usual.clone(),
    })
    .collect()
}

fn mixed_settings(parts: &[Part]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (at, (option, _)) in Settings::default().question().into_iter().enumerate() {
        if option != "--shard" {
            problems.extend(mixed(parts, option, |run| Some(run.settings.question().remove(at).1)));
        }
    }
    // A shard that was resumed with other limits says so itself, and so will the merged run.
    for (at, (option, _)) in Settings::default().limits().spelt().into_iter().enumerate() {
        problems.extend(mixed(parts, option, |run| {
            let limits = run.earlier_limits.is_empty().then(|| run.settings.limits())?;
            Some(match limits.total_time {
                Some(_) if option == "--total-time" => "given".into(),
                _ => limits.spelt().remove(at).1,
            })
        }));
    }
    problems
}

fn mixed_inputs(parts: &[Part]) -> Vec<Problem> {
    let problems = mixed(parts, "the input", |run| {
        let census = run.inputs.census.as_ref().filter(|_| run.finished)?;
        Some(format!("{} with digest {}", units::levels(census.levels), census.digest))
    });
    if !problems.is_empty() || parts.iter().all(|part| part.manifest.finished) {
        return problems;
    }
    // An unfinished shard has not seen all the levels, so it can be held only to their paths.
    mixed(parts, "the input", |Manifest { inputs, .. }| {
        let stdin = inputs.stdin.as_ref().map(|_| "-");
        let paths: Vec<_> = inputs.paths.iter().map(String::as_str).chain(stdin).collect();
        Some(format!("{paths:?}"))
    })
}

/// The shards that are there twice, and those that are not there. `parts` are sorted.
fn coverage(parts: &[Part]) -> Vec<Problem> {
    let Some(count) = parts.first().map(|part| part.shard().parts()) else { return Vec::new() };
    let (mut problems, mut missing, mut seen) = (Vec::new(), Vec::new(), 0);
    for same in parts.chunk_by(|a, b| a.shard() == b.shard()) {
        let (first, shard) = (&same[0], same[0].shard());
        let overlap = |it: &Part| Problem::Overlap(first.folder.clone(), it.folder.clone(), shard);
        problems.extend(same[1..].iter().map(overlap));
        missing.extend((seen + 1 < shard.number()).then(|| (seen + 1, shard.number() - 1)));
        seen = shard.number();
    }
    missing.extend((seen < count).then(|| (seen + 1, count)));
    problems.extend((!missing.is_empty()).then_some(Problem::Missing(missing, count)));
    problems
}
