//! Which old row is which new row.

use super::*;

#[track_caller]
fn check(old: &str, new: &str, expected: &[&str], status: i32) -> Value {
    let sandbox = reports("file,level,fingerprint,status,moves", old, new);
    let comparison = json(&sandbox, "old.csv new.csv", status);
    assert_eq!(classes(&comparison), expected);
    comparison
}

#[test]
fn a_level_added_at_the_top_moves_the_others() {
    let old = "p,1,A,optimal,5 p,2,B,optimal,7";
    let moved = "p,2,A,optimal,5 p,3,B,optimal,7";
    for first in ["p,1,C,optimal,9", "p,1,,invalid,"] {
        check(old, &format!("{first} {moved}"), &["added", "moved", "moved"], 0);
    }
}

#[test]
fn a_level_in_a_renamed_file_is_still_compared() {
    let comparison = check("p,1,A,solved,5", "q,8,A,solved,7", &["longer"], 1);
    let change = &comparison["changes"][0];
    assert_eq!((&change["old"]["file"], &change["new"]["level"]), (&"p".into(), &8.into()));
    assert_eq!(change["moved"], true);
}

#[test]
fn twin_boards_pair_one_to_one_and_within_their_file_first() {
    let old = "p,1,A,solved,5 q,1,A,solved,7";
    check(old, "q,2,A,solved,7 r,1,A,solved,5", &["moved", "moved"], 0);
    check(old, "q,1,A,solved,7", &["missing"], 1);
}

#[test]
fn a_changed_board_is_not_compared() {
    for new in ["p,1,B,optimal,9", "p,1,B,timeout,", "p,1,B,unsolvable,"] {
        check("p,1,A,optimal,5", new, &["board_changed"], 0);
    }
}

#[test]
fn a_file_that_breaks_fails_and_one_that_is_mended_passes() {
    check("p,1,A,optimal,5", "p,,,invalid,", &["missing", "added"], 1);
    check("p,,,invalid,", "p,1,A,optimal,5", &["added", "other_status"], 0);
    check("p,1,A,optimal,5", "p,1,,invalid,", &["lost"], 1);
}

#[test]
fn a_report_without_fingerprints_may_name_files_from_another_folder() {
    let ours = "a/p,1,A,solved,5 b/p,1,B,solved,7";
    check(r"./x/a/p,1,,solved,5 C:\x\b\p,1,,solved,7", ours, &[], 0);
    check("p,1,,solved,5", "a/p,1,A,solved,5", &[], 0);
    let ambiguous = check("p,1,,solved,5", ours, &["missing", "added", "added"], 1);
    assert!(ambiguous["warnings"][0].as_str().unwrap().starts_with("The runs share no level"));
}

#[test]
fn a_repeated_row_is_flagged() {
    let rows = "p,1,,solved,5 p,1,,timeout,";
    let warnings = check(rows, rows, &[], 0)["warnings"].to_string();
    assert!(warnings.contains("OLD lists p level 1 more than once"), "{warnings}");
}
