//! Looks for a [slope](crate::search::proof::bound::slope) with a higher bound on the moves.
//!
//! It tries a hill or a hollow on one square after another, and keeps each that does no harm. Any
//! slope is sound, so this may stop at any time. A try costs two matchings.

use fastrand::Rng;

use crate::search::{
    engine::{Argument, Engine, Progress},
    outcome::Limit,
    proof::{Context, Facts, bound::slope::Slope},
};

/// The most pairs of steps that a hill is higher than the ground.
const HIGHEST: i16 = 6;

pub struct SlopeOptimizer<const W: usize> {
    slope: Slope<W>,
    random: Rng,
    /// Tries since the last gain.
    failures: u64,
}

impl<const W: usize> SlopeOptimizer<W> {
    pub fn new(slope: Slope<W>) -> Self {
        Self { slope, random: Rng::with_seed(1), failures: 0 }
    }
}

impl<const W: usize> Engine<Facts<W>> for SlopeOptimizer<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (Facts { board, symmetries, params, clock, .. }, random) = (cx.facts, &mut self.random);
        let (squares, boxes) = (board.floor.squares, board.box_count() as u64);
        while cx.may_go_on() {
            if self.failures / squares.len() as u64 >= params.slope_patience {
                return Ok(Progress::Retired);
            }
            let square = squares.into_iter().nth(random.usize(..squares.len()));
            let pairs = random.i16(1..=HIGHEST).min(random.i16(1..=HIGHEST));
            let (square, pairs) =
                (square.unwrap_or_default(), if random.bool() { pairs } else { -pairs });
            self.failures += 1;
            if let Some(slope) = self.slope.reshaped(board, symmetries, square, pairs, clock)?
                && slope.least >= self.slope.least
            {
                if slope.least > self.slope.least {
                    (cx.report.lessons.slope, self.failures) = (Some(Box::new(slope)), 0);
                }
                self.slope = slope;
            }
            cx.spend(20 + squares.len() as u64 / 4 + boxes * (2 * W as u64 + boxes / 4))?;
        }
        Ok(Progress::Paused)
    }

    fn argument(&self, facts: &Facts<W>) -> Option<Argument> {
        Some(facts.argument(Some(&self.slope)))
    }

    fn lower_bound(&self, facts: &Facts<W>) -> u64 {
        self.slope.least.max(0) as u64 * facts.costs.unit
    }
}
