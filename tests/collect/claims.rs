//! A claim belongs to one board and one solution.

use predicates::{prelude::*, str::contains};

use crate::{command::HALL, common::*, *};

/// Five moves, and three without the wall.
const WALLED: &str = "#######\n#     #\n#@# $.#\n#######\n";
const PROOF: &str = "Status: optimal (moves)\nStatus check: ";

/// `a.sok` has the board with all that a run with these options has found.
fn collected(board: &str, options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.sok", board).run(&format!("solve a.sok -o run {options}")).code(0);
    sandbox.run("collect a.sok run -o a.sok").code(0);
    sandbox
}

fn counts_as_proven(sandbox: &Sandbox, sources: &str) -> bool {
    let output = sandbox.run(&format!("collect {sources} --only optimal,unsolvable -o -"));
    !output.get_output().stdout.is_empty()
}

#[test]
fn a_proof_lapses_when_its_board_or_its_solution_is_edited() {
    for (board, from, to) in [
        (WALLED, "#@# $.#", "#@  $.#"),
        (WALLED, "urrdR", "udurrdR"),
        (WALLED, "urrdR", "urrdL"),
        (WALLED, "(moves)", "(pushes)"),
        (CORNERED, "#$ @#\n#  .#", "#   #\n#@$.#"),
    ] {
        for writer in ["collect a.sok run -o b.sok", "report run -o b.sok"] {
            let sandbox = collected(board, "");
            sandbox.run(writer).code(0);
            let text = sandbox.read("b.sok");
            assert!(text.contains(from) && counts_as_proven(&sandbox, "b.sok"), "{text}");
            sandbox.write("b.sok", text.replace(from, to));
            assert!(!counts_as_proven(&sandbox, "b.sok"));
            sandbox.run("collect b.sok -o b.sok").stderr(contains("its Status has lapsed"));
            let text = sandbox.read("b.sok");
            assert!(!text.contains("Status") && !text.contains("Unchecked"), "{text}");
        }
    }
}

#[test]
fn a_proof_outlives_new_notes_and_passes_to_a_twin() {
    let sandbox = collected(WALLED, "");
    sandbox.write("a.sok", sandbox.read("a.sok").replace("Source:", "Mood: calm\nSource:"));
    sandbox.write("turned.xsb", "#######\n#.$ #@#\n#     #\n#######\n");
    sandbox.run("collect turned.xsb a.sok -o b.sok").code(0);
    assert!(sandbox.read("b.sok").contains(PROOF) && counts_as_proven(&sandbox, "b.sok"));
}

#[test]
fn a_claim_without_a_check_is_a_note_until_a_run_confirms_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sok", format!("{HALL}Status: optimal (moves)\nSolution\nrR\n"));
    for _ in 0..2 {
        assert!(!counts_as_proven(&sandbox, "a.sok"));
        sandbox.run("collect a.sok -o a.sok").code(0);
        let text = sandbox.read("a.sok");
        assert!(text.contains("Unchecked claim: optimal (moves)\n") && !text.contains("Status"));
    }
    sandbox.run("optimize a.sok -o run").code(0);
    sandbox.run("collect a.sok run -o a.sok").code(0);
    assert!(sandbox.read("a.sok").contains(PROOF) && !sandbox.read("a.sok").contains("Unchecked"));
    assert!(hidden(&sandbox).is_empty());
}

#[test]
fn a_claim_falls_with_its_solution() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sok", format!("{HALL}Status: optimal (moves)\nSolution\nlrrR\n"));
    sandbox.write("b.sok", format!("{HALL}Status: unsolvable (moves)\nSolution\nrR\n"));
    sandbox.run("collect a.sok -o -").stdout(contains("Unchecked claim"));
    sandbox.run("collect a.sok b.sok -o -").stdout(contains("(moves)").not());
    // The solution that it was for no longer works, and a longer one must not inherit it.
    sandbox
        .write("c.sok", format!("{HALL}Status: optimal (moves)\nSolution\nr\n\nSolution\nlrrR\n"));
    sandbox
        .run("collect c.sok -o -")
        .code(1)
        .stdout(contains("(moves)").not())
        .stdout(contains("said to be best in moves"));
    assert!(!counts_as_proven(&sandbox, "c.sok"));
}

#[test]
fn a_level_that_starts_solved_has_a_proof_only_of_the_empty_solution() {
    let room = "#######\n#     #\n# @*  #\n#     #\n#######\n";
    assert!(collected(room, "").read("a.sok").contains(PROOF));
    for (board, options) in [
        (&*format!("{room}Solution\nudRdrruL\n"), ""),
        (room, "--require-push"),
        ("#####\n#@* #\n#####\n", "--require-push"),
    ] {
        let sandbox = collected(board, options);
        assert!(!sandbox.read("a.sok").contains("Status"), "{board}");
        sandbox.run("report run -o b.sok").code(0);
        sandbox.run("verify b.sok --prove").stdout(contains("wrong").not());
        assert_eq!(counts_as_proven(&sandbox, "b.sok"), options.is_empty());
    }
}

#[test]
fn a_row_that_names_no_board_proves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", ONE_PUSH).write("theirs.csv", "file,level,status\na.xsb,1,unsolvable\n");
    assert!(!counts_as_proven(&sandbox, "theirs.csv --inputs a.xsb"));
    let pack = sandbox.run("report theirs.csv --inputs a.xsb -f sok");
    pack.stdout(contains("Unchecked claim: unsolvable"));
}

#[test]
fn verify_checks_a_claim_that_there_is_no_solution() {
    let sandbox = Sandbox::new();
    for key in ["Status", "Unchecked claim"] {
        let claim = format!("{key}: unsolvable (moves)\n");
        sandbox.write("a.sok", format!("{HALL}{claim}\n{CORNERED}{claim}"));
        let checked = sandbox.run("verify a.sok --prove").code(1);
        checked.stdout(contains("level 1: wrong")).stderr(contains("1 right, 1 wrong"));
        sandbox.write("a.sok", format!("{HALL}{claim}Solution\nrR\n"));
        sandbox.run("verify a.sok").code(1).stdout(contains("calls it unsolvable"));
    }
}

#[test]
fn verify_holds_each_solution_to_the_objective_that_it_claims() {
    let sandbox = collected(DETOUR, "--objective pushes");
    sandbox.run("verify a.sok --prove").code(0).stderr(contains("1 right"));
    sandbox.run("solve a.sok -o run").code(0);
    sandbox.run("collect a.sok run -o a.sok").code(0);
    sandbox.run("verify a.sok --prove").code(0).stderr(contains("2 right"));
    sandbox.run("verify a.sok --prove --objective moves").code(1).stderr(contains("1 right"));

    // The headings claim as much by themselves.
    let text = sandbox.read("a.sok").replace("Status", "Was");
    sandbox.write("a.sok", &text).run("verify a.sok --prove").code(0);
    sandbox.write("a.sok", text.replace("/Moves", "/Pushes"));
    sandbox.run("verify a.sok --prove").code(1).stdout(contains("too long"));
    let shown = sandbox.write("b.xsb", DETOUR).run("show b.xsb --objective pushes-moves");
    sandbox.write("b.sok", &shown.get_output().stdout).run("verify b.sok --prove").code(0);
    sandbox.run("collect b.sok -o -").stdout(contains("optimal").not());
}
