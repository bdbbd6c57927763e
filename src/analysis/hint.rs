//! Help from the middle of a game.

use super::{
    inquiry::{Inquiry, bisect},
    line::{played, pushes_of},
};
use crate::{Cell, Direction, Game, Level, Limit, Options, ReplayError, Solver, Step, Verdict};

/// What to tell a player.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hint {
    /// Every box is on a goal.
    Solved,
    /// The game can be won.
    #[non_exhaustive]
    Push {
        /// The box to push next.
        cell: Cell,
        /// Which way.
        direction: Direction,
        /// All the steps from here to the end.
        rest: Vec<Step>,
        /// Whether those are proven best for the objective.
        is_best: bool,
    },
    /// The game could be won before this push, and not after it.
    #[non_exhaustive]
    Lost {
        /// Which push, from 1.
        push: usize,
        /// Which move, from 1.
        step: usize,
        /// Where its box was.
        cell: Cell,
        /// Which way it went.
        direction: Direction,
    },
    /// The game cannot be won, but a limit struck before it was known since when.
    LostEarlier(Limit),
    /// The level has no solution at all.
    Unsolvable,
    /// A limit struck first.
    GaveUp(Limit),
}

/// A hint for someone who has made these `moves`. The limits of `options` are for all its searches together.
pub fn hint(
    level: &Level,
    moves: impl IntoIterator<Item = Direction>,
    options: &Options,
) -> Result<Hint, ReplayError> {
    let (mut game, mut solver) = (Game::new(level), Solver::new());
    let steps = moves.into_iter().map(|it| game.step(it)).collect::<Result<Vec<_>, _>>()?;
    let (now, mut inquiry) = (game.position(), Inquiry::new(&mut solver, options));
    let verdict = inquiry.best(&now, options.objective, None).verdict;
    let limit = |inquiry: &Inquiry<'_>| inquiry.stopped_by.unwrap_or(Limit::NoEngine);
    Ok(match &verdict {
        Verdict::Optimal(rest) | Verdict::Solved(rest) => match pushes_of(&now, rest.steps())[..] {
            [] => Hint::Solved,
            [next, ..] => Hint::Push {
                cell: now.cell(next.from),
                direction: next.direction,
                rest: rest.steps().to_vec(),
                is_best: matches!(verdict, Verdict::Optimal(_)),
            },
        },
        Verdict::Unsolvable(_) => {
            let pushes = pushes_of(level, &steps);
            let is_lost = |count: usize| {
                let moves = count.checked_sub(1).map_or(0, |last| pushes[last].moves);
                inquiry.is_solvable(&played(level, &steps[..moves]).position()).map(|it| !it)
            };
            match bisect(pushes.len(), is_lost) {
                None => Hint::LostEarlier(limit(&inquiry)),
                Some(0) => Hint::Unsolvable,
                Some(push) => {
                    let (fatal, cell) = (pushes[push - 1], level.cell(pushes[push - 1].from));
                    Hint::Lost { push, step: fatal.moves, cell, direction: fatal.direction }
                }
            }
        }
        _ => Hint::GaveUp(limit(&inquiry)),
    })
}
