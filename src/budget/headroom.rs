//! Lets work that holds all its input stop with an error, before the memory runs out.

use std::hint::black_box;

use super::{MIB, allowed, machine};

/// So many bytes may be taken between two looks at the memory.
const STRIDE: usize = MIB as usize;
/// What a look wants to find free: enough for a stride that was underrated, and to finish.
const SPARE: usize = 32 * STRIDE;

/// The machine, the container or `ulimit` allows no more memory.
#[derive(Debug, thiserror::Error)]
#[error("there is not enough memory")]
pub struct NoHeadroom;

#[derive(Default)]
pub(crate) struct Headroom {
    /// Since the last look.
    taken: usize,
}

impl Headroom {
    /// Asks for about so many `bytes`. `growth` is what the caller's tables need when they next grow.
    pub fn take(&mut self, bytes: usize, growth: usize) -> Result<(), NoHeadroom> {
        self.taken += bytes;
        if self.taken < STRIDE {
            return Ok(());
        }
        self.taken = 0;
        // A long solution is copied several times on its way in.
        let wanted = SPARE + growth + 8 * bytes;
        // A limit on addresses refuses an allocation, whereas a container kills what uses one.
        let has_addresses = black_box(&mut Vec::<u8>::new()).try_reserve_exact(wanted).is_ok();
        let needed = machine::resident().unwrap_or(0) + wanted as u64;
        let has_memory = allowed().1.is_none_or(|limit| needed <= limit - limit / 10);
        if has_addresses && has_memory { Ok(()) } else { Err(NoHeadroom) }
    }
}
