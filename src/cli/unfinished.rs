//! What a command says when the run that it reads has not finished.

use std::path::Path;

use super::output::{WARN, say};
use crate::{
    format::text::for_terminal,
    run::{REPORT_FILE, snapshot::is_unfinished},
};

/// Says so if `run` is the folder of a run that was stopped or is still going.
pub fn mention(run: &Path) {
    if !is_unfinished(run) {
        return;
    }
    let shown = |path: &Path| for_terminal(&path.to_string_lossy()).into_owned();
    let report = Some(run.join(REPORT_FILE)).filter(|report| report.exists());
    let before = report.map(|report| format!(" The run before it is {}.", shown(&report)));
    say!(
        "{WARN}note:{WARN:#} {} is unfinished: it was stopped or is still going, and these are its \
         rows so far.{}",
        shown(run),
        before.unwrap_or_default()
    );
}

/// Says so if the run to retry was stopped or is still going.
pub fn mention_retry(run: &Path) {
    if is_unfinished(run) {
        let run = run.to_string_lossy();
        say!(
            "{WARN}note:{WARN:#} {} is unfinished: taking its results so far.",
            for_terminal(&run)
        );
    }
}
