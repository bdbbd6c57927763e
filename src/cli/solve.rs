//! `sokobatch solve`.

use std::path::PathBuf;

use sokobatch::{
    Objective,
    batch::{Batch, BatchError, IfUnfinished},
    internal::{for_terminal, units},
    run::{FolderError, LevelList},
};

use super::{
    Exit, Failure,
    baseline::BaselineArgs,
    limits::Limits,
    output::{WARN, say},
    progress::Bar,
    report::HtmlArgs,
    resume::resume_command,
    signals::Signals,
    summary,
    values::objective_parser,
};

const EXAMPLES: &str = "\
Examples:
  sokobatch solve                                The folder levels, into results/latest
  sokobatch solve pack.xsb --levels 1-10 -t 1m   Ten levels, a minute for each
  sokobatch solve packs -o night --resume        Start a run, or continue it
  zcat pack.xsb.gz | sokobatch solve -           A pack from standard input";

/// Solve files and folders of levels into a run folder
///
/// The run folder gets report.csv with a row for each level, run.json with the settings and totals,
/// and answers/ with a judge-format file for each answered level.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Level files and folders; - is standard input
    #[arg(value_name = "PATH", default_value = "levels")]
    paths: Vec<PathBuf>,

    /// The run folder; a finished run in it is replaced
    #[arg(short, long, value_name = "DIR", default_value = "results/latest")]
    out: PathBuf,

    /// What to minimise; of two measures, the second breaks ties
    #[arg(long, default_value_t, value_parser = objective_parser())]
    objective: Objective,

    /// Spend all the time on the proof; no fallback to an unproven solution
    #[arg(long)]
    proven_only: bool,

    /// For a level that starts solved, find the best solution with at least one push
    #[arg(long)]
    require_push: bool,

    /// Level numbers within each file: 1-10,42,100- [default: all]
    #[arg(long, value_name = "LIST")]
    levels: Option<LevelList>,

    /// Continue the run in the run folder, solving only what it lacks
    #[arg(long, conflicts_with = "force")]
    resume: bool,

    /// Discard an unfinished run in the run folder
    #[arg(long)]
    force: bool,

    /// The report only, no file per level
    #[arg(long)]
    no_answers: bool,

    /// No progress bar or summary
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    html: HtmlArgs,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    baseline: BaselineArgs,
}

impl Args {
    fn batch(&self) -> Batch {
        let mut batch = Batch::new(&self.paths, &self.out);
        batch.settings = self.limits.settings();
        batch.settings.objective = self.objective;
        batch.settings.proven_only = self.proven_only;
        batch.settings.require_push = self.require_push;
        batch.settings.levels.clone_from(&self.levels);
        batch.settings.no_answers = self.no_answers;
        batch.if_unfinished = match (self.resume, self.force) {
            (true, _) => IfUnfinished::Resume,
            (_, true) => IfUnfinished::Discard,
            _ => IfUnfinished::Refuse,
        };
        batch.other_files.extend(self.html.html.then(|| "report.html".into()));
        batch
    }
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    // The baseline may be the very run that is about to be replaced.
    let baseline = args.baseline.load()?;
    let mut batch = args.batch();
    let signals = Signals::catch()?;
    batch.cancel = signals.cancel();
    let result = match if args.quiet { None } else { Bar::new() } {
        Some(mut bar) => batch.run_with_progress(|progress| bar.show(progress)),
        None => batch.run(),
    };
    let interrupted = Exit::Signal(signals.received());
    drop(signals);

    let summary = match result {
        Ok(summary) => summary,
        Err(BatchError::Folder(FolderError::Cancelled)) => {
            say!("{WARN}Interrupted{WARN:#} before the first level.");
            return Ok(interrupted);
        }
        Err(error) => return Err(explain(error, &args)),
    };
    summary::print_problems(&summary);
    let totals = &summary.manifest.totals;
    if !summary.manifest.finished {
        let done = units::levels(totals.levels);
        say!("{WARN}Interrupted{WARN:#} with {done} done and saved. To continue:");
        say!("  {}", for_terminal(&resume_command()));
        return Ok(interrupted);
    }
    let html = args.html.write(&args.out);
    if !args.quiet {
        summary::print(&summary, &args.out, html.as_ref().ok().and_then(Option::as_deref));
    }
    html?;
    Ok(Exit::good_if(match baseline {
        Some(baseline) => baseline.check(&args.out, args.quiet)?,
        None => totals.answered() == totals.levels,
    }))
}

fn explain(error: BatchError, args: &Args) -> Failure {
    Failure::new(match &error {
        BatchError::NoLevels(skipped) => {
            let paths: Vec<_> = args.paths.iter().map(|path| path.to_string_lossy()).collect();
            let chosen = args.levels.as_ref().map(|list| format!(" with --levels {list}"));
            let skipped = match summary::skipped(skipped) {
                none if none.is_empty() => none,
                some => format!(" (skipped {some})"),
            };
            format!("{error} in {}{}{skipped}", paths.join(", "), chosen.unwrap_or_default())
        }
        BatchError::Stopped(_) => {
            format!("{error}\nOnce that is mended, continue with:\n  {}", resume_command())
        }
        _ => error.to_string(),
    })
}
