//! One search, and its result in plain values.

use std::{
    cell::Cell,
    io,
    sync::{Arc, OnceLock, RwLock},
    thread,
    time::{Duration, Instant},
};

use pyo3::{
    exceptions::{PyRuntimeError, PyValueError},
    prelude::*,
};
use sokobatch::{
    Cancel, MemoryPool, Objective, Options, Solver, Verdict,
    budget::Budget,
    run::{Settings, Status},
};

use crate::{level::Level, unless_panic};

/// How long a wait or a search goes on between two looks for a Ctrl-C.
pub const PATIENCE: Duration = Duration::from_millis(20);

/// What to search for, and within which limits.
#[pyclass(frozen, module = "sokobatch._native")]
#[derive(Clone)]
pub struct Search {
    pub options: Options,
    /// Shared while searching; held alone by a search that needs all the memory.
    turn: Arc<RwLock<()>>,
}

/// How a level has ended.
pub struct Answer {
    pub status: Status,
    /// In LURD.
    pub solution: Option<String>,
    pub lower_bound: Option<u64>,
    pub nodes: u64,
    pub seconds: f64,
    pub message: String,
}

/// The status, the solution, its pushes, the lower bound, the nodes, the seconds and the message.
pub type Fields = (&'static str, Option<String>, Option<usize>, Option<u64>, u64, f64, String);

impl Answer {
    pub fn failed(status: Status, message: String) -> Self {
        Self { status, solution: None, lower_bound: None, nodes: 0, seconds: 0.0, message }
    }

    pub fn pushes(&self) -> Option<usize> {
        self.solution.as_ref().map(|lurd| lurd.bytes().filter(u8::is_ascii_uppercase).count())
    }

    pub fn into_fields(self) -> Fields {
        let (pushes, Self { status, solution, lower_bound, nodes, seconds, message }) =
            (self.pushes(), self);
        (status.name(), solution, pushes, lower_bound, nodes, seconds, message)
    }
}

/// The threads and the memory that this process may use. Finding out takes a millisecond.
pub fn budget() -> PyResult<&'static Budget> {
    static BUDGET: OnceLock<Result<Budget, String>> = OnceLock::new();
    let find = || Budget::new(&Settings::default(), 0).map_err(|error| error.to_string());
    BUDGET.get_or_init(find).as_ref().map_err(|why| PyRuntimeError::new_err(why.clone()))
}

/// Starts a thread that searches. None is kept between calls, so a forked child misses none.
pub fn spawn(work: impl FnOnce(&mut Solver) + Send + 'static) -> io::Result<()> {
    let builder = thread::Builder::new().name("sokobatch".into()).stack_size(4 << 20);
    builder.spawn(|| work(&mut Solver::new())).map(drop)
}

thread_local! {
    static SOLVER: Cell<Solver> = Cell::default();
    /// When the search on this thread is next to let Python handle its signals.
    static NEXT_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Whether a handler of Python's has raised an exception, as that of Ctrl-C does.
fn is_interrupted() -> bool {
    if NEXT_LOOK.get().is_none_or(|next| Instant::now() < next) {
        return false;
    }
    let raised = Python::try_attach(|py| py.check_signals().err()).flatten();
    let is_raised = raised.is_some();
    NEXT_LOOK.set((!is_raised).then(|| Instant::now() + PATIENCE));
    RAISED.set(raised);
    is_raised
}

impl Search {
    /// The same search, with a stop signal of its own.
    pub fn with(&self, cancel: Cancel) -> Self {
        let mut this = self.clone();
        this.options.cancel = cancel;
        this
    }

    /// Does `work` on the calling thread, without the GIL. Ctrl-C cancels the search that it is given.
    pub fn here<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Self, &mut Solver) -> T + Send,
    ) -> PyResult<T> {
        let search = self.with(Cancel::polling(is_interrupted));
        let result = py.detach(|| {
            // A signal handler may solve a level of its own meanwhile.
            let mut solver = SOLVER.take();
            NEXT_LOOK.set(Some(Instant::now() + PATIENCE));
            let result = work(&search, &mut solver);
            SOLVER.set(solver);
            result
        });
        RAISED.take().map_or(Ok(result), Err)
    }

    /// A panic is an answer like any other.
    pub fn answer(&self, solver: &mut Solver, level: &sokobatch::Level) -> Answer {
        let start = Instant::now();
        let outcome = unless_panic(|| solver.solve_in_turn(level, &self.options, &self.turn));
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(message) => {
                *solver = Solver::new();
                return Answer::failed(Status::Error, message);
            }
        };
        let solution = match &outcome.verdict {
            Verdict::Optimal(it) | Verdict::Solved(it) | Verdict::Contradicted(it) => {
                Some(it.to_lurd())
            }
            _ => None,
        };
        let message = outcome.verdict.fault().or_else(|| outcome.reason());
        Answer {
            status: Status::of(&outcome.verdict),
            solution,
            lower_bound: outcome.lower_bound,
            nodes: outcome.nodes,
            seconds: start.elapsed().as_secs_f64(),
            message: message.unwrap_or_default(),
        }
    }
}

#[pymethods]
impl Search {
    #[new]
    fn new(
        objective: &str,
        time_limit: Option<f64>,
        node_limit: Option<i64>,
        memory_limit: Option<i64>,
        proven_only: bool,
        require_push: bool,
    ) -> PyResult<Self> {
        let refuse = |name| PyValueError::new_err(format!("{name} must be above 0, or None"));
        let count = |name, limit: Option<i64>| {
            limit.map(|it| if it > 0 { Ok(it as u64) } else { Err(refuse(name)) }).transpose()
        };
        if time_limit.is_some_and(|seconds| seconds.is_nan() || seconds <= 0.0) {
            return Err(refuse("time_limit"));
        }
        let mut options = Options::default();
        options.objective = Objective::from_name(objective).ok_or_else(|| {
            let names: Vec<_> = Objective::ALL.iter().map(|it| it.name()).collect();
            PyValueError::new_err(format!(
                "the objective {objective:?} is none of {}",
                names.join(", ")
            ))
        })?;
        options.time_limit = time_limit.and_then(|it| Duration::try_from_secs_f64(it).ok());
        options.node_limit = count("node_limit", node_limit)?;
        let memory = count("memory_limit", memory_limit)?;
        options.memory = MemoryPool::new(memory.unwrap_or(budget()?.memory_limit));
        (options.proven_only, options.require_push) = (proven_only, require_push);
        Ok(Self { options, turn: Arc::default() })
    }

    fn solve(&self, py: Python<'_>, level: &Level) -> PyResult<Fields> {
        let level = level.playable()?;
        match self.here(py, |search, solver| search.answer(solver, level))? {
            Answer { status: Status::Error, message, .. } => Err(PyRuntimeError::new_err(message)),
            answer => Ok(answer.into_fields()),
        }
    }
}
