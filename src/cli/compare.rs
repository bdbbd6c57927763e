//! `sokobatch compare`.

use std::{io::Write, path::PathBuf};

use clap::ValueEnum;

use super::{
    Exit, Failure,
    destination::{self, Destination},
    gates::Gates,
    output, unfinished,
};
use crate::{
    compare::{Comparison, Results},
    format::Encoding,
    render::comparison::{
        ALL, verdict, write_html, write_json, write_junit, write_markdown, write_table,
    },
};

/// How many levels of each class a terminal or a pull request gets.
pub const FEW_ROWS: usize = 20;

const EXAMPLES: &str = "\
Examples:
  sokobatch compare results/baseline.csv results/latest
  sokobatch compare old/ new/ --max-node-growth 5% --max-slowdown 1.5x
  sokobatch compare old/ new/ -o comparison.html
  sokobatch compare theirs.csv results/latest --format json

Exit status:
  1  A contradiction, a lost level, a longer solution, a lost proof, a missing level,
     a new error, or a cost over its limit";

/// Check a run against an earlier one, or against another solver's results
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A run folder, a report, a pack with solutions, or any CSV with the columns file, level, status and moves
    old: PathBuf,

    /// The run to check, in any of the same forms
    new: PathBuf,

    /// What to write [default: by the extension of --out; else table]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// The file to write [default: standard output]
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,

    /// The encoding of both reports, such as windows-1250 [default: told by content]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// List every level that differs in result or in cost, and not only the first few
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    gates: Gates,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    /// For a terminal
    #[value(alias = "text")]
    Table,
    /// For a pull request
    #[value(alias = "md")]
    Markdown,
    /// For scripts
    Json,
    /// JUnit XML, for CI
    #[value(alias = "xml")]
    Junit,
    /// One self-contained page with plots
    #[value(alias = "htm")]
    Html,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let path = destination::file(args.out.as_deref());
    destination::check_apart(path, &[&args.old, &args.new], &[])?;
    let format = destination::format(args.format, path, Format::Table)?;
    let rows = |default| if args.all { ALL } else { default };

    let runs = [args.new.clone(), args.old.clone()];
    let load = |path| Results::load_among(path, args.encoding, &runs, &[]);
    let (old, new) = rayon::join(|| load(&args.old), || load(&args.new));
    let (old, new) =
        (args.gates.admit_baseline(&args.old, old?)?, args.gates.admit(&args.new, new?)?);
    [&args.old, &args.new].into_iter().for_each(|run| unfinished::mention(run));
    let comparison = Comparison::new(&old, &new, &args.gates.rules([&old, &new]));
    let mut destination = Destination::open(path)?;
    let out = &mut destination.out;
    match format {
        Format::Table if path.is_none() => print(&comparison, rows(FEW_ROWS)),
        Format::Table => write_table(&comparison, rows(FEW_ROWS), false, out),
        Format::Markdown => write_markdown(&comparison, rows(FEW_ROWS), out),
        Format::Json => write_json(&comparison, rows(0), out),
        Format::Junit => write_junit(&comparison, rows(0), out),
        Format::Html => write_html(&comparison, rows(500), out),
    }?;
    destination.finish()?;
    if path.is_some() {
        output::say!("{}", verdict(&comparison));
    }
    Ok(Exit::good_if(comparison.passed()))
}

pub fn print(comparison: &Comparison, rows: usize) -> std::io::Result<()> {
    let mut out = output::stdout();
    write_table(comparison, rows, true, &mut out)?;
    out.flush()
}
