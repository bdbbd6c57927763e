//! Keeps jobs ready, a little ahead of the workers.

use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard},
};

use super::{job::Job, lock, source::Source};

/// Reading ahead stops at so many levels, or at so many of their bytes.
const AHEAD_LEVELS: usize = 64;
const AHEAD_BYTES: usize = 128 << 10;

/// Hands out jobs one at a time, so that a slow level keeps no other from the other workers.
/// Whoever sees the queue run low reads more, while the others go on taking from it.
pub(super) struct Queue {
    ready: Mutex<Ready>,
    source: Mutex<Source>,
}

#[derive(Default)]
struct Ready {
    jobs: VecDeque<Job>,
    bytes: usize,
}

impl Queue {
    pub fn new(source: Source) -> Self {
        Self { ready: Mutex::default(), source: Mutex::new(source) }
    }

    /// The next job, or `None` at the end of the inputs or once the run is cancelled.
    pub fn take(&self) -> Option<Job> {
        loop {
            let mut ready = lock(&self.ready);
            if let Some(job) = ready.jobs.pop_front() {
                ready.bytes -= job.bytes();
                let low = ready.jobs.len() < AHEAD_LEVELS / 2 && ready.bytes < AHEAD_BYTES / 2;
                drop(ready);
                if low && let Ok(mut source) = self.source.try_lock() {
                    self.refill(&mut source, false);
                }
                return Some(job);
            }
            drop(ready);
            let mut source = lock(&self.source);
            let is_empty = lock(&self.ready).jobs.is_empty();
            if is_empty && !self.refill(&mut source, true) {
                return None;
            }
        }
    }

    /// Says whether it found any job. A pipe can keep its reader waiting for ever, so only a worker
    /// that has nothing else to do may read one.
    fn refill(&self, source: &mut Source, idle: bool) -> bool {
        let (mut jobs, mut bytes) = (Vec::new(), 0);
        while jobs.len() < AHEAD_LEVELS
            && bytes < AHEAD_BYTES
            && let Some(job) = source.next(idle && jobs.is_empty())
        {
            bytes += job.bytes();
            jobs.push(job);
        }
        let mut ready = lock(&self.ready);
        ready.bytes += bytes;
        ready.jobs.extend(jobs);
        bytes > 0
    }

    /// Waits for any worker that is reading.
    pub fn source(&self) -> MutexGuard<'_, Source> {
        lock(&self.source)
    }
}
