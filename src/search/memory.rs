//! Memory that is counted against the pool, fails without aborting, and is reused between levels.

use std::{
    marker::PhantomData,
    mem,
    ops::{Deref, DerefMut},
    sync::{Mutex, MutexGuard, PoisonError},
};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::{Limit, MemoryPool};

/// The pool is charged in these units, the first one free, so that small levels never touch it.
const UNIT: usize = 1 << 20;
/// The most that idle blocks may add up to.
const IDLE: usize = 5 << 20;
/// The most that the search holds outside its pool: the above, and what is too small to count.
pub(super) const OVERHEAD: usize = UNIT + IDLE + (2 << 20);

/// A page, so that a mapped block takes no more than is counted.
const SMALLEST: usize = 4 << 10;
/// From here on blocks are mapped, because an allocator may not hand freed memory back.
const MAPPED: usize = 128 << 10;
/// So are smaller ones, once a solver has this much from the allocator.
const MOST_ON_HEAP: usize = 2 << 20;
const HUGE_PAGE: usize = 2 << 20;

enum Block {
    Heap(Vec<u64>),
    Mapped(MmapMut),
}

impl Block {
    const NONE: Self = Self::Heap(Vec::new());

    /// `on_heap` counts the bytes that come from the allocator.
    fn new(size: usize, on_heap: &mut usize) -> Option<Self> {
        let is_mapped = size >= MAPPED || *on_heap >= MOST_ON_HEAP;
        // A process may have only so many maps.
        let Some(map) = is_mapped.then(|| MmapMut::map_anon(size).ok()).flatten() else {
            *on_heap += if size < MAPPED { size } else { return None };
            return Some(Self::Heap(vec![0; size / 8]));
        };
        #[cfg(target_os = "linux")]
        if size >= HUGE_PAGE {
            // Only a hint: without huge pages the search is slower, and as right.
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        Some(Self::Mapped(map))
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Heap(words) => bytemuck::cast_slice(words),
            Self::Mapped(map) => map,
        }
    }

    #[inline]
    fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Heap(words) => bytemuck::cast_slice_mut(words),
            Self::Mapped(map) => map,
        }
    }
}

/// Blocks that earlier searches have finished with, by the logarithm of their size.
#[derive(Default)]
pub(super) struct IdleBlocks {
    by_size: [Vec<Block>; HUGE_PAGE.ilog2() as usize + 1],
    bytes: usize,
    /// The bytes of all blocks from the allocator, idle or not.
    on_heap: usize,
}

struct Ledger<'a> {
    idle: &'a mut IdleBlocks,
    held: usize,
    peak: usize,
}

/// The memory of one level's search, on however many threads.
pub(super) struct Account<'a> {
    pool: &'a MemoryPool,
    ledger: Mutex<Ledger<'a>>,
}

/// What the pool is charged for holding `bytes`.
fn charged(bytes: usize) -> u64 {
    (bytes / UNIT * UNIT) as u64
}

impl<'a> Account<'a> {
    pub fn new(pool: &'a MemoryPool, idle: &'a mut IdleBlocks) -> Self {
        Self { pool, ledger: Mutex::new(Ledger { idle, held: 0, peak: 0 }) }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger<'a>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn peak(&self) -> usize {
        self.ledger().peak
    }

    fn add(&self, ledger: &mut Ledger, bytes: usize) -> Result<(), Limit> {
        let total = ledger.held.saturating_add(bytes);
        let more = charged(total) - charged(ledger.held);
        if more > 0 && !self.pool.take(more) {
            let alone = charged(total) > self.pool.limit();
            return Err(if alone { Limit::Memory } else { Limit::SharedMemory });
        }
        ledger.held = total;
        ledger.peak = ledger.peak.max(total);
        Ok(())
    }

    fn remove(&self, ledger: &mut Ledger, bytes: usize) {
        let less = charged(ledger.held) - charged(ledger.held - bytes);
        if less > 0 {
            self.pool.give_back(less);
        }
        ledger.held -= bytes;
    }
}

/// An [`Account`] with its own lifetime hidden, as buffers hold it.
pub(super) type Memory<'a> = &'a (dyn Supply + Sync + 'a);

/// Hands out memory.
pub(super) trait Supply {
    /// Counts bytes that are held elsewhere, until they are refunded or the search ends.
    fn charge(&self, bytes: usize) -> Result<(), Limit>;
    fn refund(&self, bytes: usize);
    fn held(&self) -> usize;
    /// A block of exactly `size` bytes, and whether it is known to be all zeros.
    fn take(&self, size: usize) -> Result<(Storage, bool), Limit>;
    fn put(&self, storage: Storage);
}

/// A block on loan from a [`Supply`].
pub(super) struct Storage(Block);

impl Supply for Account<'_> {
    fn charge(&self, bytes: usize) -> Result<(), Limit> {
        self.add(&mut self.ledger(), bytes)
    }

    fn refund(&self, bytes: usize) {
        self.remove(&mut self.ledger(), bytes);
    }

    fn held(&self) -> usize {
        self.ledger().held
    }

    fn take(&self, size: usize) -> Result<(Storage, bool), Limit> {
        let mut ledger = self.ledger();
        self.add(&mut ledger, size)?;
        if let Some(block) = ledger.idle.by_size.get_mut(size.ilog2() as usize).and_then(Vec::pop) {
            ledger.idle.bytes -= size;
            return Ok((Storage(block), false));
        }
        Block::new(size, &mut ledger.idle.on_heap).map(|block| (Storage(block), true)).ok_or_else(
            || {
                self.remove(&mut ledger, size);
                Limit::Memory
            },
        )
    }

    fn put(&self, Storage(block): Storage) {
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
        self.remove(&mut ledger, size);
    }
}

impl Drop for Account<'_> {
    fn drop(&mut self) {
        let mut ledger = self.ledger();
        let held = ledger.held;
        self.remove(&mut ledger, held);
    }
}

/// Powers of two up to a huge page, which can be reused, and whole huge pages from there.
fn block_size(bytes: usize) -> usize {
    if bytes <= HUGE_PAGE {
        bytes.next_power_of_two().max(SMALLEST)
    } else {
        bytes.next_multiple_of(HUGE_PAGE)
    }
}

/// A vector of plain data in counted memory. Its spare room may be written before it is claimed,
/// which lets inner loops append without a branch.
pub(super) struct Buffer<'a, T> {
    storage: Storage,
    len: usize,
    capacity: usize,
    memory: Memory<'a>,
    items: PhantomData<T>,
}

impl<'a, T: Pod> Buffer<'a, T> {
    pub fn new(memory: Memory<'a>) -> Self {
        Self { storage: Storage(Block::NONE), len: 0, capacity: 0, memory, items: PhantomData }
    }

    /// A buffer of `len` items whose bytes are all zero.
    pub fn zeroed(memory: Memory<'a>, len: usize) -> Result<Self, Limit> {
        let bytes = len.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?;
        let (mut storage, clean) = memory.take(block_size(bytes))?;
        if !clean {
            storage.0.bytes_mut()[..bytes].fill(0);
        }
        let capacity = block_size(bytes) / size_of::<T>();
        Ok(Self { storage, len, capacity, memory, items: PhantomData })
    }

    pub fn memory(&self) -> Memory<'a> {
        self.memory
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The items, followed by room for at least `extra` more, which holds leftovers.
    #[inline]
    pub fn with_room(&mut self, extra: usize) -> Result<&mut [T], Limit> {
        Ok(self.room_and_len(extra)?.0)
    }

    /// As [`Self::with_room`], with the length to move on over the items written.
    #[inline]
    pub fn room_and_len(&mut self, extra: usize) -> Result<(&mut [T], &mut usize), Limit> {
        if self.len + extra > self.capacity {
            self.grow(self.len + extra)?;
        }
        let bytes = &mut self.storage.0.bytes_mut()[..self.capacity * size_of::<T>()];
        Ok((bytemuck::cast_slice_mut(bytes), &mut self.len))
    }

    /// Shortens the buffer, or claims items written into its room.
    #[inline]
    pub fn set_len(&mut self, len: usize) {
        debug_assert!(len <= self.capacity);
        self.len = len;
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Limit> {
        let len = self.len;
        self.with_room(1)?[len] = item;
        self.len += 1;
        Ok(())
    }

    pub fn extend_from_slice(&mut self, items: &[T]) -> Result<(), Limit> {
        let len = self.len;
        self.with_room(items.len())?[len..len + items.len()].copy_from_slice(items);
        self.len += items.len();
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let item = *self.last()?;
        self.len -= 1;
        Some(item)
    }

    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(&T) -> bool) {
        let (items, mut kept) = (&mut **self, 0);
        for index in 0..items.len() {
            items[kept] = items[index];
            kept += usize::from(keep(&items[kept]));
        }
        self.len = kept;
    }

    #[cold]
    fn grow(&mut self, items: usize) -> Result<(), Limit> {
        // Items are named by 32-bit numbers throughout.
        let needed = items.checked_mul(size_of::<T>()).filter(|_| items < 1 << 31);
        let old = self.storage.0.bytes().len();
        let size = block_size(needed.ok_or(Limit::Memory)?.max(old + old / 4));
        if !self.extend_in_place(old, size)? {
            let (mut storage, _) = self.memory.take(size)?;
            let used = self.len * size_of::<T>();
            storage.0.bytes_mut()[..used].copy_from_slice(&self.storage.0.bytes()[..used]);
            self.memory.put(mem::replace(&mut self.storage, storage));
        }
        self.capacity = size / size_of::<T>();
        Ok(())
    }

    #[cfg(target_os = "linux")]
    fn extend_in_place(&mut self, old: usize, size: usize) -> Result<bool, Limit> {
        let (Block::Mapped(map), HUGE_PAGE..) = (&mut self.storage.0, old) else {
            return Ok(false);
        };
        self.memory.charge(size - old)?;
        #[allow(unsafe_code)]
        // SAFETY: remapping is unsound only past the end of a file, and this map has none.
        // Copying instead would hold both blocks at once, which halves the usable memory.
        let moved = unsafe { map.remap(size, memmap2::RemapOptions::new().may_move(true)) };
        moved.map(|()| true).map_err(|_| {
            self.memory.refund(size - old);
            Limit::Memory
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn extend_in_place(&mut self, _old: usize, _size: usize) -> Result<bool, Limit> {
        Ok(false)
    }
}

impl<T: Pod> Deref for Buffer<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.storage.0.bytes()[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Buffer<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.storage.0.bytes_mut()[..self.len * size_of::<T>()])
    }
}

impl<T> Drop for Buffer<'_, T> {
    fn drop(&mut self) {
        if self.capacity > 0 {
            self.memory.put(mem::replace(&mut self.storage, Storage(Block::NONE)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(account: &Account, items: u64) -> Result<u64, Limit> {
        let mut buffer = Buffer::new(account);
        (0..items).try_for_each(|item| buffer.push(item))?;
        Ok(buffer.iter().sum())
    }

    #[test]
    fn many_small_buffers_do_not_pile_up_in_the_allocator() {
        let (pool, mut idle) = (MemoryPool::default(), IdleBlocks::default());
        let account = Account::new(&pool, &mut idle);
        let buffers: Vec<_> =
            (0..2000).map(|_| Buffer::<u8>::zeroed(&account, 8000).unwrap()).collect();
        let on_heap = buffers.iter().filter(|buffer| matches!(buffer.storage.0, Block::Heap(_)));
        assert_eq!(on_heap.count(), MOST_ON_HEAP / 8192);
    }

    #[test]
    fn a_buffer_grows_up_to_the_limit_and_gives_everything_back() {
        let (pool, mut idle) = (MemoryPool::new(10 << 20), IdleBlocks::default());
        let account = Account::new(&pool, &mut idle);
        assert_eq!(fill(&account, 1_000_000), Ok(499_999_500_000));
        assert_eq!(fill(&account, 2_000_000), Err(Limit::Memory));
        assert!(pool.take(8 << 20));
        assert_eq!(fill(&account, 1_000_000), Err(Limit::SharedMemory));
        assert!(pool.take(2 << 20));
        assert!(Buffer::<u64>::zeroed(&account, 1000).unwrap().iter().all(|&item| item == 0));
    }
}
