//! Reading a run that was stopped, or is still going.

use predicates::{prelude::*, str::contains};

use crate::{common::*, *};

/// The run `run` has four rows, and waits for standard input.
fn going() -> (Sandbox, Running) {
    let sandbox = Sandbox::new();
    sandbox
        .write("levels/a.xsb", pack(&[DETOUR, CORNERED, ONE_PUSH]))
        .write("levels/b.in", STATEMENT);
    let running = start(&sandbox, "levels - -j1", 4);
    (sandbox, running)
}

#[test]
fn every_reader_takes_the_rows_so_far_and_says_so() {
    let (sandbox, mut running) = going();
    sandbox.write("levels/c.xsb", corridor(5)).run("solve -o whole").code(0);
    for _ in ["still going", "killed"] {
        let says = || contains("run is unfinished");
        let lines = predicate::function(|out: &str| out.matches("\"board\":[").count() == 4);
        sandbox.run("report run -f jsonl").code(0).stdout(lines).stderr(says());
        sandbox.run("report run").code(0).stdout(contains("This run is unfinished"));
        sandbox.run("compare run whole").code(0).stdout(contains("OLD is an unfinished run"));
        sandbox.run("compare whole run").code(1).stderr(says());
        sandbox
            .run("verify levels/a.xsb --run run")
            .code(0)
            .stderr(says().and(contains("2 valid")));
        sandbox.run("verify levels --run run").code(1).stdout("").stderr(contains("1 missing"));
        let carried = says().and(contains("4 answers carried over"));
        sandbox.run("solve levels --retry run -o new").code(0).stderr(carried);
        running = Running(None);
    }
    drop(running);
    sandbox.run("solve levels --retry run -o run").code(0).stderr(contains("4 answers carried"));
    assert_eq!(essence(&sandbox, "run"), essence(&sandbox, "whole"));
}

#[test]
fn the_finished_run_before_it_is_still_the_baseline() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", DETOUR).run("solve -o run").code(0);
    drop(start(&sandbox, "levels - --node-limit 1", 1));
    let said = contains("The run before it is");
    sandbox.run("report run").stdout(contains("node_limit")).stderr(said);
    sandbox.run("report run/report.csv").stdout(contains("unfinished").not());
    sandbox.run("solve -o run --resume --node-limit 1 --baseline run").code(1);
}
