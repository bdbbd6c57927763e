//! The [guide](crate::search::find::guide) for positions on bitboards.

use crate::search::{
    board::{Bitboard, Side, Square},
    engine::Knowledge,
    find::guide::{Guide, Spot},
    outcome::Limit,
    proof::Facts,
};

pub struct Guidance<const W: usize> {
    pub guide: Guide,
    /// By square, its spot.
    spots: Vec<u16>,
    /// The squares that the guide does not take for walls.
    floor: Bitboard<W>,
    /// By side, the boxes in view.
    boxes: [Bitboard<W>; 2],
    changed: Vec<Spot>,
}

impl<const W: usize> Guidance<W> {
    pub fn new(facts: &Facts<W>) -> Result<Self, Limit> {
        let (grid, layout) = (facts.grid(), &facts.board.layout);
        let guide = Guide::new(&grid, facts.board.floor.cpu, &facts.memory)?;
        let cell = |at| layout.cell(Square::new(at));
        let spots = (0..layout.area()).map(|at| guide.views.spot(cell(at)) as u16).collect();
        let floor = grid.floor.iter().map(|it| layout.square(grid.cell(it))).collect();
        Ok(Self { guide, spots, floor, boxes: [Bitboard::EMPTY; 2], changed: Vec::new() })
    }

    #[inline(always)]
    pub fn spot(&self, square: Square) -> Spot {
        self.spots[square].into()
    }

    /// Adds `amount` to the blame of the unsettled squares in view that are `stuck`, and takes it off the others.
    pub fn blame(&mut self, stuck: Bitboard<W>, amount: i8) {
        let unsettled = ((self.boxes[0] ^ self.boxes[1]) & self.floor).into_iter();
        let blame =
            |it: Square| (self.spots[it].into(), if stuck.has(it) { amount } else { -amount });
        self.guide.blame(unsettled.map(blame));
    }

    /// Brings the `boxes` of `side` into view.
    #[inline(never)]
    pub fn view(&mut self, side: Side, boxes: Bitboard<W>) {
        let changed = (boxes ^ std::mem::replace(&mut self.boxes[side], boxes)) & self.floor;
        self.changed.clear();
        changed.into_iter().for_each(|square| self.changed.push(self.spots[square].into()));
        self.guide.toggle(side, &self.changed);
    }
}
