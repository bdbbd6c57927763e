//! What the engines and rules did in a search, for `--stats`. Any release may change it.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};

/// Something that removes positions from a search. Each has the name of its parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counter {
    /// Pushes that were never made, being dead on an empty board.
    DeadSquares,
    /// Positions with a box frozen off the targets.
    Freeze,
    /// Positions whose frozen boxes wall something off.
    CutOff,
    /// Positions whose frozen boxes leave no order in which to fill the other targets.
    Peel,
    /// Positions that overfill an area.
    Capacity,
    /// Positions with a group that the learner of subsets has found dead.
    Subsets,
    /// Positions with a dead corral.
    Corrals,
    /// Positions that are dead within the window around the last push.
    Shapes,
    /// Pushes that were put off for those of a PI-corral.
    PiCorrals,
    /// Positions that were replaced by an image.
    Symmetry,
    /// Positions in which A* found no matching of boxes to goals.
    Astar,
    /// Positions outside the optimizer's vicinity.
    Optimizer,
}

impl Counter {
    /// Every counter.
    pub const ALL: [Self; 12] = [
        Self::DeadSquares,
        Self::Freeze,
        Self::CutOff,
        Self::Peel,
        Self::Capacity,
        Self::Subsets,
        Self::Corrals,
        Self::Shapes,
        Self::PiCorrals,
        Self::Symmetry,
        Self::Astar,
        Self::Optimizer,
    ];
}

/// The counters of one slice of work.
#[derive(Default)]
pub(super) struct Tally {
    /// Whether anyone will read them. If not, whatever takes work to count goes uncounted.
    pub is_wanted: bool,
    removed: [u64; Counter::ALL.len()],
}

impl Tally {
    pub fn new(is_wanted: bool) -> Self {
        Self { is_wanted, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, counter: Counter, positions: usize) {
        self.removed[counter as usize] += positions as u64;
    }

    pub fn merge(&mut self, other: &Self) {
        self.removed.iter_mut().zip(other.removed).for_each(|(own, more)| *own += more);
    }
}

/// The statistics of one level. Names are those of engines, or `analysis`
/// for what is found before any search, or `known` for a solution that the search was given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stats {
    /// What found the first solution.
    pub solved_by: Option<String>,
    /// What last improved on it.
    pub shortened_by: Option<String>,
    /// What proved the solution best, or the level unsolvable.
    pub proved_by: Option<String>,
    /// The work of each engine. The nodes are not cut off at the node limit.
    pub engines: BTreeMap<String, Effort>,
    /// The positions that each rule removed.
    pub removed: BTreeMap<Counter, u64>,
    /// The most memory held at once.
    pub peak_bytes: u64,
    /// Without a solution: how close the searches from the start came to the goals.
    pub best_position: Option<Snapshot>,
    /// Without a solution: how close the searches from the goals came to the start.
    pub best_backward_position: Option<Snapshot>,
}

/// What an engine has spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effort {
    /// In the unit of the node limit.
    pub nodes: u64,
    /// Wall-clock time.
    pub microseconds: u64,
}

/// A position that a search has reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    /// Boxes that are not where that search has to bring them.
    pub boxes_left: usize,
    /// The board, as XSB.
    pub rows: Vec<String>,
}

impl Stats {
    pub(super) fn add_effort(&mut self, engine: &str, nodes: u64, time: Duration) {
        let effort = self.engines.entry(engine.into()).or_default();
        effort.nodes += nodes;
        effort.microseconds += time.as_micros() as u64;
    }

    pub(super) fn add_tally(&mut self, tally: &Tally) {
        for (counter, positions) in Counter::ALL.into_iter().zip(tally.removed) {
            *self.removed.entry(counter).or_default() += positions;
        }
    }

    pub(super) fn credit_solution(&mut self, finder: &str) {
        let is_first = self.solved_by.is_none();
        *if is_first { &mut self.solved_by } else { &mut self.shortened_by } = Some(finder.into());
    }

    /// Adds the statistics of a later search of the same level.
    pub fn merge(&mut self, later: Self) {
        self.solved_by = self.solved_by.take().or(later.solved_by);
        self.shortened_by = later.shortened_by.or(self.shortened_by.take());
        self.proved_by = later.proved_by;
        for (engine, effort) in later.engines {
            self.add_effort(&engine, effort.nodes, Duration::from_micros(effort.microseconds));
        }
        for (counter, positions) in later.removed {
            *self.removed.entry(counter).or_default() += positions;
        }
        self.peak_bytes = self.peak_bytes.max(later.peak_bytes);
        for (own, other) in [
            (&mut self.best_position, later.best_position),
            (&mut self.best_backward_position, later.best_backward_position),
        ] {
            let best = other.into_iter().chain(own.take()).min_by_key(|it| it.boxes_left);
            *own = best.filter(|_| self.solved_by.is_none() && self.proved_by.is_none());
        }
    }
}
