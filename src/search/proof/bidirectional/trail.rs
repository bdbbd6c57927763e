//! The record of pushes from which costs and paths are rebuilt. Walks are not recorded: they
//! are walked again.

use bytemuck::{Pod, Zeroable};

use super::{
    Bidirectional,
    node::{Marks, Node},
    reduced_costs::ReducedCosts,
    shard::{Shard, place},
};
use crate::search::{
    board::{Backward, Bitboard, Forward, Push, Side, Square, symmetry},
    outcome::Limit,
    proof::Facts,
    store::{Buffer, Memory},
};

/// A push that brought the player to a new square of a node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub struct Entry {
    /// The entry before it for the same node, or 0.
    pub previous: u32,
    /// Twice the push, plus the side.
    pub code: u16,
}

impl Entry {
    #[inline(always)]
    pub fn new(previous: u32, side: Side, push: Push) -> Self {
        Self { previous, code: (2 * push.index() + side.index()) as u16 }
    }

    fn push(self) -> Push {
        Push::from_index(usize::from(self.code / 2))
    }

    fn is_of(self, side: Side) -> bool {
        usize::from(self.code % 2) == side.index()
    }
}

pub struct Trail {
    /// The entries in order of expansion, from 1.
    pub entries: Buffer<Entry>,
    /// The number of an entry, and its cost and that of those after it.
    costs: Buffer<[u64; 2]>,
}

impl Trail {
    pub fn new(memory: &Memory) -> Result<Self, Limit> {
        let mut entries = Buffer::new(memory);
        entries.with_room(1024)?;
        entries.set_len(1);
        Ok(Self { entries, costs: Buffer::new(memory) })
    }

    /// Says what the entries that follow cost.
    #[inline]
    pub fn set_cost(&mut self, cost: u64) -> Result<(), Limit> {
        if self.costs.last().is_none_or(|&[_, last]| last != cost) {
            self.costs.push([self.entries.len() as u64, cost])?;
        }
        Ok(())
    }

    #[inline]
    pub fn cost(&self, entry: u32) -> u64 {
        self.costs[self.costs.partition_point(|&[first, _]| first <= u64::from(entry)) - 1][1]
    }

    /// The entries for `node`, the latest first.
    #[inline]
    pub fn leading_to<const W: usize>(&self, node: &Node<W>) -> impl Iterator<Item = u32> {
        let earlier = |&entry: &u32| Some(self.entries[entry as usize].previous);
        std::iter::successors(Some(node.data.trail), earlier).take_while(|&entry| entry != 0)
    }
}

/// A position that one side has stepped into and the other has expanded.
#[derive(Clone, Copy)]
pub struct Meeting<const W: usize> {
    /// The side that stepped.
    pub side: Side,
    pub boxes: Bitboard<W>,
    pub node: u32,
    pub square: Square,
    /// The step, unless it was walked.
    pub push: Option<Push>,
}

impl<const W: usize> Shard<W> {
    /// Keeps a meeting if it is the best. The side that stepped has paid `cost`.
    pub fn meet(
        &mut self,
        facts: &Facts<W>,
        reduced: &ReducedCosts<W>,
        cost: u64,
        meeting: Meeting<W>,
    ) {
        let Meeting { side, node, square, .. } = meeting;
        let total = cost + self.source(facts, reduced, side.opposite(), node, square).0;
        if self.best.is_none_or(|(best, _)| total < best) {
            self.best = Some((total, meeting));
        }
    }

    /// The least cost at which `side` has reached `square` of `node`, and the last entry on that
    /// path, or 0. Of equals it takes the earliest, so that following them ends at the root.
    fn source(
        &self,
        facts: &Facts<W>,
        reduced: &ReducedCosts<W>,
        side: Side,
        node: u32,
        square: Square,
    ) -> (u64, u32) {
        let (floor, entries) = (&facts.board.floor, &*self.trail.entries);
        let found = &self.table.nodes()[node as usize];
        let own = || self.trail.leading_to(found).filter(|&it| entries[it as usize].is_of(side));
        let landing = |entry: u32| floor.after(side, entries[entry as usize].push());
        let root = match (node == self.roots[side], side) {
            (false, _) => Bitboard::EMPTY,
            (true, Forward) => facts.starts(),
            (true, Backward) => return (reduced.ending(facts, square), 0),
        };

        let mut wanted = root | own().map(landing).collect();
        let mut best = (u64::MAX, 0);
        for (steps, ring) in (0..).zip(floor.rings(Bitboard::one(square), self.boxes(node))) {
            if ring.meets(root) {
                best = best.min((reduced.walk(side, facts.board.player, square, steps), 0));
            }
            if ring.meets(wanted) {
                for entry in own().filter(|&entry| ring.has(landing(entry))) {
                    let walk = reduced.walk(side, landing(entry), square, steps);
                    best = best.min((self.trail.cost(entry) + walk, entry));
                }
                wanted -= ring;
            }
            if wanted.is_empty() {
                break;
            }
        }
        best
    }
}

impl<const W: usize> Bidirectional<W> {
    fn shard(&self, boxes: Bitboard<W>) -> &Shard<W> {
        &self.shards[place(boxes, self.shards.len())]
    }

    /// The last push on the best path of `side` to a position, in whichever image it is filed.
    fn last_push(
        &self,
        facts: &Facts<W>,
        side: Side,
        boxes: Bitboard<W>,
        square: Square,
    ) -> Option<Push> {
        let (least, which) = symmetry::least(&facts.symmetries, boxes);
        let shard = self.shard(least);
        let is_root = boxes == facts.board.origin[side];
        let node = if is_root { shard.roots[side] } else { shard.table.find(Marks::new(least)) };
        let ((_, entry), image) = symmetry::chosen(&facts.symmetries, which)
            .map(|image| {
                let square = image.map_or(square, |image| image.square(square));
                (shard.source(facts, &self.rules.reduced, side, node, square), image)
            })
            .min_by_key(|&(source, _)| source)?;
        let push = shard.trail.entries[entry as usize].push();
        (entry != 0).then(|| image.map_or(push, |image| image.undo(push)))
    }

    /// The pushes of the solution through `meeting`.
    pub fn pushes(&self, facts: &Facts<W>, meeting: Meeting<W>) -> Vec<Push> {
        let (board, floor, shard) = (&facts.board, &facts.board.floor, self.shard(meeting.boxes));
        let mut pushes = Vec::with_capacity(32);
        for side in Side::BOTH {
            let Meeting { mut boxes, node, square, .. } = meeting;
            let mut last = match meeting.push.filter(|_| side == meeting.side) {
                // A level that starts solved has two nodes for those boxes.
                None if boxes == board.origin[side] && node != shard.roots[side] => {
                    let entry = shard.source(facts, &self.rules.reduced, side, node, square).1;
                    Some(shard.trail.entries[entry as usize].push())
                }
                None => self.last_push(facts, side, boxes, square),
                stepped => stepped,
            };
            while let Some(push) = last {
                pushes.push(if side == Forward { push } else { floor.reverse(push) });
                boxes = floor.toggle(boxes, push);
                last = self.last_push(facts, side, boxes, floor.before(side, push));
            }
            if side == Forward {
                pushes.reverse();
            }
        }
        // The path may start from an image of the player. Then an image of it starts nearer.
        let walk = |push: Push| {
            floor.distance(board.player, floor.before(Forward, push), board.origin[Forward])
        };
        if let Some(image) = facts.symmetries.iter().min_by_key(|image| walk(image.push(pushes[0])))
            && walk(image.push(pushes[0])) < walk(pushes[0])
        {
            pushes.iter_mut().for_each(|push| *push = image.push(*push));
        }
        pushes
    }
}
