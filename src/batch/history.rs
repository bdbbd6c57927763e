//! The rows from before: those of the run's earlier invocations, and those of the run that it retries.

use std::{cmp::Reverse, ops::RangeInclusive, sync::Mutex};

use serde::{Deserialize, Serialize};

use super::lock;
use crate::{
    Fingerprint,
    run::{Record, journal::Recall},
};

/// Where a row comes from.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Provenance {
    Fresh,
    EarlierInvocation,
    /// From an earlier invocation, in which its board had another file or number.
    EarlierPlace,
    RetriedRun,
}

impl Provenance {
    pub fn is_resumed(self) -> bool {
        matches!(self, Self::EarlierInvocation | Self::EarlierPlace)
    }
}

pub(super) struct History {
    invocations: Option<Mutex<Recall>>,
    retried: Option<Mutex<Recall>>,
    /// Whether the retried run has no rows of other shards.
    retried_is_own: bool,
}

impl History {
    pub fn new(invocations: Option<Recall>, retried: Option<Recall>, retried_is_own: bool) -> Self {
        Self {
            invocations: invocations.map(Mutex::new),
            retried: retried.map(Mutex::new),
            retried_is_own,
        }
    }

    /// The rows of earlier invocations for the board of `wanted`: the latest at its place, and then
    /// the best from other places.
    pub fn resumed(&self, wanted: &Record) -> Vec<(Record, Provenance)> {
        let [own, others] = rows_for(self.invocations.as_ref(), wanted);
        let own = own.into_iter().take(1).map(|row| (row, Provenance::EarlierInvocation));
        own.chain(others.into_iter().map(|row| (row, Provenance::EarlierPlace))).collect()
    }

    /// The rows of the retried run for the board of `wanted`: those at its place with the latest
    /// first, and then the best from other places.
    pub fn retried(&self, wanted: &Record) -> Vec<Record> {
        rows_for(self.retried.as_ref(), wanted).into_iter().flatten().collect()
    }

    /// Whether a level of a file has had this board before.
    pub fn has_had(&self, file: &str, level: u64, board: Fingerprint) -> bool {
        let recalls = self.invocations.iter().chain(&self.retried);
        recalls.flat_map(|it| lock(it).rows_at(file, level)).any(|it| it.fingerprint == Some(board))
    }

    /// Those of some `levels` of a file that have a result, in order. Of a retried run with other
    /// shards' rows, only the shard that `has_the_fault` takes any.
    pub fn levels(&self, file: &str, levels: RangeInclusive<u64>, has_the_fault: bool) -> Vec<u64> {
        let retried = self.retried.as_ref().filter(|_| self.retried_is_own || has_the_fault);
        let mut found = Vec::new();
        for rows in self.invocations.iter().chain(retried) {
            found.extend(lock(rows).levels(file, levels.clone()));
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The best result for the board that a level was last seen to have.
    pub fn last_result(&self, file: &str, level: u64) -> Option<(Record, Provenance)> {
        let mut rows = Vec::new();
        for (recall, provenance) in [
            (&self.invocations, Provenance::EarlierInvocation),
            (&self.retried, Provenance::RetriedRun),
        ] {
            let found = recall.iter().flat_map(|recall| lock(recall).rows_at(file, level));
            rows.extend(found.filter(Record::is_well_formed).map(|row| (row, provenance)));
        }
        let latest = rows.first()?.0.clone();
        rows.retain(|(row, _)| row.fingerprint == latest.fingerprint);
        let objective = latest.objective.unwrap_or_default();
        let bound = rows.iter().filter_map(|(row, _)| row.bound_for(objective)).max();
        let (mut best, provenance) = rows.into_iter().min_by_key(|(row, _)| {
            let cost = row.length().map(|(moves, pushes)| objective.cost(moves, pushes));
            (Reverse(row.status.is_answered()), cost, Reverse(row.status.is_proof()))
        })?;
        if best.objective == latest.objective && !best.status.is_proof() {
            best.lower_bound = bound;
        }
        Some((best, provenance))
    }
}

/// The rows for the board of `wanted`: at its place, and elsewhere.
fn rows_for(recall: Option<&Mutex<Recall>>, wanted: &Record) -> [Vec<Record>; 2] {
    let Some(mut recall) = recall.map(lock) else { return Default::default() };
    let (file, level) = wanted.order();
    let mut own = recall.rows_at(file, level);
    own.retain(|row| row.fingerprint == wanted.fingerprint);
    [own, recall.rows_elsewhere(wanted)]
}
