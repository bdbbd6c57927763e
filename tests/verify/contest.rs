//! The contest's limits and format, and the checkers of contest systems.

use predicates::str::{contains, starts_with};

use crate::common::{STATEMENT, Sandbox};

const BEST: &str = "12\nLLJJFJJLBLBF\n";
const LONG: &str = "14\nLJJBLLJFFLJJFB\n";

fn test_of(output: &str, jury: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("in", STATEMENT)
        .write("out", output)
        .write("ans", jury)
        .write("feedback/.keep", "");
    sandbox
}

#[test]
fn both_systems_get_their_codes_and_feedback() {
    for (output, jury, testlib, kattis, words) in [
        (BEST, BEST, 0, 42, "ok 12 moves"),
        (BEST, "", 0, 42, "ok 12 moves"),
        ("ddrRUrrdLdlU", BEST, 0, 42, "ok 12 moves"),
        (LONG, BEST, 1, 43, "wrong answer 14 moves"),
        (LONG, "", 1, 43, "wrong answer 14 moves"),
        ("NINCS\n", BEST, 1, 43, "wrong answer NINCS, but 12 moves"),
        ("1\nF\n", BEST, 1, 43, "wrong answer step 1"),
        ("twelve", BEST, 2, 43, "wrong output format line 1"),
        ("", BEST, 2, 43, "wrong output format the answer is empty"),
        (BEST, LONG, 3, 3, "FAIL the jury's answer is legal but too long"),
        (BEST, "NINCS", 3, 3, "FAIL the jury's answer is wrong"),
    ] {
        let sandbox = test_of(output, jury);
        sandbox.run("verify --checker testlib in out ans").code(testlib).stderr(starts_with(words));
        let mut command =
            sandbox.command("verify --checker kattis in ans feedback/ case_sensitive");
        command.write_stdin(output).assert().code(kattis);
        let file =
            if kattis == 3 { "feedback/judgeerror.txt" } else { "feedback/judgemessage.txt" };
        assert!(sandbox.read(file).starts_with(words), "{}", sandbox.read(file));
    }
}

#[test]
fn beyond_our_solver_the_jury_decides() {
    for (output, jury, code) in [(LONG, LONG, 0), (LONG, BEST, 1), (BEST, LONG, 3), (LONG, "", 3)] {
        test_of(output, jury).run("verify --checker testlib --node-limit 1 in out ans").code(code);
    }
}

#[test]
fn testlib_gets_its_report_and_never_a_usage_error_as_a_verdict() {
    let sandbox = test_of(LONG, BEST);
    sandbox.run("verify --checker testlib --testset tests in out ans report").code(1);
    assert!(sandbox.read("report").starts_with("14 moves"));
    sandbox.run("verify --checker=testlib in out ans report -appes").code(1);
    assert!(sandbox.read("report").contains(r#"<result outcome = "wrong-answer">14 moves"#));
    for arguments in
        ["in out", "in out absent", "absent out ans", "in out ans --what", "in out ans a/b"]
    {
        sandbox.run(&format!("verify --checker testlib {arguments}")).code(3);
    }
}

#[test]
fn the_contest_wants_its_exact_format() {
    for (answer, is_exact) in [
        (BEST, true),
        ("12\r\nLLJJFJJLBLBF", true),
        ("12\nlljjfjjlblbf\n", false),
        ("12\nLLJJFJ JLBLBF\n", false),
        ("012\nLLJJFJJLBLBF\n", false),
        ("12\n\nLLJJFJJLBLBF\n", false),
        ("\u{feff}12\nLLJJFJJLBLBF\n", false),
        ("ddrRUrrdLdlU\n", false),
    ] {
        let sandbox = test_of(answer, BEST);
        sandbox.run("verify in out").code(0);
        sandbox.run("verify in out --contest").code(i32::from(!is_exact));
        sandbox
            .run("verify --checker testlib --contest in out ans")
            .code(if is_exact || answer.starts_with('\u{feff}') { 0 } else { 2 });
    }
}

#[test]
fn the_contest_has_limits_on_its_inputs() {
    let sandbox = test_of(BEST, "");
    sandbox.run("verify in --contest").code(0).stderr(contains("1 valid"));
    let wall = "#".repeat(16);
    for (input, complaint) in [
        (format!("3 16\n{wall}\n#@$.{}\n{wall}\n", &wall[4..]), "3×16"),
        ("3 9\n#########\n#@$.***##\n#########\n".into(), "4 boxes"),
        ("#####\n#@$.#\n#####\n".into(), "HEIGHT WIDTH"),
    ] {
        sandbox.write("in", input).run("verify in --contest").code(1).stdout(contains(complaint));
        sandbox
            .run("verify --checker testlib --contest in out ans")
            .code(3)
            .stderr(contains(complaint));
    }
}

#[test]
fn kattis_passes_over_the_flags_of_other_validators() {
    let sandbox = test_of("", BEST);
    for (flags, code) in [
        ("float_tolerance -1e-6", 42),
        ("--strict -x 3 --help -V --out a -t", 42),
        ("--mode=a --contest -z", 43),
    ] {
        let mut command =
            sandbox.command(&format!("verify --checker kattis in ans feedback {flags}"));
        command.write_stdin(BEST.to_lowercase()).assert().code(code);
    }
}
