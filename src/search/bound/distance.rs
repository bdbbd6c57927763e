//! How far a lone box is from each goal, given the side of it that the player is on.
//!
//! A box in a doorway splits the floor, and may have to go away from its goal before the player
//! can get behind it. Counting from the player's side includes those backout conflicts exactly.

use super::matching::{FAR, Matching};
use crate::search::{
    Limit,
    bits::Bits,
    board::{BACKWARD, Board, FORWARD, Shove, shoves},
    memory::{Buffer, Memory},
    meter::Clock,
};

/// A *stance* is a box's square, times four, plus the direction from it to the player's side.
pub(in crate::search) struct Distances<'a, const W: usize> {
    goals: usize,
    /// By stance, the floor that the player has on that side of a lone box.
    zones: Buffer<'a, Bits<W>>,
    /// By stance and goal.
    pushes: Buffer<'a, u16>,
}

impl<'a, const W: usize> Distances<'a, W> {
    pub fn new(board: &Board<W>, memory: Memory<'a>, clock: &Clock) -> Result<Self, Limit> {
        let (floor, stances) = (&board.floor, 4 * board.layout.area());
        let mut zones: Buffer<Bits<W>> = Buffer::zeroed(memory, stances)?;
        for square in board.live {
            let (lone, sides) = (Bits::one(square), &mut zones[4 * square..][..4]);
            for side in 0..4 {
                let beside = floor.step(lone, side);
                let known = sides[..side].iter().copied().find(|zone| zone.meets(beside));
                sides[side] = known.unwrap_or_else(|| floor.flood(beside, floor.squares - lone));
            }
        }

        let goals = board.origin[BACKWARD].len();
        let mut pushes = Buffer::zeroed(memory, stances * goals)?;
        pushes.fill(FAR);
        let mut queue = Vec::new();
        for (column, goal) in board.origin[BACKWARD].into_iter().enumerate() {
            clock.check()?;
            queue.clear();
            queue.extend(4 * goal..4 * goal + 4);
            queue.iter().for_each(|stance| pushes[stance * goals + column] = 0);
            let mut head = 0;
            while let Some(&stance) = queue.get(head) {
                head += 1;
                let (square, side) = (stance / 4, stance % 4);
                if !board.allowed[BACKWARD][side].has(square) {
                    continue;
                }
                let from = 4 * floor.ahead(square, side, 1);
                for earlier in
                    (from..from + 4).filter(|&earlier| zones[earlier] == zones[from + side])
                {
                    if pushes[earlier * goals + column] == FAR {
                        pushes[earlier * goals + column] = pushes[stance * goals + column] + 1;
                        queue.push(earlier);
                    }
                }
            }
        }
        Ok(Self { goals, zones, pushes })
    }

    /// The stance of a box on `square`. Sides that connect give the same one.
    #[inline]
    pub fn stance(&self, square: usize, player: usize) -> usize {
        let sides = &self.zones[4 * square..][..4];
        4 * square + sides.iter().position(|zone| zone.has(player)).unwrap_or(0)
    }

    /// The pushes to each goal.
    #[inline]
    pub fn row(&self, stance: usize) -> &[u16] {
        &self.pushes[stance * self.goals..][..self.goals]
    }

    /// The least that pushes to a goal and its price add up to.
    #[inline]
    pub fn height(&self, stance: usize, prices: &[i32]) -> i32 {
        let total = |(&pushes, &price): (&u16, &i32)| i32::from(pushes) + price;
        self.row(stance).iter().zip(prices).map(total).min().unwrap_or(0)
    }

    /// What `push` adds to the bound that `prices` give, itself included.
    #[inline]
    pub fn waste(&self, board: &Board<W>, push: Shove, prices: &[i32]) -> u32 {
        let height = |square: usize| self.height(4 * square + (push.direction() ^ 1), prices);
        (1 + height(board.floor.target(push)) - height(push.from())).max(0) as u32
    }
}

/// The min-cost matching of one position after another. It repairs only what has changed.
pub(in crate::search) struct Assignment {
    matching: Matching,
    colours: Vec<i32>,
}

impl Assignment {
    pub fn new<const W: usize>(board: &Board<W>) -> Self {
        // With prices that start as checkerboard colours, every waste is even.
        let stride = board.layout.stride;
        let colour = |goal: usize| ((goal / stride + goal % stride) % 2) as i32;
        let mut this = Self {
            matching: Matching::default(),
            colours: board.targets(FORWARD).into_iter().map(colour).collect(),
        };
        this.reset();
        this
    }

    fn reset(&mut self) {
        self.matching.clear(self.colours.len());
        self.matching.prices.copy_from_slice(&self.colours);
    }

    /// The prices that prove the last bound.
    pub fn prices(&self) -> &[i32] {
        &self.matching.prices
    }

    /// A lower bound on the pushes that a position needs, or `None` if it has no matching.
    /// Adds the rows it had to assign to `work`.
    #[inline]
    pub fn bound<const W: usize>(
        &mut self,
        distances: &Distances<W>,
        boxes: Bits<W>,
        player: usize,
        work: &mut u64,
    ) -> Option<u32> {
        // Prices only rise. They must stay far below a distance that cannot be gone.
        if self.matching.prices.iter().any(|&price| price > i32::from(FAR / 2)) {
            self.reset();
        }
        let mut unmatched = boxes;
        self.matching.keep(|stance| {
            let same = boxes.has(stance / 4) && distances.stance(stance / 4, player) == stance;
            unmatched -= Bits::one(stance / 4).only_if(same);
            same
        });
        for square in unmatched {
            *work += 1;
            if !self
                .matching
                .assign(distances.stance(square, player), |stance| distances.row(stance))
            {
                return None;
            }
        }
        Some(self.matching.total(|stance| distances.row(stance)))
    }
}

/// What each push wastes against the matching of the start, whose prices hold for ever.
pub(in crate::search) struct Waste<const W: usize> {
    /// The matching of the start. A solution has this many pushes plus at least its waste.
    pub least: u32,
    /// By [`Shove::index`].
    pub by_push: Vec<u16>,
    /// By stance. Between two stances, pushes that waste nothing number the difference.
    pub heights: Vec<i32>,
    /// As [`Board::allowed`], the shoves that waste nothing.
    pub tight: [[Bits<W>; 4]; 2],
}

impl<const W: usize> Waste<W> {
    /// `None` if the start has no matching.
    pub fn new(board: &Board<W>, distances: &Distances<W>) -> Option<Self> {
        let mut assignment = Assignment::new(board);
        let least = assignment.bound(distances, board.origin[FORWARD], board.player, &mut 0)?;
        let prices = assignment.prices();
        let heights =
            (0..4 * board.layout.area()).map(|stance| distances.height(stance, prices)).collect();
        let (mut by_push, mut tight) = (vec![0; Board::<W>::SHOVES], [[Bits::EMPTY; 4]; 2]);
        for push in shoves(board.allowed[FORWARD]) {
            let waste = distances.waste(board, push, prices);
            by_push[push.index()] = waste.min(254) as u16;
            if waste == 0 {
                tight[FORWARD][push.direction()] |= Bits::one(push.from());
                tight[BACKWARD][push.direction() ^ 1] |= Bits::one(board.floor.target(push));
            }
        }
        Some(Self { least, by_push, heights, tight })
    }
}
