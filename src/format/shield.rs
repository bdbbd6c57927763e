//! Writes notes such that other programs do not misread them.
//!
//! JSoko takes any line with `Author:` in it for the author, and any row of walls for a board, even
//! in a comment block. But the Sokoban File Format has all programs pass over a line between `::`.

use super::{notes::Note, row::Symbols};

/// The keys by which other programs name a level or a pack, and its maker.
const CREDITS: [&str; 4] = [Note::TITLE, Note::AUTHOR, "Email", "Homepage"];
/// What they look for, anywhere in a line.
const SOUGHT: [&str; 7] =
    ["title:", "collection:", "author:", "author :", "authors :", "email:", "homepage:"];

/// The text of a line that [`write_notes`] has shielded.
pub(super) fn unshielded(line: &str) -> Option<&str> {
    line.strip_prefix(":: ")?.strip_suffix(" ::").filter(|text| !text.ends_with(' '))
}

fn misleads(line: &str) -> bool {
    let (symbols, lower) = (Symbols::of(line.as_bytes()), line.to_ascii_lowercase());
    let is_row = !symbols.has(Symbols::STRAY | Symbols::LETTER)
        && symbols.has(Symbols::WALL | Symbols::BOX | Symbols::PLAYER);
    is_row || SOUGHT.iter().any(|key| lower.contains(key)) || unshielded(line).is_some()
}

/// Appends notes other than saved games. If they `give_credit`, as those of a solution do not, the
/// first with each key for that stays in the open, up to the notes of a pack among several.
pub(super) fn write_notes(notes: &[Note], mut give_credit: bool, out: &mut String) {
    let mut is_given = [false; CREDITS.len()];
    for note in notes.iter().filter(|note| !note.is_game()) {
        give_credit &= !note.is(Note::PACK);
        let credit = CREDITS.iter().position(|key| note.is(key));
        let is_open =
            credit.is_some_and(|at| give_credit && !std::mem::replace(&mut is_given[at], true));
        let text = match note.text().contains('\n') {
            true => format!("Comment:\n{}\nComment-End:", note.text()),
            false => format!("{}: {}", note.key(), note.text()),
        };
        for line in text.lines() {
            match !is_open && misleads(line) {
                true => out.extend([":: ", line, " ::\n"]),
                false => out.extend([line, "\n"]),
            }
        }
    }
}
