//! The record of shoves from which costs and paths are rebuilt. Walks are not recorded: they
//! are walked again.

use bytemuck::{Pod, Zeroable};

use super::Wave;
use crate::search::{
    Limit,
    bits::Bits,
    board::{BACKWARD, FORWARD, Shove},
    engine::Facts,
    memory::{Buffer, Memory},
    symmetry,
};

/// A shove that brought the player to a new square of a node.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Entry {
    /// The entry before it for the same node, or 0.
    pub previous: u32,
    pub shove: Shove,
    pub way: u16,
}

pub(super) struct Trail<'a> {
    /// In order of expansion, from 1.
    pub entries: Buffer<'a, Entry>,
    /// The number of an entry, and its cost and that of those after it.
    costs: Buffer<'a, [u64; 2]>,
}

impl<'a> Trail<'a> {
    pub fn new(memory: Memory<'a>) -> Result<Self, Limit> {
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
pub(super) struct Meeting {
    /// The side that stepped.
    pub way: usize,
    pub node: u32,
    pub square: usize,
    /// The step, unless it was walked.
    pub shove: Option<Shove>,
}

impl<const W: usize> Wave<'_, W> {
    /// The least cost at which `way` has reached `square` of `node`, and the last entry on that
    /// path, or 0. Of equals it takes the earliest, so that following them ends at the root.
    pub(super) fn source(
        &self,
        facts: &Facts<W>,
        way: usize,
        node: u32,
        square: usize,
    ) -> (u64, u32) {
        let (floor, entries) = (&facts.board.floor, &*self.trail.entries);
        let found = self.table.nodes()[node as usize];
        let own = || {
            let earlier = |&entry: &u32| Some(entries[entry as usize].previous);
            std::iter::successors(Some(found.data.trail), earlier)
                .take_while(|&entry| entry != 0)
                .filter(|&entry| usize::from(entries[entry as usize].way) == way)
        };
        let landing = |entry: u32| floor.after(way, entries[entry as usize].shove);
        let root = match (node == self.roots[way], way) {
            (false, _) => Bits::EMPTY,
            (true, FORWARD) => facts.starts(),
            (true, _) => return (0, 0),
        };

        let mut wanted = root | own().map(landing).collect();
        let mut best = (u64::MAX, 0);
        let (mut ring, mut unseen, mut walked) =
            (Bits::one(square), floor.squares - found.boxes, 0);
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

    /// The last shove on the best path of `way` to a position, in whichever image it is filed.
    fn last_shove(
        &self,
        facts: &Facts<W>,
        way: usize,
        boxes: Bits<W>,
        square: usize,
    ) -> Option<Shove> {
        let (least, which) = symmetry::least(&facts.turns, boxes);
        let node =
            if boxes == facts.board.origin[way] { self.roots[way] } else { self.table.find(least) };
        let ((_, entry), turn) = symmetry::chosen(&facts.turns, which)
            .map(|turn| {
                (
                    self.source(facts, way, node, turn.map_or(square, |turn| turn.square(square))),
                    turn,
                )
            })
            .min_by_key(|&(source, _)| source)?;
        let shove = self.trail.entries[entry as usize].shove;
        (entry != 0).then(|| turn.map_or(shove, |turn| turn.undo(shove)))
    }

    /// The pushes of the solution through `meeting`.
    pub(super) fn pushes(&self, facts: &Facts<W>, meeting: Meeting) -> Vec<Shove> {
        let (board, floor) = (&facts.board, &facts.board.floor);
        let mut pushes = Vec::with_capacity(32);
        for way in [FORWARD, BACKWARD] {
            let mut boxes = self.table.nodes()[meeting.node as usize].boxes;
            let mut last = match meeting.shove.filter(|_| way == meeting.way) {
                // A level that starts solved has two nodes for those boxes.
                None if boxes == board.origin[way] && meeting.node != self.roots[way] => {
                    let entry = self.source(facts, way, meeting.node, meeting.square).1;
                    Some(self.trail.entries[entry as usize].shove)
                }
                None => self.last_shove(facts, way, boxes, meeting.square),
                stepped => stepped,
            };
            while let Some(shove) = last {
                pushes.push(if way == FORWARD { shove } else { floor.reverse(shove) });
                boxes = floor.toggle(boxes, shove);
                last = self.last_shove(facts, way, boxes, floor.before(way, shove));
            }
            if way == FORWARD {
                pushes.reverse();
            }
        }
        // The path may start from an image of the player. Then an image of it starts nearer.
        let walk = |push: Shove| {
            floor.distance(board.player, floor.before(FORWARD, push), board.origin[FORWARD])
        };
        if let Some(turn) = facts.turns.iter().min_by_key(|turn| walk(turn.shove(pushes[0])))
            && walk(turn.shove(pushes[0])) < walk(pushes[0])
        {
            pushes.iter_mut().for_each(|push| *push = turn.shove(*push));
        }
        pushes
    }
}
