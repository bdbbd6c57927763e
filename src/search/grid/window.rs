//! The 8×8 squares around a square, as one word.

use super::{Grid, Square, Squares};
use crate::search::board::Direction;

pub(super) const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
const LAST_COLUMN: u64 = FIRST_COLUMN << 7;

/// Moves the squares of a word by one. What leaves it is lost.
#[inline(always)]
pub(super) fn shift(word: u64, direction: Direction) -> u64 {
    match direction {
        Direction::Up => word >> 8,
        Direction::Down => word << 8,
        Direction::Left => word >> 1 & !LAST_COLUMN,
        Direction::Right => word << 1 & !FIRST_COLUMN,
    }
}

/// `seeds`, and all that they can walk to within `free`.
#[inline(always)]
pub(super) fn flood(mut seeds: u64, free: u64) -> u64 {
    let (from_left, from_right) = (free & !FIRST_COLUMN, free & !LAST_COLUMN);
    loop {
        let before = seeds;
        seeds |= (seeds << 8 | seeds >> 8) & free | seeds >> 1 & from_right;
        // The carry of an addition runs along a row to the first obstacle.
        let begun = seeds << 1 & from_left;
        seeds |= (from_left.wrapping_add(begun) ^ from_left | begun) & from_left;
        seeds |= (seeds << 8 | seeds >> 8) & free | seeds >> 1 & from_right;
        if seeds == before {
            return seeds;
        }
    }
}

/// Where a window is on its grid.
#[derive(Clone, Copy)]
pub struct Window {
    /// The block of its first square, and the one below.
    blocks: [usize; 2],
    /// The bits by which its first row and column are inside that block.
    rows: u32,
    columns: u32,
}

impl Window {
    /// The square around which a window is made: the fourth of its fourth row.
    pub const CENTRE: u64 = 1 << 27;
    /// Its outermost squares.
    pub const RIM: u64 = FIRST_COLUMN | LAST_COLUMN | 0xff | 0xff << 56;

    #[inline(always)]
    pub fn around(grid: &Grid, square: Square) -> Self {
        let (above, left) = (usize::from(square.row() < 3), usize::from(square.column() < 3));
        let first = square.block() - above * grid.columns - left;
        let (row, column) = ((square.row() + 5) % 8, (square.column() + 5) % 8);
        Self { blocks: [first, first + grid.columns], rows: 8 * row as u32, columns: column as u32 }
    }

    /// The columns that lie in its left-hand blocks.
    #[inline(always)]
    fn left(self) -> u64 {
        FIRST_COLUMN * (0xff >> self.columns)
    }

    /// Its part of `set`.
    #[inline(always)]
    pub fn of(self, set: &Squares) -> u64 {
        let [upper, lower] = self.blocks.map(|block| {
            set[block] >> self.columns & self.left()
                | set[block + 1] << (8 - self.columns) & !self.left()
        });
        ((u128::from(lower) << 64 | u128::from(upper)) >> self.rows) as u64
    }

    /// Adds the squares of `word` to `set`.
    #[inline(always)]
    pub fn paint(self, set: &mut Squares, word: u64) {
        let both = u128::from(word) << self.rows;
        for (block, word) in self.blocks.into_iter().zip([both as u64, (both >> 64) as u64]) {
            set[block] |= (word & self.left()) << self.columns;
            set[block + 1] |= (word & !self.left()) >> (8 - self.columns);
        }
    }

    /// Moves the squares of a word by one. What leaves the window is lost.
    #[inline(always)]
    pub fn shift(word: u64, direction: Direction) -> u64 {
        shift(word, direction)
    }

    /// The squares at most `steps` from the centre. A window has them all up to 3.
    #[inline(always)]
    pub fn diamond(steps: usize) -> u64 {
        let grown =
            |word, _| Direction::ALL.into_iter().fold(word, |all, it| all | shift(word, it));
        (0..steps).fold(Self::CENTRE, grown)
    }

    /// `seeds`, and all that they can walk to within `free`.
    #[inline(always)]
    pub fn flood(seeds: u64, free: u64) -> u64 {
        flood(seeds, free)
    }

    /// Whether a box on the centre would part its `free` neighbours, but for a way round that
    /// leaves the window.
    #[inline(always)]
    pub fn is_bottleneck(free: u64) -> bool {
        let (free, faces) = (free & !Self::CENTRE, Self::diamond(1) & free & !Self::CENTRE);
        faces & !flood(faces & faces.wrapping_neg(), free) != 0
    }
}
