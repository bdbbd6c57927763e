//! Threads that solve a stream of levels, and give their answers back in order.

use std::{process, sync::Mutex, time::Duration};

use pyo3::{exceptions::PyRuntimeError, prelude::*};
use sokobatch::{Cancel, Solver, ordered::Ordered, run::Status};

use crate::{
    level::{Board, Level},
    search::{Answer, Fields, PATIENCE, Search, budget, spawn},
};

/// Threads that do one kind of work. They end when it is dropped, and so do their searches.
pub struct Workers<J, R> {
    pub ordered: Ordered<J, R>,
    cancel: Cancel,
}

impl<J: Send + 'static, R: Send + 'static> Workers<J, R> {
    pub fn start(
        search: &Search,
        threads: usize,
        work: impl Fn(&Search, &mut Solver, J) -> R + Clone + Send + 'static,
    ) -> PyResult<Self> {
        let (ordered, queue) = Ordered::new();
        let this = Self { ordered, cancel: Cancel::default() };
        for _ in 0..threads {
            let (queue, search, work) =
                (queue.clone(), search.with(this.cancel.clone()), work.clone());
            spawn(move |solver| queue.serve(|job| work(&search, solver, job)))?;
        }
        Ok(this)
    }

    /// The results that are next in order: at least one, if any is to come.
    pub fn wait(&mut self, py: Python<'_>) -> PyResult<Vec<R>> {
        loop {
            let ready: Vec<_> = py.detach(|| self.ordered.take(PATIENCE).collect());
            if !ready.is_empty() || self.ordered.unfinished() == 0 {
                return Ok(ready);
            }
            py.check_signals()?;
        }
    }
}

impl<J, R> Drop for Workers<J, R> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// Does `work` on each item, with so many threads, and without the GIL. Ctrl-C stops it.
pub fn map<J: Send + 'static, R: Send + 'static>(
    py: Python<'_>,
    search: &Search,
    jobs: Option<usize>,
    items: Vec<J>,
    work: impl Fn(&Search, &mut Solver, J) -> R + Clone + Send + 'static,
) -> PyResult<Vec<R>> {
    let threads = jobs.unwrap_or(budget()?.workers).min(items.len());
    if threads <= 1 {
        // A thread takes longer to start than a small level to solve.
        return search.here(py, move |search, solver| {
            let items = items.into_iter().take_while(|_| !search.options.cancel.is_cancelled());
            items.map(|item| work(search, solver, item)).collect()
        });
    }
    map_aside(py, search, threads, items, work)
}

/// As [`map`], but never on the calling thread.
pub fn map_aside<J: Send + 'static, R: Send + 'static>(
    py: Python<'_>,
    search: &Search,
    threads: usize,
    items: Vec<J>,
    work: impl Fn(&Search, &mut Solver, J) -> R + Clone + Send + 'static,
) -> PyResult<Vec<R>> {
    let (mut workers, mut results) =
        (Workers::start(search, threads, work)?, Vec::with_capacity(items.len()));
    items.into_iter().for_each(|item| workers.ordered.add(item));
    while workers.ordered.unfinished() > 0 {
        results.extend(workers.wait(py)?);
        py.check_signals()?;
    }
    Ok(results)
}

/// Its threads end when it is closed or dropped.
#[pyclass(module = "sokobatch._native")]
pub struct Pool {
    /// Python wants what it holds to be `Sync`.
    workers: Option<Mutex<Workers<Board, Answer>>>,
    process: u32,
}

impl Pool {
    fn workers(&mut self) -> PyResult<&mut Workers<Board, Answer>> {
        let workers = self.workers.as_mut().filter(|_| self.process == process::id());
        workers.and_then(|workers| workers.get_mut().ok()).ok_or_else(|| {
            let why = "its threads are gone: start solve_many in the process that reads it";
            PyRuntimeError::new_err(why)
        })
    }
}

#[pymethods]
impl Pool {
    #[new]
    fn new(search: &Search, jobs: Option<usize>) -> PyResult<Self> {
        let threads = jobs.unwrap_or(budget()?.workers);
        let workers =
            Workers::start(search, threads, |search, solver, board: Board| match board {
                Ok(level) => search.answer(solver, &level),
                Err(why) => Answer::failed(Status::Invalid, why),
            })?;
        Ok(Self { workers: Some(Mutex::new(workers)), process: process::id() })
    }

    fn add(&mut self, level: &Level) -> PyResult<()> {
        self.workers().map(|workers| workers.ordered.add(level.board.clone()))
    }

    /// The answers that are next in order. With `wait` there is at least one, if any is to come.
    fn take(&mut self, py: Python<'_>, wait: bool) -> PyResult<Vec<Fields>> {
        let workers = self.workers()?;
        let ready =
            if wait { workers.wait(py)? } else { workers.ordered.take(Duration::ZERO).collect() };
        Ok(ready.into_iter().map(Answer::into_fields).collect())
    }

    fn close(&mut self) {
        self.workers = None;
    }
}
