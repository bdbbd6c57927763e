//! Replacing a run, and leaving everything else alone.

use std::fs;

use predicates::str::contains;

use crate::{common::*, *};

fn solved_once() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", corridors(2)).write("levels/old/b.in", STATEMENT);
    sandbox.run("solve -o run").code(0);
    sandbox
}

#[test]
fn a_rerun_leaves_no_answer_of_the_earlier_run() {
    let sandbox = solved_once();
    fs::remove_dir_all(sandbox.path("levels/old")).unwrap();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, NO_PLAYER]));
    sandbox.run("solve -o run").code(1);
    sandbox.run("solve -o fresh").code(1);
    assert_eq!(own_essence(&sandbox, "run"), essence(&sandbox, "fresh"));
    assert!(!sandbox.path("run/answers/old").exists());
    sandbox.run("solve -o run --no-answers").code(1);
    assert!(!sandbox.path("run/answers").exists());
}

#[test]
fn other_files_outlive_a_rerun() {
    let sandbox = solved_once();
    let theirs = ["run/notes.txt", "run/stdin.txt", "run/answers/a.xsb/marks.txt"];
    for name in theirs {
        sandbox.write(name, "mine");
    }
    sandbox.run("solve -o run --force --levels 2").code(0);
    assert_eq!(theirs.map(|name| sandbox.read(name)), ["mine"; 3]);
    assert_eq!(files(&sandbox, "run/answers"), ["a.xsb/2.out", "a.xsb/marks.txt"]);
}

#[test]
fn the_html_report_goes_with_its_run_unless_it_is_someone_elses() {
    let sandbox = solved_once();
    for _ in 0..2 {
        sandbox.run("solve -o run --html").code(0).stderr(contains("report.html"));
    }
    sandbox.run("solve -o run").code(0);
    assert!(!sandbox.path("run/report.html").exists());
    sandbox.write("run/report.html", "mine").run("solve -o run").code(0);
    sandbox.run("solve -o run --html").code(2);
    assert_eq!(sandbox.read("run/report.html"), "mine");
}

fn assert_refused(sandbox: &Sandbox, run: &str, name: &str) {
    let before = tree(sandbox.write(format!("{run}/{name}"), "mine"), run);
    for flag in ["", "--force", "--resume"] {
        let said = stderr(sandbox.run(&format!("solve levels - -o {run} {flag}")).code(2));
        assert!(
            said.replace('\\', "/").contains(&format!("{run}/{name} does not belong")),
            "{said}"
        );
        assert_eq!(tree(sandbox, run), before);
    }
}

#[test]
fn a_folder_with_someone_elses_files_in_our_places_is_refused() {
    let sandbox = solved_once();
    let names = ["report.csv", "run.json", "answers", "answers/x/notes", "stdin.txt"];
    for (index, name) in names.into_iter().enumerate() {
        assert_refused(&sandbox, &format!("theirs{index}"), name);
    }
    assert_refused(&sandbox, "run", "answers/mine.out");
    assert_refused(&sandbox, "run", "report.csv");
}

#[test]
fn a_doctored_run_cannot_make_us_delete_elsewhere() {
    let sandbox = solved_once();
    let report =
        sandbox.read("run/report.csv") + "x,1,,,,,,,unsolvable,,,,,,,answers/../../mine,,\n";
    let mut json = manifest(&sandbox, "run");
    json["other_files"] = serde_json::json!(["../mine"]);
    sandbox.write("run/report.csv", report).write("run/run.json", json.to_string());
    sandbox.write("mine", "mine").run("solve -o run").code(0);
    assert_eq!(sandbox.read("mine"), "mine");
}

#[test]
fn an_unwritable_folder_is_reported_before_any_solving() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", hard_level()).write("file", "");
    for run in ["file", "file/run"] {
        sandbox.run(&format!("solve -t0 -o {run}")).code(2).stderr(contains("cannot write file"));
    }
}

#[test]
fn a_replacement_that_is_cut_short_is_completed_by_the_next_run() {
    let sandbox = solved_once();
    // This file stands where the last of the new answers must go.
    sandbox.write("levels/z.xsb", DETOUR).write("run/answers/z.xsb", "mine");
    sandbox.run("solve -o run").code(2).stderr(contains("z.xsb does not belong"));
    fs::remove_file(sandbox.path("run/answers/z.xsb")).unwrap();
    sandbox.run("solve -o run --resume").code(0).stderr(contains("4 levels kept"));
    sandbox.run("solve -o fresh").code(0);
    assert_eq!(essence(&sandbox, "run"), essence(&sandbox, "fresh"));
}
