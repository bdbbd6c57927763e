//! Sees a batch through: signals, progress, the summary and the exit status.

use std::ffi::OsString;

use super::{
    Exit, Failure,
    baseline::BaselineArgs,
    output::{WARN, say},
    progress::{Bar, LOG_GAPS, Log},
    resume::resume_command,
    run_args::RunArgs,
    run_target::RunTarget,
    signals::Signals,
    summary, unfinished,
};
use crate::{
    batch::{Batch, BatchError, Summary},
    format::text::for_terminal,
    run::FolderError,
    units,
};

/// `typed` is the command line, from which the one to resume with is made.
pub fn conduct(
    batch: Batch,
    args: &RunArgs,
    baseline: &BaselineArgs,
    target: &RunTarget,
    typed: &[OsString],
) -> Result<Exit, Failure> {
    // The baseline may be the very run that is about to be replaced.
    let baseline = baseline.load(&batch.paths)?;
    let summary = match make(batch, args, target, typed)? {
        Ok(summary) => summary,
        Err(interrupted) => return Ok(interrupted),
    };
    let html = args.html.write(target.path());
    if args.quiet {
        summary::print_losses(&summary.losses, target.path());
    } else {
        summary::print(&summary, target.folder(), html.as_ref().ok().and_then(Option::as_deref));
    }
    html?;
    baseline.judge(target.path(), &summary.manifest.totals, args.quiet)
}

/// Runs a batch, and names its problems. The inner error is the exit of one that was interrupted.
pub fn make(
    mut batch: Batch,
    args: &RunArgs,
    target: &RunTarget,
    typed: &[OsString],
) -> Result<Result<Summary, Exit>, Failure> {
    let signals = Signals::catch()?;
    batch.cancel = signals.cancel();
    batch.retry.iter().filter(|_| !args.quiet).for_each(|run| unfinished::mention_retry(run));
    let result = if args.quiet {
        batch.run()
    } else if let Some(mut bar) = Bar::new(batch.settings.total_time) {
        batch.run_with_progress(|progress| bar.show(progress))
    } else {
        // Counting reads the levels a second time, which a short run need not pay for.
        batch.count_after = LOG_GAPS.0 / 2;
        let mut log = Log::new();
        batch.run_with_progress(|progress| log.show(progress))
    };
    let interrupted = Exit::Signal(signals.received());
    drop(signals);

    let summary = match result {
        Ok(summary) => summary,
        Err(BatchError::Folder(FolderError::Cancelled)) => {
            say!("{WARN}Interrupted{WARN:#} before the first level.");
            return Ok(Err(interrupted));
        }
        Err(error) => return Err(explain(error, &batch, typed)),
    };
    target.deliver()?;
    summary::print_problems(&summary);
    let totals = &summary.manifest.totals;
    if !summary.manifest.finished {
        let done = units::levels(totals.levels);
        if target.folder().is_none() {
            say!(
                "{WARN}Interrupted{WARN:#} with {done} done. To continue, name that report as --retry."
            );
            return Ok(Err(interrupted));
        }
        say!(
            "{WARN}Interrupted{WARN:#} with {done} done and saved, and the best so far of any others. To continue:"
        );
        say!("  {}", for_terminal(&resume_command(typed)));
        return Ok(Err(interrupted));
    }
    Ok(Ok(summary))
}

fn explain(error: BatchError, batch: &Batch, typed: &[OsString]) -> Failure {
    Failure::new(match &error {
        BatchError::NoLevels(skipped) => {
            let paths: Vec<_> = batch.paths.iter().map(|path| path.to_string_lossy()).collect();
            let chosen =
                batch.settings.levels.as_ref().map(|list| format!(" with --levels {list}"));
            let skipped = match summary::skipped(skipped) {
                none if none.is_empty() => none,
                some => format!(" (skipped {some})"),
            };
            format!("{error} in {}{}{skipped}", paths.join(", "), chosen.unwrap_or_default())
        }
        BatchError::Stopped(_) => {
            format!("{error}\nOnce that is mended, continue with:\n  {}", resume_command(typed))
        }
        _ => error.to_string(),
    })
}
