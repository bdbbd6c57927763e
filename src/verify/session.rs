//! Checks every level under some paths against its source of answers.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
};

use foldhash::HashMap;

use super::{
    Grade, Mark,
    claims::{Pair, Run},
    contest,
    examiner::Examiner,
    inputs::{find_answer, or_lurd_file, read_answer},
    parallel::in_order,
    request::{Marked, Request, Source, VerifyError},
    row, stored,
};
use crate::{
    Level,
    format::{Depth, Entry, ReadError},
    input::InputFile,
    run::{ANSWERS_FOLDER, MANIFEST_FILE},
};

/// Checks the levels of `request`, and calls `deliver` with each mark, by file and level.
pub fn verify(
    request: &Request,
    deliver: impl FnMut(Marked) -> io::Result<()>,
) -> Result<(), VerifyError> {
    let Request { walk, source, settings, contest, .. } = request;
    let mark_answer = |examiner: &mut Examiner<'_>, level: &Level, answer: &[u8]| {
        let fault = contest.then(|| contest::format_fault(answer)).flatten();
        fault.map_or_else(|| examiner.answer(level, answer), Mark::wrong)
    };
    let wanted = settings.levels.as_ref();
    let depth = if matches!(source, Source::Stored) { Depth::Notes } else { Depth::Levels };
    let mut levels = (walk.files.iter())
        .flat_map(|file| file.entries(wanted, depth).map(move |item| Ok((file, item))));
    match source {
        Source::Stored => in_order(settings, levels, deliver, |examiner, (file, item)| {
            mark_level(file, &item, *contest, |entry, level| {
                stored::mark(request, entry, level, examiner)
            })
        }),
        Source::Answers(folder) => {
            let folder = answers_in(folder);
            in_order(settings, levels, deliver, |examiner, (file, item)| {
                mark_level(file, &item, *contest, |entry, level| {
                    let path = folder.join(file.answer_name(entry.format, entry.number));
                    let path = or_lurd_file(path, entry.number);
                    let answer =
                        find_answer(&path).map(|bytes| mark_answer(examiner, level, &bytes));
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
                mark_level(file, &item, *contest, |_, level| {
                    vec![mark_answer(examiner, level, &answer)]
                })
            })
        }
        Source::Pack(path, pack) => {
            let mut boards = HashMap::<_, Vec<_>>::default();
            pack.levels
                .iter()
                .for_each(|it| boards.entry(it.level.fingerprint()).or_default().push(it));
            in_order(settings, levels, deliver, |examiner, (file, item)| {
                mark_level(file, &item, *contest, |_, level| {
                    let twins = boards.get(&level.fingerprint()).into_iter().flatten();
                    let marks = twins.map(|theirs| stored::mark_answered(level, theirs, examiner));
                    let lack = || {
                        Mark::new(
                            Grade::Missing,
                            format!("{} does not have this board", path.display()),
                        )
                    };
                    vec![marks.min_by_key(|mark| mark.grade).unwrap_or_else(lack)]
                })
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
                let (mark, certified) = row::mark(request, &run, &pair, examiner);
                match pair {
                    Pair { level: Some((file, item)), .. } => {
                        vec![Marked { certified, ..Marked::new(file, &item, mark) }]
                    }
                    Pair { row, .. } => Vec::from_iter(row.map(|row| Marked {
                        file: row.file,
                        level: row.level,
                        title: row.title,
                        mark,
                        certified,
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
        Self {
            file: file.name.clone(),
            level,
            title: title.unwrap_or_default(),
            mark,
            certified: None,
        }
    }
}

/// The marks that `check` gives a playable level, or else the one that says why it is not.
fn mark_level(
    file: &InputFile,
    item: &Result<Entry, ReadError>,
    is_contest: bool,
    check: impl FnOnce(&Entry, &Level) -> Vec<Mark>,
) -> Vec<Marked> {
    let marks = match item {
        Ok(entry @ Entry { level: Ok(level), .. }) => {
            match contest::input_fault(entry.format, level).filter(|_| is_contest) {
                Some(why) => vec![Mark::new(Grade::Invalid, why)],
                None => check(entry, level),
            }
        }
        Ok(Entry { level: Err(error), .. }) => vec![Mark::new(Grade::Invalid, error)],
        Err(error) => vec![Mark::new(Grade::Invalid, error)],
    };
    marks.into_iter().map(|mark| Marked::new(file, item, mark)).collect()
}
