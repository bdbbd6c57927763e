//! What the attempts of one repair worker share.

use fastrand::Rng;

use super::{
    gap::{Gap, Gauge},
    scatter,
    shapes::Shapes,
    strategies::Weights,
};
use crate::search::{
    board::Side,
    grid::{Grid, Position, Squares},
    meter::Meter,
    outcome::Limit,
    params::Params,
    stats::Tally,
    store::{Memory, Table},
};

pub struct Shared {
    pub grid: Grid,
    pub gauge: Gauge,
    /// Whether the freeze rule is on.
    pub freeze: bool,
    /// The verdicts on shapes, unless that rule is switched off.
    pub shapes: Option<Shapes>,
    /// The worker's lots, which are the same on every run.
    pub random: Rng,
    pub tally: Tally,
    /// The weights of the current attempt.
    pub weights: Weights,
    /// The boxes with which an excursion may set out.
    pub focus: Squares,
    /// A hash of each pair of positions at which the current attempt has been stuck.
    dead_ends: Table<u64, ()>,
}

fn signature(positions: [&Position; 2]) -> u64 {
    let words = positions.into_iter().flat_map(|position| position.boxes.words());
    words.fold(0, |hash, &word| scatter(hash ^ word)) | 1
}

impl Shared {
    pub fn new(
        grid: Grid,
        weights: Weights,
        seed: u64,
        params: &Params,
        memory: &Memory,
    ) -> Result<Self, Limit> {
        Ok(Self {
            gauge: Gauge::new(&grid),
            freeze: params.freeze,
            shapes: params.shapes.then(|| Shapes::new(memory)).transpose()?,
            random: Rng::with_seed(seed),
            tally: Tally::default(),
            weights,
            focus: grid.floor.clone(),
            dead_ends: Table::new(memory)?,
            grid,
        })
    }

    pub fn begin_attempt(&mut self, weights: Weights, memory: &Memory) -> Result<(), Limit> {
        (self.weights, self.dead_ends) = (weights, Table::new(memory)?);
        self.focus.clone_from(&self.grid.floor);
        self.gauge.burdens.clear();
        Ok(())
    }

    pub fn note_dead_end(&mut self, positions: [&Position; 2]) -> Result<(), Limit> {
        self.dead_ends.open(1)?.entry(signature(positions));
        Ok(())
    }

    /// The gap once `side` has gone to `own`, with the other side at `other`. One that leads back
    /// to a dead end is no better than `before`.
    pub fn gap(
        &mut self,
        side: Side,
        [own, other]: [&Position; 2],
        before: Gap,
        meter: &mut Meter,
    ) -> Result<Gap, Limit> {
        let mut positions = [other; 2];
        positions[side] = own;
        let gap =
            self.gauge.measure(&self.grid, &self.weights, (side, positions), before, meter)?;
        let is_in_vain =
            (1..before.size).contains(&gap.size) && self.dead_ends.find(signature(positions)) != 0;
        Ok(if is_in_vain { before } else { gap })
    }
}
