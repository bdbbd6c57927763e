//! Macro moves: one box goes any distance while the others stay put.
//!
//! A position of such a move is the box's square and the side of it on which the player stands,
//! named by the direction from the box.

use std::collections::VecDeque;

use super::{
    bits::Bits,
    board::{FORWARD, Floor, Shove},
    lanes::{Lanes, Quad},
};

/// The moves of one box among boxes that stay.
pub(super) struct Haul<const W: usize> {
    floor: Floor<W>,
    way: usize,
    free: Bits<W>,
    /// By direction, the squares from which the box can go that way.
    open: [Bits<W>; 4],
}

impl<const W: usize> Haul<W> {
    /// `allowed` is as in [`Board::allowed`](super::board::Board::allowed), or less.
    #[inline]
    pub fn new(floor: &Floor<W>, way: usize, allowed: &[Bits<W>; 4], others: Bits<W>) -> Self {
        let free = floor.squares - others;
        let open = [0, 1, 2, 3].map(|direction| {
            let room = floor.shift(free, direction ^ 1);
            allowed[direction]
                & if way == FORWARD { room } else { floor.shift(room, direction ^ 1) }
        });
        Self { floor: *floor, way, free, open }
    }

    /// The direction in which a player on `side` moves the box. Also the reverse.
    #[inline]
    fn direction(&self, side: usize) -> usize {
        side ^ usize::from(self.way == FORWARD)
    }

    /// By side, the squares whose neighbour on that side is in `set`.
    #[inline]
    fn beside(&self, set: Bits<W>) -> [Bits<W>; 4] {
        [0, 1, 2, 3].map(|side| self.floor.step(set, side ^ 1))
    }

    /// By side, the squares to which the box on `from` can go, when the player starts anywhere
    /// in `reach`. Stops early once one is in `enough`. Adds the steps it took to `work`.
    ///
    /// A side that the player can only walk round to may be missing, if it leads nowhere new.
    #[inline]
    pub fn explore(
        &self,
        from: usize,
        reach: Bits<W>,
        enough: Bits<W>,
        work: &mut u64,
    ) -> [Bits<W>; 4] {
        let at = self.beside(reach).map(|squares| squares & Bits::one(from));
        self.spread(at, [Bits::EMPTY; 4], enough, work)
    }

    /// By direction, the squares at which the box on `from` can arrive going that way.
    #[inline(always)]
    pub fn arrivals(&self, from: usize, reach: Bits<W>, work: &mut u64) -> [Bits<W>; 4] {
        let at = self.explore(from, reach, Bits::EMPTY, work);
        let mut arrivals = self.open;
        for (direction, squares) in arrivals.iter_mut().enumerate() {
            *squares = self.floor.shift(*squares & at[self.direction(direction)], direction);
        }
        arrivals
    }

    /// By side, where a box from any of `squares` can stand, with the player starting on any
    /// side. None of `needed` is missing.
    pub fn explore_all(&self, squares: Bits<W>, needed: [Bits<W>; 4]) -> [Bits<W>; 4] {
        self.spread(
            self.beside(self.free).map(|standable| standable & squares),
            needed,
            Bits::EMPTY,
            &mut 0,
        )
    }

    /// All that the box and player can get to from `at`. Everything is by side.
    #[inline]
    fn spread(
        &self,
        at: [Bits<W>; 4],
        needed: [Bits<W>; 4],
        enough: Bits<W>,
        work: &mut u64,
    ) -> [Bits<W>; 4] {
        #[cfg(target_arch = "x86_64")]
        if let Some(quad) = super::lanes::avx2().filter(|_| W > 1) {
            return super::cpu::fastest(
                true,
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
        at: [Bits<W>; 4],
        needed: [Bits<W>; 4],
        enough: Bits<W>,
        work: &mut u64,
    ) -> [Bits<W>; 4] {
        let (floor, stride, pushing) = (&self.floor, self.floor.stride, self.way == FORWARD);
        let (open, sides) = (Lanes::new(kind, self.open), Lanes::new(kind, self.beside(self.free)));
        // Between two neighbouring sides the player can usually step round the corner.
        let (one, other) = (sides.swapped::<2>(), sides.swapped::<3>());
        // From here on, a side goes by the direction in which the player would move the box.
        let corners = [
            (sides & one & one.back(stride)).opposed_if(pushing),
            (sides & other & other.back(stride)).opposed_if(pushing),
        ];
        let (standable, enough) = (sides.opposed_if(pushing), Lanes::new(kind, [enough; 4]));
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
            let direction = unsure[..3].iter().position(|squares| squares.any()).unwrap_or(3);
            let here = Bits::one(unsure[direction].first());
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

    /// The fewest shoves that take the box from `from` to `to` and leave the player able to walk
    /// to `end`. Empty if there are none.
    pub fn route(&self, from: usize, player: usize, to: usize, end: usize) -> Vec<Shove> {
        let floor = &self.floor;
        let mut trail: Vec<(usize, Shove)> = Vec::new();
        let mut open = VecDeque::from([(from, player, usize::MAX)]);
        let mut made = [Bits::<W>::EMPTY; 4];
        while let Some((square, player, last)) = open.pop_front() {
            let reach = floor.flood(Bits::one(player), self.free - Bits::one(square));
            if square == to && reach.has(end) {
                let entries =
                    std::iter::successors(trail.get(last), |&&(earlier, _)| trail.get(earlier));
                let mut shoves: Vec<_> = entries.map(|&(_, shove)| shove).collect();
                shoves.reverse();
                return shoves;
            }
            for (direction, made) in made.iter_mut().enumerate() {
                let shove = Shove::new(square, direction);
                if (self.open[direction] - *made).has(square)
                    && reach.has(floor.before(self.way, shove))
                {
                    *made |= Bits::one(square);
                    open.push_back((
                        floor.target(shove),
                        floor.after(self.way, shove),
                        trail.len(),
                    ));
                    trail.push((last, shove));
                }
            }
        }
        Vec::new()
    }
}
