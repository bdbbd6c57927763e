//! Random rooms that look designed: connected, without dead ends or empty halls.

use fastrand::Rng;
use sokobatch::Level;

/// A cell is `row * STRIDE + column`.
const STRIDE: u8 = 16;

/// The cell one step away. Directions are numbered as in `Direction::ALL`.
pub fn step(cell: u8, direction: usize) -> u8 {
    cell.wrapping_add([STRIDE.wrapping_neg(), STRIDE, u8::MAX, 1][direction])
}

/// Walls and goals.
pub struct Room {
    floor: [bool; 256],
    pub goals: Vec<u8>,
}

impl Room {
    /// One attempt at a room.
    pub fn random(rng: &mut Rng, sides: (u8, u8), most_floor: usize, goals: usize) -> Option<Self> {
        let (height, width) = (rng.u8(sides.0..=sides.1), rng.u8(sides.0..=sides.1));
        let mut room = Self { floor: [false; 256], goals: Vec::new() };
        // Chambers and corridors, then pillars.
        for _ in 0..height * width / 8 {
            let (rows, columns) = [(2, 2), (2, 3), (3, 2), (3, 3), (1, 4), (4, 1)][pick(rng, 6)];
            let (top, left) = (rng.u8(1..height - rows), rng.u8(1..width - columns));
            for row in top..top + rows {
                room.floor[usize::from(row * STRIDE + left)..][..columns.into()].fill(true);
            }
        }
        while let Some(corner) = room.hall() {
            room.floor[usize::from(corner + rng.u8(0..3) * STRIDE + rng.u8(0..3))] = false;
        }
        while let Some(cell) = room.cells().into_iter().find(|&cell| room.exits(cell) < 2) {
            room.floor[usize::from(cell)] = false;
        }
        let cells = room.cells();
        if !(most_floor * 3 / 5..=most_floor).contains(&cells.len()) || !room.is_connected() {
            return None;
        }

        // Most goals touch another, as they do in a warehouse.
        while room.goals.len() < goals {
            let goal = match room.goals.last() {
                Some(&last) if rng.u8(0..4) > 0 => step(last, pick(rng, 4)),
                _ => cells[pick(rng, cells.len())],
            };
            if room.is_floor(goal) && !room.goals.contains(&goal) {
                room.goals.push(goal);
            }
        }
        Some(room)
    }

    pub fn is_floor(&self, cell: u8) -> bool {
        self.floor[usize::from(cell)]
    }

    pub fn cells(&self) -> Vec<u8> {
        (0..=u8::MAX).filter(|&cell| self.is_floor(cell)).collect()
    }

    fn exits(&self, cell: u8) -> usize {
        (0..4).filter(|&direction| self.is_floor(step(cell, direction))).count()
    }

    /// The first corner of an empty area of 3 by 4 cells, where boxes would move without thought.
    fn hall(&self) -> Option<u8> {
        let empty = |corner: u8, rows: u8, columns: u8| {
            let mut offsets = (0..rows * columns).map(|at| at / columns * STRIDE + at % columns);
            offsets.all(|offset| self.is_floor(corner.wrapping_add(offset)))
        };
        self.cells().into_iter().find(|&corner| empty(corner, 3, 4) || empty(corner, 4, 3))
    }

    fn is_connected(&self) -> bool {
        let mut left = self.cells();
        let mut reached = left.split_off(left.len() - 1);
        while let Some(cell) = reached.pop() {
            reached.extend(left.extract_if(.., |&mut next| (0..4).any(|d| step(cell, d) == next)));
        }
        left.is_empty()
    }

    /// The room as a level. With `outline_only`, walls that touch no floor are left out.
    pub fn level(&self, player: u8, boxes: &[u8], outline_only: bool) -> Level {
        let cells = self.cells();
        let around = |coordinate: fn(&u8) -> u8| {
            let all = || cells.iter().map(coordinate);
            all().min().expect("a room has floor") - 1
                ..=all().max().expect("and so a last cell") + 1
        };
        let touches = |a: u8, b: u8| {
            (a / STRIDE).abs_diff(b / STRIDE) <= 1 && (a % STRIDE).abs_diff(b % STRIDE) <= 1
        };
        let symbol = |cell: u8| {
            let goal = usize::from(self.goals.contains(&cell));
            match () {
                () if cell == player => b"@+"[goal],
                () if boxes.contains(&cell) => b"$*"[goal],
                () if self.is_floor(cell) => b" ."[goal],
                () if outline_only && !cells.iter().any(|&floor| touches(floor, cell)) => b' ',
                () => b'#',
            }
        };
        let rows: Vec<Vec<u8>> = around(|cell| cell / STRIDE)
            .map(|row| around(|cell| cell % STRIDE).map(|at| symbol(row * STRIDE + at)).collect())
            .collect();
        Level::from_rows(&rows).expect("a room is walled in and has a box for each goal")
    }
}

/// An index below `count`, the same whatever the width of `usize`.
pub fn pick(rng: &mut Rng, count: usize) -> usize {
    rng.u32(0..count as u32) as usize
}
