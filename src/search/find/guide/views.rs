//! What can be seen from each square, kept up to date as boxes come and go.

use crate::{
    Cell,
    search::{
        board::{Side, ones},
        grid::Grid,
        outcome::Limit,
        store::{Buffer, Memory},
    },
};

/// How far a view goes along a row or a column.
const SIGHT: usize = 3;
/// The squares of a view: five by five, and one more at the middle of each edge.
pub const PLACES: usize = 29;
const CENTRE: usize = PLACES / 2;

/// By place, how many rows and columns it is from the centre. Opposite places add up to `PLACES - 1`.
pub const OFFSETS: [(isize, isize); PLACES] = {
    let (mut offsets, mut place, mut at) = ([(0, 0); PLACES], 0, 0_isize);
    while at < 49 {
        let (row, column) = (at / 7 - 3, at % 7 - 3);
        if row * row + column * column <= 9 {
            offsets[place] = (row, column);
            place += 1;
        }
        at += 1;
    }
    offsets
};

/// All places, and those within two steps of the centre.
const ALL: u64 = (1 << PLACES) - 1;
const NEAR: u64 = {
    let (mut near, mut place) = (0, 0);
    while place < PLACES {
        near |= ((OFFSETS[place].0.abs() + OFFSETS[place].1.abs() <= 2) as u64) << place;
        place += 1;
    }
    near
};

/// What a place can hold, other than free floor: the box of either side or of both, a wall, or a dead square.
pub const CONTENTS: usize = 5;

/// The squares around one square. Each half of a word has a bit for each place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    /// The floor, and the live squares.
    ground: u64,
    /// The boxes of the forward side, and those of the backward side.
    boxes: u64,
}

fn halves(word: u64) -> [u64; 2] {
    [word & u64::from(u32::MAX), word >> 32]
}

impl View {
    /// For the view from an unsettled square: the index of the side that has the box there.
    #[inline(always)]
    pub fn owner(self) -> usize {
        (self.boxes >> (32 + CENTRE)) as usize & 1
    }

    /// Each place that is not free floor, with the number of what it holds.
    #[inline(always)]
    pub fn contents(self) -> impl Iterator<Item = (usize, usize)> {
        let ([floor, live], [forward, backward]) = (halves(self.ground), halves(self.boxes));
        let (boxes, walls) = (forward | backward, !floor & ALL);
        // The three bits of the number, as sets of places.
        let bits =
            [backward & !forward | walls, forward & backward | walls, floor & !live & !boxes];
        let content = move |place| (0..3).map(|it| (bits[it] >> place & 1) << it).sum::<u64>();
        ones(boxes | !live & ALL).map(move |place| (place, content(place) as usize))
    }

    /// The same view with nothing beyond two steps.
    #[inline(always)]
    pub(super) fn near(self) -> Self {
        let near = NEAR << 32 | NEAR;
        Self { ground: self.ground & near, boxes: self.boxes & near }
    }

    #[inline(always)]
    pub(super) fn hash(self) -> u64 {
        let mix = |word: u64, bits: u64| u128::from(word ^ bits);
        let product =
            mix(self.boxes, 0xa43f_6a88_85a3_08d3) * mix(self.ground, 0x9e37_79b9_7f4a_7c15);
        product as u64 ^ (product >> 64) as u64
    }

    /// The places on which just one side has a box.
    #[inline(always)]
    fn unsettled(self) -> u64 {
        (self.boxes ^ self.boxes >> 32) & u64::from(u32::MAX)
    }

    #[inline(always)]
    pub(crate) fn is_unsettled(self) -> bool {
        self.unsettled() >> CENTRE & 1 != 0
    }
}

/// A square of [`Views`].
pub type Spot = usize;

/// The view from every square of a board.
pub struct Views {
    first: Cell,
    stride: usize,
    /// By place, what it adds to the number of a spot.
    steps: [isize; PLACES],
    /// By spot, the two words of its view.
    words: Buffer<[u64; 2]>,
}

impl Views {
    /// The floor of `grid`, without boxes.
    pub fn new(grid: &Grid, memory: &Memory) -> Result<Self, Limit> {
        let [first, last] = grid.corners;
        let stride = last.column - first.column + 1 + SIGHT;
        let words = Buffer::zeroed(memory, (last.row - first.row + 2 + 2 * SIGHT) * stride)?;
        let steps = OFFSETS.map(|(rows, columns)| rows * stride as isize + columns);
        let mut this = Self { first, stride, steps, words };
        for square in grid.floor.iter() {
            let ground = 1 | u64::from(grid.live.has(square)) << 32;
            this.flip(this.spot(grid.cell(square)), 0, ground);
        }
        Ok(this)
    }

    pub fn spots(&self) -> usize {
        self.words.len()
    }

    #[inline(always)]
    pub fn spot(&self, cell: Cell) -> Spot {
        (cell.row - self.first.row + SIGHT) * self.stride + cell.column - self.first.column + SIGHT
    }

    #[inline(always)]
    pub fn get(&self, spot: Spot) -> View {
        let [ground, boxes] = self.words[spot];
        View { ground, boxes }
    }

    /// Flips the `bits` of `spot` in one `word` of every view that has it.
    #[inline(always)]
    fn flip(&mut self, spot: Spot, word: usize, bits: u64) {
        let words = &mut *self.words;
        for (place, step) in self.steps.into_iter().enumerate() {
            words[spot.wrapping_add_signed(-step)][word] ^= bits << place;
        }
    }

    /// Puts a box of `side` on `spot`, or takes it off.
    #[inline(always)]
    pub fn toggle(&mut self, side: Side, spot: Spot) {
        self.flip(spot, 1, 1 << (32 * side.index()));
    }

    /// The spots that see `spot`, and are unsettled now or would be if `side` toggled it. Each comes with
    /// its view after that.
    #[inline(always)]
    pub fn affected(&self, side: Side, spot: Spot) -> impl Iterator<Item = (Spot, View)> {
        ones(self.get(spot).unsettled() | 1 << CENTRE).map(move |place| {
            let other = spot.wrapping_add_signed(self.steps[place]);
            let (view, bit) = (self.get(other), 1 << (32 * side.index() + PLACES - 1 - place));
            (other, View { boxes: view.boxes ^ bit, ..view })
        })
    }
}
