//! A collection as an SLC file. Of a level, that holds the title and the copyright.

use std::io::{self, Write};

use quick_xml::escape::{escape, partial_escape};

use super::{credit::credit, header::PACK, puzzle::Puzzle};
use crate::format::{
    notes::{Note, Notes},
    write::rows_of,
};

pub(super) fn write(header: &Notes, puzzles: &[Puzzle], out: &mut dyn Write) -> io::Result<()> {
    let mut rest = header.clone();
    let [title, email, url, copyright] =
        [Note::TITLE, "Email", "Url", Note::COPYRIGHT].map(|key| {
            let at =
                rest.0.iter().take_while(|note| !note.is(PACK)).position(|note| note.is(key))?;
            Some(rest.0.remove(at).text().to_owned())
        });
    writeln!(out, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<SokobanLevels>")?;
    let description = (!rest.0.is_empty()).then(|| format!("\n{}  ", description(&rest)));
    let fields = [("Title", title), ("Description", description), ("Email", email), ("Url", url)];
    for (name, text) in fields {
        if let Some(text) = text {
            writeln!(out, "  <{name}>{}</{name}>", partial_escape(&text))?;
        }
    }
    let attribute = |text: Option<&str>| {
        text.map(|text| format!(" Copyright=\"{}\"", escape(text))).unwrap_or_default()
    };
    let size = |puzzle: &Puzzle| (puzzle.level.width(), rows_of(&puzzle.level).len());
    let (width, height) =
        puzzles.iter().map(size).fold((0, 0), |a, b| (a.0.max(b.0), a.1.max(b.1)));
    let owner = attribute(copyright.as_deref());
    writeln!(out, "  <LevelCollection{owner} MaxWidth=\"{width}\" MaxHeight=\"{height}\">")?;
    // What a level without a credit of its own gets when the file is read.
    let inherited = copyright
        .as_deref()
        .or_else(|| credit(&rest.0.iter().take_while(|note| !note.is(PACK)).collect::<Vec<_>>()));
    for (number, puzzle) in (1u64..).zip(puzzles) {
        let id = if puzzle.title.is_empty() { &number.to_string() } else { &puzzle.title };
        let (id, (width, height)) = (escape(id), size(puzzle));
        let owner = attribute(credit(&puzzle.notes()).filter(|&own| Some(own) != inherited));
        writeln!(out, "    <Level Id=\"{id}\" Width=\"{width}\" Height=\"{height}\"{owner}>")?;
        for row in rows_of(&puzzle.level) {
            writeln!(out, "      <L>{}</L>", row.trim_end_matches('-'))?;
        }
        writeln!(out, "    </Level>")?;
    }
    writeln!(out, "  </LevelCollection>\n</SokobanLevels>")
}

/// Notes as text, with comments as plain prose if they read back from that.
fn description(notes: &Notes) -> String {
    let (mut prose, mut marked) = (String::new(), String::new());
    for note in &notes.0 {
        match note.is(Note::COMMENT) {
            true => prose.extend([note.text(), "\n"]),
            false => note.write(&mut prose),
        }
    }
    notes.write(&mut marked);
    if Notes::from_lines(&prose.lines().collect::<Vec<_>>()) == *notes { prose } else { marked }
}
