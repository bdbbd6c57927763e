//! Plays steps on a grid, and finds the shortest walks between pushes.

use super::{Grid, Push, Square, Squares};
use crate::search::{
    board::{Direction, Forward},
    meter::Clock,
    outcome::Limit,
    store::{Buffer, Memory},
};

/// A level being played. The grid's rows are the level's, so their directions are the same.
pub struct Walker {
    pub player: Square,
    pub boxes: Squares,
    /// By square, one more than the steps to the end of a walk, or 0 if its search has not come there.
    distances: Buffer<u32>,
    reached: Buffer<Square>,
}

impl Walker {
    pub fn new(grid: &Grid, memory: &Memory) -> Result<Self, Limit> {
        let (distances, reached) =
            (Buffer::zeroed(memory, 64 * grid.blocks())?, Buffer::new(memory));
        Ok(Self {
            player: grid.start(),
            boxes: grid.origin[Forward].boxes.clone(),
            distances,
            reached,
        })
    }

    /// Makes a step that is known to be legal. Returns its push, if it is one.
    pub fn step(&mut self, grid: &Grid, step: crate::Direction) -> Option<Push> {
        let push = Push::new(grid.next(self.player, step.into()), step.into());
        self.player = push.from();
        self.boxes.has(push.from()).then(|| {
            self.boxes.toggle(push.from());
            self.boxes.toggle(grid.target(push));
            push
        })
    }

    /// Takes the shortest walk to the free square `to`, and adds it to `steps`. Returns whether there is one.
    pub fn walk(
        &mut self,
        grid: &Grid,
        to: Square,
        steps: &mut Vec<crate::Direction>,
    ) -> Result<bool, Limit> {
        let (Self { player, boxes, distances, reached }, mut head) = (self, 0);
        distances[to] = 1;
        reached.push(to)?;
        while let Some(&at) = reached.get(head).filter(|_| distances[*player] == 0) {
            head += 1;
            for next in Direction::ALL.map(|direction| grid.next(at, direction)) {
                if distances[next] == 0 && grid.floor.has(next) && !boxes.has(next) {
                    distances[next] = distances[at] + 1;
                    reached.push(next)?;
                }
            }
        }
        let nearer = |at: Square| {
            let mut ways = Direction::ALL.into_iter().filter(|_| at != to);
            ways.find(|&it| distances[grid.next(at, it)] + 1 == distances[at])
        };
        while let Some(direction) = nearer(*player) {
            steps.push(direction.into());
            *player = grid.next(*player, direction);
        }
        while let Some(at) = reached.pop() {
            distances[at] = 0;
        }
        Ok(*player == to)
    }

    /// The steps that make `pushes` with the least walking. They end before a push that the player
    /// cannot get to, and so fail the replay.
    pub fn steps(
        mut self,
        grid: &Grid,
        pushes: &[Push],
        clock: &Clock,
    ) -> Result<Vec<crate::Direction>, Limit> {
        let mut steps = Vec::new();
        for &push in pushes {
            clock.check()?;
            if !self.walk(grid, grid.before(Forward, push), &mut steps)? {
                break;
            }
            self.step(grid, push.direction().into());
            steps.push(push.direction().into());
        }
        Ok(steps)
    }
}
