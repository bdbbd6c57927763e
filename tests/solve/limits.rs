//! Levels that hit a limit.

use predicates::str::contains;

use crate::{common::*, *};

/// Solves a hard level and an easy one.
fn gives_up(options: &str, status: &str, advice: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[&hard_level(), ONE_PUSH]));
    sandbox.run(&format!("solve -o run --proven-only {options}")).code(1).stderr(contains(advice));
    assert_eq!(columns(&sandbox, "run", "status moves"), [&format!("{status} "), "optimal 1"]);
    assert_eq!(files(&sandbox, "run/answers"), ["a.xsb/2.out"]);
    sandbox
}

#[test]
fn time() {
    gives_up("-t 0.5", "timeout", "try -t 6s");
}

#[test]
fn nodes_and_then_no_time_limit() {
    let sandbox = gives_up("--node-limit 1k", "node_limit", "try --node-limit 10000");
    assert!(manifest(&sandbox, "run")["settings"]["time_limit_seconds"].is_null());
}

#[test]
fn memory() {
    gives_up("-j2 -t0 --memory-limit 24MiB", "memory_limit", "try a larger --memory-limit");
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_memory_limit_respects_ulimit() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", corridors(50));
    sandbox.run_under("ulimit -v 524288", "solve -o run -j64").code(0);
    assert_eq!(manifest(&sandbox, "run")["machine"]["memory_limit_bytes"], 256 << 20);
}
