//! Judge inputs.

use sokobatch::format::{Format, write_judge};

use crate::{ROOM, TINY, invalid, level, only, reads_as};

#[test]
fn the_header_is_the_first_line_that_is_not_blank() {
    let entry = only(format!("\n \n  5\t 6 \n\n{ROOM}\n\n"));
    assert_eq!((entry.format, entry.line, entry.level), (Format::Judge, 3, Ok(level(ROOM))));
    assert_eq!(only(format!("5\n{ROOM}")).format, Format::Xsb);
    assert_eq!(only(format!("5 6 7\n{ROOM}")).format, Format::Xsb);
}

#[test]
fn what_an_editor_trimmed_is_padded() {
    reads_as(format!("5 9\n{ROOM}"), &[ROOM]);
    reads_as(format!("5 5\n\n{TINY}\n"), &[TINY]);
    reads_as(write_judge(&level(ROOM)), &[ROOM]);
}

#[test]
fn a_wrong_number_of_rows_names_the_line() {
    invalid(format!("4 5\n{TINY}"), "line 4: the header gives a height of 4, but the rows end");
    invalid("3 5\n#####\n#@$.#\n\n", "line 3: the header gives a height of 3, but the rows end");
    invalid("3 5\n", "line 1: the header gives a height of 3");
    invalid(format!("3 5\n{TINY}#####"), "line 5: the header gives a height of 3, so this is");
    invalid(format!("3 5\n{TINY}\n3 5\n{TINY}"), "line 6: the header gives a height of 3, so");
}

#[test]
fn a_wrong_width_names_the_line() {
    invalid("3 5\n#####\n#@$. #\n#####", "line 3: the row is 6 wide");
    invalid("4 6\n######\n#@$. #\n# #\n######", "line 4: the row is 3 wide");
    invalid("4 6\n## ###\n#@$. #\n#  ###\n####", "line 2: the wall has a gap");
}

#[test]
fn swapped_sides_get_a_hint() {
    let message = only(format!("5 3\n{TINY}")).level.unwrap_err().to_string();
    assert!(message.ends_with("(the height comes first, then the width)"), "{message}");
}

#[test]
fn a_stray_character_is_named() {
    invalid("3 5\n#####\n#@é.#\n#####", "line 3: 'é' in column 3");
    invalid("3 5\n#####\n#@\t#\n#####", "line 3: the tab in column 3");
}
