//! Moves in LURD notation.

use super::{
    MAX_STEPS,
    run_length::{RunLengthError, expand},
};
use crate::{Direction, Level, Solution, replay};

/// Why text is not a list of moves.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct LurdError(Fault);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
enum Fault {
    #[error("{0:?} is not a move: moves are l, u, r and d")]
    Symbol(char),
    #[error("the solution is over the limit of {MAX_STEPS} steps")]
    TooLong,
    #[error(transparent)]
    RunLength(RunLengthError),
}

impl LurdError {
    pub(super) fn is_too_long(&self) -> bool {
        self.0 == Fault::TooLong
    }
}

/// Reads LURD moves in any case, with blanks, line breaks and run lengths such as `3r2(ul)`.
/// The `*` with which some programs mark the current position is skipped.
pub fn parse_lurd(text: &str) -> Result<Vec<Direction>, LurdError> {
    parse_at_most(text, MAX_STEPS)
}

pub(super) fn parse_at_most(text: &str, steps: usize) -> Result<Vec<Direction>, LurdError> {
    let mut packed = Vec::with_capacity(text.len());
    for symbol in text.chars().filter(|&symbol| !symbol.is_whitespace() && symbol != '*') {
        if Direction::from_lurd(symbol).is_none() && !matches!(symbol, '0'..='9' | '(' | ')') {
            return Err(LurdError(Fault::Symbol(symbol)));
        }
        packed.push(symbol as u8);
    }
    // Without run lengths, one copy of a long solution will do.
    let mut letters = Vec::new();
    if packed.len() <= steps && packed.iter().all(u8::is_ascii_alphabetic) {
        letters = packed;
    } else {
        expand(&packed, steps, &mut letters).map_err(|error| match error {
            RunLengthError::TooLong => LurdError(Fault::TooLong),
            other => LurdError(Fault::RunLength(other)),
        })?;
    }
    Ok(letters.into_iter().filter_map(|letter| Direction::from_lurd(letter.into())).collect())
}

/// The solution that LURD text gives, or why it is none.
pub(crate) fn replay_lurd(level: &Level, text: &str) -> Result<Solution, String> {
    let directions = parse_lurd(text).map_err(|error| error.to_string())?;
    replay(level, directions).map_err(|error| error.to_string())
}
