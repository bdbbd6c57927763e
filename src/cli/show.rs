//! `sokobatch show`.

use std::{
    io::{self, Write},
    path::PathBuf,
    time::Duration,
};

use super::{
    Exit, Failure, draw,
    hint::{self, Moves, parse_moves},
    level_args::LevelArgs,
    limits::Limits,
    output::{BAD, BOLD, GOOD, WARN, say, stdout},
    picture,
    values::{objective_parser, parse_duration},
};
use crate::{
    Level, Limit, Objective, Options, Solution, Verdict,
    batch::stored::best_stored,
    budget::Budget,
    format::{Entry, ReadError, text::for_terminal},
    run::LevelList,
    solve,
};

const EXAMPLES: &str = "\
Examples:
  sokobatch show pack.xsb --levels 7           Draw a level and a shortest solution
  sokobatch show pack.xsb --levels 7 --play    Watch it being solved
  sokobatch show pack.sok --stored --play      Watch the solutions stored in a pack
  sokobatch show pack.xsb --levels 7 --after ullD    Get a hint in the middle of a game
  sokobatch show pack.xsb -o sheet.png         Draw a sheet of all levels";

/// Draw levels and their solutions, in the terminal or as pictures, and give hints
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: LevelArgs,

    /// Draw into a file: an .svg or .png of the levels, or an animated .gif of one level's solution
    #[arg(short, long, alias = "output", value_name = "FILE", conflicts_with = "play")]
    out: Option<PathBuf>,

    /// Draw the position after these LURD moves, and give a hint: the next push, or the one that lost the game
    #[arg(long, value_name = "MOVES", value_parser = parse_moves, conflicts_with = "stored")]
    after: Option<Moves>,

    /// Animate the solution; unless the output is a terminal, print each position
    #[arg(long)]
    play: bool,

    /// The time for each step of --play, or of a .gif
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

    let (found, levels) = (args.input.walk()?, args.input.levels.as_ref());
    if let Some(out) = &args.out {
        let solve = |entry: &Entry, level: &Level| match search(entry, level, &args, &options).0 {
            Some(Verdict::Optimal(solution) | Verdict::Solved(solution)) => Some(solution),
            _ => None,
        };
        return picture::draw(
            (&args.input, &found),
            args.after.as_ref(),
            out,
            (&solve, args.delay),
        );
    }
    let is_alone = matches!(&found.files[..], [only] if only.is_named());
    let (names, mut out, mut exit, mut most) = (args.input.names(), stdout(), None, 0);
    for file in &found.files {
        let last = levels.map_or(u64::MAX, LevelList::last);
        for entry in file.open().take(usize::try_from(last).unwrap_or(usize::MAX)) {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) if is_alone => return Err(Failure::new(format!("{names}: {error}"))),
                Err(ReadError::NoLevel) if !file.is_named() => break,
                Err(error) => {
                    say!(
                        "{BAD}invalid:{BAD:#} {}",
                        for_terminal(&format!("{}: {error}", file.name))
                    );
                    exit = Some(Exit::Findings);
                    break;
                }
            };
            most = most.max(entry.number);
            if levels.is_none_or(|levels| levels.contains(entry.number)) {
                if exit.is_some() {
                    writeln!(out)?;
                }
                let file = (!is_alone).then_some(&*file.name);
                exit =
                    exit.max(Some(Exit::good_if(show(&mut out, file, &entry, &args, &options)?)));
                out.flush()?;
            }
        }
    }
    exit.ok_or_else(|| match most {
        0 => Failure::new(format!("no levels found in {names}")),
        _ => Failure::new(format!("{names} has no such level: its last is {most}")),
    })
}

/// Shows one level, with its `file` if there are several. Returns whether it has an answer.
fn show(
    out: &mut impl Write,
    file: Option<&str>,
    entry: &Entry,
    args: &Args,
    options: &Options,
) -> io::Result<bool> {
    let place = file.map_or("Level".into(), |file| format!("{}, level", for_terminal(file)));
    let title = if entry.title.is_empty() { String::new() } else { format!(": {}", entry.title) };
    writeln!(out, "{BOLD}; {place} {}{}{BOLD:#}", entry.number, for_terminal(&title))?;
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
    if let Some(moves) = &args.after {
        return hint::show(out, level, moves, args.play.then_some(args.delay), options);
    } else if !args.play {
        // The board is there to look at while the search runs.
        draw::board(out, level)?;
        out.flush()?;
    }

    let (verdict, reason) = search(entry, level, args, options);
    let solution = match &verdict {
        Some(Verdict::Optimal(solution) | Verdict::Solved(solution)) => Some(solution),
        _ => None,
    };
    match solution {
        _ if !args.play => {}
        Some(solution) => draw::play(out, level, solution, args.delay)?,
        None => draw::board(out, level)?,
    }
    match reason {
        Some(reason) => writeln!(out, "{WARN}Unsolvable:{WARN:#} {reason}")?,
        None => writeln!(out, "{}", describe(verdict.as_ref(), entry, args.objective))?,
    }
    for steps in solution.iter().flat_map(|solution| solution.steps().chunks(72)) {
        writeln!(out, "{}", steps.iter().map(|step| step.letter()).collect::<String>())?;
    }
    if solution.is_some() && !args.stored {
        hint::for_saved_game(out, level, entry, options)?;
    }
    Ok(solution.is_some() || matches!(verdict, Some(Verdict::Unsolvable(_))))
}

/// The verdict on a level, unless nothing is stored where that is asked for. Also why it has no solution, if so.
fn search(
    entry: &Entry,
    level: &Level,
    args: &Args,
    options: &Options,
) -> (Option<Verdict>, Option<String>) {
    let known_solution =
        best_stored(level, &entry.solutions, args.objective, args.require_push).ok();
    if args.stored {
        return (known_solution.map(Verdict::Solved), None);
    }
    let outcome = solve(level, &Options { known_solution, ..options.clone() });
    let reason = outcome.reason();
    (Some(outcome.verdict), reason)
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
        Some(Verdict::GaveUp(Limit::Time)) => gave_up("--time-limit"),
        Some(Verdict::GaveUp(Limit::Nodes)) => gave_up("--node-limit"),
        Some(Verdict::GaveUp(_)) => gave_up("--memory-limit"),
        Some(_) => format!("{BAD}Error:{BAD:#} the search failed, which is a fault in sokobatch"),
        None if entry.solutions.is_empty() => format!("{WARN}Stored:{WARN:#} nothing"),
        None => format!("{BAD}Stored:{BAD:#} moves that fail; `sokobatch verify` says where"),
    }
}
