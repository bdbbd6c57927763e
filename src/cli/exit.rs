//! How a command ends.

use std::{error::Error, fmt::Display, io};

use super::output::{BAD, say};
use crate::format::text::for_terminal;

/// The exit status of a command that could not do its job.
pub const FAILED: u8 = 2;
const SIGPIPE: u8 = 13;

/// The end of a command that did its job, or was told to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    /// Status 0.
    Good,
    /// Status 1: a level has no answer, an answer is wrong, or there is a regression.
    Findings,
    /// Status 128 plus this signal.
    Signal(u8),
    /// A status that a contest system lays down.
    Code(u8),
}

impl Exit {
    pub fn good_if(good: bool) -> Self {
        if good { Self::Good } else { Self::Findings }
    }
}

/// Why a command could not do its job. `?` makes one from any error.
#[derive(Debug)]
pub enum Failure {
    /// Printed after `error: `, with status 2.
    Message(String),
    /// Whoever read our output has gone, which needs no message.
    ClosedPipe,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self::Message(message.to_string())
    }
}

impl<E: Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        let first: &(dyn Error + 'static) = &error;
        let closed = std::iter::successors(Some(first), |&error| error.source())
            .filter_map(|error| error.downcast_ref::<io::Error>())
            .any(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if closed { Self::ClosedPipe } else { Self::new(error) }
    }
}

/// Prints a failure, and gives the exit status.
pub fn conclude(result: Result<Exit, Failure>) -> u8 {
    match result {
        Ok(Exit::Good) => 0,
        Ok(Exit::Findings) => 1,
        Ok(Exit::Signal(signal)) => 128 + signal,
        Ok(Exit::Code(code)) => code,
        Err(Failure::ClosedPipe) => 128 + SIGPIPE,
        Err(Failure::Message(message)) => {
            let lines: Vec<_> = message.lines().map(for_terminal).collect();
            say!("{BAD}error:{BAD:#} {}", lines.join("\n"));
            FAILED
        }
    }
}
