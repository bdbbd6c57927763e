//! Groups of boxes that are dead whatever else is on the board.
//!
//! A group can only come about by a shove of one of its boxes, and that shove also tells where
//! the player is. So each shove has a trie of the other boxes of its groups, and a test visits
//! only those branches whose boxes are there.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    Limit,
    bits::Bits,
    board::{Board, Shove, shoves},
    memory::{Buffer, Memory},
};

/// No position with these boxes, and the player on one of these squares, is on a solution.
#[derive(Clone, Copy)]
pub(in crate::search) struct Pattern<const W: usize> {
    /// The way that would run into it.
    pub way: usize,
    pub boxes: Bits<W>,
    pub player: Bits<W>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Fork<const W: usize> {
    /// Any one of these boxes completes a group.
    last: Bits<W>,
    /// Each of these leads to another fork.
    branches: Bits<W>,
    /// Where those forks are, in order of square, with room for the next power of two.
    children: u64,
}

/// Forks that one test may have waiting. It skips any more, which only costs a deadlock.
const WAITING: usize = 32;

pub(super) struct Patterns<'a, const W: usize> {
    /// First the roots, by way and shove.
    forks: Buffer<'a, Fork<W>>,
}

impl<'a, const W: usize> Patterns<'a, W> {
    pub fn new(memory: Memory<'a>) -> Result<Self, Limit> {
        Ok(Self { forks: Buffer::zeroed(memory, 2 * Board::<W>::SHOVES)? })
    }

    #[inline]
    fn root(way: usize, shove: Shove) -> usize {
        way * Board::<W>::SHOVES + shove.index()
    }

    #[cfg(test)]
    pub fn forks(&self) -> usize {
        self.forks.len() - 2 * Board::<W>::SHOVES
    }

    pub fn add_pairs(&mut self, way: usize, shove: Shove, others: Bits<W>) {
        self.complete(Self::root(way, shove), others);
    }

    fn complete(&mut self, at: usize, boxes: Bits<W>) {
        let last = self.forks[at].last;
        self.forks[at].last = last | boxes;
    }

    #[inline]
    pub fn pairs(&self, way: usize) -> impl Fn(Shove) -> Bits<W> {
        let roots = &self.forks[way * Board::<W>::SHOVES..][..Board::<W>::SHOVES];
        move |shove| roots[shove.index() % Board::<W>::SHOVES].last
    }

    pub fn add(&mut self, board: &Board<W>, pattern: &Pattern<W>) -> Result<(), Limit> {
        let Pattern { way, boxes, player } = *pattern;
        for undo in shoves(board.movable(way ^ 1, boxes, player)) {
            let shove = board.floor.reverse(undo);
            if self.matches(way, shove, boxes) {
                continue;
            }
            let others = boxes - Bits::one(undo.from());
            // A box that is dead alone completes its own group.
            let mut squares = if others.any() { others } else { boxes }.into_iter();
            let (mut at, mut square) = (Self::root(way, shove), squares.next().unwrap_or_default());
            for next in squares {
                (at, square) = (self.branch(at, square)?, next);
            }
            self.complete(at, Bits::one(square));
        }
        Ok(())
    }

    /// The fork that a box on `square` leads to from fork `at`, made if need be.
    fn branch(&mut self, at: usize, square: usize) -> Result<usize, Limit> {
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
            self.forks[at].branches = branches | Bits::one(square);
            self.forks[at].children = first as u64;
        }
        Ok(first + rank)
    }

    /// Whether `shove` has completed a group among `boxes`.
    #[inline]
    pub fn matches(&self, way: usize, shove: Shove, boxes: Bits<W>) -> bool {
        let forks = &*self.forks;
        let (mut waiting, mut count) = ([0_u32; WAITING], 0);
        let mut fork = forks[Self::root(way, shove)];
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
