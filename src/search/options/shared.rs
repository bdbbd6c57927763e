//! What searches on several threads have in common: memory, idle threads and a stop signal.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed},
};

use crate::search::outcome::Limit;

/// A stop signal. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    flag: Arc<AtomicBool>,
    is_wanted: Option<fn() -> bool>,
}

impl Cancel {
    /// A signal that is also given once `is_wanted` says so. A search asks every few milliseconds
    /// or sooner, on its own thread.
    #[doc(hidden)]
    pub fn polling(is_wanted: fn() -> bool) -> Self {
        Self { is_wanted: Some(is_wanted), ..Self::default() }
    }

    /// Stops every search that holds this signal, within milliseconds.
    pub fn cancel(&self) {
        self.flag.store(true, Relaxed);
    }

    /// Whether the signal has been given.
    pub fn is_cancelled(&self) -> bool {
        if self.is_wanted.is_some_and(|is_wanted| is_wanted()) {
            self.cancel();
        }
        self.flag.load(Relaxed)
    }
}

impl From<Arc<AtomicBool>> for Cancel {
    /// Wraps a flag that something else sets, such as a signal handler.
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self { flag, is_wanted: None }
    }
}

/// A budget of bytes that searches draw on. Clones share it. The default has no limit.
///
/// It covers the tables of running searches. Beyond it, each [`Solver`](crate::Solver) holds up
/// to 8 MiB.
#[derive(Clone, Debug)]
pub struct MemoryPool {
    limit: u64,
    used: Arc<AtomicU64>,
}

impl MemoryPool {
    /// A pool of `limit` bytes.
    pub fn new(limit: u64) -> Self {
        Self { limit, used: Arc::default() }
    }

    pub(in crate::search) fn limit(&self) -> u64 {
        self.limit
    }

    pub(in crate::search) fn take(&self, bytes: u64) -> bool {
        let grow = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= self.limit);
        self.used.fetch_update(Relaxed, Relaxed, grow).is_ok()
    }

    /// Sets bytes aside for something that a search needs beside its tables.
    pub(crate) fn reserve(&self, bytes: u64) -> Result<Reservation<'_>, Limit> {
        match bytes == 0 || self.take(bytes) {
            true => Ok(Reservation { pool: self, bytes }),
            false if bytes > self.limit => Err(Limit::Memory),
            false => Err(Limit::SharedMemory),
        }
    }

    pub(in crate::search) fn give_back(&self, bytes: u64) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}

/// Bytes of a pool, which go back when it is dropped.
pub(crate) struct Reservation<'a> {
    pool: &'a MemoryPool,
    bytes: u64,
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.pool.give_back(self.bytes);
        }
    }
}

impl Default for MemoryPool {
    fn default() -> Self {
        Self::new(u64::MAX)
    }
}

/// A count of threads that have nothing to do. Clones share it. The default has none.
#[derive(Clone, Debug, Default)]
pub struct SpareThreads(Arc<AtomicUsize>);

impl SpareThreads {
    /// Lets the searches that hold this count run `threads` more threads between them.
    pub fn add(&self, threads: usize) {
        self.0.fetch_add(threads, Relaxed);
    }

    pub(in crate::search) fn count(&self) -> usize {
        self.0.load(Relaxed)
    }

    /// Takes up to `wanted` threads out of the count, and says how many it got.
    pub(crate) fn take(&self, wanted: usize) -> usize {
        let before = self.0.fetch_update(Relaxed, Relaxed, |n| Some(n - n.min(wanted)));
        before.unwrap_or(0).min(wanted)
    }
}
