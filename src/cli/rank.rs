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
    rank::Ranking,
    render::ranking::{write_csv, write_html, write_json, write_markdown, write_table},
};

const EXAMPLES: &str = "\
Examples:
  sokobatch rank runs/ours runs/theirs              Two solvers side by side
  sokobatch rank class/* -o marks.csv               A row for each student
  sokobatch rank runs/* --known best.csv -o a.html  Lengths against a table of records

Exit status:
  1  The runs contradict each other, or a solution fails its replay";

/// Put any number of runs side by side
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Run folders, reports, or any CSV with the columns file, level and status
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<PathBuf>,

    /// A run that is not ranked, but counts towards the best known lengths; may be repeated
    #[arg(long, value_name = "RUN")]
    known: Vec<PathBuf>,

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
    /// For scripts
    Json,
    /// One self-contained page with a plot
    #[value(alias = "htm")]
    Html,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let path = destination::file(args.out.as_deref());
    let paths = [&args.runs[..], &args.known].concat();
    destination::check_apart(path, &paths, &[])?;
    let format = destination::format(args.format, path, Format::Table)?;
    let rows = |default| if args.all { usize::MAX } else { default };

    let load = |path: &PathBuf| Results::load_among(path, args.encoding, &paths, &[]);
    let loaded: Vec<_> = paths.par_iter().map(load).collect();
    let loaded = loaded.into_iter().collect::<Result<Vec<_>, _>>()?;
    let (runs, known) = loaded.split_at(args.runs.len());
    if runs.iter().all(Results::is_empty) {
        return Err(Failure::new("no run lists a level: there is nothing to rank"));
    }
    let ranking = Ranking::new(runs, known);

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
        Format::Json => write_json(&ranking, out),
        Format::Html => write_html(&ranking, rows(500), out),
    }?;
    destination.finish()?;
    if path.is_some() || matches!(format, Format::Csv) {
        for (place, why) in ranking.contradictions().take(rows(FEW_ROWS)) {
            say!(
                "{BAD}contradiction:{BAD:#} {}",
                crate::format::text::for_terminal(&format!("{place}: {why}"))
            );
        }
    }
    Ok(Exit::good_if(ranking.is_consistent()))
}
