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
//!
//! In a corridor or a doorway it matters on which [face](super::distances) of a box the player is. Heights that
//! depend on that take about ten times as long to work out, and no longer to use.

use super::{
    distances::{BoxFace, Distances},
    hungarian::{FAR, Hungarian},
};
use crate::search::{
    board::{
        Backward, Bitboard, Board, Direction, Floor, Forward, Push, Pushes, Side, Square,
        by_direction, symmetry::Symmetry, union,
    },
    meter::Clock,
    outcome::Limit,
    store::Memory,
};

/// A distance counts as no more than this, so that the heights fit. That keeps them a potential.
const FARTHEST: i32 = 8000;

/// The height of each square, by the face that the player is at.
#[derive(Clone, Copy)]
pub struct Potential<const W: usize> {
    heights: [[[i16; 4]; 64]; W],
    /// The total height at the start less the most at the goals: a lower bound on the pushes.
    pub fall: u64,
    /// By the player's last square, how much further the boxes fall.
    endings: [[i32; 64]; W],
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
            let Some(prices) = prices(&mut matching, costs, size, clock)? else { return Ok(None) };
            lone.spread(side, prices, |square, distance| {
                heights.as_flattened_mut()[square] += sign * distance;
            });
        }
        for height in heights.as_flattened_mut() {
            *height >>= 1;
        }
        let total = |set: Bitboard<W>| {
            set.into_iter().map(|at| i64::from(heights.as_flattened()[at])).sum::<i64>()
        };
        let fall = (total(boxes) - total(goals)) as u64;
        Ok(Some(Self {
            heights: heights.map(|word| word.map(|it| [it; 4])),
            fall,
            endings: [[0; 64]; W],
        }))
    }

    /// As [`Self::without`] and [`Self::make_symmetric`], with heights that depend on the face.
    pub fn by_faces(
        board: &Board<W>,
        free: Pushes<W>,
        symmetries: &[Symmetry],
        memory: &Memory,
    ) -> Result<Option<Self>, Limit> {
        let (clock, [boxes, goals], size) = (memory.clock(), board.origin, board.box_count());
        let costs = |push: Push| u32::from(!free[push.direction()].has(push.from()));
        let [ahead, behind] =
            Side::BOTH.map(|side| Distances::new(board, side, &costs, memory, &clock));
        let (ahead, behind) = (ahead?, behind?);
        let by_box = Vec::from_iter(
            boxes.into_iter().flat_map(|it| ahead.row(ahead.box_face(it, board.player))).copied(),
        );
        let by_goal =
            Vec::from_iter((0..size * size).map(|at| by_box[at % size * size + at / size]));
        let [one, other] = &mut <[Hungarian; 2]>::default();
        let (Some(goal_prices), Some(box_prices)) =
            (prices(one, &by_box, size, &clock)?, prices(other, &by_goal, size, &clock)?)
        else {
            return Ok(None);
        };
        let mut this = Self { heights: [[[0; 4]; 64]; W], fall: 0, endings: [[0; 64]; W] };
        board.live.into_iter().for_each(|square| {
            this.heights.as_flattened_mut()[square] = Direction::ALL.map(|face| {
                let height = |it: &Distances<W>, prices| {
                    it.height(BoxFace::new(square, face), prices).min(FARTHEST)
                };
                ((height(&ahead, goal_prices) - height(&behind, box_prices)) >> 1) as i16
            });
        });
        this.make_symmetric(board, symmetries);

        let total = |set: Bitboard<W>, player| -> i32 {
            set.into_iter()
                .map(|it| i32::from(this.height(it, ahead.box_face(it, player).face())))
                .sum()
        };
        let falls = Vec::from_iter(
            board
                .ends()
                .into_iter()
                .map(|end| (end, total(boxes, board.player) - total(goals, end))),
        );
        let mut fall = falls.iter().map(|it| it.1).min().unwrap_or(0);
        if union(free).is_empty() {
            // A search may count on an even waste.
            let colours = (boxes ^ goals).into_iter().map(|it| board.layout.colour(it));
            fall -= (fall + colours.sum::<i32>()) & 1;
        }
        falls.into_iter().for_each(|(end, own)| this.endings.as_flattened_mut()[end] = own - fall);
        Ok(u64::try_from(fall).ok().map(|fall| Self { fall, ..this }))
    }

    /// Gives the images of a square the same heights. Where those do not depend on the face, each image of the
    /// heights proves the same fall, and so does their mean.
    pub fn make_symmetric(&mut self, board: &Board<W>, symmetries: &[Symmetry]) {
        let old = *self;
        let height = |it: Push| i32::from(old.height(it.from(), it.direction()));
        for square in board.live {
            self.heights.as_flattened_mut()[square] = Direction::ALL.map(|face| {
                let own = Push::new(square, face);
                let sum =
                    height(own) + symmetries.iter().map(|it| height(it.push(own))).sum::<i32>();
                sum.div_euclid(symmetries.len() as i32 + 1) as i16
            });
        }
    }

    #[inline]
    pub fn height(&self, square: Square, face: Direction) -> i16 {
        self.heights[square.index() / 64 % W][square.index() % 64][face]
    }

    /// What a push of `side` wastes, in pushes.
    #[inline]
    pub fn waste(&self, floor: &Floor<W>, side: Side, push: Push) -> u32 {
        let face = if side == Forward { push.direction().opposite() } else { push.direction() };
        let rise = self.height(floor.target(push), face) - self.height(push.from(), face);
        (if side == Forward { 1 + rise } else { 1 - rise }) as u32
    }

    /// The pushes that a solution wastes by ending on `square`.
    #[inline]
    pub fn ending(&self, square: Square) -> i32 {
        self.endings[square.index() / 64 % W][square.index() % 64]
    }
}

/// The prices by column that prove the cheapest `matching` of a table of `costs` with `size` rows, if there is any.
#[inline(always)]
fn prices<'a>(
    matching: &'a mut Hungarian,
    costs: &[u16],
    size: usize,
    clock: &Clock,
) -> Result<Option<&'a [i32]>, Limit> {
    matching.clear(size);
    for row in 0..size {
        if row % 32 == 31 {
            clock.check()?;
        }
        if !matching.assign(row, |row| &costs[row * size..][..size]) {
            return Ok(None);
        }
    }
    Ok(Some(&matching.prices))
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
