//! `sokobatch compare`, and `solve --baseline`.

use std::{
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::ValueEnum;
use sokobatch::{
    compare::{Comparison, Metric, Results, Rules},
    render::comparison::{write_html, write_json, write_junit, write_markdown, write_table},
};

use super::{
    Exit, Failure,
    limits::parse_duration,
    output,
    report::destination::{self, Destination},
};

/// How many levels of each class a terminal or a pull request gets.
const FEW_ROWS: usize = 20;

const EXAMPLES: &str = "\
Examples:
  sokobatch compare results/baseline.csv results/latest
  sokobatch compare old/ new/ --max-node-growth 5% --max-slowdown 1.5x
  sokobatch compare old/ new/ -o comparison.html
  sokobatch compare theirs.csv results/latest --format json

Exit status 1 means a contradiction, a lost level, a longer solution, a lost proof, a missing
level, a new error, or a cost over its limit.";

/// Check a run against an earlier one, or against another solver's results
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A run folder, a report, or any CSV with the columns file, level, status and moves
    old: PathBuf,

    /// The run to check, in any of the same forms
    new: PathBuf,

    /// What to write [default: by the extension of --out; else table]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// The file to write [default: standard output]
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,

    /// List every level that differs, and not only the first few of each class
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
    Html,
}

#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
struct Gates {
    /// Fail if the nodes grow by more than this, in total or in geometric mean: 0, 5%, 1.5x
    #[arg(long, value_name = "GROWTH", value_parser = parse_growth)]
    max_node_growth: Option<f64>,

    /// Fail if the time grows by more than this, in total or in geometric mean: 20%, 2x
    #[arg(long, value_name = "GROWTH", value_parser = parse_growth)]
    max_slowdown: Option<f64>,

    /// Times below this are too quick to compare [default: 10ms]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    min_time: Option<Duration>,
}

impl Gates {
    fn rules(&self) -> Rules {
        let mut rules = Rules::default();
        (rules.max_node_ratio, rules.max_time_ratio) = (self.max_node_growth, self.max_slowdown);
        rules.min_time = self.min_time.unwrap_or(rules.min_time);
        rules
    }

    /// Reads a run, and refuses one that would make a gate pass without measuring anything.
    fn load(&self, path: &Path) -> Result<Results, Failure> {
        let results = Results::load(path)?;
        for (limit, metric, option, column) in [
            (self.max_node_growth, Metric::Nodes, "--max-node-growth", "nodes"),
            (self.max_slowdown, Metric::Time, "--max-slowdown", "time_ms"),
        ] {
            if limit.is_some() && !results.measures(metric) {
                let path = path.display();
                return Err(Failure::new(format!("{option} needs {column}, and {path} has none")));
            }
        }
        Ok(results)
    }
}

/// A percentage or a factor, as the ratio of new to old.
fn parse_growth(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let ratio = if let Some(percent) = text.strip_suffix('%') {
        number(percent).map(|percent| 1.0 + percent / 100.0)
    } else if let Some(factor) = text.strip_suffix(['x', 'X', '×']) {
        number(factor)
    } else {
        match number(text) {
            Some(0.0) => Some(1.0),
            Some(_) => {
                return Err(format!("write {text}% for a percentage, or {text}x for a factor"));
            }
            None => None,
        }
    };
    ratio
        .filter(|&ratio| ratio > 0.0)
        .ok_or_else(|| "expected a growth such as 0, 5% or 1.5x".into())
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let path = destination::file(args.out.as_deref());
    let guess = || Format::from_str(&destination::extension(path), true).ok();
    let format = args.format.or_else(guess).unwrap_or(Format::Table);
    let rows = |default| if args.all { usize::MAX } else { default };

    let (old, new) = rayon::join(|| args.gates.load(&args.old), || args.gates.load(&args.new));
    let (old, new) = (old?, new?);
    let comparison = Comparison::new(&old, &new, &args.gates.rules());
    let mut destination = Destination::open(path)?;
    let out = &mut destination.out;
    match format {
        Format::Table if path.is_none() => print(&comparison, rows(FEW_ROWS)),
        Format::Table => write_table(&comparison, rows(FEW_ROWS), false, out),
        Format::Markdown => write_markdown(&comparison, rows(FEW_ROWS), out),
        Format::Json => write_json(&comparison, out),
        Format::Junit => write_junit(&comparison, out),
        Format::Html => write_html(&comparison, rows(500), out),
    }?;
    destination.finish(&[&args.old, &args.new], &[])?;
    if path.is_some() {
        output::say!("{}", sokobatch::render::comparison::verdict(&comparison));
    }
    Ok(Exit::good_if(comparison.passed()))
}

fn print(comparison: &Comparison, rows: usize) -> std::io::Result<()> {
    let mut out = output::stdout();
    write_table(comparison, rows, true, &mut out)?;
    out.flush()
}

/// The options of `solve` that check its run against an earlier one.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Regression check", about = None, long_about = None)]
pub struct BaselineArgs {
    /// Compare with this run folder or report, and exit with 1 only on a regression
    #[arg(long, value_name = "OLD")]
    baseline: Option<PathBuf>,

    #[command(flatten)]
    gates: Gates,
}

impl BaselineArgs {
    /// Reads the old run into memory. Call it before solving: the new run may replace the old.
    pub fn load(&self) -> Result<Option<Baseline>, Failure> {
        let gates = &self.gates;
        let has_gate = gates.max_node_growth.or(gates.max_slowdown).is_some();
        match &self.baseline {
            Some(path) => Ok(Some(Baseline { old: gates.load(path)?, rules: gates.rules() })),
            None if has_gate || gates.min_time.is_some() => Err(Failure::new(
                "--max-node-growth, --max-slowdown and --min-time need --baseline",
            )),
            None => Ok(None),
        }
    }
}

/// The run that `solve` is to be checked against.
pub struct Baseline {
    old: Results,
    rules: Rules,
}

impl Baseline {
    /// Compares a finished run, and says whether it passed. If `quiet`, only a failure is printed.
    pub fn check(&self, folder: &Path, quiet: bool) -> Result<bool, Failure> {
        let new = Results::load(folder)?;
        let comparison = Comparison::new(&self.old, &new, &self.rules);
        if !(quiet && comparison.passed()) {
            print(&comparison, FEW_ROWS)?;
        }
        Ok(comparison.passed())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_needs_its_unit() {
        for (text, ratio) in
            [("0", 1.0), ("50%", 1.5), ("+50 %", 1.5), ("1.5x", 1.5), ("-50%", 0.5)]
        {
            assert_eq!(parse_growth(text), Ok(ratio), "{text}");
        }
        assert_eq!(parse_growth("2").unwrap_err(), "write 2% for a percentage, or 2x for a factor");
        for text in ["", "%", "0x", "-100%", "nan%", "infx", "lots"] {
            assert!(parse_growth(text).is_err(), "{text}");
        }
    }
}
