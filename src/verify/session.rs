//! Checks every level under some paths in parallel, and hands over the marks in order.

use std::{
    collections::BTreeMap,
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{RwLock, mpsc},
    thread,
};

use rayon::prelude::*;

use super::{
    Grade, Mark,
    claims::{Pair, Run},
    examiner::Examiner,
    inputs::{find_answer, levels_of, read_answer},
    row,
};
use crate::{
    Level, Options,
    batch::{Budget, BudgetError, InputFile, Walk},
    format::{Entry, ReadError, StoredSolution},
    replay,
    run::{ANSWERS_FOLDER, MANIFEST_FILE, ManifestError, ReportError, Settings},
};

/// What to check the levels against.
#[derive(Clone, Debug)]
pub enum Source {
    /// The solutions in the level files.
    Stored,
    /// A folder of answer files, laid out like a run's.
    Answers(PathBuf),
    /// One answer file, or `-` for standard input. There must be just one level.
    Answer(PathBuf),
    /// A run folder, or a report by itself.
    Run(PathBuf),
}

/// What to check, and how.
#[derive(Debug)]
pub struct Request {
    /// The level files.
    pub walk: Walk,
    /// Their answers.
    pub source: Source,
    /// The levels, the objective and the limits. A run folder brings its own objective.
    pub settings: Settings,
    /// Solve to see whether stored solutions are best, or whether a run's proofs hold.
    pub prove: bool,
}

/// A mark, and the level that it is for.
#[derive(Debug)]
pub struct Marked {
    /// As a report has it.
    pub file: String,
    /// `None` for a file that cannot be read.
    pub level: Option<u64>,
    /// As in the file.
    pub title: String,
    /// The result.
    pub mark: Mark,
}

/// Why the checking could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum VerifyError {
    #[error(transparent)]
    Report(#[from] ReportError),
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Budget(#[from] BudgetError),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Answer(PathBuf, #[source] io::Error),
    #[error("cannot write the marks: {0}")]
    Write(#[source] io::Error),
    #[error("{} has no solution column, so there is nothing to replay", .0.display())]
    NoSolutions(PathBuf),
    #[error("{} has no row for any of these files: name the paths that it solved", .0.display())]
    OtherLevels(PathBuf),
    #[error(
        "one answer file is for one level: choose it with --levels, or name a folder of answers"
    )]
    SeveralLevels,
}

/// Checks the levels of `request`, and calls `deliver` with each mark, by file and level.
pub fn verify(
    request: &Request,
    deliver: impl FnMut(Marked) -> io::Result<()>,
) -> Result<(), VerifyError> {
    let Request { walk, source, settings, prove } = request;
    let wanted = settings.levels.as_ref();
    let mut levels = (walk.files.iter())
        .flat_map(|file| levels_of(file, wanted).map(move |item| Ok((file, item))));
    match source {
        Source::Stored => in_order(settings, levels, deliver, |examiner, (file, item)| {
            mark_level(file, &item, |entry, level| {
                let examine = |stored| mark_stored(level, stored, prove.then_some(&mut *examiner));
                match &entry.solutions[..] {
                    [] => vec![Mark::new(Grade::Skipped, "no solution is stored")],
                    solutions => solutions.iter().map(examine).collect(),
                }
            })
        }),
        Source::Answers(folder) => {
            let folder = answers_in(folder);
            in_order(settings, levels, deliver, |examiner, (file, item)| {
                mark_level(file, &item, |entry, level| {
                    let path = folder.join(file.answer_name(entry.format, entry.number));
                    let answer = find_answer(&path).map(|bytes| examiner.answer(level, &bytes));
                    vec![answer.unwrap_or_else(|mark| mark)]
                })
            })
        }
        Source::Answer(path) => {
            let (only, None) = (levels.next(), levels.next()) else {
                return Err(VerifyError::SeveralLevels);
            };
            let answer = match path.to_str() {
                Some("-") => read_answer(io::stdin()),
                _ => File::open(path).and_then(read_answer),
            };
            let answer = answer.map_err(|error| VerifyError::Answer(path.clone(), error))?;
            in_order(settings, only.into_iter(), deliver, |examiner, (file, item)| {
                mark_level(file, &item, |_, level| vec![examiner.answer(level, &answer)])
            })
        }
        Source::Run(path) => {
            let run = Run::open(path, walk)?;
            let mut settings = settings.clone();
            if let Some(run) = &run.settings {
                (settings.objective, settings.require_push) = (run.objective, run.require_push);
            }
            let pairs = run.pairs(wanted)?.map(|pair| pair.map_err(VerifyError::from));
            in_order(&settings, pairs, deliver, |examiner, pair| {
                if let Some(objective) = pair.row.as_ref().and_then(|row| row.objective) {
                    examiner.aim_at(objective);
                }
                let mark = row::mark(&run, &pair, prove.then_some(examiner));
                match pair {
                    Pair { level: Some((file, item)), .. } => vec![Marked::new(file, &item, mark)],
                    Pair { row, .. } => Vec::from_iter(row.map(|row| Marked {
                        file: row.file,
                        level: row.level,
                        title: row.title,
                        mark,
                    })),
                }
            })
        }
    }
}

/// A run folder stands for the answers in it.
fn answers_in(folder: &Path) -> PathBuf {
    if folder.join(MANIFEST_FILE).is_file() { folder.join(ANSWERS_FOLDER) } else { folder.into() }
}

impl Marked {
    fn new(file: &InputFile, item: &Result<Entry, ReadError>, mark: Mark) -> Self {
        let (level, title) = item.as_ref().ok().map(|it| (it.number, it.title.clone())).unzip();
        Self { file: file.name.clone(), level, title: title.unwrap_or_default(), mark }
    }
}

/// The marks that `check` gives a playable level, or else the one that says why it is not.
fn mark_level(
    file: &InputFile,
    item: &Result<Entry, ReadError>,
    check: impl FnOnce(&Entry, &Level) -> Vec<Mark>,
) -> Vec<Marked> {
    let marks = match item {
        Ok(entry @ Entry { level: Ok(level), .. }) => check(entry, level),
        Ok(Entry { level: Err(error), .. }) => vec![Mark::new(Grade::Invalid, error)],
        Err(error) => vec![Mark::new(Grade::Invalid, error)],
    };
    marks.into_iter().map(|mark| Marked::new(file, item, mark)).collect()
}

fn mark_stored(
    level: &Level,
    stored: &StoredSolution,
    examiner: Option<&mut Examiner<'_>>,
) -> Mark {
    let directions = stored.directions().map_err(Mark::wrong);
    let solution = directions.and_then(|steps| replay(level, steps).map_err(Mark::wrong));
    let mark = match (solution, examiner) {
        (Ok(solution), Some(examiner)) => examiner.settle(level, Some(&solution)),
        (Ok(solution), None) => Mark::valid(&solution),
        (Err(mark), _) => mark,
    };
    mark.about(format_args!("the solution at line {}", stored.line))
}

/// Runs `check` on every task in parallel, and `deliver` on this thread in the tasks' order.
fn in_order<T: Send>(
    settings: &Settings,
    tasks: impl Iterator<Item = Result<T, VerifyError>> + Send,
    mut deliver: impl FnMut(Marked) -> io::Result<()>,
    check: impl Fn(&mut Examiner<'_>, T) -> Vec<Marked> + Sync,
) -> Result<(), VerifyError> {
    const QUEUE: usize = 1024;
    let budget = Budget::new(settings, 0)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(budget.workers).build()?;
    let (options, turn): (Options, _) = (budget.options(settings), RwLock::new(()));
    let (sender, receiver) = mpsc::sync_channel(QUEUE);
    let work = || {
        let sender = sender;
        tasks.enumerate().par_bridge().try_for_each_init(
            || Examiner::new(&options, &turn),
            |examiner, (index, task)| {
                sender.send((index, task.map(|task| check(examiner, task)))).ok()
            },
        )
    };
    thread::scope(|scope| {
        scope.spawn(|| pool.install(work));
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        let result = receiver.into_iter().try_for_each(|(index, marks)| {
            waiting.insert(index, marks);
            while let Some(marks) = waiting.remove(&next) {
                next += 1;
                marks?.into_iter().try_for_each(&mut deliver).map_err(VerifyError::Write)?;
            }
            Ok(())
        });
        options.cancel.cancel();
        result
    })
}
