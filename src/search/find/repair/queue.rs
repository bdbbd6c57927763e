//! The untried pushes of an excursion, in a bucket for each priority.

use bytemuck::{Pod, Zeroable};

use crate::search::{
    grid::Push,
    outcome::Limit,
    store::{Buffer, Memory},
};

const BUCKETS: usize = 4096;
/// The bucket of priority 0. Priorities beyond the ends share the first or the last.
const ZERO: i64 = 1024;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Child {
    pub parent: u32,
    pub push: Push,
    pub priority: i32,
    /// The [scene](super::novelty::Novelty::scene) in which the push is made.
    pub scene: u32,
    /// The next in its bucket, counted from 1.
    next: u32,
}

impl Child {
    #[inline]
    pub fn new(parent: u32, push: Push, scene: u32, priority: i64) -> Self {
        Self {
            parent,
            push,
            scene,
            priority: priority.clamp(-ZERO, BUCKETS as i64) as i32,
            next: 0,
        }
    }
}

/// Yields the least priority first, and the newest among equals.
pub struct Queue {
    children: Buffer<Child>,
    heads: Box<[u32; BUCKETS]>,
    /// A bit for each bucket that is not empty, and one for each word of those that is not 0.
    filled: [u64; BUCKETS / 64],
    summary: u64,
}

impl Queue {
    pub fn new(memory: &Memory) -> Self {
        let (children, heads) = (Buffer::new(memory), Box::new([0; BUCKETS]));
        Self { children, heads, filled: [0; BUCKETS / 64], summary: 0 }
    }

    pub fn clear(&mut self) {
        self.children.set_len(0);
        (self.filled, self.summary) = ([0; BUCKETS / 64], 0);
    }

    #[inline]
    pub fn push(&mut self, child: Child, penalty: i64) -> Result<(), Limit> {
        self.children.push(child)?;
        self.link(self.children.len() as u32, bucket(child, penalty));
        Ok(())
    }

    #[inline]
    fn link(&mut self, number: u32, bucket: usize) {
        let (word, bit) = (&mut self.filled[bucket / 64], 1 << (bucket % 64));
        self.children[number as usize - 1].next =
            if *word & bit == 0 { 0 } else { self.heads[bucket] };
        self.heads[bucket] = number;
        *word |= bit;
        self.summary |= 1 << (bucket / 64);
    }

    /// The child whose priority and `penalty` add up to the least. Penalties may have grown since
    /// the children were queued. Counts those that it has put back for that in `work`.
    #[inline]
    pub fn pop(&mut self, penalty: impl Fn(Child) -> i64, work: &mut u64) -> Option<Child> {
        while self.summary != 0 {
            let word = self.summary.trailing_zeros() as usize;
            let least = 64 * word + self.filled[word].trailing_zeros() as usize;
            let number = self.heads[least];
            let child = self.children[number as usize - 1];
            self.heads[least] = child.next;
            self.filled[word] ^= u64::from(child.next == 0) << (least % 64);
            self.summary ^= u64::from(self.filled[word] == 0) << word;
            let due = bucket(child, penalty(child));
            if due <= least {
                return Some(child);
            }
            self.link(number, due);
            *work += 1;
        }
        None
    }
}

#[inline]
fn bucket(child: Child, penalty: i64) -> usize {
    (i64::from(child.priority) + penalty + ZERO).min(BUCKETS as i64 - 1) as usize
}
