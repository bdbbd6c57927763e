//! How boards are spelt, and what is not a board.

use sokobatch::format::{ReadError, parse, write_judge, write_sok};

use crate::{ROOM, TINY, invalid, level, only, reads_as};

#[test]
fn every_spelling_gives_the_same_board() {
    for spelling in [
        "--####\n###--#\n#+$*_#\n#____#\n######",
        "  ####\n###  #\n#PbB #\n#    #\n######",
        "2-4#|3#2-#|#+$*-#|#4-#|6#|",
        "2-4#|3#2-#|\n#+$*-#|#2(2(-))#\n6#",
        ">   ####\n> ###  #\n> #+$* #\n> #    #\n> ######\n>",
        "> >   ####\n>> ###  #\n> #+$* #\n#    #\n######",
        ">  ####\n>###  #\n>#+$* #\n>#    #\n>######",
        "\t  ####\n\t###  #\n\t#+$* #\n\t#    #\n\t######",
    ] {
        reads_as(spelling, &[ROOM]);
    }
}

#[test]
fn a_group_can_repeat_whole_rows() {
    reads_as("5#|#@$.#|2(#3-#|)5#", &["#####\n#@$.#\n#   #\n#   #\n#####"]);
    invalid("3(#@#|)", "line 1: there are 3 players");
}

#[test]
fn a_row_need_not_hold_a_wall() {
    let board = " ***\n#####\n#@$.#\n#####\n* *";
    reads_as(board, &[board]);
    reads_as(" BBB\n#####\n#pb.#\n#####\nB B", &[board]);
}

#[test]
fn a_row_of_floor_is_a_note_at_the_edge() {
    reads_as(format!("-----\n{TINY}_\n###\n-----"), &[&format!("{TINY}\n###")]);
}

#[test]
fn a_stray_character_makes_one_invalid_level() {
    for (row, complaint) in [
        ("# x  #", "'x' in column 3"),
        ("Z    #", "'Z' in column 1"),
        ("#    Z", "'Z' in column 6"),
        ("X    X", "'X' in column 1"),
        (";    #", "';' in column 1"),
        ("# oops #", "'o' in column 3"),
        ("# ő  #", "'ő' in column 3"),
        ("#    #x", "'x' in column 7"),
        ("#\0   #", "'\\0' in column 2"),
        ("#\t#", "the tab in column 2"),
        ("\t#   #", "the tab in column 1"),
        ("# (  #", "the brackets"),
    ] {
        invalid(ROOM.replace("#    #", row), &format!("line 4: {complaint}"));
    }
    invalid("##x##\n#@$.#\n#####", "line 1: 'x'");
    invalid("#####\n#@$.#\n###oo", "line 3: 'o'");
    invalid("#######\n#@$no.#\n#######", "line 2: 'n'");
    invalid("######\n#pxb.#\n######", "line 2: 'x'");
    invalid("######\n#Pxy #\n# b  #\n######", "line 2: 'x'");
    invalid("5#|#@x$.#|5#", "line 1: 'x'");
}

#[test]
fn an_unplayable_level_keeps_its_number_and_names_its_line() {
    let entries = parse(format!("{TINY}\n#####\n#@$.\n#####\n\n{ROOM}")).unwrap();
    let places: Vec<_> = entries.iter().map(|entry| (entry.number, entry.line)).collect();
    assert_eq!(places, [(1, 1), (2, 5), (3, 9)]);
    assert_eq!(entries[1].level.as_ref().unwrap_err().line(), 6);
    assert_eq!(entries[2].level, Ok(level(ROOM)));

    invalid("\n####\n#$.#\n####", "line 2: there is no player");
    invalid("####\n#@+#\n####", "line 2: there are 2 players");
    invalid("####\n#@$#\n####", "line 1: 1 box but 0 goals");
}

#[test]
fn banners_and_drawings_are_notes() {
    for note in [
        "#################\n# Bob's puzzles #\n#################",
        "##################\n# me@example.org #\n# * Set B, $5 *  #\n##################",
        "########\n# 2024 #\n########",
        "#########\n#*******#\n# Hello #\n#########",
        "*****\n*   *\n*****",
        "# # ###\n###  #\n# # ###",
        "| # | Name |\n|---|---|\n| 1 | a@b |",
        "; #####\n; #@$.#\n; #####",
    ] {
        reads_as(format!("{note}\n\n{TINY}\n{note}\n"), &[TINY]);
    }
}

#[test]
fn a_digit_among_plain_rows_gets_a_warning() {
    let entry = only("######\n#@$.3#\n######");
    assert!(entry.level.is_ok() && entry.warning.unwrap().starts_with("line 2: only this row"));
    assert_eq!(only("5#|#@$.#|5#").warning, None);
}

#[test]
fn what_is_left_of_a_board_is_mentioned() {
    let entry = only(format!("{TINY}\n#####\n#@$.#"));
    assert!(entry.warning.unwrap().starts_with("line 5: this looks like part of a board"));
    assert!(matches!(parse(TINY.replace('\n', "\n\n")), Err(ReadError::Damaged { line: 3, .. })));
    assert!(matches!(parse("A row:\n#@$.#\n"), Err(ReadError::NoLevel)));
}

#[test]
fn a_goal_outside_the_walls_survives_writing() {
    for board in ["####\n#@$#\n####\n.", " $\n####\n#@.#\n####"].map(level) {
        for text in [write_sok(&board, "", &[], None), write_judge(&board)] {
            assert_eq!(only(text).level.unwrap().fingerprint(), board.fingerprint());
        }
    }
}
