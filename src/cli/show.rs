//! `sokobatch show`.

use std::{
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use sokobatch::{
    Limit, Objective, Options, Solution, Verdict,
    format::{Encoding, Entry, Reader},
    internal::{Budget, best_stored, for_terminal},
    run::LevelList,
    solve,
};

use super::{
    Exit, Failure, draw,
    limits::Limits,
    output::{BAD, BOLD, GOOD, WARN, stdout},
    values::{objective_parser, parse_duration},
};

const EXAMPLES: &str = "\
Examples:
  sokobatch show pack.xsb --levels 7           Draw a level and a shortest solution
  sokobatch show pack.xsb --levels 7 --play    Watch it being solved
  sokobatch show pack.sok --stored --play      Watch the solutions stored in a pack";

/// Draw levels and their solutions in the terminal
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A level file; - is standard input
    file: PathBuf,

    /// Level numbers within the file: 1-10,42,100- [default: all]
    #[arg(long, value_name = "LIST")]
    levels: Option<LevelList>,

    /// The encoding of the file, such as windows-1250 [default: told by content]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// Animate the solution; unless the output is a terminal, print each position
    #[arg(long)]
    play: bool,

    /// The time for each step of --play
    #[arg(long, value_name = "TIME", default_value = "150ms", value_parser = parse_duration)]
    delay: Duration,

    /// Show the best solution stored in the file, and do not solve
    #[arg(long)]
    stored: bool,

    /// What to minimise; of two measures, the second breaks ties
    #[arg(long, default_value_t, value_parser = objective_parser())]
    objective: Objective,

    /// For a level that starts solved, find the best solution with at least one push
    #[arg(long)]
    require_push: bool,

    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let mut settings = args.limits.settings();
    (settings.objective, settings.require_push) = (args.objective, args.require_push);
    let options = Budget::new(&settings, 0)?.options_alone(&settings);

    let name = args.file.display();
    let reader = if name.to_string() == "-" {
        Reader::with_encoding(io::stdin(), args.encoding)
    } else {
        Reader::open_with_encoding(&args.file, args.encoding)
    };
    let (mut out, mut exit, mut count) = (stdout(), None, 0);
    for entry in reader {
        let entry = entry.map_err(|error| Failure::new(format!("{name}: {error}")))?;
        count = entry.number;
        if args.levels.as_ref().is_none_or(|levels| levels.contains(count)) {
            if exit.is_some() {
                writeln!(out)?;
            }
            exit = exit.max(Some(Exit::good_if(show(&mut out, &entry, &args, &options)?)));
            out.flush()?;
        }
        if args.levels.as_ref().is_some_and(|levels| levels.last() <= count) {
            break;
        }
    }
    exit.ok_or_else(|| Failure::new(format!("{name} has no such level: its last is {count}")))
}

/// Shows one level, and returns whether it has an answer.
fn show(out: &mut impl Write, entry: &Entry, args: &Args, options: &Options) -> io::Result<bool> {
    let title = if entry.title.is_empty() { String::new() } else { format!(": {}", entry.title) };
    writeln!(out, "{BOLD}; Level {}{}{BOLD:#}", entry.number, for_terminal(&title))?;
    if let Some(warning) = &entry.warning {
        writeln!(out, "{WARN}:: {}{WARN:#}", for_terminal(warning))?;
    }
    let level = match &entry.level {
        Ok(level) => level,
        Err(error) => {
            writeln!(out, "{BAD}Invalid:{BAD:#} {}", for_terminal(&error.to_string()))?;
            return Ok(false);
        }
    };
    if !args.play {
        // The board is there to look at while the search runs.
        draw::board(out, level)?;
        out.flush()?;
    }

    let known_solution =
        best_stored(level, &entry.solutions, args.objective, args.require_push).ok();
    let verdict = match args.stored {
        true => known_solution.map(Verdict::Solved),
        false => {
            let mut options = options.clone();
            options.known_solution = known_solution;
            Some(solve(level, &options).verdict)
        }
    };
    let solution = match &verdict {
        Some(Verdict::Optimal(solution) | Verdict::Solved(solution)) => Some(solution),
        _ => None,
    };
    match solution {
        _ if !args.play => {}
        Some(solution) => draw::play(out, level, solution, args.delay)?,
        None => draw::board(out, level)?,
    }
    writeln!(out, "{}", describe(verdict.as_ref(), entry, args.objective))?;
    for steps in solution.iter().flat_map(|solution| solution.steps().chunks(72)) {
        writeln!(out, "{}", steps.iter().map(|step| step.letter()).collect::<String>())?;
    }
    Ok(solution.is_some() || matches!(verdict, Some(Verdict::Unsolvable(_))))
}

fn describe(verdict: Option<&Verdict>, entry: &Entry, objective: Objective) -> String {
    let length = |it: &Solution| format!("moves {}, pushes {}", it.moves(), it.pushes());
    let gave_up = |option| format!("{WARN}Gave up:{WARN:#} raise {option} to search further");
    match verdict {
        Some(Verdict::Optimal(solution)) => {
            format!("{GOOD}Solution:{GOOD:#} {}; optimal for {objective}", length(solution))
        }
        Some(Verdict::Solved(solution)) => {
            format!("{GOOD}Solution:{GOOD:#} {}; not proven best", length(solution))
        }
        Some(Verdict::Unsolvable(proof)) => format!("{WARN}Unsolvable:{WARN:#} {proof}"),
        Some(Verdict::GaveUp(Limit::Time)) => gave_up("--time-limit"),
        Some(Verdict::GaveUp(Limit::Nodes)) => gave_up("--node-limit"),
        Some(Verdict::GaveUp(_)) => gave_up("--memory-limit"),
        Some(_) => format!("{BAD}Error:{BAD:#} the search failed, which is a fault in sokobatch"),
        None if entry.solutions.is_empty() => format!("{WARN}Stored:{WARN:#} nothing"),
        None => format!("{BAD}Stored:{BAD:#} moves that fail; `sokobatch verify` says where"),
    }
}
