//! One worker of an engine in the portfolio, and the running of its slices.

use std::time::{Duration, Instant};

use super::{
    prospect::Record,
    shares::{Entry, Role},
};
use crate::search::{
    engine::{Engine, Knowledge, Progress, Report, Slice},
    meter::{Clock, Meter},
    outcome::Limit,
};

pub struct Member<F: Knowledge> {
    pub entry: &'static Entry,
    /// Which of its engine's workers it is.
    pub worker: usize,
    pub engine: Box<dyn Engine<F>>,
    /// Nodes that it has spent beyond its slices.
    debt: u64,
    /// Nodes that it may spend in this round.
    pub slice: u64,
    /// Nodes that the level had left then.
    left: u64,
    /// What it has spent in this round. Only the statistics have the time taken.
    pub spent: (u64, Duration),
    pub result: Result<Progress, Limit>,
    pub report: Report<F>,
    pub record: Record,
}

impl<F: Knowledge> Member<F> {
    pub fn new(entry: &'static Entry, worker: usize, engine: Box<dyn Engine<F>>) -> Self {
        let (spent, result, report) =
            (Default::default(), Ok(Progress::Paused), Report::new(false));
        Self {
            entry,
            worker,
            engine,
            debt: 0,
            slice: 0,
            left: 0,
            spent,
            result,
            report,
            record: Record::default(),
        }
    }

    /// Sets its slice, from the nodes `due` to it and those `left` of `all` that the level has.
    /// Returns the slice.
    pub fn allot(&mut self, due: u64, left: u64, all: u64) -> u64 {
        let slice = due.saturating_sub(self.debt);
        // What a learner found with the last nodes would come too late.
        self.slice =
            if slice >= left && self.entry.role == Role::Learner { 0 } else { slice.min(left) };
        (self.debt, self.left) = (self.debt.saturating_sub(due), all);
        self.slice
    }

    /// Runs its slice on up to so many `threads` of the current pool.
    pub fn run(&mut self, facts: &F, clock: &Clock, is_counted: bool, threads: usize) {
        let (mut meter, start) =
            (Meter::new(clock, self.slice, self.left), is_counted.then(Instant::now));
        meter.threads = threads;
        self.report = Report::new(is_counted);
        if self.slice > 0 {
            self.result =
                self.engine.run(&mut Slice { facts, meter: &mut meter, report: &mut self.report });
        }
        self.debt += meter.used().saturating_sub(self.slice);
        self.spent = (meter.used(), start.map_or(Duration::ZERO, |start| start.elapsed()));
    }
}
