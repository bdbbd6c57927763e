//! Shortens the best solution known by vicinity search, an idea of Sébastien Gouëzel: the exact
//! search, kept to positions that differ little from those of the solution.
//!
//! A pass that gains is repeated around the new solution. One that gains little or nothing is
//! followed by a wider one.

use super::{
    Limit,
    board::Shove,
    deadlock::Sample,
    engine::{Engine, Facts, Progress},
    memory::Memory,
    meter::Meter,
    wave::{Vicinity, Wave},
};

/// The width of the first pass, as [`Vicinity`] measures it.
const FIRST_WIDTH: u64 = 4;
const WIDENING: u64 = 2;
/// A pass that gains less than this part of the cost is followed by a wider one.
const LITTLE: u64 = 100;

pub(super) struct Shortener<'a, const W: usize> {
    /// The search under way, and the cost of the solution that it surrounds.
    pass: Option<(Wave<'a, W>, u64)>,
    width: u64,
    /// The best solution, with its cost.
    best: (u64, Vec<Shove>),
    /// Whether that is its own find, and has not been handed over.
    improved: bool,
    memory: Memory<'a>,
}

impl<'a, const W: usize> Shortener<'a, W> {
    pub fn new(memory: Memory<'a>) -> Self {
        Self {
            pass: None,
            width: FIRST_WIDTH,
            best: (u64::MAX, Vec::new()),
            improved: false,
            memory,
        }
    }
}

impl<const W: usize> Engine<W> for Shortener<'_, W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        if facts.upper < self.best.0 {
            self.best = (facts.upper, facts.best.clone());
        }
        while meter.left() > 0 {
            let Some((wave, before)) = &mut self.pass else {
                if Vicinity::holds_all(&facts.board, self.width) {
                    return Ok(Progress::Retired);
                }
                let vicinity = Vicinity::new(facts, &self.best.1, self.width, self.memory)?;
                let wave = Wave::new(facts, self.memory, &meter.clock)?.within(vicinity);
                self.pass = Some((wave, self.best.0));
                meter.spend(1000 + self.best.1.len() as u64)?;
                continue;
            };
            let progress = wave.run(facts, meter)?;
            if let Some(found) = wave.take_solution().filter(|found| found.0 < self.best.0) {
                (self.best, self.improved) = (found, true);
            }
            if matches!(progress, Progress::Complete) {
                if *before - self.best.0 <= *before / LITTLE {
                    self.width += WIDENING;
                }
                self.pass = None;
            }
        }
        Ok(Progress::Paused)
    }

    fn take_solution(&mut self) -> Option<(u64, Vec<Shove>)> {
        std::mem::take(&mut self.improved).then(|| self.best.clone())
    }

    fn take_samples(&mut self, samples: &mut Vec<Sample<W>>) {
        if let Some((wave, _)) = &mut self.pass {
            wave.take_samples(samples);
        }
    }
}
