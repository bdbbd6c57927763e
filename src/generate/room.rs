//! Random rooms that look designed: connected, with few dead ends and no empty halls.

use fastrand::Rng;

use super::draft::{Draft, pick};

/// What a level is to be like.
#[derive(Clone, Copy)]
pub(super) struct Model {
    /// With the outer walls.
    pub width: usize,
    pub height: usize,
    pub boxes: usize,
    /// About so many cells are no walls.
    pub floor: usize,
}

/// The rows and columns of the chambers and corridors that a room is made of.
const PIECES: [(usize, usize); 6] = [(2, 2), (2, 3), (3, 2), (3, 3), (1, 4), (4, 1)];

impl Model {
    /// How far the floor may be from the model's.
    pub fn leeway(&self) -> usize {
        self.floor.div_ceil(10)
    }

    /// A room with every box on a goal. Its floor may be in several parts.
    pub fn room(&self, rng: &mut Rng) -> Draft {
        let (mut room, width) = (Draft::solid(self.width, self.height), self.width);
        let mut floor = 0;
        while floor < self.floor {
            let (rows, columns) = PIECES[pick(rng, PIECES.len())];
            let (rows, columns) = (rows.min(self.height - 2), columns.min(width - 2));
            let (top, left) =
                (1 + pick(rng, self.height - 1 - rows), 1 + pick(rng, width - 1 - columns));
            let piece = || rectangle(top * width + left, rows, columns, width);
            let old = piece().filter(|&at| room.is_floor(at)).count();
            // A piece overlaps the room a little, or else fills the last gaps.
            if floor == 0 || old > 0 && (old <= 2 || pick(rng, 8) == 0) {
                piece().for_each(|at| room.set_floor(at, true));
                floor += rows * columns - old;
            }
        }
        let least = (self.floor - self.leeway()).max(self.boxes + 2);
        while floor > least
            && let Some(at) = self.pillar(&room, rng).or_else(|| room.dead_end())
        {
            room.set_floor(at, false);
            floor -= 1;
        }

        // Most goals touch another, as they do in a warehouse.
        let mut free = room.floor();
        let has_way_out = |&at: &usize| {
            (0..4).any(|way| {
                room.is_floor(room.step(at, way))
                    && room.is_floor(room.step(room.step(at, way), way))
            })
        };
        if free.iter().filter(|it| has_way_out(it)).count() > self.boxes {
            free.retain(has_way_out);
        }
        for _ in 0..self.boxes {
            let beside = room.goals.last().map(|&last| room.step(last, pick(rng, 4)));
            let beside = free.iter().position(|&it| Some(it) == beside && pick(rng, 4) > 0);
            room.goals.push(free.swap_remove(beside.unwrap_or_else(|| pick(rng, free.len()))));
        }
        (room.boxes, room.player) = (room.goals.clone(), free[pick(rng, free.len())]);
        room
    }

    /// A cell in an empty area of 3 by 4, where boxes would move without thought.
    fn pillar(&self, room: &Draft, rng: &mut Rng) -> Option<usize> {
        let is_empty = |corner, rows, columns| {
            rectangle(corner, rows, columns, self.width).all(|at| room.is_floor(at))
        };
        let corner =
            room.floor().into_iter().find(|&at| is_empty(at, 3, 4) || is_empty(at, 4, 3))?;
        Some(corner + pick(rng, 3) * self.width + pick(rng, 3))
    }
}

/// Its cells, row by row, on a board of this `width`.
fn rectangle(
    corner: usize,
    rows: usize,
    columns: usize,
    width: usize,
) -> impl Iterator<Item = usize> {
    (0..rows).flat_map(move |row| corner + row * width..corner + row * width + columns)
}
