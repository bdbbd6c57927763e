//! The shortest walks between a solution's pushes, on a floor too large for bitboards.

use crate::{
    Direction, Level, Solution,
    search::{
        meter::Clock,
        outcome::Limit,
        store::{Buffer, Memory},
    },
};

/// The steps that make the pushes of `solution` with the least walking.
pub fn shortest_walks(
    level: &Level,
    solution: &Solution,
    memory: &Memory,
    clock: &Clock,
) -> Result<Vec<Direction>, Limit> {
    let tiles = level.tiles();
    let mut blocked: Buffer<u8> = Buffer::zeroed(memory, tiles.len())?;
    for (blocked, tile) in blocked.iter_mut().zip(tiles) {
        *blocked = u8::from(tile.is_wall() || tile.has_box());
    }
    // By tile, one more than the steps to the next push, or 0 if the search has not come there.
    let mut distances: Buffer<u32> = Buffer::zeroed(memory, tiles.len())?;
    let mut reached: Buffer<u32> = Buffer::new(memory);
    let (mut player, mut theirs, mut steps) = (level.player_index(), level.player_index(), vec![]);
    for step in solution.steps() {
        let stance = theirs;
        theirs = level.neighbour(stance, step.direction);
        if !step.push {
            continue;
        }
        clock.check()?;
        distances[stance] = 1;
        reached.push(stance as u32)?;
        // The given walk shows that there is a way, so the search ends.
        let mut head = 0;
        while distances[player] == 0 {
            let at = reached[head] as usize;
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
            ways.into_iter().find(|&(_, next)| at != stance && distances[next] + 1 == distances[at])
        };
        while let Some((direction, next)) = nearer(player) {
            steps.push(direction);
            player = next;
        }
        steps.push(step.direction);
        (blocked[theirs], blocked[level.neighbour(theirs, step.direction)]) = (0, 1);
        player = theirs;
        while let Some(at) = reached.pop() {
            distances[at as usize] = 0;
        }
    }
    Ok(steps)
}
