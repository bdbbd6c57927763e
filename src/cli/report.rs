//! `sokobatch report`, and `--html`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::{
    Exit, Failure,
    destination::{self, Destination},
    output::{WARN, say},
    unfinished,
    values::parse_count,
};
use crate::{
    format::{Alphabet, Encoding, text::for_terminal},
    render::report::{Actions, Source},
};

const EXAMPLES: &str = "\
Examples:
  sokobatch report results/latest -o report.html
  sokobatch report results/latest --format jsonl > levels.jsonl
  sokobatch report old/ --inputs moved/levels -o solutions.sok

Exit status:
  1  The output lacks a board or a solution; a warning says which";

/// Render a run as a page with a player, as Markdown, as JSON lines or as a .sok pack
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A run folder, or a report file
    #[arg(default_value = "results/latest")]
    run: PathBuf,

    /// What to write [default: by the extension of --out; else markdown]
    #[arg(short, long, ignore_case = true)]
    format: Option<Format>,

    /// The file to write [default: standard output]
    #[arg(short, long, alias = "output", value_name = "FILE")]
    out: Option<PathBuf>,

    /// Where the level files are now, if they have moved; may be repeated
    #[arg(long, value_name = "PATH")]
    inputs: Vec<PathBuf>,

    /// The encoding of the report, such as windows-1250 [default: told by content]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,

    /// The symbols of the level files, for a report outside its run folder: player=P,box=X,goal=O
    #[arg(long, value_name = "LIST")]
    symbols: Option<Alphabet>,

    /// For jsonl: gym-sokoban, jumanji, envpool, reasoning-gym, pcgrl, or an order such as urdl [default: udlr]
    #[arg(long, value_name = "NAME")]
    actions: Option<Actions>,

    /// Above this many levels, list the failures and a selection [default: html 10000, markdown 500]
    #[arg(long, value_name = "N", value_parser = parse_count)]
    max_levels: Option<u64>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Format {
    /// One self-contained page with plots, a table and a player
    #[value(alias = "htm")]
    Html,
    /// A summary and a table
    #[value(alias = "md")]
    Markdown,
    /// A line of JSON for each level, with its board and actions
    #[value(alias = "ndjson")]
    Jsonl,
    /// A pack of the levels and their solutions, for other Sokoban programs
    Sok,
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    let out = args.out.as_deref();
    destination::check_apart(out, &[&args.run], &[])?;
    let format = destination::format(args.format, out, Format::Markdown)?;
    let most =
        |default| args.max_levels.map_or(default, |most| most.try_into().unwrap_or(usize::MAX));

    let mut source = Source::open(&args.run, &args.inputs, args.encoding, args.symbols)?;
    unfinished::mention(&args.run);
    let mut destination = Destination::open(out)?;
    match format {
        Format::Html => source.write_html(most(10_000), &mut destination.out),
        Format::Markdown => source.write_markdown(most(500), &mut destination.out),
        Format::Jsonl => source.write_jsonl(args.actions.unwrap_or_default(), &mut destination.out),
        Format::Sok => source.write_sok(&mut destination.out),
    }?;
    destination::check_apart(out, &[&args.run], source.level_files())?;
    destination.finish()?;
    let warnings = source.gaps().warnings();
    for warning in &warnings {
        say!("{WARN}warning:{WARN:#} {}", for_terminal(warning));
    }
    Ok(Exit::good_if(warnings.is_empty()))
}

/// The option that renders a new run.
#[derive(Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct HtmlArgs {
    /// Also write report.html, a page with plots and a player, into the run folder
    #[arg(long)]
    pub html: bool,
}

impl HtmlArgs {
    const FILE: &str = "report.html";

    /// What it will add to the run folder.
    pub fn files(&self) -> Vec<String> {
        self.html.then(|| Self::FILE.into()).into_iter().collect()
    }

    /// Writes the page of a finished run, if it was asked for, and gives its path.
    pub fn write(&self, folder: &Path) -> Result<Option<PathBuf>, Failure> {
        let out = self.html.then(|| folder.join(Self::FILE));
        if out.is_some() {
            let (format, inputs) = (Some(Format::Html), Vec::new());
            run(Args {
                run: folder.into(),
                format,
                out: out.clone(),
                inputs,
                encoding: None,
                symbols: None,
                actions: None,
                max_levels: None,
            })?;
        }
        Ok(out)
    }
}
