//! `--baseline`: checks a run against an earlier one as soon as it is made.

use std::path::{Path, PathBuf};

use super::{
    Exit, Failure,
    compare::{FEW_ROWS, print},
    gates::Gates,
};
use crate::{
    compare::{Comparison, Results},
    run::{REPORT_FILE, Totals, snapshot::is_unfinished},
};

/// The options that check a new run against an earlier one.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Regression check", about = None, long_about = None)]
pub struct BaselineArgs {
    /// Compare with this run folder or report, and exit with 1 only on a regression
    #[arg(long, value_name = "OLD")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    gates: Gates,
}

impl BaselineArgs {
    pub fn is_given(&self) -> bool {
        self.baseline.is_some()
    }

    /// Reads the old run into memory. Call it before solving: the new run may replace the old.
    /// `inputs` are the level files to replay its solutions on, if it is a report by itself.
    pub fn load(&self, inputs: &[PathBuf]) -> Result<Baseline<'_>, Failure> {
        let gates = &self.gates;
        if self.baseline.is_none() && gates.any_given() {
            let options = "--max-node-growth, --max-slowdown, --max-cpu-slowdown and --min-time";
            return Err(Failure::new(format!("{options} need --baseline")));
        }
        // A run that is being resumed is held to the finished one in its folder, and not to itself.
        let finished = |path: &PathBuf| match is_unfinished(path) {
            true => path.join(REPORT_FILE),
            false => path.clone(),
        };
        let load = |path: PathBuf| {
            // A run folder knows its own level files, which may be others.
            let inputs = if path.is_dir() { &[] } else { inputs };
            gates.admit_baseline(&path, Results::load_among(&path, None, &[], inputs)?)
        };
        let old = self.baseline.as_ref().map(finished).map(load).transpose()?;
        Ok(Baseline { old, gates })
    }

    /// Holds one run folder to another.
    pub fn compare(&self, old: &Path, new: &Path, quiet: bool) -> Result<Exit, Failure> {
        check(&self.gates.admit(old, Results::load(old)?)?, new, &self.gates, quiet)
    }
}

/// What a new run is held to.
pub struct Baseline<'a> {
    /// Without one, every level must have a right answer.
    old: Option<Results>,
    gates: &'a Gates,
}

impl Baseline<'_> {
    /// The exit status for a finished run.
    pub fn judge(&self, folder: &Path, totals: &Totals, quiet: bool) -> Result<Exit, Failure> {
        match &self.old {
            Some(old) => check(old, folder, self.gates, quiet),
            None => Ok(Exit::good_if(totals.is_all_right())),
        }
    }
}

/// If `quiet`, the comparison is printed only if it fails.
fn check(old: &Results, folder: &Path, gates: &Gates, quiet: bool) -> Result<Exit, Failure> {
    let new = Results::load(folder)?;
    let refusal = gates.check(folder, &new);
    let comparison = Comparison::new(old, &new, &gates.rules([old, &new]));
    if !(quiet && comparison.passed()) {
        print(&comparison, FEW_ROWS)?;
    }
    if comparison.passed() { refusal.map(|()| Exit::Good) } else { Ok(Exit::Findings) }
}
