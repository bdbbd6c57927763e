//! Encodings, line ends, and files that are no level files.

use std::io::{self, Read};

use sokobatch::format::{ReadError, Reader, parse, read_one};

use crate::{ROOM, TINY, collection, element, level, reads_as, titles, utf16};

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let pack = format!("; Café\n{ROOM}\n; 2\n{TINY}");
    let slc = collection(&(element("Café", ROOM) + &element("2", TINY)));
    for clean in [pack, slc, format!("5 6\n{ROOM}")] {
        let marked = format!("\u{feff}{clean}");
        let mut savings = vec![
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked.replace('\n', "\r\n"), u16::to_be_bytes),
            utf16(&clean, u16::to_le_bytes),
            encoding_rs::WINDOWS_1252.encode(&clean.replace(' ', "\u{a0}")).0.into(),
            marked.into(),
            clean.replace(' ', "\u{a0}").into(),
            clean.trim_end().into(),
            format!("{clean}\x1a").into(),
        ];
        savings
            .extend(["\r\n", "\r", "\r\r\n", " \t\n"].map(|end| clean.replace('\n', end).into()));
        for saving in savings {
            assert_eq!(
                parse(&saving).unwrap(),
                parse(&clean).unwrap(),
                "{}",
                saving.escape_ascii()
            );
        }
    }
}

#[test]
fn a_mark_outranks_a_declaration_and_that_outranks_a_guess() {
    let xml = |encoding: &str| {
        format!("<?xml version='1.0' encoding='{encoding}'?>{}", collection(&element("ő", TINY)))
    };
    assert_eq!(titles(encoding_rs::ISO_8859_2.encode(&xml("ISO-8859-2")).0), ["ő"]);
    assert_eq!(titles(format!("\u{feff}{}", xml("ISO-8859-2"))), ["ő"]);
    assert_eq!(titles(xml("UTF-16")), ["ő"]);
}

#[test]
fn files_can_be_joined_end_to_end() {
    reads_as(format!("\u{feff}{TINY}\n\x1a\u{feff}{ROOM}\x1a"), &[TINY, ROOM]);
}

#[test]
fn other_files_hold_no_level() {
    let picture = [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\n"[..], TINY.as_bytes()].concat();
    let texts = ["", "# Notes\n\n## More\n", "3\nJJL\n", "2 2\n1 0\n0 1\n", "<?xml?><svg></svg>"];
    for content in texts.map(Vec::from).into_iter().chain([picture, collection("").into()]) {
        assert!(matches!(parse(&content), Err(ReadError::NoLevel)), "{}", content.escape_ascii());
    }
}

#[test]
fn zeros_after_a_board_do_not_hide_it() {
    reads_as(format!("{TINY}{}", "\0".repeat(4000)), &[TINY]);
}

#[test]
fn levels_before_a_read_error_are_kept() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("worn out"))
        }
    }
    let text = format!("{TINY}\n").repeat(5000);
    let mut items: Vec<_> = Reader::new(text.as_bytes().chain(Failing)).collect();
    assert_eq!(items.pop().unwrap().unwrap_err().to_string(), "cannot read the file: worn out");
    assert!(!items.is_empty() && items.into_iter().all(|it| it.unwrap().level == Ok(level(TINY))));
}

#[test]
fn one_level_means_one() {
    assert_eq!(read_one(TINY.as_bytes()).unwrap(), level(TINY));
    let two = format!("{TINY}\n{ROOM}");
    assert!(matches!(read_one(two.as_bytes()), Err(ReadError::SeveralLevels { line: 5, .. })));
}
