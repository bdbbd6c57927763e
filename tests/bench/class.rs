//! A contest's rules, and the marks of a class.

use crate::*;

#[test]
fn the_walk_gives_what_the_manual_shows() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.follow("docs/class.md"), [0, 0, 1, 1, 0, 0, 1]);
    assert!(sandbox.read("marks.html").contains("Each run on each test"));
}

#[test]
fn a_contest_takes_only_the_exact_answer_of_a_program_that_ends_well() {
    let sandbox = sandbox();
    for (script, start, end) in [
        (r"printf '1\r\nJ'", "optimal", ""),
        (r"printf 'NINCS\n1\nJ\n'", "error wrong format", "; its output ends: NINCS↵1↵J"),
        (r"printf '1\nj\n'", "error wrong format", "1↵j"),
        ("echo R", "error wrong format", "R"),
        (
            r"printf '1\nL\n'; echo oops >&2",
            "error wrong answer: step 1",
            "1↵L; standard error ends: oops",
        ),
        (r"printf '1\nJ\n'; exit 3", "error crash: exit status 3", "1↵J"),
        ("true", "error empty reply", "nothing"),
    ] {
        let row = on_first(&sandbox, script, "--contest");
        assert!(row.starts_with(start) && row.ends_with(end), "{script}: {row}");
    }
    assert_eq!(on_first(&sandbox, r"printf 'NINCS\n1\nJ\n'", "--input judge --prove"), "optimal ");
}

#[test]
fn answers_that_are_too_long_are_not_right() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[DETOUR, &DETOUR.replace("# @ #", "#@  #"), ONE_PUSH]));
    let (long, gives_up) = (
        format!("{OURS} show - --objective pushes-moves"),
        format!("sh -c 'grep -q @$. level.xsb || {OURS} show -'"),
    );
    bench(&sandbox, &long, "--prove -q -o class/long")
        .code(1)
        .stderr(contains("too long: a.xsb, level 1"));
    bench(&sandbox, &gives_up.replace("-q @$.", "-qF @$."), "--prove -o class/short").code(1);
    assert_eq!(manifest(&sandbox, "class/long")["totals"]["too_long"], 2);
    let grid = "run,rank,points,right,a.xsb level 1,a.xsb level 2,a.xsb level 3\n\
        short,1,2,2,right,right,no_answer\nlong,2,1,1,too_long,too_long,right\n";
    sandbox.run("rank class/long class/short -f grid").code(0).stdout(grid);

    sandbox.write(
        "points.csv",
        "\u{feff}File;Level;Points\r\nlevels\\a.xsb;;0,5\r\na;3;2,25\r\nTotal;;3,25\r\n",
    );
    let ranked = sandbox.run("rank class/long class/short -f grid --points points.csv").code(0);
    ranked.stdout(contains("\nlong,1,2.25,1,")).stdout(contains("\nshort,2,1,2,"));
    for (table, complaint) in [
        ("file,points\nb.xsb,1", "line 2: no run has the test b.xsb"),
        ("file,level,points\na.xsb,1,1\na.xsb,4,1", "line 3: no run has the test a.xsb level 4"),
        ("file,points\na.xsb,1\na.xsb,2", "line 3: an earlier row"),
        ("file,points\na.xsb,lots", "line 2: points \"lots\""),
        ("file,points", "lists no test"),
        ("a.xsb,1", "not a table of points"),
    ] {
        sandbox
            .write("points.csv", table)
            .run("rank class/long --points points.csv")
            .code(2)
            .stderr(contains(complaint));
    }
}
