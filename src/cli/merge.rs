//! `sokobatch merge`.

use std::path::PathBuf;

use super::{
    Exit, Failure,
    baseline::BaselineArgs,
    output::{WARN, say},
    report::HtmlArgs,
    resume::quoted,
    run_target::RunTarget,
    signals::Signals,
    summary,
};
use crate::{
    format::text::for_terminal,
    merge::{Merge, MergeError},
    run::FolderError,
    units,
};

const EXAMPLES: &str = "\
Examples:
  sokobatch merge parts/* --out night             Join the shards of a run
  sokobatch merge parts/* --out night --partial   Join what there is, and then
  sokobatch solve packs -o night --resume         solve the rest on this machine";

/// Join the shards of a run into the run folder that one machine would have written
///
/// It refuses, and names, shards that are missing, unfinished or there twice, and shards with other
/// settings or levels than the rest. It needs only report.csv and run.json of a finished shard.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The run folders of the shards, in any order
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,

    /// The run folder to write; a finished run or a partial merge in it is replaced. - prints the report
    #[arg(short, long, value_name = "DIR")]
    out: PathBuf,

    /// If shards are missing or unfinished, merge what there is into a run that --resume completes
    #[arg(long)]
    partial: bool,

    /// Discard an unfinished run in the run folder, or a finished one for a partial merge
    #[arg(long)]
    force: bool,

    /// No summary
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    html: HtmlArgs,

    #[command(flatten)]
    baseline: BaselineArgs,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let Args { runs, out, partial, force, quiet, html, baseline } = args;
    let needs_folder =
        [("--html", html.html), ("--baseline", baseline.is_given()), ("--partial", partial)];
    let target = RunTarget::new(&out, &needs_folder)?;
    let (out, baseline) = (target.path().to_owned(), baseline.load(&[])?);
    let signals = Signals::catch()?;
    let (other_files, cancel) = (html.files(), signals.cancel());
    let merged = match (Merge { runs, out: out.clone(), partial, force, other_files, cancel }).run()
    {
        Err(MergeError::Folder(FolderError::Cancelled)) => {
            say!("{WARN}Interrupted.{WARN:#} The shards are unchanged: merge them again.");
            return Ok(Exit::Signal(signals.received()));
        }
        result => result?,
    };
    drop(signals);
    target.deliver()?;

    for gap in &merged.gaps {
        say!("{WARN}warning:{WARN:#} {}", for_terminal(&gap.to_string()));
    }
    let (manifest, html) = (&merged.manifest, html.write(&out));
    if quiet {
        summary::print_losses(&merged.losses, &out);
    } else {
        let html = html.as_ref().ok().and_then(Option::as_deref);
        summary::print_merge(manifest, merged.shards, &merged.losses, target.folder(), html);
    }
    html?;
    if manifest.finished {
        return baseline.judge(&out, &manifest.totals, quiet);
    }
    let lacking = merged.expected.map(|all| all.saturating_sub(manifest.totals.levels));
    let lacking = lacking.map(|levels| format!(", with {} to go", units::levels(levels)));
    say!(
        "{WARN}The run is unfinished{WARN:#}{}. To complete it, repeat the shards' command \
         without --shard, and with -o {} --resume",
        lacking.unwrap_or_default(),
        for_terminal(&quoted(&out.to_string_lossy()))
    );
    Ok(Exit::Findings)
}
