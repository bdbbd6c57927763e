//! The options of the commands that run another program.

use std::{ffi::OsString, io, num::NonZeroUsize, time::Duration};

use super::{
    Exit, Failure,
    values::{parse_duration, parse_jobs, parse_size},
};
use crate::{
    bench,
    run::{Settings, program::Program},
};

/// The argument with which we start ourselves to watch over one run of a program.
pub const KEEPER: &str = "--keep-a-program";

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ProgramArgs {
    /// How the level is written [default: xsb]
    #[arg(long, value_name = "FORMAT", value_parser = ["xsb", "judge"])]
    input: Option<String>,

    /// The file that the program answers in, within its folder [default: standard output]
    #[arg(long, value_name = "NAME")]
    answer_file: Option<String>,

    /// Mark as a contest would: judge inputs, the exact answer format, a clean exit, and only best solutions
    #[arg(long)]
    contest: bool,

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

    /// Our solver's time per level, to check that a solution is the best, or a NINCS; 0 for no limit
    #[arg(long, value_name = "TIME", value_parser = parse_duration, default_value = "10s")]
    #[arg(help_heading = "Limits")]
    prove_time: Duration,
}

fn limit(time: Duration) -> Option<Duration> {
    Some(time).filter(|time| !time.is_zero())
}

impl ProgramArgs {
    pub fn program(&self, command: &str, prove: bool) -> Program {
        Program {
            command: command.into(),
            judge_input: self.input.as_ref().map_or(self.contest, |it| it == "judge"),
            answer_file: self.answer_file.clone(),
            prove: prove || self.contest,
            prove_time: limit(self.prove_time),
            contest: self.contest,
            ..Program::default()
        }
    }

    /// The default settings, with these limits.
    pub fn settings(&self) -> Settings {
        let &Self { jobs, memory_limit, .. } = self;
        Settings { jobs, memory_limit, time_limit: limit(self.time_limit), ..Settings::default() }
    }
}

/// The command line of a keeper, given the words that start this program.
pub fn keeper(this_program: &[OsString]) -> Vec<OsString> {
    [this_program, &[KEEPER.into()]].concat()
}

pub fn keep() -> Result<Exit, Failure> {
    bench::keeper::keep(io::stdin(), io::stdout().lock())?;
    Ok(Exit::Good)
}
