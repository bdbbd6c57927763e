//! Runs that are killed, and what `--resume` and `--force` make of them.

use std::{fs, process::Stdio, thread, time::Instant};

use predicates::{prelude::*, str::contains};

use crate::{common::*, *};

/// A run of five levels that was killed while it waited for more on standard input.
fn killed() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, CORNERED, ONE_PUSH, &corridor(4)]));
    drop(start(sandbox.write("levels/b.in", STATEMENT), "levels - -j1", 5));
    sandbox
}

fn assert_resumes(sandbox: &Sandbox, options: &str, kept: &str) {
    sandbox.run(&format!("solve -o run --resume {options}")).stderr(contains(kept));
    sandbox.run(&format!("solve -o fresh {options}"));
    assert_eq!(own_essence(sandbox, "run"), essence(sandbox, "fresh"));
}

#[test]
fn killed_at_any_point_and_resumed_a_run_equals_an_undisturbed_one() {
    let sandbox = Sandbox::new();
    let stretch = pack(&[&corridors(60), &hard_level(), CORNERED, NO_PLAYER, ""]);
    sandbox.write("levels/a.xsb", stretch.repeat(10));
    let arguments = "-j2 --proven-only --node-limit 5000";
    let begun = Instant::now();
    sandbox.run(&format!("solve -o fresh {arguments}")).code(1);
    let (whole, wanted) = (begun.elapsed(), essence(&sandbox, "fresh"));

    let command = format!("solve -q -o run --resume {arguments}");
    for points in [[0, 2], [4, 4], [7, 1], [9, 0], [10, 3]] {
        for tenths in points {
            let child = sandbox.process(&command).stderr(Stdio::null()).spawn().unwrap();
            let _killed_on_drop = Running(Some(child));
            thread::sleep(whole * tenths / 10);
        }
        sandbox.run(&command).code(1);
        assert_eq!(essence(&sandbox, "run"), wanted, "killed at {points:?} tenths");
        fs::remove_dir_all(sandbox.path("run")).unwrap();
    }
}

#[test]
fn finished_levels_are_not_solved_again() {
    let sandbox = killed();
    let times: Vec<_> = sandbox.rows(JOURNAL).iter().map(|row| row["time_ms"].clone()).collect();
    assert_resumes(&sandbox, "-j3", "5 levels kept");
    assert_eq!(columns(&sandbox, "run", "time_ms"), times);
}

#[test]
fn levels_behind_a_slow_one_reach_the_disk() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[&hard_level(), &corridors(30)]));
    drop(start(&sandbox, "-j2 -t0", 30));
    assert_eq!(sandbox.rows(JOURNAL).len(), 30);
    sandbox.write("levels/a.xsb", pack(&[DETOUR, &corridors(30)]));
    assert_resumes(&sandbox, "-t0", "30 levels kept");
}

#[test]
fn a_torn_record_and_damaged_answers_are_made_again() {
    let sandbox = killed();
    let journal = sandbox.read(JOURNAL);
    sandbox.write(JOURNAL, &journal[..journal.len() - 25]);
    sandbox.write("run/.unfinished/answers/a.xsb/1.out", "2");
    fs::remove_file(sandbox.path("run/.unfinished/answers/a.xsb/2.out")).unwrap();
    assert_resumes(&sandbox, "", "4 levels kept");
}

#[test]
fn a_lost_journal_costs_only_time() {
    let sandbox = killed();
    fs::remove_file(sandbox.path(JOURNAL)).unwrap();
    assert_resumes(&sandbox, "", "Answered 5 of 5");
}

#[test]
fn changed_levels_are_noticed() {
    let sandbox = killed();
    let retitled = format!("{DETOUR}Title: New\n");
    sandbox.write("levels/a.xsb", pack(&[&retitled, &corridor(2), &corridor(3)]));
    assert_resumes(sandbox.write("levels/0.xsb", corridor(5)), "", "2 levels kept");
}

#[test]
fn answers_can_be_dropped_on_resuming() {
    assert_resumes(&killed(), "--no-answers", "5 levels kept");
}

#[test]
fn inputs_may_move_but_not_be_forgotten() {
    let sandbox = killed();
    sandbox.write("other/c.xsb", ONE_PUSH);
    sandbox.run("solve -o run --resume other").code(2).stderr(contains("results for a.xsb"));
    fs::rename(sandbox.path("levels"), sandbox.path("moved")).unwrap();
    assert_resumes(&sandbox, "moved", "5 levels kept");
}

#[test]
fn different_settings_are_refused_by_name() {
    let sandbox = killed();
    let journal = sandbox.read(JOURNAL);
    for (option, said) in [
        ("--objective pushes", "--objective was moves and is now pushes"),
        ("--proven-only --require-push", "--proven-only was off and is now on; --require-push was"),
        ("--levels 1", "--levels was all and is now 1"),
    ] {
        sandbox.run(&format!("solve -o run --resume {option}")).code(2).stderr(contains(said));
    }
    assert_eq!(sandbox.read(JOURNAL), journal);
}

#[test]
fn an_unfinished_run_needs_resume_or_force() {
    let sandbox = killed();
    assert_eq!(manifest(&sandbox, "run")["finished"], false);
    sandbox.run("solve -o run").code(2).stderr(contains("--resume").and(contains("--force")));
    sandbox.write("run/.unfinished/run.json", "damaged");
    sandbox.run("solve -o run --force --levels 3").code(0).stderr(contains("kept").not());
    assert_eq!(files(&sandbox, "run"), ["answers/a.xsb/3.out", "report.csv", "run.json"]);
}

#[test]
fn with_nothing_to_resume_it_starts_and_then_has_nothing_to_do() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, CORNERED]));
    sandbox.run("solve -o run --resume").code(0);
    let report = sandbox.read("run/report.csv");
    assert_resumes(&sandbox, "", "2 levels kept");
    assert_eq!(sandbox.read("run/report.csv"), report);
    sandbox.run("solve -o run --resume -t 20").code(0).stderr(contains("kept").not());
}

#[test]
fn an_answer_that_changes_between_invocations_leaves_the_old_run_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", ONE_PUSH).run("solve -o run").code(0);
    drop(start(&sandbox, "levels -", 1));
    drop(start(sandbox.write("levels/a.xsb", corridor(2)), "levels - --resume", 2));
    assert_eq!(sandbox.read("run/answers/a.xsb/1.out"), "1\nJ\n");
    assert_resumes(&sandbox, "", "1 level kept");
}

#[test]
fn the_old_run_stays_whole_and_a_second_process_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", DETOUR).run("solve -o run").code(0);
    let before = tree(&sandbox, "run");
    let first = start(sandbox.write("levels/a.xsb", ONE_PUSH), "levels -", 1);
    for flag in ["", "--resume", "--force"] {
        sandbox.run(&format!("solve -o run {flag}")).code(2).stderr(contains("in use"));
    }
    drop(first);
    let mut after = tree(&sandbox, "run");
    after.retain(|name, _| !name.starts_with('.'));
    assert_eq!(after, before);
    assert_resumes(&sandbox, "", "1 level kept");
}

#[test]
fn other_limits_are_taken_and_recorded() {
    let sandbox = killed();
    let said = contains("5 levels kept").and(contains("--time-limit 10s and 2m"));
    sandbox
        .run("solve -o run --resume -t 2m --node-limit 5 --memory-limit 1G")
        .code(0)
        .stderr(said);
    assert_eq!(manifest(&sandbox, "run")["earlier_limits"][0]["time_limit_seconds"], 10.0);
    let warning =
        "rows of NEW had different limits: --time-limit 10s and 2m; --node-limit none and 5";
    sandbox.run("solve -o fresh");
    sandbox.run("compare fresh run").code(0).stdout(contains(warning));
}

#[test]
fn a_level_that_a_limit_stopped_is_searched_again_only_under_a_higher_one() {
    for (limit, wanted) in [(2, "node_limit"), (5, "node_limit"), (50_000, "optimal")] {
        let sandbox = Sandbox::new();
        drop(start(sandbox.write("levels/a.xsb", DETOUR), "levels - --node-limit 5", 1));
        let kept = if limit > 5 { "Answered 1 of 1" } else { "1 level kept" };
        sandbox.run(&format!("solve -o run --resume --node-limit {limit}")).stderr(contains(kept));
        assert_eq!(columns(&sandbox, "run", "status"), [wanted]);
    }
}
