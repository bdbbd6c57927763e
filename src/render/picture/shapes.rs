//! What a cell looks like. The colours are those of the report's page.

use crate::{Cell, Game, Level};

#[derive(Clone, Copy)]
pub enum Colour {
    Paper,
    Ink,
    Wall,
    WallTop,
    Floor,
    GoalCell,
    Goal,
    Box,
    BoxMark,
    Player,
}

/// By [`Colour`].
pub const PALETTE: [[u8; 3]; 10] = [
    [0xff, 0xff, 0xff],
    [0x1d, 0x25, 0x30],
    [0x56, 0x61, 0x73],
    [0x6b, 0x77, 0x8b],
    [0xf1, 0xeb, 0xdd],
    [0x9f, 0xd3, 0xcf],
    [0x0e, 0x80, 0x7c],
    [0xea, 0xa6, 0x3f],
    [0x7a, 0x4a, 0x08],
    [0x34, 0x51, 0xc7],
];

pub enum Shape {
    /// With its side, and the radius of its corners. A disc has half its side.
    Square(u32, u32),
    Text(String),
}

pub struct Placed {
    pub shape: Shape,
    /// Its left and top.
    pub corner: [u32; 2],
    pub colour: Colour,
}

impl Placed {
    pub fn ink(shape: Shape, corner: [u32; 2]) -> Self {
        Self { shape, corner, colour: Colour::Ink }
    }
}

/// The shapes of one `cell` in a `game`, on a board with this `corner` and this `side` of a cell.
pub fn of(game: &Game<'_>, level: &Level, cell: Cell, corner: [u32; 2], side: u32) -> Vec<Placed> {
    let tile = game.tiles()[level.index(cell)];
    let (has_box, is_goal, has_player) = (tile.has_box(), tile.is_goal(), game.player() == cell);
    // Whether it is there, its colour, and in 32nds of a cell its distance from the edge and its radius.
    let layers = [
        (tile.is_wall(), Colour::Wall, 0, 0),
        (tile.is_wall(), Colour::WallTop, 2, 3),
        (tile.is_inside(), if is_goal { Colour::GoalCell } else { Colour::Floor }, 0, 0),
        (is_goal, Colour::Goal, 11, 16),
        (has_box, if is_goal { Colour::Goal } else { Colour::Box }, 3, 4),
        (has_box && !is_goal, Colour::BoxMark, 11, 2),
        (has_box && is_goal, Colour::Paper, 11, 16),
        (has_player, Colour::Player, 4, 16),
        (has_player, if is_goal { Colour::GoalCell } else { Colour::Paper }, 12, 16),
    ];
    let place = |(_, colour, inset, radius): (bool, Colour, u32, u32)| {
        let inset = inset * side / 32;
        let shape = Shape::Square(side - 2 * inset, (radius * side / 32).min(side / 2 - inset));
        let corner = [corner[0] + cell.column as u32 * side, corner[1] + cell.row as u32 * side];
        Placed { shape, corner: corner.map(|it| it + inset), colour }
    };
    layers.into_iter().filter(|it| it.0).map(place).collect()
}
