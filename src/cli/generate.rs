//! `sokobatch generate`.

use std::{
    fs,
    io::{self, Write},
    num::NonZeroUsize,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use clap::ValueEnum;

use super::{
    Exit, Failure,
    destination::{self, Destination, cannot_write},
    dialect::DialectArgs,
    level_args::{files_under, inputs},
    output::{BOLD, WARN, say},
    signals::Signals,
    values::{
        parse_board_size, parse_count, parse_duration, parse_jobs, parse_range, parse_share,
        parse_size, parse_total_time,
    },
};
use crate::{
    Game, Level, Objective,
    format::{
        text::for_terminal,
        write::{write_board, write_solution},
        write_answer, write_judge,
    },
    generate::{Generated, Puzzle, Request, Trap, generate},
    run::{Status, claims::Claim},
    units,
};

const EXAMPLES: &str = "\
Examples:
  sokobatch generate --size 10x10 --boxes 4 --moves 50-60 --count 1000 -o new.sok
  sokobatch generate --like pack.xsb --exclude pack.xsb --total-time 1m -o more.sok
  sokobatch generate --contest --unsolvable 20% --count 20 -o tests

Exit status:
  1  There are fewer levels than were asked for; a message says why";

/// Make new levels, each with a proven best solution
///
/// The same options give the same levels on any machine, unless a time ends the command. A range is
/// written 50-60, 50-, -60 or 50.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The pack to write or, with --contest, a new folder [default: standard output]
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,

    /// What to write [default: by the extension of --out; else sok]
    #[arg(short, long, ignore_case = true, conflicts_with = "contest")]
    format: Option<Format>,

    /// How many levels
    #[arg(long, value_name = "N", default_value = "10", value_parser = parse_count)]
    count: u64,

    /// The width and the height, with the outer walls [default: 10x10]
    #[arg(long, value_name = "WxH", value_parser = parse_board_size)]
    size: Option<(usize, usize)>,

    /// The number of boxes [default: 4; 3 with --contest]
    #[arg(long, value_name = "N")]
    boxes: Option<usize>,

    /// A range for the fewest moves
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, value_parser = parse_lengths)]
    moves: Option<RangeInclusive<u64>>,

    /// A range for the fewest pushes
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, value_parser = parse_lengths)]
    pushes: Option<RangeInclusive<u64>>,

    /// A range for the difficulty, as `analyze` gives it
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true, value_parser = parse_difficulties)]
    difficulty: Option<RangeInclusive<f64>>,

    /// Another seed gives other levels
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Take the sizes, the boxes and the share of walls from the levels here; may be repeated
    #[arg(long, value_name = "PATH")]
    like: Vec<PathBuf>,

    /// Make no twin of a level here; may be repeated
    #[arg(long, value_name = "PATH")]
    exclude: Vec<PathBuf>,

    #[command(flatten)]
    dialect: DialectArgs,

    /// Write judge inputs and their answers, with the cases that wrong programs get wrong
    #[arg(long, requires = "out")]
    contest: bool,

    /// The share of levels that have no solution, though no corner shows it: 20%
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = parse_share)]
    unsolvable: f64,

    /// No summary
    #[arg(short, long)]
    quiet: bool,

    /// Go on for so long, and keep the hardest levels: 90s, 8h
    #[arg(long, value_name = "TIME", value_parser = parse_total_time, help_heading = "Limits")]
    total_time: Option<Duration>,

    /// Without --total-time: give up when no new level has come for so long; 0 for never
    #[arg(short, long, value_name = "TIME", default_value = "10s", value_parser = parse_duration, help_heading = "Limits")]
    time_limit: Duration,

    /// For the proof of each draft. Raise it for many boxes or much room [default: 500k]
    #[arg(long, value_name = "N", value_parser = parse_count, help_heading = "Limits")]
    node_limit: Option<u64>,

    /// Threads [default: every core that the machine, container or Slurm job allows]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs, help_heading = "Limits")]
    jobs: Option<NonZeroUsize>,

    /// For the searches: 512M, 4GiB [default: half of what the machine, container or Slurm job allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Limits")]
    memory_limit: Option<u64>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    /// A pack with the solutions
    #[value(alias = "xsb")]
    Sok,
    /// A line of JSON for each level
    #[value(alias = "ndjson")]
    Jsonl,
}

fn parse_lengths(text: &str) -> Result<RangeInclusive<u64>, String> {
    parse_range(text, 1..=u64::MAX)
}

/// A single number stands for all that rounds to it.
fn parse_difficulties(text: &str) -> Result<RangeInclusive<f64>, String> {
    let range = parse_range(text, 0.0..=f64::INFINITY)?;
    let leeway = if range.start() == range.end() { 0.5 } else { 0.0 };
    Ok(range.start() - leeway..=range.end() + leeway)
}

impl Args {
    fn request(&self) -> Result<Request, Failure> {
        let usual = Request::default();
        Ok(Request {
            size: self.size,
            boxes: self.boxes,
            like: self.levels_under(&self.like)?,
            moves: self.moves.clone().unwrap_or(usual.moves),
            pushes: self.pushes.clone(),
            difficulty: self.difficulty.clone(),
            count: self.count.try_into().unwrap_or(usize::MAX),
            seed: self.seed,
            exclude: self.levels_under(&self.exclude)?,
            contest: self.contest,
            unsolvable: self.unsolvable,
            total_time: self.total_time,
            time_limit: Some(self.time_limit).filter(|it| !it.is_zero()),
            node_limit: self.node_limit.unwrap_or(usual.node_limit),
            jobs: self.jobs,
            memory_limit: self.memory_limit,
            cancel: usual.cancel,
        })
    }

    /// The playable levels there. A file that cannot be read might hide a twin, so that is an error.
    fn levels_under(&self, paths: &[PathBuf]) -> Result<Vec<Level>, Failure> {
        let mut levels = Vec::new();
        for path in paths {
            let (found, before) =
                (files_under(std::slice::from_ref(path), &self.dialect.dialect())?, levels.len());
            destination::check_not_among(self.out.as_deref(), &inputs(&found))?;
            for (file, entry) in found.entries(None) {
                levels.extend(
                    entry.map_err(|why| Failure::new(format!("{}: {why}", file.name)))?.level,
                );
            }
            if levels.len() == before {
                return Err(Failure::new(format!("no levels found in {}", path.display())));
            }
        }
        Ok(levels)
    }
}

enum Target<'a> {
    Pack(Destination, Format),
    Contest(&'a Path),
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let (out, mut request) = (destination::file(args.out.as_deref()), args.request()?);
    // Before the work, which may be long.
    let target = match (args.contest, out) {
        (true, Some(folder)) => check_empty(folder).map(|()| Target::Contest(folder))?,
        (true, None) => return Err(Failure::new("--contest needs a folder: name one with -o")),
        (false, _) => {
            let format = destination::format(args.format, out, Format::Sok)?;
            Target::Pack(Destination::open(out)?, format)
        }
    };
    let (signals, start) = (Signals::catch()?, Instant::now());
    request.cancel = signals.cancel();
    let Generated { puzzles, shortfall } = generate(&request)?;
    let signal = signals.received();
    drop(signals);
    match target {
        _ if puzzles.is_empty() => {}
        Target::Contest(folder) => {
            write_contest(folder, &puzzles).map_err(|it| cannot_write(folder, it))?
        }
        Target::Pack(mut destination, format) => {
            write_pack(&mut destination.out, &puzzles, format, args.seed)?;
            destination.finish()?;
        }
    }

    if !args.quiet && !puzzles.is_empty() {
        print_summary(&puzzles, out, start.elapsed());
    }
    if let Some(shortfall) = &shortfall {
        let cause = match args.total_time {
            _ if signal > 0 => "it was stopped".into(),
            Some(_) => "the total time is up".into(),
            None => format!("no new one came for {}", units::duration(args.time_limit)),
        };
        let (made, asked) = (units::count(puzzles.len()), units::levels(args.count));
        say!("{WARN}warning:{WARN:#} made {made} of {asked}, since {cause}: {shortfall}");
    }
    Ok(if signal > 0 { Exit::Signal(signal) } else { Exit::good_if(shortfall.is_none()) })
}

/// A folder of tests is not added to, since a file of the same name would be lost.
fn check_empty(folder: &Path) -> Result<(), Failure> {
    match fs::read_dir(folder).map(|mut entries| entries.next().is_none()) {
        Ok(true) => Ok(()),
        Ok(false) => {
            Err(Failure::new(format!("{} is not empty: choose a new folder", folder.display())))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(cannot_write(folder, error)),
    }
}

fn name(trap: Trap) -> &'static str {
    match trap {
        Trap::Detour => "detour",
        Trap::LeavesGoal => "leaves-goal",
        Trap::HiddenDeadlock => "unsolvable",
    }
}

fn write_contest(folder: &Path, puzzles: &[Puzzle]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let digits = puzzles.len().to_string().len();
    for (number, Puzzle { level, solution, trap, .. }) in (1..).zip(puzzles) {
        let stem = format!("{number:0digits$}-{}", trap.map_or("plain", name));
        for (ending, text) in [("in", write_judge(level)), ("out", write_answer(solution.as_ref()))]
        {
            fs::File::create_new(folder.join(format!("{stem}.{ending}")))?
                .write_all(text.as_bytes())?;
        }
    }
    Ok(())
}

fn write_pack(
    out: &mut dyn Write,
    puzzles: &[Puzzle],
    format: Format,
    seed: u64,
) -> io::Result<()> {
    for (number, Puzzle { level, solution, fewest_pushes, difficulty, .. }) in
        (1_u64..).zip(puzzles)
    {
        let (title, length) =
            (format!("Seed {seed}, level {number}"), solution.as_ref().map(|it| it.length()));
        let status = if solution.is_some() { Status::Optimal } else { Status::Unsolvable };
        let (lurd, mut text) = (solution.as_ref().map(|it| it.to_lurd()), String::new());
        match format {
            Format::Sok => {
                write_board(level, &title, &mut text);
                Claim { status, objective: Objective::Moves, length, is_unchecked: false }
                    .write(level, &mut text);
                lurd.inspect(|lurd| write_solution("Solution", lurd, None, &mut text));
            }
            Format::Jsonl => {
                let (board, (moves, pushes)) = (Game::new(level).rows(), length.unzip());
                let line = serde_json::json!({
                    "title": title, "board": board, "status": status.name(), "moves": moves, "pushes": pushes,
                    "fewest_pushes": fewest_pushes, "difficulty": difficulty, "solution": lurd,
                });
                text = line.to_string();
            }
        }
        writeln!(out, "{text}")?;
    }
    Ok(())
}

fn print_summary(puzzles: &[Puzzle], out: Option<&Path>, time: Duration) {
    let place = out.map_or("standard output".into(), |it| it.display().to_string());
    let (levels, time) = (units::levels(puzzles.len()), units::duration(time));
    say!("{BOLD}Generated {levels}{BOLD:#} in {time}, into {}", for_terminal(&place));
    let spread = |subject: &str, figure: fn(&Puzzle) -> Option<f64>| {
        let mut all = Vec::from_iter(puzzles.iter().filter_map(figure));
        all.sort_by(f64::total_cmp);
        if let (Some(least), Some(most)) = (all.first(), all.last()) {
            say!("  {subject:11} {least} to {most}, with a median of {}", all[all.len() / 2]);
        }
    };
    spread("Moves", |it| Some(it.solution.as_ref()?.moves() as f64));
    spread(
        "Pushes",
        |it| Some(it.fewest_pushes.unwrap_or(it.solution.as_ref()?.length().1) as f64),
    );
    spread("Difficulty", |it| it.difficulty);
    let traps =
        [Trap::Detour, Trap::LeavesGoal, Trap::HiddenDeadlock].into_iter().filter_map(|trap| {
            let count = puzzles.iter().filter(|it| it.trap == Some(trap)).count();
            (count > 0).then(|| format!("{} {}", units::count(count), name(trap)))
        });
    if let traps @ [_, ..] = &Vec::from_iter(traps)[..] {
        say!("  Cases       {}", traps.join(", "));
    }
}
