//! `generate` and `analyze`, in plain values.

use std::{num::NonZeroUsize, sync::Arc, time::Duration};

use pyo3::{exceptions::PyValueError, prelude::*};
use sokobatch::{
    Cell, Solution, Solver,
    analysis::{Analysis, analyze_with},
    generate::{Generated, Request},
    run::Status,
};

use crate::{
    level::{Board, Level},
    pool::{map, map_aside},
    search::Search,
    unless_panic,
};

/// The options of `generate`, but for the limits that a [`Search`] has.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wish<'py> {
    count: usize,
    size: Option<(usize, usize)>,
    boxes: Option<usize>,
    moves: (u64, u64),
    pushes: Option<(u64, u64)>,
    difficulty: Option<(f64, f64)>,
    seed: u64,
    like: Vec<Bound<'py, Level>>,
    exclude: Vec<Bound<'py, Level>>,
    unsolvable: f64,
    total_time: Option<f64>,
    memory_limit: Option<u64>,
    jobs: Option<NonZeroUsize>,
}

/// Each level with its solution, its fewest pushes and its difficulty; and why there are too few.
type Puzzles = (Vec<(Level, Option<u64>, Option<f64>)>, Option<String>);

#[pyfunction]
pub fn generate(py: Python<'_>, search: &Search, wish: Wish<'_>) -> PyResult<Puzzles> {
    let levels = |all: &[Bound<'_, Level>]| {
        all.iter().map(|it| it.get().playable().cloned()).collect::<PyResult<_>>()
    };
    let mut request = Request::default();
    (request.count, request.size, request.boxes, request.seed) =
        (wish.count, wish.size, wish.boxes, wish.seed);
    (request.like, request.exclude) = (levels(&wish.like)?, levels(&wish.exclude)?);
    request.moves = wish.moves.0..=wish.moves.1;
    request.pushes = wish.pushes.map(|(least, most)| least..=most);
    request.difficulty = wish.difficulty.map(|(least, most)| least..=most);
    (request.unsolvable, request.jobs, request.memory_limit) =
        (wish.unsolvable, wish.jobs, wish.memory_limit);
    let total_time = wish.total_time.map(Duration::try_from_secs_f64).transpose();
    request.total_time =
        total_time.map_err(|why| PyValueError::new_err(format!("total_time: {why}")))?;
    request.time_limit = search.options.time_limit;
    request.node_limit = search.options.node_limit.unwrap_or(request.node_limit);
    let work = |search: &Search, _: &mut Solver, mut request: Request| {
        request.cancel = search.options.cancel.clone();
        unless_panic(|| sokobatch::generate::generate(&request).map_err(|error| error.to_string()))
            .flatten()
    };
    let generated = map_aside(py, search, 1, vec![request], work)?.remove(0);
    let Generated { puzzles, shortfall, .. } = generated.map_err(PyValueError::new_err)?;
    let puzzles = puzzles.into_iter().zip(1_u64..).map(|(puzzle, number)| {
        let (title, stored) = (
            format!("Seed {}, level {number}", wish.seed),
            Vec::from_iter(puzzle.solution.as_ref().map(Solution::to_lurd)),
        );
        (
            Level { title, stored, ..Level::of(Ok(Arc::new(puzzle.level))) },
            puzzle.fewest_pushes,
            puzzle.difficulty,
        )
    });
    Ok((puzzles.collect(), shortfall.map(|it| it.to_string())))
}

/// Rows and columns.
type Cells = Option<Vec<(usize, usize)>>;

/// What is known of a level, under the names of `Analyses` in Python.
#[derive(Default, IntoPyObject)]
pub struct Findings {
    status: &'static str,
    message: String,
    decided: bool,
    solution: Option<String>,
    fewest_pushes: Option<u64>,
    difficulty: Option<f64>,
    solutions: Option<f64>,
    solutions_differ: Option<bool>,
    shortcut: &'static str,
    dead_squares: Cells,
    idle_boxes: Cells,
    spare_floor: Cells,
    unused_floor: Cells,
    spare_boxes: Cells,
    spare_goals: Cells,
    dead_boxes: Cells,
    mends: Cells,
}

impl From<Analysis> for Findings {
    fn from(found: Analysis) -> Self {
        let cells = |cells: Option<Vec<Cell>>| {
            cells.map(|all| all.iter().map(|it| (it.row, it.column)).collect())
        };
        let (spare_boxes, spare_goals) =
            found.spare_pairs.clone().map(|it| it.into_iter().unzip()).unzip();
        Self {
            status: Status::of(&found.verdict).name(),
            message: found.verdict.fault().or(found.reason.clone()).unwrap_or_default(),
            decided: found.stopped_by.is_none(),
            solution: found.solution().map(Solution::to_lurd),
            fewest_pushes: found.fewest_pushes,
            difficulty: found.difficulty,
            solutions: found.solutions.and_then(|it| it.to_string().parse().ok()),
            solutions_differ: found.solutions_differ,
            shortcut: found.shortcut.map_or("", |it| it.map_or("none", |it| it.kind.name())),
            dead_squares: cells(Some(found.dead_squares)),
            idle_boxes: cells(found.idle_boxes),
            spare_floor: cells(found.spare_floor),
            unused_floor: cells(found.unused_floor),
            spare_boxes: cells(spare_boxes),
            spare_goals: cells(spare_goals),
            dead_boxes: cells(found.dead_boxes),
            mends: cells(found.mends),
        }
    }
}

#[pyfunction]
pub fn analyze(
    py: Python<'_>,
    search: &Search,
    levels: Vec<Bound<'_, Level>>,
    jobs: Option<usize>,
) -> PyResult<Vec<Findings>> {
    let objective = search.options.objective;
    let rank = |it: &Solution| (objective.cost(it.moves() as u64, it.pushes() as u64), it.moves());
    let levels = levels
        .iter()
        .map(|it| (it.get().board.clone(), it.get().replayed().flatten().min_by_key(rank)));
    map(
        py,
        search,
        jobs,
        levels.collect(),
        |search, solver, (board, stored): (Board, Option<Solution>)| {
            let failed = |status: Status, message| Findings {
                status: status.name(),
                message,
                ..Findings::default()
            };
            match board.map(|level| {
                unless_panic(|| analyze_with(solver, &level, stored.as_ref(), &search.options))
            }) {
                Ok(Ok(found)) => found.into(),
                Ok(Err(message)) => {
                    *solver = Solver::new();
                    failed(Status::Error, message)
                }
                Err(why) => failed(Status::Invalid, why),
            }
        },
    )
}
