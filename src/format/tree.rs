//! Finds the boards among the values of a JSON document or the cells of a table, without holding it.

use std::{collections::VecDeque, io::Cursor, iter, mem};

use json_event_parser::JsonEvent;

use super::{
    Encoding, Entry, Format, StoredSolution,
    board::Board,
    dialect::{Doubt, Reading},
    drawing::{count_rows, is_board, is_framed_board, other_wall},
    entry::title_of,
    lines::Lines,
    moves::is_moves,
    notes::{Note, Notes},
    row::{Shape, Symbols},
    window::Window,
    xsb::Pack,
};

/// The keys of a title, the best first.
const TITLE_KEYS: [&str; 3] = ["title", "name", "id"];
const SOLUTION_KEYS: [&str; 3] = ["solution", "lurd", "moves"];
/// A board under any other key has that for its title, unless its object gives one.
const BOARD_KEYS: [&str; 12] = [
    "board", "data", "grid", "layout", "level", "lines", "map", "puzzle", "rows", "state", "text",
    "xsb",
];

pub(super) struct Tree {
    reading: Reading,
    format: Format,
    open: Vec<Open>,
    pub ready: VecDeque<Entry>,
    /// Of the document as a whole.
    pub notes: Notes,
    /// Whether any text has looked like a row.
    pub has_rows: bool,
}

enum Open {
    List(List),
    Object(Box<Object>),
}

/// A list of texts, which may be rows, or the cells of one row.
#[derive(Default)]
struct List {
    board: Board,
    rows: usize,
    others: usize,
    cells: String,
}

#[derive(Default)]
struct Object {
    key: String,
    /// Its board waits for the fields that follow.
    entry: Option<Entry>,
    titles: [String; TITLE_KEYS.len()],
    solutions: Vec<StoredSolution>,
    notes: Notes,
    /// Whether it is a line of our own reports, whose other fields no person wrote.
    is_report: bool,
}

fn position(keys: &[&str], key: &str) -> Option<usize> {
    keys.iter().position(|known| known.eq_ignore_ascii_case(key))
}

/// The boards in one text, which is read as a pack. Their lines count from its first.
pub(super) fn boards_in(text: &str, reading: &Reading) -> impl Iterator<Item = Entry> + use<> {
    let mut pack = (text.contains(['\n', '\r', '|']) || text.contains("\\n")).then(|| {
        // Line breaks may have been escaped once too often.
        let text = if text.contains('\n') { text.into() } else { text.replace("\\n", "\n") };
        let encoding = Some(Encoding(encoding_rs::UTF_8));
        let window = Window::new(Box::new(Cursor::new(text)), encoding, Doubt::default()).ok()?;
        Some(Pack::new(Lines::new(window, reading.dialect.symbols.clone()), reading.clone()))
    });
    let format = Format::Xsb;
    iter::from_fn(move || {
        pack.as_mut()?.as_mut()?.next().unwrap_or_else(|error| {
            pack = None;
            Some(Entry::damaged(format, 1, error.to_string()))
        })
    })
}

impl Tree {
    pub fn new(reading: Reading, format: Format) -> Self {
        let (open, ready, notes) = Default::default();
        Self { reading, format, open, ready, notes, has_rows: false }
    }

    pub fn is_board(&self, text: &str) -> bool {
        boards_in(text, &self.reading).next().is_some()
    }

    pub fn is_at_top(&self) -> bool {
        self.open.is_empty()
    }

    /// Gives up the values that are open, but not their boards. Says whether there was one.
    pub fn abandon(&mut self) -> bool {
        let had_board = self.release();
        self.open.clear();
        had_board
    }

    pub fn take(&mut self, event: JsonEvent<'_>, line: u64) {
        match (event, self.open.last_mut()) {
            (JsonEvent::StartArray, _) => self.open.push(Open::List(List::default())),
            (JsonEvent::StartObject, _) => self.open.push(Open::Object(Box::default())),
            (JsonEvent::ObjectKey(key), Some(Open::Object(object))) => {
                object.is_report |= key == "fingerprint";
                key.as_ref().clone_into(&mut object.key);
            }
            (JsonEvent::String(text), _) => self.text(&text, line),
            (JsonEvent::Number(number), Some(Open::Object(object))) => {
                object.note(&number, &self.reading);
            }
            (JsonEvent::EndArray | JsonEvent::EndObject, _) => match self.open.pop() {
                Some(Open::List(list)) => self.end_list(&list, line),
                Some(Open::Object(object)) => self.end_object(*object),
                None => {}
            },
            _ => {}
        }
    }

    fn text(&mut self, text: &str, line: u64) {
        let mut has_board = false;
        for mut entry in boards_in(text, &self.reading) {
            // A text of JSON stands on one line.
            let step = u64::from(self.format == Format::Table && text.contains('\n'));
            entry.renumber(|own| line + step * (own - 1));
            // The words around it are as likely to be a prompt, and its moves a model's guess.
            let title = mem::take(&mut entry.title);
            entry.notes.add_comment(if self.reading.keeps_notes() { &title } else { "" });
            self.add(Entry { format: self.format, solutions: Vec::new(), ..entry });
            has_board = true;
        }
        match self.open.last_mut() {
            _ if has_board => {}
            Some(Open::List(list)) if text.chars().count() == 1 => {
                list.cells.extend(text.chars().filter(|_| list.rows + list.others < 1 << 16));
                list.push(text, line, &self.reading);
            }
            Some(Open::List(list)) => self.has_rows |= list.push(text, line, &self.reading),
            Some(Open::Object(object)) => object.text(text, line, &self.reading),
            None => {}
        }
    }

    fn end_list(&mut self, list: &List, line: u64) {
        if list.cells.is_empty() || list.cells.chars().count() != list.rows + list.others {
            self.offer(list);
        } else if let Some(Open::List(outer)) = self.open.last_mut() {
            outer.push(&list.cells, line, &self.reading);
        }
    }

    fn end_object(&mut self, mut object: Object) {
        match (object.release(), self.open.last_mut()) {
            (Some(entry), _) => self.ready.push_back(entry),
            _ if object.is_report || !self.reading.keeps_notes() => {}
            (None, Some(Open::Object(outer))) => outer.notes.append(object.into_notes()),
            (None, _) => self.notes.append(object.into_notes()),
        }
    }

    /// Takes a list for a level if it is a board.
    fn offer(&mut self, list: &List) {
        let (board, symbols) = (&list.board, list.board.symbols());
        let Some((line, top, _)) = board.lines().next() else { return };
        let is_foreign =
            |wall| is_framed_board(&board.lines().map(|it| it.1.trim()).collect::<Vec<_>>(), wall);
        let is_usual =
            list.rows > list.others && count_rows(board, symbols) >= 3 && is_board(board, symbols);
        if is_usual || other_wall(top).is_some_and(is_foreign) {
            self.add(self.reading.entry(self.format, board, line));
        }
    }

    fn add(&mut self, mut entry: Entry) {
        self.has_rows = true;
        self.release();
        match self.open.last_mut() {
            Some(Open::Object(object)) => {
                if self.format == Format::Json && position(&BOARD_KEYS, &object.key).is_none() {
                    entry.title = title_of(&object.key);
                }
                object.entry = Some(entry);
            }
            _ => self.ready.push_back(entry),
        }
    }

    /// Lets the board go that waits, if one does.
    fn release(&mut self) -> bool {
        let before = self.ready.len();
        for open in &mut self.open {
            if let Open::Object(object) = open {
                self.ready.extend(object.release());
            }
        }
        self.ready.len() > before
    }
}

impl List {
    /// Returns whether the text is a row with walls.
    fn push(&mut self, text: &str, line: u64, reading: &Reading) -> bool {
        let text = reading.spell(text);
        let text = text.trim_end();
        let is_row = Shape::of(text).0 == Shape::Row;
        *(if is_row { &mut self.rows } else { &mut self.others }) += 1;
        self.board.push(line, text, Symbols::of(text.as_bytes()), false);
        is_row && text.contains("###")
    }
}

impl Object {
    fn text(&mut self, text: &str, line: u64, reading: &Reading) {
        if let Some(rank) = position(&TITLE_KEYS, &self.key) {
            self.titles[rank] = title_of(text);
        } else if position(&SOLUTION_KEYS, &self.key).is_some() && is_moves(text) {
            self.solutions = vec![StoredSolution::new(line, text.into())];
        } else {
            self.note(text, reading);
        }
    }

    fn note(&mut self, text: &str, reading: &Reading) {
        if reading.keeps_notes() {
            self.notes.add(&self.key, text);
        }
    }

    /// Its level, with the fields so far.
    fn release(&mut self) -> Option<Entry> {
        let mut entry = self.entry.take()?;
        if let Some(title) = self.titles.iter_mut().find(|title| !title.is_empty()) {
            entry.title = mem::take(title);
        }
        entry.solutions = mem::take(&mut self.solutions);
        let rest = Self {
            titles: mem::take(&mut self.titles),
            notes: mem::take(&mut self.notes),
            ..Self::default()
        };
        if !self.is_report {
            entry.notes.append(rest.into_notes());
        }
        Some(entry)
    }

    fn into_notes(self) -> Notes {
        let mut notes = Notes::default();
        for title in self.titles.iter().filter(|title| !title.is_empty()) {
            notes.add(Note::TITLE, title);
        }
        notes.append(self.notes);
        notes
    }
}
