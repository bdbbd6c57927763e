//! Proofs on a board that is too large for bitboards: its facts, its deadlock rules and its exact search.

mod astar;
mod dead_squares;
mod freeze;

pub use self::{astar::HugeAstar, dead_squares::narrow, freeze::Shape};
use crate::{
    Direction, Level, Solution,
    search::{
        board::Forward,
        engine::{Knowledge, Report},
        grid::{Grid, Walker},
        meter::Clock,
        options::{Objective, Options},
        outcome::{Limit, Proof},
        params::Params,
        store::Memory,
    },
};

/// The [`Knowledge`] of a level that has only a grid.
pub struct HugeFacts {
    pub grid: Grid,
    pub objective: Objective,
    pub params: Params,
    pub memory: Memory,
    pub clock: Clock,
    /// The cost of the best solution known, or `u64::MAX`.
    pub upper: u64,
    pub best: Option<Solution>,
}

impl HugeFacts {
    /// What is known before any search, or the proof that there is no solution.
    pub fn new(
        level: &Level,
        options: &Options,
        memory: &Memory,
        clock: &Clock,
    ) -> Result<Self, Proof> {
        let &Options { objective, params, .. } = options;
        let grid = narrow(Grid::of(level), &params);
        let boxes = &grid.origin[Forward].boxes;
        if let Some(dead) = boxes.without(&grid.live).map(|it| grid.cell(it)).min() {
            return Err(Proof::DeadBox(dead));
        }
        // With every box fixed, a solution that has to make a push cannot.
        if boxes.iter().next().is_none() {
            return Err(Proof::Exhausted);
        }
        let (memory, clock) = (memory.clone(), clock.clone());
        Ok(Self { grid, objective, params, memory, clock, upper: u64::MAX, best: None })
    }
}

impl Knowledge for HugeFacts {
    type Lessons = ();

    fn grid(&self) -> Grid {
        self.grid.clone()
    }

    fn shortest_steps(&self, solution: &Solution) -> Result<Vec<Direction>, Limit> {
        let (grid, mut walker) = (&self.grid, Walker::new(&self.grid, &self.memory)?);
        let pushes: Vec<_> = solution.directions().filter_map(|it| walker.step(grid, it)).collect();
        Walker::new(grid, &self.memory)?.steps(grid, &pushes, &self.clock)
    }

    fn adopt(&mut self, solution: &Solution, cost: u64) {
        (self.best, self.upper) = (Some(solution.clone()), cost);
    }

    fn note_positions(&self, report: &mut Report<Self>) {
        let (left, boxes) = self.grid.describe(Forward, &self.grid.origin[Forward].boxes);
        report.note(Forward, left, self.grid.cell(self.grid.start()), boxes);
    }
}
