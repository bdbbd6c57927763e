//! The floor: walking, and the geometry of a push.

use super::{
    Bitboard, Cpu,
    Direction::{self, Down, Left, Right, Up},
    Push, Pushes,
    Side::{self, Forward},
    Square, by_direction, union,
};

// A flood keeps a bit for each word that is waiting.
const _: () = assert!(super::MOST_WORDS <= u32::BITS as usize);

/// The shape of the floor: all that walking needs. Inner loops keep a copy in registers.
#[derive(Clone, Copy)]
pub struct Floor<const W: usize> {
    pub squares: Bitboard<W>,
    /// Floor squares whose next square in the line is floor too.
    joined: Bitboard<W>,
    pub stride: usize,
    pub cpu: Cpu,
}

impl<const W: usize> Floor<W> {
    /// `inner` has the squares that are not the first of their line.
    pub(super) fn new(squares: Bitboard<W>, inner: Bitboard<W>, stride: usize, cpu: Cpu) -> Self {
        Self { squares, joined: squares & inner.lowered(1), stride, cpu }
    }

    /// The pushes that the walls alone allow.
    #[inline]
    pub fn possible_pushes(&self) -> Pushes<W> {
        by_direction(|it| self.step(self.squares, it) & self.step(self.squares, it.opposite()))
    }

    /// Moves a set by one square. Squares wrap round the ends of lines, so the caller masks.
    #[inline(always)]
    pub fn shift(&self, set: Bitboard<W>, direction: Direction) -> Bitboard<W> {
        match direction {
            Up => set.lowered(self.stride),
            Down => set.raised(self.stride),
            Left => set.lowered(1),
            Right => set.raised(1),
        }
    }

    /// The floor squares one step from floor squares `set` in `direction`.
    #[inline(always)]
    pub fn step(&self, set: Bitboard<W>, direction: Direction) -> Bitboard<W> {
        match direction {
            Up | Down => self.shift(set, direction) & self.squares,
            Left => set.lowered(1) & self.joined,
            Right => (set & self.joined).raised(1),
        }
    }

    /// The floor squares one step from `set` in any direction.
    #[inline(always)]
    pub fn around(&self, set: Bitboard<W>) -> Bitboard<W> {
        (self.shift(set, Up) | self.shift(set, Down)) & self.squares
            | self.step(set, Left)
            | self.step(set, Right)
    }

    /// The floor squares at most `steps` from `set`.
    #[inline]
    pub fn within_steps(&self, set: Bitboard<W>, steps: usize) -> Bitboard<W> {
        (0..steps).fold(set, |near, _| near | self.around(near))
    }

    /// `seeds`, and all that they can walk to within `free`.
    #[inline]
    pub fn flood(&self, seeds: Bitboard<W>, free: Bitboard<W>) -> Bitboard<W> {
        self.flood_until(seeds, free, |_| false)
    }

    /// As [`Self::flood`], but it may stop as soon as it has `enough`.
    ///
    /// It fills one word at a time, and goes on to a neighbouring word only if it spills over.
    #[inline(always)]
    pub fn flood_until(
        &self,
        seeds: Bitboard<W>,
        free: Bitboard<W>,
        enough: impl Fn(Bitboard<W>) -> bool,
    ) -> Bitboard<W> {
        let (mut reach, free, stride) = (seeds, free & self.squares, self.stride);
        let (free, joined) = (free.words(), self.joined.words());
        let mut waiting =
            (0..W).fold(0_u32, |set, at| set | u32::from(seeds.words()[at] != 0) << at);
        while waiting != 0 {
            let at = waiting.trailing_zeros() as usize % W;
            waiting &= waiting - 1;
            let words = reach.words_mut();
            let (mut word, open) = (words[at], free[at]);
            let (from_next, from_previous) = (open & joined[at], open & joined[at] << 1);
            loop {
                let before = word;
                word |= (word << stride | word >> stride) & open | word >> 1 & from_next;
                // The carry of an addition runs along a line to the first obstacle.
                let begun = word << 1 & from_previous;
                word |= (from_previous.wrapping_add(begun) ^ from_previous | begun) & from_previous;
                word |= (word << stride | word >> stride) & open | word >> 1 & from_next;
                if word == before {
                    break;
                }
            }
            words[at] = word;
            if W == 1 {
                break;
            }
            let (next, previous) = ((at + 1).min(W - 1), at.saturating_sub(1));
            let up = (word >> (64 - stride) | (word & joined[at]) >> 63) & free[next];
            let down = (word << (64 - stride) | word << 63 & joined[previous]) & free[previous];
            for (beside, spill) in [(next, up), (previous, down)] {
                let new = if beside == at { 0 } else { spill & !words[beside] };
                words[beside] |= new;
                waiting |= u32::from(new != 0) << beside;
            }
            if enough(reach) {
                break;
            }
        }
        reach
    }

    /// Where a player on `square` can walk among `boxes`.
    #[inline]
    pub fn reach(&self, square: Square, boxes: Bitboard<W>) -> Bitboard<W> {
        self.flood(Bitboard::one(square), self.squares - boxes)
    }

    /// The squares on which a box would part its `free` neighbours, but for a long way round:
    /// corridors, their bends, and doorways.
    #[inline(always)]
    pub fn bottlenecks(&self, free: Bitboard<W>) -> Bitboard<W> {
        let open = by_direction(|towards| self.step(free, towards.opposite()));
        let (mut once, mut twice) = (Bitboard::EMPTY, Bitboard::EMPTY);
        // Going round a square, count the runs of free neighbours by where they begin.
        for (previous, next) in [(Up, Left), (Left, Down), (Down, Right), (Right, Up)] {
            let begins =
                open[next] - (open[previous] & self.shift(open[next], previous.opposite()));
            twice |= once & begins;
            once |= begins;
        }
        twice & free
    }

    /// `set`, then the squares that a walk among `boxes` takes one step to reach from it, then two,
    /// and so on.
    #[inline(always)]
    pub fn rings(&self, set: Bitboard<W>, boxes: Bitboard<W>) -> impl Iterator<Item = Bitboard<W>> {
        let (mut ring, mut unseen) = (set, self.squares - boxes);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                unseen -= ring;
                let next = self.around(ring) & unseen;
                Some(std::mem::replace(&mut ring, next)).filter(|ring| ring.any())
            },
        )
    }

    /// The steps of the shortest walk between two squares, or `usize::MAX`.
    pub fn distance(&self, from: Square, to: Square, boxes: Bitboard<W>) -> usize {
        self.rings(Bitboard::one(from), boxes).position(|ring| ring.has(to)).unwrap_or(usize::MAX)
    }

    /// Calls `visit` with the direction of each step of a shortest walk, and the square that it enters.
    /// It makes no call if there is no walk. `rings` is room for its work.
    #[inline]
    pub fn walk(
        &self,
        from: Square,
        to: Square,
        boxes: Bitboard<W>,
        rings: &mut Vec<Bitboard<W>>,
        mut visit: impl FnMut(Direction, Bitboard<W>),
    ) {
        rings.clear();
        for ring in self.rings(Bitboard::one(to), boxes) {
            if !ring.has(from) {
                rings.push(ring);
                continue;
            }
            let mut at = Bitboard::one(from);
            for &ring in rings.iter().rev() {
                let next = by_direction(|direction| self.step(at, direction) & ring);
                let direction = [Down, Left, Right]
                    .into_iter()
                    .fold(Up, |found, it| if next[it].any() { it } else { found });
                at = next[direction];
                visit(direction, at);
            }
            return;
        }
    }

    /// `set`, and all that it can walk to without entering `taken`, if a step in each direction
    /// may enter only the squares that `open` has for it.
    #[inline(always)]
    pub fn descend(
        &self,
        mut set: Bitboard<W>,
        open: &[Bitboard<W>; 4],
        taken: Bitboard<W>,
    ) -> Bitboard<W> {
        loop {
            let entered = union(by_direction(
                #[inline(always)]
                |it| self.shift(set, it) & open[it],
            ));
            if (entered - taken).within(set) {
                return set;
            }
            set |= entered - taken;
        }
    }

    /// The square `steps` from `square` in `direction`, which the caller knows to be floor.
    #[inline]
    pub fn ahead(&self, square: Square, direction: Direction, steps: isize) -> Square {
        let size = if direction.is_vertical() { self.stride as isize } else { 1 };
        let sign = 2 * (direction as isize & 1) - 1;
        Square::new(square.index().wrapping_add_signed(steps * size * sign))
    }

    #[inline]
    pub fn target(&self, push: Push) -> Square {
        self.ahead(push.from(), push.direction(), 1)
    }

    /// Where the player stands to make `push`.
    #[inline]
    pub fn before(&self, side: Side, push: Push) -> Square {
        self.ahead(push.from(), push.direction(), if side == Forward { -1 } else { 1 })
    }

    /// Where the player stands once `push` is made.
    #[inline]
    pub fn after(&self, side: Side, push: Push) -> Square {
        self.ahead(push.from(), push.direction(), if side == Forward { 0 } else { 2 })
    }

    /// Makes `push`, or takes it back.
    #[inline]
    pub fn toggle(&self, boxes: Bitboard<W>, push: Push) -> Bitboard<W> {
        boxes ^ Bitboard::one(push.from()) ^ Bitboard::one(self.target(push))
    }

    /// The push of the other side that undoes `push`.
    pub fn reverse(&self, push: Push) -> Push {
        Push::new(self.target(push), push.direction().opposite())
    }

    /// The pushes of the other side that undo `pushes`.
    #[inline]
    pub fn reversed(&self, pushes: Pushes<W>) -> Pushes<W> {
        by_direction(|it| self.shift(pushes[it.opposite()], it.opposite()))
    }

    /// Those of the `allowed` pushes that a player on any of `squares` can make.
    #[inline(always)]
    pub fn movable_among(
        &self,
        side: Side,
        allowed: &Pushes<W>,
        boxes: Bitboard<W>,
        squares: Bitboard<W>,
    ) -> Pushes<W> {
        by_direction(
            #[inline(always)]
            |it| self.movable(side, it, allowed[it], boxes, squares),
        )
    }

    /// The boxes among `allowed` that a player on any of `squares` can push in `direction`.
    #[inline(always)]
    pub fn movable(
        &self,
        side: Side,
        direction: Direction,
        allowed: Bitboard<W>,
        boxes: Bitboard<W>,
        squares: Bitboard<W>,
    ) -> Bitboard<W> {
        let back = direction.opposite();
        if side == Forward {
            (self.shift(squares, direction) & boxes & allowed) - self.shift(boxes, back)
        } else {
            self.shift(squares - self.shift(boxes, back), back) & boxes & allowed
        }
    }
}
