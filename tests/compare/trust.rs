//! What a comparison must not take on trust, and what it must not hold against a run.

use common::{DETOUR, ONE_PUSH, pack, runs::corridors};
use predicates::str::contains;

use super::*;

fn solved() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[DETOUR, ONE_PUSH, &corridors(3)]));
    sandbox.run("solve a.xsb -o run").code(0);
    sandbox
}

fn alter(sandbox: &Sandbox, to: &str, column: &str, value: &str) {
    let mut rows = sandbox.rows("run/report.csv");
    rows[1].insert(column.into(), value.into());
    sandbox.write_rows(to, &rows);
}

#[test]
fn an_empty_baseline_passes_nothing() {
    let sandbox = solved();
    sandbox.write("empty.csv", "file,level,status\n");
    for command in ["compare empty.csv run", "solve a.xsb -o again --baseline empty.csv"] {
        sandbox.run(command).code(2).stderr(contains("nothing to compare with"));
    }
}

#[test]
fn chosen_levels_are_compared_with_their_part() {
    let sandbox = solved();
    sandbox
        .run("solve a.xsb --levels 2-3 -o part --baseline run")
        .code(0)
        .stdout(contains("2 levels unchanged"));
    assert!(classes(&json(&sandbox, "part run", 0)).is_empty());
    sandbox.write("a.xsb", pack(&[DETOUR, ONE_PUSH]));
    sandbox
        .run("solve a.xsb --levels 2-3 -o part --baseline run")
        .code(1)
        .stdout(contains("1 missing level"));
}

#[test]
fn a_length_must_be_that_of_its_moves() {
    let sandbox = solved();
    alter(&sandbox, "new.csv", "solution", "uuu");
    let complaint = "new.csv, line 3: the moves column says 1, but the solution has 3 moves";
    for command in ["compare run new.csv", "compare new.csv new.csv", "rank run new.csv"] {
        sandbox.run(command).code(2).stderr(contains(complaint));
    }
    // A spreadsheet cuts a cell short.
    let cut = format!("p,1,solved,40000,{}", "u".repeat(32_767));
    json(&reports("file,level,status,moves,solution", &cut, &cut), "old.csv new.csv", 0);
}

#[test]
fn solutions_are_replayed_where_the_boards_are_at_hand() {
    let sandbox = solved();
    for (column, value, why) in
        [("solution", "U", "step 1 walks into a wall"), ("pushes", "0", "it has 1 push")]
    {
        alter(&sandbox, "new.csv", column, value);
        for (runs, side) in [("run new.csv", "NEW"), ("new.csv run", "OLD")] {
            let comparison = json(&sandbox, runs, 1);
            assert_eq!(classes(&comparison), ["contradiction"]);
            let reason = comparison["changes"][0]["reason"].as_str().unwrap();
            assert!(
                reason.starts_with(&format!("the solution in {side} is false: {why}")),
                "{reason}"
            );
        }
        sandbox.run("solve a.xsb -o again --baseline new.csv").code(1);
    }
    std::fs::remove_file(sandbox.path("a.xsb")).unwrap();
    json(&sandbox, "run new.csv", 0);
}

#[test]
fn a_row_of_totals_is_skipped_with_a_note() {
    let header = "file,level,status,moves";
    for total in ["Total,,,12", ",,,12", "Összesen,,,12", "SUM:,2,2,12", ",Average,,6", "Total"] {
        let sandbox = reports(header, "p,1,solved,12", &format!("p,1,solved,12 {total}"));
        let note = "Line 3 of NEW is a row of totals, and is skipped.";
        assert_eq!(json(&sandbox, "old.csv new.csv", 0)["warnings"][0], note, "{total}");
    }
    for row in ["p,2,,12", "total.xsb,2,,12", "a.xsb,,,12"] {
        let sandbox = reports(header, "p,1,solved,12", row);
        sandbox.run("compare old.csv new.csv").code(2).stderr(contains("the status is empty"));
    }
}

#[test]
fn every_slower_and_faster_level_can_be_listed_in_every_format() {
    let rows = |time: fn(u32) -> u32| -> String {
        (1..=50).map(|level| format!("pack{level}x,1,solved,{} ", time(level))).collect()
    };
    let sandbox = reports("file,level,status,time_ms", &rows(|_| 355), &rows(|at| 100 + 10 * at));
    for (format, usual) in
        [("table", 40), ("markdown", 40), ("json", 10), ("junit", 10), ("html", 50)]
    {
        let listed = |options| {
            let text =
                stdout(&sandbox, &format!("compare old.csv new.csv -f {format} {options}"), 0);
            let from = text.find("25 slower levels").or(text.find("<system-out>")).unwrap_or(0);
            (1..=50).filter(|level| text[from..].contains(&format!("pack{level}x"))).count()
        };
        assert_eq!([listed(""), listed("--all")], [usual, 50], "{format}");
    }
}

#[test]
fn junit_groups_by_folder_and_file() {
    let rows = "packs/a.xsb,1,solved,1.2345 packs/a_xsb,1,solved,2 b.in,1,solved,3";
    let xml = stdout(
        &reports("file,level,status,time_ms", rows, rows),
        "compare old.csv new.csv -f junit",
        0,
    );
    for wanted in [
        r#"<testsuites name="sokobatch compare" tests="3" failures="0" errors="0">"#,
        r#"classname="levels.packs.a_xsb" name="level 1" time="0.001""#,
        r#"classname="levels.packs.a_xsb~2""#,
        r#"classname="levels.b_in""#,
    ] {
        assert!(xml.contains(wanted), "{wanted} in {xml}");
    }
}
