//! The figures of a run on some levels.

use std::cmp::Reverse;

use crate::{compare::Side, run::Status};

/// The seconds within which solutions are counted.
pub(crate) const TIME_LIMITS: [u64; 3] = [1, 10, 60];

/// The fewest moves and the fewest pushes in some rows for one level.
pub(crate) struct Best([Option<u64>; 2]);

impl Best {
    pub(super) fn of(sides: &[Option<Side>]) -> Self {
        let sides = || sides.iter().flatten();
        Self([
            sides().filter_map(|it| it.moves()).min(),
            sides().filter_map(|it| it.pushes()).min(),
        ])
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    /// How many levels it has a row for.
    pub levels: usize,
    /// The answers that are not known to be too long, and what they are worth in thousandths of a point.
    pub right: usize,
    pub points: u64,
    pub too_long: usize,
    pub solved: usize,
    pub optimal: usize,
    pub unsolvable: usize,
    pub errors: usize,
    /// How many no other run solves.
    pub only: usize,
    /// How many of its solutions have a time, and how many came within each of the [`TIME_LIMITS`].
    pub timed: usize,
    pub within: [usize; 3],
    /// The sum of those times.
    pub microseconds: u64,
    /// In moves and in pushes.
    pub lengths: [Lengths; 2],
}

/// Solutions against the best known.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lengths {
    /// How many are as short.
    pub best: usize,
    measured: usize,
    ratios: f64,
}

impl Lengths {
    /// The mean of the lengths, each as a multiple of the best.
    pub fn mean_ratio(&self) -> Option<f64> {
        (self.measured > 0).then(|| self.ratios / self.measured as f64)
    }
}

impl Tally {
    /// For one level, the best in each respect of some rows.
    pub(super) fn of(sides: &[Option<Side>], best: &Best, worth: u64) -> Self {
        let is_right = sides.iter().flatten().any(|it| it.is_right());
        let any = |wanted: fn(Status) -> bool| sides.iter().flatten().any(|it| wanted(it.status));
        let time = sides.iter().flatten().filter_map(|side| side.time_to_solve()).min();
        let (own, is_solved) = (Best::of(sides), any(Status::has_solution));
        let lengths = |(own, best): (u64, u64)| Lengths {
            best: (own == best).into(),
            measured: 1,
            ratios: own.max(1) as f64 / best.max(1) as f64,
        };
        Self {
            levels: any(|_| true).into(),
            right: is_right.into(),
            points: if is_right { worth } else { 0 },
            too_long: (is_solved && !is_right).into(),
            solved: is_solved.into(),
            optimal: any(|status| status == Status::Optimal).into(),
            unsolvable: (!is_solved && any(|status| status == Status::Unsolvable)).into(),
            errors: any(|status| status == Status::Error).into(),
            only: 0,
            timed: time.is_some().into(),
            within: TIME_LIMITS.map(|limit| time.is_some_and(|it| it <= limit * 1_000_000).into()),
            microseconds: time.unwrap_or(0),
            lengths: [0, 1].map(|at| own.0[at].zip(best.0[at]).map(lengths).unwrap_or_default()),
        }
    }

    /// How many solutions came within each of the [`TIME_LIMITS`], unless the run does not say.
    pub fn within(&self) -> [Option<usize>; 3] {
        self.within.map(|count| (self.timed > 0 || self.solved == 0).then_some(count))
    }

    /// What decides a rank, the best first.
    pub fn standing(&self) -> impl Ord + use<> {
        Reverse((self.points, self.right, self.optimal + self.unsolvable))
    }

    /// Breaks a tie. A run that does not give its times wins none.
    pub(super) fn pace(&self) -> u64 {
        if self.timed < self.solved { u64::MAX } else { self.microseconds }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.levels += other.levels;
        self.right += other.right;
        self.points = self.points.saturating_add(other.points);
        self.too_long += other.too_long;
        self.solved += other.solved;
        self.optimal += other.optimal;
        self.unsolvable += other.unsolvable;
        self.errors += other.errors;
        self.only += other.only;
        self.timed += other.timed;
        self.within.iter_mut().zip(other.within).for_each(|(ours, theirs)| *ours += theirs);
        self.microseconds = self.microseconds.saturating_add(other.microseconds);
        for (ours, theirs) in self.lengths.iter_mut().zip(other.lengths) {
            ours.best += theirs.best;
            ours.measured += theirs.measured;
            ours.ratios += theirs.ratios;
        }
    }
}
