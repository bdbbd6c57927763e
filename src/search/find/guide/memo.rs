//! The weight of a view: what the network says, which is remembered, and the blame that the view has
//! earned on this level.
//!
//! Blame goes by the squares within two steps alone. So what one corner teaches holds wherever
//! its shape recurs. Both tables go by hashes, which is good enough for an order.

use bytemuck::{Pod, Zeroable};

use super::{network, views::View};
use crate::search::{
    board::Cpu,
    outcome::Limit,
    store::{Buffer, Memory},
};

/// The views whose weights are remembered.
const REMEMBERED: usize = 1 << 15;
/// What asking the network costs, in look-ups.
const NETWORK_WORK: u64 = 20;
/// The most blame that a shape can have. Two add a sixteenth to a weight.
const MOST_BLAME: u8 = 100;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    /// A part of the view's hash.
    check: u32,
    /// Where its blame is.
    shape: u16,
    weight: u16,
}

pub struct Memo {
    pub cpu: Cpu,
    entries: Buffer<Entry>,
    blames: Buffer<u8>,
    /// What has been done since this was last taken, in look-ups.
    pub work: u64,
}

impl Memo {
    pub fn new(cpu: Cpu, memory: &Memory) -> Result<Self, Limit> {
        let entries = Buffer::zeroed(memory, REMEMBERED)?;
        let blames = Buffer::zeroed(memory, 1 << u16::BITS)?;
        Ok(Self { cpu, entries, blames, work: 0 })
    }

    /// The weight of the square with this `view`, which is 0 if that is settled.
    #[inline(always)]
    pub fn weight(&mut self, view: View) -> u8 {
        if !view.is_unsettled() {
            return 0;
        }
        let hash = view.hash();
        let (entry, check) = (&mut self.entries[hash as usize % REMEMBERED], (hash >> 32) as u32);
        self.work += 1;
        if entry.check != check {
            *entry =
                Entry { check, shape: shape(view), weight: network::weigh(self.cpu, view).into() };
            self.work += NETWORK_WORK;
        }
        (entry.weight as u8).saturating_add(self.blames[usize::from(entry.shape)] / 2)
    }

    pub fn blame(&mut self, view: View, more: i8) {
        let blame = &mut self.blames[usize::from(shape(view))];
        *blame = blame.saturating_add_signed(more).min(MOST_BLAME);
        self.work += 2;
    }
}

#[inline(always)]
fn shape(view: View) -> u16 {
    view.near().hash() as u16
}
