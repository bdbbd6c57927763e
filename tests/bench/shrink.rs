//! `sokobatch shrink`, on programs with planted bugs.

use sokobatch::{Level, format::parse};

use crate::*;

/// Runs a script on `levels.sok`, and gives what is printed and its one level.
fn shrunk(sandbox: &Sandbox, script: &str, options: &str) -> (String, Level) {
    sandbox.write("script.sh", script);
    let done = sandbox
        .shell(&format!("sokobatch shrink levels.sok --input judge -c 'sh script.sh' {options}"))
        .assert();
    let text = String::from_utf8(done.code(1).get_output().stdout.clone()).unwrap();
    let level = parse(&text).unwrap().remove(0).level.unwrap();
    (text, level)
}

#[test]
fn each_planted_bug_ends_on_a_tiny_board() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --size 9x9 --boxes 3 --count 100 -o levels.sok").code(0);
    for (script, failure, boxes, cells) in [
        // Two boxes side by side are taken for dead.
        (
            "grep -qF '$$' level.in && echo NINCS || sokobatch judge",
            "wrong answer: it says NINCS",
            2,
            42,
        ),
        (
            "sokobatch solve level.in --objective pushes-moves -q -o r; cat r/answers/level.out",
            "legal but too long",
            2,
            56,
        ),
        ("grep -q + level.in && kill -SEGV $$; sokobatch judge", "crash: ended by SIGSEGV", 1, 36),
    ] {
        let (text, level) = shrunk(&sandbox, script, "-j2");
        assert!(text.contains(&format!("Failure: {failure}")), "{text}");
        assert!(level.boxes() <= boxes && level.tiles().len() <= cells, "{text}");
        sandbox.write("small.sok", &text).run("verify small.sok --prove").code(0);
    }
}

#[test]
fn it_keeps_to_one_way_of_failing_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("levels.sok", STATEMENT);
    let script = "[ $(tr -cd '$*' < level.in | wc -c) = 2 ] && exit 7; exit 8";
    let (text, level) = shrunk(&sandbox, script, "-j1");
    assert!(
        text.contains("exit status 7") && level.boxes() == 2 && level.tiles().len() < 42,
        "{text}"
    );
    assert_eq!(shrunk(&sandbox, script, "-j3").0, text);
    sandbox.shell("sokobatch shrink levels.sok -c false -o small.in").assert().code(1);
    assert!(sandbox.read("small.in").starts_with(char::is_numeric));
}

#[test]
fn a_right_program_leaves_no_file_and_a_limit_is_no_failure() {
    let sandbox = sandbox();
    let shrink = |options: &str| {
        sandbox.shell(&format!("sokobatch shrink a.xsb -o small.sok {options}")).assert()
    };
    shrink("--contest -c 'sokobatch judge'").code(0).stderr(contains("right on 3 of 3 levels"));
    shrink("--levels 1 -c 'sleep 60' -t 10ms").code(1).stderr(contains("undecided: a.xsb level 1"));
    assert!(!sandbox.path("small.sok").exists());
}
