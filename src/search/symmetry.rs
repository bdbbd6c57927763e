//! Rotations and reflections that leave the floor, the boxes and the goals as they are.
//!
//! Positions that are images of each other need the same moves, so a search keeps only the
//! least. The player need not start symmetrically: the search starts from all their images.

use super::{
    bits::Bits,
    board::{Board, FORWARD, Shove},
};

/// One rotation or reflection.
pub(super) struct Turn {
    squares: Vec<u16>,
    directions: [usize; 4],
}

impl Turn {
    #[inline]
    pub fn square(&self, square: usize) -> usize {
        self.squares[square].into()
    }

    #[inline]
    pub fn set<const W: usize>(&self, set: Bits<W>) -> Bits<W> {
        set.map(|square| self.square(square))
    }

    #[inline]
    pub fn shove(&self, shove: Shove) -> Shove {
        Shove::new(self.square(shove.from()), self.directions[shove.direction()])
    }

    /// The shove that this turns into `shove`.
    pub fn undo(&self, shove: Shove) -> Shove {
        // Four of any turn make none.
        self.shove(self.shove(self.shove(shove)))
    }
}

/// The turns of a board, without the one that does nothing.
pub(super) fn turns<const W: usize>(board: &Board<W>) -> Vec<Turn> {
    let (stride, lines) = (board.layout.stride, board.layout.lines);
    let turn = |code: usize| {
        let (flip_lines, flip_places, swap) = (code & 1 != 0, code & 2 != 0, code & 4 != 0);
        let image = |square: usize| {
            let (line, place) = (square / stride, square % stride);
            let line = if flip_lines { lines - 1 - line } else { line };
            let place = if flip_places { stride - 1 - place } else { place };
            (if swap { place * stride + line } else { line * stride + place }) as u16
        };
        let direction = |old: usize| {
            old ^ usize::from(if old < 2 { flip_lines } else { flip_places })
                ^ (2 * usize::from(swap))
        };
        Turn {
            squares: (0..stride * lines).map(image).collect(),
            directions: [0, 1, 2, 3].map(direction),
        }
    };
    let fixed = [board.floor.squares, board.origin[FORWARD], board.targets(FORWARD)];
    let codes = 1..if stride == lines { 8 } else { 4 };
    codes.map(turn).filter(|turn| fixed.iter().all(|&set| turn.set(set) == set)).collect()
}

/// The least image of `boxes`, and which turns give it: bit 0 for none, bit 1 for the first, and
/// so on. There are several if the boxes are symmetric themselves.
#[inline]
pub(super) fn least<const W: usize>(turns: &[Turn], boxes: Bits<W>) -> (Bits<W>, u8) {
    let (mut least, mut which) = (boxes, 1);
    for (index, turn) in turns.iter().enumerate() {
        let image = turn.set(boxes);
        if image == least {
            which |= 2 << index;
        } else if image.precedes(least) {
            (least, which) = (image, 2 << index);
        }
    }
    (least, which)
}

/// The turns that `which` from [`least`] names. `None` is the one that does nothing.
#[inline]
pub(super) fn chosen(turns: &[Turn], which: u8) -> impl Iterator<Item = Option<&Turn>> {
    Bits::from_word(which.into()).into_iter().map(|index| turns.get(index.wrapping_sub(1)))
}
