//! How a level gets to a program, and what becomes of its answer.

use crate::*;

#[test]
fn our_judge_is_proven_right() {
    let sandbox = sandbox();
    bench(&sandbox, &format!("{OURS} judge"), "--input judge --prove -o run").code(0);
    let wanted = ["optimal 1 1", "optimal 20 20", "unsolvable  "];
    assert_eq!(columns(&sandbox, "run", "status moves lower_bound"), wanted);
    for row in sandbox.rows("run/report.csv") {
        assert!(["time_ms", "cpu_ms"].iter().all(|it| row[*it].parse::<f64>().is_ok()));
        assert!(row["memory_kib"].parse::<u64>().unwrap() > 500);
    }
    sandbox.run("verify a.xsb --run run --prove").code(0).stderr(contains("3 right"));
}

#[test]
fn without_a_proof_nothing_is_optimal() {
    let sandbox = sandbox();
    bench(&sandbox, &format!("{OURS} show {{level}}"), "--levels 1-2 -o run").code(0);
    assert_eq!(columns(&sandbox, "run", "status moves lower_bound"), ["solved 1 ", "solved 20 "]);
    let command = format!("{OURS} show - --objective pushes-moves");
    let too_long = bench(&sandbox, &command, "--levels 2 --prove -o run").code(1);
    too_long.stderr(contains("Status     1 too long\n"));
    let message = "legal but too long: 22 moves and 4 pushes, but the best has 20 moves";
    let row = columns(&sandbox, "run", "status moves lower_bound message").remove(0);
    assert!(row.starts_with(&format!("solved 22 20 {message}")), "{row}");
    bench(&sandbox, &command, "--levels 2 --prove --objective pushes -o run").code(0);
    assert_eq!(columns(&sandbox, "run", "status lower_bound"), ["optimal 4"]);
}

#[test]
fn nincs_counts_only_where_we_prove_it() {
    let sandbox = sandbox();
    bench(&sandbox, "echo NINCS", "-o run").code(1).stderr(contains("it says NINCS, but 1 move"));
    assert_eq!(columns(&sandbox, "run", "status"), ["error", "error", "unsolvable"]);
    assert_eq!(files(&sandbox, "run/answers"), ["a.xsb/3.out"]);
    sandbox.write("a.xsb", hard_level());
    let row = on_first(&sandbox, "echo NINCS", "--prove-time 1ns");
    assert!(row.starts_with("timeout unconfirmed"), "{row}");
}

#[test]
fn answers_come_from_files_too() {
    let sandbox = sandbox();
    let copy = "sh -c 'cat $0 > $1; printf \"\\nSolution\\n1R\\n\" >> $1; echo L' {level} {answer}";
    bench(&sandbox, copy, "--levels 1 -o run").code(0);
    assert_eq!(on_first(&sandbox, "mkdir a; echo R > a/b", "--answer-file a/b"), "solved ");
    for script in ["true", "mkfifo b", "ln -s /dev/zero b"] {
        let row = on_first(&sandbox, &format!("{script}; echo R"), "--answer-file b");
        assert_eq!(row, "error empty reply: it has written no file b; its output ends: R");
    }
}

#[test]
fn each_level_has_a_fresh_folder_that_goes_afterwards() {
    let sandbox = sandbox();
    sandbox.write("script.sh", "pwd >> $1/folders; ls >> $1/listed; cat >> $1/read; touch left");
    bench(&sandbox, "sh script.sh {here}", "-j1 -o run").code(1);
    assert_eq!(sandbox.read("listed"), "level.xsb\n".repeat(3));
    assert_eq!(sandbox.read("read"), [ONE_PUSH, DETOUR, CORNERED].concat());
    assert!(sandbox.read("folders").lines().all(|folder| !std::path::Path::new(folder).exists()));
}

#[test]
fn no_name_and_no_title_becomes_an_argument() {
    let sandbox = Sandbox::new();
    sandbox
        .write("levels/$(touch pwned) {level} -x.xsb", format!("; `touch pwned`; rm\n{ONE_PUSH}"));
    sandbox.write(
        "script.sh",
        "printf '%s\\n' \"$@\" > \"$1/words\"; cat \"$2\" > \"$1/level\"; echo R",
    );
    let command = "sh script.sh {here} {level} '$HOME; *' \"a b\"";
    sandbox.command("bench levels -o run").args(["-c", command]).assert().code(0);
    let words = sandbox.read("words");
    let words: Vec<_> = words.lines().collect();
    assert!(words[1..] == ["level.xsb", "$HOME; *", "a b"], "{words:?}");
    assert_eq!(sandbox.read("level"), ONE_PUSH);
}

#[test]
fn a_faulty_command_is_refused_before_any_level() {
    let sandbox = sandbox();
    for (command, options, complaint) in [
        ("", "", "is empty"),
        ("echo 'a", "", "not closed"),
        ("cat < {level}", "", "without a shell"),
        ("./absent", "", "no program ./absent"),
        ("true", "--answer-file ../a", "not within the folder"),
    ] {
        bench(&sandbox, command, &format!("-o run {options}")).code(2).stderr(contains(complaint));
        assert!(!sandbox.path("run").exists());
    }
}
