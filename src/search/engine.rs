//! What the engines have in common: the facts that they read, and how they are run.

use super::{
    Limit, Objective,
    bits::Bits,
    board::{Board, Shove},
    bound::potential::Potential,
    costs::Costs,
    deadlock::{Deadlocks, Pattern, Sample},
    memory::Memory,
    meter::Meter,
    rules::Rules,
    symmetry::Turn,
};

/// What is known about a level. It changes only between slices, while no engine runs.
pub(super) struct Facts<'a, const W: usize> {
    pub board: Board<W>,
    /// The board's symmetries, once they are looked for.
    pub turns: Vec<Turn>,
    pub potential: Potential<W>,
    pub deadlocks: Deadlocks<'a, W>,
    pub costs: Costs,
    pub rules: Rules,
    /// Whether the level has outlasted [`Rules::easy_nodes`].
    pub hard: bool,
    /// No solution costs less.
    pub lower: u64,
    /// The cost of the best solution known, or `u64::MAX`.
    pub upper: u64,
    /// Its pushes.
    pub best: Vec<Shove>,
}

impl<'a, const W: usize> Facts<'a, W> {
    /// What is known before any search.
    pub fn new(
        board: Board<W>,
        potential: Potential<W>,
        objective: Objective,
        rules: Rules,
        memory: Memory<'a>,
    ) -> Result<Self, Limit> {
        let (costs, deadlocks) = (Costs::of(objective), Deadlocks::new(&board, &rules, memory)?);
        let (lower, upper) = (potential.fall * costs.push, u64::MAX);
        Ok(Self {
            board,
            turns: Vec::new(),
            potential,
            deadlocks,
            costs,
            rules,
            hard: false,
            lower,
            upper,
            best: Vec::new(),
        })
    }

    /// What a solution that makes `pushes` costs, with the shortest walks.
    pub fn cost(&self, pushes: &[Shove]) -> u64 {
        self.costs.total(self.board.steps(pushes).len(), pushes.len())
    }

    /// The player's first square, and its images.
    pub fn starts(&self) -> Bits<W> {
        let player = self.board.player;
        Bits::one(player) | self.turns.iter().map(|turn| turn.square(player)).collect()
    }
}

/// How a slice of work ended.
pub(super) enum Progress {
    /// The slice is used up, and the engine can go on.
    Paused,
    /// The engine has nothing more to offer.
    Retired,
    /// Proven: no solution beats the best that the engine or [`Facts::upper`] knows, if any.
    Complete,
}

/// A search that works in slices and resumes where it paused. What it does in a slice depends on
/// the facts and the size of the slice, never on time or threads.
pub(super) trait Engine<const W: usize>: Send {
    /// Works until the meter has nothing left. After an error the engine must not run again.
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit>;

    /// No solution costs less than this, or than the best known.
    fn lower_bound(&self, _facts: &Facts<W>) -> u64 {
        0
    }

    /// The cost and pushes of a solution found since the last call.
    fn take_solution(&mut self) -> Option<(u64, Vec<Shove>)> {
        None
    }

    /// Dead groups found since the last call.
    fn take_patterns(&mut self) -> Vec<Pattern<W>> {
        Vec::new()
    }

    /// Adds some of the positions that the engine met in its last slice.
    fn take_samples(&mut self, _samples: &mut Vec<Sample<W>>) {}

    /// Offers positions to learn from.
    fn give_samples(&mut self, _samples: &[Sample<W>]) {}
}
