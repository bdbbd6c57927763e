//! What becomes of the file that an output replaces.

use std::{fs, io::Write, process::Stdio};

use predicates::{prelude::*, str::contains};

use crate::{
    command::{HALL, TWIN},
    common::*,
    *,
};

const COPY: &str = ".mine.replaced-1.sok";

/// `mine.sok` has a solved level and one without a solution, and `new.xsb` has another.
fn sandbox() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let mine = format!("{HALL}Title: Hall\nMood: calm\n\nSolution\nlrrR\n\n{DETOUR}");
    sandbox.write("mine.sok", &mine).write("new.xsb", ONE_PUSH);
    (sandbox, mine)
}

#[test]
fn a_pack_that_is_not_a_source_is_kept_and_later_runs_spare_the_copy() {
    let (sandbox, mine) = sandbox();
    let said = format!(
        "kept: the old mine.sok had 2 levels, 1 solution and 2 notes that the new one lacks. \
         It is kept as {COPY}\n"
    );
    sandbox.run("collect new.xsb -o mine.sok -q").code(0).stderr(said);
    let second = sandbox.read("mine.sok");
    sandbox.write("other.xsb", CORNERED).run("collect other.xsb -o mine.sok").code(0);
    assert_eq!(hidden(&sandbox), [COPY, ".mine.replaced-2.sok"]);
    assert_eq!([sandbox.read(COPY), sandbox.read(".mine.replaced-2.sok")], [mine, second]);
    sandbox.run("collect . -o -").code(0).stdout(contains("Hall").not());
    sandbox.run(&format!("collect {COPY} mine.sok -o mine.sok")).code(0);
    assert_eq!((entries(&sandbox, "mine.sok").len(), hidden(&sandbox).len()), (3, 2));
}

#[test]
fn whatever_leaves_a_pack_stays_beside_it() {
    let better = format!("{HALL}Solution\nrR\n");
    for (more, arguments, lost) in [
        (TWIN, "mine.sok", "1 level that"),
        ("", "mine.sok --only solved", "1 level that"),
        ("", "mine.sok better.sok", "1 solution that"),
        ("Solution\nururrdLLdlluRdrUUruL\nSolution\nduururrdLLdlluRdrUUruL", "mine.sok", ""),
    ] {
        let (sandbox, mine) = sandbox();
        let mine = format!("{mine}\n{more}");
        sandbox.write("mine.sok", &mine).write("better.sok", &better);
        let said = runs::stderr(sandbox.run(&format!("collect {arguments} -o mine.sok -q")));
        if lost.is_empty() {
            // Moves that fail become a comment, and so do not leave.
            assert!(hidden(&sandbox).is_empty() && sandbox.read("mine.sok").contains("duurur"));
        } else {
            assert!(said.contains(lost) && sandbox.read(COPY) == mine, "{arguments}: {said}");
        }
    }
}

#[test]
fn a_pack_that_only_gains_leaves_no_copy() {
    let (sandbox, mine) = sandbox();
    let mine = format!("A preface.\n\n{mine}Note: x\n\n{NO_PLAYER}Title: Draft\nSolution\nR\n");
    sandbox.write("mine.sok", mine.replace("lrrR", "rR").replace('\n', "\r\n"));
    sandbox.run("collect mine.sok new.xsb -o mine.sok").code(1).stderr(contains("kept:").not());
    for limit in ["--node-limit 1", "", "--objective pushes"] {
        sandbox.run(&format!("solve mine.sok --levels 2- -o run {limit}"));
        if limit.contains("pushes") {
            sandbox.run("collect mine.sok run -o more.sok").code(0);
            assert_eq!(lengths(&entries(&sandbox, "more.sok")[1]).len(), 2);
        }
        sandbox.run("collect mine.sok run -o mine.sok").code(0);
        let once = sandbox.read("mine.sok");
        sandbox.run("collect mine.sok run -o mine.sok").code(0);
        assert_eq!((sandbox.read("mine.sok"), hidden(&sandbox)), (once, vec![]), "{limit}");
    }
}

#[cfg(unix)]
#[test]
fn a_pack_that_is_read_unawares_or_not_at_all_is_kept() {
    let (sandbox, mine) = sandbox();
    sandbox.write("s.xsb", &mine).run_under("true", "collect - -o s.xsb < s.xsb").code(0);
    assert_eq!(sandbox.read(".s.replaced-1.xsb"), mine);
    sandbox.write("packs/.all.sok", &mine).write("packs/a.xsb", ONE_PUSH);
    sandbox.run("collect packs -o packs/.all.sok").code(0).stderr(contains("2 levels, 1 solution"));
    assert_eq!(sandbox.read("packs/.all.replaced-1.sok"), mine);
    sandbox.write("letter.txt", "Dear Ann").run("collect new.xsb -o letter.txt").code(0);
    assert_eq!(sandbox.read(".letter.replaced-1.txt"), "Dear Ann");
}

#[test]
fn text_that_may_have_been_misread_is_kept() {
    let text = format!("{ONE_PUSH}Title: Tűzoltó 箱\n\n{HALL}Title: caf");
    let stray = [text.as_bytes(), b"\xe9\n"].concat();
    let marked = [b"\xef\xbb\xbf", &stray[..]].concat();
    for (bytes, options) in [
        (&stray[..], ""),
        (&stray, "--encoding utf-8"),
        (&marked, ""),
        (text.as_bytes(), "--encoding latin2"),
    ] {
        let sandbox = Sandbox::new();
        let command = format!("collect mine.sok -o mine.sok -q {options}");
        sandbox.write("mine.sok", bytes).run(&command).code(0).stderr(contains(COPY));
        assert_eq!(fs::read(sandbox.path(COPY)).unwrap(), bytes);
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.sok", stray).run("collect a.sok -o b.sok -q").stderr(contains("is a guess"));
}

#[test]
fn a_change_that_is_saved_meanwhile_survives() {
    for is_edit in [false, true] {
        let (sandbox, mine) = sandbox();
        let mut slow = sandbox.process("collect mine.sok - -o mine.sok");
        let mut slow = slow.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // More than a pipe holds, so it has read the pack when this returns.
        let text = "\n".repeat(1 << 20) + CORNERED;
        slow.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
        match is_edit {
            true => drop(sandbox.write("mine.sok", mine.replace("calm", "wild")).path("")),
            false => drop(sandbox.run("collect mine.sok new.xsb -o mine.sok").code(0)),
        }
        let (saved, output) = (sandbox.read("mine.sok"), slow.wait_with_output().unwrap());
        assert!(String::from_utf8_lossy(&output.stderr).contains("changed meanwhile"));
        assert_eq!((output.status.code(), sandbox.read("mine.sok")), (Some(2), saved));
        assert!(hidden(&sandbox).is_empty());
    }
}

/// A command for each kind of output, given the run `run`.
const WRITERS: [&str; 5] = [
    "collect new.xsb -f sok",
    "report run -f markdown",
    "compare run run -f table",
    "rank run -f csv",
    "verify new.xsb --run run",
];

#[test]
fn no_output_destroys_a_pack_or_a_run() {
    for writer in WRITERS {
        let (sandbox, mine) = sandbox();
        sandbox.run("solve new.xsb -o run").code(0);
        sandbox.write("mine.txt", &mine).run(&format!("{writer} -o mine.txt")).code(0);
        sandbox.run(&format!("{writer} -o mine.txt")).code(0);
        assert_eq!(hidden(&sandbox), [".mine.replaced-1.txt"], "{writer}");
        assert_eq!(sandbox.read(".mine.replaced-1.txt"), mine);

        sandbox.run("solve mine.sok -o other").code(0);
        let before = sandbox.read("other/report.csv");
        sandbox.run(&format!("{writer} -o other/report.csv")).code(2).stderr(contains("of a run"));
        assert_eq!(sandbox.read("other/report.csv"), before);
    }
}

#[test]
fn a_rendering_gives_way_to_the_next_without_a_copy() {
    let (sandbox, _) = sandbox();
    for pack in ["mine.sok", "new.xsb"] {
        sandbox.run(&format!("solve {pack} -o run --html")).code(0);
        for command in ["report run -o a.html", "report run -o a.md", "rank run -o a.json"] {
            sandbox.run(command).code(0).stderr("");
        }
    }
    for _ in 0..2 {
        sandbox.run("solve mine.sok -o run").code(0);
        sandbox.run("report run -o a.jsonl").code(0).stderr("");
        sandbox.run("report run -o a.sok").code(0).stderr("");
    }
    assert!(hidden(&sandbox).is_empty());
}

#[test]
fn an_extension_of_another_kind_is_refused() {
    let (sandbox, _) = sandbox();
    sandbox.run("solve new.xsb -o run").code(0);
    for (command, formats) in [
        ("report run -o a.png", "html, markdown, jsonl, sok"),
        ("report run -o a.json", "html, markdown, jsonl, sok"),
        ("report run -o a.csv", "html, markdown, jsonl, sok"),
        ("compare run run -o a.csv", "table, markdown, json, junit, html"),
        ("rank run -o a.xlsx", "table, markdown, csv, grid, json, html"),
        ("verify mine.sok -o a.json", ".csv"),
    ] {
        sandbox.run(command).code(2).stderr(contains(formats));
        assert!(!sandbox.path(command.rsplit(' ').next().unwrap()).exists());
    }
    sandbox.run("report run -o a.json -f jsonl").code(0);
}

#[cfg(unix)]
#[test]
fn the_mode_and_the_links_of_a_file_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    for writer in WRITERS {
        let (sandbox, mine) = sandbox();
        let path = |name| sandbox.path(name);
        let mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
        let set_mode = |mode| fs::set_permissions(path("real"), fs::Permissions::from_mode(mode));
        let write = |name: &str| sandbox.run(&format!("{writer} -o {name}"));
        sandbox.write("real", &mine).run("solve new.xsb -o run").code(0);
        symlink("real", path("link")).and(symlink("later", path("dangling"))).unwrap();

        set_mode(0o444).unwrap();
        write("link").code(2).stderr(contains("read-only"));
        assert_eq!(sandbox.read("real"), mine);
        set_mode(0o600).unwrap();
        write("link").code(0);
        write("dangling").code(0);
        assert!(path("link").is_symlink() && path("dangling").is_symlink(), "{writer}");
        assert_eq!([mode("real"), mode(".real.replaced-1")], [0o600; 2]);
        assert_eq!(sandbox.read("real"), sandbox.read("later"));

        fs::hard_link(sandbox.write("real", "").path("real"), path("twin")).unwrap();
        write("real").code(0);
        assert_eq!((sandbox.read("twin"), hidden(&sandbox).len()), (sandbox.read("later"), 1));
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_file_is_replaced_only_once_the_new_one_is_on_the_disk() {
    let (sandbox, _) = sandbox();
    // A disk on which no sync succeeds. Rust itself needs this compiler, to link with.
    sandbox.write("disk.c", "int fsync(int file) { return -1; }");
    let mut compiler = std::process::Command::new("cc");
    compiler.args(["-shared", "-o", "disk.so", "disk.c"]).current_dir(sandbox.path(""));
    assert!(compiler.status().unwrap().success());
    sandbox.write("out", "").run("solve new.xsb -o run").code(0);
    for writer in WRITERS {
        let mut command = sandbox.command(&format!("{writer} -o out"));
        command.env("LD_PRELOAD", sandbox.path("disk.so")).assert().code(2);
        assert_eq!((sandbox.read("out"), hidden(&sandbox)), (String::new(), vec![]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_collection_that_outgrows_the_memory_is_refused() {
    let (sandbox, mine) = sandbox();
    // Distinct levels with a long note each, 48 MB in all.
    let note = "x".repeat(48_000);
    let levels = (1..=1000).map(|moves| format!("{}Note: {note}\n\n", corridor(moves)));
    sandbox.write("big.xsb", levels.collect::<String>());
    let refused = sandbox.run_under("ulimit -d 45000", "collect mine.sok big.xsb -o mine.sok");
    refused.code(2).stderr(contains("no memory for a collection beyond big.xsb level"));
    assert_eq!(sandbox.read("mine.sok"), mine);
}
