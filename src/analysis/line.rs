//! Moves as the pushes that they make, and pushes as moves again.

use crate::{Direction, Game, Level, Step};

/// A push, with the index of the tile that its box leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Push {
    pub from: usize,
    pub direction: Direction,
    /// The moves up to and with it.
    pub moves: usize,
}

impl Push {
    /// What it does, whenever it is made.
    pub fn key(&self) -> (usize, usize) {
        (self.from, self.direction as usize)
    }
}

pub(super) fn pushes_of(level: &Level, steps: &[Step]) -> Vec<Push> {
    let (mut player, mut pushes) = (level.player_index(), Vec::new());
    for (moves, &Step { direction, push }) in (1..).zip(steps) {
        player = level.neighbour(player, direction);
        pushes.extend(push.then_some(Push { from: player, direction, moves }));
    }
    pushes
}

/// The game after `steps`, which are legal.
pub(super) fn played<'a>(level: &'a Level, steps: &[Step]) -> Game<'a> {
    let mut game = Game::new(level);
    steps.iter().for_each(|it| drop(game.step(it.direction)));
    game
}

/// The steps that make `pushes`, with the shortest walks between. `None` if one cannot be made.
pub(super) fn walked<'a>(
    level: &Level,
    pushes: impl IntoIterator<Item = &'a Push>,
) -> Option<Vec<Step>> {
    let (mut game, mut steps) = (Game::new(level), Vec::new());
    // By tile, the first step from there towards the next push.
    let (mut ways, mut queue) = (vec![None; level.tiles().len()], Vec::new());
    for &Push { from, direction, .. } in pushes {
        let (behind, player) =
            (level.neighbour(from, direction.opposite()), level.index(game.player()));
        queue.drain(..).for_each(|at| ways[at] = None);
        queue.push(behind);
        ways[behind] = Some(direction);
        let mut next = 0;
        while ways[player].is_none() {
            let at = *queue.get(next)?;
            for way in Direction::ALL {
                let (other, tiles) = (level.neighbour(at, way), game.tiles());
                if ways[other].is_none() && tiles[other].is_inside() && !tiles[other].has_box() {
                    ways[other] = Some(way.opposite());
                    queue.push(other);
                }
            }
            next += 1;
        }
        loop {
            let at = level.index(game.player());
            steps.push(game.step(ways[at]?).ok()?);
            if at == behind {
                break;
            }
        }
    }
    Some(steps)
}
