//! The calling thread's part in a run: it starts the workers, saves their rows as time passes,
//! reports progress, and ends the run.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, RecvTimeoutError},
    },
    time::{Duration, Instant},
};

use super::{
    Batch, BatchError, Progress, Summary,
    attempt::{Search, panic_message},
    certify::Certifier,
    count::{Count, count_rows},
    lock,
    passes::Passes,
    pipes::Copies,
    prepare::{Prepared, prepare},
    queue::Queue,
    sink::Sink,
    source::Source,
    worker::Context,
    workers::Workers,
};
use crate::{
    input::InputFile,
    run::{
        FolderError, Manifest, REPORT_FILE, Totals, folder::RunFolder, ordered::OrderedReport,
        row::Encoder,
    },
};

/// How often finished rows are handed to the system, which is enough to survive `kill -9`.
const TICK: Duration = Duration::from_millis(100);
/// How often they are forced to the disk, against a power cut. A shorter run never waits for that.
const SYNC_EVERY: Duration = Duration::from_secs(5);
/// How long a search's improvements may wait before the journal gets a checkpoint.
const CHECKPOINT_EVERY: Duration = Duration::from_secs(2);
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
    let Prepared { walk, budget, options, stats, folder, manifest, journal, history } =
        prepare(batch)?;
    let (settings, draft, mut skipped) = (&batch.settings, &folder.draft, walk.skipped);
    let files: Arc<[InputFile]> = walk.files.into();

    let copies = Copies::create(&manifest.inputs, draft, options.cancel.clone())?;
    let history = Arc::new(history);
    let source =
        Source::new(files.clone(), settings, history.clone(), options.cancel.clone(), copies);
    let report = OrderedReport::create(&draft.join(REPORT_FILE))?;
    let passes = settings.total_time.map(|total| {
        let replaced = folder.published.as_ref().map_or(0, |run| run.totals.levels);
        let rows = (count_rows(&files, settings, &batch.cancel), replaced);
        Passes::new(settings, (start, total), rows, budget.workers, draft)
    });
    let workers = Arc::new(Workers {
        queue: Queue::new(source),
        context: Context {
            files,
            search,
            substitute: batch.substitute.clone(),
            manifest: manifest.clone(),
            history,
            answers: (!settings.no_answers).then(|| folder.answer_writer()),
            certifier: Certifier::new(batch, &folder),
            slots: (0..budget.workers).map(|_| Arc::default()).collect(),
            sink: Mutex::new(Some(Sink { journal, stats, report, tally: Default::default() })),
        },
        options,
        threads: budget.threads,
        lends_threads: budget.lends_threads,
        passes: passes.transpose()?,
    });

    let (earlier_seconds, lock_failure) = (manifest.totals.wall_seconds, folder.lock_failure());
    let mut run = Supervisor { batch, workers: &workers, folder, manifest, start, earlier_seconds };
    let ended = spawn(&workers, budget.workers).and_then(|ending| run.wait(&ending, watch));
    let cancelled = workers.options.cancel.is_cancelled();
    workers.options.cancel.cancel();
    let saved = run.save(Duration::ZERO);
    let sink = lock(&workers.context.sink).take();
    let Sink { mut journal, stats, report, tally } = sink.expect("taken only here");
    run.note(tally.totals);
    let saved = saved.and_then(|_| journal.flush()).and(stats.map_or(Ok(()), |mut it| it.flush()));
    drop(journal);
    let mut census = None;
    if ended? {
        let finish = workers.queue.source().finish();
        (skipped.without_levels, census) = finish.map_err(BatchError::Stopped)?;
    }
    saved.map_err(BatchError::Stopped)?;

    let (Supervisor { folder, mut manifest, .. }, mut losses) = (run, Vec::new());
    // They have files of the draft open, and Windows removes no folder with such a file.
    drop(workers);
    // A short run may have carried over the work of a night, and is about to replace its report.
    let durable = manifest.totals.wall_seconds >= SYNC_EVERY.as_secs_f64() || tally.carried > 0;
    if cancelled {
        folder.describe(&manifest, durable).map_err(BatchError::Stopped)?;
    } else if census.as_ref().map_or(manifest.totals.levels, |whole| whole.levels) == 0 {
        drop(report);
        if folder.is_fresh {
            folder.abandon()?;
        }
        return Err(BatchError::NoLevels(skipped));
    } else {
        (manifest.finished, manifest.inputs.census) = (true, census);
        let committed = report.finish().and_then(|()| folder.commit(&mut manifest, durable));
        match committed {
            Err(FolderError::Cancelled) => manifest.finished = false,
            other => losses = other.map_err(BatchError::Stopped)?,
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
        losses,
        lock_failure,
        slowest: tally.slowest,
        problems: tally.problems.into_iter().map(|(_, record)| record).collect(),
    })
}

/// Sets the workers going on a pool of their own. The channel tells how they end.
fn spawn(
    workers: &Arc<Workers>,
    threads: usize,
) -> Result<Receiver<Result<(), BatchError>>, BatchError> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .thread_name(|index| format!("worker-{index}"))
        .build()
        .map_err(|error| BatchError::Threads(error.to_string()))?;
    let ((sender, receiver), workers) = (mpsc::channel(), workers.clone());
    pool.spawn(move || {
        let ended = panic::catch_unwind(AssertUnwindSafe(|| workers.run()));
        drop(workers);
        let _ = sender.send(match ended {
            Ok(result) => result.map_err(BatchError::Stopped),
            Err(panic) => Err(BatchError::Threads(panic_message(&*panic))),
        });
    });
    Ok(receiver)
}

struct Supervisor<'a> {
    batch: &'a Batch,
    workers: &'a Workers,
    folder: RunFolder,
    manifest: Manifest,
    start: Instant,
    /// The wall-clock time of earlier invocations.
    earlier_seconds: f64,
}

impl Supervisor<'_> {
    /// Waits for the workers to end, and says whether they did.
    fn wait(
        &mut self,
        ending: &Receiver<Result<(), BatchError>>,
        mut watch: Option<Watcher<'_>>,
    ) -> Result<bool, BatchError> {
        let (stop, mut count) = (&self.workers.options.cancel, None);
        let mut synced = (Instant::now(), 0);
        while !self.batch.cancel.is_cancelled() && !stop.is_cancelled() {
            if watch.is_some() && count.is_none() && self.start.elapsed() >= self.batch.count_after
            {
                count =
                    Some(Count::start(self.workers.context.files.clone(), &self.batch.settings));
            }
            match ending.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                Err(error) => return Err(BatchError::Threads(error.to_string())),
                Ok(result) => return result.map(|()| true),
            }
            let rows_saved = self.save(CHECKPOINT_EVERY).map_err(BatchError::Stopped)?;
            let progress = self.progress(count.as_ref().and_then(Count::get));
            if synced.0.elapsed() >= SYNC_EVERY && rows_saved > synced.1 {
                self.note(progress.totals.clone());
                self.folder.describe(&self.manifest, true).map_err(BatchError::Stopped)?;
                synced = (Instant::now(), rows_saved);
            }
            watch.iter_mut().for_each(|watch| watch(&progress));
        }
        // A worker that failed has given the signal itself, and its error is worth waiting for.
        let failed = stop.is_cancelled();
        stop.cancel();
        // Whoever sent a signal may not wait long. A failure to save shows again at the end.
        let _ = self.save(Duration::ZERO);
        loop {
            match ending.recv_timeout(PATIENCE) {
                Ok(result) => return result.map(|()| true),
                Err(RecvTimeoutError::Timeout) if failed && !self.batch.cancel.is_cancelled() => {}
                Err(_) => return Ok(false),
            }
        }
    }

    /// Adds a checkpoint for each search whose last is `age` old, and hands the journal to the
    /// system. Returns how many rows this invocation has put into it.
    fn save(&self, age: Duration) -> Result<u64, FolderError> {
        // While the sink is held, no search can hand in a final row that a checkpoint would follow.
        let mut sink = lock(&self.workers.context.sink);
        let Sink { journal, stats, .. } = sink.as_mut().expect("the run is not over");
        for checkpoint in self.workers.context.slots.iter().filter_map(|slot| slot.checkpoint(age))
        {
            journal.append(Encoder::new().encode(&checkpoint))?;
        }
        journal.flush()?;
        stats.as_mut().map_or(Ok(()), |stats| stats.flush()).map(|()| journal.rows_added())
    }

    fn progress(&self, expected: Option<u64>) -> Progress {
        let Workers { context, passes, .. } = self.workers;
        let [unanswered, unproven] = passes.as_ref().map_or([0, 0], Passes::open_levels);
        let running = context.slots.iter().filter_map(|slot| slot.running()).collect();
        let sink = lock(&context.sink);
        let tally = &sink.as_ref().expect("the run is not over").tally;
        let (totals, resumed, carried) = (tally.totals.clone(), tally.resumed, tally.carried);
        Progress { totals, resumed, carried, expected, unanswered, unproven, running }
    }

    fn note(&mut self, totals: Totals) {
        let seconds = self.earlier_seconds + self.start.elapsed().as_secs_f64();
        self.manifest.totals = totals;
        self.manifest.totals.wall_seconds = (seconds * 1e3).round() / 1e3;
    }
}
