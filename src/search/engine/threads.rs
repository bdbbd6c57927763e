//! The worker threads of one level.

use std::{panic, sync::Mutex, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// A pool of its own for a level that has borrowed spare threads. It is kept between rounds.
#[derive(Default)]
pub struct Threads(Option<ThreadPool>);

impl Threads {
    /// Does `work` in a pool of so many `threads`, and tells it how many it has got.
    pub fn run(&mut self, threads: usize, work: &mut (dyn FnMut(usize) + Send)) {
        if self.0.as_ref().is_none_or(|pool| pool.current_num_threads() != threads) {
            self.0 = ThreadPoolBuilder::new().num_threads(threads).build().ok();
        }
        // If this thread is in a pool itself, waiting on another would set it to that pool's jobs.
        let has_run = self.0.as_ref().is_some_and(|pool| {
            thread::scope(|scope| {
                let work = || pool.install(|| work(threads));
                let Ok(waiter) = thread::Builder::new().spawn_scoped(scope, work) else {
                    return false;
                };
                waiter.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
                true
            })
        });
        if !has_run {
            work(1);
        }
    }
}

/// Does `work` on the `items`, in their order, on up to so many `threads` of the current pool.
pub fn for_each<T: Send>(threads: usize, items: &mut [T], work: &(dyn Fn(&mut T) + Sync)) {
    let (threads, waiting) = (threads.min(items.len()), Mutex::new(items.iter_mut()));
    on_threads(threads, &|| {
        while let Some(item) = waiting.lock().ok().and_then(|mut items| items.next()) {
            work(item);
        }
    });
}

fn on_threads(threads: usize, work: &(dyn Fn() + Sync)) {
    if threads <= 1 {
        return work();
    }
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}
