//! Which of a level's notes an SLC file can hold: one credit.

use crate::format::notes::Note;

/// The note that goes into a level's `Copyright`, where SLC files name its author.
pub(super) fn credit<'a>(notes: &[&'a Note]) -> Option<&'a str> {
    let first = |key| notes.iter().find(|note| note.is(key));
    first(Note::COPYRIGHT).or(first(Note::AUTHOR)).map(|note| note.text())
}

/// How many of a level's notes have no place. Where it came from is not counted.
pub(super) fn unheld(notes: &[&Note]) -> usize {
    let is_credit = |note: &Note| note.is(Note::COPYRIGHT) || note.is(Note::AUTHOR);
    let is_held = |note: &Note| is_credit(note) && Some(note.text()) == credit(notes);
    notes.iter().filter(|note| !is_held(note) && !note.is(Note::SOURCE)).count()
}
