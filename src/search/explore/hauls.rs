//! The macro moves of a position, each with what it does to the shape of the free floor.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    bits::Bits,
    board::{Board, FORWARD, Floor, Shove},
    engine::Facts,
    haul::Haul,
    pi_corral,
};

/// One box going from one square to another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Move {
    from: u16,
    last: u16,
}

/// In [`Move::from`]: the box leaves the board when it arrives.
const VANISHES: u16 = 1 << 15;

impl Move {
    #[inline]
    pub fn new(from: usize, last: Shove) -> Self {
        Self { from: from as u16, last: last.index() as u16 }
    }

    pub fn vanishing(self) -> Self {
        Self { from: self.from | VANISHES, ..self }
    }

    /// The same arrival, from where `earlier` sets out.
    pub fn continuing(self, earlier: Self) -> Self {
        Self { from: earlier.from | self.from & VANISHES, ..self }
    }

    #[inline]
    pub fn vanishes(self) -> bool {
        self.from & VANISHES != 0
    }

    #[inline]
    pub fn from(self) -> usize {
        (self.from & !VANISHES).into()
    }

    /// The shove with which the box arrives.
    #[inline]
    pub fn last(self) -> Shove {
        Shove::from_index(self.last.into())
    }

    #[inline]
    pub fn to<const W: usize>(self, floor: &Floor<W>) -> usize {
        floor.target(self.last())
    }

    #[inline]
    pub fn apply<const W: usize>(self, floor: &Floor<W>, boxes: Bits<W>) -> Bits<W> {
        (boxes - Bits::one(self.from())) | Bits::one(self.to(floor)).only_if(!self.vanishes())
    }
}

/// A position of one way.
#[derive(Clone, Copy)]
pub(super) struct Position<const W: usize> {
    pub way: usize,
    pub boxes: Bits<W>,
    pub reach: Bits<W>,
}

impl<const W: usize> Position<W> {
    pub fn after(&self, floor: &Floor<W>, haul: Move) -> Self {
        let boxes = haul.apply(floor, self.boxes);
        Self { boxes, reach: floor.reach(floor.after(self.way, haul.last()), boxes), ..*self }
    }

    /// The quick tests for a deadlock after `haul`.
    #[inline]
    pub fn is_killed_by(&self, facts: &Facts<W>, haul: Move) -> bool {
        let (board, way) = (&facts.board, self.way);
        let boxes = haul.apply(&board.floor, self.boxes);
        if haul.vanishes() {
            false
        } else if boxes.len() < board.origin[way].len() {
            facts.deadlocks.kills_part(board, way, haul.last(), boxes)
        } else {
            facts.deadlocks.kills(board, way, haul.last(), boxes)
        }
    }

    /// The boxes worth moving.
    #[inline(always)]
    pub fn movable(&self, board: &Board<W>, whole: bool) -> Bits<W> {
        let mut movable = board.movable(self.way, self.boxes, self.reach);
        if self.way == FORWARD {
            movable = pi_corral::restrict(board, self.boxes, self.reach, movable, whole);
        }
        movable[0] | movable[1] | movable[2] | movable[3]
    }

    /// By direction, the squares at which the box on `from` can arrive going that way.
    #[inline(always)]
    pub fn arrivals(&self, board: &Board<W>, from: usize, work: &mut u64) -> [Bits<W>; 4] {
        let others = self.boxes - Bits::one(from);
        Haul::new(&board.floor, self.way, &board.allowed[self.way], others)
            .arrivals(from, self.reach, work)
    }

    /// Lists the parts into which the boxes cut the floor.
    #[inline(always)]
    pub fn regions(&self, floor: &Floor<W>, regions: &mut Vec<Bits<W>>) {
        regions.clear();
        regions.push(self.reach);
        let mut shut = floor.squares - self.boxes - self.reach;
        while shut.any() {
            let region = floor.flood(Bits::one(shut.first()), shut);
            regions.push(region);
            shut -= region;
        }
    }
}

/// Visits the moves of the box on `from`, one for each region that the player can end in, with
/// the number of regions that they leave. There are `count` while the box is off the board.
#[inline(always)]
pub(super) fn for_each_move<const W: usize>(
    board: &Board<W>,
    position: &Position<W>,
    count: usize,
    (from, arrivals): (usize, [Bits<W>; 4]),
    work: &mut u64,
    mut visit: impl FnMut(Move, usize),
) {
    let (floor, way) = (&board.floor, position.way);
    let free = (floor.squares - position.boxes) | Bits::one(from);

    let narrow = floor.bottlenecks(free);
    let arriving = |to: usize, direction: usize| {
        Move::new(from, Shove::new(floor.ahead(to, direction, -1), direction))
    };

    let mut plain = floor.squares - narrow - Bits::one(from);
    for (direction, squares) in arrivals.into_iter().enumerate() {
        for to in squares & plain {
            visit(arriving(to, direction), count);
        }
        plain -= squares;
    }
    for to in (arrivals[0] | arrivals[1] | arrivals[2] | arrivals[3]) & narrow {
        let (here, mut parts, mut ends) = (Bits::one(to), 0, [None; 4]);
        let mut sides = floor.around(here) & free;
        while sides.any() {
            let mut part = Bits::one(sides.first());
            if part != sides {
                part = floor.flood_until(part, free - here, |part| sides.within(part));
                *work += 3;
            }
            ends[parts % 4] = (0..4)
                .filter(|&direction| arrivals[direction].has(to))
                .map(|direction| arriving(to, direction))
                .find(|haul| part.has(floor.after(way, haul.last())));
            if to == from && (part & sides).meets(position.reach) {
                ends[parts % 4] = None;
            }
            sides -= part;
            parts += 1;
        }
        for haul in ends.into_iter().flatten() {
            visit(haul, count + parts - 1);
        }
    }
}
