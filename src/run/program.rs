//! The program that a run of `bench` asks in place of our solver.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use super::limits::seconds;

/// A program, and how to talk to it. This is a record: nothing runs a command that it has read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Program {
    /// As typed.
    pub command: String,
    /// Whether it gets a level as a judge input, and not as bare XSB rows.
    pub judge_input: bool,
    /// The file in its folder that it answers in. `None` is standard output.
    pub answer_file: Option<String>,
    /// Whether our solver says if its solutions are best.
    pub prove: bool,
    /// Our solver's time for that, and for checking a `NINCS`.
    #[serde(rename = "prove_time_seconds", with = "seconds")]
    pub prove_time: Option<Duration>,
    /// Whether its answers are held to the judge's exact format.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub contest: bool,
    /// Its own counters, each as `NAME=REGEX`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<String>,
    /// The command of the program that it has taken turns with, level by level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_turns_with: Option<String>,
}

/// The options that decide what its rows say.
impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--command {:?}", self.command)?;
        let switches = [
            (self.judge_input, "--input judge"),
            (self.prove, "--prove"),
            (self.contest, "--contest"),
        ];
        switches.iter().filter(|it| it.0).try_for_each(|it| write!(f, " {}", it.1))?;
        self.answer_file.iter().try_for_each(|file| write!(f, " --answer-file {file}"))?;
        self.metrics.iter().try_for_each(|metric| write!(f, " --metric {metric:?}"))
    }
}
