//! Boards as pictures: a sheet of levels in SVG or PNG, and a solution as an animated GIF.

mod raster;
mod shapes;
mod svg;

use std::io;

use self::shapes::{Placed, Shape};
pub use self::{
    raster::{write_gif, write_png},
    svg::write_svg,
};
use crate::{Game, Level};

/// The side of a cell in pixels, and the least that a large picture may have.
const CELL: u32 = 32;
const LEAST_CELL: u32 = 4;
/// The most pixels on a side.
const MOST_SIDE: u32 = 8192;
/// The pixels around a board, and those of a letter of its caption.
const MARGIN: u32 = 12;
const LETTER: (u32, u32) = (9, 18);

/// Why there is no picture.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error(
        "these levels do not fit into {MOST_SIDE} by {MOST_SIDE} pixels: choose fewer with --levels"
    )]
    TooLarge,
    #[error(transparent)]
    Write(#[from] io::Error),
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
}

/// Levels in rows, each above its caption.
pub struct Sheet<'a> {
    /// Each level and caption, with the corner of its board.
    boards: Vec<(&'a Level, &'a str, [u32; 2])>,
    cell: u32,
    size: [u32; 2],
}

impl<'a> Sheet<'a> {
    /// The most cells that can fit.
    pub const MOST_CELLS: usize = ((MOST_SIDE / LEAST_CELL) as usize).pow(2);

    /// About as wide as high, with the largest cells that fit. An empty caption takes no room.
    pub fn new(levels: &'a [(Level, String)]) -> Result<Self, PictureError> {
        let sheets = (LEAST_CELL..=CELL).rev().step_by(4).map(|cell| Self::with(levels, cell));
        sheets
            .into_iter()
            .find(|it| it.size[0].max(it.size[1]) <= MOST_SIDE)
            .ok_or(PictureError::TooLarge)
    }

    fn with(levels: &'a [(Level, String)], cell: u32) -> Self {
        let size = |(level, caption): &(Level, String)| {
            let below = if caption.is_empty() { 0 } else { LETTER.1 + MARGIN / 2 };
            [level.width() as u32 * cell + MARGIN, level.height() as u32 * cell + below + MARGIN]
        };
        let area: u64 = levels.iter().map(size).map(|it| u64::from(it[0]) * u64::from(it[1])).sum();
        let widest = (area + area / 2).isqrt().min(MOST_SIDE.into()) as u32;
        let (mut sheet, mut corner) =
            (Self { boards: Vec::new(), cell, size: [MARGIN; 2] }, [MARGIN; 2]);
        for entry @ (level, caption) in levels {
            let [width, height] = size(entry);
            if corner[0] > MARGIN && corner[0] + width > widest {
                corner = [MARGIN, sheet.size[1]];
            }
            sheet.boards.push((level, caption, corner));
            corner[0] += width;
            sheet.size =
                [sheet.size[0].max(corner[0]), sheet.size[1].max(corner[1].saturating_add(height))];
        }
        sheet
    }

    /// All that it shows, from the back to the front.
    fn shapes(&self) -> impl Iterator<Item = Placed> {
        self.boards.iter().flat_map(move |&(level, caption, corner)| {
            let game = Game::new(level);
            let cells = (0..level.tiles().len()).map(|at| level.cell(at));
            let cells = cells.flat_map(move |it| shapes::of(&game, level, it, corner, self.cell));
            let (room, top) =
                (level.width() as u32 * self.cell / LETTER.0, level.height() as u32 * self.cell);
            let text = Shape::Text(caption.chars().take(room as usize).collect());
            let caption = Placed::ink(text, [corner[0], corner[1] + top + MARGIN / 4]);
            cells.chain([caption])
        })
    }
}
