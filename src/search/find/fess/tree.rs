//! The positions that one search has expanded, and how it has come to each.

use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};

use super::moves::MacroMove;
use crate::search::{
    outcome::Limit,
    store::{Buffer, Memory},
};

/// The value of [`Visit::learnt`] for a position that has turned out to be dead.
const DEAD: u32 = u32::MAX;

/// A position that the search has expanded.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Visit {
    pub state: u32,
    /// The visit before, or this one for a root.
    pub parent: u32,
    /// The last visit on the way here that was no setback. It may be this one.
    pub last_gain: u32,
    pub step: MacroMove,
    /// How many of its moves have been asked for.
    pub queued: u32,
    /// How many patterns it is known not to have.
    pub learnt: u32,
    /// Its newest child, and the child of its parent before it, or 0.
    pub links: [u32; 2],
}

impl Visit {
    pub fn is_dead(&self) -> bool {
        self.learnt == DEAD
    }
}

/// The visits, by number.
pub struct Tree {
    visits: Buffer<Visit>,
    /// A bit for each state.
    visited: Buffer<u64>,
}

impl Tree {
    pub fn new(memory: &Memory) -> Self {
        Self { visits: Buffer::new(memory), visited: Buffer::new(memory) }
    }

    /// The number of the next visit.
    pub fn next(&self) -> u32 {
        self.visits.len() as u32
    }

    pub fn has(&self, state: u32) -> bool {
        self.visited.get(state as usize / 64).is_some_and(|word| word >> (state % 64) & 1 != 0)
    }

    pub fn add(&mut self, visit: Visit) -> Result<u32, Limit> {
        while self.visited.len() <= visit.state as usize / 64 {
            self.visited.push(0)?;
        }
        self.visited[visit.state as usize / 64] |= 1 << (visit.state % 64);
        let number = self.next();
        self.visits.push(visit)?;
        if visit.parent != number {
            self[number].links[1] = std::mem::replace(&mut self[visit.parent].links[0], number);
        }
        Ok(number)
    }

    /// `visit`, and those before it.
    pub fn line(&self, visit: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(visit), |&it| {
            Some(self[it].parent).filter(|&parent| parent != it)
        })
    }

    /// Marks `visit` as dead, and all that it has led to.
    pub fn condemn(&mut self, visit: u32) {
        let mut open = vec![visit];
        while let Some(visit) = open.pop() {
            self[visit].learnt = DEAD;
            let mut child = std::mem::take(&mut self[visit].links[0]);
            while child != 0 {
                open.push(child);
                child = self[child].links[1];
            }
        }
    }
}

impl Index<u32> for Tree {
    type Output = Visit;

    #[inline]
    fn index(&self, number: u32) -> &Visit {
        &self.visits[number as usize]
    }
}

impl IndexMut<u32> for Tree {
    #[inline]
    fn index_mut(&mut self, number: u32) -> &mut Visit {
        &mut self.visits[number as usize]
    }
}
