//! Where boards come from, and what happens when they have moved or changed.

use std::fs;

use predicates::str::contains;

use super::*;

#[test]
fn moved_inputs_are_found_with_the_option() {
    let sandbox = solved();
    let expected = lines(&sandbox, "run", 0);
    fs::rename(sandbox.path("levels"), sandbox.path("elsewhere")).unwrap();
    let warning = contains("No board was found for 4 levels, starting with a.xsb level 1");
    sandbox.run("report run -f html").code(1).stderr(warning.clone()).stdout(warning);
    assert_eq!(lines(&sandbox, "run --inputs elsewhere", 0), expected);
    fs::rename(sandbox.path("elsewhere/a.xsb"), sandbox.path("renamed.txt")).unwrap();
    assert_eq!(lines(&sandbox, "run --inputs renamed.txt --inputs elsewhere/judge", 0), expected);
    sandbox.run("report run --inputs nowhere").code(2).stderr(contains("cannot read nowhere"));
}

#[test]
fn a_changed_board_is_never_shown_and_a_shifted_one_is_followed() {
    let sandbox = solved();
    let expected = lines(&sandbox, "run", 0);
    sandbox
        .write("levels/a.xsb", pack(&[CORNERED, STARTS_SOLVED, &DETOUR.replace("# # ", "#   ")]));
    let found = lines(&sandbox, "run", 1);
    assert!(found[0]["board"].is_null() && found[0]["solution"].is_null());
    assert_eq!(found[1..], expected[1..]);
}

#[test]
fn a_solution_that_fails_its_replay_is_left_out() {
    let sandbox = solved();
    let solution = &sandbox.rows("run/report.csv")[0]["solution"];
    sandbox.write("run/report.csv", sandbox.read("run/report.csv").replace(solution, "dd"));
    sandbox.run("report run -f sok").code(1).stderr(contains("a.xsb level 1: step 1 walks into"));
    assert!(lines(&sandbox, "run", 1)[0]["actions"].is_null());
}

#[test]
fn a_run_from_standard_input_keeps_its_boards() {
    let sandbox = Sandbox::new();
    sandbox.command("solve - -o run").write_stdin(DETOUR).assert().code(0);
    assert_eq!(lines(&sandbox, "run", 0)[0]["board"][4], "# @ # #");
}

#[test]
fn a_report_without_fingerprints_takes_boards_by_place() {
    let sandbox = solved();
    sandbox.write("theirs.csv", "file,level,status,moves\na.xsb,3,timeout,\na.xsb,1,solved,22\n");
    let found = lines(&sandbox, "theirs.csv --inputs levels", 0);
    assert_eq!([&found[0]["board"][1], &found[1]["board"][1]], ["#$ @#", "# .   #"]);
}

#[test]
fn a_failure_leaves_the_files_as_they_were() {
    let sandbox = solved();
    for input in ["levels/a.xsb", "run/report.csv", "run/run.json"] {
        let before = sandbox.read(input);
        sandbox
            .run(&format!("report run -f sok -o {input}"))
            .code(2)
            .stderr(contains("is an input"));
        assert_eq!(sandbox.read(input), before);
    }
    sandbox.write("bad.csv", sandbox.read("run/report.csv") + "torn,1").write("out.sok", "kept");
    sandbox.run("report bad.csv -o out.sok").code(2).stderr(contains("bad.csv, line 7"));
    assert_eq!(sandbox.read("out.sok"), "kept");
    sandbox.run("report run -o levels").code(2).stderr(contains("cannot write levels"));
}
