//! The levels that are being searched, with the best that each search has found so far.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use super::{Running, best::Best, case::Case, lock};
use crate::{
    Observer,
    run::{Record, Status},
};

/// What one worker is searching. The worker fills it in, and the supervisor reads it.
#[derive(Default)]
pub(super) struct Slot(Mutex<Option<Search>>);

struct Search {
    record: Record,
    best: Best,
    started: Instant,
    /// When it started, or last gave a checkpoint.
    saved: Instant,
    has_news: bool,
}

impl Slot {
    /// Passes the improvements of a search on to this slot.
    pub fn observer(self: &Arc<Self>) -> Observer {
        let slot = self.clone();
        Observer::new(move |news| {
            let Some(search) = &mut *lock(&slot.0) else { return };
            let objective = search.record.objective.unwrap_or_default();
            let before = (search.best.length(), search.best.bound);
            if let Some(solution) = news.solution {
                search.best.offer_solution(solution.into(), objective);
                let Search { record, started, .. } = search;
                let spent = || record.time.unwrap_or_default() + started.elapsed();
                record.first_solution = record.first_solution.or_else(|| Some(spent()));
            }
            // The search for any solution bounds the moves, and the row may count pushes.
            let holds = news.objective == objective || objective.cost(1, 0).0 > 0;
            search.best.offer_bound(holds.then_some(news.lower_bound));
            search.has_news |= before != (search.best.length(), search.best.bound);
        })
    }

    /// `aside` is what an earlier search has found and this one is not told.
    pub fn begin(&self, case: &Case, aside: &Best) {
        let (record, mut best, now) = (case.record.clone(), case.best.clone(), Instant::now());
        best.merge(aside.clone(), case.objective());
        *lock(&self.0) = Some(Search { record, best, started: now, saved: now, has_news: false });
    }

    /// Empties it, and tells `case` when its first solution came. Gives the last checkpoint if
    /// `wanted` and there is news.
    pub fn end(&self, case: &mut Case, wanted: bool) -> Option<Record> {
        let mut search = lock(&self.0).take()?;
        // This clock has started a little before the search's own.
        let first = search.record.first_solution.min(case.record.time);
        case.record.first_solution = case.record.first_solution.or(first);
        wanted.then(|| search.checkpoint(Duration::ZERO)).flatten()
    }

    /// The row so far, if it has improved and the last one is at least `age` old.
    pub fn checkpoint(&self, age: Duration) -> Option<Record> {
        lock(&self.0).as_mut()?.checkpoint(age)
    }

    pub fn running(&self) -> Option<Running> {
        let slot = lock(&self.0);
        let Search { record, best, started, .. } = slot.as_ref()?;
        let (moves, pushes) = best.length().unzip();
        Some(Running {
            file: record.file.clone(),
            level: record.level.unwrap_or(1),
            elapsed: started.elapsed(),
            moves,
            pushes,
            lower_bound: best.bound,
        })
    }
}

impl Search {
    fn checkpoint(&mut self, age: Duration) -> Option<Record> {
        if !self.has_news || self.saved.elapsed() < age {
            return None;
        }
        (self.has_news, self.saved) = (false, Instant::now());
        let time = Some(self.record.time.unwrap_or_default() + self.started.elapsed());
        let (answer, message) = (String::new(), Record::CHECKPOINT.into());
        let mut record =
            Record { status: Status::Timeout, time, answer, message, ..self.record.clone() };
        self.best.clone().write_into(&mut record);
        Some(record)
    }
}
