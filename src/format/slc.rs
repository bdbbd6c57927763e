//! SLC collections: `SokobanLevels` > `LevelCollection` > `Level` > one `L` per row.
//!
//! Only the five predefined entities and character references are resolved, so a file can neither
//! reach outside itself nor grow.

use quick_xml::{
    escape::{resolve_xml_entity, unescape},
    events::{BytesStart, Event},
};

use super::{
    Entry, Format, MAX_LINE, ReadError,
    board::Board,
    dialect::Reading,
    entry::title_of,
    feed::Feed,
    notes::{Note, Notes},
    row::Symbols,
    window::Window,
};

/// The attributes that no person wrote, or that are no notes.
const TECHNICAL: [&str; 5] = ["Id", "Width", "Height", "MaxWidth", "MaxHeight"];
/// How deeply elements may nest.
const MAX_NESTING: usize = 64;

/// Whether a file that starts with `head` is a collection, or what is left of one.
pub(super) fn is_collection(head: &str) -> bool {
    let head = head.trim_start();
    if !head.starts_with('<') {
        return false;
    }
    let mut xml = quick_xml::Reader::from_str(head);
    loop {
        match xml.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                return is(&tag, "SokobanLevels") || is(&tag, "LevelCollection");
            }
            Ok(Event::Eof) | Err(_) => return head.starts_with("<?xml"),
            Ok(_) => {}
        }
    }
}

fn is(tag: &BytesStart<'_>, name: &str) -> bool {
    tag.local_name().into_inner().eq_ignore_ascii_case(name)
}

/// Streams the levels of a collection.
pub(super) struct Collection<'a> {
    xml: quick_xml::Reader<Feed<'a>>,
    reading: Reading,
    /// Of the collection as a whole.
    pub notes: Notes,
    event: Vec<u8>,
    /// How many elements are open.
    nesting: usize,
    has_root: bool,
    board: Board,
    /// Of a row or, if notes are kept, of any element.
    text: String,
}

/// An element that is being read.
#[derive(Clone, Copy)]
struct Open {
    line: u64,
    nesting: usize,
}

impl<'a> Collection<'a> {
    pub fn new(window: Window<'a>, reading: Reading) -> Self {
        let mut xml = quick_xml::Reader::from_reader(Feed::new(window));
        xml.config_mut().allow_dangling_amp = true;
        xml.config_mut().expand_empty_elements = true;
        let (notes, event, board, text) = Default::default();
        Self { xml, reading, notes, event, nesting: 0, has_root: false, board, text }
    }

    pub fn next(&mut self) -> Result<Option<Entry>, ReadError> {
        let (mut level, mut row, mut title) = (None::<Open>, None::<Open>, String::new());
        let (keeps_notes, mut own_notes) = (self.reading.keeps_notes(), Notes::default());
        loop {
            self.event.clear();
            self.xml.get_mut().event_bytes = 0;
            let line = self.xml.get_ref().line;
            let event = self.xml.read_event_into(&mut self.event).map_err(|error| {
                self.xml.get_mut().error.take().unwrap_or_else(|| damage(line, &error))
            })?;
            let misplaced = |what| Err(ReadError::damaged(line, what));
            let wants_text = (row.is_some() || keeps_notes) && self.text.len() < MAX_LINE;
            match event {
                Event::Start(tag) => {
                    self.nesting += 1;
                    self.has_root = true;
                    let notes = if level.is_some() { &mut own_notes } else { &mut self.notes };
                    if keeps_notes {
                        notes.add_comment(&self.text);
                    }
                    self.text.clear();
                    let open = Some(Open { line, nesting: self.nesting });
                    if self.nesting > MAX_NESTING {
                        return misplaced("the XML is nested beyond the limit of 64 elements");
                    } else if row.is_some() {
                        return misplaced("the XML is damaged: a row holds an element");
                    } else if is(&tag, "L") {
                        if level.is_none() {
                            return misplaced("the XML is damaged: a row is outside any <Level>");
                        }
                        row = open;
                    } else if is(&tag, "Level") {
                        if level.is_some() {
                            return misplaced("the XML is damaged: the last <Level> is not closed");
                        }
                        (level, title) = (open, id(&tag));
                        self.board.clear();
                    }
                    if keeps_notes {
                        let notes = if level.is_some() { &mut own_notes } else { &mut self.notes };
                        add_attributes(&tag, notes);
                    }
                }
                Event::End(tag) => {
                    let closed = self.nesting;
                    self.nesting = closed.saturating_sub(1);
                    if let Some(Open { line, .. }) = row.take() {
                        let text = self.reading.spell(&self.text);
                        let text = text.trim_end();
                        self.board.push(line, text, Symbols::of(text.as_bytes()), false);
                    } else if keeps_notes {
                        let notes = if level.is_some() { &mut own_notes } else { &mut self.notes };
                        add_element(tag.local_name().into_inner(), &self.text, notes);
                    }
                    self.text.clear();
                    if let Some(Open { line, .. }) = level.filter(|it| it.nesting == closed) {
                        let mut entry = self.reading.entry(Format::Slc, &self.board, line);
                        // That is where a level names its author, who need not be the pack's.
                        own_notes.credit_copyright();
                        entry.notes.append(own_notes);
                        return Ok(Some(Entry { title, ..entry }));
                    }
                }
                Event::Text(text) if wants_text => self.text.push_str(&text),
                Event::CData(text) if wants_text => self.text.push_str(&text),
                Event::GeneralRef(name) if wants_text => match name.resolve_char_ref() {
                    Ok(Some('\u{a0}')) => self.text.push(' '),
                    Ok(Some(symbol)) => self.text.push(symbol),
                    _ => match resolve_xml_entity(&name) {
                        Some(text) => self.text.push_str(text),
                        None => self.text.extend(["&", &name, ";"]),
                    },
                },
                Event::Comment(text) if keeps_notes => {
                    (if level.is_some() { &mut own_notes } else { &mut self.notes })
                        .add_comment(&text);
                }
                Event::Eof if self.nesting == 0 && self.has_root => return Ok(None),
                Event::Eof => return misplaced("the XML is damaged: the file is cut short"),
                _ => {}
            }
        }
    }
}

fn damage(line: u64, error: &quick_xml::Error) -> ReadError {
    let cause = match error {
        quick_xml::Error::Syntax(cause) => cause.to_string(),
        quick_xml::Error::IllFormed(cause) => cause.to_string(),
        other => other.to_string(),
    };
    // The cause can quote a name of any length.
    let cause = &cause[..cause.floor_char_boundary(200)];
    ReadError::damaged(line, format!("the XML is damaged: {cause}"))
}

/// The `Id` of a level. One with an unknown entity is kept as it is written.
fn id(tag: &BytesStart<'_>) -> String {
    let mut attributes = tag.html_attributes();
    let mut attributes = attributes.with_checks(false).map_while(Result::ok);
    let id = attributes.find(|attribute| attribute.key.into_inner().eq_ignore_ascii_case("Id"));
    id.map_or_else(String::new, |id| title_of(unescape(&id.value).as_deref().unwrap_or(&id.value)))
}

fn add_attributes(tag: &BytesStart<'_>, notes: &mut Notes) {
    for attribute in tag.html_attributes().with_checks(false).map_while(Result::ok) {
        let (key, value) = (attribute.key.into_inner(), &attribute.value);
        let is_technical = key.contains(':')
            || key == "xmlns"
            || TECHNICAL.iter().any(|name| name.eq_ignore_ascii_case(key));
        if !is_technical {
            notes.add(key, unescape(value).as_deref().unwrap_or(value));
        }
    }
}

fn add_element(name: &str, text: &str, notes: &mut Notes) {
    if name.eq_ignore_ascii_case("Description") {
        notes.append(Notes::from_lines(&text.lines().collect::<Vec<_>>()));
    } else if name.eq_ignore_ascii_case(Note::TITLE) {
        notes.add(name, &text.split_whitespace().collect::<Vec<_>>().join(" "));
    } else {
        notes.add(name, text);
    }
}
