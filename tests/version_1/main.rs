//! Run folders of format version 1 must open in every later release. Never regenerate these.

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
