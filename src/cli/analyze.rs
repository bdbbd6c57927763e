//! `sokobatch analyze`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use clap::ValueEnum;
use indicatif::ProgressBar;

use super::{
    Exit, Failure,
    destination::{self, Destination},
    level_args::{LevelArgs, inputs},
    limits::Limits,
    output::{BAD, BOLD, WARN, say, stdout},
    values::{objective_parser, parse_count},
};
use crate::{
    Objective,
    analysis::pack::{Analyzed, analyze_all},
    budget::Budget,
    format::text::for_terminal,
    render::{
        findings::{self, Row},
        report::write_analysis,
    },
    run::Status,
    units,
};

const EXAMPLES: &str = "\
Examples:
  sokobatch analyze draft.xsb               Draw the boards with the findings marked
  sokobatch analyze pack.sok -o pack.csv    A row for each level
  sokobatch analyze pack.sok -o pack.html   A page with a player, to sort by difficulty

Exit status:
  1  A level is invalid, or a limit has left something undecided";

/// Up to so many levels, the text has their boards.
const FEW: usize = 10;

/// Rate levels, and tell what is unique, useless or wrong in them
///
/// For each level: how hard people find it, how many solutions have the fewest pushes, whether the
/// stored solution has a shortcut, which floor and boxes can go, and why there is no solution.
/// What a limit leaves undecided is empty.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    input: LevelArgs,

    /// The file to write [default: standard output]
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,

    /// What to write [default: by the extension of --out; else text]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// What makes a solution best, for shortcuts and useless parts; `any` counts as moves
    #[arg(long, default_value_t, value_parser = objective_parser())]
    objective: Objective,

    /// For html: above this many levels, list the failures and a selection
    #[arg(long, value_name = "N", value_parser = parse_count, default_value = "10000")]
    max_levels: u64,

    /// No progress or summary
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    /// Boards with the findings marked or, for more than ten levels, a line for each
    Text,
    /// A row for each level
    Csv,
    /// A line of JSON for each level
    #[value(alias = "ndjson")]
    Jsonl,
    /// One self-contained page with a table and a player
    #[value(alias = "htm")]
    Html,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let (out, mut settings) = (args.out.as_deref(), args.limits.settings());
    settings.objective =
        if args.objective == Objective::Any { Objective::Moves } else { args.objective };
    let (format, found) =
        (destination::format(args.format, out, Format::Text)?, args.input.walk()?);
    destination::check_not_among(out, &inputs(&found))?;
    let (budget, mut destination) = (Budget::new(&settings, 0)?, Destination::open(out)?);
    let is_filed = destination::file(out).is_some();
    let mut text: Box<dyn Write> = match format {
        Format::Text if is_filed => {
            Box::new(anstream::StripStream::new(&mut destination.out as &mut dyn Write))
        }
        Format::Text => Box::new(stdout()),
        _ => Box::new(&mut destination.out),
    };

    let bar =
        if is_filed && !args.quiet { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
    let (mut held, mut tally) = (Vec::new(), Tally::default());
    let entries =
        found.entries(args.input.levels.as_ref()).map(|(file, it)| (file.name.clone(), it));
    analyze_all(entries, (&settings, &budget), |level| {
        tally.add(&level);
        bar.set_message(units::levels(tally.levels));
        match format {
            Format::Csv => write_csv(&mut text, &level, tally.levels == 1),
            Format::Jsonl => writeln!(text, "{}", serde_json::to_string(&Row::of(&level))?),
            _ => {
                held.push(level);
                if format == Format::Text && tally.levels > FEW {
                    write_lines(&mut text, &std::mem::take(&mut held), tally.levels == FEW + 1)?;
                }
                Ok(())
            }
        }
    })??;
    bar.finish_and_clear();
    if tally.levels == 0 {
        return Err(args.input.lack());
    } else if format == Format::Html {
        let most = args.max_levels.try_into().unwrap_or(usize::MAX);
        write_analysis(&args.input.names(), &held, most, &mut text)?;
    } else {
        held.iter().try_for_each(|level| write_board(&mut text, level))?;
    }
    text.flush()?;
    drop(text);
    destination.finish()?;
    if !args.quiet && (format != Format::Text || is_filed || tally.levels > FEW) {
        tally.print();
    }
    Ok(Exit::good_if(tally.invalid + tally.undecided == 0))
}

#[derive(Default)]
struct Tally {
    levels: usize,
    invalid: usize,
    undecided: usize,
    unsolvable: usize,
    unique: usize,
    shortcuts: usize,
}

impl Tally {
    fn add(&mut self, Analyzed { record, found }: &Analyzed) {
        self.levels += 1;
        let Some((_, found)) = found else { return self.invalid += 1 };
        self.undecided += usize::from(found.stopped_by.is_some());
        self.unsolvable += usize::from(record.status == Status::Unsolvable);
        self.unique += usize::from(found.solutions_differ == Some(false));
        self.shortcuts += usize::from(matches!(found.shortcut, Some(Some(_))));
    }

    fn print(&self) {
        say!("{BOLD}Analyzed {}{BOLD:#}", units::levels(self.levels));
        for (count, what) in [
            (self.unique, "whose solutions with the fewest pushes differ at most in order"),
            (self.shortcuts, "with a shortcut"),
            (self.unsolvable, "without a solution"),
            (self.undecided, "with something that a limit has left undecided"),
            (self.invalid, "invalid; the column `message` says why"),
        ] {
            if count > 0 {
                say!("  {:>6} {what}", units::count(count));
            }
        }
    }
}

fn write_csv(out: &mut dyn Write, level: &Analyzed, is_first: bool) -> io::Result<()> {
    if is_first {
        writeln!(out, "{}", Row::HEADER)?;
    }
    let mut line = csv::Writer::from_writer(Vec::new());
    line.write_record(Row::of(level).cells())?;
    out.write_all(&line.into_inner().map_err(|it| it.into_error())?)
}

fn write_lines(out: &mut dyn Write, levels: &[Analyzed], are_first: bool) -> io::Result<()> {
    if are_first {
        writeln!(
            out,
            "{BOLD}Status        Moves  Pushes  Difficulty  Solutions  Spare floor  Spare boxes  Shortcut  Level{BOLD:#}"
        )?;
    }
    for Analyzed { record, found } in levels {
        let found = found.as_ref().map(|it| &it.1);
        let [moves, pushes] =
            [record.moves, record.pushes].map(|it| units::or_empty(it, units::count));
        let difficulty =
            units::or_empty(found.and_then(|it| it.difficulty), |it| format!("{it:.2}"));
        let solutions = units::or_empty(found.and_then(|it| it.solutions.as_ref()), |count| {
            count.to_u64().filter(|&it| it < 10_000_000).map_or("millions".into(), units::count)
        });
        let floor = found.and_then(|it| Some(it.spare_floor.as_ref()?.len()));
        let boxes = found.and_then(|it| Some(it.spare_pairs.as_ref()?.len()));
        let [floor, boxes] = [floor, boxes].map(|it| units::or_empty(it, units::count));
        let shortcut = found
            .and_then(|it| it.shortcut.as_ref())
            .map_or("", |it| it.as_ref().map_or("none", |it| it.kind.name()));
        let place = [&*units::place((&record.file, record.level)), &record.message].join("  ");
        let (status, place) = (record.status, for_terminal(place.trim_end()));
        writeln!(
            out,
            "{status:12} {moves:>6}  {pushes:>6}  {difficulty:>10}  {solutions:>9}  {floor:>11}  {boxes:>11}  {shortcut:8}  {place}"
        )?;
    }
    out.flush()
}

/// Draws a board, and beside it the same with the marks.
fn write_board(out: &mut dyn Write, Analyzed { record, found }: &Analyzed) -> io::Result<()> {
    let title = if record.title.is_empty() { String::new() } else { format!(": {}", record.title) };
    let heading = units::place((&record.file, record.level)) + &title;
    writeln!(out, "{BOLD}{}{BOLD:#}", for_terminal(&heading))?;
    let message = for_terminal(&record.message);
    let Some((level, found)) = found else {
        return writeln!(out, "{BAD}Invalid:{BAD:#} {message}\n");
    };
    let marks = findings::marks(found);
    for (plain, marked) in findings::marked(level, &[]).iter().zip(findings::marked(level, &marks))
    {
        let styled = marked.trim_end().chars().map(|it| match it {
            'D' | 'M' => format!("{BAD}{it}{BAD:#}"),
            _ if it.is_alphabetic() => format!("{WARN}{it}{WARN:#}"),
            _ => it.into(),
        });
        writeln!(out, "{plain}    {}", String::from_iter(styled))?;
    }
    for mark in &marks {
        writeln!(out, "  {}  {}", mark.symbol, mark.meaning)?;
    }
    let solution = record.length().map(|length| {
        let proof = if record.status == Status::Optimal { "" } else { ", not proven best" };
        ("Solution", format!("{}{proof}: {}", units::length(length), record.solution))
    });
    let subject = if record.status == Status::Unsolvable { "Unsolvable" } else { "Warning" };
    let message = Some((subject, message.into_owned())).filter(|it| !it.1.is_empty());
    for (subject, text) in message.into_iter().chain(solution).chain(findings::sentences(found)) {
        writeln!(out, "{BOLD}{subject}:{BOLD:#} {text}")?;
    }
    writeln!(out)
}
