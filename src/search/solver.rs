//! The way in: gives a level its clock and memory, and turns what the engines find into an outcome.

use std::{
    fmt, mem,
    sync::{PoisonError, RwLock},
};

use crate::{
    Cell, Level,
    search::{
        findings::Findings,
        meter::{Clock, Meter},
        options::Options,
        outcome::{Limit, Outcome},
        schedule::Job,
        store::{self, IdleBlocks, Memory},
        survey::{self, Survey},
    },
};

/// Solves one level. For many, a [`Solver`] is quicker.
pub fn solve(level: &Level, options: &Options) -> Outcome {
    Solver::new().solve(level, options)
}

/// Solves levels one after another, reusing its memory. Outcomes do not depend on earlier levels.
#[derive(Default)]
pub struct Solver {
    idle: IdleBlocks,
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").finish_non_exhaustive()
    }
}

impl Solver {
    /// The most bytes that a solver holds outside its [`MemoryPool`](crate::MemoryPool).
    pub(crate) const OVERHEAD: u64 = store::OVERHEAD as u64;

    /// A solver that holds no memory yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Solves one level. Any solution in the outcome has passed [`replay`](crate::replay()).
    pub fn solve(&mut self, level: &Level, options: &Options) -> Outcome {
        let clock = Clock::start(options);
        let memory = Memory::new(&options.memory, mem::take(&mut self.idle), &clock);
        let mut findings = Findings::new(level, options);
        let end = Job { level, options, memory: &memory, clock: &clock }.search(&mut findings);
        let peak = memory.peak() as u64;
        self.idle = memory.close();
        findings.conclude(end, peak)
    }

    /// Surveys all positions of a level, as far as the limits of `options` allow. Also gives the nodes spent.
    pub(crate) fn survey(
        &mut self,
        level: &Level,
        found: &mut Survey,
        options: &Options,
    ) -> (Result<(), Limit>, u64) {
        self.metered(options, |memory, meter| survey::survey(level, found, memory, meter))
    }

    /// Whether these `boxes` can all get to goals, once the others have been taken away. Also gives the nodes spent.
    pub(crate) fn can_finish(
        &mut self,
        level: &Level,
        boxes: &[Cell],
        options: &Options,
    ) -> (Result<bool, Limit>, u64) {
        self.metered(options, |memory, meter| survey::can_finish(level, boxes, memory, meter))
    }

    fn metered<T>(
        &mut self,
        options: &Options,
        work: impl FnOnce(&Memory, &mut Meter) -> T,
    ) -> (T, u64) {
        let (clock, nodes) = (Clock::start(options), options.node_limit.unwrap_or(u64::MAX));
        let memory = Memory::new(&options.memory, mem::take(&mut self.idle), &clock);
        let mut meter = Meter::new(&clock, nodes, nodes);
        let result = work(&memory, &mut meter);
        self.idle = memory.close();
        (result, meter.used())
    }

    /// As [`solve`](Self::solve), for one of several solvers that share a pool of memory and a
    /// `turn`. A search that runs out of memory only because of the others is repeated alone.
    #[doc(hidden)]
    pub fn solve_in_turn(
        &mut self,
        level: &Level,
        options: &Options,
        turn: &RwLock<()>,
    ) -> Outcome {
        in_turn(turn, || self.solve(level, options), |outcome| outcome.stopped_by)
    }
}

/// Does `work` beside others that share the `turn`, and again alone if it `was_stopped_by` their use of memory.
pub fn in_turn<T>(
    turn: &RwLock<()>,
    mut work: impl FnMut() -> T,
    was_stopped_by: impl Fn(&T) -> Option<Limit>,
) -> T {
    let shared = turn.read().unwrap_or_else(PoisonError::into_inner);
    let result = work();
    drop(shared);
    if was_stopped_by(&result) != Some(Limit::SharedMemory) {
        return result;
    }
    let _alone = turn.write().unwrap_or_else(PoisonError::into_inner);
    work()
}
