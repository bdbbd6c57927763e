//! `--retry`.

use predicates::str::contains;

use crate::{common::*, *};

/// The run `old` has answered levels 1 and 3, and given up on level 2. Its answers have a cost
/// that no search would report, which shows where they are carried over.
fn half_done() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("packs/a.xsb", pack(&[ONE_PUSH, DETOUR, CORNERED]));
    sandbox.run("solve packs -o old --objective pushes").code(0);
    let mut rows = sandbox.rows("old/report.csv");
    for row in &mut rows {
        row.insert("nodes".into(), "987654321".into());
    }
    for column in ["moves", "pushes", "answer", "solution"] {
        rows[1].insert(column.into(), String::new());
    }
    rows[1].insert("status".into(), "timeout".into());
    std::fs::remove_file(sandbox.path("old/answers/a.xsb/2.out")).unwrap();
    sandbox.write_rows("old/report.csv", &rows);
    sandbox
}

fn carried(sandbox: &Sandbox, run: &str) -> Vec<bool> {
    columns(sandbox, run, "nodes").iter().map(|nodes| nodes == "987654321").collect()
}

#[test]
fn only_the_levels_without_an_answer_are_searched() {
    let sandbox = half_done();
    for out in ["new", "old"] {
        let said = contains("2 answers carried over");
        sandbox.run(&format!("solve --retry old -o {out} -t 1m")).code(0).stderr(said);
        assert_eq!(carried(&sandbox, out), [true, false, true]);
        let wanted = ["pushes optimal 1", "pushes optimal 4", "pushes unsolvable "];
        assert_eq!(columns(&sandbox, out, "objective status pushes"), wanted);
        sandbox.run(&format!("verify packs --run {out} --prove")).code(0);
    }
}

#[test]
fn a_changed_board_or_a_false_solution_is_searched_again() {
    let sandbox = half_done();
    sandbox.write("old/report.csv", sandbox.read("old/report.csv").replace(",R,", ",l,"));
    sandbox.write("packs/a.xsb", pack(&[ONE_PUSH, DETOUR, &corridor(3)]));
    sandbox.run("solve packs --retry old/report.csv --objective pushes -o new").code(0);
    assert_eq!(carried(&sandbox, "new"), [false; 3]);
    assert_eq!(columns(&sandbox, "new", "pushes"), ["1", "4", "1"]);
}

#[test]
fn a_proof_for_another_objective_is_not_carried_but_its_solution_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", DETOUR).run("solve -o old --objective pushes-moves").code(0);
    sandbox.run("solve --retry old --objective moves -o new").code(0);
    assert_eq!(columns(&sandbox, "new", "status moves"), ["optimal 20"]);
    sandbox.run("solve --retry old --objective moves -o new --proven-only --node-limit 1").code(0);
    assert_eq!(columns(&sandbox, "new", "status moves"), ["solved 22"]);
}

#[test]
fn an_unproven_solution_is_an_answer_unless_a_better_one_is_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", DETOUR).run("solve -o best --objective pushes-moves").code(0);
    sandbox.run("solve --retry best --objective moves -o old --proven-only --node-limit 1");
    for (command, wanted) in
        [("solve", "solved 22"), ("solve --proven-only", "optimal 20"), ("optimize", "optimal 20")]
    {
        sandbox.run(&format!("{command} --retry old -o new")).code(0);
        assert_eq!(columns(&sandbox, "new", "status moves"), [wanted], "{command}");
    }
    assert_eq!(columns(&sandbox, "new", "message"), ["shortened from 22 moves and 4 pushes"]);
}

#[test]
fn the_empty_solution_is_not_carried_into_a_run_that_requires_a_push() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", "#####\n#@* #\n#####\n").run("solve -o old").code(0);
    sandbox.run("solve --retry old --require-push -o new").code(0);
    assert_eq!(columns(&sandbox, "new", "status"), ["unsolvable"]);
}

#[test]
fn a_retry_that_is_killed_resumes_without_the_old_run() {
    let sandbox = half_done();
    drop(start(sandbox.write("packs/b.xsb", corridor(2)), "packs - --retry old -j1", 4));
    std::fs::remove_dir_all(sandbox.path("old")).unwrap();
    // As if it had been killed before it came to those levels.
    std::fs::remove_file(sandbox.path(JOURNAL)).unwrap();
    let mut resume = sandbox.command("solve packs - -o run --objective pushes --resume");
    resume.write_stdin(corridor(3)).assert().code(0);
    assert_eq!(carried(&sandbox, "run"), [true, false, true, false, false]);
}

#[test]
fn a_retry_that_would_be_in_vain_or_lose_answers_is_refused() {
    let sandbox = half_done();
    sandbox.write("other/b.xsb", ONE_PUSH).write("bare.csv", "file,level,status\n");
    let before = tree(&sandbox, "old");
    for (arguments, said) in [
        ("packs --retry nowhere -o new", "cannot read nowhere"),
        ("packs --retry bare.csv -o new", "bare.csv has no fingerprint column"),
        ("other --retry old -o new", "no row for any of these files, but for files like a.xsb"),
        ("--retry old -o old --levels 2", "lose its answer for a.xsb level 1"),
        ("--retry old -o old --shard 1/2", "lose its answers outside shard 1/2"),
    ] {
        sandbox.run(&format!("solve {arguments}")).code(2).stderr(contains(said));
    }
    assert!(tree(&sandbox, "old") == before && !sandbox.path("new").exists());
}
