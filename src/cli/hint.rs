//! The hints of `show`.

use std::{
    io::{self, Write},
    time::Duration,
};

use super::{
    draw,
    output::{BAD, GOOD, WARN},
};
use crate::{
    Direction, Game, Level, Options, ReplayError,
    analysis::{Hint, hint},
    format::{Entry, LurdError, parse_lurd},
    replay, units,
};

/// The moves of a game so far.
#[derive(Clone, Debug)]
pub struct Moves(Vec<Direction>);

/// A `*` marks the present position: the moves after it have been taken back.
pub fn parse_moves(text: &str) -> Result<Moves, LurdError> {
    parse_lurd(text.split('*').next().unwrap_or_default()).map(Moves)
}

impl Moves {
    /// The level that starts where they lead.
    pub fn position(&self, level: &Level) -> Result<Level, ReplayError> {
        let mut game = Game::new(level);
        self.0.iter().try_for_each(|&it| game.step(it).map(drop))?;
        Ok(game.position())
    }
}

/// Draws the position after `moves` with a hint, and with a `delay` plays on from there. Returns whether there is a hint.
pub fn show(
    out: &mut impl Write,
    level: &Level,
    moves: &Moves,
    delay: Option<Duration>,
    options: &Options,
) -> io::Result<bool> {
    let found = moves
        .position(level)
        .and_then(|now| Ok((now, hint(level, moves.0.iter().copied(), options)?)));
    let (now, hint) = match found {
        Ok(found) => found,
        Err(error) => return writeln!(out, "{BAD}Illegal:{BAD:#} {error}").map(|()| false),
    };
    let rest = match &hint {
        Hint::Push { rest, .. } => replay(&now, rest.iter().map(|it| it.direction)).ok(),
        _ => None,
    };
    match rest.zip(delay) {
        Some((rest, delay)) => draw::play(out, &now, &rest, delay)?,
        None => draw::board(out, &now)?,
    }
    write(out, "", &hint)?;
    Ok(!matches!(hint, Hint::GaveUp(_)))
}

/// Gives a hint for a level's saved game, if it has one that can be played.
pub fn for_saved_game(
    out: &mut impl Write,
    level: &Level,
    entry: &Entry,
    options: &Options,
) -> io::Result<()> {
    let Some(Ok(Moves(moves))) = entry.saved_game.as_deref().map(parse_moves) else {
        return Ok(());
    };
    let place =
        format!("after the {} of the saved game, ", units::counted(moves.len(), units::MOVES));
    hint(level, moves, options).map_or(Ok(()), |hint| write(out, &place, &hint))
}

fn write(out: &mut impl Write, place: &str, hint: &Hint) -> io::Result<()> {
    let (style, text) = match hint {
        Hint::Solved => (GOOD, "the level is solved".into()),
        Hint::Push { cell, direction, rest, is_best } => {
            let pushes = rest.iter().filter(|it| it.push).count();
            let length = units::length((rest.len() as u64, pushes as u64));
            let way = if *is_best { "the best way" } else { "one way" };
            (GOOD, format!("push the box at {cell} {direction}; {way} to the end has {length}"))
        }
        Hint::Lost { push, step, cell, direction } => (
            BAD,
            format!(
                "the game was lost by push {push}, which is move {step} and took the box at {cell} {direction}"
            ),
        ),
        Hint::LostEarlier(_) => {
            (BAD, "the game is lost; raise the limits to learn since when".into())
        }
        Hint::Unsolvable => (BAD, "the level has no solution, even from its start".into()),
        Hint::GaveUp(_) => (WARN, "none was found; raise the limits to search further".into()),
    };
    writeln!(out, "{style}Hint:{style:#} {place}{text}")
}
