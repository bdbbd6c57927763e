//! Takes a level's row from an earlier sitting or run, in place of a search.

use std::sync::Mutex;

use super::lock;
use crate::{
    Level, Solution,
    format::replay_lurd,
    run::{Record, Status, journal::Recall},
};

/// Parts the search's message from the remarks that follow it.
pub(super) const BEFORE_REMARK: &str = "; ";

/// A row from before, and its solution, which has been replayed again.
pub(super) struct Earlier {
    pub record: Record,
    pub solution: Option<Solution>,
}

impl Earlier {
    /// The row that `rows` have for the level of `wanted`, unless its solution fails.
    pub fn find(rows: Option<&Mutex<Recall>>, wanted: &Record, level: &Level) -> Option<Self> {
        let record = lock(rows?).find(wanted)?;
        let solution = record.status.has_solution().then(|| replay_lurd(level, &record.solution));
        Some(Self { solution: solution.transpose().ok()?, record })
    }

    /// Fills in the status and the cost, and gives the solution.
    pub fn carry_over(self, record: &mut Record) -> Option<Solution> {
        let Self { record: earlier, solution } = self;
        if earlier.status == Status::Unsolvable {
            record.message = earlier.message.split(BEFORE_REMARK).next().unwrap_or_default().into();
        }
        record.status = earlier.status;
        record.lower_bound = earlier.lower_bound;
        record.nodes = earlier.nodes;
        record.time = earlier.time;
        record.memory_kib = earlier.memory_kib;
        solution
    }
}
