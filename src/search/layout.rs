//! How a level's floor is laid out as numbered squares.

use crate::{Cell, Direction, Level, Tile};

/// The least rectangle around the floor, with its squares numbered along the shorter side, so
/// that a step between lines is a shift by less than a word.
///
/// Directions on the layout are 0 and 1 for the previous and next line, and 2 and 3 for the
/// previous and next square in a line. `direction ^ 1` is the opposite.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    corner: Cell,
    /// Whether lines are the level's columns.
    turned: bool,
    /// Squares in a line.
    pub stride: usize,
    pub lines: usize,
}

impl Layout {
    pub fn of(level: &Level) -> Self {
        let (corner, last) = level.bounds(Tile::is_inside);
        let (width, height) = (last.column - corner.column + 1, last.row - corner.row + 1);
        Self { corner, turned: width > height, stride: width.min(height), lines: width.max(height) }
    }

    pub fn area(&self) -> usize {
        self.stride * self.lines
    }

    pub fn cell(&self, square: usize) -> Cell {
        let (line, place) = (square / self.stride, square % self.stride);
        let (row, column) = if self.turned { (place, line) } else { (line, place) };
        Cell { row: self.corner.row + row, column: self.corner.column + column }
    }

    pub fn square(&self, cell: Cell) -> usize {
        let (row, column) = (cell.row - self.corner.row, cell.column - self.corner.column);
        if self.turned { column * self.stride + row } else { row * self.stride + column }
    }

    pub fn direction(&self, direction: usize) -> Direction {
        Direction::ALL[direction ^ (2 * usize::from(self.turned))]
    }

    /// Calls `visit` with each square, its place in its line, and its tile.
    #[inline]
    pub fn for_each(&self, level: &Level, mut visit: impl FnMut(usize, usize, Tile)) {
        let width = level.width();
        let (along, across) = if self.turned { (width, 1) } else { (1, width) };
        let tiles = &level.tiles()[self.corner.row * width + self.corner.column..];
        for line in 0..self.lines {
            for place in 0..self.stride {
                visit(line * self.stride + place, place, tiles[line * across + place * along]);
            }
        }
    }
}
