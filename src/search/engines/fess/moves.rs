//! The macro moves of a position, each with what it does to the shape of the free floor.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    board::{
        Bitboard, Board, Direction, Floor, MacroMoves, Position, Push, Square, Successor,
        by_direction, union,
    },
    engine::Facts,
    prune::Extent,
    stats::Tally,
};

/// One box going from one square to another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct MacroMove {
    from: u16,
    last: Push,
}

/// In [`MacroMove::from`]: the box leaves the board when it arrives.
const VANISHES: u16 = 1 << 15;

impl MacroMove {
    #[inline]
    pub fn new(from: Square, last: Push) -> Self {
        Self { from: from.index() as u16, last }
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
    pub fn from(self) -> Square {
        Square::new((self.from & !VANISHES).into())
    }

    /// The push with which the box arrives.
    #[inline]
    pub fn last(self) -> Push {
        self.last
    }

    #[inline]
    pub fn to<const W: usize>(self, floor: &Floor<W>) -> Square {
        floor.target(self.last())
    }

    #[inline]
    pub fn apply<const W: usize>(self, floor: &Floor<W>, boxes: Bitboard<W>) -> Bitboard<W> {
        (boxes - Bitboard::one(self.from()))
            | Bitboard::one(self.to(floor)).only_if(!self.vanishes())
    }

    /// The quick tests for a deadlock after this move from `position`.
    pub fn is_rejected<const W: usize>(
        self,
        facts: &Facts<W>,
        position: &Position<W>,
        tally: &mut Tally,
    ) -> bool {
        let (board, boxes) = (&facts.board, self.apply(&facts.board.floor, position.boxes));
        let extent = if boxes.len() < board.box_count() { Extent::Part } else { Extent::Whole };
        let child = Successor { side: position.side, boxes, push: self.last };
        !self.vanishes() && facts.pruning.rejects(board, child, extent, tally)
    }
}

impl<const W: usize> Position<W> {
    pub fn after(&self, floor: &Floor<W>, step: MacroMove) -> Self {
        let boxes = step.apply(floor, self.boxes);
        Self { boxes, reach: floor.reach(floor.after(self.side, step.last()), boxes), ..*self }
    }

    /// The boxes that have gained a push since `earlier`.
    pub fn freed(&self, board: &Board<W>, earlier: &Self) -> Bitboard<W> {
        let [now, then] = [self, earlier].map(|it| board.movable(it.side, it.boxes, it.reach));
        union(by_direction(|it| now[it] - then[it]))
    }

    /// The freed boxes, and the squares within `steps` of one that has changed since `earlier`.
    pub fn affected(&self, board: &Board<W>, earlier: &Self, steps: usize) -> Bitboard<W> {
        board.floor.within_steps(self.boxes ^ earlier.boxes, steps) | self.freed(board, earlier)
    }

    /// By direction, the squares at which the box on `from` can arrive going that way.
    #[inline(always)]
    pub fn arrivals(&self, board: &Board<W>, from: Square, work: &mut u64) -> [Bitboard<W>; 4] {
        let others = self.boxes - Bitboard::one(from);
        MacroMoves::new(&board.floor, self.side, &board.allowed[self.side], others)
            .arrivals(from, self.reach, work)
    }

    /// Lists the parts into which the boxes cut the floor.
    #[inline(always)]
    pub fn regions(&self, floor: &Floor<W>, regions: &mut Vec<Bitboard<W>>) {
        regions.clear();
        regions.push(self.reach);
        let mut shut = floor.squares - self.boxes - self.reach;
        while shut.any() {
            let region = floor.flood(Bitboard::one(shut.first()), shut);
            regions.push(region);
            shut -= region;
        }
    }
}

/// The moves of one box: one for each square, and each region that the player can end in.
pub struct BoxMoves<const W: usize> {
    from: Square,
    /// As [`Position::arrivals`].
    arrivals: [Bitboard<W>; 4],
    /// The floor without the other boxes.
    free: Bitboard<W>,
    /// The squares on which the box may cut a region in two.
    narrow: Bitboard<W>,
}

impl<const W: usize> BoxMoves<W> {
    #[inline(always)]
    pub fn new(
        floor: &Floor<W>,
        others: Bitboard<W>,
        from: Square,
        arrivals: [Bitboard<W>; 4],
    ) -> Self {
        let free = floor.squares - others;
        Self { from, arrivals, free, narrow: floor.bottlenecks(free) }
    }

    /// Where the box can go. It comes back to its square only to let the player through.
    #[inline(always)]
    pub fn squares(&self) -> Bitboard<W> {
        union(self.arrivals) - (Bitboard::one(self.from) - self.narrow)
    }

    /// The moves to one of those squares, and how many more regions a box there makes.
    #[inline(always)]
    pub fn to(
        &self,
        floor: &Floor<W>,
        position: &Position<W>,
        to: Square,
        work: &mut u64,
    ) -> ([Option<MacroMove>; 4], usize) {
        let mut arriving = [None; 4];
        for (direction, step) in Direction::ALL.into_iter().zip(&mut arriving) {
            *step = self.arrivals[direction].has(to).then(|| {
                MacroMove::new(self.from, Push::new(floor.ahead(to, direction, -1), direction))
            });
        }
        if !self.narrow.has(to) {
            return (
                [arriving[0].or(arriving[1]).or(arriving[2]).or(arriving[3]), None, None, None],
                0,
            );
        }
        let (here, mut parts, mut ends) = (Bitboard::one(to), 0, [None; 4]);
        let mut faces = floor.around(here) & self.free;
        while faces.any() {
            let mut part = Bitboard::one(faces.first());
            if part != faces {
                part = floor.flood_until(part, self.free - here, |part| faces.within(part));
                *work += 3;
            }
            if to != self.from || !(part & faces).meets(position.reach) {
                for step in arriving {
                    ends[parts % 4] = ends[parts % 4]
                        .or(step.filter(|step| part.has(floor.after(position.side, step.last()))));
                }
            }
            faces -= part;
            parts += 1;
        }
        (ends, parts - 1)
    }
}
