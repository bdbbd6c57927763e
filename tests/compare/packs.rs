//! A pack with solutions as one side.

use common::{CORNERED, DETOUR, ONE_PUSH, pack};
use predicates::str::contains;

use super::*;

/// `theirs.sok` has the levels in another order. The first has the fewest pushes, and the last no solution.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[ONE_PUSH, DETOUR, CORNERED])).run("solve a.xsb -o run").code(0);
    let detour = stdout(&sandbox, "show a.xsb --levels 2 --objective pushes-moves", 0);
    sandbox.write("theirs.sok", pack(&[&detour, &format!("{ONE_PUSH}Solution\nR\n"), CORNERED]));
    sandbox
}

#[test]
fn compare_pairs_its_levels_by_board() {
    let sandbox = sandbox();
    assert_eq!(classes(&json(&sandbox, "theirs.sok run", 0)), ["gained", "shorter", "proven"]);
    assert_eq!(classes(&json(&sandbox, "run theirs.sok", 1)), ["lost", "longer"]);
    sandbox.run("solve a.xsb -o again --baseline theirs.sok").code(0);
    sandbox.run("report run -o ours.sok").code(0);
    assert_eq!(json(&sandbox, "run ours.sok", 0)["counts"]["unchanged"], 3);
    sandbox.write("theirs.sok", sandbox.read("theirs.sok").replace("\nR\n", "\nLR\n"));
    sandbox.run("compare theirs.sok run").code(1).stdout(contains("the solution in OLD is false"));
    sandbox.run("compare a.xsb run").code(2).stderr(contains("stores no solution"));
}

#[test]
fn rank_takes_it_as_a_run_and_as_the_best_known() {
    let sandbox = sandbox();
    sandbox
        .run("rank theirs.sok run -f grid")
        .code(0)
        .stdout(contains("\ntheirs.sok,2,2,2,right,right,timeout"));
    // Its best in pushes counts though it has a better one in moves.
    sandbox.run("collect theirs.sok run -o both.sok").code(0);
    let ranked: Value =
        serde_json::from_str(&stdout(&sandbox, "rank run --known both.sok -f json", 0)).unwrap();
    assert_eq!(
        ["best_in_moves", "best_in_pushes"].map(|it| ranked["runs"][0][it].as_u64()),
        [Some(2), Some(1)]
    );
}

#[test]
fn verify_marks_its_answers() {
    let sandbox = sandbox();
    let marks = sandbox.run("verify a.xsb --answers theirs.sok").code(1);
    marks.stderr(contains("1 right, 1 legal but too long, 1 missing"));
    sandbox.run("report run -o ours.sok").code(0);
    sandbox.run("verify a.xsb --answers ours.sok").code(0).stderr(contains("3 right"));
}
