use predicates::str::{contains, is_match};

use crate::common::*;

fn judge(arguments: &str, input: &str) -> assert_cmd::assert::Assert {
    Sandbox::new().command(arguments).write_stdin(input).assert()
}

#[test]
fn the_statements_board_takes_twelve_steps() {
    for command in ["judge", ""] {
        let twelve = is_match(r"\A12\n[FLBJ]{12}\n\z").unwrap();
        judge(command, STATEMENT).code(0).stdout(twelve).stderr("");
    }
}

#[test]
fn the_letters_are_hungarian() {
    judge("judge", "5 3\n###\n#@#\n#$#\n#.#\n###\n").stdout("1\nL\n");
    judge("judge", "3 6\n######\n#.$ @#\n######\n").stdout("2\nBB\n");
}

#[test]
fn steps_count_and_pushes_do_not() {
    judge("judge", &format!("6 7\n{DETOUR}")).stdout(is_match(r"\A20\n").unwrap());
}

#[test]
fn no_solution_is_an_answer() {
    judge("judge", &format!("4 5\n{CORNERED}")).code(0).stdout("NINCS\n").stderr("");
}

#[test]
fn a_solved_board_takes_no_steps() {
    judge("judge", "3 4\n####\n#@*#\n####\n").code(0).stdout("0\n\n");
}

#[test]
fn bad_input_gets_an_error_and_no_answer() {
    let said = contains("error: standard input: line 1: there is no player");
    judge("judge", &format!("3 5\n{NO_PLAYER}")).code(2).stdout("").stderr(said);
    judge("", "").code(2).stdout("").stderr(contains("no level"));
    judge("judge", &pack(&[ONE_PUSH, DETOUR])).code(2).stdout("").stderr(contains("second level"));
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::new();
    let input = std::fs::File::open(sandbox.write("a.in", STATEMENT).path("a.in")).unwrap();
    let output = sandbox.process("judge").stdin(input).stdout(closed_pipe()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(141), vec![]));
}
