//! Looks for a [slope](crate::search::proof::bound::slope) with a higher bound on the moves.
//!
//! It tries a hill or a hollow on one square after another, and keeps each that does no harm. Any
//! slope is sound, so this may stop at any time. A try costs two matchings.
//!
//! Heights by faces cost ten times as much. So it first goes without, and prices only what it hands over by them.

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
    by_faces: bool,
}

impl<const W: usize> SlopeOptimizer<W> {
    pub fn new(facts: &Facts<W>, slope: &Slope<W>) -> Result<Self, Limit> {
        let slope =
            slope.priced(&facts.board, &facts.symmetries, None, &facts.clock)?.unwrap_or(*slope);
        Ok(Self { slope, random: Rng::with_seed(1), failures: 0, by_faces: false })
    }

    /// Tries one hill or hollow.
    fn reshape(&mut self, cx: &mut Context<W>) -> Result<(), Limit> {
        let (Facts { board, symmetries, memory, clock, .. }, random) = (cx.facts, &mut self.random);
        let (squares, faces) = (board.floor.squares, self.by_faces.then_some(memory));
        let square = squares.into_iter().nth(random.usize(..squares.len())).unwrap_or_default();
        let pairs = random.i16(1..=HIGHEST).min(random.i16(1..=HIGHEST));
        let pairs = if random.bool() { pairs } else { -pairs };
        self.failures += 1;
        if let Some(slope) = self.slope.reshaped(board, symmetries, square, pairs, faces, clock)?
            && slope.least >= self.slope.least
        {
            self.failures *= u64::from(slope.least == self.slope.least);
            self.slope = slope;
            if self.failures == 0 && (self.by_faces || !cx.facts.has_faces) {
                cx.report.lessons.slope = Some(Box::new(slope));
            }
        }
        let (squares, boxes) = (squares.len() as u64, board.box_count() as u64);
        let facing = u64::from(self.by_faces) * squares * (boxes / 2 + 2 * W as u64);
        cx.spend(20 + squares / 4 + boxes * (2 * W as u64 + boxes / 4) + facing)
    }
}

impl<const W: usize> Engine<Facts<W>> for SlopeOptimizer<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (facts @ Facts { board, symmetries, memory, clock, .. }, before) =
            (cx.facts, self.slope.least);
        let patience = facts.params.slope_patience.saturating_mul(board.floor.squares.len() as u64);
        while cx.may_go_on() && self.failures < patience {
            self.reshape(cx)?;
        }
        let is_over = self.failures >= patience;
        if let Some(known) = facts
            .slope
            .filter(|_| facts.has_faces && !self.by_faces && (is_over || self.slope.least > before))
        {
            let own = self
                .slope
                .priced(board, symmetries, Some(memory), clock)?
                .filter(|it| it.least > known.least);
            cx.report.lessons.slope = own.map(Box::new);
            if is_over {
                (self.slope, self.by_faces, self.failures) = (own.unwrap_or(known), true, 0);
            }
        }
        Ok(if self.failures < patience { Progress::Paused } else { Progress::Retired })
    }

    fn argument(&self, facts: &Facts<W>) -> Option<Argument> {
        Some(facts.argument(Some(&self.slope)))
    }

    fn lower_bound(&self, facts: &Facts<W>) -> u64 {
        self.slope.least.max(0) as u64 * facts.costs.unit
    }
}
