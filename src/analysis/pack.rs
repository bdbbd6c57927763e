//! Analyzes many levels in parallel, and gives the results in order.

use std::{
    io,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::RwLock,
    time::{Duration, Instant},
};

use super::{Analysis, analyze_with, inquiry::Inquiry};
use crate::{
    Level, Options, Solver,
    batch::stored::best_stored,
    budget::Budget,
    format::{Entry, ReadError},
    ordered,
    run::{Record, Settings, Status},
    search::in_turn,
};

/// One level of a pack, or a file that cannot be read.
pub struct Analyzed {
    /// As a run would have it.
    pub record: Record,
    /// Unless the level is not playable.
    pub found: Option<(Level, Analysis)>,
}

/// Analyzes the `entries`, each of which comes with the name of its file. The outer error is that of starting a thread.
pub fn analyze_all<E>(
    entries: impl Iterator<Item = (String, Result<Entry, ReadError>)>,
    (settings, budget): (&Settings, &Budget),
    deliver: impl FnMut(Analyzed) -> Result<(), E>,
) -> io::Result<Result<(), E>> {
    let (options, turn) = (&budget.options(settings), &RwLock::new(()));
    let worker = || {
        let mut solver = Solver::new();
        move |(file, entry)| analyze_entry(file, entry, &mut solver, options, turn)
    };
    ordered::for_each(budget.workers, entries, worker, deliver, || options.cancel.cancel())
}

fn analyze_entry(
    file: String,
    entry: Result<Entry, ReadError>,
    solver: &mut Solver,
    options: &Options,
    turn: &RwLock<()>,
) -> Analyzed {
    let mut record = Record::new(file, entry.as_ref().ok().map(|it| it.number), Status::Invalid);
    let failed = |record, message| Analyzed { record: Record { message, ..record }, found: None };
    let Entry { title, level, solutions, warning, .. } = match entry {
        Ok(entry) => entry,
        Err(error) => return failed(record, error.to_string()),
    };
    record.title = title;
    let level = match level {
        Ok(level) => level,
        Err(error) => return failed(record, error.to_string()),
    };
    let (stored, start) =
        (best_stored(&level, &solutions, options.objective, false), Instant::now());
    let work = || analyze_with(solver, &level, stored.as_ref().ok(), options);
    // A panic must not cost the other levels their rows.
    let Ok(analysis) = catch_unwind(AssertUnwindSafe(|| in_turn(turn, work, |it| it.stopped_by)))
    else {
        *solver = Solver::new();
        let message = "the analysis failed, which is a fault in sokobatch".into();
        return failed(Record { status: Status::Error, ..record }, message);
    };
    let remarks = [analysis.reason.clone(), analysis.verdict.fault(), warning];
    let remarks = remarks.into_iter().chain([stored.err().filter(|_| !solutions.is_empty())]);
    let record = Record {
        fingerprint: Some(level.fingerprint()),
        boxes: Some(level.boxes() as u64),
        objective: Some(options.objective),
        status: Status::of(&analysis.verdict),
        moves: analysis.solution().map(|it| it.length().0),
        pushes: analysis.solution().map(|it| it.length().1),
        solution: analysis.solution().map(|it| it.to_lurd()).unwrap_or_default(),
        time: Some(Duration::from_micros(start.elapsed().as_micros() as u64)),
        message: remarks.flatten().collect::<Vec<_>>().join("; "),
        ..record
    };
    Analyzed { record, found: Some((level, analysis)) }
}

/// The [difficulty](super::difficulty) of each of the `levels`. The error is that of starting a thread.
pub fn difficulties<'a>(
    levels: impl Iterator<Item = &'a Level>,
    (settings, budget): (&Settings, &Budget),
) -> io::Result<Vec<Option<f64>>> {
    let (options, turn, mut all) = (&budget.options(settings), &RwLock::new(()), Vec::new());
    let worker = || {
        let mut solver = Solver::new();
        move |level: &Level| {
            let work = || {
                let mut inquiry = Inquiry::new(&mut solver, options);
                (inquiry.survey(level).difficulty, inquiry.stopped_by)
            };
            in_turn(turn, work, |it| it.1).0
        }
    };
    let deliver = |difficulty| {
        all.push(difficulty);
        io::Result::Ok(())
    };
    ordered::for_each(budget.workers, levels, worker, deliver, || ())??;
    Ok(all)
}
