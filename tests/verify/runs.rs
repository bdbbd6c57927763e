//! Replaying a run.

use std::fs;

use crate::{
    common::{CORNERED, DETOUR, NO_PLAYER, ONE_PUSH, Row, STATEMENT, Sandbox, corridor, pack},
    expect,
};

const VERIFY: &str = "verify in --run run";

fn levels() -> String {
    pack(&[ONE_PUSH, CORNERED, DETOUR, NO_PLAYER])
}

/// A run over a pack, whose rows come first, and a judge input.
fn solved(options: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("in/p.xsb", levels()).write("in/sub/s.in", STATEMENT);
    sandbox.run(&format!("solve in -o run {options}"));
    sandbox
}

fn edit_report(sandbox: &Sandbox, edit: impl FnOnce(&mut Vec<Row>)) {
    let mut rows = sandbox.rows("run/report.csv");
    edit(&mut rows);
    let mut report = csv::Writer::from_path(sandbox.path("run/report.csv")).unwrap();
    report.write_record(rows[0].keys()).unwrap();
    rows.iter().for_each(|row| report.write_record(row.values()).unwrap());
}

fn set(sandbox: &Sandbox, row: usize, cells: &[(&str, &str)]) {
    let cells = cells.iter().map(|&(column, value)| (column.into(), value.into()));
    edit_report(sandbox, |rows| rows[row].extend(cells));
}

#[test]
fn an_untouched_run_passes_whatever_its_options() {
    for objective in ["moves", "pushes", "moves-pushes", "pushes-moves"] {
        let sandbox = solved(&format!("--objective {objective}"));
        expect(&sandbox, VERIFY, 0, "3 valid, 2 skipped");
        expect(&sandbox, &format!("{VERIFY} --prove"), 0, "4 right, 1 skipped");
        expect(&sandbox, "verify in --run run/report.csv --prove", 0, "4 right, 1 skipped");
    }
    expect(&solved("--no-answers"), VERIFY, 0, "3 valid, 2 skipped");
    expect(&solved("--levels 3"), VERIFY, 0, "1 valid\n");
    expect(&solved(""), &format!("{VERIFY} --levels 1"), 0, "2 valid\n");
    expect(&solved("--node-limit 1"), VERIFY, 0, "skipped");
}

#[test]
fn a_run_that_required_a_push_is_proven_as_such() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in/p.xsb",
        pack(&["#######\n#     #\n# @*  #\n#     #\n#######\n", "####\n#@*#\n####\n"]),
    );
    sandbox.run("solve in -o run --require-push").code(0);
    expect(&sandbox, &format!("{VERIFY} --prove"), 0, "2 right");
}

#[test]
fn the_levels_may_be_a_part_or_have_moved() {
    let sandbox = solved("");
    expect(&sandbox, "verify in/sub --run run", 0, "1 valid\n");
    fs::rename(sandbox.path("in"), sandbox.path("moved")).unwrap();
    expect(&sandbox, "verify moved --run run", 0, "3 valid");
    expect(&sandbox, "verify moved/sub/s.in --run run", 0, "1 valid\n");
    sandbox.write("other.xsb", ONE_PUSH);
    expect(&sandbox, "verify other.xsb --run run", 2, "no row for any of these files");
}

#[test]
fn a_run_from_standard_input_is_checked_the_same_way() {
    let sandbox = Sandbox::new();
    sandbox.command("solve - -o run").write_stdin(DETOUR).assert().code(0);
    sandbox.command("verify - --run run").write_stdin(DETOUR).assert().code(0);
    sandbox.command("verify - --run run").write_stdin(ONE_PUSH).assert().code(1);
}

#[test]
fn the_order_of_rows_does_not_matter() {
    let sandbox = solved("");
    edit_report(&sandbox, |rows| rows.reverse());
    expect(&sandbox, VERIFY, 0, "3 valid, 2 skipped");
}

#[test]
fn each_false_cell_is_found() {
    for (column, value, why) in [
        ("solution", "l", "step 1 walks into a wall"),
        ("solution", "", "boxes are left over"),
        ("solution", "x", "'x' is not a move"),
        ("solution", "r", "step 1 is 'r' but should be 'R'"),
        ("moves", "2", "the moves column says 2, but they number 1"),
        ("pushes", "0", "the pushes column says 0"),
        ("lower_bound", "2", "beats the lower bound of 2"),
        ("status", "unsolvable", "says unsolvable, but gives a solution"),
        ("status", "invalid", "but the level is playable"),
        ("status", "timeout", "but there is a file answers/p.xsb/1.out"),
        ("answer", "", "missing: the report names no answer file"),
        ("answer", "../in/p.xsb", "outside the run folder"),
    ] {
        let sandbox = solved("");
        set(&sandbox, 0, &[(column, value)]);
        expect(&sandbox, VERIFY, 1, why);
    }
}

#[test]
fn each_false_answer_file_is_found() {
    let sandbox = solved("");
    for (answer, why) in [
        ("1\nF\n", "step 1 walks into a wall"),
        ("2\nJ\n", "the count line is wrong"),
        ("NINCS\n", "it says NINCS, but the report has a solution"),
        ("2\nJB\n", "it solves the level, but not with the steps in the report"),
    ] {
        sandbox.write("run/answers/p.xsb/1.out", answer);
        expect(&sandbox, VERIFY, 1, &format!("p.xsb, level 1: wrong: answers/p.xsb/1.out: {why}"));
    }
    fs::remove_file(sandbox.path("run/answers/p.xsb/1.out")).unwrap();
    expect(&sandbox, VERIFY, 1, "p.xsb, level 1: missing");
}

#[test]
fn false_proofs_need_solving() {
    for (cells, why) in [
        ([("status", "unsolvable"), ("solution", "")], "wrong: it says NINCS"),
        ([("moves", "2"), ("solution", "Rl")], "legal but too long"),
    ] {
        let sandbox = solved("--no-answers");
        set(&sandbox, 0, &cells);
        sandbox.run(VERIFY).code(0);
        expect(&sandbox, &format!("{VERIFY} --prove"), 1, why);
    }
}

#[test]
fn levels_that_changed_came_or_went_are_found() {
    let sandbox = solved("");
    sandbox.write("in/p.xsb", pack(&[&corridor(2), CORNERED, DETOUR, NO_PLAYER, ONE_PUSH]));
    fs::remove_file(sandbox.path("in/sub/s.in")).unwrap();
    expect(&sandbox, VERIFY, 1, "p.xsb, level 1: wrong: the board has changed");
    expect(&sandbox, VERIFY, 1, "p.xsb, level 5: missing: the report has no row");
    expect(&sandbox, VERIFY, 1, "sub/s.in, level 1: wrong: the report has a row too many");
}

#[test]
fn a_damaged_file_matches_its_rows() {
    let sandbox = Sandbox::new();
    sandbox.write("in/cut.slc", "<SokobanLevels><Level><L>###</L><L>#@#</L><L>###</L></Level><Lev");
    sandbox.run("solve in -o run").code(1);
    expect(&sandbox, VERIFY, 0, "1 valid, 1 skipped");
}

#[test]
fn what_is_no_run_is_status_2() {
    let sandbox = solved("");
    expect(&sandbox, "verify in --run in", 2, "not a run folder");
    sandbox.write("theirs.csv", "file,level,status,moves\np.xsb,1,optimal,1\n");
    expect(&sandbox, "verify in --run theirs.csv", 2, "no solution column");
    expect(&sandbox, &format!("{VERIFY} -o run/report.csv"), 2, "is an input");
}
