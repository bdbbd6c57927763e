//! What people write about a level or a pack: keys with values, and comments.
//!
//! A note is brought into the one form in which it reads back as itself, whatever it holds. So
//! notes can be compared, and a pack that is written, read and written again stays the same.

use std::mem;

use super::{key::key_and_value, moves::Heading, row::Shape, text::for_terminal};

/// The most bytes of a comment block that is written. A reader looks only so far for its end.
const BLOCK_BYTES: usize = 256 << 10;
/// Keys that are no title, even behind a `;` or without a blank after their colon.
const USUAL_KEYS: [&str; 8] =
    [Note::TITLE, Note::AUTHOR, Note::COPYRIGHT, Note::COMMENT, "Date", "Email", "Url", "Set"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Note {
    key: Box<str>,
    /// Only a comment has several lines.
    text: Box<str>,
}

impl Note {
    pub const AUTHOR: &str = "Author";
    pub const COMMENT: &str = "Comment";
    pub const COPYRIGHT: &str = "Copyright";
    pub const TITLE: &str = "Title";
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

    /// Appends its lines, as a `.sok` file has them.
    pub fn write(&self, out: &mut String) {
        match self.text.contains('\n') {
            true => out.extend(["Comment:\n", &self.text, "\nComment-End:\n"]),
            false => out.extend([&self.key, ": ", &self.text, "\n"]),
        }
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
    pub fn from_lines(mut lines: &[&str]) -> Self {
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

    pub fn write(&self, out: &mut String) {
        self.0.iter().for_each(|note| note.write(out));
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
