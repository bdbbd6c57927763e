//! Titles, comments and stored solutions.

use sokobatch::{
    format::{parse, parse_lurd, write_sok},
    replay,
};

use crate::{ROOM, TINY, level, only, reads_as, titles};

#[test]
fn the_gap_between_two_boards_gives_their_titles() {
    for (gap, first, second) in [
        ("\n", "", ""),
        ("Next\n", "", "Next"),
        ("A note\n\n;; Next \n\n", "", "Next"),
        ("A note\nin two lines\n\n", "", ""),
        ("Author: Ann\n\n", "", ""),
        ("\nBest score: 12\n", "", ""),
        ("\nLevel 2: The cave\n", "", "Level 2: The cave"),
        ("TITLE : One\ntitle: Again\n\nNext\n", "One", "Next"),
        ("\nNext\n:: a comment\n-----\n", "", "Next"),
        ("\n#2\n", "", "#2"),
        ("\n## Part 2 ##\n", "", "## Part 2 ##"),
        ("## Part 2 ##\n\n", "", "## Part 2 ##"),
        ("\nB\n", "", "B"),
        ("B\n", "", "B"),
        ("\nDull\n", "", "Dull"),
        ("\nNo solution\n", "", "No solution"),
        ("Solution\nR\n\n", "", ""),
        ("Solution\nR\n\n2\n", "", "2"),
        ("Comment:\nTitle: Not this\nComment-End:\n", "", ""),
    ] {
        let pack = format!("{TINY}{gap}{ROOM}");
        assert_eq!(titles(&pack), [first, second], "{gap}");
        reads_as(pack, &[TINY, ROOM]);
    }
}

#[test]
fn a_title_after_the_board_wins() {
    assert_eq!(titles(format!("Before\n{TINY}Title: After")), ["After"]);
    assert_eq!(titles(format!("Before\n{TINY}Title:")), ["Before"]);
    assert_eq!(titles(format!("Title: The whole pack\n\n{TINY}")), [""]);
}

#[test]
fn only_a_closed_comment_hides_boards() {
    reads_as(format!("{TINY}comment:\n{ROOM}\nCOMMENT_END:\n{TINY}"), &[TINY, TINY]);
    reads_as(format!("{TINY}Comment:\n{ROOM}"), &[TINY, ROOM]);
    reads_as(format!("{TINY}Comment:\n{ROOM}Comment:\n{TINY}Comment-End:"), &[TINY, ROOM]);
    reads_as(format!("{TINY}Comment:\n{ROOM}Comment: Hm\nComment-End:"), &[TINY, ROOM]);
    reads_as(format!("{TINY}Comment: Short\n{ROOM}Comment-End:"), &[TINY, ROOM]);
}

#[test]
fn solutions_follow_their_board() {
    let cases: [(&str, &[&str]); 12] = [
        ("Solution\nrRU\n2(l\nd\n)1\n2\nu", &["rRU2(ld)12u"]),
        ("My best solution (3/1):\n\nlUd", &["lUd"]),
        ("Solution/Moves\nSolver: Ann\nud\n\nSolution/Pushes\nLR", &["ud", "LR"]),
        ("Solution: ud\nlr", &["udlr"]),
        ("Solution\nud\nAuthor: Ann\nDull", &["ud"]),
        ("\nr", &["r"]),
        ("\nuuddllrr", &["uuddllrr"]),
        ("Dull", &[]),
        ("Solution\n[rrd]UU\nllrrllrr", &[]),
        ("Snapshot\nuuddllrr", &[]),
        ("Solution: unknown", &[]),
        ("Comment:\nSolution\nR\nComment-End:", &[]),
    ];
    for (notes, wanted) in cases {
        let entries = parse(format!("{TINY}{notes}\n\n{ROOM}")).unwrap();
        let found: Vec<_> = entries[0].solutions.iter().map(|solution| &solution.text).collect();
        assert_eq!(found, wanted, "{notes}");
        assert!(entries[1].solutions.is_empty());
    }
}

#[test]
fn moves_have_any_case_and_run_lengths() {
    assert_eq!(parse_lurd("2(U 2r)\n*d").unwrap(), parse_lurd("urrurrd").unwrap());
    assert!(parse_lurd("urx").unwrap_err().to_string().starts_with("'x' is not a move"));
}

#[test]
fn what_is_written_reads_back() {
    let tiny = level(TINY);
    let solution = replay(&tiny, parse_lurd("R50(lr)").unwrap()).unwrap();
    for title in ["", "; x", "Comment:", "#@$.#", "Solution: R", "Title: ő", "> a"] {
        let entry = only(write_sok(&tiny, title, &[("Author", "Ann")], Some(&solution)));
        assert_eq!((&*entry.title, entry.level.as_ref()), (title, Ok(&tiny)));
        assert_eq!(entry.solutions.len(), 1);
        assert_eq!(entry.solutions[0].text, solution.to_lurd());
    }
    reads_as(write_sok(&tiny, &format!("x\n\n{ROOM}"), &[], None), &[TINY]);
}
