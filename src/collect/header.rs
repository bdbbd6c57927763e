//! The top of a collection: what each of its packs says about itself.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use crate::format::notes::{Note, Notes};

const PACK: &str = Note::PACK;
/// The title of a collection that has none, in a format that must have one.
pub(super) const UNTITLED: &str = "Collected levels";

#[derive(Default)]
pub(super) struct Header {
    sections: Vec<Section>,
    /// By what a section says, the names that it has come under.
    seen: HashMap<BTreeSet<(String, String)>, HashSet<Vec<Note>>>,
    /// Whether there are levels of which no section speaks.
    pub has_others: bool,
}

struct Section {
    name: Notes,
    /// Whether the name stood in a source, and so must be written.
    is_named: bool,
    notes: Vec<Note>,
}

impl Header {
    /// Adds the notes of a file, which may be a collection with a section for each of its packs.
    pub fn add(&mut self, file: &str, notes: &Notes) {
        let is_untitled =
            notes.0.first().is_some_and(|it| it.is(Note::TITLE) && it.text() == UNTITLED);
        for part in notes.0[usize::from(is_untitled)..].chunk_by(|_, next| !next.is(PACK)) {
            let is_named = part[0].is(PACK);
            let (given, notes) = part.split_at(usize::from(is_named));
            let mut name = Notes(given.to_vec());
            if !is_named {
                name.add(PACK, file);
            }
            let said = notes.iter().flat_map(Note::statements).map(|it| (it.0, it.1.into()));
            let names = self.seen.entry(said.collect()).or_default();
            if (is_named || names.is_empty()) && names.insert(name.0.clone()) {
                self.sections.push(Section { name, is_named, notes: notes.to_vec() });
            }
        }
    }

    /// The notes of a single pack stand for the whole; those of several, each under its name.
    pub fn notes(&self) -> Notes {
        let are_several = self.sections.len() > 1 || self.has_others;
        let notes = self.sections.iter().flat_map(|Section { name, is_named, notes }| {
            name.0.iter().filter(move |_| are_several || *is_named).chain(notes)
        });
        Notes(notes.cloned().collect())
    }
}

/// Gives a level its pack's author and copyright, so that they stay with it among other levels.
pub(crate) fn hand_down(pack: &Notes, level: &mut Notes) {
    // A level with a source has been collected before, and the pack need not be its own.
    let is_its_pack = level.get(Note::SOURCE).is_none();
    let own = pack.0.iter().take_while(|note| is_its_pack && !note.is(PACK));
    for note in own.filter(|note| note.is(Note::AUTHOR) || note.is(Note::COPYRIGHT)) {
        let key = if note.is(Note::AUTHOR) { Note::AUTHOR } else { Note::COPYRIGHT };
        if level.get(key).is_none() {
            level.0.push(note.clone());
        }
    }
    level.credit_copyright();
}
