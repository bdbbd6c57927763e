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

    /// The boxes that have gained a shove since `earlier`.
    pub fn freed(&self, board: &Board<W>, earlier: &Self) -> Bits<W> {
        let [now, then] = [self, earlier].map(|it| board.movable(it.way, it.boxes, it.reach));
        (0..4).fold(Bits::EMPTY, |freed, at| freed | (now[at] - then[at]))
    }

    /// The freed boxes, and the squares within `steps` of one that has changed since `earlier`.
    pub fn affected(&self, board: &Board<W>, earlier: &Self, steps: usize) -> Bits<W> {
        board.floor.within_steps(self.boxes ^ earlier.boxes, steps) | self.freed(board, earlier)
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

/// The moves of one box: one for each square, and each region that the player can end in.
pub(super) struct Moves<const W: usize> {
    from: usize,
    /// As [`Position::arrivals`].
    arrivals: [Bits<W>; 4],
    /// The floor without the other boxes.
    free: Bits<W>,
    /// The squares on which the box may cut a region in two.
    narrow: Bits<W>,
}

impl<const W: usize> Moves<W> {
    #[inline(always)]
    pub fn new(floor: &Floor<W>, others: Bits<W>, from: usize, arrivals: [Bits<W>; 4]) -> Self {
        let free = floor.squares - others;
        Self { from, arrivals, free, narrow: floor.bottlenecks(free) }
    }

    /// Where the box can go. It comes back to its square only to let the player through.
    #[inline(always)]
    pub fn squares(&self) -> Bits<W> {
        let [a, b, c, d] = self.arrivals;
        (a | b | c | d) - (Bits::one(self.from) - self.narrow)
    }

    /// The moves to one of those squares, and how many more regions a box there makes.
    #[inline(always)]
    pub fn to(
        &self,
        floor: &Floor<W>,
        position: &Position<W>,
        to: usize,
        work: &mut u64,
    ) -> ([Option<Move>; 4], usize) {
        let mut arriving = [None; 4];
        for (direction, haul) in arriving.iter_mut().enumerate() {
            *haul = self.arrivals[direction].has(to).then(|| {
                Move::new(self.from, Shove::new(floor.ahead(to, direction, -1), direction))
            });
        }
        if !self.narrow.has(to) {
            return (
                [arriving[0].or(arriving[1]).or(arriving[2]).or(arriving[3]), None, None, None],
                0,
            );
        }
        let (here, mut parts, mut ends) = (Bits::one(to), 0, [None; 4]);
        let mut sides = floor.around(here) & self.free;
        while sides.any() {
            let mut part = Bits::one(sides.first());
            if part != sides {
                part = floor.flood_until(part, self.free - here, |part| sides.within(part));
                *work += 3;
            }
            if to != self.from || !(part & sides).meets(position.reach) {
                for haul in arriving {
                    ends[parts % 4] = ends[parts % 4]
                        .or(haul.filter(|haul| part.has(floor.after(position.way, haul.last()))));
                }
            }
            sides -= part;
            parts += 1;
        }
        (ends, parts - 1)
    }
}
