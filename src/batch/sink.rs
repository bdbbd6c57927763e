//! Where finished rows go: the journal, the report and the totals.

use std::time::Duration;

use super::{Optimized, case::Done, history::Provenance, stats::StatsFile, stored::Gain};
use crate::run::{
    FolderError, Record, Status, Totals,
    journal::{Journal, is_worth_keeping},
    ordered::OrderedReport,
};

const SLOWEST_KEPT: usize = 5;
const PROBLEMS_KEPT: usize = 10;
/// The slowest rows go without a solution of more steps.
const LONGEST_SOLUTION_KEPT: usize = 100_000;

pub(super) struct Sink {
    pub journal: Journal,
    pub stats: Option<StatsFile>,
    pub report: OrderedReport,
    pub tally: Tally,
}

/// What the progress bar and the summary tell.
#[derive(Default)]
pub(super) struct Tally {
    pub totals: Totals,
    pub resumed: u64,
    pub carried: u64,
    pub optimized: Optimized,
    /// Slowest first.
    pub slowest: Vec<Record>,
    /// With their places in the report, and in that order.
    pub problems: Vec<(u64, Record)>,
}

impl Sink {
    /// Takes a row, and its encoding.
    pub fn add(&mut self, done: Done, encoded: &[u8]) -> Result<(), FolderError> {
        if done.provenance != Provenance::EarlierInvocation && is_worth_keeping(&done.record) {
            self.journal.append(encoded)?;
        }
        if let (Some(file), Some(stats)) = (&mut self.stats, &done.stats) {
            file.add(&done.record, stats)?;
        }
        let row = done.row;
        self.tally.add(done);
        self.report.put(row, encoded)
    }
}

impl Tally {
    fn add(&mut self, Done { row, mut record, provenance, gain, .. }: Done) {
        if record.solution.len() > LONGEST_SOLUTION_KEPT {
            record.solution = String::new();
        }
        self.totals.add(&record);
        self.resumed += u64::from(provenance.is_resumed());
        self.carried += u64::from(provenance == Provenance::RetriedRun);
        match gain {
            Some(Gain::Shortened) => self.optimized.shortened += 1,
            Some(Gain::Kept) => self.optimized.kept += 1,
            Some(Gain::FromScratch) => self.optimized.from_scratch += 1,
            None => {}
        }
        if record.time > Some(Duration::ZERO) {
            let place = self.slowest.partition_point(|other| other.time >= record.time);
            keep(&mut self.slowest, SLOWEST_KEPT, place, || record.clone());
        }
        if matches!(record.status, Status::Invalid | Status::Error) || record.is_too_long() {
            let place = self.problems.partition_point(|other| other.0 < row);
            keep(&mut self.problems, PROBLEMS_KEPT, place, || (row, record.clone()));
        }
    }
}

/// Inserts an item into a list that keeps only its first `most`.
fn keep<T>(list: &mut Vec<T>, most: usize, place: usize, item: impl FnOnce() -> T) {
    if place < most {
        list.insert(place, item());
        list.truncate(most);
    }
}
