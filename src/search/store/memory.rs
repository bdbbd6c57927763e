//! The account that one level's search has with the memory pool.

use std::{
    mem,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use super::block::{Block, HUGE_PAGE};
use crate::search::{meter::Clock, options::MemoryPool, outcome::Limit};

/// The pool is charged in these units, the first one free, so that small levels never touch it.
const UNIT: usize = 1 << 20;
/// The most that idle blocks may add up to.
const IDLE: usize = 5 << 20;
/// The most that the search holds outside its pool: the above, and what is too small to count.
pub const OVERHEAD: usize = UNIT + IDLE + (2 << 20);

/// Blocks that earlier searches have finished with, by the logarithm of their size.
#[derive(Default)]
pub struct IdleBlocks {
    by_size: [Vec<Block>; HUGE_PAGE.ilog2() as usize + 1],
    bytes: usize,
    /// The bytes of all blocks from the allocator, idle or not.
    on_heap: usize,
}

struct Ledger {
    pool: MemoryPool,
    clock: Clock,
    idle: IdleBlocks,
    held: usize,
    peak: usize,
}

/// What the pool is charged for holding `bytes`.
fn charged(bytes: usize) -> u64 {
    (bytes / UNIT * UNIT) as u64
}

impl Ledger {
    fn add(&mut self, bytes: usize) -> Result<(), Limit> {
        let total = self.held.saturating_add(bytes);
        let more = charged(total) - charged(self.held);
        if more > 0 && !self.pool.take(more) {
            let alone = charged(total) > self.pool.limit();
            return Err(if alone { Limit::Memory } else { Limit::SharedMemory });
        }
        (self.held, self.peak) = (total, self.peak.max(total));
        self.clock.allow_for(self.held);
        Ok(())
    }

    fn remove(&mut self, bytes: usize) {
        let less = charged(self.held) - charged(self.held - bytes);
        if less > 0 {
            self.pool.give_back(less);
        }
        self.held -= bytes;
        self.clock.allow_for(self.held);
    }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        self.remove(self.held);
    }
}

/// Counts bytes that are held elsewhere, for as long as it lives.
pub struct Charge(Memory, usize);

impl Charge {
    pub fn new(memory: &Memory, bytes: usize) -> Result<Self, Limit> {
        memory.charge(bytes).map(|()| Self(memory.clone(), bytes))
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.0.refund(self.1);
    }
}

/// The memory of one level's search, on however many threads. Clones share it, and the pool has
/// everything back when the last is gone.
#[derive(Clone)]
pub struct Memory(Arc<Mutex<Ledger>>);

impl Memory {
    pub fn new(pool: &MemoryPool, idle: IdleBlocks, clock: &Clock) -> Self {
        let (pool, clock) = (pool.clone(), clock.clone());
        Self(Arc::new(Mutex::new(Ledger { pool, clock, idle, held: 0, peak: 0 })))
    }

    /// Memory without a limit or a deadline.
    #[cfg(test)]
    pub fn unlimited() -> Self {
        let options = crate::Options::default();
        Self::new(&options.memory, IdleBlocks::default(), &Clock::start(&options))
    }

    /// Ends a search that has no buffer left, and hands its blocks on to the next.
    pub fn close(self) -> IdleBlocks {
        mem::take(&mut self.ledger().idle)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For whoever takes long over much memory.
    pub fn clock(&self) -> Clock {
        self.ledger().clock.clone()
    }

    pub fn peak(&self) -> usize {
        self.ledger().peak
    }

    /// Counts bytes that are held elsewhere, until they are refunded or the search ends.
    pub fn charge(&self, bytes: usize) -> Result<(), Limit> {
        self.ledger().add(bytes)
    }

    pub fn refund(&self, bytes: usize) {
        self.ledger().remove(bytes);
    }

    /// A block of exactly `size` bytes, and whether it is known to be all zeros.
    pub(super) fn take(&self, size: usize) -> Result<(Block, bool), Limit> {
        let mut ledger = self.ledger();
        ledger.add(size)?;
        if let Some(block) = ledger.idle.by_size.get_mut(size.ilog2() as usize).and_then(Vec::pop) {
            ledger.idle.bytes -= size;
            return Ok((block, false));
        }
        let Some(block) = Block::new(size, &mut ledger.idle.on_heap) else {
            ledger.remove(size);
            return Err(Limit::Memory);
        };
        Ok((block, true))
    }

    pub(super) fn put(&self, block: Block) {
        let size = block.bytes().len();
        if size == 0 {
            return;
        }
        let mut ledger = self.ledger();
        if size <= HUGE_PAGE && ledger.idle.bytes + size <= IDLE {
            ledger.idle.bytes += size;
            ledger.idle.by_size[size.ilog2() as usize].push(block);
        } else {
            ledger.idle.on_heap -= if let Block::Heap(_) = block { size } else { 0 };
            drop(block);
        }
        ledger.remove(size);
    }
}
