//! Merging every shard, and the shards that are refused.

use crate::{common::background::start, *};

/// What must be the same in the manifests of a merged run and a single one.
fn description(sandbox: &Sandbox, run: &str) -> serde_json::Value {
    let mut manifest = manifest(sandbox, run);
    manifest["started"].take();
    manifest["totals"]["search_microseconds"].take();
    manifest["totals"]["wall_seconds"].take();
    manifest
}

fn shard_folders(count: u32) -> String {
    (1..=count).rev().map(|shard| format!("parts/{shard} ")).collect()
}

#[test]
fn the_merged_run_is_the_one_that_a_single_machine_writes() {
    for (command, parts) in [("", 1), ("", 3), ("--no-answers", 2), ("--levels 2-6", 13)] {
        let sandbox = collection();
        sandbox.run(&format!("solve -o whole {command}")).code(1);
        solve_shards(&sandbox, 1..=parts, parts, command);
        let _ = std::fs::remove_dir_all(sandbox.path("parts/1/answers"));
        sandbox.run(&format!("merge {} --out merged", shard_folders(parts))).code(1);
        assert_eq!(essence(&sandbox, "merged"), essence(&sandbox, "whole"));
        assert_eq!(description(&sandbox, "merged"), description(&sandbox, "whole"));
        sandbox.run("verify levels --run merged").code(0);
    }
}

#[test]
fn a_merge_replaces_a_run_and_can_be_rendered_and_checked() {
    let sandbox = collection();
    sandbox.run("solve -o run --html");
    sandbox.write("pack", corridors(5)).run("solve pack -o old");
    for shard in 1..=2 {
        let mut solve = sandbox.command(&format!("solve - --shard {shard}/2 -o parts/{shard}"));
        solve.write_stdin(corridors(5)).assert().code(0);
    }
    let said = contains("Answered 5 of 5 levels in 2 shards");
    sandbox.run("merge parts/1 parts/2 -o run --html --baseline old").code(0).stderr(said);
    assert_eq!(files(&sandbox, "run/answers").len(), 5);
    assert_eq!(sandbox.read("run/stdin.txt"), corridors(5));
    assert!(sandbox.read("run/report.html").contains("#@    $.#"));
}

#[cfg(unix)]
#[test]
fn there_may_be_more_shards_than_open_files() {
    let sandbox = Sandbox::new();
    solve_shards(sandbox.write("levels/a.xsb", corridors(50)), 1..=24, 24, "");
    sandbox.run_under("ulimit -n 16", "merge parts/* -o run").code(0);
    assert_eq!(files(&sandbox, "run/answers").len(), 50);
}

#[track_caller]
fn refused(sandbox: &Sandbox, arguments: &str, wanted: &[&str]) {
    let said = stderr(sandbox.run(&format!("merge {arguments} -o merged")).code(2));
    let said = said.replace(std::path::MAIN_SEPARATOR, "/");
    assert!(wanted.iter().all(|line| said.contains(line)), "wanted {wanted:?} in:\n{said}");
    assert!(!sandbox.path("merged").exists());
}

#[test]
fn missing_unfinished_and_overlapping_shards_are_all_named() {
    let sandbox = collection();
    solve_shards(&sandbox, [1, 3], 7, "");
    sandbox.run("solve --shard 3/7 -o again");
    drop(start(&sandbox, "levels - --shard 4/7", 1));
    let wanted = [
        "shards 2,5-7 of 7 are missing",
        "parts/3 and again overlap: both are shard 3/7",
        "run (shard 4/7) is unfinished",
        "so this is not a run folder",
    ];
    refused(&sandbox, "parts/1 parts/3 again run levels", &wanted);
    refused(&sandbox, "parts/1 parts/3", &["add --partial"]);
    refused(&sandbox, "parts/3 again --partial", &["overlap"]);
    sandbox.run("merge parts/1 -o parts/1").code(2).stderr(contains("both a shard and the --out"));
}

#[test]
fn the_shard_with_other_settings_is_named() {
    let sandbox = collection();
    solve_shards(&sandbox, 2..=3, 3, "");
    for (command, wanted) in [
        ("solve --shard 1/3 -t 1m", "--time-limit is 1m in parts/1, but 10s in parts/2"),
        ("solve --shard 1/3 --objective pushes", "--objective is pushes in parts/1, but moves"),
        ("solve --shard 1/3 --no-answers", "--no-answers is on in parts/1, but off"),
        ("solve --shard 1/4", "the number of shards is 4 in parts/1, but 3"),
        ("optimize --shard 1/3", "the command is optimize in parts/1, but solve"),
    ] {
        sandbox.run(&format!("{command} -o parts/1"));
        refused(&sandbox, "parts/1 parts/2 parts/3 --partial", &[wanted]);
    }
    solve_shards(&sandbox, [1], 3, "-j1");
    let text = sandbox.read("parts/1/run.json").replace(env!("CARGO_PKG_VERSION"), "0.0.1");
    sandbox.write("parts/1/run.json", text);
    refused(&sandbox, "parts/1 parts/2 parts/3", &["version of sokobatch is 0.0.1 in parts/1"]);
}

#[test]
fn so_is_one_that_saw_another_board_even_outside_its_own_part() {
    let sandbox = collection();
    solve_shards(&sandbox, 1..=2, 3, "");
    sandbox.write("levels/a.xsb", sandbox.read("levels/a.xsb").replacen("# .   #", "#  .  #", 1));
    solve_shards(&sandbox, [3], 3, "");
    refused(&sandbox, "parts/1 parts/2 parts/3", &["the input is 11 levels", "in parts/3, but"]);
}

#[test]
fn a_report_that_was_changed_is_refused_with_its_line() {
    let sandbox = collection();
    solve_shards(&sandbox, 1..=2, 2, "");
    let rows = sandbox.rows("parts/1/report.csv");
    let with = |column: &str, value: &str| {
        let mut rows = rows.clone();
        rows[2].insert(column.into(), value.into());
        rows
    };
    for (rows, wanted) in [
        (rows[..3].to_vec(), "it ends after 3 levels, but run.json says 6"),
        (with("level", "1"), "line 4: the rows are no longer sorted"),
        (with("level", "4"), "another shard has a row for this level too"),
        (with("answer", "answers/../x.out"), "line 4: answers/../x.out is outside the answers"),
        (with("solution", "rrrR"), "line 4: the solution is not as many"),
    ] {
        sandbox.write_rows("parts/1/report.csv", &rows);
        refused(&sandbox, "parts/1 parts/2", &["report.csv", wanted]);
    }
}

#[test]
fn an_unfinished_run_in_the_way_takes_force() {
    let sandbox = collection();
    solve_shards(&sandbox, [1], 1, "");
    drop(start(&sandbox, "levels -", 1));
    sandbox.run("merge parts/1 -o run").code(2).stderr(contains("add --force"));
    sandbox.run("merge parts/1 -o run --force").code(1);
    assert_eq!(essence(&sandbox, "run"), essence(&sandbox, "parts/1"));
}

#[cfg(unix)]
#[test]
fn the_workflow_in_the_manual_runs_as_it_is_printed() {
    let last = collection();
    last.run("solve --node-limit 1G");
    last.write("results/baseline.csv", last.read("results/latest/report.csv"));
    for shard in 1..=4 {
        let job = collection();
        let mut step = job.workflow_step("docs/clusters.md", "Solve a shard");
        step.env("SHARD", format!("{shard}/4")).assert().code(0);
        for file in ["report.csv", "run.json"] {
            last.write(format!("shards/shard-{shard}/{file}"), job.read(format!("shard/{file}")));
        }
    }
    let mut merge = last.workflow_step("docs/clusters.md", "Merge the shards");
    merge.assert().code(0).stdout(contains("11 levels unchanged"));
    last.run("verify levels --run results/latest").code(0);
}
