//! Macro moves: one box goes any distance while the others stay put.
//!
//! A position within such a move is the box's square and the *face* of the box at which the player
//! stands, named by the direction from the box. All positions are found together, with a bitboard
//! for each face, in about as many steps as the longest move has pushes.

use std::collections::VecDeque;

use super::{
    Bitboard, Direction, Floor, Forward, Push, Side, Square, by_direction,
    lanes::{Lanes, Quad},
};

/// The moves of one box among boxes that stay.
pub struct MacroMoves<const W: usize> {
    floor: Floor<W>,
    side: Side,
    free: Bitboard<W>,
    /// By direction, the squares from which the box can go that way.
    open: [Bitboard<W>; 4],
}

impl<const W: usize> MacroMoves<W> {
    /// `allowed` is as in [`Board::allowed`](super::Board::allowed), or less.
    #[inline]
    pub fn new(
        floor: &Floor<W>,
        side: Side,
        allowed: &[Bitboard<W>; 4],
        others: Bitboard<W>,
    ) -> Self {
        let free = floor.squares - others;
        let open = by_direction(|direction| {
            let room = floor.shift(free, direction.opposite());
            allowed[direction]
                & if side == Forward { room } else { floor.shift(room, direction.opposite()) }
        });
        Self { floor: *floor, side, free, open }
    }

    /// The direction in which a player at `face` moves the box. Also the reverse.
    #[inline]
    fn direction(&self, face: Direction) -> Direction {
        if self.side == Forward { face.opposite() } else { face }
    }

    /// By face, the squares whose neighbour on that face is in `set`.
    #[inline]
    fn beside(&self, set: Bitboard<W>) -> [Bitboard<W>; 4] {
        by_direction(|face| self.floor.step(set, face.opposite()))
    }

    /// By face, the squares to which the box on `from` can go, when the player starts anywhere
    /// in `reach`. Stops early once one is in `enough`. Adds the steps it took to `work`.
    ///
    /// A face that the player can only walk round to may be missing, if it leads nowhere new.
    #[inline]
    pub fn explore(
        &self,
        from: Square,
        reach: Bitboard<W>,
        enough: Bitboard<W>,
        work: &mut u64,
    ) -> [Bitboard<W>; 4] {
        let at = self.beside(reach).map(|squares| squares & Bitboard::one(from));
        self.spread(at, [Bitboard::EMPTY; 4], enough, work)
    }

    /// By direction, the squares at which the box on `from` can arrive going that way.
    #[inline(always)]
    pub fn arrivals(&self, from: Square, reach: Bitboard<W>, work: &mut u64) -> [Bitboard<W>; 4] {
        let at = self.explore(from, reach, Bitboard::EMPTY, work);
        by_direction(|it| self.floor.shift(self.open[it] & at[self.direction(it)], it))
    }

    /// By face, where a box from any of `squares` can stand, with the player starting on any
    /// face. None of `needed` is missing.
    pub fn explore_all(&self, squares: Bitboard<W>, needed: [Bitboard<W>; 4]) -> [Bitboard<W>; 4] {
        self.spread(
            self.beside(self.free).map(|standable| standable & squares),
            needed,
            Bitboard::EMPTY,
            &mut 0,
        )
    }

    /// All that the box and player can get to from `at`. Everything is by face.
    #[inline(never)]
    fn spread(
        &self,
        at: [Bitboard<W>; 4],
        needed: [Bitboard<W>; 4],
        enough: Bitboard<W>,
        work: &mut u64,
    ) -> [Bitboard<W>; 4] {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = self.floor.cpu.avx2.filter(|_| W > 1) {
            let quad = super::lanes::avx2(avx2);
            return super::cpu::vectorize(
                avx2,
                #[inline(always)]
                || self.spread_in(quad, at, needed, enough, work),
            );
        }
        self.spread_in([0; 4], at, needed, enough, work)
    }

    #[inline(always)]
    fn spread_in(
        &self,
        kind: impl Quad,
        at: [Bitboard<W>; 4],
        needed: [Bitboard<W>; 4],
        enough: Bitboard<W>,
        work: &mut u64,
    ) -> [Bitboard<W>; 4] {
        let (floor, stride, pushing) = (&self.floor, self.floor.stride, self.side == Forward);
        let (open, faces) = (Lanes::new(kind, self.open), Lanes::new(kind, self.beside(self.free)));
        // Between two neighbouring faces the player can usually step round the corner.
        let (one, other) = (faces.swapped::<2>(), faces.swapped::<3>());
        // From here on, a face goes by the direction in which the player would move the box.
        let corners = [
            (faces & one & one.back(stride)).opposed_if(pushing),
            (faces & other & other.back(stride)).opposed_if(pushing),
        ];
        let (standable, enough) = (faces.opposed_if(pushing), Lanes::new(kind, [enough; 4]));
        let needed = Lanes::new(kind, needed).opposed_if(pushing);
        let mut at = Lanes::new(kind, at).opposed_if(pushing);
        let mut flooded = at;
        loop {
            *work += 1;
            let before = at;
            at = at | (at & open).forward(stride);
            at = at | at.swapped::<2>() & corners[0] | at.swapped::<3>() & corners[1];
            if (at & enough).any() {
                break;
            }
            if (at - before).any() {
                continue;
            }
            // Else there may be a long way round. Look for it only where it would matter.
            let wanted = (standable & ((open - at.back(stride)) | needed)) - at;
            let unsure = (at & wanted.pooled()) - flooded;
            if !unsure.any() {
                break;
            }
            let unsure = unsure.sets();
            let first = unsure[..3].iter().position(|squares| squares.any());
            let direction = Direction::from_index(first.unwrap_or(3));
            let here = Bitboard::one(unsure[direction].first());
            let (start, around) =
                (floor.shift(here, self.direction(direction)), floor.around(here) & self.free);
            let part = floor.flood_until(start, self.free - here, |part| around.within(part));
            *work += 4;
            let reached = Lanes::new(kind, [part; 4]).back(stride).opposed_if(pushing)
                & standable
                & Lanes::new(kind, [here; 4]);
            (at, flooded) = (at | reached, flooded | reached);
        }
        at.opposed_if(pushing).sets()
    }

    /// The fewest pushes that take the box from `from` to `to` and leave the player able to walk
    /// to one of `ends`. Empty if there are none.
    pub fn route(&self, from: Square, player: Square, to: Square, ends: Bitboard<W>) -> Vec<Push> {
        let floor = &self.floor;
        let mut trail: Vec<(usize, Push)> = Vec::new();
        let mut open = VecDeque::from([(from, player, usize::MAX)]);
        let mut made = [Bitboard::<W>::EMPTY; 4];
        while let Some((square, player, last)) = open.pop_front() {
            let reach = floor.flood(Bitboard::one(player), self.free - Bitboard::one(square));
            if square == to && reach.meets(ends) {
                let entries =
                    std::iter::successors(trail.get(last), |&&(earlier, _)| trail.get(earlier));
                let mut pushes: Vec<_> = entries.map(|&(_, push)| push).collect();
                pushes.reverse();
                return pushes;
            }
            for (direction, made) in Direction::ALL.into_iter().zip(&mut made) {
                let push = Push::new(square, direction);
                if (self.open[direction] - *made).has(square)
                    && reach.has(floor.before(self.side, push))
                {
                    *made |= Bitboard::one(square);
                    open.push_back((floor.target(push), floor.after(self.side, push), trail.len()));
                    trail.push((last, push));
                }
            }
        }
        Vec::new()
    }
}
