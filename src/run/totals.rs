//! What a run adds up to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Record, Status};

/// Sums over the rows of a report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Totals {
    /// The number of rows.
    pub levels: u64,
    statuses: BTreeMap<String, u64>,
    /// In a run of `bench --prove`: how many of the `solved` are proven not to be the best.
    #[serde(skip_serializing_if = "is_zero")]
    pub too_long: u64,
    /// Of all solutions.
    pub moves: u64,
    /// Of all solutions.
    pub pushes: u64,
    /// Of all searches.
    pub nodes: u64,
    /// The sum of the levels' times.
    pub search_microseconds: u64,
    /// Wall-clock time, over all invocations of a resumed run.
    pub wall_seconds: f64,
}

pub(super) fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Totals {
    /// The number of rows with this status.
    pub fn count(&self, status: Status) -> u64 {
        self.statuses.get(status.name()).copied().unwrap_or(0)
    }

    /// The number of levels with a solution, or a proof that there is none.
    pub fn answered(&self) -> u64 {
        Status::ALL.iter().filter(|status| status.is_answered()).map(|&s| self.count(s)).sum()
    }

    /// Whether every level has an answer, and none is known to be too long.
    pub(crate) fn is_all_right(&self) -> bool {
        self.answered() == self.levels && self.too_long == 0
    }

    pub(crate) fn add(&mut self, record: &Record) {
        self.levels += 1;
        self.too_long += u64::from(record.is_too_long());
        match self.statuses.get_mut(record.status.name()) {
            Some(count) => *count += 1,
            None => drop(self.statuses.insert(record.status.name().into(), 1)),
        }
        let micros = record.time.map(|time| time.as_micros() as u64);
        let (moves, pushes) = record.length().unzip();
        for (sum, value) in [
            (&mut self.moves, moves),
            (&mut self.pushes, pushes),
            (&mut self.nodes, record.nodes),
            (&mut self.search_microseconds, micros),
        ] {
            *sum = sum.saturating_add(value.unwrap_or(0));
        }
    }
}
