//! A solution that can be rewritten in part, and says what that gains.
//!
//! Each push keeps the squares of the walk before it. A draft that repeats the push elsewhere in the
//! order needs a new walk only if the player comes from another square, or a box is now in the way.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::search::{
    board::{Bitboard, Board, Floor, Forward, Push, Square},
    engine::Costs,
    options::Objective,
    outcome::Limit,
    proof::Context,
    store::{Buffer, Memory},
};

/// A push, and the shortest walk to it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Stride<const W: usize> {
    pub push: Push,
    /// Where the walk begins, its steps, and the squares that it enters.
    pub player: Square,
    pub steps: u16,
    pub trace: Bitboard<W>,
    /// The boxes before the push.
    pub boxes: Bitboard<W>,
}

/// Other pushes for the solution, from its push `start` on. Only the newest copy of a draft, or one
/// that it was copied from, may go on.
#[derive(Clone, Copy)]
pub struct Draft<const W: usize> {
    start: usize,
    len: usize,
    pub boxes: Bitboard<W>,
    pub player: Square,
    /// What the pushes that it has repeated or dropped used to cost, less what its own cost.
    pub gain: i64,
}

pub struct Line<const W: usize> {
    pub floor: Floor<W>,
    pub strides: Buffer<Stride<W>>,
    /// What a walked step and a push cost.
    pub walk: i64,
    pub push: i64,
    drafted: Vec<Push>,
    /// Steps of a flood, and the like, that are not yet on the meter.
    pub work: u64,
}

impl<const W: usize> Line<W> {
    pub fn new(board: &Board<W>, pushes: &[Push], memory: &Memory) -> Result<Self, Limit> {
        let (floor, strides, drafted) = (board.floor, Buffer::new(memory), pushes.to_vec());
        let mut this = Self { floor, strides, walk: 1, push: 1, drafted, work: 0 };
        this.rewrite(0..0, board.origin[Forward], board.player).map(|()| this)
    }

    /// From now on the line counts by `costs`.
    pub fn count(&mut self, costs: Costs) {
        // Even where walking is free, less of it brings each box's pushes together.
        let costs = if costs.by_regions() { Costs::of(Objective::PushesMoves) } else { costs };
        (self.walk, self.push) = (costs.walk as i64, costs.push as i64);
    }

    pub fn pushes(&self) -> Vec<Push> {
        self.strides.iter().map(|it| it.push).collect()
    }

    pub fn moves(&self) -> usize {
        self.strides.iter().map(|it| 1 + usize::from(it.steps)).sum()
    }

    /// Where the player makes push `at`, if there is one.
    #[inline]
    pub fn stand(&self, at: usize) -> Option<Square> {
        self.strides.get(at).map(|it| self.floor.before(Forward, it.push))
    }

    /// What the walk to push `at` costs, if there is one.
    #[inline]
    pub fn walk_to(&self, at: usize) -> i64 {
        self.strides.get(at).map_or(0, |it| i64::from(it.steps) * self.walk)
    }

    /// Whether push `at` moves the box that the one before has moved.
    #[inline]
    pub fn goes_on(&self, at: usize) -> bool {
        at > 0 && self.floor.target(self.strides[at - 1].push) == { self.strides[at].push }.from()
    }

    /// The pushes from `start` on that move one box.
    pub fn run(&self, start: usize) -> Range<usize> {
        let end = (start + 1..self.strides.len()).find(|&at| !self.goes_on(at));
        start..end.unwrap_or(self.strides.len())
    }

    /// Puts its work on the meter.
    pub fn settle(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let per_node = 100 / (W as u64 + 12);
        let nodes = self.work / per_node;
        self.work %= per_node;
        cx.spend(nodes)
    }

    pub fn draft(&self, start: usize) -> Draft<W> {
        let Stride { boxes, player, .. } = self.strides[start];
        Draft { start, len: 0, boxes, player, gain: 0 }
    }

    /// What the pushes of `range` cost, with the walks to them.
    pub fn cost(&self, range: Range<usize>) -> i64 {
        range.map(|at| self.walk_to(at) + self.push).sum()
    }

    /// The cost of the shortest walk between two squares, unless it is `limit` or more.
    pub fn find_walk(
        &mut self,
        from: Square,
        to: Square,
        boxes: Bitboard<W>,
        limit: i64,
    ) -> Option<i64> {
        let (floor, mut cost) = (self.floor, 0);
        for ring in floor.rings(Bitboard::one(to) - boxes, boxes) {
            if cost >= limit || ring.has(from) {
                return Some(cost).filter(|_| cost < limit);
            }
            (cost, self.work) = (cost + self.walk, self.work + 1);
        }
        None
    }

    /// Adds a legal push to `draft`, without its cost.
    #[inline]
    pub fn append(&mut self, draft: &mut Draft<W>, push: Push) {
        self.drafted.truncate(draft.len);
        self.drafted.push(push);
        (draft.boxes, draft.player) = (self.floor.toggle(draft.boxes, push), push.from());
        draft.len += 1;
    }

    /// Repeats push `at` in `draft`. Fails if it is illegal there, or if `hope` of further gains
    /// would not make up for the loss.
    #[inline]
    pub fn repeat(&mut self, draft: &mut Draft<W>, at: usize, hope: i64) -> Option<()> {
        let (stride, boxes) = (&self.strides[at], draft.boxes);
        let push = stride.push;
        self.work += 1;
        if !boxes.has(push.from()) || boxes.has(self.floor.target(push)) {
            return None;
        }
        if draft.player != { stride.player } || boxes.meets(stride.trace) {
            let (gain, stand) = (draft.gain + self.walk_to(at), self.floor.before(Forward, push));
            draft.gain = gain - self.find_walk(draft.player, stand, boxes, gain + hope)?;
        }
        self.append(draft, push);
        Some(())
    }

    /// Puts `pushes` in place of those of `range`. They must leave the same boxes, and end with the same
    /// push unless they end the solution.
    pub fn replace(&mut self, range: Range<usize>, pushes: Vec<Push>) -> Result<(), Limit> {
        let Stride { boxes, player, .. } = self.strides[range.start];
        self.drafted = pushes;
        self.rewrite(range, boxes, player)
    }

    /// Takes `draft` in place of the pushes before `end`, if it gains. It must lead to the same boxes.
    pub fn adopt(&mut self, mut draft: Draft<W>, end: usize) -> Result<bool, Limit> {
        let is_last = end == self.strides.len();
        if !is_last && self.repeat(&mut draft, end, 0).is_none() || draft.gain <= 0 {
            return Ok(false);
        }
        // A level that starts solved has come here only if it needs a push.
        if is_last && draft.start + draft.len == 0 {
            return Ok(false);
        }
        self.drafted.truncate(draft.len);
        let Stride { boxes, player, .. } = self.strides[draft.start];
        self.rewrite(draft.start..end + usize::from(!is_last), boxes, player).map(|()| true)
    }

    /// Puts the drafted pushes in place of `range`, before which the position is as given.
    fn rewrite(
        &mut self,
        range: Range<usize>,
        mut boxes: Bitboard<W>,
        mut player: Square,
    ) -> Result<(), Limit> {
        let Self { floor, strides, drafted, work, .. } = self;
        let (old, end) = (strides.len(), range.start + drafted.len());
        if end != range.end {
            strides.with_room(drafted.len())?.copy_within(range.end..old, end);
            strides.set_len(end + old - range.end);
            *work += (old - range.end) as u64;
        }
        let mut rings = Vec::new();
        for (stride, &push) in strides[range.start..].iter_mut().zip(&*drafted) {
            let (mut steps, mut trace) = (0, Bitboard::EMPTY);
            floor.walk(player, floor.before(Forward, push), boxes, &mut rings, |_, square| {
                (steps, trace) = (steps + 1, trace | square)
            });
            *stride = Stride { push, player, steps, trace, boxes };
            (boxes, player) = (floor.toggle(boxes, push), push.from());
            *work += 2 + 3 * u64::from(steps);
        }
        Ok(())
    }
}
