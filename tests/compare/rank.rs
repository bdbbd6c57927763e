//! `sokobatch rank`.

use predicates::str::contains;

use super::*;

const HEADER: &str = "file,level,fingerprint,status,moves,pushes,time_ms";

/// `third.csv` has the first pack under another name, and lacks the second.
fn three() -> Sandbox {
    let sandbox = reports(
        HEADER,
        "a,1,A,optimal,10,4,500 a,2,B,solved,30,6,5000 a,3,C,timeout,,,60000 b,2,D,unsolvable,,,1",
        "a,1,A,solved,20,2,2000 a,2,B,error,,,1 a,3,C,timeout,,,60000 b,2,D,timeout,,,60000",
    );
    let third =
        reports(HEADER, "c,1,A,solved,10,4,900 c,2,B,timeout,,,9 c,3,C,solved,50,9,30000", "");
    sandbox.write("third.csv", third.read("old.csv"));
    sandbox
}

fn ranking(sandbox: &Sandbox, arguments: &str, status: i32) -> Value {
    serde_json::from_str(&stdout(sandbox, &format!("rank {arguments} -f json"), status)).unwrap()
}

#[test]
fn the_table_has_every_figure() {
    let expected = "\
3 runs on 4 levels
warning: third.csv lacks 1 level.
  Rank  Run           Solved  Optimal  Unsolvable  Errors  Only  In 1 s  In 10 s  In 60 s
     1  old.csv            2        1           1             1       1        2        2
     2  third.csv          2                                  1       1        1        2
     3  new.csv            1                            1             0        1        1
        All together       3        1           1                     1        2        3

Lengths against the best known
  Run           Best in moves  Moves over best  Best in pushes  Pushes over best
  old.csv                   2            1.000               1             1.500
  third.csv                 2            1.000               1             1.500
  new.csv                   0            2.000               1             1.000
  All together              3            1.000               3             1.000

Solved by pack
  Pack  Levels  old.csv  third.csv  new.csv  All together
  a          3        2          2        1             3
  b          1        0                   0             0

Only old.csv solves 1 level
  File  Level  Time
  a         2  5 s

Only third.csv solves 1 level
  File  Level  Time
  c         3  30 s
";
    assert_eq!(stdout(&three(), "rank new.csv old.csv third.csv", 0), expected);
}

#[test]
fn the_other_formats_agree() {
    let (sandbox, runs) = (three(), "new.csv old.csv third.csv");
    let json = ranking(&sandbox, runs, 0);
    assert_eq!(
        (&json["runs"][1]["name"], &json["runs"][1]["packs"]["a"]["solved"]),
        (&"third.csv".into(), &2.into())
    );
    assert_eq!(json["runs"][0]["only_levels"][0]["level"], 2);
    assert_eq!(json["together"]["within_10s"], 2);
    for file in ["r.csv", "r.md", "r.html"] {
        sandbox.run(&format!("rank {runs} -o {file}")).code(0);
    }
    let rows = sandbox.rows("r.csv");
    assert_eq!(
        (rows.len(), &*rows[2]["run"], &*rows[2]["moves_over_best"]),
        (12, "new.csv", "2.0")
    );
    assert!(sandbox.read("r.md").contains("| All together |      3 |"));
    assert_eq!(sandbox.read("r.html").matches("<figure").count(), 1);
    sandbox.run(&format!("rank {runs} -o old.csv")).code(2).stderr(contains("is an input"));
}

#[test]
fn known_lengths_count_but_are_not_ranked() {
    let json = ranking(&three(), "new.csv --known old.csv", 0);
    assert_eq!(json["runs"].as_array().unwrap().len(), 1);
    assert_eq!(json["runs"][0]["moves_over_best"], 2.0);
}

#[test]
fn contradictions_are_named() {
    let sandbox = three();
    let liar = reports(HEADER, "a,1,A,solved,8,4,1 b,2,D,solved,9,1,1", "");
    sandbox.write("liar.csv", liar.read("old.csv"));
    let json = ranking(&sandbox, "new.csv old.csv third.csv liar.csv", 1);
    let reasons: Vec<_> =
        json["contradictions"].as_array().unwrap().iter().map(|it| &it["reason"]).collect();
    let wanted = [
        "8 moves in liar.csv beats the optimum of 10 in old.csv",
        "liar.csv solves what old.csv calls unsolvable",
    ];
    assert_eq!(reasons, wanted);
    sandbox.run("rank old.csv liar.csv -f csv").code(1).stderr(contains(wanted[1]));
}

#[test]
fn a_false_solution_does_not_count_and_single_levels_make_one_pack() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/j/a.xsb", common::ONE_PUSH).write("levels/j/b.in", common::STATEMENT);
    sandbox.write("levels/c.xsb", common::DETOUR).run("solve levels -o runs/ann").code(0);
    sandbox.write("runs/bob.csv", sandbox.read("runs/ann/report.csv").replace(",R,", ",L,"));
    let json = ranking(&sandbox, "runs/bob.csv runs/ann", 1);
    let solved =
        |run: usize| (&json["runs"][run]["name"], &json["runs"][run]["packs"]["j/*"]["solved"]);
    assert_eq!(
        [solved(0), solved(1)],
        [(&"ann".into(), &2.into()), (&"bob.csv".into(), &1.into())]
    );
}

#[test]
fn a_run_without_times_wins_no_tie_and_a_history_keeps_its_order() {
    let sandbox = reports(HEADER, "a,1,A,solved,9,1,", "a,1,A,solved,9,1,700");
    let names = |arguments| {
        let json = ranking(&sandbox, arguments, 0);
        [0, 1].map(|at| {
            format!("{} {}", json["runs"][at]["rank"], json["runs"][at]["name"].as_str().unwrap())
        })
    };
    assert_eq!(names("old.csv new.csv"), ["1 new.csv", "1 old.csv"]);
    assert_eq!(names("old.csv new.csv --history"), ["1 old.csv", "1 new.csv"]);
}
