//! Rotations and reflections that leave the floor, the boxes and the goals as they are.
//!
//! Positions that are images of each other need the same moves, so a search keeps only the
//! least, which loses no solution. The player need not start symmetrically: the search starts
//! from all their images. It costs a pass over the boxes for each symmetry and position, and
//! saves up to seven eighths of the positions.

use super::{Bitboard, Board, Direction, Push, Square, by_direction, ones};

/// One rotation or reflection.
pub struct Symmetry {
    squares: Vec<Square>,
    directions: [Direction; 4],
}

impl Symmetry {
    #[inline]
    pub fn square(&self, square: Square) -> Square {
        self.squares[square]
    }

    #[inline]
    pub fn set<const W: usize>(&self, set: Bitboard<W>) -> Bitboard<W> {
        set.map(|square| self.square(square))
    }

    #[inline]
    pub fn push(&self, push: Push) -> Push {
        Push::new(self.square(push.from()), self.directions[push.direction()])
    }

    /// The push whose image is `push`.
    pub fn undo(&self, push: Push) -> Push {
        // Any symmetry, applied four times, changes nothing.
        self.push(self.push(self.push(push)))
    }
}

/// The symmetries of a board, without the identity.
pub fn of<const W: usize>(board: &Board<W>) -> Vec<Symmetry> {
    let fixed = [board.floor.squares, board.origin[0], board.origin[1]];
    let mut symmetries = of_rectangle(&board.layout);
    symmetries.retain(|it| fixed.iter().all(|&set| it.set(set) == set));
    symmetries
}

fn of_rectangle(layout: &super::Layout) -> Vec<Symmetry> {
    let (stride, lines) = (layout.stride, layout.lines);
    let symmetry = |code: usize| {
        let (flip_lines, flip_places, swap) = (code & 1 != 0, code & 2 != 0, code & 4 != 0);
        let image = |square: Square| {
            let (line, place) = layout.coordinates(square);
            let line = if flip_lines { lines - 1 - line } else { line };
            let place = if flip_places { stride - 1 - place } else { place };
            if swap { layout.square_at(place, line) } else { layout.square_at(line, place) }
        };
        let directions = by_direction(|old| {
            let flips = if old.is_vertical() { flip_lines } else { flip_places };
            let flipped = if flips { old.opposite() } else { old };
            if swap { flipped.transposed() } else { flipped }
        });
        Symmetry { squares: (0..layout.area()).map(Square::new).map(image).collect(), directions }
    };
    (1..if stride == lines { 8 } else { 4 }).map(symmetry).collect()
}

/// The least image of `boxes`, and which symmetries give it: bit 0 for the identity, bit 1 for
/// the first, and so on. There are several if the boxes are symmetric themselves.
#[inline]
pub fn least<const W: usize>(symmetries: &[Symmetry], boxes: Bitboard<W>) -> (Bitboard<W>, u8) {
    let (mut least, mut which) = (boxes, 1);
    for (index, symmetry) in symmetries.iter().enumerate() {
        let image = symmetry.set(boxes);
        if image == least {
            which |= 2 << index;
        } else if image.precedes(least) {
            (least, which) = (image, 2 << index);
        }
    }
    (least, which)
}

/// The symmetries that `which` from [`least`] names. `None` is the identity.
#[inline]
pub fn chosen(symmetries: &[Symmetry], which: u8) -> impl Iterator<Item = Option<&Symmetry>> {
    ones(which.into()).map(|index| symmetries.get(index.wrapping_sub(1)))
}
