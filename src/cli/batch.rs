//! The options that `solve` and `optimize` share, and the batch that they ask for.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use super::{
    Failure,
    baseline::BaselineArgs,
    limits::Limits,
    params::{changes, parse_setting},
    run_args::RunArgs,
    run_target::RunTarget,
    values::parse_total_time,
};
use crate::{
    Objective,
    batch::Batch,
    run::{Manifest, Settings, snapshot::manifest_of},
};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct BatchArgs {
    #[command(flatten)]
    pub run: RunArgs,

    /// Spend all the time on the proof; no fallback to an unproven solution
    #[arg(long)]
    proven_only: bool,

    /// Leave a certificate for each proof and lower bound, which `verify --run` checks without the solver
    #[arg(long)]
    pub certify: bool,

    /// Carry over the answers of this run, and search only the other levels
    ///
    /// PATH, --objective, --require-push, --levels, --shard, --encoding, --symbols and --certify
    /// default to those of the run. The limits do not. With `optimize`, --proven-only or another objective, a
    /// solution that is not proven best is searched again, as the one to beat. The run may be
    /// unfinished, and the replaced reports that its folder keeps count too.
    #[arg(long, value_name = "RUN")]
    retry: Option<PathBuf>,

    #[command(flatten)]
    limits: Limits,

    /// For all levels together, such as 90m or 8h; -t then caps a level, and is none by default
    ///
    /// The levels are searched in passes with growing limits: first for an answer each, then to
    /// shorten and prove. The run ends on time and finished, or sooner if all is proven.
    #[arg(long, value_name = "TIME", value_parser = parse_total_time, help_heading = "Limits")]
    #[arg(conflicts_with_all = ["runs", "warmup"])]
    total_time: Option<Duration>,

    /// Change a parameter of the search; may be repeated. `sokobatch params` lists them
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting, help_heading = "Tuning")]
    set: Vec<(String, String)>,

    /// Write a line of JSON for each level searched: what solved it, and what each engine and rule did
    #[arg(long, value_name = "FILE", help_heading = "Tuning")]
    stats: Option<PathBuf>,

    #[command(flatten)]
    pub baseline: BaselineArgs,
}

impl BatchArgs {
    pub fn batch(&self, optimize: bool, target: &RunTarget) -> Result<Batch, Failure> {
        // The batch says what is wrong with a run that cannot be read.
        let retried = self.retry.as_deref().and_then(manifest_of);
        let unnamed = retried.as_ref().filter(|_| self.run.paths.is_empty());
        let paths = unnamed.map(|(run, manifest)| paths_of(run, manifest)).transpose()?;
        let mut earlier = retried.map_or_else(Settings::default, |(_, manifest)| manifest.settings);
        if optimize && earlier.objective == Objective::Any {
            earlier.objective = Objective::default();
        }

        let certify = self.certify || earlier.certify && target.folder().is_some();

        let mut batch = self.run.batch(target, self.limits.settings(), earlier);
        batch.paths = paths.unwrap_or(batch.paths);
        let settings = &mut batch.settings;
        settings.total_time = self.total_time;
        if self.total_time.is_some() && self.limits.time_limit.is_none() {
            settings.time_limit = None;
        }
        settings.optimize = optimize;
        settings.certify = certify;
        settings.proven_only = self.proven_only;
        settings.params = changes(&self.set)?;
        batch.retry.clone_from(&self.retry);
        batch.stats.clone_from(&self.stats);
        Ok(batch)
    }
}

/// Where the inputs of a run are now.
fn paths_of(run: &Path, manifest: &Manifest) -> Result<Vec<PathBuf>, Failure> {
    if let Some(name) = &manifest.inputs.stdin {
        return Err(Failure::new(format!(
            "{} read standard input: name its paths again, with - for the content of {}",
            run.display(),
            manifest.locate(run, name).display()
        )));
    }
    if let Some(name) = manifest.inputs.pipes.first() {
        return Err(Failure::new(format!(
            "{} read the pipe {name}: name its paths again, with that for the content of {}",
            run.display(),
            manifest.locate(run, name).display()
        )));
    }
    Ok(manifest.inputs.paths.iter().map(|name| manifest.locate(run, name)).collect())
}
