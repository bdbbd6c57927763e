//! How a level's floor is laid out as numbered squares.
//!
//! ```text
//! ######
//! #@ $ #     0 2 4 6       The floor is wider than it is high, so the
//! #  . #     1 3 5 7       lines are its columns, and the stride is 2.
//! ######
//! ```

use super::{Direction, Square};
use crate::{Cell, Level, Tile};

// A line is no longer than the side of a square floor, and a shift by it must be less than a word.
const _: () = assert!(super::MOST_SQUARES.isqrt() < 64);

/// The least rectangle around the floor, with its squares numbered along the shorter edge, so
/// that a step between lines is a shift by less than a word.
#[derive(Clone, Copy)]
pub struct Layout {
    corner: Cell,
    /// Whether lines are the level's columns.
    transposed: bool,
    /// Squares in a line.
    pub stride: usize,
    pub lines: usize,
}

impl Layout {
    pub fn of(level: &Level) -> Self {
        let (corner, last) = level.bounds(Tile::is_inside);
        let (width, height) = (last.column - corner.column + 1, last.row - corner.row + 1);
        let (stride, lines) = (width.min(height), width.max(height));
        Self { corner, transposed: width > height, stride, lines }
    }

    pub fn area(&self) -> usize {
        self.stride * self.lines
    }

    /// The line of a square, and its place in that line.
    pub fn coordinates(&self, square: Square) -> (usize, usize) {
        (square.index() / self.stride, square.index() % self.stride)
    }

    /// The square's colour on a checkerboard: 0 or 1.
    pub fn colour(&self, square: Square) -> i32 {
        let (line, place) = self.coordinates(square);
        ((line + place) % 2) as i32
    }

    pub fn square_at(&self, line: usize, place: usize) -> Square {
        Square::new(line * self.stride + place)
    }

    pub fn cell(&self, square: Square) -> Cell {
        let (line, place) = self.coordinates(square);
        let (row, column) = if self.transposed { (place, line) } else { (line, place) };
        Cell { row: self.corner.row + row, column: self.corner.column + column }
    }

    pub fn square(&self, cell: Cell) -> Square {
        let (row, column) = (cell.row - self.corner.row, cell.column - self.corner.column);
        if self.transposed { self.square_at(column, row) } else { self.square_at(row, column) }
    }

    /// The level's direction for one of the layout.
    pub fn to_level(self, direction: Direction) -> crate::Direction {
        crate::Direction::ALL[if self.transposed { direction.transposed() } else { direction }]
    }

    /// The layout's direction for one of the level.
    pub fn to_layout(self, direction: crate::Direction) -> Direction {
        let direction = Direction::from_index(direction as usize);
        if self.transposed { direction.transposed() } else { direction }
    }

    /// Calls `visit` with each square, its place in its line, and its tile.
    #[inline]
    pub fn for_each(&self, level: &Level, mut visit: impl FnMut(Square, usize, Tile)) {
        let width = level.width();
        let (along, across) = if self.transposed { (width, 1) } else { (1, width) };
        let tiles = &level.tiles()[self.corner.row * width + self.corner.column..];
        for line in 0..self.lines {
            for place in 0..self.stride {
                visit(self.square_at(line, place), place, tiles[line * across + place * along]);
            }
        }
    }
}
