//! Finds out whether a position has any of many groups of boxes.
//!
//! A group can only come about by a push of one of its boxes, and that push also tells where the
//! player is. So each push has a trie of the other boxes of its groups, and a test visits only
//! those branches whose boxes are there.

use bytemuck::{Pod, Zeroable};

use super::Pattern;
use crate::search::{
    board::{Bitboard, Board, Push, Side, Square, pushes_in},
    outcome::Limit,
    store::{Buffer, Memory},
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Fork<const W: usize> {
    /// Any one of these boxes completes a group.
    last: Bitboard<W>,
    /// Each of these leads to another fork.
    branches: Bitboard<W>,
    /// Where those forks are, in order of square, with room for the next power of two.
    children: u64,
}

/// Forks that one test may have waiting. It skips any more, which only costs a deadlock.
const WAITING: usize = 32;

pub struct Trie<const W: usize> {
    /// First the roots, by side and push.
    forks: Buffer<Fork<W>>,
}

impl<const W: usize> Trie<W> {
    pub fn new(memory: &Memory) -> Result<Self, Limit> {
        Ok(Self { forks: Buffer::zeroed(memory, 2 * Board::<W>::PUSHES)? })
    }

    #[inline]
    fn root(side: Side, push: Push) -> usize {
        side.index() * Board::<W>::PUSHES + push.index()
    }

    pub fn add_pairs(&mut self, side: Side, push: Push, others: Bitboard<W>) {
        self.complete(Self::root(side, push), others);
    }

    fn complete(&mut self, at: usize, boxes: Bitboard<W>) {
        let last = self.forks[at].last;
        self.forks[at].last = last | boxes;
    }

    #[inline]
    pub fn pairs(&self, side: Side) -> impl Fn(Push) -> Bitboard<W> {
        let roots = &self.forks[side.index() * Board::<W>::PUSHES..][..Board::<W>::PUSHES];
        move |push| roots[push.index() % Board::<W>::PUSHES].last
    }

    pub fn add(&mut self, board: &Board<W>, pattern: &Pattern<W>) -> Result<(), Limit> {
        let Pattern { side, boxes, player, .. } = *pattern;
        for undo in pushes_in(board.movable(side.opposite(), boxes, player)) {
            let push = board.floor.reverse(undo);
            if self.has(side, push, boxes) {
                continue;
            }
            let others = boxes - Bitboard::one(undo.from());
            // A box that is dead alone completes its own group.
            let mut squares = if others.any() { others } else { boxes }.into_iter();
            let (mut at, mut square) = (Self::root(side, push), squares.next().unwrap_or_default());
            for next in squares {
                (at, square) = (self.branch(at, square)?, next);
            }
            self.complete(at, Bitboard::one(square));
        }
        Ok(())
    }

    /// The fork that a box on `square` leads to from fork `at`, made if need be.
    fn branch(&mut self, at: usize, square: Square) -> Result<usize, Limit> {
        let Fork { branches, children, .. } = self.forks[at];
        let (count, rank, mut first) = (branches.len(), branches.rank(square), children as usize);
        if !branches.has(square) {
            if count == 0 || count.is_power_of_two() {
                let (room, end) = ((2 * count).max(1), self.forks.len());
                self.forks.with_room(room)?.copy_within(first..first + count, end);
                self.forks.set_len(end + room);
                first = end;
            }
            self.forks.copy_within(first + rank..first + count, first + rank + 1);
            self.forks[first + rank] = Fork::zeroed();
            self.forks[at].branches = branches | Bitboard::one(square);
            self.forks[at].children = first as u64;
        }
        Ok(first + rank)
    }

    /// As [`Self::matches`], where speed does not matter.
    #[inline(never)]
    pub fn has(&self, side: Side, push: Push, boxes: Bitboard<W>) -> bool {
        self.matches(side, push, boxes)
    }

    /// Whether `push` has completed a group among `boxes`.
    #[inline(always)]
    pub fn matches(&self, side: Side, push: Push, boxes: Bitboard<W>) -> bool {
        let forks = &*self.forks;
        let (mut waiting, mut count) = ([0_u32; WAITING], 0);
        let mut fork = forks[Self::root(side, push)];
        if boxes.meets(fork.last) {
            return true;
        }
        loop {
            for square in fork.branches & boxes {
                let at = fork.children as usize + { fork.branches }.rank(square);
                if boxes.meets(forks[at].last) {
                    return true;
                }
                waiting[count % WAITING] = at as u32;
                count += usize::from(boxes.meets(forks[at].branches) && count < WAITING - 1);
            }
            if count == 0 {
                return false;
            }
            count -= 1;
            fork = forks[waiting[count % WAITING] as usize];
        }
    }
}
