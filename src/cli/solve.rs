//! `sokobatch solve` and `sokobatch optimize`.

use std::ffi::OsString;

use super::{Exit, Failure, batch::BatchArgs, conduct::conduct};

const SOLVE_EXAMPLES: &str = "\
Examples:
  sokobatch solve                                The folder levels, into results/latest
  sokobatch solve pack.xsb --levels 1-10 -t 1m   Ten levels, a minute for each
  sokobatch solve pack.xsb --objective any       The most levels, however long the solutions
  sokobatch solve packs --total-time 8h          As much as can be done in a night
  sokobatch solve packs -o night --resume        Start a run, or continue it
  sokobatch solve --retry night -o night -t 10m  More time for the levels without an answer
  sokobatch solve packs --shard 2/8 -o parts/2   One machine's part of a run
  sokobatch solve packs.zip -o -                 An archive, with the report on standard output
  sokobatch solve a.txt --symbols box=X,goal=O   Boards in other symbols";

const OPTIMIZE_EXAMPLES: &str = "\
Examples:
  sokobatch optimize pack.sok -t 1m                      Fewer moves, a minute for each level
  sokobatch optimize pack.sok --objective pushes-moves   Fewer pushes, then fewer moves
  sokobatch optimize --retry results/latest              Shorten the unproven solutions of a run
  sokobatch report results/latest -o shorter.sok         Afterwards: the results as a pack";

/// Solve files and folders of levels into a run folder
///
/// The run folder gets report.csv with a row for each level, run.json with the settings and totals,
/// and answers/ with a judge-format file for each answered level.
#[derive(Debug, clap::Args)]
#[command(after_help = SOLVE_EXAMPLES)]
pub struct SolveArgs {
    #[command(flatten)]
    batch: BatchArgs,
}

/// Shorten the solutions stored in level files, into a run folder
///
/// Each search starts from the level's best stored solution and never returns a longer one. A level
/// without one that works is solved from scratch. The level files are not changed.
#[derive(Debug, clap::Args)]
#[command(after_help = OPTIMIZE_EXAMPLES)]
#[command(mut_arg("proven_only", |option| {
    option.help("Spend all the time on the proof; without one, the stored solution stands")
}))]
pub struct OptimizeArgs {
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn solve(args: SolveArgs, typed: &[OsString]) -> Result<Exit, Failure> {
    run(&args.batch, false, typed)
}

pub fn optimize(args: OptimizeArgs, typed: &[OsString]) -> Result<Exit, Failure> {
    run(&args.batch, true, typed)
}

fn run(args: &BatchArgs, optimize: bool, typed: &[OsString]) -> Result<Exit, Failure> {
    let target = args
        .run
        .target(&[("--baseline", args.baseline.is_given()), ("--certify", args.certify)])?;
    conduct(args.batch(optimize, &target)?, &args.run, &args.baseline, &target, typed)
}
