//! From a level to its grid, and from positions on the grid back to the level.

use super::{Grid, Square, Squares};
use crate::{
    Cell, Level, Tile,
    search::board::{Forward, Side},
};

impl Grid {
    pub fn of(level: &Level) -> Self {
        let mut grid = Self::new(level.bounds(Tile::is_inside).into());
        for (at, tile) in level.tiles().iter().enumerate().filter(|(_, tile)| tile.is_inside()) {
            grid.add(grid.square(level.cell(at)), [tile.has_box(), tile.is_goal()]);
        }
        grid.origin[Forward].player = Some(grid.square(level.player()));
        grid
    }

    /// The square on which the player starts.
    pub fn start(&self) -> Square {
        self.origin[Forward].player.expect("every level has a player")
    }

    /// How many of `boxes` are off the targets of `side`, and the cells of all boxes, the fixed ones too.
    pub fn describe(&self, side: Side, boxes: &Squares) -> (usize, impl Iterator<Item = Cell>) {
        let left = boxes.without(&self.origin[side.opposite()].boxes).count();
        (left, boxes.iter().chain(self.fixed.iter()).map(|square| self.cell(square)))
    }
}
