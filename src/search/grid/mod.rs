//! A level of any size, in blocks of 8×8 squares. Each block is one word of a set, so a flood
//! costs only the blocks that it enters, and the squares around a box fit in one word.

mod flood;
mod level;
mod squares;
#[cfg(test)]
mod tests;
mod walker;
mod window;

pub use squares::{Push, Square, Squares};
pub use walker::Walker;
pub use window::Window;

use crate::{
    Cell, Level,
    search::board::{Direction, Forward, Side},
};

// The number of a push fits 32 bits.
const _: () = assert!(4 * (Level::MAX_SIDE + 32).pow(2) <= u32::MAX as usize);

/// Boxes, and where the player is. In the solved position that may be anywhere.
#[derive(Clone)]
pub struct Position {
    pub boxes: Squares,
    pub player: Option<Square>,
}

impl Position {
    /// Makes a push of `side`, which the caller knows to be legal.
    #[inline]
    pub fn make(&mut self, grid: &Grid, side: Side, push: Push) {
        self.boxes.toggle(push.from());
        self.boxes.toggle(grid.target(push));
        self.player = Some(grid.after(side, push));
    }
}

#[derive(Clone)]
pub struct Grid {
    /// The first and the last cell of the rectangle that the floor spans.
    pub corners: [Cell; 2],
    /// Blocks in a row. The first is empty, as are the rows above and below the floor.
    columns: usize,
    /// By direction, what a step adds to a square's number inside a block and at its edge.
    strides: [[u32; 2]; 4],
    pub floor: Squares,
    /// Squares that a lone box can reach from a box's start and leave for a goal.
    pub live: Squares,
    /// Boxes that never leave their goals, and count as walls.
    pub fixed: Squares,
    /// Where each side sets out from.
    pub origin: [Position; 2],
}

impl Grid {
    /// A grid that spans these `corners`, and has no floor yet.
    pub fn new(corners @ [first, last]: [Cell; 2]) -> Self {
        let (rows, columns) =
            ((last.row - first.row) / 8 + 3, (last.column - first.column) / 8 + 2);
        let empty = Squares::new(rows * columns + 1);
        let down = [8, 64 * columns as u32 - 56];
        let strides = [down.map(u32::wrapping_neg), down, [1, 57].map(u32::wrapping_neg), [1, 57]];
        let origin = [(); 2].map(|()| Position { boxes: empty.clone(), player: None });
        Self {
            corners,
            columns,
            strides,
            floor: empty.clone(),
            live: empty.clone(),
            fixed: empty,
            origin,
        }
    }

    /// Adds a live square to the floor. `has_box` is by side, whether it sets out with a box there.
    pub fn add(&mut self, square: Square, has_box: [bool; 2]) {
        self.floor.insert(square);
        self.live.insert(square);
        for side in Side::BOTH.into_iter().filter(|&side| has_box[side]) {
            self.origin[side].boxes.insert(square);
        }
    }

    /// The square of a cell between the corners.
    pub fn square(&self, cell: Cell) -> Square {
        let (row, column) = (cell.row - self.corners[0].row, cell.column - self.corners[0].column);
        let block = (row / 8 + 1) * self.columns + column / 8 + 1;
        Square::new(64 * block + 8 * (row % 8) + column % 8)
    }

    /// Where a floor square is in the level.
    #[inline]
    pub fn cell(&self, square: Square) -> Cell {
        let (block, first) = (square.block() - 1 - self.columns, self.corners[0]);
        let (row, column) = (8 * (block / self.columns), 8 * (block % self.columns));
        Cell {
            row: first.row + row + square.row(),
            column: first.column + column + square.column(),
        }
    }

    pub fn blocks(&self) -> usize {
        self.floor.words().len()
    }

    /// The blocks that may have floor. Each has blocks all round it.
    #[inline]
    pub fn inner_blocks(&self) -> std::ops::Range<usize> {
        self.columns + 1..self.blocks() - self.columns - 1
    }

    pub fn empty_set(&self) -> Squares {
        Squares::new(self.blocks())
    }

    /// A table with an entry for each square.
    pub fn table<T: Clone>(&self, entry: T) -> Vec<T> {
        vec![entry; 64 * self.blocks()]
    }

    /// The neighbour of a square that is on the floor or next to it.
    #[inline(always)]
    pub fn next(&self, square: Square, direction: Direction) -> Square {
        let (mask, edge) = [(56, 0), (56, 56), (7, 0), (7, 7)][direction];
        let stride = self.strides[direction][usize::from(square.index() & mask == edge)];
        Square::new((square.index() as u32).wrapping_add(stride) as usize)
    }

    #[inline(always)]
    pub fn target(&self, push: Push) -> Square {
        self.next(push.from(), push.direction())
    }

    /// Where the player stands to make `push`.
    #[inline(always)]
    pub fn before(&self, side: Side, push: Push) -> Square {
        let direction = push.direction();
        self.next(push.from(), if side == Forward { direction.opposite() } else { direction })
    }

    /// Where the player stands once `push` is made.
    #[inline(always)]
    pub fn after(&self, side: Side, push: Push) -> Square {
        if side == Forward { push.from() } else { self.next(self.target(push), push.direction()) }
    }

    /// The push of the other side that undoes `push`.
    #[inline]
    pub fn reverse(&self, push: Push) -> Push {
        Push::new(self.target(push), push.direction().opposite())
    }

    /// Whether a lone box on a live square can make `push`.
    #[inline(always)]
    pub fn allows(&self, side: Side, push: Push) -> bool {
        let player = if side == Forward { self.before(side, push) } else { self.after(side, push) };
        self.live.has(self.target(push)) && self.floor.has(player)
    }

    /// One block of the set whose blocks `word` gives, after a step in `direction`.
    #[inline(always)]
    pub fn shifted(&self, block: usize, direction: Direction, word: impl Fn(usize) -> u64) -> u64 {
        window::shift(word(block), direction)
            | match direction {
                Direction::Up => word(block + self.columns) << 56,
                Direction::Down => word(block - self.columns) >> 56,
                Direction::Left => (word(block + 1) & window::FIRST_COLUMN) << 7,
                Direction::Right => word(block - 1) >> 7 & window::FIRST_COLUMN,
            }
    }

    /// One block of the squares next to the set whose blocks `word` gives.
    #[inline(always)]
    pub fn around(&self, block: usize, word: impl Fn(usize) -> u64) -> u64 {
        self.shifted(block, Direction::Up, &word)
            | self.shifted(block, Direction::Down, &word)
            | self.shifted(block, Direction::Left, &word)
            | self.shifted(block, Direction::Right, &word)
    }
}
