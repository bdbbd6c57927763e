//! The level readers, rule by rule.

mod alphabets;
mod boards;
mod bytes;
mod encodings;
mod field;
mod json;
mod judge;
mod limits;
mod notes;
mod properties;
mod slc;
mod starter;
mod tables;

use sokobatch::{
    Level,
    format::{Entry, parse},
};

const TINY: &str = "#####\n#@$.#\n#####\n";
const ROOM: &str = "  ####\n###  #\n#+$* #\n#    #\n######\n";

fn level(rows: &str) -> Level {
    Level::from_rows(&rows.lines().collect::<Vec<_>>()).unwrap()
}

#[track_caller]
fn only(content: impl AsRef<[u8]>) -> Entry {
    let entries = parse(content).unwrap();
    assert_eq!(entries.len(), 1, "{entries:#?}");
    entries.into_iter().next().unwrap()
}

/// Checks that `content` holds just these boards.
#[track_caller]
fn reads_as(content: impl AsRef<[u8]>, boards: &[&str]) {
    let levels: Vec<_> = parse(content).unwrap().into_iter().map(|it| it.level.unwrap()).collect();
    assert_eq!(levels, boards.iter().map(|board| level(board)).collect::<Vec<_>>());
}

/// Checks that `content` holds one level, and how the complaint about it starts.
#[track_caller]
fn invalid(content: impl AsRef<[u8]>, start: &str) {
    let message = only(content).level.unwrap_err().to_string();
    assert!(message.starts_with(start), "{message}");
}

fn titles(content: impl AsRef<[u8]>) -> Vec<String> {
    parse(content).unwrap().into_iter().map(|entry| entry.title).collect()
}

/// A board as the `Level` element of an SLC collection.
fn element(id: &str, board: &str) -> String {
    let rows: String = board.lines().map(|row| format!("<L>{row}</L>\n")).collect();
    format!("<Level Id=\"{id}\">\n{rows}</Level>\n")
}

fn collection(elements: &str) -> String {
    format!("<SokobanLevels><LevelCollection>\n{elements}</LevelCollection></SokobanLevels>\n")
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}
