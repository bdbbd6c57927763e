//! The rules of KöMaL problem S.4, and the work of a contest system's checker.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::RwLock,
};

use super::{
    Grade, Mark,
    examiner::{Examiner, read_claim},
    inputs::read_answer,
};
use crate::{
    Level, Solution,
    budget::Budget,
    format::{Dialect, Entry, Format, ReadError, Reader, parse_answer, parse_lurd, write_answer},
    run::Settings,
    units,
};

const MOST_SIDE: usize = 15;
const MOST_BOXES: usize = 3;

/// Why the problem does not allow an input, if it does not.
pub(super) fn input_fault(format: Format, level: &Level) -> Option<String> {
    let (height, width, boxes) = (level.height(), level.width(), level.boxes());
    if format != Format::Judge {
        Some("the contest's inputs open with a line HEIGHT WIDTH".into())
    } else if height.max(width) > MOST_SIDE {
        Some(format!(
            "the board is {height}×{width}, but the contest allows {MOST_SIDE}×{MOST_SIDE}"
        ))
    } else {
        (boxes > MOST_BOXES)
            .then(|| format!("the board has {boxes} boxes, but the contest allows {MOST_BOXES}"))
    }
}

/// Why an answer is not in the problem's exact format, if it is not. Only the kind of line end is
/// free, and the last one may be missing.
pub(crate) fn format_fault(answer: &[u8]) -> Option<String> {
    if let Err(error) = parse_answer(answer) {
        return Some(error.to_string());
    }
    let text = String::from_utf8_lossy(answer);
    let lines: Vec<_> = text.lines().take(3).collect();
    let is_exact = match lines[..] {
        [only] => only == "0" || only == write_answer(None).trim_end(),
        [count, steps] => {
            count == steps.len().to_string() && steps.chars().all(|it| "FLBJ".contains(it))
        }
        _ => false,
    };
    let wanted = "the contest wants the line NINCS, or the count and a line of F, L, B and J, \
        with no blank, small letter or empty line";
    (!is_exact).then(|| wanted.into())
}

/// One test of one contestant.
#[derive(Debug)]
pub struct Case {
    /// The level.
    pub input: PathBuf,
    /// The contestant's answer. `None` is standard input.
    pub output: Option<PathBuf>,
    /// The jury's answer. It may be empty.
    pub jury: PathBuf,
    /// Of the level.
    pub dialect: Dialect,
    /// The objective and the limits.
    pub settings: Settings,
    /// Whether the input and the output are held to the problem's limits and format.
    pub is_strict: bool,
    /// Whether a byte-order mark before the output is no part of it, as in testlib.
    pub skips_mark: bool,
}

/// What a checker tells its system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// A best solution, or a true `NINCS`.
    Accepted,
    /// An answer, but not a right one.
    WrongAnswer,
    /// Not an answer at all.
    WrongFormat,
    /// The test is at fault, or the answer could not be decided.
    Failure,
}

impl Case {
    /// The ruling, and the reason for it.
    pub fn rule(&self) -> (Ruling, String) {
        self.try_rule().unwrap_or_else(|why| (Ruling::Failure, why))
    }

    fn try_rule(&self) -> Result<(Ruling, String), String> {
        let level = self.level().map_err(|why| format!("{}: {why}", self.input.display()))?;
        let unreadable = |path: &Path, error| format!("cannot read {}: {error}", path.display());
        let read = |path: &Path| File::open(path).and_then(read_answer);
        let jury = read(&self.jury).map_err(|error| unreadable(&self.jury, error))?;
        let output = match self.output.as_deref().map_or_else(|| read_answer(io::stdin()), read) {
            Ok(output) => output,
            Err(error) => {
                return Ok((Ruling::WrongFormat, format!("cannot read the answer: {error}")));
            }
        };

        let budget = Budget::new(&self.settings, 0).map_err(|error| error.to_string())?;
        let turn = RwLock::new(());
        let mut examiner = Examiner::new(&budget.options_alone(&self.settings), &turn);
        let jury_fault =
            |mark: Mark| format!("the jury's answer is {}: {}", mark.grade, mark.message);
        let jury = (!jury.trim_ascii().is_empty()).then(|| read_claim(&level, &jury));
        let jury = jury.transpose().map_err(jury_fault)?;
        if let Some(claim) = &jury {
            // Beyond the reach of our solver, the jury is right until a contestant does better.
            let mark = examiner.settle(&level, claim.as_ref());
            if !matches!(mark.grade, Grade::Right | Grade::Undecided) {
                return Err(jury_fault(mark));
            }
        }

        let bare = output.strip_prefix("\u{feff}".as_bytes()).filter(|_| self.skips_mark);
        if let Some(why) = self.is_strict.then(|| format_fault(bare.unwrap_or(&output))).flatten() {
            return Ok((Ruling::WrongFormat, why));
        }
        let claim = match read_claim(&level, &output) {
            Ok(claim) => claim,
            Err(mark) if is_readable(&output) => return Ok((Ruling::WrongAnswer, mark.message)),
            Err(mark) => return Ok((Ruling::WrongFormat, mark.message)),
        };
        let lacks_push =
            self.settings.require_push && claim.as_ref().is_some_and(|it| it.pushes() == 0);
        if let Some(jury) = jury.filter(|_| !lacks_push) {
            return self.against_jury(claim.as_ref(), jury.as_ref());
        }
        let mark = examiner.settle(&level, claim.as_ref());
        match mark.grade {
            Grade::Right => Ok((Ruling::Accepted, mark.message)),
            Grade::Undecided => Err(mark.message),
            _ => Ok((Ruling::WrongAnswer, mark.message)),
        }
    }

    fn level(&self) -> Result<Level, String> {
        let mut entries = Reader::open_with_dialect(&self.input, &self.dialect);
        let first = entries.next().unwrap_or(Err(ReadError::NoLevel));
        let Entry { level, format, .. } = first.map_err(|error| error.to_string())?;
        let level = level.map_err(|error| error.to_string())?;
        let fault = entries.next().map(|_| "it must hold one level and nothing else".into());
        fault.or(input_fault(format, &level).filter(|_| self.is_strict)).map_or(Ok(level), Err)
    }

    /// `None` is `NINCS`.
    fn against_jury(
        &self,
        claim: Option<&Solution>,
        jury: Option<&Solution>,
    ) -> Result<(Ruling, String), String> {
        let cost = |claim: Option<&Solution>| {
            let cost = claim.map(|it| self.settings.objective.cost(it.length().0, it.length().1));
            (cost.is_none(), cost)
        };
        let [given, best] = [claim, jury]
            .map(|claim| claim.map_or("NINCS".into(), |it| units::length(it.length())));
        match cost(claim).cmp(&cost(jury)) {
            std::cmp::Ordering::Less => Err(format!("{given} beat the jury's answer, {best}")),
            std::cmp::Ordering::Equal => Ok((Ruling::Accepted, given)),
            std::cmp::Ordering::Greater => {
                Ok((Ruling::WrongAnswer, format!("{given}, but {best} solve the level")))
            }
        }
    }
}

/// Whether some bytes are steps at all, in either notation.
fn is_readable(answer: &[u8]) -> bool {
    let text = String::from_utf8_lossy(answer);
    parse_answer(answer).is_ok()
        || !text.trim_start().starts_with(|it: char| it.is_ascii_digit())
            && parse_lurd(&text).is_ok_and(|steps| !steps.is_empty())
}
