//! Plays a room backwards, one step at a time, to find every position that can be solved.

use fastrand::Rng;
use foldhash::{HashSet, HashSetExt};
use sokobatch::{Direction, Level, Solution, replay};

use crate::room::{Room, pick, step};

/// A level and a shortest solution.
pub struct Puzzle {
    pub level: Level,
    pub solution: Solution,
}

/// The player's cell, then the boxes' cells in descending order, then zeros.
type Position = [u8; 8];

/// The solvable positions of a room, nearest to the goals first.
pub struct Tree<'a> {
    room: &'a Room,
    /// Each position with the step that leads towards the goals, and the index of where it leads.
    nodes: Vec<(Position, Option<(Direction, usize)>)>,
    solvable: HashSet<Position>,
}

fn position(player: u8, boxes: &[u8]) -> Position {
    let mut position = [0; 8];
    position[0] = player;
    position[1..=boxes.len()].copy_from_slice(boxes);
    position[1..].sort_unstable_by(|a, b| b.cmp(a));
    position
}

impl<'a> Tree<'a> {
    pub fn grow(room: &'a Room) -> Self {
        let mut tree = Self { room, nodes: Vec::new(), solvable: HashSet::new() };
        for player in room.cells().into_iter().filter(|cell| !room.goals.contains(cell)) {
            tree.add(position(player, &room.goals), None);
        }
        let mut index = 0;
        while let Some(&(later, _)) = tree.nodes.get(index) {
            for (number, direction) in Direction::ALL.into_iter().enumerate() {
                let (player, ahead) = (step(later[0], number ^ 1), step(later[0], number));
                if !room.is_floor(player) || later[1..].contains(&player) {
                    continue;
                }
                let mut earlier = later;
                earlier[0] = player;
                tree.add(earlier, Some((direction, index)));
                if let Some(pushed) = earlier[1..].iter_mut().find(|cell| **cell == ahead) {
                    *pushed = later[0];
                    tree.add(position(player, &earlier[1..]), Some((direction, index)));
                }
            }
            index += 1;
        }
        tree
    }

    fn add(&mut self, position: Position, onward: Option<(Direction, usize)>) {
        if self.solvable.insert(position) {
            self.nodes.push((position, onward));
        }
    }

    fn boxes<'b>(&self, position: &'b Position) -> &'b [u8] {
        &position[1..=self.room.goals.len()]
    }

    /// The position farthest from the goals among those with no box on one.
    pub fn farthest(&self, outline_only: bool) -> Option<Puzzle> {
        let placed = |cell: &u8| self.room.goals.contains(cell);
        let (start, first) =
            self.nodes.iter().rfind(|(at, _)| !self.boxes(at).iter().any(placed))?;
        let level = self.room.level(start[0], self.boxes(start), outline_only);
        let path = std::iter::successors(*first, |&(_, index)| self.nodes[index].1);
        let solution = replay(&level, path.map(|(direction, _)| direction));
        Some(Puzzle { solution: solution.expect("pulls undo pushes"), level })
    }

    /// A level without a solution that does not look it: a solvable position with one box moved to
    /// a cell where other solvable positions have one.
    pub fn near_miss(&self, rng: &mut Rng) -> Option<Level> {
        let far = &self.nodes[self.nodes.len() / 2..];
        let (mut start, other) = (far[pick(rng, far.len())].0, far[pick(rng, far.len())].0);
        let moved = other[1];
        let touches = |cell: &u8| *cell == moved || (0..4).any(|d| step(moved, d) == *cell);
        if start.iter().any(touches) {
            return None;
        }
        start[1] = moved;
        let boxes = self.boxes(&start);
        let loose = boxes.iter().all(|cell| !self.room.goals.contains(cell));
        (loose && !self.solvable.contains(&position(start[0], boxes)))
            .then(|| self.room.level(start[0], boxes, false))
    }
}
