//! Each class of difference, with its exit status.

use super::*;

const HEADER: &str = "file,level,fingerprint,objective,status,moves,pushes,lower_bound";

/// Compares one level, given as `objective,status,moves,pushes,lower_bound` in each run.
#[track_caller]
fn check(old: &str, new: &str, class: &[&str], status: i32) -> Value {
    let sandbox = reports(HEADER, &format!("p,1,A,{old}"), &format!("p,1,A,{new}"));
    let comparison = json(&sandbox, "old.csv new.csv", status);
    assert_eq!(classes(&comparison), class, "{old} against {new}");
    assert_eq!(comparison["passed"], status == 0);
    comparison
}

#[test]
fn contradictions_fail_in_either_direction() {
    for (one, other, reason) in [
        ("moves,optimal,12,3,12", "moves,optimal,14,3,14", "two proven optima differ: 12 moves"),
        ("moves,solved,12,3,", "moves,optimal,14,3,14", "beats the optimum of 14"),
        ("moves,solved,12,3,", "moves,timeout,,,13", "beats the lower bound of 13"),
        ("moves,solved,12,3,", "moves,solved,20,3,13", "beats the lower bound of 13"),
        ("moves,solved,12,3,", "moves,unsolvable,,,", "calls unsolvable"),
        ("moves-pushes,optimal,12,3,12", "moves-pushes,optimal,12,5,12", "differ: 3 pushes"),
        ("moves,optimal,20,3,20", "pushes,optimal,22,4,4", "3 pushes in"),
    ] {
        for (old, new) in [(one, other), (other, one)] {
            let comparison = check(old, new, &["contradiction"], 1);
            let said = comparison["changes"][0]["reason"].as_str().unwrap();
            assert!(said.contains(reason), "{said}");
        }
    }
    check("moves,solved,12,3,", "moves,solved,12,3,13", &["contradiction"], 1);
}

#[test]
fn a_lost_level_fails_and_a_gained_one_passes() {
    for answered in ["moves,optimal,12,3,12", "moves,solved,12,3,", "moves,unsolvable,,,"] {
        for status in ["timeout", "node_limit", "memory_limit", "invalid", "error"] {
            let unanswered = format!("moves,{status},,,");
            check(answered, &unanswered, &["lost"], 1);
            check(&unanswered, answered, &["gained"], 0);
        }
    }
}

#[test]
fn a_longer_solution_fails_and_a_shorter_one_passes() {
    for (short, long) in [
        ("moves,solved,12,5,", "moves,solved,14,3,"),
        ("moves,optimal,12,3,12", "moves,solved,14,3,12"),
        ("pushes,solved,22,4,", "pushes,solved,20,6,"),
        ("pushes-moves,solved,22,4,", "pushes-moves,solved,24,4,"),
    ] {
        assert_eq!(check(short, long, &["longer"], 1)["counts"]["longer"], 1);
        check(long, short, &["shorter"], 0);
    }
}

#[test]
fn a_lost_proof_fails_and_a_new_one_passes() {
    check("moves,optimal,12,3,12", "moves,solved,12,3,10", &["lost_proof"], 1);
    check("moves,solved,12,3,10", "moves,optimal,12,3,12", &["proven"], 0);
}

#[test]
fn another_solution_of_the_same_length_is_no_change() {
    check("moves,optimal,12,3,12", "moves,optimal,12,5,12", &[], 0);
    check("pushes,optimal,22,4,4", "pushes,optimal,30,4,4", &[], 0);
}

#[test]
fn giving_up_otherwise_passes_but_a_new_error_fails() {
    check("moves,timeout,,,9", "moves,memory_limit,,,7", &["other_status"], 0);
    check("moves,timeout,,,9", "moves,error,,,", &["new_error"], 1);
    check("moves,error,,,", "moves,error,,,", &[], 0);
}

#[test]
fn different_objectives_are_flagged_and_their_lengths_not_compared() {
    for new in ["pushes,optimal,22,4,4", "pushes,solved,22,4,"] {
        let comparison = check("moves,optimal,20,6,20", new, &[], 0);
        let warning = comparison["warnings"][0].as_str().unwrap();
        assert!(warning.contains("objective: moves in OLD, pushes in NEW"), "{warning}");
    }
}

#[test]
fn a_missing_level_fails_and_a_new_one_passes() {
    let first = "p,1,A,moves,optimal,1,1,1";
    let sandbox = reports(HEADER, &format!("{first} p,2,B,moves,timeout,,,"), first);
    assert_eq!(classes(&json(&sandbox, "old.csv new.csv", 1)), ["missing"]);
    assert_eq!(classes(&json(&sandbox, "new.csv old.csv", 0)), ["added"]);
}

#[test]
fn the_worst_comes_first() {
    let sandbox = reports(
        "file,level,status,moves",
        "p,1,timeout, p,2,optimal,5 p,3,optimal,5 p,4,solved,5 p,5,solved,5 p,6,optimal,5",
        "p,1,solved,5 p,3,solved,5 p,4,solved,7 p,5,timeout, p,6,optimal,7 p,7,solved,5",
    );
    let order = ["contradiction", "lost", "longer", "lost_proof", "missing", "gained", "added"];
    assert_eq!(classes(&json(&sandbox, "old.csv new.csv", 1)), order);
}
