//! A lower bound that is a sum over the boxes, in the form that a bidirectional search can use.
//!
//! Give each square a height, such that no push lowers a box by more than one. The boxes must
//! then be pushed at least as often as their total height has to fall, and a push can be charged
//! just its reduced cost, which is what it *wastes*: 1 plus the rise. The cheapest solution stays the
//! cheapest, in both directions at once, while pushes towards the goals become free.
//!
//! The prices of a min-cost matching give heights whose fall equals that matching. Those seen
//! from the goals and from the start are averaged, as in bidirectional A* with average potentials.
//! It takes two matchings for the level, and nothing for a position.

use super::hungarian::{FAR, Hungarian};
use crate::search::{
    board::{
        Backward, Bitboard, Board, Forward, Pushes, Side, Square, by_direction, symmetry::Symmetry,
        union,
    },
    meter::Clock,
    outcome::Limit,
};

/// The height of each square.
#[derive(Clone, Copy)]
pub struct Potential<const W: usize> {
    heights: [[i16; 64]; W],
    /// The total height at the start less that at the goals: a lower bound on the pushes.
    pub fall: u64,
}

impl<const W: usize> Potential<W> {
    /// `None` if the boxes cannot each have their own goal.
    pub fn new(board: &Board<W>, clock: &Clock) -> Result<Option<Self>, Limit> {
        Self::without(board, [Bitboard::EMPTY; 4], clock)
    }

    /// A potential that counts all pushes but the `free` ones, which may lower no box.
    pub fn without(
        board: &Board<W>,
        free: Pushes<W>,
        clock: &Clock,
    ) -> Result<Option<Self>, Limit> {
        let lone =
            Lone { board, free: union(free).any().then(|| [free, board.floor.reversed(free)]) };
        let [boxes, goals] = board.origin;
        let size = boxes.len();
        // Lone-box pushes from each box to each goal, and the same transposed.
        let mut distances = vec![FAR; 2 * size * size];
        let (by_box, by_goal) = distances.split_at_mut(size * size);
        for (row, start) in boxes.into_iter().enumerate() {
            let (mut ring, mut seen, mut distance) = (Bitboard::one(start), Bitboard::EMPTY, 0);
            while ring.any() && !goals.within(seen) {
                ring = lone.slide(Forward, ring, seen);
                for goal in ring & goals {
                    let column = goals.rank(goal);
                    (by_box[row * size + column], by_goal[column * size + row]) =
                        (distance, distance);
                }
                seen |= ring;
                (ring, distance) = (board.pushed(Forward, ring) - seen, distance + 1);
            }
        }

        let mut heights = [[0; 64]; W];
        let mut matching = Hungarian::default();
        for (side, costs, sign) in [(Backward, &*by_box, 1), (Forward, &*by_goal, -1)] {
            matching.clear(size);
            for row in 0..size {
                if row % 32 == 31 {
                    clock.check()?;
                }
                if !matching.assign(row, |row| &costs[row * size..][..size]) {
                    return Ok(None);
                }
            }
            lone.spread(side, &matching.prices, |square, distance| {
                heights.as_flattened_mut()[square] += sign * distance;
            });
        }
        for height in heights.as_flattened_mut() {
            *height >>= 1;
        }
        let total = |set: Bitboard<W>| {
            set.into_iter().map(|at| i64::from(heights.as_flattened()[at])).sum::<i64>()
        };
        Ok(Some(Self { heights, fall: (total(boxes) - total(goals)) as u64 }))
    }

    /// Gives the images of a square the same height. Each image of the heights proves the same
    /// fall, and so does their mean.
    pub fn make_symmetric(&mut self, board: &Board<W>, symmetries: &[Symmetry]) {
        let old = self.heights;
        let height = |square: Square| i32::from(old.as_flattened()[square]);
        for square in board.live {
            let sum =
                height(square) + symmetries.iter().map(|it| height(it.square(square))).sum::<i32>();
            self.heights.as_flattened_mut()[square] =
                sum.div_euclid(symmetries.len() as i32 + 1) as i16;
        }
    }

    #[inline]
    pub fn height(&self, square: Square) -> i16 {
        self.heights[square.index() / 64 % W][square.index() % 64]
    }

    /// What a box going between two squares wastes, in pushes.
    #[inline]
    pub fn waste(&self, side: Side, from: Square, to: Square) -> u32 {
        let rise = self.height(to) - self.height(from);
        (if side == Forward { 1 + rise } else { 1 - rise }) as u32
    }
}

/// The moves of lone boxes, of which the `free` ones do not count.
struct Lone<'a, const W: usize> {
    board: &'a Board<W>,
    free: Option<[Pushes<W>; 2]>,
}

impl<const W: usize> Lone<'_, W> {
    /// `ring`, and where free pushes take it outside of `seen`.
    #[inline]
    fn slide(&self, side: Side, mut ring: Bitboard<W>, seen: Bitboard<W>) -> Bitboard<W> {
        while let Some(free) = &self.free {
            let pushed = by_direction(|it| self.board.floor.shift(ring & free[side][it], it));
            if union(pushed).within(ring | seen) {
                break;
            }
            ring |= union(pushed) - seen;
        }
        ring
    }

    /// Visits each square with its least distance from an origin of `side`, plus that origin's price.
    #[inline]
    fn spread(&self, side: Side, prices: &[i32], mut visit: impl FnMut(Square, i16)) {
        let origins = self.board.origin[side];
        let (mut ring, mut seen, mut distance) = (Bitboard::EMPTY, Bitboard::EMPTY, 0);
        while ring.any() || !origins.within(seen) {
            for (origin, &price) in origins.into_iter().zip(prices) {
                ring |= Bitboard::one(origin).only_if(price == distance) - seen;
            }
            ring = self.slide(side, ring, seen);
            for square in ring {
                visit(square, distance as i16);
            }
            seen |= ring;
            (ring, distance) = (self.board.pushed(side, ring) - seen, distance + 1);
        }
    }
}
