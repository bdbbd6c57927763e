//! The user's command line, split into words once. Nothing of a level ever becomes one of them.

use std::{
    env, io,
    path::{Component, Path, PathBuf},
    time::Duration,
};

#[cfg(unix)]
use shlex::split;

use super::keeper::Order;
use crate::{
    Level,
    format::{write::rows_of, write_judge},
    run::program::Program,
};

const LEVEL: &str = "{level}";
const ANSWER: &str = "{answer}";
const HERE: &str = "{here}";

/// What is wrong with a command.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum CommandError {
    #[error("the command is empty")]
    Empty,
    #[error("the command has a quotation mark that is not closed, or ends in a backslash")]
    Quotes,
    #[error(
        "the command has {0}, but it runs without a shell: use {{level}} and {{answer}}, or sh -c '...'"
    )]
    Shell(String),
    #[error("there is no program {0}, here or on the PATH")]
    NoProgram(String),
    #[error("--answer-file {0} is not within the folder that the program runs in")]
    AnswerFile(String),
    #[error("cannot tell the current folder: {0}")]
    Here(#[from] io::Error),
}

/// The words of a command line, in which a backslash is a part of a path.
#[cfg(windows)]
fn split(command: &str) -> Option<Vec<String>> {
    let marks = command.matches('"').count() - command.matches("\\\"").count();
    marks.is_multiple_of(2).then(|| winsplit::split(command))
}

#[derive(Debug)]
pub(super) struct Command {
    program: PathBuf,
    arguments: Vec<String>,
    judge_input: bool,
    level_file: &'static str,
    reads_stdin: bool,
    answer_file: Option<String>,
    keeps_all: bool,
}

impl Command {
    pub fn new(given: &Program) -> Result<Self, CommandError> {
        let (words, here) =
            (split(&given.command).ok_or(CommandError::Quotes)?, env::current_dir()?);
        let (program, arguments) = words.split_first().ok_or(CommandError::Empty)?;
        // In quotation marks, it is meant for the program.
        let is_bare = |word: &str| given.command.split_whitespace().any(|it| it == word);
        let is_operator = |word: &&String| ["<", ">", "|", "&&", "2>&1"].contains(&word.as_str());
        if let Some(word) = words.iter().filter(is_operator).find(|word| is_bare(word)) {
            return Err(CommandError::Shell(word.clone()));
        }
        let has = |placeholder| arguments.iter().any(|word| word.contains(placeholder));
        let answer_file = given.answer_file.clone().or(has(ANSWER).then(|| "answer.txt".into()));
        let is_plain = |part: Component| matches!(part, Component::Normal(_) | Component::CurDir);
        if let Some(file) =
            answer_file.as_ref().filter(|it| !Path::new(it).components().all(is_plain))
        {
            return Err(CommandError::AnswerFile(file.clone()));
        }

        let level_file = if given.judge_input { "level.in" } else { "level.xsb" };
        let spell = |word: &String| {
            // The program runs elsewhere, and must still find its script.
            let is_own = word == level_file || Some(word) == answer_file.as_ref();
            if !is_own && here.join(word).is_file() {
                return here.join(word).to_string_lossy().into_owned();
            }
            // Bare names, since some solvers take a path that starts with a slash for an option.
            word.replace(LEVEL, level_file)
                .replace(ANSWER, answer_file.as_deref().unwrap_or_default())
                .replace(HERE, &here.to_string_lossy())
        };
        let name = program.replace(HERE, &here.to_string_lossy());
        let found = which::which_in(&name, env::var_os("PATH"), &here);
        Ok(Self {
            program: here.join(found.map_err(|_| CommandError::NoProgram(name))?),
            arguments: arguments.iter().map(spell).collect(),
            judge_input: given.judge_input,
            level_file,
            reads_stdin: !has(LEVEL),
            answer_file,
            keeps_all: !given.metrics.is_empty(),
        })
    }

    /// What the keeper of a level is to do.
    pub fn order(&self, level: &Level, time_limit: Option<Duration>, memory_limit: u64) -> Order {
        let text =
            if self.judge_input { write_judge(level) } else { rows_of(level).join("\n") + "\n" };
        Order {
            program: self.program.clone().into(),
            arguments: self.arguments.clone(),
            level: (self.level_file.into(), text),
            reads_stdin: self.reads_stdin,
            answer_file: self.answer_file.clone(),
            keeps_all: self.keeps_all,
            time_limit,
            memory_limit,
        }
    }
}
