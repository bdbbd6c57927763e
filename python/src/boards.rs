//! A batch of boards, with no Python object for any of them, and each of its distinct ones once.

use foldhash::HashMap;
use pyo3::prelude::*;

use crate::{
    codes::{Codes, Drawing},
    level::Level,
};

/// A board, or why there is none.
pub type Drawn = Result<Drawing, String>;

#[pyclass(module = "sokobatch._native")]
#[derive(Default)]
pub struct Boards {
    numbers: HashMap<Drawn, usize>,
    /// The number of each board among the distinct ones.
    order: Vec<usize>,
}

impl Boards {
    fn push(&mut self, board: Drawn) {
        let next = self.numbers.len();
        self.order.push(*self.numbers.entry(board).or_insert(next));
    }

    /// Empties it. Gives the distinct boards, and the place of each board among those.
    pub fn take(&mut self) -> (Vec<Drawn>, Vec<usize>) {
        let Self { numbers, order } = std::mem::take(self);
        let mut distinct = vec![Ok(Drawing::default()); numbers.len()];
        numbers.into_iter().for_each(|(board, number)| distinct[number] = board);
        (distinct, order)
    }
}

#[pymethods]
impl Boards {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// `cells` are those of an array, board by board and row by row.
    fn add_array(
        &mut self,
        codes: &Codes,
        cells: &[u8],
        height: usize,
        width: usize,
    ) -> PyResult<()> {
        for cells in codes.boards(cells, height, width)? {
            let mut drawing = Drawing::default();
            self.push(codes.draw(cells, width, &mut drawing).map(|()| drawing));
        }
        Ok(())
    }

    fn add(&mut self, level: &Level) {
        self.push(level.board.as_deref().map(Drawing::of).map_err(Clone::clone));
    }
}
