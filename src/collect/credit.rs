//! Which notes an SLC file can hold of a level: one credit.

use crate::format::notes::{Note, Notes};

/// What goes into a `Copyright`, where SLC files name an author.
pub(super) fn credit(notes: &Notes) -> Option<&str> {
    notes.get(Note::AUTHOR).or(notes.get(Note::COPYRIGHT))
}

/// How many of a level's notes have no place. Where it came from is not counted.
pub(super) fn unheld(notes: &Notes) -> usize {
    let is_credit = |note: &Note| note.is(Note::COPYRIGHT) || note.is(Note::AUTHOR);
    let is_held = |note: &Note| is_credit(note) && Some(note.text()) == credit(notes);
    notes.0.iter().filter(|note| !is_held(note) && !note.is(Note::SOURCE)).count()
}
