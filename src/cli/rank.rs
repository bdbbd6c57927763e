//! `sokobatch rank`.

use std::{io::Write, path::PathBuf};

use clap::ValueEnum;
use rayon::prelude::*;

use super::{
    Exit, Failure,
    compare::FEW_ROWS,
    destination::{self, Destination},
    output::{self, BAD, say},
};
use crate::{
    compare::Results,
    format::Encoding,
    rank::{Points, Ranking},
    render::ranking::{write_csv, write_grid, write_html, write_json, write_markdown, write_table},
    run::read_points,
};

const EXAMPLES: &str = "\
Examples:
  sokobatch rank runs/ours runs/theirs              Two solvers side by side
  sokobatch rank class/* -f grid -o marks.csv       A row for each student, a column for each test
  sokobatch rank v1 v2 v3 --history -o a.html       How a solver has come along
  sokobatch rank runs/* --known best.csv -o a.html  Lengths against a table of records

Exit status:
  1  The runs contradict each other, or a solution fails its replay";

/// Put any number of runs side by side
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Run folders, reports, packs with solutions, or any CSV with the columns file, level and status
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,

    /// A run or a pack that is not ranked, but counts towards the best known lengths; may be repeated
    #[arg(long, value_name = "RUN")]
    known: Vec<PathBuf>,

    /// A table with the columns file, points and, for packs, level. Any other test is worth 1
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,

    /// Keep the runs in the order given, and plot their course
    #[arg(long)]
    history: bool,

    /// What to write [default: by the extension of --out; else table]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// The file to write [default: standard output]
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,

    /// The encoding of the reports, such as windows-1250 [default: told by content]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// List every level and pack, and not only the first few
    #[arg(long)]
    all: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    /// For a terminal
    #[value(alias = "text")]
    Table,
    /// For a page of results
    #[value(alias = "md")]
    Markdown,
    /// For a spreadsheet: a row for each run, and for each run and pack
    Csv,
    /// For a spreadsheet: a row for each run, with its mark on each test
    Grid,
    /// For scripts
    Json,
    /// One self-contained page with a plot
    #[value(alias = "htm")]
    Html,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let path = destination::file(args.out.as_deref());
    let paths = [&args.runs[..], &args.known].concat();
    destination::check_apart(path, &paths, args.points.as_slice())?;
    let format = destination::format(args.format, path, Format::Table)?;
    let rows = |default| if args.all { usize::MAX } else { default };

    let load = |path: &PathBuf| Results::load_among(path, args.encoding, &paths, &[]);
    let loaded: Vec<_> = paths.par_iter().map(load).collect();
    let mut loaded = loaded.into_iter().collect::<Result<Vec<_>, _>>()?;
    for known in args.runs.len()..loaded.len() {
        loaded.extend(loaded[known].in_pushes(args.encoding)?);
    }
    let (runs, known) = loaded.split_at(args.runs.len());
    if runs.iter().all(Results::is_empty) {
        return Err(Failure::new("no run lists a level: there is nothing to rank"));
    }
    let points = match &args.points {
        Some(path) => Points::new(path, &read_points(path, args.encoding)?, runs)?,
        None => Points::default(),
    };
    let ranking = Ranking::new(runs, known, &points, args.history);

    let mut destination = Destination::open(path)?;
    let out = &mut destination.out;
    match format {
        Format::Table if path.is_none() => {
            let mut out = output::stdout();
            write_table(&ranking, rows(FEW_ROWS), true, &mut out).and_then(|()| out.flush())
        }
        Format::Table => write_table(&ranking, rows(FEW_ROWS), false, out),
        Format::Markdown => write_markdown(&ranking, rows(FEW_ROWS), out),
        Format::Csv => write_csv(&ranking, out),
        Format::Grid => write_grid(&ranking, out),
        Format::Json => write_json(&ranking, out),
        Format::Html => write_html(&ranking, rows(500), out),
    }?;
    destination.finish()?;
    if path.is_some() || matches!(format, Format::Csv | Format::Grid) {
        for (place, why) in ranking.contradictions().take(rows(FEW_ROWS)) {
            say!(
                "{BAD}contradiction:{BAD:#} {}",
                crate::format::text::for_terminal(&format!("{place}: {why}"))
            );
        }
    }
    Ok(Exit::good_if(ranking.is_consistent()))
}
