//! What earlier releases wrote must open in every later one. Never regenerate these.
//!
//! `finished` and `unfinished` are by `f97c9f7`. `later` and `collected.sok` are by `e945a6d`.

#[path = "../common/mod.rs"]
mod common;

use common::{runs::*, *};
use predicates::str::contains;
use sokobatch::run::{Manifest, ReportReader, Status};

fn fixture() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, content) in
        tree(&sandbox, in_repository("tests/version_1/fixture").to_str().unwrap())
    {
        sandbox.write(name, content);
    }
    sandbox
}

#[test]
fn a_finished_run_opens_and_finds_its_moved_levels() {
    let sandbox = fixture();
    let run = sandbox.path("finished");
    let manifest = Manifest::load(&run).unwrap();
    assert!(manifest.finished && manifest.settings == Default::default());
    assert_eq!((manifest.totals.levels, manifest.totals.count(Status::Optimal)), (4, 2));
    assert_eq!(sandbox.read(manifest.locate(&run, "statement.in")), STATEMENT);
    let moves: Vec<_> = ReportReader::open(&run).unwrap().map(|row| row.unwrap().moves).collect();
    assert_eq!(moves, [Some(20), None, None, Some(12)]);
}

#[test]
fn a_finished_run_is_replaced() {
    let sandbox = fixture();
    sandbox.run("solve levels/statement.in -o finished").code(0);
    assert_eq!(files(&sandbox, "finished/answers"), ["statement.out"]);
}

#[test]
fn an_unfinished_run_is_resumed() {
    let sandbox = fixture();
    sandbox.run("solve -o unfinished --resume").code(1).stderr(contains("3 levels kept"));
    assert_eq!(essence(&sandbox, "unfinished").1, essence(&sandbox, "finished").1);
}

#[test]
fn a_newer_version_gets_a_clear_error() {
    let sandbox = fixture();
    sandbox.write("finished/run.json", r#"{"format_version": 2, "program": "sokobatch"}"#);
    let said = contains("has format version 2, but this sokobatch reads up to version 1");
    sandbox.run("solve -o finished --force").code(2).stderr(said);
}

#[test]
fn a_later_run_of_the_same_format_opens_whole() {
    let sandbox = fixture();
    sandbox.run("verify levels --run later --prove").code(0).stderr(contains("3 right"));
    sandbox.run("compare finished later").stdout(contains("4 levels"));
    sandbox.run("solve --retry later -o later").code(1).stderr(contains("3 answers carried over"));
}

#[test]
fn a_collected_pack_opens_whole_and_its_claims_can_be_confirmed() {
    let sandbox = fixture();
    let before = sandbox.read("collected.sok");
    sandbox.run("verify collected.sok --prove").code(0).stderr(contains("4 right"));
    sandbox.run("collect collected.sok -o collected.sok -q").code(0).stderr("");
    // A level without a title gets one.
    let source = "Source: statement.in level 1\n";
    let titled = before.replace(source, &format!("Title: statement.in level 1\n{source}"));
    assert_eq!(sandbox.read("collected.sok"), titled.replace("Status:", "Unchecked claim:"));
    for objective in ["moves", "pushes"] {
        sandbox.run(&format!("optimize collected.sok --objective {objective} -o run")).code(0);
        sandbox.run("collect collected.sok run -o collected.sok -q").code(0).stderr("");
    }
    let after = sandbox.read("collected.sok");
    assert!(!after.contains("Unchecked"), "{after}");
    let lost =
        before.lines().find(|line| !after.contains(line) && !line.starts_with("Search effort"));
    assert_eq!(lost, None);
}

#[test]
fn a_finished_run_of_another_version_is_solved_anew_on_resuming() {
    let sandbox = fixture();
    let said = stderr(sandbox.run("solve -o finished --resume").code(1));
    assert!(!said.contains("levels kept"), "{said}");
    assert_eq!(manifest(&sandbox, "finished")["program_version"], env!("CARGO_PKG_VERSION"));
}
