//! The options, the messages and the guards.

use predicates::str::contains;

use crate::{common::*, *};

/// Two moves, and the same mirrored and with the player a step further off.
pub const HALL: &str = "#######\n# @ $.#\n#######\n";
pub const TWIN: &str = "#######\n#.$  @#\n#######\n";

fn titles(sandbox: &Sandbox, file: &str) -> Vec<String> {
    entries(sandbox, file).into_iter().map(|entry| entry.title).collect()
}

#[test]
fn a_twin_brings_its_notes_and_its_better_solution() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.sok",
        format!("Title: Mine\n\n{HALL}Title: Hall\nAuthor: Ann\n\nSolution\nlrrR\n"),
    );
    sandbox.write("b.sok", format!("; Hall, turned\n{TWIN}Mood: calm\nSolution by Bob\nllL\n"));
    let improved = "a.sok level 1: from 4 moves and 1 push to 2 moves and 1 push, by b.sok level 1";
    sandbox.run("collect a.sok b.sok -o a.sok").code(0).stderr(contains(improved));
    assert_eq!(
        sandbox.read("a.sok"),
        format!(
            "Title: Mine\n\n{HALL}Title: Hall\nAuthor: Ann\nSource: a.sok level 1\nMood: calm\n\
             Also titled: Hall, turned\nSource: b.sok level 1\n\n\
             Solution 2/1\nrR\nSolution source: b.sok level 1\nComment: Solution by Bob\n\n"
        )
    );
    let twins = "a.sok level 1\n  = b.sok level 1 (rotated, another start)\n";
    sandbox.run("collect a.sok b.sok --duplicates -o c.sok").code(0).stdout(twins);
    assert!(!sandbox.path("c.sok").exists());
}

#[test]
fn runs_give_the_best_in_moves_and_the_best_in_pushes() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", format!("{DETOUR}Author: Ann\n"));
    sandbox.run("solve a.xsb -o moves --objective moves-pushes").code(0);
    sandbox.run("solve a.xsb -o pushes --objective pushes-moves").code(0);
    sandbox.run("collect moves pushes/report.csv -o out.sok").code(0);
    assert_eq!(lengths(&entries(&sandbox, "out.sok")[0]), [(20, 6), (22, 4)]);
    let text = sandbox.read("out.sok");
    for part in
        ["Author: Ann", "Status: optimal (pushes-moves)", "source: a.xsb level 1 in the run moves"]
    {
        assert!(text.contains(part), "{text}");
    }
    sandbox.run("collect out.sok -o -").code(0).stdout(text);
    sandbox.run("collect moves -o a.xsb").code(2).stderr(contains("is an input"));
}

#[test]
fn levels_are_sorted_and_chosen() {
    let sandbox = Sandbox::new();
    let boards =
        [("two", &STATEMENT[4..]), ("none", CORNERED), ("long", DETOUR), ("short", ONE_PUSH)];
    sandbox.write("a.xsb", boards.map(|(title, board)| format!("; {title}\n{board}\n")).concat());
    sandbox.run("solve a.xsb -o run").code(0);
    sandbox.run("collect run -o all.sok").code(0);
    let mut rows = sandbox.rows("run/report.csv");
    rows.sort_by_key(|row| row["nodes"].parse::<u64>().unwrap());
    let by_effort = rows.iter().map(|row| &*row["title"]).collect::<Vec<_>>().join(" ");
    for (options, wanted) in [
        ("--sort length", "short two long none"),
        ("--sort boxes", "none long short two"),
        ("--sort effort", &by_effort),
        ("--only optimal --sort pushes", "short two long"),
        ("--only unsolved,unsolvable", "none"),
    ] {
        for source in ["run", "all.sok"] {
            sandbox.run(&format!("collect {source} -o out.sok {options}")).code(0);
            assert_eq!(titles(&sandbox, "out.sok").join(" "), wanted, "{source} {options}");
        }
    }
    sandbox.run("collect a.xsb -o out.sok --sort effort").code(0).stderr(contains("4 levels. Run"));
    sandbox
        .run("collect run -o out.sok --only timeout")
        .code(2)
        .stderr(contains("with that status"));
}

#[test]
fn a_format_says_what_it_cannot_hold() {
    let sandbox = Sandbox::new();
    let pack = format!(
        "Title: A & B\nUrl: u\nMood: <calm>\n\n{HALL}Author: Ann\nMood: calm\nSolution\nrR\n"
    );
    sandbox.write("a.sok", &pack);
    sandbox.run("collect a.sok -o a.xsb -q").code(0).stderr(contains("cannot hold 1 solution;"));
    assert!(entries(&sandbox, "a.xsb")[0].solutions.is_empty());
    sandbox.run("collect a.sok -o a.slc").code(0).stderr(contains("1 solution and 1 note"));
    let back = sandbox.run("collect a.slc -o -").stdout(contains("Copyright: Ann"));
    back.stdout(contains("Title: A & B\nMood: <calm>\nUrl: u\n"));
    sandbox.run("collect a.sok -o a.sok -f slc").code(2).stderr(contains("cannot hold"));
    sandbox.run("collect a.sok -o a.zip").code(2).stderr(contains("cannot write .zip"));
    assert_eq!(sandbox.read("a.sok"), pack);
}

#[test]
fn faults_are_named_and_lose_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sok", format!("; Empty\n{NO_PLAYER}\n; Hall\n{HALL}Solution\nuuu\n"));
    let said =
        sandbox.run("collect a.sok -o a.sok").code(1).stderr(contains("level 1: line 2: there"));
    said.stderr(contains("the solution at line 11 fails"));
    let text = sandbox.read("a.sok");
    assert!(
        [":: ##### ::\n:: # $.# ::\n:: ##### ::\n", "Title: Empty", "\nuuu\n"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    sandbox.run("collect a.sok -o -").code(0).stdout(text);

    let cut = "<SokobanLevels><Level><L>#####</L><L>#@$.#</L><L>#####</L></Level><Level>";
    sandbox.write("cut.slc", cut).write("letter.txt", "Dear Ann");
    sandbox.run("collect cut.slc a.sok -o b.sok").code(1).stderr(contains("cut short"));
    assert_eq!(entries(&sandbox, "b.sok").len(), 2);
    for target in ["cut.slc", "letter.txt"] {
        sandbox.run(&format!("collect . -o {target}")).code(2).stderr(contains("not replaced"));
    }
    assert_eq!(sandbox.read("cut.slc"), cut);
    sandbox.run("collect nowhere -o b.sok").code(2).stderr(contains("cannot read nowhere"));
}
