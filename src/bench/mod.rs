//! Runs someone else's program on each level, and believes nothing that it says.
//!
//! [`Bench`] stands in for the search in an ordinary [`Batch`]. For each level it starts a
//! [`keeper`], which runs the program, and then checks the [`answer`].

mod answer;
mod command;
pub(crate) mod keeper;
mod tree;

use std::{
    ffi::OsString,
    sync::{Arc, RwLock},
};

use bytesize::ByteSize;

pub use self::command::CommandError;
use self::{
    answer::Claim,
    command::Command,
    keeper::{Account, MOST_OUTPUT},
    tree::End,
};
use crate::{
    Level, Objective, Options, Solution,
    batch::{
        Batch,
        substitute::{Reply, Substitute},
    },
    budget::{Budget, BudgetError},
    format::text::for_terminal,
    run::{Settings, Status, program::Program},
    units,
    verify::{Grade, examiner::Examiner},
};

/// How many characters of a program's own words a row keeps.
const LAST_WORDS: usize = 400;

/// Why a program cannot be run at all.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum BenchError {
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error(transparent)]
    Budget(#[from] BudgetError),
}

/// Makes `batch` ask `program`. `keeper` is a command line that calls [`keeper::keep`].
pub fn substitute(
    batch: &mut Batch,
    program: Program,
    keeper: Vec<OsString>,
) -> Result<(), BenchError> {
    let budget = Budget::new(&Settings { memory_limit: None, ..batch.settings.clone() }, 0)?;
    let share = budget.memory_limit / budget.workers as u64;
    batch.substitute = Some(Arc::new(Bench {
        command: Command::new(&program)?,
        program: program.clone(),
        keeper,
        memory_limit: batch.settings.memory_limit.unwrap_or(share),
        turn: RwLock::new(()),
    }));
    batch.settings.program = Some(program);
    Ok(())
}

#[derive(Debug)]
struct Bench {
    program: Program,
    command: Command,
    keeper: Vec<OsString>,
    memory_limit: u64,
    /// For the [`Examiner`]s.
    turn: RwLock<()>,
}

impl Substitute for Bench {
    fn memory_limit(&self) -> u64 {
        self.memory_limit
    }

    fn answer(&self, level: &Level, options: &Options) -> Option<Reply> {
        let order = self.command.order(level, options.time_limit, self.memory_limit);
        let reply = match keeper::run(&self.keeper, &order, &options.cancel) {
            Ok((account, output)) => Reply {
                usage: Some(account.usage),
                ..self.check(level, &account, &output, options)
            },
            Err(error) => unanswered(Status::Error, format!("cannot run the program: {error}")),
        };
        (!options.cancel.is_cancelled()).then_some(reply)
    }
}

impl Bench {
    fn check(&self, level: &Level, account: &Account, output: &[u8], options: &Options) -> Reply {
        let (output, ..) = encoding_rs::UTF_8.decode(output);
        let failed = |status, mut why: String| {
            why.extend(last_words("standard error", &account.errors));
            unanswered(status, why)
        };
        // What may go with an answer that stands.
        let mishap = match &account.end {
            End::Exit(0) => None,
            End::Exit(code) => Some(format!("exit status {code}")),
            End::TimeLimit => Some("stopped at the time limit".into()),
            End::Signal(name) => return failed(Status::Error, format!("crash: ended by {name}")),
            End::MemoryLimit => {
                let limit = ByteSize(self.memory_limit);
                return failed(Status::MemoryLimit, format!("over the memory limit of {limit}"));
            }
            End::Flood => {
                let why = format!("too much output: cut off at {} MiB", MOST_OUTPUT >> 20);
                return failed(Status::Error, why);
            }
        };
        let claim = match answer::find(level, &output, self.program.judge_input, options.objective)
        {
            // No moves at all are the answer to a level that starts solved.
            Claim::Nothing if mishap.is_none() => {
                crate::replay(level, []).map_or(Claim::Nothing, Claim::Solution)
            }
            claim => claim,
        };
        let mut reply = match (claim, &account.end) {
            (Claim::Solution(solution), _) => self.solved(level, solution, options),
            (Claim::NoSolution, _) => self.unsolved(level, options),
            // Its last line may have been cut off.
            (_, End::TimeLimit) => return failed(Status::Timeout, mishap.unwrap_or_default()),
            (Claim::Wrong(why), _) => unanswered(Status::Error, format!("wrong answer: {why}")),
            (Claim::Nothing, _) => {
                let mut why = match (&mishap, &account.missing_file) {
                    (Some(mishap), _) => format!("crash: {mishap}, and no answer"),
                    (_, Some((file, _))) => format!("empty reply: it has written no file {file}"),
                    _ if output.trim().is_empty() => "empty reply: it has written nothing".into(),
                    _ => "no answer: there are no moves in what it has written".into(),
                };
                let output = account.missing_file.as_ref().map_or(&*output, |(_, output)| output);
                why.extend(last_words("its output", output));
                return failed(Status::Error, why);
            }
        };
        if let Some(mishap) = mishap {
            reply.message += if reply.message.is_empty() { "" } else { "; " };
            reply.message += &format!("after its answer: {mishap}");
        }
        if reply.status.is_answered() { reply } else { failed(reply.status, reply.message) }
    }

    fn examiner(&self, options: &Options) -> Examiner<'_> {
        // Our own finds must not reach the row, and the other cores are there for other programs.
        let (time_limit, spare_threads) = (self.program.prove_time, Default::default());
        let options = Options { time_limit, spare_threads, observer: None, ..options.clone() };
        Examiner::new(&options, &self.turn)
    }

    /// The reply for a solution that has passed its replay.
    fn solved(&self, level: &Level, solution: Solution, options: &Options) -> Reply {
        if options.require_push && solution.pushes() == 0 {
            let why = "wrong answer: it pushes no box, and a push is required";
            return unanswered(Status::Error, why.into());
        }
        let mut reply = unanswered(Status::Solved, String::new());
        if self.program.prove && options.objective != Objective::Any {
            let mark = self.examiner(options).settle(level, Some(&solution));
            let best = if mark.grade == Grade::Right { mark.length } else { mark.best };
            reply.lower_bound = best.map(|(moves, pushes)| options.objective.cost(moves, pushes).0);
            match mark.grade {
                Grade::Right => reply.status = Status::Optimal,
                grade => reply.message = format!("{grade}: {}", mark.message),
            }
        }
        Reply { solution: Some(solution), ..reply }
    }

    /// The reply for a `NINCS`.
    fn unsolved(&self, level: &Level, options: &Options) -> Reply {
        let mark = self.examiner(options).settle(level, None);
        match mark.grade {
            Grade::Right => unanswered(Status::Unsolvable, mark.message),
            Grade::Wrong => unanswered(Status::Error, format!("wrong answer: {}", mark.message)),
            _ => {
                let time = units::or_empty(self.program.prove_time, units::duration);
                unanswered(Status::Timeout, format!("unconfirmed in {time}: {}", mark.message))
            }
        }
    }
}

fn unanswered(status: Status, message: String) -> Reply {
    Reply { status, solution: None, lower_bound: None, message, usage: None }
}

/// The end of what a program has written to some `place`, as a remark on one line.
fn last_words(place: &str, text: &str) -> Option<String> {
    let text = text.trim();
    let start = text.char_indices().nth_back(LAST_WORDS - 1).map_or(0, |(at, _)| at);
    let plain = console::strip_ansi_codes(&text[start..]);
    (!text.is_empty()).then(|| format!("; {place} ends: {}", for_terminal(&plain)))
}
