//! Where the two sides have met.

use super::{
    SOLVED,
    arena::{Chunk, Front, Marks},
    rows::{Ground, ROWS, Rows},
};
use crate::search::board::{Forward, Side, ones};

/// The node in which the sides have met, and by side the front that leads there, or 0.
#[derive(Clone, Copy)]
pub struct Meeting {
    /// `usize::MAX` if they have not met.
    pub reduced: usize,
    pub node: u16,
    pub fronts: [u16; 2],
}

pub struct Meetings {
    /// By square, the reduced cost for ending there.
    pub endings: [u8; 64],
    pub best: Meeting,
    /// No meeting that is yet to be found has a lower reduced cost.
    pub least: usize,
}

impl Meetings {
    pub const NONE: Self = Self {
        endings: [0; 64],
        least: 0,
        best: Meeting { reduced: usize::MAX, node: 0, fronts: [0; 2] },
    };

    /// Takes note of a `step` of `side` onto one square of the other.
    fn add(&mut self, chunks: &[Chunk], side: Side, step: Front) {
        if self.best.reduced <= self.least {
            return;
        }
        let Front { squares: square, node, parent, cost, .. } = step;
        let find = |chunk: &Chunk| {
            // This much takes one vector instruction.
            let has_node = chunk.nodes.iter().fold(false, |has, &it| has | (it == node));
            let has_it =
                |&row: &usize| chunk.nodes[row] == node && chunk.squares[row] & square != 0;
            let row = has_node.then(|| (0..ROWS).find(has_it))??;
            Some((chunk.fronts[row], chunk.cost as usize))
        };
        // As a rule it is one of the latest.
        let found = (node != SOLVED).then(|| chunks.iter().rev().find_map(find)).flatten();
        let (other, rest) =
            found.unwrap_or((0, self.endings[square.trailing_zeros() as usize % 64].into()));
        let reduced = usize::from(cost) + rest;
        if reduced < self.best.reduced {
            let fronts = if side == Forward { [parent, other] } else { [other, parent] };
            self.best = Meeting { reduced, node, fronts };
        }
    }

    /// Looks through `rows` of this `cost` that have walked.
    #[cold]
    pub fn on_foot(
        &mut self,
        chunks: &[Chunk],
        rows: &Rows,
        ground: &Ground,
        side: Side,
        cost: usize,
    ) {
        for row in 0..rows.count {
            for squares in ones(rows.other.0[row]).map(|it| 1 << it) {
                let reduced = if ground.is_free(rows.squares.0[row], squares) { 0 } else { 2 };
                let (node, parent, cost) =
                    (rows.nodes[row], rows.fronts[row], cost as u16 + reduced);
                self.add(chunks, side, Front { squares, node, parent, link: 0, cost });
            }
        }
    }

    /// Looks through `fronts` that pushes have made.
    #[cold]
    pub fn by_push(&mut self, chunks: &[Chunk], fronts: &[Front], marks: &Marks, side: Side) {
        for &step in fronts {
            if step.squares & marks[usize::from(step.node)][side.opposite()] != 0 {
                self.add(chunks, side, step);
            }
        }
    }
}
