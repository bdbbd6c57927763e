//! Work on a stream of jobs in parallel, with the results in the order of the jobs.
//!
//! The caller starts the threads, and stays free between results: it may have to read more jobs, or
//! let Python handle a signal. A slow job holds back the results behind it, but no work.

use std::{
    collections::VecDeque,
    io,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    thread,
    time::Duration,
};

/// With so many jobs ahead, a nap costs the threads nothing, and spares them waking us for each.
const PLENTY: usize = 256;
const NAP: Duration = Duration::from_micros(500);

/// Takes the jobs and gives the results. The workers end when it is dropped.
pub struct Ordered<J, R> {
    jobs: Sender<(usize, J)>,
    results: Receiver<(usize, thread::Result<R>)>,
    /// A place for each job whose result has not been taken, and the number of the first.
    waiting: VecDeque<Option<R>>,
    first: usize,
    unfinished: usize,
}

/// What the threads share.
pub struct Queue<J, R> {
    jobs: Mutex<Receiver<(usize, J)>>,
    results: Sender<(usize, thread::Result<R>)>,
}

impl<J, R> Queue<J, R> {
    /// Does `work` on one job after another. A panic in it goes on where the results are taken.
    pub fn serve(&self, mut work: impl FnMut(J) -> R) {
        let next = || self.jobs.lock().unwrap_or_else(PoisonError::into_inner).recv();
        while let Ok((number, job)) = next()
            && self.results.send((number, catch_unwind(AssertUnwindSafe(|| work(job))))).is_ok()
        {
        }
    }
}

impl<J, R> Ordered<J, R> {
    /// Also gives the queue for the threads to [serve](Queue::serve).
    pub fn new() -> (Self, Arc<Queue<J, R>>) {
        let ((jobs, queued), (done, results)) = (mpsc::channel(), mpsc::channel());
        let queue = Arc::new(Queue { jobs: Mutex::new(queued), results: done });
        (Self { jobs, results, waiting: VecDeque::new(), first: 0, unfinished: 0 }, queue)
    }

    /// Queues a job.
    pub fn add(&mut self, job: J) {
        // The queue lives for as long as any thread serves it.
        let _ = self.jobs.send((self.first + self.waiting.len(), job));
        self.waiting.push_back(None);
        self.unfinished += 1;
    }

    /// How many jobs were not done when it last looked.
    pub fn unfinished(&self) -> usize {
        self.unfinished
    }

    /// The results that are next in order. If no job has ended since the last call, it waits for
    /// one, with so much `patience`.
    pub fn take(&mut self, patience: Duration) -> impl Iterator<Item = R> {
        if self.unfinished >= PLENTY && !patience.is_zero() {
            thread::sleep(NAP);
        }
        let first = (self.unfinished > 0).then(|| self.results.recv_timeout(patience).ok());
        for (number, result) in first.flatten().into_iter().chain(self.results.try_iter()) {
            self.waiting[number - self.first] = Some(result.unwrap_or_else(|it| resume_unwind(it)));
            self.unfinished -= 1;
        }
        let ready = self.waiting.iter().take_while(|result| result.is_some()).count();
        self.first += ready;
        self.waiting.drain(..ready).flatten()
    }
}

/// Works on `jobs` with so many threads, each of which makes its own `worker`. Meanwhile this thread reads the jobs,
/// and lets `deliver` have the results in order. After an error it calls `stop`, to hurry the workers.
pub(crate) fn for_each<J: Send, R: Send, E, W: FnMut(J) -> R>(
    threads: usize,
    jobs: impl Iterator<Item = J>,
    worker: impl Fn() -> W + Sync,
    mut deliver: impl FnMut(R) -> Result<(), E>,
    stop: impl FnOnce(),
) -> io::Result<Result<(), E>> {
    /// How many jobs are read ahead of the threads.
    const AHEAD: usize = 64;
    let (results, queue) = Ordered::new();
    thread::scope(|scope| {
        let run = || {
            let (mut results, mut jobs) = (results, jobs.fuse());
            for _ in 0..threads {
                thread::Builder::new().spawn_scoped(scope, || queue.serve(worker()))?;
            }
            loop {
                let room = AHEAD.max(2 * threads) - results.unfinished();
                jobs.by_ref().take(room).for_each(|job| results.add(job));
                if results.unfinished() == 0 {
                    return Ok(Ok(()));
                } else if let Err(error) = results.take(Duration::MAX).try_for_each(&mut deliver) {
                    return Ok(Err(error));
                }
            }
        };
        let end = run();
        stop();
        end
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_job_holds_back_results_and_no_work() {
        let ((mut ordered, queue), (release, held)) = (Ordered::new(), mpsc::channel());
        let held = Mutex::new(held);
        let work = |job: u32| if job == 0 { held.lock().unwrap().recv().unwrap() } else { job };
        thread::scope(|scope| {
            (0..2).for_each(|_| drop(scope.spawn(|| queue.serve(work))));
            (0..1000).for_each(|job| ordered.add(job));
            while ordered.unfinished() > 1 {
                assert_eq!(ordered.take(Duration::MAX).count(), 0);
            }
            release.send(0).unwrap();
            assert!(ordered.take(Duration::MAX).eq(0..1000));
            drop(ordered);
        });
    }
}
