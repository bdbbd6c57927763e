//! One program: what it answers to a level, and what that is worth.

use std::{ffi::OsString, sync::RwLock};

use bytesize::ByteSize;

use super::{
    BenchError,
    answer::{self, Claim},
    command::Command,
    keeper::{self, Account, MOST_OUTPUT},
    metric::Metrics,
    tree::End,
};
use crate::{
    Level, Objective, Options, Solution,
    batch::substitute::{Reply, Usage},
    budget::Budget,
    format::text::for_terminal,
    run::{Record, Settings, Status, program::Program},
    units,
    verify::{Grade, contest::format_fault, examiner::Examiner},
};

/// How many characters of each stream a row keeps.
const LAST_WORDS: usize = 1000;

/// A way in which a program can be at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// With the signal or the exit status.
    Crash(String),
    Flood,
    NoAnswer,
    Format,
    Moves,
    FalseNincs,
    TooLong,
}

/// Why a run has no answer that stands. It is no fault to reach a limit.
struct Failure(Status, Option<Fault>, String);

impl Failure {
    fn by(fault: Fault, why: String) -> Self {
        Self(Status::Error, Some(fault), why)
    }

    fn crash(how: String) -> Self {
        Self::by(Fault::Crash(how.clone()), format!("crash: {how}"))
    }

    fn wrong(fault: Fault, why: &str) -> Self {
        Self::by(fault, format!("wrong answer: {why}"))
    }
}

/// One run of a program on a level.
pub(super) struct Trial {
    /// A solution that has passed its replay, or `None` for `NINCS`.
    answer: Result<Option<Solution>, Failure>,
    /// What went wrong after the answer.
    mishap: Option<String>,
    last_words: String,
    usage: Option<Usage>,
    metrics: Vec<(String, f64)>,
}

impl Trial {
    /// Whether it has answered, and ended within its time.
    pub fn is_clean(&self) -> bool {
        self.answer.is_ok() && self.mishap.as_deref() != Some(Record::STOPPED)
    }
}

/// A program, ready to be run.
#[derive(Debug)]
pub(crate) struct Subject {
    pub(super) program: Program,
    command: Command,
    metrics: Metrics,
    keeper: Vec<OsString>,
    pub(super) memory_limit: u64,
    /// For the [`Examiner`]s.
    turn: RwLock<()>,
}

impl Subject {
    /// `keeper` is a command line that calls [`keeper::keep`].
    pub fn new(
        program: Program,
        keeper: Vec<OsString>,
        settings: &Settings,
    ) -> Result<Self, BenchError> {
        let budget = Budget::new(&Settings { memory_limit: None, ..settings.clone() }, 0)?;
        Ok(Self {
            command: Command::new(&program)?,
            metrics: Metrics::new(&program.metrics)?,
            program,
            keeper,
            memory_limit: settings
                .memory_limit
                .unwrap_or(budget.memory_limit / budget.workers as u64),
            turn: RwLock::new(()),
        })
    }

    /// Runs it once, and replays what it says.
    pub(super) fn ask(&self, level: &Level, options: &Options) -> Trial {
        let order = self.command.order(level, options.time_limit, self.memory_limit);
        let (account, bytes) = match keeper::run(&self.keeper, &order, &options.cancel) {
            Ok(ended) => ended,
            Err(error) => {
                let answer =
                    Err(Failure(Status::Error, None, format!("cannot run the program: {error}")));
                return Trial {
                    answer,
                    mishap: None,
                    last_words: String::new(),
                    usage: None,
                    metrics: Vec::new(),
                };
            }
        };
        let (output, ..) = encoding_rs::UTF_8.decode(&bytes);
        let mishap = match account.end {
            End::Exit(code) if code != 0 => Some(format!("exit status {code}")),
            End::TimeLimit => Some(Record::STOPPED.into()),
            _ => None,
        };
        let answer = self.read(level, &account, (&bytes, &output), mishap.as_deref(), options);
        let printed = if output.is_empty() { &account.printed } else { &*output };
        let words = [("its output", printed), ("standard error", &account.errors)];
        Trial {
            mishap: mishap.filter(|_| answer.is_ok()),
            answer,
            last_words: words.into_iter().filter_map(last_words).collect(),
            usage: Some(account.usage),
            metrics: self.metrics.read([&output, &account.printed, &account.errors]),
        }
    }

    /// The answer in a program's output, which comes as bytes and as text.
    fn read(
        &self,
        level: &Level,
        account: &Account,
        (bytes, output): (&[u8], &str),
        mishap: Option<&str>,
        options: &Options,
    ) -> Result<Option<Solution>, Failure> {
        let timeout = || Failure(Status::Timeout, None, Record::STOPPED.into());
        match (&account.end, mishap) {
            (End::Signal(name), _) => return Err(Failure::crash(format!("ended by {name}"))),
            (End::MemoryLimit, _) => {
                let why = format!("over the memory limit of {}", ByteSize(self.memory_limit));
                return Err(Failure(Status::MemoryLimit, None, why));
            }
            (End::Flood, _) => {
                let why = format!("too much output: cut off at {} MiB", MOST_OUTPUT >> 20);
                return Err(Failure::by(Fault::Flood, why));
            }
            // No judge takes the answer of a program that does not end well.
            (End::TimeLimit, _) if self.program.contest => return Err(timeout()),
            (_, Some(mishap)) if self.program.contest => return Err(Failure::crash(mishap.into())),
            _ => {}
        }
        if let Some(why) =
            (self.program.contest && !bytes.is_empty()).then(|| format_fault(bytes)).flatten()
        {
            return Err(Failure::by(Fault::Format, format!("wrong format: {why}")));
        }
        let claim = match answer::find(
            level,
            output,
            self.program.judge_input || self.program.contest,
            options.objective,
        ) {
            // No moves at all are the answer to a level that starts solved.
            Claim::Nothing if mishap.is_none() && !self.program.contest => {
                crate::replay(level, []).map_or(Claim::Nothing, Claim::Solution)
            }
            claim => claim,
        };
        let silent = |why: &str| Failure::by(Fault::NoAnswer, why.into());
        Err(match (claim, mishap, &account.missing_file) {
            (Claim::Solution(solution), ..) if options.require_push && solution.pushes() == 0 => {
                Failure::wrong(Fault::Moves, "it pushes no box, and a push is required")
            }
            (Claim::Solution(solution), ..) => return Ok(Some(solution)),
            (Claim::NoSolution, ..) => return Ok(None),
            // Its last line may have been cut off.
            (_, Some(Record::STOPPED), _) => timeout(),
            (Claim::Wrong(why), ..) => Failure::wrong(Fault::Moves, &why),
            (_, Some(mishap), _) => Failure::crash(format!("{mishap}, and no answer")),
            (.., Some(file)) => silent(&format!("empty reply: it has written no file {file}")),
            _ if output.trim().is_empty() => silent("empty reply: it has written nothing"),
            _ => silent("no answer: there are no moves in what it has written"),
        })
    }

    /// The reply for one or more trials on a level. The worst of their answers counts.
    pub(super) fn mark(
        &self,
        level: &Level,
        trials: Vec<Trial>,
        options: &Options,
    ) -> (Reply, Option<Fault>) {
        let usages = Vec::from_iter(trials.iter().filter_map(|trial| trial.usage));
        let badness = |trial: &Trial| {
            let cost = |it: &Solution| options.objective.cost(it.length().0, it.length().1);
            let cost = trial.answer.as_ref().ok().map(|answer| answer.as_ref().map(cost));
            (cost.is_none(), cost == Some(None), !trial.is_clean(), cost)
        };
        let worst = trials.into_iter().max_by_key(badness).expect("it has been run");
        let mut reply = Reply {
            status: Status::Solved,
            solution: None,
            lower_bound: None,
            message: String::new(),
            // Times that were cut short are not to be mixed with others.
            usages: if worst.is_clean() { usages } else { Vec::from_iter(worst.usage) },
            metrics: worst.metrics,
        };
        let fault =
            match worst.answer.and_then(|answer| self.settle(level, answer, options, &mut reply)) {
                Ok(grade) => (grade == Grade::TooLong).then_some(Fault::TooLong),
                Err(Failure(status, fault, why)) => {
                    (reply.status, reply.message) = (status, why);
                    fault
                }
            };
        if let Some(mishap) = worst.mishap {
            reply.message += if reply.message.is_empty() { "" } else { "; " };
            reply.message += &format!("after its answer: {mishap}");
        }
        if !reply.status.is_answered() {
            reply.message += &worst.last_words;
        }
        (reply, fault)
    }

    /// Our own solver, with the time that it has for a level.
    pub(super) fn examiner(&self, options: &Options) -> Examiner<'_> {
        // Our own finds must not reach the row, and the other cores are there for other programs.
        let (time_limit, spare_threads) = (self.program.prove_time, Default::default());
        let options = Options { time_limit, spare_threads, observer: None, ..options.clone() };
        Examiner::new(&options, &self.turn)
    }

    /// Enters an answer into `reply`, with what our solver makes of it.
    fn settle(
        &self,
        level: &Level,
        answer: Option<Solution>,
        options: &Options,
        reply: &mut Reply,
    ) -> Result<Grade, Failure> {
        if answer.is_some() && (!self.program.prove || options.objective == Objective::Any) {
            reply.solution = answer;
            return Ok(Grade::Valid);
        }
        let mark = self.examiner(options).settle(level, answer.as_ref());
        match (mark.grade, &answer) {
            (Grade::Right, None) => {
                (reply.status, reply.message) = (Status::Unsolvable, mark.message)
            }
            (Grade::Wrong, None) => return Err(Failure::wrong(Fault::FalseNincs, &mark.message)),
            (_, None) => {
                let time = units::or_empty(self.program.prove_time, units::duration);
                return Err(Failure(
                    Status::Timeout,
                    None,
                    format!("unconfirmed in {time}: {}", mark.message),
                ));
            }
            (Grade::Right, _) => reply.status = Status::Optimal,
            (Grade::TooLong, _) => {
                reply.message = format!("{}: {}", Record::TOO_LONG, mark.message)
            }
            (grade, _) => reply.message = format!("{grade}: {}", mark.message),
        }
        let best = if mark.grade == Grade::Right { mark.length } else { mark.best };
        reply.lower_bound = best.map(|(moves, pushes)| options.objective.cost(moves, pushes).0);
        reply.solution = answer;
        Ok(mark.grade)
    }
}

/// The end of what a program has written to some place, as a remark on one line.
fn last_words((place, text): (&str, &str)) -> Option<String> {
    let text = text.strip_suffix('\n').unwrap_or(text);
    let start = text.char_indices().nth_back(LAST_WORDS - 1).map_or(0, |(at, _)| at);
    let plain = console::strip_ansi_codes(&text[start..]).replace('\r', "").replace('\n', "↵");
    (!text.trim().is_empty()).then(|| format!("; {place} ends: {}", for_terminal(&plain)))
}
