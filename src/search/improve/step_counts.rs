//! How far apart any two squares are on the empty floor. No walk and no box gets there sooner.

use std::cell::OnceCell;

use crate::search::{
    board::{Bitboard, Floor, Square},
    outcome::Limit,
    proof::Facts,
    store::Charge,
};

/// A row is made when it is first asked for.
pub struct StepCounts<const W: usize> {
    floor: Floor<W>,
    rows: Vec<OnceCell<Box<[[u16; 64]; W]>>>,
    _rows: Charge,
}

impl<const W: usize> StepCounts<W> {
    pub fn new(facts: &Facts<W>) -> Result<Self, Limit> {
        let floor = facts.board.floor;
        let _rows = Charge::new(&facts.memory, floor.squares.len() * size_of::<[[u16; 64]; W]>())?;
        Ok(Self { floor, rows: vec![OnceCell::new(); 64 * W], _rows })
    }

    #[cold]
    fn row(&self, to: Square) -> Box<[[u16; 64]; W]> {
        let mut row = Box::new([[0; 64]; W]);
        for (steps, ring) in (0..).zip(self.floor.rings(Bitboard::one(to), Bitboard::EMPTY)) {
            ring.into_iter().for_each(|from| row.as_flattened_mut()[from] = steps);
        }
        row
    }

    #[inline]
    pub fn between(&self, from: Square, to: Square) -> i64 {
        self.rows[to].get_or_init(|| self.row(to)).as_flattened()[from].into()
    }

    /// As [`Self::between`], or 0 with nowhere to go.
    #[inline]
    pub fn towards(&self, from: Square, to: Option<Square>) -> i64 {
        to.map_or(0, |to| self.between(from, to))
    }
}
