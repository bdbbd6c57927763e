//! What people write about a level or a pack: keys with values, and comments.
//!
//! A note is brought into the one form in which it reads back as itself, whatever it holds. So
//! notes can be compared, and a pack that is written, read and written again stays the same.

use std::mem;

use super::{
    key::key_and_value,
    moves::Heading,
    row::Shape,
    shield::{unshielded, write_notes},
    text::for_terminal,
};
use crate::units;

/// The most bytes of a comment block that is written. A reader looks only so far for its end.
const BLOCK_BYTES: usize = 256 << 10;
/// Keys that are no title, even behind a `;` or without a blank after their colon.
const USUAL_KEYS: [&str; 8] =
    [Note::TITLE, Note::AUTHOR, Note::COPYRIGHT, Note::COMMENT, "Date", "Email", "Url", "Set"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Note {
    /// Empty for a saved game, whose text is its lines as they are written.
    key: Box<str>,
    /// Only a comment or a saved game has several lines.
    text: Box<str>,
}

impl Note {
    pub const AUTHOR: &str = "Author";
    pub const COMMENT: &str = "Comment";
    pub const COPYRIGHT: &str = "Copyright";
    pub const DESCRIPTION: &str = "Description";
    pub const TITLE: &str = "Title";
    /// It opens the notes of one pack among several.
    pub const PACK: &str = "Pack";
    /// A level has one title, and any others under this key.
    pub const OTHER_TITLE: &str = "Also titled";
    /// The file and the number that a level came from.
    pub const SOURCE: &str = "Source";
    /// The same for the solution above it. It is no note, but part of that solution.
    pub const SOLUTION_SOURCE: &str = "Solution source";

    pub fn is(&self, key: &str) -> bool {
        self.key.eq_ignore_ascii_case(key)
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_game(&self) -> bool {
        self.key.is_empty()
    }

    /// What it says, in a form that is the same in every format. Comments may be joined and parted,
    /// so that goes line by line, each with one name for all the keys that it may stand under.
    pub fn statements(&self) -> impl Iterator<Item = (String, &str)> {
        let name = match self.key() {
            _ if self.is(Self::OTHER_TITLE) => Self::TITLE,
            _ if self.is(Self::COPYRIGHT) => Self::AUTHOR,
            _ if self.is(Self::DESCRIPTION) || self.is_game() => Self::COMMENT,
            key => key,
        };
        let lines = self.text.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.map(move |line| (name.to_lowercase(), line))
    }
}

/// Notes in the order in which they were written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Notes(pub Vec<Note>);

impl Notes {
    /// The text of the first with this key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|note| note.is(key)).map(Note::text)
    }

    pub fn append(&mut self, mut more: Self) {
        self.0.append(&mut more.0);
    }

    /// Adds a key and its value. What a `Key: value` line cannot hold becomes a comment.
    pub fn add(&mut self, key: &str, value: &str) {
        let (key, trimmed) = (plain(key), value.trim());
        if key.eq_ignore_ascii_case(Note::COMMENT) {
            return self.add_comment(value);
        }
        let text = plain(trimmed);
        let (key, text) = (key.trim(), text.trim());
        if text.is_empty() {
            return;
        }
        let line = format!("{key}: {text}");
        let reads_back = key_and_value(&line) == Some((key, text))
            && Shape::of(&line).0 == Shape::Text
            && CommentMark::of(&line).is_none()
            && Heading::of(&line).is_none()
            && !key.eq_ignore_ascii_case(Note::SOLUTION_SOURCE);
        if reads_back && !trimmed.contains('\n') {
            self.0.push(Note { key: key.into(), text: text.into() });
        } else {
            self.add_comment(&format!("{key}: {trimmed}"));
        }
    }

    /// Adds a saved game.
    pub(super) fn add_game(&mut self, heading: &str, moves: &str, notes: &Self) {
        let mut text = format!("{}\n{}\n", plain(heading).trim(), plain(moves));
        write_notes(&notes.0, false, &mut text);
        self.0.push(Note { key: "".into(), text: text.into() });
    }

    /// Makes comments of the saved games, for a place where their board is not.
    pub fn demote_games(&mut self) {
        for note in mem::take(&mut self.0) {
            if note.is_game() { self.add_comment(&note.text) } else { self.0.push(note) }
        }
    }

    /// Adds the notes of a solution of this length, which is not kept itself.
    pub fn add_orphans(&mut self, (moves, pushes): (u64, u64), notes: &Self) {
        if !notes.0.is_empty() {
            let moves = units::counted(moves, ("move", "moves"));
            let pushes = units::counted(pushes, ("push", "pushes"));
            self.add_comment(&format!("Of a solution in {moves} and {pushes}:\n{}", notes.prose()));
        }
    }

    /// Names the holder of the copyright as the author, unless there is one.
    pub fn credit_copyright(&mut self) {
        if let (None, Some(holder)) = (self.get(Note::AUTHOR), self.get(Note::COPYRIGHT)) {
            self.0.push(Note { key: Note::AUTHOR.into(), text: holder.into() });
        }
    }

    /// As plain text, in which a comment has no key.
    pub fn prose(&self) -> String {
        let line = |note: &Note| match note.is(Note::COMMENT) || note.is(Note::DESCRIPTION) {
            true => format!("{}\n", note.text),
            false => format!("{}: {}\n", note.key, note.text),
        };
        self.0.iter().map(line).collect()
    }

    pub fn add_comment(&mut self, text: &str) {
        let mut block = String::new();
        for line in text.lines().map(plain) {
            if block.len() + line.len() > BLOCK_BYTES {
                self.add_block(&mem::take(&mut block));
            }
            let is_syntax = CommentMark::of(&line).is_some() || line.trim_start().starts_with('>');
            block.extend([if is_syntax { "; " } else { "" }, line.trim_end(), "\n"]);
        }
        self.add_block(&block);
    }

    fn add_block(&mut self, block: &str) {
        let text = block.trim_matches('\n');
        let text = if text.contains('\n') { text } else { text.trim() };
        if !text.is_empty() {
            self.0.push(Note { key: Note::COMMENT.into(), text: text.into() });
        }
    }

    /// The notes in some lines: keys, comment blocks, and prose, which becomes comments.
    pub fn from_lines(lines: &[&str]) -> Self {
        let lines = Vec::from_iter(lines.iter().map(|line| unshielded(line).unwrap_or(line)));
        let mut lines = &lines[..];
        let (mut notes, mut prose) = (Self::default(), String::new());
        while let [line, rest @ ..] = lines {
            lines = rest;
            let bare = uncommented(line);
            let key = key_and_value(bare).filter(|(key, value)| {
                let is_spaced = bare[..bare.len() - value.len()].ends_with([' ', '\t']);
                !value.is_empty() && (is_spaced || is_usual_key(key))
            });
            let mark = CommentMark::of(line);
            if key.is_none() && mark.is_none() {
                prose.extend([bare, "\n"]);
                continue;
            }
            notes.add_comment(&mem::take(&mut prose));
            key.into_iter().for_each(|(key, value)| notes.add(key, value));
            if mark == Some(CommentMark::Open)
                && let Some((end, CommentMark::Close)) = (rest.iter().enumerate())
                    .find_map(|(at, line)| Some((at, CommentMark::of(line)?)))
            {
                notes.add_comment(&rest[..end].join("\n"));
                lines = &rest[end..];
            }
        }
        notes.add_comment(&prose);
        notes
    }

    /// Makes them fit to stand under a board that has its title.
    pub(super) fn demote_titles(&mut self) {
        for note in self.0.iter_mut().filter(|note| note.is(Note::TITLE)) {
            note.key = Note::OTHER_TITLE.into();
        }
    }

    /// Appends those of a level or a pack, as a `.sok` file has them, but for saved games.
    pub fn write(&self, out: &mut String) {
        write_notes(&self.0, true, out);
    }

    /// Appends the saved games. They come last, since other programs give them what follows.
    pub fn write_games(&self, out: &mut String) {
        self.0.iter().filter(|it| it.is_game()).for_each(|game| out.extend(["\n", &game.text]));
    }
}

/// One line without the characters that a reader would change.
pub(crate) fn plain(text: &str) -> String {
    for_terminal(text).replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ").replace('\u{feff}', "")
}

/// A line without the `;` that marks it as text.
pub(super) fn uncommented(line: &str) -> &str {
    let Some(text) = line.trim_start().strip_prefix(';') else { return line };
    let text = text.trim_start_matches(';');
    text.strip_prefix(' ').unwrap_or(text)
}

pub(super) fn is_usual_key(key: &str) -> bool {
    USUAL_KEYS.iter().any(|usual| usual.eq_ignore_ascii_case(key))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CommentMark {
    /// `Comment:` alone.
    Open,
    /// `Comment:` with its text on the same line.
    Inline,
    Close,
}

impl CommentMark {
    pub fn of(line: &str) -> Option<Self> {
        let (word, rest) = line.trim().split_at_checked("comment".len())?;
        if !word.eq_ignore_ascii_case("comment") {
            return None;
        }
        let (key, value) =
            rest.split_once(':').map_or((rest, None), |(key, value)| (key, Some(value)));
        match (key.trim_end(), value) {
            ("", Some("")) => Some(Self::Open),
            ("", Some(_)) => Some(Self::Inline),
            (key, _) => {
                key.strip_prefix(['-', '_'])?.eq_ignore_ascii_case("end").then_some(Self::Close)
            }
        }
    }
}
