//! The fronts being expanded, by column, and all that can be done to them side by side.

use bytemuck::{Pod, Zeroable};

use crate::search::board::{
    Direction, Forward, Side,
    octet::{LANES, Octet},
};

/// So many that one word has a bit for each row and direction. More are no quicker.
pub const ROWS: usize = 16;

/// The board as one side sees it. The sets are by direction.
#[derive(Clone, Copy)]
pub struct Ground {
    pub stride: u32,
    /// The squares that a step enters, and those that it enters for free.
    pub entered: [u64; 4],
    pub free: [u64; 4],
    /// The squares from which a box may go.
    pub allowed: [u64; 4],
}

impl Ground {
    /// As `Floor::shift`, in each direction.
    #[inline(always)]
    fn shifts<O: Octet>(&self, sets: O) -> [O; 4] {
        let stride = self.stride % 64;
        [sets.lowered(stride), sets.raised(stride), sets.lowered(1), sets.raised(1)]
    }

    /// One step from `sets` in any direction, onto the squares that are `open` to it.
    #[inline(always)]
    fn around<O: Octet>(&self, sets: O, open: &[u64; 4]) -> O {
        let [up, down, left, right] = self.shifts(sets);
        let (up, down) =
            (up.and(sets.with([open[0]; LANES])), down.and(sets.with([open[1]; LANES])));
        let (left, right) =
            (left.and(sets.with([open[2]; LANES])), right.and(sets.with([open[3]; LANES])));
        up.or(down).or(left.or(right))
    }

    /// The direction of a step between two squares.
    pub fn direction(&self, from: u64, to: u64) -> Direction {
        // On a board of one line, the stride is 1 and no step goes along a line.
        let is_along = to != from << self.stride && from != to << self.stride;
        Direction::from_index(2 * usize::from(is_along) + usize::from(to > from))
    }

    /// Whether a free step leads from `squares` to `square`.
    pub fn is_free(&self, squares: u64, square: u64) -> bool {
        self.around([squares; LANES], &self.free)[0] & square != 0
    }
}

/// A word for each row.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Column(pub [u64; ROWS]);

impl Column {
    #[inline(always)]
    fn get<O: Octet>(&self, kind: O, part: usize) -> O {
        kind.with(self.0.as_chunks().0[part])
    }

    #[inline(always)]
    fn set(&mut self, part: usize, words: impl Octet) {
        self.0.as_chunks_mut().0[part] = words.words();
    }
}

#[derive(Zeroable)]
pub struct Rows {
    /// The boxes with the squares that this side has expanded. Afterwards, just the boxes.
    pub own: Column,
    /// The boxes with the squares that the other side has expanded. Afterwards, its squares a step away.
    pub other: Column,
    /// The player's squares: at first those of the front, then all that it gets to for free. A row
    /// that is not in use has none.
    pub squares: Column,
    /// The new squares that are a paid step away.
    pub next: Column,
    /// By direction, the boxes that can go that way.
    pub movable: [Column; 4],
    pub fronts: [u16; ROWS],
    pub nodes: [u16; ROWS],
    pub count: usize,
}

impl Rows {
    /// Walks, and finds the pushes. Returns a bit for each direction and row that has any, and
    /// whether the other side is near. It is inlined for each side, which makes `side` a constant.
    #[inline(always)]
    pub fn walk(&mut self, kind: impl Octet, ground: &Ground, side: Side) -> (u64, bool) {
        let (mut pushes, mut has_met) = (0, false);
        for part in 0..self.count.div_ceil(LANES).min(ROWS / LANES) {
            let (own, other) = (self.own.get(kind, part), self.other.get(kind, part));
            let (boxes, taken, mut here) =
                (own.and(other), own.or(other), self.squares.get(kind, part));
            loop {
                here = here.or(ground.around(here, &ground.free).without(taken));
                let more = ground.around(here, &ground.free).without(taken.or(here));
                here = here.or(more);
                if !more.any() {
                    break;
                }
            }
            let around = ground.around(here, &ground.entered);
            let met = around.and(other.without(own));
            self.own.set(part, boxes);
            self.other.set(part, met);
            self.squares.set(part, here);
            self.next.set(part, around.without(taken.or(here)));
            has_met |= met.any();

            for direction in 0..4 {
                let blocked = ground.shifts(boxes)[direction ^ 1];
                let ready = match side {
                    Forward => ground.shifts(here)[direction].without(blocked),
                    _ => ground.shifts(here.without(blocked))[direction ^ 1],
                };
                let movable = ready.and(boxes).and(kind.with([ground.allowed[direction]; LANES]));
                self.movable[direction].set(part, movable);
                pushes |= u64::from(movable.occupied()) << (direction * ROWS + part * LANES);
            }
        }
        (pushes, has_met)
    }
}
