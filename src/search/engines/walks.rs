//! The shortest walks between pushes, on a floor too large for bitboards.

use crate::{
    Direction, Level, Solution,
    search::{
        meter::Clock,
        outcome::Limit,
        store::{Buffer, Memory},
    },
};

/// A level being played. Squares are the indices of its tiles.
pub struct Walker<'a> {
    level: &'a Level,
    pub player: usize,
    /// By square, 1 for a wall or a box.
    blocked: Buffer<u8>,
    /// By square, one more than the steps to the end of a walk, or 0 if its search has not come there.
    distances: Buffer<u32>,
    reached: Buffer<u32>,
}

impl<'a> Walker<'a> {
    pub fn new(level: &'a Level, memory: &Memory) -> Result<Self, Limit> {
        let mut blocked = Buffer::zeroed(memory, level.tiles().len())?;
        for (blocked, tile) in blocked.iter_mut().zip(level.tiles()) {
            *blocked = u8::from(tile.is_wall() || tile.has_box());
        }
        let (distances, reached) = (Buffer::zeroed(memory, blocked.len())?, Buffer::new(memory));
        Ok(Self { level, player: level.player_index(), blocked, distances, reached })
    }

    pub fn is_blocked(&self, square: usize) -> bool {
        self.blocked[square] != 0
    }

    /// Makes a step that is known to be legal. Returns whether it is a push.
    pub fn step(&mut self, direction: Direction) -> bool {
        self.player = self.level.neighbour(self.player, direction);
        let is_push = std::mem::take(&mut self.blocked[self.player]) != 0;
        if is_push {
            self.blocked[self.level.neighbour(self.player, direction)] = 1;
        }
        is_push
    }

    /// Adds the shortest walk between two free squares to `steps`. Returns whether there is one.
    pub fn walk(
        &mut self,
        mut from: usize,
        to: usize,
        steps: &mut Vec<Direction>,
    ) -> Result<bool, Limit> {
        let (Self { level, blocked, distances, reached, .. }, mut head) = (self, 0);
        distances[to] = 1;
        reached.push(to as u32)?;
        while let Some(at) =
            reached.get(head).map(|&at| at as usize).filter(|_| distances[from] == 0)
        {
            head += 1;
            for next in Direction::ALL.map(|direction| level.neighbour(at, direction)) {
                if blocked[next] == 0 && distances[next] == 0 {
                    distances[next] = distances[at] + 1;
                    reached.push(next as u32)?;
                }
            }
        }
        let nearer = |at: usize| {
            let ways = Direction::ALL.map(|direction| (direction, level.neighbour(at, direction)));
            ways.into_iter().find(|&(_, next)| at != to && distances[next] + 1 == distances[at])
        };
        while let Some((direction, next)) = nearer(from) {
            steps.push(direction);
            from = next;
        }
        while let Some(at) = reached.pop() {
            distances[at as usize] = 0;
        }
        Ok(from == to)
    }
}

/// The pushes of `solution`: each with the square of its box.
pub fn pushes_of(level: &Level, solution: &Solution) -> impl Iterator<Item = (usize, Direction)> {
    let mut player = level.player_index();
    solution.steps().iter().filter_map(move |step| {
        player = level.neighbour(player, step.direction);
        step.push.then_some((player, step.direction))
    })
}

/// The steps that make `pushes` with the least walking. They end before a push that the player
/// cannot get to, and so fail the replay.
pub fn shortest_walks(
    level: &Level,
    pushes: &mut dyn Iterator<Item = (usize, Direction)>,
    memory: &Memory,
    clock: &Clock,
) -> Result<Vec<Direction>, Limit> {
    let (mut walker, mut steps) = (Walker::new(level, memory)?, Vec::new());
    for (square, direction) in pushes {
        clock.check()?;
        let stand = level.neighbour(square, direction.opposite());
        if !walker.walk(walker.player, stand, &mut steps)? {
            break;
        }
        walker.player = stand;
        walker.step(direction);
        steps.push(direction);
    }
    Ok(steps)
}
