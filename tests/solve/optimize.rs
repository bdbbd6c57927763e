//! `sokobatch optimize`.

use predicates::str::contains;

use crate::{common::*, *};

fn with_solutions(board: &str, solutions: &[&str]) -> String {
    let solutions = solutions.iter().map(|moves| format!("\nSolution\n{moves}\n"));
    board.to_owned() + &solutions.collect::<String>()
}

/// The best solution of [`DETOUR`] for an objective.
fn best(sandbox: &Sandbox, objective: &str) -> String {
    sandbox.write("detour.xsb", DETOUR);
    sandbox.run(&format!("solve detour.xsb -o best --objective {objective}")).code(0);
    columns(sandbox, "best", "solution").remove(0)
}

#[test]
fn each_level_says_what_became_of_its_stored_solutions() {
    let sandbox = Sandbox::new();
    let levels = [
        with_solutions(&corridor(2), &["rlrlrR", "lll", "rlrR"]),
        with_solutions(ONE_PUSH, &["R"]),
        with_solutions(&corridor(3), &["ru"]),
        corridor(4),
        CORNERED.into(),
    ];
    let text = levels.join("\n");
    let said = contains("1 shortened, 1 unchanged; 3 levels had no solution to start from");
    sandbox.write("a.sok", &text).run("optimize a.sok -o run").code(0).stderr(said);
    let results = ["optimal 2", "optimal 1", "optimal 3", "optimal 4", "unsolvable "];
    assert_eq!(columns(&sandbox, "run", "status moves"), results);
    let messages = columns(&sandbox, "run", "message");
    assert_eq!(messages[..2], ["shortened from 4 moves and 1 push", ""]);
    let line = 1 + text.lines().position(|line| line == "ru").unwrap();
    let fault = format!("no stored solution works (line {line}: step 2 walks into a wall");
    assert!(messages[2].starts_with(&fault), "{}", messages[2]);
    assert_eq!(messages[3], "no solution is stored, so the search started from scratch");
    assert_eq!(sandbox.read("a.sok"), text);
    sandbox.run("verify a.sok --run run --prove").code(0);

    let before = essence(&sandbox, "run");
    sandbox.run("optimize a.sok -o run --resume").code(0).stderr(contains("5 levels kept"));
    assert_eq!(essence(&sandbox, "run"), before);
}

#[test]
fn no_limit_makes_a_solution_longer_than_the_best_stored_for_the_objective() {
    let sandbox = Sandbox::new();
    let stored = [best(&sandbox, "moves-pushes"), best(&sandbox, "pushes-moves")];
    sandbox.write("a.sok", with_solutions(DETOUR, &[&stored[0], &stored[1]]));
    for limit in ["--node-limit 1", "-t 1ns", "--node-limit 1 --proven-only"] {
        for (objective, measure, wanted) in [("moves", "moves", "20"), ("pushes", "pushes", "4")] {
            sandbox.run(&format!("optimize a.sok -o run --objective {objective} {limit}")).code(0);
            assert_eq!(columns(&sandbox, "run", measure), [wanted], "{objective} {limit}");
            sandbox.run("verify a.sok --run run").code(0);
        }
    }
}

#[test]
fn a_solution_without_a_proof_is_told_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sok", with_solutions(DETOUR, &[&best(&sandbox, "pushes-moves")]));
    let said = stderr(sandbox.run("optimize a.sok -o run --proven-only --node-limit 1").code(0));
    assert!(said.contains("1 solved (not proven best)") && said.contains("--retry run"), "{said}");
    assert_eq!(columns(&sandbox, "run", "status moves"), ["solved 22"]);
    let bound = columns(&sandbox, "run", "lower_bound").remove(0);
    let row = format!("| solved | 22 | 4 | {bound} |");
    let report = sandbox.run("report run").code(0).get_output().stdout.clone();
    let words = String::from_utf8(report).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains(&row) && words.contains("1 solved without proof"), "{words}");
}

#[test]
fn resuming_notices_a_better_stored_solution() {
    let sandbox = Sandbox::new();
    for (objective, wanted) in [("pushes-moves", "22"), ("moves", "20")] {
        sandbox.write("a.sok", with_solutions(DETOUR, &[&best(&sandbox, objective)]));
        sandbox.run("optimize a.sok -o run --proven-only --node-limit 1 --resume").code(0);
        assert_eq!(columns(&sandbox, "run", "moves"), [wanted]);
    }
}

#[test]
fn a_run_of_solve_is_not_resumed_by_optimize() {
    let sandbox = Sandbox::new();
    drop(start(sandbox.write("a.xsb", ONE_PUSH), "a.xsb -", 1));
    let said = contains("the command was solve and is now optimize");
    sandbox.run("optimize a.xsb - -o run --resume").code(2).stderr(said);
}
