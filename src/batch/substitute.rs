//! A run whose answers come from elsewhere than our solver.

use std::{fmt::Debug, panic::RefUnwindSafe, time::Duration};

use super::{best::Best, case::Case, history::Provenance, outcome::Ending};
use crate::{
    Level, Limit, Options, Solution,
    run::{Status, median_of},
};

/// What answers in place of the search.
pub(crate) trait Substitute: Debug + Send + Sync + RefUnwindSafe {
    /// The most bytes that it may take for a level.
    fn memory_limit(&self) -> u64;

    /// `options` are those that a search would get. `None` means that the run was cancelled.
    fn answer(&self, level: &Level, options: &Options) -> Option<Reply>;
}

/// An answer that has been checked, and what it has cost.
#[derive(Debug)]
pub(crate) struct Reply {
    pub status: Status,
    pub solution: Option<Solution>,
    /// What we have proven for the objective's first measure.
    pub lower_bound: Option<u64>,
    pub message: String,
    /// Of each run that was timed. There is none if the program could not be started.
    pub usages: Vec<Usage>,
    /// The program's own counters.
    pub metrics: Vec<(String, f64)>,
}

#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Usage {
    pub wall: Duration,
    pub cpu: Option<Duration>,
    pub peak_bytes: u64,
}

/// As [`attempt`](super::attempt::attempt).
pub(super) fn ask(
    case: &mut Case,
    substitute: &dyn Substitute,
    options: &Options,
) -> (Ending, Best) {
    let Some(reply) = substitute.answer(&case.level, options) else {
        return (Ending::Stopped(Limit::Cancelled), Best::default());
    };
    let record = &mut case.record;
    (record.status, record.message) = (reply.status, reply.message);
    (record.time, record.times) = median_of(reply.usages.iter().map(|it| it.wall).collect());
    (record.cpu, record.cpu_times) = median_of(reply.usages.iter().flat_map(|it| it.cpu).collect());
    record.memory_kib = reply.usages.iter().map(|usage| usage.peak_bytes.div_ceil(1024)).max();
    let (nodes, others): (Vec<_>, _) = reply.metrics.iter().partition(|(name, _)| name == "nodes");
    record.nodes = nodes.first().map(|(_, value)| value.round() as u64);
    record.metrics =
        Vec::from_iter(others.iter().map(|(name, value)| format!("{name}={value}"))).join(" ");
    case.provenance = Provenance::Fresh;
    let solution = reply.solution.as_ref().map(Into::into);
    (Ending::Settled, Best { solution, bound: reply.lower_bound })
}
