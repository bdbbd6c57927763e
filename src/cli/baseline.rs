//! `--baseline`: checks a run against an earlier one as soon as it is made.

use std::path::{Path, PathBuf};

use sokobatch::compare::{Comparison, Results, Rules};

use super::{
    Failure,
    compare::{FEW_ROWS, print},
    gates::Gates,
};

/// The options of `solve` that check its run against an earlier one.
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
    /// Reads the old run into memory. Call it before solving: the new run may replace the old.
    pub fn load(&self) -> Result<Option<Baseline>, Failure> {
        let gates = &self.gates;
        match &self.baseline {
            Some(path) => Ok(Some(Baseline { old: gates.load(path)?, rules: gates.rules() })),
            None if gates.any_given() => Err(Failure::new(
                "--max-node-growth, --max-slowdown and --min-time need --baseline",
            )),
            None => Ok(None),
        }
    }
}

/// The run that `solve` is to be checked against.
pub struct Baseline {
    old: Results,
    rules: Rules,
}

impl Baseline {
    /// Compares a finished run, and says whether it passed. If `quiet`, only a failure is printed.
    pub fn check(&self, folder: &Path, quiet: bool) -> Result<bool, Failure> {
        let new = Results::load(folder)?;
        let comparison = Comparison::new(&self.old, &new, &self.rules);
        if !(quiet && comparison.passed()) {
            print(&comparison, FEW_ROWS)?;
        }
        Ok(comparison.passed())
    }
}
