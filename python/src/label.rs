//! Solves a batch of boards into columns of numbers.

use pyo3::{prelude::*, types::PyByteArray};
use sokobatch::{Direction, Game, Level, Solver, run::Status};

use crate::{
    boards::{Boards, Drawn},
    pool::map,
    search::{Answer, Search},
    unless_panic,
};

/// As the value of an action: it leads to a deadlock, and a limit came first.
const DEAD: i64 = -1;
const UNKNOWN: i64 = -2;

/// The status as a place in [`Status::ALL`], the moves, the pushes, the lower bound, the nodes, the first
/// step as a place in [`Direction::ALL`], and the moves that are left after each of those. What does not exist is -1.
type Label = [i64; 10];

/// The [`Label`]s as native bytes, and the messages of the boards that have a fault.
type Labels<'py> = (Bound<'py, PyByteArray>, Vec<(usize, String)>);

fn moves_left(answer: &Answer) -> i64 {
    match (answer.status, &answer.solution) {
        (Status::Optimal, Some(lurd)) => lurd.len() as i64,
        (Status::Unsolvable, _) => DEAD,
        _ => UNKNOWN,
    }
}

/// The moves that are left after each step from a level with this `answer`, and the nodes that they took.
fn action_values(
    level: &Level,
    answer: &Answer,
    mut solve: impl FnMut(&Level) -> Answer,
) -> ([i64; 4], u64) {
    let (here, mut nodes) = (moves_left(answer), 0);
    let first =
        answer.solution.as_ref().and_then(|lurd| Direction::from_lurd(lurd.chars().next()?));
    let values = Direction::ALL.map(|direction| {
        let mut game = Game::new(level);
        if here == DEAD || game.step(direction).is_err() {
            return here;
        } else if here > 0 && first == Some(direction) {
            return here - 1;
        }
        let answer = Level::from_rows(&game.rows()).map(|it| solve(&it));
        answer.inspect(|it| nodes += it.nodes).map_or(UNKNOWN, |it| moves_left(&it))
    });
    (values, nodes)
}

fn label_of(
    search: &Search,
    solver: &mut Solver,
    board: Drawn,
    wants_values: bool,
) -> (Label, Option<String>) {
    let board = unless_panic(|| board?.board());
    let answer = match &board {
        Ok(Ok(level)) => search.answer(solver, level),
        Ok(Err(why)) => Answer::failed(Status::Invalid, why.clone()),
        Err(message) => Answer::failed(Status::Error, message.clone()),
    };
    let ([up, down, left, right], nodes) = match &board {
        Ok(Ok(level)) if wants_values => {
            action_values(level, &answer, |it| search.answer(solver, it))
        }
        _ => ([UNKNOWN; 4], 0),
    };
    let lurd = answer.solution.as_deref();
    let first = lurd.and_then(|lurd| lurd.chars().next()).and_then(Direction::from_lurd);
    let status = Status::ALL.iter().position(|&status| status == answer.status);
    let bound = answer.lower_bound.map(|bound| bound.min(i32::MAX as u64) as usize);
    let [status, moves, pushes, bound, first] =
        [status, lurd.map(str::len), answer.pushes(), bound, first.map(|it| it as usize)]
            .map(|value| value.map_or(-1, |value| value as i64));
    let has_fault = matches!(answer.status, Status::Invalid | Status::Error);
    let label =
        [status, moves, pushes, bound, (answer.nodes + nodes) as i64, first, up, down, left, right];
    (label, has_fault.then_some(answer.message))
}

#[pyfunction]
pub fn label<'py>(
    py: Python<'py>,
    search: &Search,
    boards: &mut Boards,
    wants_values: bool,
    jobs: Option<usize>,
) -> PyResult<Labels<'py>> {
    let (distinct, order) = boards.take();
    let labels = map(py, search, jobs, distinct, move |search, solver, board| {
        label_of(search, solver, board, wants_values)
    })?;
    let faults =
        order.iter().enumerate().filter_map(|(at, &number)| Some((at, labels[number].1.clone()?)));
    let numbers = Vec::from_iter(order.iter().map(|&number| labels[number].0));
    Ok((PyByteArray::new(py, bytemuck::cast_slice(&numbers)), faults.collect()))
}
