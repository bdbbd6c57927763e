//! The calling thread's part in a run: it starts the workers, saves their rows as time passes,
//! reports progress, and ends the run.

use std::{
    fs::File,
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use super::{
    Batch, BatchError, Progress, Summary,
    attempt::{Context, Search, panic_message},
    count::Count,
    crew::Crew,
    lock,
    prepare::{Prepared, prepare},
    queue::Queue,
    sink::Sink,
    source::Source,
};
use crate::{
    input::InputFile,
    run::{
        FolderError, Manifest, REPORT_FILE, STDIN_FILE, Totals, Writing, folder::RunFolder,
        ordered::OrderedReport,
    },
};

/// How often finished rows are handed to the system, which is enough to survive `kill -9`.
const TICK: Duration = Duration::from_millis(100);
/// How often they are forced to the disk, against a power cut. A shorter run never waits for that.
const SYNC_EVERY: Duration = Duration::from_secs(5);
/// How long a cancelled run waits for its workers. One that waits on a pipe may never answer.
const PATIENCE: Duration = Duration::from_millis(400);
const STACK_BYTES: usize = 4 << 20;

type Watcher<'a> = &'a mut dyn FnMut(&Progress);

pub(super) fn run(
    batch: &Batch,
    search: Search,
    watch: Option<Watcher<'_>>,
) -> Result<Summary, BatchError> {
    let start = Instant::now();
    let Prepared { walk, budget, folder, manifest, journal, recall, retried } = prepare(batch)?;
    let (settings, draft, mut skipped) = (&batch.settings, &folder.draft, walk.skipped);
    let files: Arc<[InputFile]> = walk.files.into();
    let options = budget.options(settings);

    let stdin_path = draft.join(STDIN_FILE);
    let stdin_copy = manifest.inputs.stdin.as_ref().map(|_| File::create(&stdin_path));
    let stdin_copy = stdin_copy.transpose().writing(&stdin_path)?;
    let source = Source::new(files.clone(), settings, options.cancel.clone(), stdin_copy);
    let report = OrderedReport::create(&draft.join(REPORT_FILE))?;
    let watch = watch.map(|watch| (watch, Count::start(files.clone(), settings)));
    let answers = (!settings.no_answers).then(|| folder.answer_writer());
    let crew = Arc::new(Crew {
        queue: Queue::new(source),
        context: Context {
            files,
            search,
            optimize: settings.optimize,
            recall: recall.map(Mutex::new),
            retried: retried.map(Mutex::new),
            answers,
        },
        options,
        threads: budget.threads,
        sink: Mutex::new(Some(Sink { journal, report, tally: Default::default() })),
    });

    let earlier_seconds = manifest.totals.wall_seconds;
    let mut run = Supervisor { batch, crew: &crew, folder, manifest, start, earlier_seconds };
    let ended = spawn(&crew, budget.workers).and_then(|ending| run.wait(&ending, watch));
    let cancelled = crew.options.cancel.is_cancelled();
    crew.options.cancel.cancel();
    let Sink { mut journal, report, tally } = lock(&crew.sink).take().expect("taken only here");
    run.note(tally.totals);
    let saved = journal.flush();
    drop(journal);
    let mut census = None;
    if ended? {
        let finish = crew.queue.source().finish().writing(&stdin_path);
        (skipped.without_levels, census) = finish.map_err(BatchError::Stopped)?;
    }
    saved.map_err(BatchError::Stopped)?;

    let Supervisor { folder, mut manifest, .. } = run;
    if cancelled {
        folder.describe(&manifest, false).map_err(BatchError::Stopped)?;
    } else if census.as_ref().map_or(manifest.totals.levels, |whole| whole.levels) == 0 {
        drop(report);
        if folder.is_fresh {
            folder.abandon()?;
        }
        return Err(BatchError::NoLevels(skipped));
    } else {
        (manifest.finished, manifest.inputs.census) = (true, census);
        let durable = manifest.totals.wall_seconds >= SYNC_EVERY.as_secs_f64();
        let committed = report.finish().and_then(|()| folder.commit(&manifest, durable));
        match committed {
            Err(FolderError::Cancelled) => manifest.finished = false,
            other => other.map_err(BatchError::Stopped)?,
        }
    }
    Ok(Summary {
        manifest,
        elapsed: start.elapsed(),
        resumed: tally.resumed,
        carried: tally.carried,
        optimized: tally.optimized,
        workers: budget.workers,
        skipped,
        slowest: tally.slowest,
        problems: tally.problems.into_iter().map(|(_, record)| record).collect(),
    })
}

/// Sets the crew to work on a pool of its own. The channel tells how it ends.
fn spawn(crew: &Arc<Crew>, workers: usize) -> Result<Receiver<Result<(), BatchError>>, BatchError> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(workers)
        .stack_size(STACK_BYTES)
        .thread_name(|index| format!("worker-{index}"))
        .build()
        .map_err(|error| BatchError::Threads(error.to_string()))?;
    let ((sender, receiver), crew) = (mpsc::channel(), crew.clone());
    pool.spawn(move || {
        let _ = sender.send(match panic::catch_unwind(AssertUnwindSafe(|| crew.run())) {
            Ok(result) => result.map_err(BatchError::Stopped),
            Err(panic) => Err(BatchError::Threads(panic_message(&*panic))),
        });
    });
    Ok(receiver)
}

struct Supervisor<'a> {
    batch: &'a Batch,
    crew: &'a Crew,
    folder: RunFolder,
    manifest: Manifest,
    start: Instant,
    /// The wall-clock time of earlier sittings.
    earlier_seconds: f64,
}

impl Supervisor<'_> {
    /// Waits for the workers to end, and says whether they did.
    fn wait(
        &mut self,
        ending: &Receiver<Result<(), BatchError>>,
        mut watch: Option<(Watcher<'_>, Count)>,
    ) -> Result<bool, BatchError> {
        let (stop, mut synced) = (&self.crew.options.cancel, Instant::now());
        while !self.batch.cancel.is_cancelled() && !stop.is_cancelled() {
            match ending.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(BatchError::Threads(error.to_string())),
                Ok(result) => return result.map(|()| true),
            }
            let (totals, resumed, carried) = {
                let mut sink = lock(&self.crew.sink);
                let sink = sink.as_mut().expect("the run is not over");
                sink.journal.flush().map_err(BatchError::Stopped)?;
                (sink.tally.totals.clone(), sink.tally.resumed, sink.tally.carried)
            };
            if synced.elapsed() >= SYNC_EVERY && totals.levels > self.manifest.totals.levels {
                self.note(totals.clone());
                self.folder.describe(&self.manifest, true).map_err(BatchError::Stopped)?;
                synced = Instant::now();
            }
            if let Some((watch, count)) = &mut watch {
                watch(&Progress { totals, resumed, carried, expected: count.get() });
            }
        }
        // A worker that failed has given the signal itself, and its error is worth waiting for.
        let failed = stop.is_cancelled();
        stop.cancel();
        loop {
            match ending.recv_timeout(PATIENCE) {
                Ok(result) => return result.map(|()| true),
                Err(RecvTimeoutError::Timeout) if failed && !self.batch.cancel.is_cancelled() => {}
                Err(_) => return Ok(false),
            }
        }
    }

    fn note(&mut self, totals: Totals) {
        let seconds = self.earlier_seconds + self.start.elapsed().as_secs_f64();
        self.manifest.totals = totals;
        self.manifest.totals.wall_seconds = (seconds * 1e3).round() / 1e3;
    }
}
