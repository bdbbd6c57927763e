//! A level as bitboards, and the moves that can be made on it in either direction of time.

use bytemuck::{Pod, Zeroable};

use super::{bits::Bits, layout::Layout};
use crate::{Level, Solution};

/// The search from the start, which pushes. An index into every per-way array.
pub(super) const FORWARD: usize = 0;
/// The search from the solved position, which pulls.
pub(super) const BACKWARD: usize = 1;

/// One box going one square: a push forward, a pull backward. The square it leaves, times four,
/// plus its direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Shove(u16);

impl Shove {
    #[inline]
    pub fn new(from: usize, direction: usize) -> Self {
        Self((from * 4 + direction) as u16)
    }

    #[inline]
    pub fn from_index(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline]
    pub fn from(self) -> usize {
        self.index() / 4
    }

    #[inline]
    pub fn direction(self) -> usize {
        self.index() % 4
    }

    /// Below [`Board::SHOVES`].
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The shape of the floor: all that walking needs. Inner loops keep a copy in registers.
#[derive(Clone, Copy)]
pub(super) struct Floor<const W: usize> {
    pub squares: Bits<W>,
    /// Floor squares whose next square in the line is floor too.
    joined: Bits<W>,
    pub stride: usize,
}

impl<const W: usize> Floor<W> {
    /// Moves a set by one square. Squares wrap round the ends of lines, so the caller masks.
    #[inline]
    pub fn shift(&self, set: Bits<W>, direction: usize) -> Bits<W> {
        match direction {
            0 => set.lowered(self.stride),
            1 => set.raised(self.stride),
            2 => set.lowered(1),
            _ => set.raised(1),
        }
    }

    /// The floor squares one step from floor squares `set` in `direction`.
    #[inline]
    pub fn step(&self, set: Bits<W>, direction: usize) -> Bits<W> {
        match direction {
            0 | 1 => self.shift(set, direction) & self.squares,
            2 => set.lowered(1) & self.joined,
            _ => (set & self.joined).raised(1),
        }
    }

    /// The floor squares one step from `set` in any direction.
    #[inline]
    pub fn around(&self, set: Bits<W>) -> Bits<W> {
        (self.shift(set, 0) | self.shift(set, 1)) & self.squares
            | self.step(set, 2)
            | self.step(set, 3)
    }

    /// The floor squares at most `steps` from `set`.
    #[inline]
    pub fn within_steps(&self, set: Bits<W>, steps: usize) -> Bits<W> {
        (0..steps).fold(set, |near, _| near | self.around(near))
    }

    /// `seeds`, and all that they can walk to within `free`.
    #[inline]
    pub fn flood(&self, seeds: Bits<W>, free: Bits<W>) -> Bits<W> {
        self.flood_until(seeds, free, |_| false)
    }

    /// As [`Self::flood`], but it may stop as soon as it has `enough`.
    ///
    /// It fills one word at a time, and goes on to a neighbouring word only if it spills over.
    #[inline(always)]
    pub fn flood_until(
        &self,
        seeds: Bits<W>,
        free: Bits<W>,
        enough: impl Fn(Bits<W>) -> bool,
    ) -> Bits<W> {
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
    pub fn reach(&self, square: usize, boxes: Bits<W>) -> Bits<W> {
        self.flood(Bits::one(square), self.squares - boxes)
    }

    /// The squares on which a box would part its `free` neighbours, but for a long way round.
    #[inline(always)]
    pub fn bottlenecks(&self, free: Bits<W>) -> Bits<W> {
        let open = [self.step(free, 1), self.step(free, 0), self.step(free, 3), self.step(free, 2)];
        let (mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY);
        // Going round a square, count the runs of free neighbours by where they begin.
        for (previous, side) in [(0, 2), (2, 1), (1, 3), (3, 0)] {
            let begins = open[side] - (open[previous] & self.shift(open[side], previous ^ 1));
            twice |= once & begins;
            once |= begins;
        }
        twice & free
    }

    /// The steps of the shortest walk between two squares, or `usize::MAX`.
    pub fn distance(&self, from: usize, to: usize, boxes: Bits<W>) -> usize {
        let wider = |&reach: &Bits<W>| {
            Some(reach | (self.around(reach) - boxes)).filter(|&wider| wider != reach)
        };
        std::iter::successors(Some(Bits::one(from)), wider)
            .position(|reach| reach.has(to))
            .unwrap_or(usize::MAX)
    }

    /// The square `steps` from `square` in `direction`, which the caller knows to be floor.
    #[inline]
    pub fn ahead(&self, square: usize, direction: usize, steps: isize) -> usize {
        let size = if direction < 2 { self.stride as isize } else { 1 };
        square.wrapping_add_signed(steps * size * (2 * (direction as isize & 1) - 1))
    }

    #[inline]
    pub fn target(&self, shove: Shove) -> usize {
        self.ahead(shove.from(), shove.direction(), 1)
    }

    /// Where the player stands to make `shove`.
    #[inline]
    pub fn before(&self, way: usize, shove: Shove) -> usize {
        self.ahead(shove.from(), shove.direction(), if way == FORWARD { -1 } else { 1 })
    }

    /// Where the player stands once `shove` is made.
    #[inline]
    pub fn after(&self, way: usize, shove: Shove) -> usize {
        self.ahead(shove.from(), shove.direction(), if way == FORWARD { 0 } else { 2 })
    }

    /// Makes `shove`, or takes it back.
    #[inline]
    pub fn toggle(&self, boxes: Bits<W>, shove: Shove) -> Bits<W> {
        boxes ^ Bits::one(shove.from()) ^ Bits::one(self.target(shove))
    }

    /// The shove of the other way that undoes `shove`.
    pub fn reverse(&self, shove: Shove) -> Shove {
        Shove::new(self.target(shove), shove.direction() ^ 1)
    }

    /// The boxes among `allowed` that a player on any of `squares` can shove in `direction`.
    #[inline]
    pub fn movable(
        &self,
        way: usize,
        direction: usize,
        allowed: Bits<W>,
        boxes: Bits<W>,
        squares: Bits<W>,
    ) -> Bits<W> {
        let back = direction ^ 1;
        if way == FORWARD {
            (self.shift(squares, direction) & boxes & allowed) - self.shift(boxes, back)
        } else {
            self.shift(squares - self.shift(boxes, back), back) & boxes & allowed
        }
    }
}

/// A level of up to `64 * W` squares.
#[derive(Clone)]
pub(super) struct Board<const W: usize> {
    pub layout: Layout,
    pub floor: Floor<W>,
    pub player: usize,
    /// Where each way sets out from: the boxes, and the goals.
    pub origin: [Bits<W>; 2],
    /// Squares that a lone box can reach from a box's start and leave for a goal.
    pub live: Bits<W>,
    /// By way and direction, the squares from which a box may go.
    pub allowed: [[Bits<W>; 4]; 2],
}

impl<const W: usize> Board<W> {
    /// The size of a table with an entry for each shove.
    pub const SHOVES: usize = 4 * 64 * W;

    /// Lays out `level`, with every floor square still counted as live.
    pub fn new(level: &Level, layout: Layout) -> Self {
        let [mut squares, mut inner, mut boxes, mut goals] = [Bits::EMPTY; 4];
        layout.for_each(level, |square, place, tile| {
            let bit = Bits::one(square).only_if(tile.is_inside());
            squares |= bit;
            inner |= bit.only_if(place > 0);
            boxes |= bit.only_if(tile.has_box());
            goals |= bit.only_if(tile.is_goal());
        });
        let floor = Floor { squares, joined: squares & inner.lowered(1), stride: layout.stride };
        let player = layout.square(level.player());
        let allowed = [[Bits::EMPTY; 4]; 2];
        let mut board =
            Self { layout, floor, player, origin: [boxes, goals], live: squares, allowed };
        board.allow(
            [0, 1, 2, 3].map(|direction| {
                floor.step(squares, direction) & floor.step(squares, direction ^ 1)
            }),
        );
        board
    }

    /// Where `way` has to bring the boxes.
    #[inline]
    pub fn targets(&self, way: usize) -> Bits<W> {
        self.origin[way ^ 1]
    }

    /// Allows just these pushes, by direction, and the pulls that undo them.
    #[inline]
    pub fn allow(&mut self, pushes: [Bits<W>; 4]) {
        self.allowed = [
            pushes,
            [0, 1, 2, 3].map(|direction| self.floor.shift(pushes[direction ^ 1], direction ^ 1)),
        ];
    }

    /// The same board as lone boxes see it when `walls` are in the way.
    #[inline]
    pub fn with_walls(&self, walls: Bits<W>) -> Self {
        let (mut walled, floor) = (self.clone(), &self.floor);
        walled.allow([0, 1, 2, 3].map(|direction| {
            let line = walls | floor.shift(walls, direction) | floor.shift(walls, direction ^ 1);
            self.allowed[FORWARD][direction] - line
        }));
        walled
    }

    /// Where one shove can take lone boxes on `set`, wherever the player is.
    #[inline]
    pub fn shoved(&self, way: usize, set: Bits<W>) -> Bits<W> {
        let one = |direction| self.floor.shift(set & self.allowed[way][direction], direction);
        one(0) | one(1) | one(2) | one(3)
    }

    /// `origins`, then the squares that lone boxes need one shove to reach from them, then two,
    /// and so on.
    #[inline]
    pub fn rings(&self, way: usize, origins: Bits<W>) -> impl Iterator<Item = Bits<W>> {
        let (mut ring, mut seen) = (origins, origins);
        std::iter::from_fn(move || {
            let next = self.shoved(way, ring) - seen;
            seen |= next;
            Some(std::mem::replace(&mut ring, next)).filter(|ring| ring.any())
        })
    }

    /// `set`, and all that any number of shoves can take lone boxes to.
    #[inline]
    pub fn closure(&self, way: usize, mut set: Bits<W>) -> Bits<W> {
        loop {
            let more = self.shoved(way, set) - set;
            if more.is_empty() {
                return set;
            }
            set |= more;
        }
    }

    /// By direction, the boxes that a player on any of `squares` can shove.
    #[inline]
    pub fn movable(&self, way: usize, boxes: Bits<W>, squares: Bits<W>) -> [Bits<W>; 4] {
        let (floor, allowed) = (&self.floor, &self.allowed[way]);
        [
            floor.movable(way, 0, allowed[0], boxes, squares),
            floor.movable(way, 1, allowed[1], boxes, squares),
            floor.movable(way, 2, allowed[2], boxes, squares),
            floor.movable(way, 3, allowed[3], boxes, squares),
        ]
    }

    /// The pushes of a `solution`.
    pub fn pushes(&self, solution: &Solution) -> Vec<Shove> {
        let (mut player, mut pushes) = (self.player, Vec::new());
        for step in solution.steps() {
            let direction =
                (0..4).find(|&it| self.layout.direction(it) == step.direction).unwrap_or(0);
            player = self.floor.ahead(player, direction, 1);
            pushes.extend(step.push.then(|| Shove::new(player, direction)));
        }
        pushes
    }

    /// The directions of a solution that makes `pushes` with the shortest walks between them.
    /// A push that the player cannot get to gets no walk, and so fails the replay.
    pub fn steps(&self, pushes: &[Shove]) -> Vec<crate::Direction> {
        let floor = &self.floor;
        let (mut boxes, mut player) = (self.origin[FORWARD], self.player);
        let (mut steps, mut rings) = (Vec::with_capacity(4 * pushes.len()), Vec::with_capacity(32));
        for &push in pushes {
            let mut ring = Bits::one(floor.before(FORWARD, push));
            let mut unseen = floor.squares - boxes - ring;
            while ring.any() && !ring.has(player) {
                rings.push(ring);
                ring = floor.around(ring) & unseen;
                unseen -= ring;
            }
            let mut at = Bits::one(player);
            for ring in rings.drain(..).rev() {
                let next = [0, 1, 2, 3].map(|direction| floor.step(at, direction) & ring);
                let direction = (1..4).fold(0, |found, d| if next[d].any() { d } else { found });
                at = next[direction];
                steps.push(self.layout.direction(direction));
            }
            steps.push(self.layout.direction(push.direction()));
            (boxes, player) = (floor.toggle(boxes, push), push.from());
        }
        steps
    }
}

/// The shoves in sets of boxes by direction.
#[inline]
pub(super) fn shoves<const W: usize>(movable: [Bits<W>; 4]) -> impl Iterator<Item = Shove> {
    let mut direction = 0;
    let mut squares = movable[0].into_iter();
    std::iter::from_fn(
        #[inline(always)]
        move || loop {
            if let Some(from) = squares.next() {
                return Some(Shove::new(from, direction));
            }
            direction += 1;
            squares = movable.get(direction)?.into_iter();
        },
    )
}
