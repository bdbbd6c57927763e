//! What to try next after a run.

use std::{path::Path, time::Duration};

use bytesize::ByteSize;

use super::resume::quoted;
use crate::{
    Objective,
    batch::Summary,
    format::text::for_terminal,
    run::{Loss, Manifest, Status},
    units::{counted, duration, levels},
};

/// A line about each limit that struck, and about the solutions that lack a proof.
pub fn about_results(manifest: &Manifest, out: Option<&Path>) -> Vec<String> {
    let Manifest { totals, settings, machine, .. } = manifest;
    let out = out.map(|out| for_terminal(&quoted(&out.to_string_lossy())).into_owned());
    let mut lines = Vec::new();
    let mut about = |status, what: String| {
        if totals.count(status) > 0 {
            lines.push(format!("{} {what}.", levels(totals.count(status))));
        }
    };
    if let Some(total) = settings.total_time {
        let cap = settings.time_limit.map(|cap| format!(", with at most {} each", duration(cap)));
        let (total, cap) = (duration(total), cap.unwrap_or_default());
        let what = format!("got no answer in {total}{cap}: add --resume to spend more time");
        about(Status::Timeout, what);
    } else if let Some(limit) = settings.time_limit {
        let longer = Duration::from_secs(limit.as_secs_f64().ceil() as u64).saturating_mul(6);
        let longer = humantime::format_duration(longer).to_string().replace(' ', "");
        let limit = duration(limit);
        let what = format!("ran out of time at {limit}: try -t {longer}, or -t 0 for no limit");
        about(Status::Timeout, what);
    }
    if let Some(limit) = settings.node_limit {
        let more = limit.saturating_mul(10);
        about(Status::NodeLimit, format!("reached the node limit: try --node-limit {more}"));
    }
    let memory = ByteSize(machine.memory_limit_bytes);
    about(Status::MemoryLimit, format!("needed more than {memory}: try a larger --memory-limit"));
    if settings.command().is_some() {
        about(Status::Error, "got a wrong answer or none: the report says why".into());
        return lines;
    }
    about(Status::Error, "met a fault in sokobatch itself: please report it with the level".into());
    let Some(out) = out else { return lines };
    if !lines.is_empty() && totals.answered() > 0 {
        lines.push(format!("Add --retry {out} to keep the answers and search only the rest."));
    }
    if totals.count(Status::Solved) > 0 {
        let unproven = counted(totals.count(Status::Solved), ("solution is", "solutions are"));
        let (state, aim, objective) = match settings.objective {
            Objective::Any => ("as first found", "shorten", " --objective moves"),
            _ => ("not proven best", "shorten or prove", ""),
        };
        let them = if totals.count(Status::Solved) == 1 { "it" } else { "them" };
        lines.push(format!("{unproven} {state}. To {aim} {them}:"));
        lines.push(format!("  sokobatch optimize --retry {out} -o {out}{objective}"));
    }
    lines
}

/// Where the results that have left the report are, and how to have them back.
pub fn about_losses(losses: &[Loss], out: &Path) -> Option<String> {
    let shown = |path: &Path| for_terminal(&quoted(&path.to_string_lossy())).into_owned();
    let reports: Vec<_> = losses.iter().map(|loss| shown(&loss.report)).collect();
    (!reports.is_empty()).then(|| {
        format!(
            "The old results are in {}. To have them back, solve those levels with --retry {}.",
            reports.join(" and "),
            shown(out)
        )
    })
}

/// A line if the memory limit was lowered, and one if it kept threads idle.
pub fn about_memory(summary: &Summary) -> Vec<String> {
    let Manifest { totals, settings, machine, .. } = &summary.manifest;
    let (memory, mut lines) = (ByteSize(machine.memory_limit_bytes), Vec::new());
    if settings.memory_limit.is_some_and(|asked| asked > machine.memory_limit_bytes) {
        lines
            .push(format!("The memory limit was lowered to {memory}, the most that is safe here."));
    }
    if summary.workers < machine.threads && totals.levels > summary.workers as u64 {
        lines.push(format!(
            "{memory} has room for {} at a time: raise --memory-limit to use every thread.",
            levels(summary.workers)
        ));
    }
    lines
}
