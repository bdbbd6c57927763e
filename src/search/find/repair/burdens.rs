//! What each square weighs while only one side has a box there.
//!
//! A square that is still unsettled when the search is stuck gets heavier, so the next repair sees
//! to it first, even at the cost of easier ones. This is Paul Morris's breakout method.

use fastrand::Rng;

use super::strategies::BOX;
use crate::search::grid::{Grid, Square};

/// One time in so many that the search is stuck, a quarter of all that was added is forgotten.
const MEMORY: u8 = 50;

/// By square, the weight that has been added to it.
pub struct Burdens(Vec<u16>);

impl Burdens {
    pub fn new(grid: &Grid) -> Self {
        Self(grid.table(0))
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// A box that is not in place leaves two squares unsettled.
    #[inline(always)]
    pub fn weight(&self, square: Square) -> i64 {
        BOX / 2 + self.added(square)
    }

    #[inline(always)]
    pub fn added(&self, square: Square) -> i64 {
        self.0[square].into()
    }

    pub fn raise(&mut self, unsettled: &[Square], random: &mut Rng) {
        for &square in unsettled {
            self.0[square] = self.0[square].saturating_add(random.bool().into());
        }
        if random.u8(..MEMORY) == 0 {
            self.0.iter_mut().for_each(|added| *added -= added.div_ceil(4));
        }
    }
}
