//! What the engines have in common, on a board of any size: how they are run, and what they report.

mod argument;
mod costs;
mod report;
pub mod threads;

pub use argument::Argument;
pub use costs::Costs;
pub use report::{Closest, Found, Report};

use crate::{
    Direction, Solution,
    search::{grid::Grid, meter::Meter, outcome::Limit},
};

/// How a slice of work ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// The slice is used up, and the engine can go on.
    Paused,
    /// The engine has nothing more to offer.
    Retired,
    /// Proven: no solution beats the one that the engine reports or, without one, there is none.
    /// See [`Engine::prunes_by_best`].
    Complete,
}

/// What is known about a level, on one kind of board. Every engine reads these facts, and they change
/// only between rounds, while no engine runs.
pub trait Knowledge: Sync + Sized {
    /// What an engine can find out for the others, solutions and bounds aside.
    type Lessons: Default + Send;

    /// The level as a grid, without what no solution can use.
    fn grid(&self) -> Grid;

    /// The steps that make the pushes of `solution` with the shortest walks between them.
    fn shortest_steps(&self, solution: &Solution) -> Result<Vec<Direction>, Limit>;

    /// Takes note of a new best solution.
    fn adopt(&mut self, solution: &Solution, cost: u64);

    /// Takes note of the `lessons` of a round, and that no solution costs less than `lower`.
    fn learn(&mut self, _lessons: Vec<Self::Lessons>, _lower: u64) -> Result<(), Limit> {
        Ok(())
    }

    /// Adds what pays only on a hard level. Returns false if that shows it to have no solution.
    fn harden(&mut self) -> Result<bool, Limit> {
        Ok(true)
    }

    /// For the statistics: has `report` note the start, and any positions among its lessons.
    fn note_positions(&self, report: &mut Report<Self>);
}

/// One slice of an engine's work: the facts to read, the nodes to spend, and the report to fill in.
pub struct Slice<'a, F: Knowledge> {
    pub facts: &'a F,
    pub meter: &'a mut Meter,
    pub report: &'a mut Report<F>,
}

impl<F: Knowledge> Slice<'_, F> {
    /// Whether the slice has nodes left.
    #[inline]
    pub fn may_go_on(&self) -> bool {
        self.meter.left() > 0
    }

    #[inline]
    pub fn spend(&mut self, nodes: u64) -> Result<(), Limit> {
        self.meter.spend(nodes)
    }
}

/// A search that works in slices and resumes where it paused. What it does in a slice depends on
/// the facts and the size of the slice, never on time or threads.
pub trait Engine<F: Knowledge>: Send {
    /// Works until the meter has nothing left, and reports what it finds. After an error the
    /// engine must not run again.
    fn run(&mut self, cx: &mut Slice<F>) -> Result<Progress, Limit>;

    /// No solution costs less than this. See [`Self::prunes_by_best`].
    fn lower_bound(&self, _facts: &F) -> u64 {
        0
    }

    /// Whether it leaves out what cannot beat the best solution that it knows. Its bound and its
    /// completion then speak only of cheaper solutions. Those of any other engine are unconditional.
    fn prunes_by_best(&self) -> bool {
        false
    }

    /// Why its bound holds, or what it has completed, if a certificate can say so.
    fn argument(&self, _facts: &F) -> Option<Argument> {
        None
    }

    /// How many threads it has work for.
    fn threads(&self) -> usize {
        1
    }
}
