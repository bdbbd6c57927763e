//! The cells of an array, whatever its element type, to XSB symbols and to a board.

use std::sync::Arc;

use foldhash::HashMap;
use pyo3::{exceptions::PyValueError, prelude::*};
use sokobatch::Cell;

use crate::{
    guarded,
    level::{Board, Level},
};

/// An encoding, for arrays of one element type and one number of channels.
#[pyclass(frozen, module = "sokobatch._native")]
pub struct Codes {
    /// From the bytes of a cell to its XSB symbol.
    symbols: HashMap<Vec<u8>, u8>,
    /// The same by [`slot`], for cells of up to a word. Codes that clash are left to the map.
    quick: Box<[(u64, u8); 256]>,
    cell_bytes: usize,
    is_walled: bool,
    hides_goal: bool,
}

/// XSB symbols, row by row.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Drawing {
    pub symbols: Vec<u8>,
    pub width: usize,
}

impl Drawing {
    pub fn of(level: &sokobatch::Level) -> Self {
        let (player, width) = (level.player(), level.width());
        let tiles = level.tiles().iter().enumerate();
        Self {
            symbols: tiles
                .map(|(at, it)| it.symbol(at == player.row * width + player.column) as u8)
                .collect(),
            width,
        }
    }

    pub fn board(&self) -> Board {
        let rows = Vec::from_iter(self.symbols.chunks(self.width));
        sokobatch::Level::from_rows(&rows).map(Arc::new).map_err(|error| error.to_string())
    }
}

#[inline]
fn slot(cell: &[u8]) -> (u64, usize) {
    let mut bytes = [0; 8];
    bytes[..cell.len()].copy_from_slice(cell);
    let word = u64::from_le_bytes(bytes);
    (word, ((word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize)
}

impl Codes {
    /// The cells of each board in `cells`.
    pub fn boards<'a>(
        &self,
        cells: &'a [u8],
        height: usize,
        width: usize,
    ) -> PyResult<std::slice::ChunksExact<'a, u8>> {
        let area = Some(height.saturating_mul(width).saturating_mul(self.cell_bytes))
            .filter(|&area| area > 0);
        Ok(cells
            .chunks_exact(area.ok_or_else(|| PyValueError::new_err("the boards have no cells"))?))
    }

    /// Gives each cell its symbol, or 0.
    #[inline]
    fn decode<const BYTES: usize>(&self, cells: &[u8], symbols: &mut [u8]) {
        for (cell, symbol) in cells.as_chunks::<BYTES>().0.iter().zip(symbols) {
            let (word, slot) = slot(cell);
            *symbol = if self.quick[slot].0 == word { self.quick[slot].1 } else { 0 };
        }
    }

    /// Makes `drawing` that of a board whose `cells` come row by row.
    pub fn draw(&self, cells: &[u8], width: usize, drawing: &mut Drawing) -> Result<(), String> {
        let (symbols, width) = (&mut drawing.symbols, width.max(1));
        symbols.clear();
        symbols.resize(cells.len() / self.cell_bytes, 0);
        match self.cell_bytes {
            1 => self.decode::<1>(cells, symbols),
            2 => self.decode::<2>(cells, symbols),
            3 => self.decode::<3>(cells, symbols),
            4 => self.decode::<4>(cells, symbols),
            7 => self.decode::<7>(cells, symbols),
            8 => self.decode::<8>(cells, symbols),
            _ => {}
        }
        if symbols.contains(&0) {
            for (at, (cell, symbol)) in
                cells.chunks_exact(self.cell_bytes).zip(&mut *symbols).enumerate()
            {
                let unknown = || {
                    format!(
                        "{} holds no code of the encoding",
                        Cell { row: at / width, column: at % width }
                    )
                };
                *symbol = *self.symbols.get(cell).ok_or_else(unknown)?;
            }
        }
        let number = |wanted| symbols.iter().filter(|&&symbol| symbol == wanted).count();
        if self.hides_goal && number(b'$') == number(b'.') + 1 {
            symbols.iter_mut().filter(|symbol| **symbol == b'@').for_each(|symbol| *symbol = b'+');
        }
        drawing.width = width + 2 * usize::from(self.is_walled);
        if self.is_walled {
            let wall = vec![b'#'; drawing.width];
            let rows = symbols.chunks(width).flat_map(|row| [b"#", row, b"#"].concat());
            *symbols = [wall.clone(), rows.collect(), wall].concat();
        }
        Ok(())
    }
}

#[pymethods]
impl Codes {
    #[new]
    fn new(symbols: Vec<(Vec<u8>, u8)>, is_walled: bool, hides_goal: bool) -> PyResult<Self> {
        let cell_bytes = symbols.first().map(|(cell, _)| cell.len()).filter(|&bytes| bytes > 0);
        let cell_bytes = cell_bytes.ok_or_else(|| PyValueError::new_err("there are no codes"))?;
        let mut quick = Box::new([(0, 0); 256]);
        for (cell, symbol) in symbols.iter().filter(|it| it.0.len() <= 8) {
            let (word, slot) = slot(cell);
            quick[slot] = (word, *symbol);
        }
        Ok(Self {
            symbols: symbols.into_iter().collect(),
            quick,
            cell_bytes,
            is_walled,
            hides_goal,
        })
    }

    fn level(&self, cells: &[u8], width: usize) -> PyResult<Level> {
        let mut drawing = Drawing::default();
        guarded(|| {
            Level::of(self.draw(cells, width, &mut drawing).and_then(|()| drawing.board()))
                .unless_unplayable()
        })
    }
}
