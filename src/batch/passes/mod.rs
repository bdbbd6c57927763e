//! A run with a total time: passes over the open levels, with growing limits.
//!
//! The first pass reads the inputs and gives every level a moment, which settles the easy ones.
//! The others wait on the [shelf](shelf), and the [agenda](agenda) says whose turn it is.

mod agenda;
mod shelf;

use std::{
    ops::Range,
    path::Path,
    sync::{Mutex, PoisonError, RwLock},
    time::{Duration, Instant},
};

use self::{
    agenda::{Agenda, Open, SHORTEST, Standing, Turn},
    shelf::Shelf,
};
use super::{best::Best, case::Case, lock, outcome::Ending, queue::Queue, worker::Worker};
use crate::{
    Limit, Objective,
    run::{FolderError, Settings},
};

/// The longest limit of the first pass.
const FIRST_LIMIT: Duration = Duration::from_millis(50);
/// The first pass takes at most one part in so many of the time.
const FIRST_PART: u32 = 8;
/// What it takes to finish a run: in any case, and for each row of it and of the run it replaces.
const FINISHING: (Duration, Duration) = (Duration::from_millis(150), Duration::from_micros(20));

/// A level on the shelf.
struct Shelved {
    row: u64,
    place: Range<u64>,
    /// Whether it has run out of memory that other searches held.
    needs_pool: bool,
}

pub(super) struct Passes {
    settings: Settings,
    start: Instant,
    /// When the last search must end, from the start.
    end: Duration,
    first_limit: Duration,
    agenda: Mutex<Agenda<Shelved>>,
    shelf: Shelf,
    /// Searches share this, but for one that needs the whole pool.
    pool: RwLock<()>,
}

impl Passes {
    /// For an invocation of `total` from `start`, with so many `rows`, if they are known, that replaces
    /// a run with so many.
    pub fn new(
        settings: &Settings,
        (start, total): (Instant, Duration),
        (rows, replaced_rows): (Option<u64>, u64),
        workers: usize,
        draft: &Path,
    ) -> Result<Self, FolderError> {
        let finishing =
            FINISHING.0 + FINISHING.1.mul_f64((rows.unwrap_or(0) + replaced_rows) as f64);
        let end = total - finishing.min(total / 2);
        let each = |rows: u64| (end / FIRST_PART).mul_f64((workers as f64 / rows as f64).min(1.0));
        Ok(Self {
            settings: settings.clone(),
            start,
            end,
            first_limit: each(rows.unwrap_or(1000)).clamp(SHORTEST, FIRST_LIMIT),
            agenda: Mutex::new(Agenda::new(workers, end)),
            shelf: Shelf::new(draft)?,
            pool: RwLock::new(()),
        })
    }

    /// How many open levels have no answer, and how many have one.
    pub fn open_levels(&self) -> [u64; 2] {
        let agenda = lock(&self.agenda);
        [false, true].map(|answered| agenda.count(answered) as u64)
    }

    /// One worker's part of the first pass.
    pub fn make_first(&self, worker: &mut Worker, queue: &Queue) -> Result<(), FolderError> {
        let mut largest_answered = 0;
        while !worker.options.cancel.is_cancelled()
            && let Some(job) = queue.take()
        {
            let Some(mut case) = worker.open(job)? else { continue };
            let (before, is_late) = (case.record.time, self.start.elapsed() >= self.end);
            if is_late && before.is_none() && case.best.solution.is_none() {
                case.record.message = "the total time ended before its turn".into();
            }
            let ending = match before.is_some() || is_late {
                true => Ending::Stopped(Limit::Time),
                false => {
                    self.search(worker, &mut case, self.settings.objective, self.first_limit)?
                }
            };
            // A level of an earlier invocation has spent about this much on its last try.
            let longest = before.map_or(self.first_limit, |time| time.mul_f64(0.8));
            let is_answered = case.best.solution.is_some();
            let longest = if is_answered { self.first_limit } else { longest };
            let size = size_of_level(&case);
            if is_answered && size > largest_answered {
                largest_answered = size;
                lock(&self.agenda).note_answer(size);
            }
            if let Some(open) = self.shelve(worker, case, ending, (true, longest, false))? {
                lock(&self.agenda).add(open);
            }
        }
        Ok(())
    }

    /// One worker's part of all later passes.
    pub fn make_later(&self, worker: &mut Worker) -> Result<(), FolderError> {
        let next = || lock(&self.agenda).take(self.start.elapsed());
        while !worker.options.cancel.is_cancelled()
            && let Some(Turn { open, limit, ticket }) = next()
        {
            let (mut case, &Settings { objective, proven_only, .. }) =
                (self.shelf.get(&open.level.place)?, &self.settings);
            let before = (case.best.cost(objective), case.best.bound.unwrap_or(0));
            let aim = if before.0.is_some() || proven_only { objective } else { Objective::Any };

            let needs_pool = open.level.needs_pool;
            let alone =
                needs_pool.then(|| self.pool.write().unwrap_or_else(PoisonError::into_inner));
            let shared =
                (!needs_pool).then(|| self.pool.read().unwrap_or_else(PoisonError::into_inner));
            let ending = self.search(worker, &mut case, aim, limit)?;
            drop((alone, shared));

            let is_answered = case.best.solution.is_some() || case.record.status.is_answered();
            let (longest, improves) = match (before, case.best.cost(objective)) {
                ((None, _), Some(_)) => (self.first_limit, true),
                ((Some(was), bound), Some(cost)) => {
                    // Closing a tenth of the gap to a proof counts too.
                    let risen = case.best.bound.unwrap_or(0).saturating_sub(bound);
                    (open.longest.max(limit), cost < was || 10 * risen >= was.0 - bound)
                }
                // A search that lacked memory has not shown what this limit is worth.
                _ if matches!(ending, Ending::Stopped(Limit::SharedMemory)) => {
                    (open.longest, false)
                }
                _ => (open.longest.max(limit), false),
            };
            let ending = match ending {
                Ending::Stopped(Limit::SharedMemory) if needs_pool => {
                    Ending::Stopped(Limit::Memory)
                }
                // Any solution is only the first step.
                Ending::Settled if !case.is_closed() => Ending::Stopped(Limit::Time),
                other => other,
            };
            let open = self.shelve(worker, case, ending, (improves, longest, needs_pool))?;
            lock(&self.agenda).give_back(ticket, self.start.elapsed(), is_answered, open);
        }
        Ok(())
    }

    /// Hands in the levels that are still open, unless the run is cancelled.
    pub fn close_all(&self, worker: &mut Worker) -> Result<(), FolderError> {
        let mut levels: Vec<_> = lock(&self.agenda).drain().collect();
        levels.sort_unstable_by_key(|level| level.row);
        for level in levels {
            if worker.options.cancel.is_cancelled() {
                break;
            }
            worker.hand_in(self.shelf.get(&level.place)?.into_row())?;
        }
        Ok(())
    }

    /// What the caps on a level leave of time and of nodes.
    fn allowance(&self, case: &Case) -> (Duration, Option<u64>) {
        let (time, nodes) = (case.record.time.unwrap_or_default(), case.record.nodes.unwrap_or(0));
        let Settings { time_limit, node_limit, .. } = self.settings;
        (
            time_limit.map_or(Duration::MAX, |cap| cap.saturating_sub(time)),
            node_limit.map(|cap| cap.saturating_sub(nodes)),
        )
    }

    fn search(
        &self,
        worker: &mut Worker,
        case: &mut Case,
        aim: Objective,
        limit: Duration,
    ) -> Result<Ending, FolderError> {
        let ((time, nodes), left) =
            (self.allowance(case), self.end.saturating_sub(self.start.elapsed()));
        let options = &mut worker.options;
        (options.objective, options.node_limit) = (aim, nodes);
        options.time_limit = Some(limit.min(time).min(left));
        let (ending, found) = worker.search(case, &Best::default())?;
        case.best.merge(found, self.settings.objective);
        Ok(ending)
    }

    /// Saves a case and puts it on the shelf, or hands it in if no further try could help.
    fn shelve(
        &self,
        worker: &mut Worker,
        case: Case,
        ending: Ending,
        (improves, longest, needs_pool): (bool, Duration, bool),
    ) -> Result<Option<Open<Shelved>>, FolderError> {
        let (allowance, nodes) = self.allowance(&case);
        let needs_pool = match ending {
            Ending::Stopped(Limit::Cancelled) => return Ok(None),
            Ending::Stopped(limit @ (Limit::Time | Limit::SharedMemory))
                if !case.is_closed()
                    && allowance > longest
                    && nodes != Some(0)
                    && self.start.elapsed() < self.end =>
            {
                needs_pool || limit == Limit::SharedMemory
            }
            _ => return worker.hand_in(case.into_row()).map(|()| None),
        };
        worker.save(&case.clone().into_row().record)?;
        let standing = match case.best.solution {
            None => Standing::Unanswered(size_of_level(&case)),
            Some(_) if improves => Standing::Improving,
            Some(_) => Standing::Stale,
        };
        let level = Shelved { row: case.row, place: self.shelf.put(case)?, needs_pool };
        Ok(Some(Open { level, standing, longest, allowance }))
    }
}

/// The logarithm of its boxes.
fn size_of_level(case: &Case) -> u32 {
    case.level.boxes().max(1).ilog2()
}
