//! Signals, and writes that fail.

use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

use crate::{common::*, *};

/// Signals a run once it has three rows, and gives its exit status and messages.
fn signal(sandbox: &Sandbox, arguments: &str, signal: Signal) -> (Option<i32>, String) {
    let mut child = start(sandbox, arguments, 3).0.take().unwrap();
    let _still_open = child.stdin.take();
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_signal_stops_a_search_and_says_how_to_resume() {
    for (which, status) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let sandbox = Sandbox::new();
        sandbox.write("it's/a.xsb", corridors(3) + &hard_level());
        let (code, said) = signal(&sandbox, "--force -t0 -- it's", which);
        assert_eq!(code, Some(status));
        assert!(said.contains("3 levels done and saved"), "{said}");
        assert!(said.ends_with(" solve -o run -t0 --resume -- 'it'\\''s'\n"), "{said}");

        sandbox.write("it's/a.xsb", corridors(4));
        sandbox.run("solve -o run -t0 --resume -- it's").code(0).stderr(contains("3 levels kept"));
    }
}

#[test]
fn a_signal_stops_a_run_that_waits_for_input() {
    let sandbox = Sandbox::new();
    assert_eq!(signal(sandbox.write("a", corridors(3)), "a -", Signal::INT).0, Some(130));
}

#[test]
fn a_write_that_fails_stops_the_run_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", corridors(3000));
    let said = stderr(sandbox.run_under("ulimit -f 64", "solve -o run --no-answers").code(2));
    assert!(said.contains("cannot write") && said.contains("--no-answers --resume"), "{said}");
    assert!(!sandbox.path("run/report.csv").exists());
    sandbox.run("solve -o run --no-answers --resume").code(0).stderr(contains("levels kept"));
    sandbox.run("solve -o fresh --no-answers").code(0);
    assert_eq!(essence(&sandbox, "run"), essence(&sandbox, "fresh"));
}

#[test]
fn so_does_a_failure_to_copy_standard_input() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", "A long preface.\n".repeat(10_000) + ONE_PUSH);
    sandbox
        .run_under("ulimit -f 64", "solve - -o run <a.xsb")
        .code(2)
        .stderr(contains("stdin.txt"));
    sandbox.run_under("true", "solve - -o run --resume <a.xsb").code(0);
    assert_eq!(columns(&sandbox, "run", "moves"), ["1"]);
}
