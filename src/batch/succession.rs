//! Decides whether a run may continue an earlier invocation, and which of its rows are final.

use std::path::Path;

use crate::{
    Objective,
    input::Walk,
    run::{FolderError, Limits, Manifest, Record, Status, journal::Recall, settings::differences},
};

/// Refuses to continue a run that asks another question. Its limits may differ.
pub(super) fn check_question(
    earlier: &Manifest,
    now: &Manifest,
    out: &Path,
) -> Result<(), FolderError> {
    let differences: Vec<_> = (differences(earlier.settings.question(), now.settings.question())
        .iter())
    .map(|(option, was, is)| format!("{option} was {was} and is now {is}"))
    .collect();
    if differences.is_empty() {
        Ok(())
    } else {
        Err(FolderError::Different(out.into(), differences))
    }
}

/// Inputs may move, and files may go. But other paths that lack some of the `files` with results
/// are a slip, and are refused.
pub(super) fn check_inputs(
    earlier: &Manifest,
    now: &Manifest,
    mut files: impl Iterator<Item: AsRef<str>>,
    walk: &Walk,
    out: &Path,
) -> Result<(), FolderError> {
    let (was, is) = (&earlier.inputs, &now.inputs);
    if (&was.root, &was.paths, &was.stdin) == (&is.root, &is.paths, &is.stdin) {
        return Ok(());
    }
    let Some(file) = files.find(|file| !walk.may_have(file.as_ref())) else { return Ok(()) };
    let file = file.as_ref();
    let place = if was.stdin.as_deref() == Some(file) { "standard input" } else { &was.root };
    let difference =
        format!("it has results for {file} from {place}, which is not among these inputs");
    Err(FolderError::Different(out.into(), vec![difference]))
}

/// Whether resuming goes on from a finished run, and does not replace it. So a command can be
/// repeated until it succeeds without solving anything twice, and a total time can be added to.
pub(super) fn continues_finished(earlier: &Manifest, now: &Manifest) -> bool {
    let limits = [earlier, now].map(|run| run.settings.limits());
    earlier.program_version == now.program_version
        && earlier.settings.question() == now.settings.question()
        && (limits[0] == limits[1] || limits.iter().any(|it| it.total_time.is_some()))
}

/// Makes `now` a later invocation of the run `earlier`, which has these `rows`.
pub(super) fn continue_from(earlier: &Manifest, rows: &Recall, now: &mut Manifest) {
    now.started.clone_from(&earlier.started);
    now.totals.wall_seconds = earlier.totals.wall_seconds;
    if rows.files().next().is_some() {
        for &limits in earlier.earlier_limits.iter().chain([&earlier.settings.limits()]) {
            now.add_limits(limits);
        }
    }
}

/// Whether a row of an earlier invocation could get better within the limits of this one.
pub(super) fn is_worth_another_search(row: &Record, run: &Manifest) -> bool {
    let now = run.settings.limits();
    let has_more_memory = |earlier: &Limits| match (earlier.memory_limit, now.memory_limit) {
        (Some(was), Some(is)) => is > was,
        (was, is) => was != is,
    };
    // A search stops a little before its time is up, to give its memory back.
    let has_time = now.time_limit.is_none_or(|limit| row.time < Some(limit.mul_f64(0.8)));
    let has_nodes = now.node_limit.is_none_or(|limit| row.nodes < Some(limit));
    match row.status {
        Status::Solved if row.objective == Some(Objective::Any) => false,
        Status::Optimal | Status::Unsolvable => false,
        // Another program has had its say, unless a limit stopped it.
        Status::Solved | Status::Error if run.settings.program.is_some() => false,
        Status::Error => true,
        _ if row.is_checkpoint() => true,
        Status::MemoryLimit if now.total_time.is_none() => {
            run.earlier_limits.iter().any(has_more_memory)
        }
        _ => (now.total_time.is_some() || !run.earlier_limits.is_empty()) && has_time && has_nodes,
    }
}
