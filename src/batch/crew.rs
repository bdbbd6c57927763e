//! The workers: which of them solves what, and when.
//!
//! Work goes in rounds. First every worker takes jobs from the queue. Then the levels that ran out
//! of memory only because others held it are solved one by one, each with the whole pool. Nearly
//! always there is one round; more keep the list of such levels short.

use std::{
    mem,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::{
    attempt::{Attempt, Context},
    job::Job,
    lock,
    queue::Queue,
    sink::Sink,
};
use crate::{
    Options, Solver, SpareThreads,
    run::{FolderError, row::Encoder},
};

/// A round ends when the levels that wait for the whole pool hold so many bytes.
const MOST_CROWDED_BYTES: usize = 1 << 20;

/// What the workers of a run share.
pub(super) struct Crew {
    pub queue: Queue,
    pub context: Context,
    pub options: Options,
    /// Threads in all: those of the rayon pool, and the spare ones.
    pub threads: usize,
    /// `None` once the run is over, for a worker that was too slow to stop.
    pub sink: Mutex<Option<Sink>>,
}

#[derive(Default)]
struct Crowded {
    jobs: Mutex<Vec<Job>>,
    bytes: AtomicUsize,
}

impl Crowded {
    fn is_full(&self) -> bool {
        self.bytes.load(Relaxed) >= MOST_CROWDED_BYTES
    }
}

impl Crew {
    /// Solves every job on the current rayon pool, unless the run is cancelled.
    pub fn run(&self) -> Result<(), FolderError> {
        loop {
            let crowded = Crowded::default();
            let options = self.options_for(rayon::current_num_threads());
            let results = rayon::broadcast(|_| {
                self.work_together(&options, &crowded).inspect_err(|_| options.cancel.cancel())
            });
            results.into_iter().collect::<Result<(), _>>()?;

            let mut jobs = mem::take(&mut *lock(&crowded.jobs));
            jobs.sort_unstable_by_key(|job| job.row);
            let (options, mut worker) = (self.options_for(1), None);
            for job in jobs.iter_mut().take_while(|_| !options.cancel.is_cancelled()) {
                self.finish(job, worker.get_or_insert_with(Worker::new), &options, true)?;
            }
            if !crowded.is_full() {
                return Ok(());
            }
        }
    }

    fn options_for(&self, workers: usize) -> Options {
        let spare_threads = SpareThreads::default();
        spare_threads.add(self.threads - workers);
        Options { spare_threads, ..self.options.clone() }
    }

    fn work_together(&self, options: &Options, crowded: &Crowded) -> Result<(), FolderError> {
        let mut worker = None;
        while !options.cancel.is_cancelled()
            && !crowded.is_full()
            && let Some(mut job) = self.queue.take()
        {
            if !self.finish(&mut job, worker.get_or_insert_with(Worker::new), options, false)? {
                crowded.bytes.fetch_add(job.bytes(), Relaxed);
                lock(&crowded.jobs).push(job);
            }
        }
        drop(worker);
        options.spare_threads.add(1);
        Ok(())
    }

    /// Returns `false` if the job must be tried again alone.
    fn finish(
        &self,
        job: &mut Job,
        worker: &mut Worker,
        options: &Options,
        alone: bool,
    ) -> Result<bool, FolderError> {
        match self.context.attempt(job, &mut worker.solver, options, alone)? {
            Attempt::Crowded(found) => {
                job.found_when_crowded = found;
                return Ok(false);
            }
            Attempt::Cancelled => {}
            Attempt::Done(done) => {
                let encoded = worker.encoder.encode(&done.record);
                if let Some(sink) = lock(&self.sink).as_mut() {
                    sink.add(job.row, &done, encoded)?;
                }
            }
        }
        Ok(true)
    }
}

/// What a thread reuses from one level to the next.
struct Worker {
    solver: Solver,
    encoder: Encoder,
}

impl Worker {
    fn new() -> Self {
        Self { solver: Solver::new(), encoder: Encoder::new() }
    }
}
