//! Results follow their boards when a pack is edited.

use predicates::{prelude::*, str::contains};

use crate::{common::*, *};

fn halls(moves: impl IntoIterator<Item = usize>) -> String {
    moves.into_iter().map(|moves| corridor(moves) + "\n").collect()
}

/// The run `run` has solved the halls of 2 to 6 moves, and a level without a solution.
fn solved() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", halls(2..=6) + CORNERED).run("solve -o run").code(0);
    sandbox
}

const SHIFTED: [&str; 6] =
    ["optimal 2", "optimal 3", "optimal 4", "optimal 5", "optimal 6", "unsolvable "];

#[test]
fn a_level_inserted_at_the_top_costs_no_answer() {
    for (options, said) in
        [("--retry run --node-limit 1", "6 answers carried over"), ("--resume", "6 levels kept")]
    {
        let sandbox = solved();
        sandbox.write("levels/a.xsb", format!("{DETOUR}\n{}{CORNERED}", halls(2..=6)));
        let run = sandbox.run(&format!("solve -o run {options}"));
        run.stderr(contains(said).and(contains("replaced").not()));
        assert_eq!(columns(&sandbox, "run", "status moves")[1..], SHIFTED);
        assert_eq!(sandbox.read("run/answers/a.xsb/2.out"), "2\nJJ\n");
        sandbox.run("verify levels --run run").code(0);
    }
}

#[test]
fn an_unfinished_run_follows_its_boards_too() {
    let sandbox = Sandbox::new();
    drop(start(sandbox.write("levels/a.xsb", halls(2..=6) + CORNERED), "levels -", 6));
    sandbox.write("levels/a.xsb", format!("{CORNERED}\n{}", halls([6, 5])));
    sandbox.write("levels/b.xsb", halls(2..=4));
    let mut resume = sandbox.command("solve levels - -o run --resume --node-limit 1");
    resume.write_stdin(DETOUR).assert().stderr(contains("6 levels kept"));
    assert_eq!(columns(&sandbox, "run", "moves")[..6], ["", "6", "5", "2", "3", "4"]);
    assert_eq!(files(&sandbox, "run/answers").len(), 6);
}

#[test]
fn a_retry_takes_back_what_a_replaced_report_has_at_other_places() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", DETOUR).run("solve -o run").code(0);
    sandbox.write("levels/a.xsb", pack(&[ONE_PUSH, DETOUR]));
    sandbox.run("solve -o run --node-limit 1").stderr(contains("--retry"));
    sandbox.run("solve --retry run -o run --node-limit 1");
    assert_eq!(columns(&sandbox, "run", "status moves")[1], "optimal 20");
    assert!(!sandbox.path("run/replaced-1.csv").exists());
}

#[test]
fn a_pack_may_be_renamed_and_redrawn() {
    let sandbox = solved();
    std::fs::remove_file(sandbox.path("levels/a.xsb")).unwrap();
    let indented = (halls(2..=6) + CORNERED).replace("#\n", "##\n");
    sandbox.write("levels/b.xsb", indented);
    sandbox.run("solve --retry run -o run --node-limit 1").code(0).stderr(contains("6 answers"));
    assert_eq!(columns(&sandbox, "run", "status moves"), SHIFTED);
}

#[test]
fn an_invalid_level_does_not_inherit_the_answer_of_one_that_has_moved() {
    let sandbox = solved();
    sandbox.write("levels/a.xsb", format!("{NO_PLAYER}\n{}{CORNERED}", halls(2..=6)));
    sandbox.run("solve --retry run -o run --node-limit 1").code(1);
    let rows = columns(&sandbox, "run", "status moves");
    assert!(rows[0] == "invalid " && rows[1..] == SHIFTED, "{rows:?}");
    assert!(!sandbox.path("run/answers/a.xsb/1.out").exists());
}
