//! The floor from which a lone box gets to no goal, wherever the player stands. It takes time in proportion to the board.

use crate::{Cell, Direction, Level};

pub(super) fn of(level: &Level) -> Vec<Cell> {
    let (tiles, parts) = (level.tiles(), Parts::of(level));
    // By tile and by the direction from a box there to the player, whether the box can get to a goal.
    let mut is_live = Vec::from_iter(tiles.iter().map(|it| [it.is_goal(); 4]));
    let goals = (0..tiles.len()).filter(|&at| tiles[at].is_goal() && tiles[at].is_inside());
    let mut open = Vec::from_iter(goals.flat_map(|at| Direction::ALL.map(|face| (at, face))));
    while let Some((at, face)) = open.pop() {
        let from = level.neighbour(at, face);
        let behind = tiles[from].is_inside().then(|| level.neighbour(from, face));
        let Some(behind) = behind.filter(|&it| tiles[it].is_inside()) else { continue };
        for face in Direction::ALL {
            let beside = level.neighbour(from, face);
            if tiles[beside].is_inside()
                && parts.around(from, beside) == parts.around(from, behind)
                && !std::mem::replace(&mut is_live[from][face as usize], true)
            {
                open.push((from, face));
            }
        }
    }
    let mut floor = level.cells(|it| it.is_inside());
    floor.retain(|&cell| is_live[level.index(cell)] == [false; 4]);
    floor
}

/// The parts into which a box cuts the floor, by John Hopcroft and Robert Tarjan's depth-first search.
struct Parts<'a> {
    level: &'a Level,
    visits: Vec<Visit>,
}

#[derive(Clone, Copy, Default)]
struct Visit {
    parent: usize,
    /// Its number, from 1, and the last among the tiles below it.
    number: u32,
    last: u32,
    /// The least number next to it or to any of those.
    low: u32,
}

impl<'a> Parts<'a> {
    fn of(level: &'a Level) -> Self {
        let (mut visits, start) =
            (vec![Visit::default(); level.tiles().len()], level.player_index());
        visits[start] = Visit { parent: start, number: 1, last: 1, low: 1 };
        let (mut path, mut count) = (vec![(start, Direction::ALL.into_iter())], 1);
        while let Some((at, untried)) = path.last_mut() {
            let (at, next) = (*at, untried.next().map(|it| level.neighbour(*at, it)));
            match next {
                Some(next) if !level.tiles()[next].is_inside() => {}
                Some(next) if visits[next].number > 0 => {
                    visits[at].low = visits[at].low.min(visits[next].number);
                }
                Some(next) => {
                    count += 1;
                    visits[next] = Visit { parent: at, number: count, last: count, low: count };
                    path.push((next, Direction::ALL.into_iter()));
                }
                None => {
                    let Visit { parent, low, .. } = visits[at];
                    (visits[at].last, visits[parent].low) = (count, visits[parent].low.min(low));
                    path.pop();
                }
            }
        }
        Self { level, visits }
    }

    /// Which part the tile `beside` is in, with a box on the tile `at`.
    fn around(&self, at: usize, beside: usize) -> Option<usize> {
        let (own, number) = (self.visits[at].number, self.visits[beside].number);
        Direction::ALL.into_iter().map(|it| self.level.neighbour(at, it)).find(|&it| {
            let child = self.visits[it];
            child.parent == at && child.low >= own && (child.number..=child.last).contains(&number)
        })
    }
}
