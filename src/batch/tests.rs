//! The schedule, with stand-ins for the search that fail or wait on cue.

use std::{
    fs,
    num::NonZeroUsize,
    sync::atomic::{AtomicUsize, Ordering::SeqCst},
    thread,
    time::Instant,
};

use super::{attempt::Search, *};
use crate::{
    Cell, Level, Limit, Options, Outcome, ReplayError, Solver, Verdict,
    run::{ReportReader, Status},
};

const EASY: &str = "#####\n#@$.#\n#####\n\n";
/// The stand-ins know it by its width.
const MARKED: &str = "######\n#@$ .#\n######\n\n";

fn is_marked(level: &Level) -> bool {
    level.width() == 6
}

fn outcome(verdict: Verdict) -> Outcome {
    let stopped_by = if let Verdict::GaveUp(limit) = verdict { Some(limit) } else { None };
    Outcome {
        verdict,
        stopped_by,
        lower_bound: None,
        nodes: 0,
        peak_bytes: 0,
        stats: None,
        crowded: Vec::new(),
        certificate: None,
    }
}

/// Fails if it takes absurdly long, which makes the level's row an `error`.
fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(60), "waited in vain");
        thread::sleep(Duration::from_millis(1));
    }
}

fn solve(pack: &str, jobs: usize, search: Search) -> Vec<Record> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pack.xsb"), pack).unwrap();
    let mut batch = Batch::new([folder.path()], folder.path().join("run"));
    batch.settings.jobs = NonZeroUsize::new(jobs);
    batch.settings.no_answers = true;
    supervise::run(&batch, search, None).unwrap();
    let rows: Vec<_> = ReportReader::open(&batch.out).unwrap().map(Result::unwrap).collect();
    assert!(rows.iter().zip(1..).all(|(row, number)| row.level == Some(number)));
    rows
}

fn all_optimal(rows: &[Record]) -> bool {
    rows.iter().all(|row| row.status == Status::Optimal)
}

#[test]
fn a_panic_costs_one_row() {
    let rows = solve(&[EASY, MARKED, EASY].concat(), 1, |solver, level, options| {
        assert!(!is_marked(level), "out of cheese");
        solver.solve(level, options)
    });
    let statuses: Vec<_> = rows.iter().map(|row| row.status).collect();
    assert_eq!(statuses, [Status::Optimal, Status::Error, Status::Optimal]);
    assert_eq!(rows[1].message, "panic: out of cheese");
}

#[test]
fn a_solution_that_fails_its_replay_is_an_error() {
    let rows = solve(EASY, 1, |_, _, _| {
        let cell = Cell { row: 0, column: 1 };
        outcome(Verdict::Faulty(ReplayError::IntoWall { step: 1, cell }))
    });
    assert_eq!((rows[0].status, rows[0].moves), (Status::Error, None));
    assert!(rows[0].message.contains("step 1 walks into a wall"));
}

#[test]
fn a_solution_that_beats_a_proof_is_kept_in_an_error_row() {
    let contradicted: Search = |_, level, _| {
        outcome(Verdict::Contradicted(crate::replay(level, [crate::Direction::Right]).unwrap()))
    };
    let overshot: Search =
        |solver, level, options| Outcome { lower_bound: Some(2), ..solver.solve(level, options) };
    for search in [contradicted, overshot] {
        let row = solve(EASY, 1, search).remove(0);
        assert_eq!((row.status, &*row.solution, row.lower_bound), (Status::Error, "R", None));
        assert!(row.message.contains("a solution of 1 move and 1 push"), "{}", row.message);
    }
}

#[test]
fn a_slow_level_holds_up_no_other() {
    static SOLVED: AtomicUsize = AtomicUsize::new(0);
    let rows = solve(&(MARKED.to_owned() + &EASY.repeat(20_000)), 2, |solver, level, options| {
        wait_until(|| !is_marked(level) || SOLVED.load(SeqCst) == 20_000);
        SOLVED.fetch_add(1, SeqCst);
        solver.solve(level, options)
    });
    assert!(rows.len() == 20_001 && all_optimal(&rows));
}

#[test]
fn idle_workers_become_spare_threads() {
    let rows = solve(EASY, 8, |solver, level, options| {
        let mut borrowed = 0;
        wait_until(|| {
            borrowed += options.spare_threads.take(usize::MAX);
            borrowed == 7
        });
        solver.solve(level, options)
    });
    assert!(all_optimal(&rows));
}

#[test]
fn levels_that_were_crowded_out_are_solved_alone() {
    static RUNNING: AtomicUsize = AtomicUsize::new(0);
    static TRIED: Mutex<Vec<bool>> = Mutex::new(Vec::new());
    /// Each board has its number, in binary, as a row of walls and boxes on goals.
    fn board(number: usize) -> String {
        let bits = format!("{number:014b}").replace('0', "#").replace('1', "*");
        format!("{bits}\n{EASY}")
    }
    fn search(solver: &mut Solver, level: &Level, options: &Options) -> Outcome {
        let number =
            level.tiles()[..14].iter().fold(0, |n, tile| 2 * n + usize::from(tile.has_box()));
        let others = RUNNING.fetch_add(1, SeqCst);
        let again = std::mem::replace(&mut lock(&TRIED)[number], true);
        let outcome = if again && others == 0 {
            solver.solve(level, options)
        } else {
            outcome(Verdict::GaveUp(Limit::SharedMemory))
        };
        RUNNING.fetch_sub(1, SeqCst);
        outcome
    }
    // Enough to need several rounds.
    lock(&TRIED).resize(12_000, false);
    let rows = solve(&(0..12_000).map(board).collect::<String>(), 3, search);
    assert!(rows.len() == 12_000 && all_optimal(&rows));
}

#[test]
fn a_solution_found_while_crowded_outlives_a_second_search_that_fails() {
    static SEARCHES: AtomicUsize = AtomicUsize::new(0);
    let rows = solve(EASY, 2, |_, level, _| match SEARCHES.fetch_add(1, SeqCst) {
        0 => {
            let found = Verdict::Solved(crate::replay(level, [crate::Direction::Right]).unwrap());
            Outcome { stopped_by: Some(Limit::SharedMemory), ..outcome(found) }
        }
        _ => outcome(Verdict::GaveUp(Limit::Time)),
    });
    assert_eq!((SEARCHES.load(SeqCst), rows[0].status), (2, Status::Solved));
    assert_eq!(rows[0].solution, "R");
}

#[test]
fn a_lack_of_memory_when_alone_is_final() {
    let rows = solve(EASY, 2, |_, _, _| outcome(Verdict::GaveUp(Limit::SharedMemory)));
    assert_eq!(rows[0].status, Status::MemoryLimit);
}

#[test]
fn progress_tells_the_rows_to_expect_and_can_cancel() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pack.xsb"), [EASY, MARKED, EASY, EASY].concat()).unwrap();
    fs::write(folder.path().join("notes.txt"), "no level").unwrap();
    let mut batch = Batch::new([folder.path()], folder.path().join("run"));
    batch.settings.jobs = NonZeroUsize::new(2);
    batch.settings.levels = "2-9".parse().ok();
    let search: Search = |solver, level, options| {
        if is_marked(level) {
            wait_until(|| options.cancel.is_cancelled());
            return outcome(Verdict::GaveUp(Limit::Cancelled));
        }
        solver.solve(level, options)
    };
    let mut watch = |progress: &Progress| {
        if (progress.totals.levels, progress.expected) == (2, Some(3))
            && progress.running.len() == 1
        {
            assert_eq!((&*progress.running[0].file, progress.running[0].level), ("pack.xsb", 2));
            batch.cancel.cancel();
        }
    };
    let summary = supervise::run(&batch, search, Some(&mut watch)).unwrap();
    assert!(!summary.manifest.finished && summary.manifest.totals.levels == 2);

    (batch.cancel, batch.if_unfinished) = (Cancel::default(), IfUnfinished::Resume);
    let summary = batch.run().unwrap();
    assert!(summary.manifest.finished);
    assert_eq!((summary.manifest.totals.answered(), summary.resumed), (3, 2));
}

#[test]
fn results_under_a_folder_that_cannot_be_read_are_not_given_up() {
    use crate::input::{Origin, walk};

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("deep"), "").unwrap();
    let mut walk = walk(&[folder.path()]).unwrap();
    // Permissions do not hold for root, who may be running the tests.
    walk.files[0].origin = Origin::Unreadable(std::io::ErrorKind::PermissionDenied);
    walk.add_hidden(["deep.xsb", "deep/er/a.xsb", "deeper/b.xsb"].into_iter());
    let files: Vec<_> = walk.files.iter().map(|file| (&*file.name, file.origin)).collect();
    assert_eq!(files, [("deep", files[0].1), ("deep/er/a.xsb", files[0].1)]);
}

#[test]
fn passes_look_for_any_solution_first_and_then_for_the_best() {
    static ASKED: Mutex<Vec<(crate::Objective, bool)>> = Mutex::new(Vec::new());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("pack.xsb"), MARKED).unwrap();
    let mut batch = Batch::new([folder.path()], folder.path().join("run"));
    (batch.settings.total_time, batch.settings.time_limit) =
        (Some(Duration::from_secs(3600)), None);
    let search: Search = |solver, level, options| {
        let mut asked = lock(&ASKED);
        asked.push((options.objective, options.known_solution.is_some()));
        match asked.len() {
            1 | 2 => outcome(Verdict::GaveUp(Limit::Time)),
            3 => Outcome { lower_bound: None, ..solver.solve(level, options) },
            _ => solver.solve(level, options),
        }
    };
    let summary = supervise::run(&batch, search, None).unwrap();
    assert_eq!(summary.manifest.totals.count(Status::Optimal), 1);
    let (moves, any) = (crate::Objective::Moves, crate::Objective::Any);
    assert_eq!(*lock(&ASKED), [(moves, false), (any, false), (any, false), (moves, true)]);
}
