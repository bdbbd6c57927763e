//! `--objective any`, through every command that meets it.

use predicates::{prelude::*, str::contains};

use crate::{common::*, *};

fn solved() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", pack(&[DETOUR, CORNERED, &corridor(3)]));
    let said = stderr(sandbox.run("solve --objective any -o run").code(0));
    (sandbox, said)
}

#[test]
fn nothing_is_called_optimal() {
    let (sandbox, said) = solved();
    assert_eq!(columns(&sandbox, "run", "status"), ["solved", "unsolvable", "solved"]);
    assert!(said.contains("2 solved (not proven best), 1 unsolvable"), "{said}");
    let honest = || contains("none proven best").and(contains("Proven optimal").not());
    for format in ["markdown", "html"] {
        sandbox.run(&format!("report run -f {format}")).code(0).stdout(honest());
    }
    sandbox.run("show levels/a.xsb --objective any").code(0).stdout(contains("not proven best"));
}

#[test]
fn the_summary_gives_the_command_that_shortens_the_solutions() {
    let (sandbox, said) = solved();
    let command = said.lines().find_map(|line| line.strip_prefix("  sokobatch ")).unwrap();
    sandbox.run("optimize --retry run -o default").code(0);
    sandbox.run(command).code(0).stderr(contains("1 answer carried over"));
    for run in ["run", "default"] {
        let wanted = ["moves optimal 20", "moves unsolvable ", "moves optimal 3"];
        assert_eq!(columns(&sandbox, run, "objective status moves"), wanted);
    }
    sandbox.run("optimize --objective any").code(2).stderr(contains("nothing to optimize"));
}

#[test]
fn a_retry_carries_every_solution_over() {
    let (sandbox, _) = solved();
    sandbox.run("solve --retry run --proven-only").code(0).stderr(contains("3 answers carried"));
}

#[test]
fn verify_replays_the_run_and_allows_it_no_optimum() {
    let (sandbox, _) = solved();
    sandbox.run("verify levels --run run --prove").code(0).stderr(contains("1 right, 2 valid"));
    sandbox.write("run/report.csv", sandbox.read("run/report.csv").replace("solved", "optimal"));
    sandbox.run("verify levels --run run").code(1).stdout(contains("any proves nothing best"));
}

#[test]
fn a_long_answer_is_right_but_a_false_nincs_is_not() {
    let (sandbox, _) = solved();
    sandbox.write("run/answers/a.xsb/3.out", "5\nJBJJJ\n");
    sandbox.run("verify levels --answers run --objective any").code(0).stderr(contains("3 right"));
    sandbox.run("verify levels --answers run --levels 3").code(1).stdout(contains("too long"));
    sandbox.write("run/answers/a.xsb/1.out", "NINCS\n");
    let said = contains("level 1: wrong: it says NINCS");
    sandbox.run("verify levels --answers run --objective any").code(1).stdout(said);
}

#[test]
fn compare_counts_answers_and_contradictions_but_not_lengths() {
    let sandbox = Sandbox::new();
    let header = "file,level,objective,status,moves,lower_bound";
    sandbox.write("old.csv", format!("{header}\na,1,any,solved,30,20\n"));
    for (row, code, said) in [
        ("any,solved,90,", 0, "1 level unchanged"),
        ("any,timeout,,", 1, "1 lost level"),
        ("moves,optimal,12,12", 1, "12 moves in NEW beats the lower bound of 20"),
    ] {
        sandbox.write("new.csv", format!("{header}\na,1,{row}\n"));
        sandbox.run("compare old.csv new.csv").code(code).stdout(contains(said));
    }
}
