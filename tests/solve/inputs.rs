//! Which files a run reads, and what it calls them.

use predicates::str::contains;

use crate::{common::*, *};

#[test]
fn names_are_relative_to_the_deepest_common_folder() {
    let sandbox = Sandbox::new();
    for name in ["x/a/1.xsb", "x/a/deep/2.xsb", "x/b/1.xsb", "x/a.xsb"] {
        sandbox.write(name, ONE_PUSH);
    }
    for (paths, names) in [
        ("x/a/1.xsb", &["1.xsb"][..]),
        ("x/a/", &["1.xsb", "deep/2.xsb"]),
        ("x/b/1.xsb ./x/b/../a/deep", &["a/deep/2.xsb", "b/1.xsb"]),
        ("x/a x x/a/1.xsb x", &["a.xsb", "a/1.xsb", "a/deep/2.xsb", "b/1.xsb"]),
    ] {
        sandbox.run(&format!("solve -o run {paths}")).code(0);
        assert_eq!(columns(&sandbox, "run", "file"), names, "{paths}");
    }
}

#[test]
fn a_walk_skips_what_is_not_input_and_counts_it() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", ONE_PUSH).write("README.md", "# Levels\n");
    sandbox.write(".b.xsb", ONE_PUSH).write(".git/c.xsb", ONE_PUSH);
    sandbox.command("solve - -o old").write_stdin(DETOUR).assert().code(0);
    sandbox.run("solve . -o run").code(0);
    let said = "1 file without levels, 2 hidden entries, 2 run folders";
    sandbox.run("solve . -o run").code(0).stderr(contains(said));
    assert_eq!(columns(&sandbox, "run", "file"), ["a.xsb"]);
    sandbox.run("solve .git -o run").code(0);
    assert_eq!(columns(&sandbox, "run", "file"), ["c.xsb"]);
}

#[test]
fn someone_elses_run_json_hides_no_levels() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/x/run.json", "{}").write("levels/x/a.xsb", ONE_PUSH);
    sandbox.run("solve -o run").code(0);
    assert_eq!(columns(&sandbox, "run", "file"), ["x/a.xsb"]);
}

#[test]
fn the_run_folder_may_be_the_input_but_not_hide_a_part_of_it() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/more/a.xsb", ONE_PUSH);
    sandbox.run("solve -o levels/more").code(2).stderr(contains("later runs would skip"));
    for _ in 0..2 {
        sandbox.run("solve -o levels").code(0);
        assert_eq!(columns(&sandbox, "levels", "file"), ["more/a.xsb"]);
    }
}

#[test]
fn a_named_file_without_levels_is_invalid() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.xsb", ONE_PUSH).write("in/notes.txt", "Words.\n");
    sandbox.run("solve in in/notes.txt -o run").code(1);
    assert_eq!(
        columns(&sandbox, "run", "file level status message"),
        ["a.xsb 1 optimal ", "notes.txt  invalid the file holds no level"]
    );
}

#[test]
fn finding_no_levels_fails_and_keeps_the_earlier_run() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", ONE_PUSH).write("prose/notes.txt", "Words.\n");
    sandbox.run("solve -o run").code(0);
    let before = tree(&sandbox, "run");
    for (arguments, said) in [
        ("prose", "no levels found in prose (skipped 1 file without levels)"),
        ("--levels 2-", "no levels found in levels with --levels 2-"),
        ("levels levles", "cannot read levles"),
    ] {
        for run in ["run", "new"] {
            sandbox.run(&format!("solve -o {run} {arguments}")).code(2).stderr(contains(said));
        }
        assert_eq!(tree(&sandbox, "run"), before);
        assert!(!sandbox.path("new").exists());
    }
}

#[test]
fn levels_are_chosen_within_each_file() {
    let sandbox = Sandbox::new();
    sandbox.write("levels/a", corridors(9)).write("levels/b", corridors(3));
    sandbox.run("solve -o run --levels 7,2-3").code(0);
    let wanted = ["a 2 2", "a 3 3", "a 7 7", "b 2 2", "b 3 3"];
    assert_eq!(columns(&sandbox, "run", "file level moves"), wanted);
}

#[test]
fn no_two_levels_share_an_answer_file() {
    let sandbox = Sandbox::new();
    for (moves, name) in (1..).zip(["b.in", "b.out", "b.txt", "c.1", "c.2"]) {
        sandbox.write(format!("levels/{name}"), format!("3 {}\n{}", moves + 4, corridor(moves)));
    }
    sandbox.run("solve -o run").code(0);
    for row in sandbox.rows("run/report.csv") {
        assert!(sandbox.read(format!("run/{}", row["answer"])).starts_with(&row["moves"]));
    }
    assert_eq!(columns(&sandbox, "run", "answer")[0], "answers/b.out");
    assert_eq!(files(&sandbox, "run/answers").len(), 5);
}

#[test]
fn standard_input_is_a_pack_and_the_run_keeps_a_copy() {
    let sandbox = Sandbox::new();
    sandbox.command("solve - -o run").write_stdin(corridors(2)).assert().code(0);
    assert_eq!(columns(&sandbox, "run", "file answer")[1], "stdin answers/stdin/2.out");
    let run = sandbox.path("run");
    let copy = sokobatch::run::Manifest::load(&run).unwrap().locate(&run, "stdin");
    assert_eq!(sandbox.read(&copy), corridors(2));

    sandbox.write("stdin", DETOUR);
    sandbox.command("solve stdin - -o run").write_stdin(ONE_PUSH).assert().code(0);
    assert_eq!(columns(&sandbox, "run", "file moves"), ["stdin 1", "stdin~ 20"].map(String::from));
    sandbox.run("solve stdin -o run").code(0);
    assert!(!copy.exists());
}

#[cfg(unix)]
#[test]
fn links_and_pipes_do_not_stop_a_walk() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::new();
    sandbox.write("levels/a.xsb", ONE_PUSH).write("elsewhere/b.xsb", ONE_PUSH);
    for (target, link) in [("../elsewhere", "more"), (".", "loop"), ("me", "me"), ("gone", "lost")]
    {
        symlink(target, sandbox.path("levels").join(link)).unwrap();
    }
    let said = contains("4 broken links or special files");
    sandbox.run_under("mkfifo levels/pipe", "solve -o run").code(0).stderr(said);
    assert_eq!(columns(&sandbox, "run", "file"), ["a.xsb", "more/b.xsb"]);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xsb", corridors(3));
    sandbox.run_under("mkfifo pipe && (cat a.xsb >pipe &)", "solve pipe -o run").code(0);
    assert_eq!(columns(&sandbox, "run", "moves"), ["1", "2", "3"]);
}

#[cfg(target_os = "linux")]
#[test]
fn names_need_not_be_text() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let sandbox = Sandbox::new();
    sandbox.write(OsStr::from_bytes(b"levels/caf\xe9"), ONE_PUSH);
    sandbox.write("levels/\x1b[2J\n", NO_PLAYER);
    assert!(!stderr(sandbox.run("solve -o run").code(1)).contains('\x1b'));
    assert_eq!(columns(&sandbox, "run", "file"), ["\x1b[2J\n", "caf%E9"]);
    let run = sandbox.path("run");
    let found = sokobatch::run::Manifest::load(&run).unwrap().locate(&run, "caf%E9");
    assert_eq!(sandbox.read(found), ONE_PUSH);
}
