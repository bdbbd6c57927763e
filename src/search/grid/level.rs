//! The grid of a level. It begins at the first row and column of the floor.

use super::Grid;
use crate::{Cell, Level, Tile, search::board::Forward};

impl Grid {
    /// The rows and columns that the floor of `level` spans.
    pub fn size_of(level: &Level) -> (usize, usize) {
        let (first, last) = level.bounds(Tile::is_inside);
        (last.row - first.row + 1, last.column - first.column + 1)
    }

    pub fn of(level: &Level) -> Self {
        let (mut grid, first) = (Self::new(Self::size_of(level)), level.bounds(Tile::is_inside).0);
        let from_first = |cell: Cell| (cell.row - first.row, cell.column - first.column);
        for (at, tile) in level.tiles().iter().enumerate().filter(|(_, tile)| tile.is_inside()) {
            grid.add(grid.square(from_first(level.cell(at))), [tile.has_box(), tile.is_goal()]);
        }
        grid.origin[Forward].player = Some(grid.square(from_first(level.player())));
        grid
    }
}
