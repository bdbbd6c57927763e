//! `sokobatch bench`.

use std::{ffi::OsString, num::NonZeroUsize, path::Path};

use super::{
    Exit, Failure,
    baseline::BaselineArgs,
    conduct::{conduct, make},
    program_args::{ProgramArgs, keeper},
    run_args::RunArgs,
    run_target::RunTarget,
    summary::print_losses,
};
use crate::{
    batch::IfUnfinished,
    bench,
    run::{FolderError, program::Program, snapshot::is_unfinished},
};

const EXAMPLES: &str = "\
Examples:
  sokobatch bench pack.xsb -c \"./solver --fast\"               The level on standard input
  sokobatch bench pack.xsb -c \"./solver {level} -o {answer}\"  Files in place of streams
  sokobatch bench tests --contest -c ./ann -o class/ann       Mark a student's program
  sokobatch bench pack.xsb -c ./old -c ./new --runs 10        Check a change to a solver

This is no sandbox: the program can do whatever you can.";

/// Run another solver on each level, check its answers, and write a run folder
///
/// The program runs without a shell, in a fresh folder for each level. Its answer is LURD, a .sok
/// pack or a judge answer, among any other output. Every solution is replayed, and NINCS counts only
/// if our solver proves it.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("jobs", |option| {
    option.help("Programs at a time [default: one for each core; 1 with --runs or two commands]")
}))]
#[command(mut_arg("objective", |option| {
    option.help("What the program minimises, for --prove and for comparisons [default: moves]")
}))]
pub struct Args {
    /// The program and its arguments, quoted as for a shell
    ///
    /// {level} is the level's file; without it, the level comes on standard input. {answer} is the
    /// file to answer in, and {here} the current folder. Given twice, the two take turns on each level,
    /// their runs go to the folders old and new within --out, and they are compared.
    #[arg(short, long, value_name = "WORDS", required = true)]
    command: Vec<String>,

    /// Have our solver say whether each solution is the best
    #[arg(long)]
    prove: bool,

    /// Record the number that REGEX finds last in what the program prints; may be repeated
    ///
    /// The number is in the expression's first group, or else in its whole match. The one called nodes
    /// goes into that column, for --max-node-growth.
    #[arg(long, value_name = "NAME=REGEX")]
    metric: Vec<String>,

    #[command(flatten)]
    run: RunArgs,

    #[command(flatten)]
    program: ProgramArgs,

    #[command(flatten)]
    baseline: BaselineArgs,
}

pub fn run(args: Args, typed: &[OsString], this_program: &[OsString]) -> Result<Exit, Failure> {
    let target = args.run.target(&[
        ("--baseline", args.baseline.is_given()),
        ("a second --command", args.command.len() > 1),
    ])?;
    let mut limits = args.program.settings();
    if args.command.len() > 1 || args.run.runs > 1 {
        // Programs that run side by side disturb each other's times.
        limits.jobs = limits.jobs.or(NonZeroUsize::new(1));
    }
    let batch = |target| args.run.batch(target, limits.clone(), Default::default());
    let program = |command: &str, other: Option<&String>| Program {
        metrics: args.metric.clone(),
        in_turns_with: other.cloned(),
        ..args.program.program(command, args.prove)
    };
    let (old, new) = match &args.command[..] {
        [only] => {
            let mut batches = [batch(&target)];
            bench::substitute(&mut batches, vec![program(only, None)], &keeper(this_program))?;
            let [batch] = batches;
            return conduct(batch, &args.run, &args.baseline, &target, typed);
        }
        [old, new] if !args.baseline.is_given() => (old, new),
        [_, _] => {
            return Err(Failure::new(
                "the first of two commands is the baseline: leave out --baseline",
            ));
        }
        _ => {
            return Err(Failure::new(
                "at most two commands can take turns: run each alone, and rank them",
            ));
        }
    };
    let is_pipe = |path: &Path| path == "-" || path.exists() && !path.is_file() && !path.is_dir();
    if args.run.paths.iter().any(|path| is_pipe(path)) {
        return Err(Failure::new(
            "two commands need their levels in files, since a pipe can be read only once",
        ));
    }

    let targets = ["old", "new"].map(|name| RunTarget::Folder(target.path().join(name)));
    let mut batches = targets.each_ref().map(batch);
    let programs = vec![program(old, Some(new)), program(new, Some(old))];
    if batches[0].if_unfinished == IfUnfinished::Refuse && is_unfinished(&batches[1].out) {
        return Err(FolderError::Unfinished(batches[1].out.clone()).into());
    }
    let bench = bench::substitute(&mut batches, programs, &keeper(this_program))?;
    for (batch, target) in batches.iter().zip(&targets) {
        match make(batch.clone(), &args.run, target, typed)? {
            Ok(summary) => print_losses(&summary.losses, target.path()),
            Err(interrupted) => {
                bench.close();
                if batch.out == batches[0].out && is_unfinished(&batch.out) {
                    batches[1].run()?;
                }
                return Ok(interrupted);
            }
        }
        args.run.html.write(target.path())?;
    }
    args.baseline.compare(targets[0].path(), targets[1].path(), args.run.quiet)
}
