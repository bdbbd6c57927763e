//! Counts work, and watches the clock and the stop signal.

use std::time::{Duration, Instant};

use super::{Cancel, Limit, Options, memory::Memory};

/// Nodes between two looks at the clock: well under a millisecond of the quickest engine, and
/// some milliseconds of the slowest.
const POLL: u64 = 2048;

/// What can stop a level from outside. Unlike work, it differs from run to run.
#[derive(Clone, Copy)]
pub(super) struct Clock<'a> {
    deadline: Option<Instant>,
    cancel: &'a Cancel,
    memory: Memory<'a>,
}

impl<'a> Clock<'a> {
    pub fn start(options: &'a Options, memory: Memory<'a>) -> Self {
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { deadline, cancel: &options.cancel, memory }
    }

    pub fn check(&self) -> Result<(), Limit> {
        if self.cancel.is_cancelled() {
            return Err(Limit::Cancelled);
        }
        let Some(deadline) = self.deadline else { return Ok(()) };
        // Handing memory back to the system counts too, at about 30 ms a gigabyte.
        let clean_up = Duration::from_nanos(self.memory.held() as u64 / 32);
        if Instant::now() + clean_up >= deadline { Err(Limit::Time) } else { Ok(()) }
    }
}

/// One slice of work for one engine.
pub(super) struct Meter<'a> {
    pub clock: Clock<'a>,
    used: u64,
    allowed: u64,
    next_poll: u64,
}

impl<'a> Meter<'a> {
    pub fn new(clock: Clock<'a>, allowed: u64) -> Self {
        Self { clock, used: 0, allowed, next_poll: POLL }
    }

    /// Nodes spent. The last step may take them past the slice.
    pub fn used(&self) -> u64 {
        self.used
    }

    /// Nodes left in the slice. An engine pauses when there are none.
    #[inline]
    pub fn left(&self) -> u64 {
        self.allowed.saturating_sub(self.used)
    }

    #[inline]
    pub fn spend(&mut self, nodes: u64) -> Result<(), Limit> {
        self.used += nodes;
        if self.used < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.used + POLL;
        self.clock.check()
    }
}
