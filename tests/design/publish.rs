use common::{CORNERED, DETOUR, ONE_PUSH, corridor, pack};

use super::*;

const UPRIGHT: &str = "###\n#.#\n#$#\n#@#\n###\n";

#[test]
fn the_twins_of_excluded_levels_are_dropped_or_listed() {
    let sandbox = Sandbox::new();
    sandbox
        .write("all/mine.xsb", pack(&[ONE_PUSH, DETOUR]))
        .write("all/old.xsb", pack(&[UPRIGHT, CORNERED, CORNERED]));
    let run = sandbox
        .run("collect all/mine.xsb --exclude all -o -")
        .code(0)
        .stderr(contains("1 twin of excluded"));
    assert!(stdout(&run).starts_with(DETOUR) && !stdout(&run).contains(ONE_PUSH));
    let listed = "all/mine.xsb level 1\n  = all/old.xsb level 1 (rotated)\n";
    sandbox.run("collect all/mine.xsb --exclude all --duplicates").code(0).stdout(listed);
    sandbox
        .run("collect all/old.xsb --exclude all/old.xsb -o -")
        .code(2)
        .stderr(contains("every level"));
    sandbox.write("cut.slc", "<SokobanLevels><LevelCollection><Level><L>##");
    sandbox
        .run("collect all/mine.xsb --exclude cut.slc -o -")
        .code(2)
        .stderr(contains("cannot be left out"));
}

#[test]
fn a_plain_pack_has_the_authors_notes_and_none_of_ours() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.sok",
        format!("{ONE_PUSH}Title: One\nAuthor: Ann\n\n{UPRIGHT}Title: Two\nSource: a book\n"),
    );
    sandbox.run("solve a.sok -o run").code(0);
    sandbox.run("collect run -o full.sok").code(0);
    let plain = format!("{ONE_PUSH}Title: One\nAuthor: Ann\nSource: a book\n\nSolution 1/1\nR\n\n");
    sandbox.run("collect full.sok --plain -o -").code(0).stdout(plain);
}

#[test]
fn a_pack_is_sorted_by_difficulty_without_a_run() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", pack(&[CORNERED, DETOUR, &corridor(40), ONE_PUSH]));
    let run = sandbox.run("collect a.xsb --sort difficulty --plain -o -").code(0);
    let long = corridor(40);
    let sorted = [&long, ONE_PUSH, DETOUR, CORNERED].into_iter().zip(1..);
    let titled = sorted.map(|(board, number)| format!("{board}Title: {number}\n\n"));
    assert_eq!(stdout(&run), String::from_iter(titled));
    run.stderr(contains("no difficulty to sort by: 1 level"));
}
