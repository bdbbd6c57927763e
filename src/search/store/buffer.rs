//! A vector in counted memory.

use std::{
    marker::PhantomData,
    mem,
    ops::{Deref, DerefMut},
};

use bytemuck::Pod;

use super::{
    Memory,
    block::{Block, block_size},
};
use crate::search::outcome::Limit;

/// A vector of plain data in counted memory. Its spare room may be written before it is claimed,
/// which lets inner loops append without a branch.
pub struct Buffer<T> {
    loan: Loan,
    len: usize,
    capacity: usize,
    items: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    pub fn new(memory: &Memory) -> Self {
        let loan = Loan { block: Block::NONE, memory: memory.clone() };
        Self { loan, len: 0, capacity: 0, items: PhantomData }
    }

    /// A buffer of `len` items whose bytes are all zero.
    pub fn zeroed(memory: &Memory, len: usize) -> Result<Self, Limit> {
        let loan = Loan::zeroed(memory, len.checked_mul(size_of::<T>()).ok_or(Limit::Memory)?)?;
        let capacity = loan.block.bytes().len() / size_of::<T>();
        Ok(Self { loan, len, capacity, items: PhantomData })
    }

    /// A buffer of `len` items that hold whatever their memory did.
    pub fn of_leftovers(memory: &Memory, len: usize) -> Result<Self, Limit> {
        let mut this = Self::new(memory);
        this.lengthen(len).map(|()| this)
    }

    /// Makes it `len` items long, with leftovers.
    pub fn lengthen(&mut self, len: usize) -> Result<(), Limit> {
        self.with_room(len - self.len)?;
        self.len = len;
        Ok(())
    }

    pub fn memory(&self) -> &Memory {
        &self.loan.memory
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn has_memory(&self) -> bool {
        self.capacity > 0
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
        let bytes = &mut self.loan.block.bytes_mut()[..self.capacity * size_of::<T>()];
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
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.retain_ahead(|_| (), keep);
    }

    /// As [`Self::retain`], but `ask` sees each item a while before, to prefetch what it refers to.
    #[inline(always)]
    pub fn retain_ahead(&mut self, ask: impl Fn(&T), mut keep: impl FnMut(&T) -> bool) {
        let (items, mut kept) = (&mut **self, 0);
        for index in 0..items.len() {
            items.get(index + 8).inspect(|it| ask(it));
            items[kept] = items[index];
            kept += usize::from(keep(&items[kept]));
        }
        self.len = kept;
    }

    #[cold]
    fn grow(&mut self, items: usize) -> Result<(), Limit> {
        // Items are named by 32-bit numbers throughout.
        let needed = items.checked_mul(size_of::<T>()).filter(|_| items < 1 << 31);
        let size = self.loan.grow(needed.ok_or(Limit::Memory)?, self.len * size_of::<T>())?;
        self.capacity = size / size_of::<T>();
        Ok(())
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.loan.block.bytes()[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.loan.block.bytes_mut()[..self.len * size_of::<T>()])
    }
}

/// A block on loan from a search's memory: the part of a buffer that is the same for all types.
struct Loan {
    block: Block,
    memory: Memory,
}

impl Loan {
    fn zeroed(memory: &Memory, bytes: usize) -> Result<Self, Limit> {
        let (mut block, is_clean) = memory.take(block_size(bytes))?;
        if !is_clean {
            block.bytes_mut()[..bytes].fill(0);
        }
        Ok(Self { block, memory: memory.clone() })
    }

    /// Makes room for `needed` bytes, keeping the first `used`. Returns the new size.
    #[inline(never)]
    fn grow(&mut self, needed: usize, used: usize) -> Result<usize, Limit> {
        let old = self.block.bytes().len();
        let size = block_size(needed.max(old + old / 4));
        if self.block.can_extend() {
            self.memory.charge(size - old)?;
            if !self.block.extend(size) {
                self.memory.refund(size - old);
                return Err(Limit::Memory);
            }
        } else {
            let (mut block, _) = self.memory.take(size)?;
            block.bytes_mut()[..used].copy_from_slice(&self.block.bytes()[..used]);
            self.memory.put(mem::replace(&mut self.block, block));
        }
        Ok(size)
    }
}

impl Drop for Loan {
    #[inline(never)]
    fn drop(&mut self) {
        self.memory.put(mem::replace(&mut self.block, Block::NONE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{
        meter::Clock,
        options::MemoryPool,
        store::{IdleBlocks, block::MOST_ON_HEAP},
    };

    fn fill(memory: &Memory, items: u64) -> Result<u64, Limit> {
        let mut buffer = Buffer::new(memory);
        (0..items).try_for_each(|item| buffer.push(item))?;
        Ok(buffer.iter().sum())
    }

    #[test]
    fn many_small_buffers_do_not_pile_up_in_the_allocator() {
        let memory = Memory::unlimited();
        let buffers: Vec<_> =
            (0..2000).map(|_| Buffer::<u8>::zeroed(&memory, 8000).unwrap()).collect();
        let on_heap = buffers.iter().filter(|buffer| matches!(buffer.loan.block, Block::Heap(_)));
        assert_eq!(on_heap.count(), MOST_ON_HEAP / 8192);
    }

    #[test]
    fn a_buffer_grows_up_to_the_limit_and_gives_everything_back() {
        let pool = MemoryPool::new(10 << 20);
        let memory = Memory::new(&pool, IdleBlocks::default(), &Clock::start(&Default::default()));
        // Only Linux grows a block in place. Elsewhere the old one counts too, until it is copied.
        let fits = cfg!(target_os = "linux").then_some(499_999_500_000).ok_or(Limit::Memory);
        assert_eq!(fill(&memory, 300_000), Ok(44_999_850_000));
        assert_eq!(fill(&memory, 1_000_000), fits);
        assert_eq!(fill(&memory, 2_000_000), Err(Limit::Memory));
        assert!(pool.take(8 << 20));
        assert_eq!(fill(&memory, 1_000_000), Err(Limit::SharedMemory));
        assert!(pool.take(2 << 20));
        assert!(Buffer::<u64>::zeroed(&memory, 1000).unwrap().iter().all(|&item| item == 0));
    }
}
