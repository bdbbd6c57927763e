//! The [freeze rule](crate::search::proof::deadlock) on a grid, within the window around one box.
//!
//! All beyond the window is taken for free floor, which can only let more boxes move. So what is frozen
//! in the window is frozen on the board. A test takes a few shifts, whatever the size of the board.

use crate::search::{
    board::{Forward, Side, by_direction},
    grid::{Grid, Squares, Window},
};

/// The part of a level that a window shows.
#[derive(Clone, Copy)]
pub struct Shape {
    pub side: Side,
    pub walls: u64,
    /// Squares on which no box may stand.
    pub dead: u64,
    pub targets: u64,
    pub boxes: u64,
}

impl Shape {
    #[inline(always)]
    pub fn new(grid: &Grid, side: Side, window: Window, boxes: &Squares) -> Self {
        let (walls, dead) = (!window.of(&grid.floor), !window.of(&grid.live));
        let targets = window.of(&grid.origin[side.opposite()].boxes);
        Self { side, walls, dead, targets, boxes: window.of(boxes) }
    }

    #[inline(always)]
    pub fn free(&self) -> u64 {
        !(self.walls | self.boxes)
    }

    /// By direction, the `boxes` that could move with the player anywhere but on `closed`.
    #[inline(always)]
    pub fn movable(&self, boxes: u64, closed: u64) -> [u64; 4] {
        by_direction(|direction| {
            let back = |word| Window::shift(word, direction.opposite());
            let unmanned = match self.side {
                Forward => Window::shift(closed, direction),
                _ => back(closed | back(self.walls | boxes)),
            };
            boxes & !back(self.dead | boxes) & !unmanned
        })
    }

    /// Whether the box on `moved` is one of some `boxes` that hold each other fast, and are not
    /// all on targets.
    #[inline(always)]
    pub fn freezes(&self, mut boxes: u64, moved: u64) -> bool {
        loop {
            let [a, b, c, d] = self.movable(boxes, self.walls | boxes);
            let loose = a | b | c | d;
            if loose & moved != 0 || loose == 0 {
                return loose == 0 && boxes & !self.targets != 0;
            }
            boxes &= !loose;
        }
    }

    /// Whether the box on the centre could move, with the player on any free square.
    pub fn is_loose(&self) -> bool {
        self.movable(self.boxes, !self.free()).iter().any(|boxes| boxes & Window::CENTRE != 0)
    }

    /// Whether the box on the centre is in a freeze deadlock.
    #[inline]
    pub fn is_frozen(&self) -> bool {
        self.freezes(self.boxes, Window::CENTRE)
    }
}
