//! `sokobatch bench`.

use std::{ffi::OsString, io, num::NonZeroUsize, time::Duration};

use super::{
    Exit, Failure,
    baseline::BaselineArgs,
    conduct::conduct,
    run_args::RunArgs,
    values::{parse_duration, parse_jobs, parse_size},
};
use crate::{
    bench,
    run::{Settings, program::Program},
};

/// The argument with which we start ourselves to watch over one run of a program.
pub const KEEPER: &str = "--keep-a-program";

const EXAMPLES: &str = "\
Examples:
  sokobatch bench pack.xsb -c \"./solver --fast\"               The level on standard input
  sokobatch bench pack.xsb -c \"./solver {level} -o {answer}\"  Files in place of streams
  sokobatch bench tests --input judge --prove -c ./ann        Mark a student's program
  sokobatch bench pack.xsb -c ./solver --baseline before      Check a change to a solver

This is no sandbox: the program can do whatever you can.";

/// Run another solver on each level, check its answers, and write a run folder
///
/// The program runs without a shell, in a fresh folder for each level. Its answer is LURD, a .sok
/// pack or a judge answer, among any other output. Every solution is replayed, and NINCS counts only
/// if our solver proves it.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("objective", |option| {
    option.help("What the program minimises, for --prove and for comparisons [default: moves]")
}))]
pub struct Args {
    /// The program and its arguments, quoted as for a shell
    ///
    /// {level} is the level's file; without it, the level comes on standard input. {answer} is the
    /// file to answer in, and {here} the current folder.
    #[arg(short, long, value_name = "WORDS")]
    command: String,

    /// How the level is written
    #[arg(long, value_name = "FORMAT", default_value = "xsb", value_parser = ["xsb", "judge"])]
    input: String,

    /// The file that the program answers in, within its folder [default: standard output]
    #[arg(long, value_name = "NAME")]
    answer_file: Option<String>,

    /// Have our solver say whether each solution is the best
    #[arg(long)]
    prove: bool,

    #[command(flatten)]
    run: RunArgs,

    /// Programs at a time [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, help_heading = "Limits")]
    jobs: Option<NonZeroUsize>,

    /// Wall-clock time per level: 10, 0.5, 500ms, 2m; 0 for none
    #[arg(short, long, value_name = "TIME", value_parser = parse_duration, default_value = "10s")]
    #[arg(help_heading = "Limits")]
    time_limit: Duration,

    /// Per level, for all its processes together: 512M, 4GiB [default: an equal share of half the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Limits")]
    memory_limit: Option<u64>,

    /// Our solver's time per level, for --prove and to check a NINCS; 0 for no limit
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "10s")]
    #[arg(help_heading = "Limits")]
    prove_time: Duration,

    #[command(flatten)]
    baseline: BaselineArgs,
}

pub fn run(args: Args, typed: &[OsString], this_program: &[OsString]) -> Result<Exit, Failure> {
    let limit = |time: Duration| Some(time).filter(|time| !time.is_zero());
    let target = args.run.target(&[("--baseline", args.baseline.is_given())])?;
    let mut limits = Settings::default();
    (limits.jobs, limits.memory_limit) = (args.jobs, args.memory_limit);
    limits.time_limit = limit(args.time_limit);
    let mut batch = args.run.batch(&target, limits, Settings::default());
    let program = Program {
        command: args.command,
        judge_input: args.input == "judge",
        answer_file: args.answer_file,
        prove: args.prove,
        prove_time: limit(args.prove_time),
    };
    let keeper = [this_program, &[KEEPER.into()]].concat();
    bench::substitute(&mut batch, program, keeper)?;
    conduct(batch, &args.run, &args.baseline, &target, typed)
}

pub fn keep() -> Result<Exit, Failure> {
    bench::keeper::keep(io::stdin(), io::stdout().lock())?;
    Ok(Exit::Good)
}
