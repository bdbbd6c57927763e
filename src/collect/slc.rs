//! A collection as an SLC file. Of a level, that holds the title and the author.

use std::io::{self, Write};

use quick_xml::escape::{escape, partial_escape};

use super::{credit::credit, header::UNTITLED, puzzle::Puzzle};
use crate::format::{
    notes::{Note, Notes},
    write::rows_of,
};

pub(super) fn write(header: &Notes, puzzles: &[Puzzle], out: &mut dyn Write) -> io::Result<()> {
    let own = Notes(header.0.iter().take_while(|note| !note.is(Note::PACK)).cloned().collect());
    let (mut rest, owner) = (header.clone(), credit(&own));
    let [title, email, url, _] = [Note::TITLE, "Email", "Url", Note::COPYRIGHT].map(|key| {
        let text = own.get(key).filter(|&text| key != Note::COPYRIGHT || Some(text) == owner)?;
        rest.0.remove(rest.0.iter().position(|note| note.is(key))?);
        Some(text)
    });
    writeln!(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<SokobanLevels>")?;
    // The schema requires the first two, and a `Copyright` for the collection.
    let (title, description) = (title.or(Some(UNTITLED)), description(&rest));
    let fields =
        [("Title", title), ("Description", Some(&description)), ("Email", email), ("Url", url)];
    for (name, text) in fields {
        if let Some(text) = text {
            writeln!(out, "  <{name}>{}</{name}>", partial_escape(text))?;
        }
    }
    let attribute = |text: Option<&str>| {
        text.map(|text| format!(" Copyright=\"{}\"", escape(text))).unwrap_or_default()
    };
    let size = |puzzle: &Puzzle| (puzzle.level.width(), rows_of(&puzzle.level).len());
    let (width, height) =
        puzzles.iter().map(size).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let copyright = attribute(owner.or(Some("")));
    writeln!(out, "  <LevelCollection{copyright} MaxWidth=\"{width}\" MaxHeight=\"{height}\">")?;
    for (number, puzzle) in (1u64..).zip(puzzles) {
        let id = if puzzle.title.is_empty() { &number.to_string() } else { &puzzle.title };
        let (id, (width, height)) = (escape(id), size(puzzle));
        let owner = attribute(credit(&puzzle.notes(true)).filter(|&own| Some(own) != owner));
        writeln!(out, "    <Level Id=\"{id}\" Width=\"{width}\" Height=\"{height}\"{owner}>")?;
        for row in rows_of(&puzzle.level) {
            writeln!(out, "      <L>{}</L>", row.trim_end_matches('-'))?;
        }
        writeln!(out, "    </Level>")?;
    }
    writeln!(out, "  </LevelCollection>\n</SokobanLevels>")
}

/// Notes as text: as plain prose if they read back from that.
fn description(notes: &Notes) -> String {
    let mut text = notes.prose();
    let again = Notes::from_lines(&text.lines().collect::<Vec<_>>());
    if !again.0.iter().flat_map(Note::statements).eq(notes.0.iter().flat_map(Note::statements)) {
        text.clear();
        notes.write(&mut text);
    }
    if text.is_empty() { text } else { format!("\n{text}  ") }
}
