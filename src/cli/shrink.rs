//! `sokobatch shrink`.

use std::{ffi::OsString, io::Write, iter, path::PathBuf};

use clap::ValueEnum;
use rayon::prelude::*;

use super::{
    Exit, Failure,
    destination::{self, Destination},
    level_args::{LevelArgs, inputs},
    output::{BAD, BOLD, WARN, say},
    program_args::{ProgramArgs, keeper},
    signals::Signals,
    values::{objective_parser, parse_count},
};
use crate::{
    Level, Objective, Options,
    bench::{
        Subject,
        shrink::{self, Finding},
    },
    budget::Budget,
    format::{text::for_terminal, write_judge, write_sok},
    run::Settings,
    units,
};

const EXAMPLES: &str = "\
Examples:
  sokobatch shrink pack.xsb --levels 17 -c ./solver       A level on which the solver fails
  sokobatch generate | sokobatch shrink - -c ./solver     Hunt for such a level
  sokobatch shrink tests --contest -c ./ann -o small.in   A small test for a student

This is no sandbox: the program can do whatever you can.

Exit status:
  1  The program fails on a level, or a limit has left one undecided";

/// Find a level on which a program fails, and make it as small as it gets
///
/// The program is run as by `bench --prove`. Boxes, floor, rows and columns are taken away for as long
/// as it is wrong, crashes or misses the best solution in the same way.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The program and its arguments, as for `bench`
    #[arg(short, long, value_name = "WORDS")]
    command: String,

    #[command(flatten)]
    levels: LevelArgs,

    /// What the program minimises; with any, no solution is too long
    #[arg(long, value_parser = objective_parser(), default_value = "moves")]
    objective: Objective,

    /// Stop after so many levels that fail
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_count)]
    count: u64,

    /// The file to write [default: standard output]
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,

    /// What to write [default: by the extension of --out; else sok]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// No messages but errors
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    program: ProgramArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    /// A pack, with what goes wrong and our solution
    #[value(alias = "xsb")]
    Sok,
    /// The smallest level as a judge input
    #[value(alias = "in")]
    Judge,
}

pub fn run(args: Args, this_program: &[OsString]) -> Result<Exit, Failure> {
    let (walk, out) = (args.levels.walk()?, destination::file(args.out.as_deref()));
    destination::check_not_among(out, &inputs(&walk))?;
    let format = destination::format(args.format, out, Format::Sok)?;
    let mut destination = Destination::open(out)?;
    let settings = Settings { objective: args.objective, ..args.program.settings() };
    let subject =
        Subject::new(args.program.program(&args.command, true), keeper(this_program), &settings)?;
    let budget = Budget::new(&Settings { memory_limit: None, ..settings.clone() }, 0)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(budget.workers).build()?;
    let signals = Signals::catch()?;
    let options = Options { cancel: signals.cancel(), ..budget.options(&settings) };

    let mut entries = walk.entries(args.levels.levels.as_ref()).map(|(file, entry)| {
        let place = units::place((&file.name, entry.as_ref().ok().map(|it| it.number)));
        let level = entry
            .map_err(|why| why.to_string())
            .and_then(|it| it.level.map_err(|why| why.to_string()));
        (place, level)
    });
    let examine = |(place, level): (String, Result<Level, String>)| {
        (place, level.map_or_else(Finding::Undecided, |level| subject.examine(&level, &options)))
    };
    let findings = iter::from_fn(|| {
        let some = Vec::from_iter(entries.by_ref().take(budget.workers));
        (!some.is_empty())
            .then(|| pool.install(|| some.into_par_iter().map(examine).collect::<Vec<_>>()))
    });

    let ([mut passed, mut undecided, mut failed], mut smallest) =
        ([0; 3], Vec::<(_, shrink::Failure)>::new());
    for (place, finding) in findings.flatten().take_while(|_| !options.cancel.is_cancelled()) {
        match finding {
            Finding::Passed => passed += 1,
            Finding::Undecided(why) => {
                undecided += 1;
                say!("{WARN}undecided:{WARN:#} {}", for_terminal(&format!("{place}: {why}")));
            }
            Finding::Failed(failure) => {
                failed += 1;
                let failure = pool
                    .install(|| shrink_aloud(&subject, (&place, *failure), &options, args.quiet));
                if smallest.iter().all(|(_, other)| other.level != failure.level) {
                    smallest.push((format!("Shrunk from {place}"), failure));
                }
            }
        }
        if failed == args.count {
            break;
        }
    }
    let signal = signals.received();
    drop(signals);

    smallest.sort_by_key(|(_, it)| (it.level.boxes(), it.level.tiles().len()));
    smallest.truncate(if format == Format::Judge { 1 } else { usize::MAX });
    for (title, shrink::Failure { level, solution, message, .. }) in &smallest {
        let text = match format {
            Format::Sok => write_sok(level, title, &[("Failure", message)], solution.as_ref()),
            Format::Judge => write_judge(level),
        };
        destination.out.write_all(text.as_bytes())?;
    }
    if !smallest.is_empty() {
        destination.finish()?;
    } else if passed + undecided == 0 && signal == 0 {
        return Err(args.levels.lack());
    } else if !args.quiet {
        say!(
            "The program is right on {} of {}.",
            units::count(passed),
            units::levels(passed + undecided)
        );
    }
    Ok(if signal > 0 { Exit::Signal(signal) } else { Exit::good_if(failed + undecided == 0) })
}

fn shrink_aloud(
    subject: &Subject,
    (place, failure): (&str, shrink::Failure),
    options: &Options,
    quiet: bool,
) -> shrink::Failure {
    let size = |level: &Level| {
        format!(
            "{} on {}×{}",
            units::counted(level.boxes(), ("box", "boxes")),
            level.width(),
            level.height()
        )
    };
    let before = size(&failure.level);
    if !quiet {
        say!("{BAD}failed:{BAD:#} {}", for_terminal(&format!("{place}: {}", failure.message)));
    }
    let failure = subject.shrink(failure, options);
    if !quiet {
        say!("{BOLD}Shrunk{BOLD:#} from {before} to {}", size(&failure.level));
    }
    failure
}
