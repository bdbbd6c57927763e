//! Signals, and writes that fail.

use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

use crate::{common::*, *};

/// The signals that stop a run in order, with its exit status.
#[cfg(target_os = "linux")]
const ENDINGS: [(Signal, i32); 3] = [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)];
#[cfg(not(target_os = "linux"))]
const ENDINGS: [(Signal, i32); 2] = [(Signal::INT, 130), (Signal::TERM, 143)];

/// Signals a run once it has three rows, and gives its exit status and messages.
fn signal(sandbox: &Sandbox, arguments: &str, signal: Signal) -> (Option<i32>, String) {
    // A signal that the tests were told to ignore, as under `nohup`, would be ignored there too.
    let caught = std::sync::Arc::default();
    signal_hook::flag::register::<std::sync::Arc<_>>(Signal::HUP.as_raw(), caught).unwrap();
    let mut child = start(sandbox, arguments, 3).0.take().unwrap();
    let _still_open = child.stdin.take();
    kill_process(Pid::from_child(&child), signal).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_signal_stops_a_search_and_says_how_to_resume() {
    for (which, status) in ENDINGS {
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
fn a_run_under_nohup_outlives_its_terminal() {
    let sandbox = Sandbox::new();
    let mut nohup = std::process::Command::new("nohup");
    nohup.args([env!("CARGO_BIN_EXE_sokobatch"), "solve", "-", "-o", "run", "-q"]);
    nohup.current_dir(sandbox.path("")).stdout(std::process::Stdio::null());
    let mut child = nohup.stdin(std::process::Stdio::piped()).spawn().unwrap();
    // More than a pipe holds, so the run is under way when this returns.
    let text = "\n".repeat(1 << 20) + ONE_PUSH;
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), text.as_bytes()).unwrap();
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_eq!(columns(&sandbox, "run", "status"), ["optimal"]);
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

#[test]
fn a_long_level_resumes_from_its_best_solution_and_bound() {
    for which in [Signal::INT, Signal::KILL] {
        let sandbox = Sandbox::new();
        let mut running = start(sandbox.write("levels/a.xsb", UNPROVEN), "-t0", 1);
        let last = || {
            let mut journal = csv::Reader::from_path(sandbox.path(JOURNAL)).unwrap();
            journal.deserialize::<Row>().flatten().last().unwrap()
        };
        while last()["status"] != "solved" {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let child = running.0.as_mut().unwrap();
        kill_process(Pid::from_child(child), which).unwrap();
        child.wait().unwrap();

        let saved = last();
        sandbox.run("solve -o run --resume --node-limit 1").code(0);
        let wanted = format!("solved {} {} 1 ", saved["moves"], saved["lower_bound"]);
        assert_eq!(columns(&sandbox, "run", "status moves lower_bound nodes message"), [wanted]);
        sandbox.run("verify levels --run run").code(0);
    }
}

#[test]
fn a_report_that_is_killed_leaves_no_file() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", ONE_PUSH).run("solve a.xsb -o run").code(0);
    // The rows come from a pipe, on which the report waits with its output open.
    let mut process = sandbox.process("report /dev/stdin -o pages/run.md");
    let mut running = Running(Some(process.stdin(std::process::Stdio::piped()).spawn().unwrap()));
    let report = sandbox.read("run/report.csv");
    let (header, row) = report.split_once('\n').unwrap();
    let text = format!("{header}\n{}", row.repeat(10_000));
    let input = running.0.as_mut().unwrap().stdin.as_mut().unwrap();
    std::io::Write::write_all(input, text.as_bytes()).unwrap();
    drop(running);
    assert!(sandbox.path("pages").is_dir() && files(&sandbox, "pages").is_empty());
}
