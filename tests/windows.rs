//! `bench` on the job objects of Windows.
#![cfg(windows)]

#[path = "common/mod.rs"]
mod common;

use common::{runs::*, *};

/// The status and the message for each level of `a.xsb`.
fn bench(sandbox: &Sandbox, command: &str, options: &str) -> Vec<String> {
    let mut bench = sandbox.command(&format!("bench a.xsb -o run --input judge {options}"));
    bench.args(["--command", command]).assert().code(predicates::ord::lt(2));
    columns(sandbox, "run", "status message")
}

#[test]
fn bench_runs_a_program_and_holds_it_to_its_limits() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[DETOUR, CORNERED])).write("hard.xsb", hard_level());
    let ours = std::path::absolute(env!("CARGO_BIN_EXE_sokobatch")).unwrap().display().to_string();
    let rows = bench(&sandbox, &format!("\"{ours}\" judge"), "--prove -t 1m");
    assert!(rows[0].starts_with("optimal") && rows[1].starts_with("unsolvable"), "{rows:?}");

    // The program starts another, which would run for an hour and keep its folder locked.
    let (hard, inner) = (sandbox.path("hard.xsb"), sandbox.path("inner"));
    let solve = format!("{ours} solve {} -j1 -o {}", hard.display(), inner.display());
    let rows = bench(&sandbox, &format!("cmd /c {solve} -t 1h"), "--levels 1 -t 2");
    assert!(rows[0].starts_with("timeout"), "{rows:?}");
    sandbox.run("solve a.xsb -o inner --force").code(0);

    let rows = bench(&sandbox, "cmd /c exit 3", "--levels 1");
    assert!(rows[0].starts_with("error") && rows[0].contains('3'), "{rows:?}");
}
