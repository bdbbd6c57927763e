//! Boards in the cells of a table: CSV, with commas, semicolons or tabs.

use std::io::Read;

use csv::StringRecord;
use json_event_parser::JsonEvent;

use super::{
    Entry, Format, ReadError,
    dialect::Reading,
    feed::Feed,
    notes::Notes,
    row::Shape,
    tree::{Tree, boards_in},
    window::Window,
};

fn parser<R: Read>(separator: u8, text: R) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text)
}

/// The separator, if a file that starts with `head` has boards in cells, and none outside them.
pub(super) fn separator(head: &str, reading: &Reading) -> Option<u8> {
    let width = |separator| {
        let mut width = None;
        for row in parser(separator, head.as_bytes()).into_records().flatten() {
            // Tabs may only indent a row.
            let mut cells = row.iter().filter(|cell| !cell.trim().is_empty());
            let first = cells.next().unwrap_or_default();
            let is_in_cell = cells.next().is_some() || first.contains('\n');
            match row.iter().map(|cell| boards_in(cell, reading).count()).max() {
                Some(1) if is_in_cell => width = Some(row.len()),
                // A quotation mark that is not closed swallows a pack.
                Some(2..) => return None,
                _ if first.len() >= 3 && Shape::of(first).0 == Shape::Row => return None,
                _ => {}
            }
        }
        width
    };
    // No cell holds a board without one of these.
    memchr::memchr3(b'"', b'|', b'\\', head.as_bytes())?;
    let widths = b"\t;,".iter().filter_map(|&separator| Some((width(separator)?, separator)));
    widths.max_by_key(|it| it.0).map(|it| it.1)
}

/// Streams the boards of a table. Each row is read as an object whose keys are the header.
pub(super) struct Table<'a> {
    rows: csv::Reader<Feed<'a>>,
    /// The last row before the first board.
    header: StringRecord,
    tree: Tree,
}

impl<'a> Table<'a> {
    pub fn new(window: Window<'a>, separator: u8, reading: Reading) -> Self {
        let (rows, tree) =
            (parser(separator, Feed::new(window)), Tree::new(reading, Format::Table));
        Self { rows, header: StringRecord::new(), tree }
    }

    pub fn notes(&mut self) -> &mut Notes {
        &mut self.tree.notes
    }

    pub fn next(&mut self) -> Result<Option<Entry>, ReadError> {
        let mut row = StringRecord::new();
        while self.tree.ready.is_empty() {
            self.rows.get_mut().event_bytes = 0;
            let has_row = self.rows.read_record(&mut row).map_err(|error| {
                self.rows.get_mut().error.take().unwrap_or(ReadError::Io(error.into()))
            })?;
            if !has_row {
                break;
            }
            let breaks = |text: &str| text.matches('\n').count() as u64;
            // The row's own position is before any blank lines above it.
            let next = self.rows.position().line();
            let start = row.position().map_or(1, csv::Position::line);
            let mut line = start.max(next.saturating_sub(1 + breaks(row.as_slice())));
            if !self.tree.has_rows && !row.iter().any(|cell| self.tree.is_board(cell)) {
                if row.iter().any(|cell| !cell.trim().is_empty()) {
                    self.header = row.clone();
                }
                continue;
            }
            self.tree.take(JsonEvent::StartObject, line);
            for (column, cell) in row.iter().enumerate() {
                let name = self.header.get(column).map(str::trim).filter(|name| !name.is_empty());
                self.tree.take(JsonEvent::ObjectKey(name.unwrap_or("Cell").into()), line);
                self.tree.take(JsonEvent::String(cell.into()), line);
                line += breaks(cell);
            }
            self.tree.take(JsonEvent::EndObject, line);
        }
        Ok(self.tree.ready.pop_front())
    }
}
