//! Disks that ignore case or decompose accents, and the ways of Windows.

use std::fs;

use crate::{common::*, *};

#[test]
fn answers_survive_a_rerun_whatever_the_disk_makes_of_their_names() {
    let sandbox = Sandbox::new();
    let mut archive = tar::Builder::new(Vec::new());
    for name in ["A/one.in", "a/two.in", "caf\u{e9}.in"] {
        let mut header = tar::Header::new_gnu();
        header.set_size(STATEMENT.len() as u64);
        archive.append_data(&mut header, name, STATEMENT.as_bytes()).unwrap();
    }
    sandbox.write("t", archive.into_inner().unwrap());
    for _ in 0..2 {
        sandbox.run("solve t -o run").code(0);
        sandbox.run("verify t --run run").code(0);
        assert_eq!(files(&sandbox, "run/answers").len(), 3);
        // As HFS+ would have it.
        let [composed, decomposed] =
            ["caf\u{e9}", "cafe\u{301}"].map(|it| sandbox.path(format!("run/answers/t/{it}.out")));
        fs::rename(composed, decomposed).unwrap();
    }
}

#[test]
#[cfg(windows)]
fn wildcards_are_expanded_and_paths_have_backslashes() {
    let sandbox = Sandbox::new();
    sandbox.write("packs/a [1].xsb", ONE_PUSH).write("packs/B.XSB", DETOUR);
    sandbox.write("packs/c.sok", CORNERED);
    let said = stderr(sandbox.run(r"solve packs\*.xsb -o out/run").code(0));
    assert!(said.contains(r"out\run\report.csv") && !said.contains('/'), "{said}");
    assert_eq!(columns(&sandbox, "out/run", "file"), ["B.XSB", "a [1].xsb"]);
    assert!(stderr(sandbox.run("solve packs/*.slc").code(2)).contains("no file matches"));
}

#[test]
#[cfg(windows)]
fn a_report_that_is_held_open_costs_no_result() {
    use std::{io::Write, os::windows::fs::OpenOptionsExt};

    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", ONE_PUSH).run("solve a.xsb -o run").code(0);
    let before = sandbox.read("run/report.csv");
    // As a spreadsheet does, it lets others only read.
    let hold = || fs::File::options().read(true).share_mode(1).open(sandbox.path("run/report.csv"));

    let held = hold().unwrap();
    assert!(stderr(sandbox.run("solve a.xsb -o run").code(2)).contains("held open"));
    drop(held);

    sandbox.write("b.xsb", DETOUR);
    let mut running = start(&sandbox, "b.xsb - -j1", 1);
    let (held, mut child) = (hold().unwrap(), running.0.take().unwrap());
    child.stdin.take().unwrap().write_all(CORNERED.as_bytes()).unwrap();
    let said = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("held open") && sandbox.read("run/report.csv") == before, "{said}");
    drop(held);
    sandbox.command("solve b.xsb - -o run --resume").write_stdin(CORNERED).assert().code(0);
    assert_eq!(columns(&sandbox, "run", "status"), ["optimal", "unsolvable"]);
}
