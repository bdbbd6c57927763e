//! The record of pushes from which costs and paths are rebuilt. Walks are not recorded: they
//! are walked again.

use bytemuck::{Pod, Zeroable};

use super::Bidirectional;
use crate::search::{
    board::{Bitboard, Forward, Push, Side, Square, symmetry},
    engine::Facts,
    outcome::Limit,
    store::{Buffer, Memory},
};

/// A push that brought the player to a new square of a node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Entry {
    /// The entry before it for the same node, or 0.
    pub previous: u32,
    pub push: Push,
    /// As [`Side::index`].
    pub side: u16,
}

pub struct Trail {
    /// In order of expansion, from 1.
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
    fn cost(&self, entry: u32) -> u64 {
        self.costs[self.costs.partition_point(|&[first, _]| first <= u64::from(entry)) - 1][1]
    }
}

/// A position that one side has stepped into and the other has expanded.
#[derive(Clone, Copy)]
pub struct Meeting {
    /// The side that stepped.
    pub side: Side,
    pub node: u32,
    pub square: Square,
    /// The step, unless it was walked.
    pub push: Option<Push>,
}

impl<const W: usize> Bidirectional<W> {
    /// The least cost at which `side` has reached `square` of `node`, and the last entry on that
    /// path, or 0. Of equals it takes the earliest, so that following them ends at the root.
    pub fn source(&self, facts: &Facts<W>, side: Side, node: u32, square: Square) -> (u64, u32) {
        let (floor, entries) = (&facts.board.floor, &*self.trail.entries);
        let found = self.table.nodes()[node as usize];
        let own = || {
            let earlier = |&entry: &u32| Some(entries[entry as usize].previous);
            std::iter::successors(Some(found.data.trail), earlier)
                .take_while(|&entry| entry != 0)
                .filter(|&entry| usize::from(entries[entry as usize].side) == side.index())
        };
        let landing = |entry: u32| floor.after(side, entries[entry as usize].push);
        let root = match (node == self.roots[side], side) {
            (false, _) => Bitboard::EMPTY,
            (true, Forward) => facts.starts(),
            (true, _) => return (0, 0),
        };

        let mut wanted = root | own().map(landing).collect();
        let mut best = (u64::MAX, 0);
        let (mut ring, mut unseen, mut walked) =
            (Bitboard::one(square), floor.squares - found.key, 0);
        while ring.any() && wanted.any() {
            if ring.meets(wanted) {
                wanted -= ring;
                if ring.meets(root) {
                    best = best.min((walked, 0));
                }
                for entry in own().filter(|&entry| ring.has(landing(entry))) {
                    best = best.min((self.trail.cost(entry) + walked, entry));
                }
            }
            unseen -= ring;
            (ring, walked) = (floor.around(ring) & unseen, walked + self.costs.walk);
        }
        best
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
        let node = if boxes == facts.board.origin[side] {
            self.roots[side]
        } else {
            self.table.find(least)
        };
        let ((_, entry), image) = symmetry::chosen(&facts.symmetries, which)
            .map(|image| {
                (
                    self.source(
                        facts,
                        side,
                        node,
                        image.map_or(square, |image| image.square(square)),
                    ),
                    image,
                )
            })
            .min_by_key(|&(source, _)| source)?;
        let push = self.trail.entries[entry as usize].push;
        (entry != 0).then(|| image.map_or(push, |image| image.undo(push)))
    }

    /// The pushes of the solution through `meeting`.
    pub fn pushes(&self, facts: &Facts<W>, meeting: Meeting) -> Vec<Push> {
        let (board, floor) = (&facts.board, &facts.board.floor);
        let mut pushes = Vec::with_capacity(32);
        for side in Side::BOTH {
            let mut boxes = self.table.nodes()[meeting.node as usize].key;
            let mut last = match meeting.push.filter(|_| side == meeting.side) {
                // A level that starts solved has two nodes for those boxes.
                None if boxes == board.origin[side] && meeting.node != self.roots[side] => {
                    let entry = self.source(facts, side, meeting.node, meeting.square).1;
                    Some(self.trail.entries[entry as usize].push)
                }
                None => self.last_push(facts, side, boxes, meeting.square),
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
