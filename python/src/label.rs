//! Solves a block of boards of one size, with no Python object for any of them.

use std::sync::Arc;

use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};
use sokobatch::{Direction, run::Status};

use crate::{
    codes::Codes,
    pool::Workers,
    search::{Answer, Search, budget},
    unless_panic,
};

/// The status as a place in [`Status::ALL`], the moves, the pushes, the lower bound, and the first
/// step as a place in [`Direction::ALL`]. What does not exist is -1.
type Label = [i32; 5];

/// A [`Label`] for each board, as native bytes, and the messages of the boards that have a fault.
type Labels<'py> = (Bound<'py, PyBytes>, Vec<(usize, String)>);

fn label_of(answer: &Answer) -> Label {
    let lurd = answer.solution.as_deref();
    let first = lurd.and_then(|lurd| lurd.chars().next()).and_then(Direction::from_lurd);
    let status = Status::ALL.iter().position(|&status| status == answer.status);
    let bound = answer.lower_bound.map(|bound| bound as usize);
    [status, lurd.map(str::len), answer.pushes(), bound, first.map(|first| first as usize)]
        .map(|value| value.map_or(-1, |value| value.try_into().unwrap_or(i32::MAX)))
}

/// `cells` are those of an array, board by board and row by row.
#[pyfunction]
pub fn label<'py>(
    py: Python<'py>,
    search: &Search,
    codes: &Codes,
    cells: &[u8],
    height: usize,
    width: usize,
    jobs: Option<usize>,
) -> PyResult<Labels<'py>> {
    let area = Some(codes.bytes(height, width)).filter(|&area| area > 0);
    let area = area.ok_or_else(|| PyValueError::new_err("the boards have no cells"))?;
    let (count, cells) = (cells.len() / area, Arc::<[u8]>::from(cells));
    let (codes, threads) = (codes.clone(), jobs.unwrap_or(budget()?.workers).min(count));
    let mut workers = Workers::start(search, threads, move |search, solver, at: usize| {
        let answer = match unless_panic(|| codes.board(&cells[at * area..][..area], width)) {
            Ok(Ok(level)) => search.answer(solver, &level),
            Ok(Err(why)) => Answer::failed(Status::Invalid, why),
            Err(message) => Answer::failed(Status::Error, message),
        };
        let has_fault = matches!(answer.status, Status::Invalid | Status::Error);
        (label_of(&answer), has_fault.then_some((at, answer.message)))
    })?;
    (0..count).for_each(|at| workers.ordered.add(at));

    let (mut bytes, mut faults) = (Vec::with_capacity(count * size_of::<Label>()), Vec::new());
    while workers.ordered.unfinished() > 0 {
        for (label, fault) in workers.wait(py)? {
            bytes.extend(label.into_iter().flat_map(i32::to_ne_bytes));
            faults.extend(fault);
        }
        py.check_signals()?;
    }
    Ok((PyBytes::new(py, &bytes), faults))
}
