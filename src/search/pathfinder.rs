//! The search for the fewest pushes, in the service of another objective. It gets much further
//! than one that counts steps, and on small crowded levels further than the explorers.

use super::{
    Limit, Objective,
    board::Shove,
    costs::Costs,
    deadlock::Sample,
    engine::{Engine, Facts, Progress},
    memory::Memory,
    meter::{Clock, Meter},
    wave::Wave,
};

/// Works only while no solution is known, and retires at the first.
pub(super) struct Pathfinder<'a, const W: usize> {
    wave: Wave<'a, W>,
    solution: Option<(u64, Vec<Shove>)>,
}

impl<'a, const W: usize> Pathfinder<'a, W> {
    pub fn new(facts: &Facts<W>, memory: Memory<'a>, clock: &Clock) -> Result<Self, Limit> {
        let wave = Wave::new(facts, memory, clock)?.counting(Costs::of(Objective::Pushes));
        Ok(Self { wave, solution: None })
    }
}

impl<const W: usize> Engine<W> for Pathfinder<'_, W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        debug_assert_eq!(facts.upper, u64::MAX);
        let progress = self.wave.run(facts, meter)?;
        self.solution = self.wave.take_solution().map(|(_, pushes)| (facts.cost(&pushes), pushes));
        Ok(if self.solution.is_some() { Progress::Retired } else { progress })
    }

    fn take_solution(&mut self) -> Option<(u64, Vec<Shove>)> {
        self.solution.take()
    }

    fn take_samples(&mut self, samples: &mut Vec<Sample<W>>) {
        self.wave.take_samples(samples);
    }
}
