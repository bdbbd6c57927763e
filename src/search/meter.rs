//! Counts work, and watches the clock and the stop signal.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crate::search::{
    options::{Cancel, Options},
    outcome::Limit,
};

/// Nodes between two looks at the clock: well under a millisecond of the quickest engine, and
/// some milliseconds of the slowest.
const POLL: u64 = 2048;

/// What can stop a level from outside. Unlike work, it differs from run to run.
#[derive(Clone)]
pub struct Clock(Arc<Stops>);

struct Stops {
    deadline: Option<Instant>,
    cancel: Cancel,
    bytes_held: AtomicUsize,
}

impl Clock {
    pub fn start(options: &Options) -> Self {
        let deadline = options.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        Self(Arc::new(Stops { deadline, cancel: options.cancel.clone(), bytes_held: 0.into() }))
    }

    /// Says how much memory the search will have to hand back before its time is up.
    pub fn allow_for(&self, bytes: usize) {
        self.0.bytes_held.store(bytes, Relaxed);
    }

    pub fn check(&self) -> Result<(), Limit> {
        if self.0.cancel.is_cancelled() {
            return Err(Limit::Cancelled);
        }
        let Some(deadline) = self.0.deadline else { return Ok(()) };
        // The system takes about 30 ms a gigabyte.
        let clean_up = Duration::from_nanos(self.0.bytes_held.load(Relaxed) as u64 / 32);
        if Instant::now() + clean_up >= deadline { Err(Limit::Time) } else { Ok(()) }
    }
}

/// One slice of work for one engine.
pub struct Meter {
    clock: Clock,
    used: u64,
    allowed: u64,
    /// Nodes at which even a step that cannot pause is broken off.
    ceiling: u64,
    next_poll: u64,
    /// The threads of the current rayon pool that it may use, its own among them.
    pub threads: usize,
}

impl Meter {
    /// For a slice of `allowed` nodes, out of those `left` under the level's limit.
    pub fn new(clock: &Clock, allowed: u64, left: u64) -> Self {
        let ceiling = left.saturating_add(4 * POLL);
        Self { clock: clock.clone(), used: 0, allowed, ceiling, next_poll: POLL, threads: 1 }
    }

    /// For one of `count` parts of its work, which has so many `nodes`.
    pub fn part(&self, nodes: u64, count: u64) -> Self {
        let ceiling =
            (self.ceiling.saturating_sub(self.used) / count).max(nodes).saturating_add(POLL);
        Self { ceiling, ..Self::new(&self.clock, nodes, 0) }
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
        self.poll()
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Limit> {
        self.next_poll = self.used + POLL;
        if self.used > self.ceiling { Err(Limit::Nodes) } else { self.clock.check() }
    }
}
