//! Macro moves: one box goes any distance while the others stay put.
//!
//! A position of such a move is the box's square and the side of it on which the player stands,
//! named by the direction from the box.

use std::collections::VecDeque;

use super::{
    bits::Bits,
    board::{FORWARD, Floor, Shove},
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

    #[inline]
    fn spread(
        &self,
        mut at: [Bits<W>; 4],
        needed: [Bits<W>; 4],
        enough: Bits<W>,
        work: &mut u64,
    ) -> [Bits<W>; 4] {
        let (floor, standable) = (&self.floor, self.beside(self.free));
        // Between two neighbouring sides the player can usually step round the corner.
        let corners = [(0, 2), (0, 3), (1, 2), (1, 3)]
            .map(|(a, b)| (a, b, standable[a] & standable[b] & floor.shift(standable[b], a ^ 1)));
        let mut flooded = at;
        loop {
            *work += 1;
            let before = at;
            for (side, squares) in at.iter_mut().enumerate() {
                let direction = self.direction(side);
                *squares |= floor.shift(*squares & self.open[direction], direction);
            }
            for (a, b, corner) in corners {
                let both = (at[a] | at[b]) & corner;
                at[a] |= both;
                at[b] |= both;
            }
            if (at[0] | at[1] | at[2] | at[3]).meets(enough) {
                return at;
            }
            if at != before {
                continue;
            }
            // Else there may be a long way round. Look for it only where it would matter.
            let mut wanted = Bits::EMPTY;
            for side in 0..4 {
                let direction = self.direction(side);
                let leads_on = self.open[direction] - floor.shift(at[side], direction ^ 1);
                wanted |= (standable[side] & (leads_on | needed[side])) - at[side];
            }
            let unsure = |side: usize| (at[side] & wanted) - flooded[side];
            let Some(side) = (0..4).find(|&side| unsure(side).any()) else { return at };
            let square = Bits::one(unsure(side).first());
            let sides = self.beside(floor.flood(floor.shift(square, side), self.free - square));
            *work += 4;
            for side in 0..4 {
                at[side] |= sides[side] & square;
                flooded[side] |= sides[side] & square;
            }
        }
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
