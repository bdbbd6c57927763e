//! The pushes of someone who avoids plain deadlocks: squares from which no push leads on to a goal, and frozen boxes.

use bytemuck::{Pod, Zeroable};

use crate::{
    Cell, Level,
    search::{
        board::{
            Backward, Bitboard, Board, Cpu, Forward, Layout, Push, Square, by_direction, pushes_in,
        },
        meter::Meter,
        outcome::Limit,
        proof::deadlock::frozen,
        store::{Heap, Key, Memory, Table},
    },
};

/// What expanding a position costs, in nodes.
pub const WORK: u64 = 6;

/// The boxes, and the player's region.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Position<const W: usize>([Bitboard<W>; 2]);

impl<const W: usize> Key for Position<W> {
    #[inline(always)]
    fn mixed(self) -> u64 {
        self.0[0].mixed() ^ self.0[1].mixed().rotate_left(17)
    }
}

pub struct Rules<const W: usize> {
    board: Board<W>,
    /// By square, the pushes to the nearest goal, wherever the player is needed.
    distances: Vec<u16>,
}

impl<const W: usize> Rules<W> {
    pub fn new(level: &Level, layout: Layout) -> Self {
        let mut board = Board::new(level, layout, Cpu::new(true));
        let (mut distances, goals) = (vec![0; layout.area()], board.targets(Forward));
        for (distance, ring) in (0..).zip(board.rings(Backward, goals)) {
            ring.into_iter().for_each(|square: Square| distances[square] = distance);
        }
        board.live = board.closure(Backward, goals);
        board.allow(by_direction(|it| {
            board.allowed[Forward][it] & board.floor.shift(board.live, it.opposite())
        }));
        Self { board, distances }
    }

    /// The level's start, unless that is plainly dead.
    pub fn start(&self) -> Option<Position<W>> {
        self.start_with(self.board.origin[Forward])
    }

    fn start_with(&self, boxes: Bitboard<W>) -> Option<Position<W>> {
        let Board { floor, live, player, .. } = &self.board;
        let is_alive = boxes.within(*live) && self.is_free(boxes, None);
        is_alive.then(|| Position([boxes, floor.reach(*player, boxes)]))
    }

    /// Whether no box is frozen off the goals, or none anew if one has just `moved`.
    #[inline(always)]
    fn is_free(&self, boxes: Bitboard<W>, moved: Option<Square>) -> bool {
        frozen(&self.board, Forward, boxes, moved).within(self.board.targets(Forward))
    }

    #[inline]
    pub fn is_solved(&self, Position([boxes, _]): Position<W>) -> bool {
        boxes.within(self.board.targets(Forward))
    }

    /// How much nearer to a goal `push` takes its box, which is 1 at the most.
    #[inline]
    pub fn gain(&self, push: Push) -> i32 {
        i32::from(self.distances[push.from()])
            - i32::from(self.distances[self.board.floor.target(push)])
    }

    /// Replaces `children` with the pushes of a position, and where each leads.
    pub fn expand(
        &self,
        Position([boxes, reach]): Position<W>,
        children: &mut Vec<(Push, Position<W>)>,
    ) {
        let (board, floor) = (&self.board, &self.board.floor);
        children.clear();
        for push in pushes_in(board.movable(Forward, boxes, reach)) {
            let boxes = floor.toggle(boxes, push);
            if self.is_free(boxes, Some(floor.target(push))) {
                children.push((push, Position([boxes, floor.reach(push.from(), boxes)])));
            }
        }
    }

    /// Whether just these `boxes` can all get to goals. The position nearest to that goes first.
    pub fn can_finish(
        &self,
        boxes: &[Cell],
        memory: &Memory,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let boxes = boxes.iter().map(|&cell| self.board.layout.square(cell)).collect();
        let (mut table, mut open) = (Table::<_, ()>::new(memory)?, Heap::<[u64; 2]>::new(memory));
        let mut children =
            Vec::from_iter(self.start_with(boxes).map(|it| (Push::from_index(0), it)));
        loop {
            for &(_, child @ Position([boxes, _])) in &children {
                if self.is_solved(child) {
                    return Ok(true);
                }
                let count = table.nodes().len() as u32;
                if table.open(1)?.entry(child) == count {
                    let way = boxes.into_iter().map(|it| u64::from(self.distances[it])).sum();
                    open.push([way, count.into()])?;
                }
            }
            let Some([_, number]) = open.pop() else { return Ok(false) };
            meter.spend(WORK)?;
            self.expand(table.nodes()[number as usize].key, &mut children);
        }
    }
}
