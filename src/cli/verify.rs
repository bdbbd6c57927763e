//! `sokobatch verify`.

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anstyle::Style;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::{
    Exit, Failure,
    checker::{ContestArgs, System},
    destination::{self, Destination},
    dialect::DialectArgs,
    limits::Limits,
    output::{BAD, GOOD, WARN, say, stdout},
    unfinished,
    values::objective_parser,
};
use crate::{
    Objective,
    format::{Dialect, Entry, Format, ReadError, Reader, text::for_terminal},
    input::{pack::Pack, walk},
    run::{LevelList, Manifest, Settings, snapshot::manifest_of},
    units,
    verify::{
        Grade,
        certified::Certified,
        inputs::is_answer_file,
        request::{Marked, Request, Source, VerifyError},
        row::NOT_REACHED,
        session::verify,
        sheet::MarkSheet,
    },
};

const EXAMPLES: &str = "\
Examples:
  sokobatch verify levels --run results/latest      Replay a run
  sokobatch verify levels --answers ann -o ann.csv  Mark someone's answer files
  sokobatch verify pack.sok                         Replay the solutions in a pack
  sokobatch verify board.in board.out               Mark one answer, as a contest checker
  sokobatch verify room.sok room.sol                Mark LURD in a file of its own
  sokobatch verify --checker testlib in out ans     The checker of a contest system";

/// Replay solutions, or mark someone's answers
///
/// Without --run or --answers, it replays the solutions stored in the level files. Whatever does
/// not pass is listed on standard output, with the level, the step and the reason.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Level files and folders; - is standard input. Or one level and its answer
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Replay the report and the answer files of this run folder, and check its certificates; or just a report file
    #[arg(long, value_name = "RUN", conflicts_with_all = ["answers", "objective", "require_push"])]
    run: Option<PathBuf>,

    /// Mark the answer files in this folder, the solutions in this pack, or one answer file against one level
    #[arg(long, value_name = "DIR")]
    answers: Option<PathBuf>,

    /// Also solve, to see whether stored solutions are best and whether the proofs of a pack or a run hold
    #[arg(long)]
    prove: bool,

    /// What a right answer minimises; of two measures, the second breaks ties [default: what a
    /// stored solution claims; else moves]
    #[arg(long, value_parser = objective_parser())]
    objective: Option<Objective>,

    /// For a level that starts solved, a right answer has at least one push
    #[arg(long)]
    require_push: bool,

    /// Level numbers within each file: 1-10,42,100- [default: all]
    #[arg(long, value_name = "LIST")]
    levels: Option<LevelList>,

    #[command(flatten)]
    dialect: DialectArgs,

    /// Write every mark as CSV; - is standard output
    #[arg(short, long, visible_alias = "csv", value_name = "FILE")]
    out: Option<PathBuf>,

    /// No list, progress or summary
    #[arg(short, long)]
    quiet: bool,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    contest: ContestArgs,
}

impl Args {
    pub fn is_whole_call_of_kattis(&self) -> bool {
        self.contest.checker == Some(System::Kattis) && self.paths.len() >= 3
    }

    fn request(&self) -> Result<Request, Failure> {
        let recorded = self.run.as_deref().and_then(manifest_of).map(|(_, run)| run.settings);
        let dialect = self.dialect.or_those_of(&recorded.unwrap_or_default());
        let (paths, source) = match (&self.paths[..], &self.run, &self.answers) {
            (paths, Some(run), _) => (paths, Source::Run(run.clone())),
            (paths, _, Some(folder)) if folder.is_dir() => (paths, Source::Answers(folder.clone())),
            (paths, _, Some(file)) => {
                if !is_dash(file) && !file.exists() {
                    return Err(Failure::new(format!("{} does not exist", file.display())));
                }
                match Pack::read(file, &dialect)? {
                    Some(pack) => (paths, Source::Pack(file.clone(), pack)),
                    None => (paths, Source::Answer(file.clone())),
                }
            }
            ([input, answer], ..) if is_input_and_answer(input, answer, &dialect) => {
                (&self.paths[..1], Source::Answer(answer.clone()))
            }
            (paths, ..) => (paths, Source::Stored),
        };
        let mut walk = walk(paths)?;
        walk.set_dialect(&dialect);
        let (settings, contest) = (self.settings(), self.contest.contest);
        let (prove, heeds_claims) = (self.prove, self.objective.is_none());
        let is_patient = self.limits.time_limit.is_none() && self.limits.node_limit.is_none();
        Ok(Request { walk, source, settings, prove, is_patient, heeds_claims, contest })
    }

    fn settings(&self) -> Settings {
        let mut settings = self.limits.settings();
        settings.objective = self.objective.unwrap_or_default();
        settings.require_push = self.require_push;
        settings.levels.clone_from(&self.levels);
        settings
    }
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether two paths are a level file and an answer. After a judge input, whatever is no playable
/// level is one.
fn is_input_and_answer(input: &Path, answer: &Path, dialect: &Dialect) -> bool {
    let first =
        |path: &Path| path.is_file().then(|| Reader::open_with_dialect(path, dialect).next())?;
    let is_playable = |entry: &Entry| entry.level.is_ok();
    match (first(input), first(answer)) {
        (Some(Ok(input)), other) if input.format == Format::Judge => {
            !answer.is_dir() && !other.is_some_and(|it| it.as_ref().is_ok_and(is_playable))
        }
        (Some(Ok(_)), Some(Err(ReadError::NoLevel))) => is_answer_file(answer),
        _ => false,
    }
}

pub fn run(args: Args) -> Result<Exit, Failure> {
    if let Some(system) = args.contest.checker {
        return Ok(args.contest.check(
            system,
            &args.paths,
            args.dialect.dialect(),
            args.settings(),
        ));
    }
    let request = args.request()?;
    let mut destination = args.out.as_deref().map(|path| open_sheet(path, &request)).transpose()?;
    let mut sheet = destination.as_mut().map(|it| MarkSheet::new(&mut it.out)).transpose()?;
    let lists = !args.quiet && !args.out.as_deref().is_some_and(is_dash);
    let single = match &request.source {
        Source::Pack(_, pack) => pack.levels.len() == 1,
        source => matches!(source, Source::Answer(_)),
    };
    args.run.iter().for_each(|run| unfinished::mention(run));
    let spinner = if args.quiet { ProgressBar::hidden() } else { spinner() };

    let (mut out, mut counts) = (stdout(), BTreeMap::<Grade, u64>::new());
    let mut certified = BTreeMap::<Certified, u64>::new();
    verify(&request, |marked| {
        marked.certified.inspect(|&it| *certified.entry(it).or_default() += 1);
        *counts.entry(marked.mark.grade).or_default() += 1;
        spinner.inc(1);
        let stands_out =
            single || !marked.mark.grade.passes() || marked.certified == Some(Certified::Lacking);
        if lists && marked.mark.message != NOT_REACHED && stands_out {
            spinner.suspend(|| list(&mut out, &marked))?;
        }
        sheet.as_mut().map_or(Ok(()), |sheet| sheet.add(&marked))
    })?;
    spinner.finish_and_clear();
    sheet.map(MarkSheet::finish).transpose().map_err(VerifyError::Write)?;

    // A shard may have no level at all.
    let is_empty_run = args.run.as_ref().is_some_and(|run| {
        Manifest::load(run).is_ok_and(|run| run.finished && run.totals.levels == 0)
    });
    if counts.is_empty() && !is_empty_run {
        let which = if args.levels.is_some() { " with those numbers" } else { "" };
        return Err(Failure::new(format!("no levels found{which}")));
    }
    destination.map(Destination::finish).transpose()?;
    let nothing_stored = matches!(request.source, Source::Stored)
        && counts.keys().all(|&grade| grade == Grade::Skipped);
    if !args.quiet && !single {
        let count = |(&grade, &count): (&Grade, &u64)| {
            format!("{0}{1} {grade}{0:#}", style(grade), units::count(count))
        };
        say!("{}", counts.iter().map(count).collect::<Vec<_>>().join(", "));
    }
    if !args.quiet {
        tell_of_certificates(&certified);
        advise(&request, &counts, nothing_stored);
    }
    Ok(Exit::good_if(!nothing_stored && counts.keys().all(|grade| grade.passes())))
}

fn open_sheet(path: &Path, request: &Request) -> Result<Destination, Failure> {
    let runs = match &request.source {
        Source::Run(path) | Source::Answer(path) | Source::Pack(path, _) => vec![&**path],
        _ => Vec::new(),
    };
    // The marks of an earlier check may lie among the levels.
    let has_levels = path.is_file() && Reader::open(path).any(|item| item.is_ok());
    let inputs = request.walk.files.iter().filter(|_| has_levels).map(|file| file.on_disk().into());
    destination::check_apart(Some(path), &runs, &inputs.collect::<Vec<_>>())?;
    match destination::extension(Some(path)).filter(|ending| ending != "csv") {
        Some(ending) => {
            Err(Failure::new(format!("cannot write .{ending}: the marks are a .csv file")))
        }
        None => Destination::open(Some(path)),
    }
}

/// Shows only on a terminal.
fn spinner() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {human_pos} checked, {elapsed}");
    let spinner = ProgressBar::no_length()
        .with_style(style.expect("the template is valid"))
        .with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

fn style(grade: Grade) -> Style {
    match grade {
        Grade::Right | Grade::Valid => GOOD,
        Grade::Skipped => Style::new(),
        Grade::TooLong | Grade::Undecided => WARN,
        _ => BAD,
    }
}

fn list(out: &mut impl Write, Marked { file, level, mark, .. }: &Marked) -> io::Result<()> {
    let level = level.map_or(String::new(), |level| format!(", level {level}"));
    let (file, style, message) =
        (for_terminal(file), style(mark.grade), for_terminal(&mark.message));
    writeln!(out, "{file}{level}: {style}{}{style:#}: {message}", mark.grade)?;
    out.flush()
}

fn tell_of_certificates(counts: &BTreeMap<Certified, u64>) {
    let [proofs, bounds, lacking] = [Certified::Proof, Certified::Bound, Certified::Lacking]
        .map(|it| counts.get(&it).copied().unwrap_or(0));
    if !counts.is_empty() {
        let (proofs, bounds) = (
            units::counted(proofs, ("proof", "proofs")),
            units::counted(bounds, ("lower bound", "lower bounds")),
        );
        say!("Certificates confirm {proofs} and {bounds}.");
    }
    if lacking > 0 {
        let lacking = units::counted(lacking, ("proof has", "proofs have"));
        say!("{lacking} no certificate. To add those, solve again with --retry and --certify.");
    }
}

fn advise(request: &Request, counts: &BTreeMap<Grade, u64>, nothing_stored: bool) {
    if counts.contains_key(&Grade::Undecided) {
        say!("To decide the rest, raise --time-limit, --node-limit or --memory-limit.");
    }
    if counts.contains_key(&Grade::Skipped) {
        match request.source {
            _ if nothing_stored => {
                say!("These files store no solution. To check others, use --run or --answers.");
            }
            Source::Stored if request.prove => say!("Skipped levels have no stored solution."),
            Source::Stored => {
                say!("Skipped levels have no stored solution; --prove checks the unsolvable.");
            }
            _ if request.prove => say!("Skipped levels have no answer in the run."),
            _ => say!("Skipped levels have no solution to replay; --prove checks the unsolvable."),
        }
    }
}
