//! A priority queue in counted memory, which the standard one cannot be given.

use bytemuck::Pod;

use super::{Buffer, Memory};
use crate::search::outcome::Limit;

/// Children of an item. Four lie in one or two cache lines, and halve the depth.
const FAN: usize = 4;

/// Yields the least item first.
pub struct Heap<T>(Buffer<T>);

impl<T: Pod + Ord> Heap<T> {
    pub fn new(memory: &Memory) -> Self {
        Self(Buffer::new(memory))
    }

    #[inline]
    pub fn least(&self) -> Option<&T> {
        self.0.first()
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<(), Limit> {
        self.0.push(item)?;
        let items = &mut *self.0;
        let mut at = items.len() - 1;
        while at > 0 && item < items[(at - 1) / FAN] {
            items[at] = items[(at - 1) / FAN];
            at = (at - 1) / FAN;
        }
        items[at] = item;
        Ok(())
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        let item = self.0.pop()?;
        let items = &mut *self.0;
        let Some(&least) = items.first() else { return Some(item) };
        let mut at = 0;
        while let Some(child) =
            (FAN * at + 1..items.len().min(FAN * at + FAN + 1)).min_by_key(|&child| items[child])
            && items[child] < item
        {
            items[at] = items[child];
            at = child;
        }
        items[at] = item;
        Some(least)
    }
}
