//! Input at and over the stated limits.

use std::io::{self, Read};

use sokobatch::format::{Reader, parse, parse_lurd};

use crate::{TINY, collection, element, invalid, only, reads_as};

fn hall(height: usize, width: usize) -> String {
    let (wall, floor) = ("#".repeat(width), " ".repeat(width - 5));
    let rows = format!("#   {floor}#\n").repeat(height - 3);
    format!("{wall}\n#@$.{floor}#\n{rows}{wall}\n")
}

#[test]
fn a_side_may_have_1024_cells() {
    let largest = hall(1024, 1024);
    let packed = "1024#|#@$.1019-#|1021(#1022-#|)1024#".to_owned();
    let forms = [format!("1024 1024\n{largest}"), collection(&element("", &largest)), packed];
    forms.iter().chain([&largest]).for_each(|form| reads_as(form, &[&largest]));

    for (height, width) in [(1025, 5), (3, 1025), (5000, 5), (3, 2_000_000)] {
        let board = hall(height, width);
        for form in [format!("{height} {width}\n{board}"), collection(&element("", &board)), board]
        {
            assert!(only(form).level.unwrap_err().to_string().contains("limit of 1024"));
        }
    }
}

#[test]
fn run_lengths_are_measured_before_they_are_expanded() {
    let nested = format!("{}#{}|#@#|3#", "9(".repeat(10_000), ")".repeat(10_000));
    for bomb in ["3#|#@#|99999999999999999999999#", "3#|#@#|999999(#|)", &nested] {
        invalid(bomb, "line 1: the board is over the limit");
    }
    assert_eq!(parse_lurd("5000000(rl)").unwrap().len(), 10_000_000);
    assert!(parse_lurd("5000000(rl)r").unwrap_err().to_string().contains("limit"));
}

#[test]
fn a_giant_line_costs_no_other_level() {
    let line = "é".repeat(9 << 20);
    let entries = parse(format!("{TINY}\n{line}\n{TINY}")).unwrap();
    assert!(entries.iter().all(|entry| entry.level.is_ok()));
    assert_eq!((entries.len(), entries[1].line, entries[1].title.len()), (2, 6, 4096));
}

#[test]
fn endless_input_is_given_up() {
    let last = |reader: Reader<'_>| reader.last().unwrap().unwrap_err().to_string();
    let text = b"<SokobanLevels><Title>".chain(io::repeat(b'x'));
    assert!(last(Reader::new(text)).contains("limit of 16 MiB"));
    let nest = format!("<SokobanLevels>{}", "<a>".repeat(100));
    assert!(last(Reader::new(nest.as_bytes())).contains("limit of 64"));
    assert!(last(Reader::new("#\n".repeat(200_000).as_bytes())).contains("limit of 1024"));
    let row = b"\n\n".chain(io::repeat(b'#'));
    assert!(last(Reader::new(row)).starts_with("line 3: the row is far over the limit"));
    assert_eq!(last(Reader::new(io::repeat(0))), "the file holds no level");
}

#[test]
#[cfg(unix)] // Elsewhere the file might really be written.
fn a_file_over_the_limit_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, TINY).unwrap();
    file.as_file().set_len((1 << 30) + 1).unwrap();
    let first = Reader::open(&file).next();
    assert!(matches!(first, Some(Err(sokobatch::format::ReadError::TooLarge))));
}

#[test]
fn an_open_comment_does_not_make_the_reader_hold_the_file() {
    let text = format!("Comment:\n{}", format!("{TINY}\n").repeat(200_000));
    let mut unread = text.as_bytes();
    assert!(Reader::new(unread.by_ref()).next().unwrap().is_ok());
    assert!(unread.len() > text.len() / 2);
}

#[test]
fn solutions_do_not_pile_up() {
    let entry = only(format!("{TINY}{}", "Solution\nR\n".repeat(1001)));
    assert_eq!(entry.solutions.len(), 1000);
    assert!(entry.warning.unwrap().starts_with("line 2005: the solutions from here on"));
}
