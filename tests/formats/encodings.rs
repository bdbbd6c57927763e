//! Encodings that are guessed or given, and how far a stream is read for them.

use std::io::{self, Read};

use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use sokobatch::format::{Encoding, Reader, parse};

use crate::{ROOM, TINY, collection, element, reads_as, titles, utf16};

const HUNGARIAN: &str = "Kőfejtő a hűvös erdő mögött, hosszú és szűk folyosóval";

fn title_in(label: &str, content: impl AsRef<[u8]>) -> String {
    let mut reader = Reader::with_encoding(content.as_ref(), Some(label.parse().unwrap()));
    reader.next().unwrap().unwrap().title
}

#[test]
fn code_pages_are_recognised_however_late_they_show() {
    for (encoding, title) in [
        (WINDOWS_1250, HUNGARIAN),
        (WINDOWS_1250, "Příliš těžká úroveň"),
        (WINDOWS_1251, "Первый уровень"),
        (WINDOWS_1252, "Crème brûlée à São João"),
        (SHIFT_JIS, "あたらしい倉庫の問題"),
        (GBK, "推箱子第一关"),
    ] {
        for before in [0, 5000] {
            let text = format!("{}; {title}\n{ROOM}", format!("{TINY}\n").repeat(before));
            assert_eq!(titles(encoding.encode(&text).0)[before], title);
        }
    }
}

#[test]
fn floor_of_no_break_spaces_does_not_mislead_the_guess() {
    for title in ["", "€", "£5"] {
        let text = format!("; {title}\n{ROOM}").replace(' ', "\u{a0}");
        reads_as(WINDOWS_1252.encode(&text).0, &[ROOM]);
    }
}

#[test]
fn only_a_mark_outranks_a_given_encoding() {
    let pack = format!("; Tűz\n{TINY}");
    assert_eq!(title_in("cp1250", WINDOWS_1250.encode(&pack).0), "Tűz");
    assert_eq!(title_in("cp1252", WINDOWS_1250.encode(&pack).0), "Tûz");
    assert_eq!(title_in("utf-8", WINDOWS_1250.encode(&pack).0), "T\u{fffd}z");
    assert_eq!(title_in("cp1252", format!("\u{feff}{pack}")), "Tűz");
    assert_eq!(title_in("cp1252", utf16(&format!("\u{feff}{pack}"), u16::to_be_bytes)), "Tűz");
    let slc = collection(&element("Tűz", TINY));
    let slc = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{slc}");
    assert_eq!(title_in("utf-8", slc), "Tűz");
}

#[test]
fn an_encoding_is_written_as_its_name() {
    let encoding: Encoding = " CP1250 ".parse().unwrap();
    assert_eq!(serde_json::to_string(&encoding).unwrap(), "\"windows-1250\"");
    assert_eq!(serde_json::from_str::<Encoding>("\"windows-1250\"").unwrap(), encoding);
    for label in ["", "klingon", "utf-32", "iso-2022-kr"] {
        let error = label.parse::<Encoding>().unwrap_err().to_string();
        assert!(error.starts_with(&format!("{label:?} is not an encoding")), "{error}");
    }
}

/// Gives a few bytes at a time, and panics when it is read after its end.
struct Trickle<'a>(Option<&'a [u8]>);

impl Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.as_mut().expect("the stream has ended").take(3).read(out)?;
        self.0.take_if(|_| count == 0);
        Ok(count)
    }
}

#[test]
fn short_reads_change_nothing_and_none_follows_the_end() {
    for levels in [1, 2000] {
        let text = format!("; {HUNGARIAN}\r\n{TINY}\n").repeat(levels);
        let legacy = WINDOWS_1250.encode(&text).0.into();
        for bytes in [text.clone().into(), utf16(&text, u16::to_le_bytes), legacy] {
            let entries: Result<Vec<_>, _> = Reader::new(Trickle(Some(&bytes))).collect();
            assert!(entries.unwrap() == parse(&text).unwrap());
        }
    }
}

#[test]
fn the_first_level_needs_only_the_first_64_kib() {
    let text = format!("; {HUNGARIAN}\n{TINY}\n").repeat(2000);
    let legacy = WINDOWS_1250.encode(&text).0.into();
    for bytes in [text.clone().into(), utf16(&text, u16::to_le_bytes), legacy] {
        let mut reader = Reader::new(bytes[..64 << 10].chain(Trickle(None)));
        assert_eq!(reader.next().unwrap().unwrap().title, HUNGARIAN);
    }
}
