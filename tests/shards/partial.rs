//! `merge --partial`, and what completes it.

use crate::{common::background::start, *};

#[test]
fn resume_completes_a_partial_merge() {
    let sandbox = collection();
    solve_shards(&sandbox, [1, 2], 3, "");
    let said = stderr(sandbox.run("merge parts/1 parts/2 parts/3 --partial -o run --html").code(1));
    assert!(said.contains("shard 3 of 3 is missing") && said.contains("3 levels to go"), "{said}");
    assert_eq!(manifest(&sandbox, "run")["finished"], false);
    sandbox.run("report run").stdout(contains("This run is unfinished"));
    sandbox.run("verify levels --run run").code(1).stderr(contains("missing"));

    let before = tree(&sandbox, "run");
    sandbox.run("solve -o run").code(2).stderr(contains("holds an unfinished run"));
    sandbox.run("solve -o run --resume --proven-only").code(2).stderr(contains("was off"));
    sandbox.run("solve levels/b -o run --resume").code(2).stderr(contains("results for a.xsb"));
    assert_eq!(tree(&sandbox, "run"), before);

    sandbox.run("solve -o run --resume").code(1).stderr(contains("7 levels kept"));
    sandbox.run("solve -o whole");
    assert_eq!(essence(&sandbox, "run"), essence(&sandbox, "whole"));
    assert_eq!(manifest(&sandbox, "run")["finished"], true);
}

#[test]
fn the_rows_of_a_shard_that_was_killed_are_taken_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", corridors(40));
    let with_input = |arguments: &str| sandbox.command(arguments).write_stdin(DETOUR).assert();
    with_input("solve levels - --shard 2/2 -o second").code(0);
    drop(start(&sandbox, "levels - --shard 1/2", 20));
    let journal = sandbox.read(background::JOURNAL);
    let mut lines: Vec<_> = journal.lines().collect();
    lines[1..].reverse();
    sandbox.write(background::JOURNAL, lines.join("\n") + "\ntorn,1");

    let said = contains("run (shard 1/2) is unfinished");
    sandbox.run("merge run second --partial -o merged").code(1).stderr(said);
    let numbers: Vec<_> = (1..=40).map(|number| number.to_string()).collect();
    assert_eq!(columns(&sandbox, "merged", "level"), numbers);
    with_input("solve levels - -o merged --resume").code(0).stderr(contains("40 levels kept"));
    with_input("solve levels - -o whole").code(0);
    assert_eq!(essence(&sandbox, "merged"), essence(&sandbox, "whole"));
}

#[test]
fn a_whole_merge_replaces_a_partial_one_but_the_reverse_takes_force() {
    let sandbox = Sandbox::new();
    solve_shards(sandbox.write("levels/a.xsb", corridors(4)), 1..=2, 2, "");
    sandbox.run("merge parts/2 --partial -o run").code(1);
    sandbox.run("merge parts/1 parts/2 --partial -o run").code(0);
    assert_eq!(manifest(&sandbox, "run")["finished"], true);
    assert_eq!(files(&sandbox, "run/answers").len(), 4);
    sandbox.run("merge parts/2 --partial -o run").code(2).stderr(contains("holds a finished run"));
    sandbox.run("merge parts/2 --partial -o run --force").code(1);
    assert_eq!(files(&sandbox, "run/answers"), ["a.xsb/2.out", "a.xsb/4.out"]);
}
