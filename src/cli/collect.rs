//! `sokobatch collect`.

use std::{io::Write, path::PathBuf};

use clap::ValueEnum;

use super::{
    Exit, Failure,
    destination::{self, Destination},
    dialect::DialectArgs,
    limits::Limits,
    output::{BAD, BOLD, GOOD, WARN, say, stdout},
    summary, unfinished,
};
use crate::{
    budget::Budget,
    collect::{Collection, Only, Order, PackFormat, Sources},
    format::text::for_terminal,
    replace::{Content, Output},
    run::Status,
    units::{self, counted, levels},
};

const EXAMPLES: &str = "\
Examples:
  sokobatch collect mine.sok downloads -o mine.sok         Add new levels and better solutions
  sokobatch collect mine.sok results/latest -o mine.sok    Keep the solutions of a run
  sokobatch collect mine.sok --sort difficulty -o a.slc    Order a pack as people would find it
  sokobatch collect mine.sok --exclude packs --plain -o -  Leave out old levels, and our notes
  sokobatch collect packs --duplicates                     List the twins

Exit status:
  1  A level is invalid, a stored solution fails, or a source is damaged; the rest was collected";

/// Join level files, folders and runs into one pack, with the best solutions of them all
///
/// Rotations, mirror images and other starts within the player's region are one puzzle. It keeps
/// the first board, the best solution in moves and the best in pushes, and every title and note.
/// If the file that it replaces had more, a copy of that stays beside it.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Level files, folders, run folders and reports; - is standard input
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<PathBuf>,

    /// The pack to write, which may be a source; - is standard output
    #[arg(
        short,
        long,
        alias = "output",
        value_name = "FILE",
        required_unless_present = "duplicates"
    )]
    out: Option<PathBuf>,

    /// What to write [default: by the extension of --out; sok for standard output]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// Sort the levels, the least first [default: as they came]
    #[arg(long, value_name = "BY", ignore_case = true)]
    sort: Option<Sort>,

    /// Keep only the levels with one of these statuses
    #[arg(long, value_name = "STATUS", value_delimiter = ',', ignore_case = true)]
    only: Vec<Standing>,

    /// Leave out the twins of the levels here; may be repeated. With --duplicates, list those too
    #[arg(long, value_name = "PATH")]
    exclude: Vec<PathBuf>,

    /// Write no notes on sources, other titles, statuses or effort: for a pack to publish
    #[arg(long)]
    plain: bool,

    /// List the levels that are the same puzzle, and write nothing
    #[arg(long)]
    duplicates: bool,

    /// Where the level files of a run are now, if they have moved; may be repeated
    #[arg(long, value_name = "PATH")]
    inputs: Vec<PathBuf>,

    #[command(flatten)]
    dialect: DialectArgs,

    /// No summary; faults, what the format drops and any copy of the old file are still shown
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    /// Levels, notes and solutions
    Sok,
    /// Levels and notes
    Xsb,
    /// Levels, titles and copyrights, in XML
    #[value(alias = "xml")]
    Slc,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Sort {
    /// The moves of the best solution
    #[value(alias = "moves")]
    Length,
    /// The pushes of the best solution
    Pushes,
    /// The number of boxes
    Boxes,
    /// The nodes that a run spent on the level
    #[value(alias = "nodes", alias = "search-effort")]
    Effort,
    /// How hard people find it, as `analyze` says; the limits are for this
    Difficulty,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
#[value(rename_all = "snake_case")]
enum Standing {
    /// With a solution, proven best or not
    Solved,
    /// With a solution that a run has proven best
    Optimal,
    /// With a solution that is not proven best
    Unproven,
    /// Proven to have no solution
    Unsolvable,
    /// With neither a solution nor a proof
    Unsolved,
    /// Unsolved at a run's time limit
    Timeout,
    /// Unsolved at a run's node limit
    NodeLimit,
    /// Unsolved at a run's memory limit
    MemoryLimit,
}

impl Standing {
    fn only(self) -> Only {
        match self {
            Self::Solved => Only::Solved,
            Self::Unproven => Only::Unproven,
            Self::Unsolved => Only::Unsolved,
            Self::Optimal => Only::Status(Status::Optimal),
            Self::Unsolvable => Only::Status(Status::Unsolvable),
            Self::Timeout => Only::Status(Status::Timeout),
            Self::NodeLimit => Only::Status(Status::NodeLimit),
            Self::MemoryLimit => Only::Status(Status::MemoryLimit),
        }
    }
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let target = destination::file(args.out.as_deref()).filter(|_| !args.duplicates);
    let format = match destination::format(args.format, target, Format::Sok)? {
        Format::Sok => PackFormat::Sok,
        Format::Xsb => PackFormat::Xsb,
        Format::Slc => PackFormat::Slc,
    };
    let look = |path| Content::of(path).map_err(|error| destination::cannot_write(path, error));
    let seen = target.map(look).transpose()?.flatten();
    let sources = Sources {
        paths: args.sources.clone(),
        inputs: args.inputs.clone(),
        exclude: args.exclude.clone(),
        dialect: args.dialect.dialect(),
        target: target.map(PathBuf::from),
        lists_twins: args.duplicates,
    };
    let mut collection = sources.collect()?;
    args.sources.iter().for_each(|source| unfinished::mention(source));
    for problem in &collection.problems {
        let (style, kind) = if problem.is_warning { (WARN, "warning") } else { (BAD, "fault") };
        say!("{style}{kind}:{style:#} {}", for_terminal(&problem.to_string()));
    }
    let exit = Exit::good_if(collection.problems.iter().all(|problem| problem.is_warning));
    let distinct = collection.puzzles();
    if !args.only.is_empty() {
        collection.retain(&args.only.iter().map(|it| it.only()).collect::<Vec<_>>());
    }
    if collection.puzzles() == 0 {
        let which = if distinct > 0 { " with that status" } else { "" };
        return Err(Failure::new(format!("no levels found{which}")));
    } else if args.duplicates {
        return list_twins(&collection, args.quiet).map(|()| exit);
    }
    let excluded = collection.drop_excluded();
    if collection.puzzles() == 0 {
        return Err(Failure::new("every level is the twin of an excluded one"));
    } else if let Some(by) = args.sort {
        sort(&mut collection, by, &args.limits)?;
    }
    if args.plain {
        collection.make_plain();
    }

    let [unheld, unheld_of_target] = collection.unheld(format);
    let name = target.map_or("standard output".into(), |path| path.display().to_string());
    if collection.target == Some(false) {
        return Err(Failure::new(format!("{name} could not be read whole, so it is not replaced")));
    } else if let Some(lost) = unheld_of_target.in_words() {
        return Err(Failure::new(format!(
            "{name} has {lost} that this format cannot hold: write another file, or add --format sok"
        )));
    }
    if collection.target.is_none() {
        // A run may have only some levels of its files.
        destination::check_apart(target, &args.sources, &collection.run_inputs)?;
    }
    let mut destination = Destination::open(target)?;
    destination.output = Output::Collection(seen);
    collection.write(format, &mut destination.out)?;
    destination.finish()?;

    if !args.quiet {
        print_summary(&collection, (distinct, excluded), &name);
    }
    if let Some(lost) = unheld.in_words() {
        say!("{WARN}warning:{WARN:#} this format cannot hold {lost}; a .sok file holds everything");
    }
    Ok(exit)
}

fn sort(collection: &mut Collection, by: Sort, limits: &Limits) -> Result<(), Failure> {
    const SOLVE: &str = "Run `sokobatch solve`, and name its run folder as a source.";
    let (order, figure, advice) = match by {
        Sort::Length => (Order::Moves, "solution", SOLVE),
        Sort::Pushes => (Order::Pushes, "solution", SOLVE),
        Sort::Boxes => (Order::Boxes, "boxes", SOLVE),
        Sort::Effort => (Order::Effort, "search effort", SOLVE),
        Sort::Difficulty => {
            let settings = limits.settings();
            collection.rate((&settings, &Budget::new(&settings, 0)?))?;
            (
                Order::Difficulty,
                "difficulty",
                "They have no solution, or too many positions for the limits.",
            )
        }
    };
    let lacking = collection.sort(order);
    if lacking > 0 {
        say!(
            "{WARN}warning:{WARN:#} put last, with no {figure} to sort by: {}. {advice}",
            levels(lacking)
        );
    }
    Ok(())
}

fn list_twins(collection: &Collection, quiet: bool) -> Result<(), Failure> {
    let (mut out, mut count) = (stdout(), 0);
    for (first, twins) in collection.twins() {
        writeln!(out, "{BOLD}{}{BOLD:#}", for_terminal(first))?;
        for twin in twins {
            writeln!(out, "  = {} ({})", for_terminal(&twin.place), twin.difference)?;
        }
        count += twins.len();
    }
    out.flush()?;
    if !quiet {
        say!("{} among {}", counted(count, ("twin", "twins")), levels(collection.sightings));
    }
    Ok(())
}

fn print_summary(collection: &Collection, (distinct, excluded): (usize, usize), name: &str) {
    let mut improved = 0;
    for better in collection.improvements() {
        let [before, now] = better.lengths.map(units::length);
        let (place, source) = (for_terminal(better.place), for_terminal(better.source));
        say!("{GOOD}improved:{GOOD:#} {place}: from {before} to {now}, by {source}");
        improved += 1;
    }
    say!("{BOLD}Collected {}{BOLD:#} into {}", levels(collection.puzzles()), for_terminal(name));
    let twins = counted(collection.sightings - distinct, ("twin", "twins"));
    say!("  Read       {}, with {twins}", levels(collection.sightings));
    if let others @ 1.. = distinct - excluded - collection.puzzles() {
        say!("  Left out   {} of another status", levels(others));
    }
    if excluded > 0 {
        say!("  Left out   {} of excluded levels", counted(excluded, ("twin", "twins")));
    }
    say!("  Solutions  for {}; {} improved", levels(collection.solved()), units::count(improved));
    let skipped = summary::skipped(&collection.skipped);
    if !skipped.is_empty() {
        say!("  Skipped    {skipped}");
    }
}
