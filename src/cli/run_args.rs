//! The options of every command that makes a run from levels.

use std::path::PathBuf;

use clap::value_parser;

use super::{
    Failure, dialect::DialectArgs, report::HtmlArgs, run_target::RunTarget,
    values::objective_parser,
};
use crate::{
    Objective,
    batch::{Batch, IfUnfinished},
    run::{LevelList, Settings, Shard},
};

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct RunArgs {
    /// Level files and folders; - is standard input [default: levels]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// The run folder; a finished run in it is replaced. - prints the report and keeps nothing
    #[arg(short, long, value_name = "DIR", default_value = "results/latest")]
    out: PathBuf,

    /// What to minimise; of two measures, the second breaks ties [default: moves]
    #[arg(long, value_parser = objective_parser())]
    objective: Option<Objective>,

    /// For a level that starts solved, a solution must have at least one push
    #[arg(long)]
    require_push: bool,

    /// Level numbers within each file: 1-10,42,100- [default: all]
    #[arg(long, value_name = "LIST")]
    levels: Option<LevelList>,

    #[command(flatten)]
    dialect: DialectArgs,

    /// The K-th of N equal parts of the levels, from 1; `merge` joins them [default: 1/1]
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,

    /// Solve each level so many times, and report the median time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=10_000))]
    pub runs: u64,

    /// Before that, solve it so many times without timing it
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u64).range(..=10_000))]
    warmup: u64,

    /// Continue the run in the run folder, solving only what it lacks; the limits may differ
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
    pub quiet: bool,

    #[command(flatten)]
    pub html: HtmlArgs,
}

impl RunArgs {
    /// `others` are the command's own options that need a folder, and whether each is given.
    pub fn target(&self, others: &[(&str, bool)]) -> Result<RunTarget, Failure> {
        let own = [("--html", self.html.html), ("--resume", self.resume)];
        RunTarget::new(&self.out, &[&own, others].concat())
    }

    /// A batch with these `limits`. What is not given is as in the `earlier` settings.
    pub fn batch(&self, target: &RunTarget, limits: Settings, earlier: Settings) -> Batch {
        let paths = if self.paths.is_empty() { vec!["levels".into()] } else { self.paths.clone() };
        let mut batch = Batch::new(paths, target.path());
        let dialect = self.dialect.or_those_of(&earlier);
        let settings = &mut batch.settings;
        *settings = limits;
        settings.objective = self.objective.unwrap_or(earlier.objective);
        settings.require_push = self.require_push || earlier.require_push;
        settings.levels = self.levels.clone().or(earlier.levels);
        settings.shard = self.shard.unwrap_or(earlier.shard);
        (settings.encoding, settings.symbols) = (dialect.encoding, dialect.symbols);
        (settings.runs, settings.warmup) = (self.runs, self.warmup);
        settings.no_answers = self.no_answers || target.folder().is_none();
        batch.if_unfinished = match (self.resume, self.force) {
            (true, _) => IfUnfinished::Resume,
            (_, true) => IfUnfinished::Discard,
            _ => IfUnfinished::Refuse,
        };
        batch.other_files = self.html.files();
        batch
    }
}
