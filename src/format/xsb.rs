//! XSB and `.sok` packs: finds the boards among the notes.

use super::{
    Entry, Format, ReadError,
    board::Board,
    lines::Lines,
    notes::{Notes, is_moves, is_notation, key_and_value},
    reader::Depth,
    row::{Shape, Symbols, has_words, is_middle},
};
use crate::Level;

/// After this many rows without a break, the file is given up rather than searched for their end.
const HOPELESS_ROWS: u64 = 100_000;
const FRAGMENT: &str = "this looks like part of a board, \
    but a board has 3 rows or more, with no blank line between them";

/// Streams the levels of a pack.
pub(super) struct Pack<'a> {
    lines: Lines<'a>,
    depth: Depth,
    notes: Notes,
    /// The run of lines that could be rows.
    block: Board,
    /// Whether the current line ended a block and is still to be looked at.
    line_waits: bool,
    /// How many rows were in blocks too short for a board, and where the first with a player was.
    fragments: (usize, Option<u64>),
    error: Option<ReadError>,
}

impl<'a> Pack<'a> {
    pub fn new(lines: Lines<'a>, depth: Depth) -> Self {
        let (notes, block) = Default::default();
        Self { lines, depth, notes, block, line_waits: false, fragments: (0, None), error: None }
    }

    /// The next level. It is complete only once the board after it has been found.
    pub fn next(&mut self) -> Result<Option<Entry>, ReadError> {
        loop {
            if let Some(error) = self.error.take() {
                return Err(error);
            }
            let next = self.next_board().unwrap_or_else(|error| {
                self.error = Some(error);
                None
            });
            let ended = next.is_none() && self.error.is_none();
            match self.notes.turn_to(next) {
                None if !ended => {}
                entry => return Ok(entry),
            }
        }
    }

    /// For a file without levels: the error to give if it was evidently meant to have one.
    pub fn near_miss(&self) -> Option<ReadError> {
        let (rows, line) = self.fragments;
        line.filter(|_| rows >= 3).map(|line| ReadError::damaged(line, FRAGMENT))
    }

    /// Passes notes up to and including the next board.
    fn next_board(&mut self) -> Result<Option<Entry>, ReadError> {
        while std::mem::take(&mut self.line_waits) || self.lines.advance()? {
            match Shape::of(self.lines.text()) {
                (Shape::Blank, _) => self.notes.blank(),
                (Shape::Floor, _) => {}
                (Shape::Row, symbols) if !self.is_title(symbols)? => {
                    if let Some(entry) = self.read_block(symbols)? {
                        return Ok(Some(entry));
                    }
                }
                _ => self.read_text()?,
            }
        }
        Ok(None)
    }

    /// Whether the current line, such as `B` or `2B`, is a title and not a row of placed boxes.
    fn is_title(&mut self, symbols: Symbols) -> Result<bool, ReadError> {
        if symbols.has(Symbols::WALL | Symbols::BAR) || !symbols.has(Symbols::LETTER) {
            return Ok(false);
        }
        let spelt_in_letters = self.lines.look_ahead(|line| match Shape::of(line) {
            (Shape::Blank | Shape::Text, _) => Some(false),
            (_, symbols) => symbols.has(Symbols::LETTER).then_some(true),
        })?;
        Ok(spelt_in_letters != Some(true))
    }

    fn read_text(&mut self) -> Result<(), ReadError> {
        let text = self.lines.text();
        if comment_mark(text) == Some(CommentMark::Open) {
            self.notes.other();
            if self.lines.look_ahead(comment_mark)? == Some(CommentMark::Close) {
                while self.lines.advance()? && comment_mark(self.lines.text()).is_none() {}
            }
            return Ok(());
        }
        // Wrapping can leave part of a run length on a line by itself, but a number can be a title.
        if self.notes.is_in_moves()
            && text.bytes().all(is_notation)
            && (text.contains(['(', ')'])
                || self.lines.look_ahead(|line| Some(is_moves(line)))? == Some(true))
        {
            self.notes.more_moves(self.lines.text().trim_start());
        } else {
            self.notes.text(self.lines.number(), self.lines.text());
        }
        Ok(())
    }

    /// Reads the block that starts at the current line, and returns it if it is a board.
    fn read_block(&mut self, first: Symbols) -> Result<Option<Entry>, ReadError> {
        let start = self.lines.number();
        let (mut shape, mut symbols) = (Shape::Row, first);
        let (mut rows, mut heading) = (0, None);
        self.block.clear();
        loop {
            let line = self.lines.number();
            self.block.push(line, self.lines.text(), symbols, self.lines.is_quoted());
            match shape {
                Shape::Row => (rows, heading) = (self.block.lines().len(), None),
                Shape::Heading => heading = Some((line, self.lines.text().to_owned())),
                _ => {}
            }
            if line - start > HOPELESS_ROWS {
                let limit = Level::MAX_SIDE;
                let cause = format!("the rows from here on are far over the limit of {limit}");
                return Err(ReadError::damaged(start, cause));
            } else if !self.lines.advance()? {
                break;
            }
            (shape, symbols) = Shape::of(self.lines.text());
            let ends = match shape {
                Shape::Blank => true,
                Shape::Text => !self.is_garbled_row()?,
                Shape::Row => self.is_next_title(symbols),
                Shape::Floor | Shape::Heading => false,
            };
            if ends {
                self.line_waits = true;
                break;
            }
        }
        self.block.truncate(rows);

        let entry = self.judge_block(start);
        if let Some((line, text)) = heading {
            match entry {
                Some(_) => self.notes.after_next_board(line, text),
                None => self.notes.text(line, &text),
            }
        }
        Ok(entry)
    }

    /// Whether the current line, such as `B`, stands under a board that is not spelt in letters.
    fn is_next_title(&self, symbols: Symbols) -> bool {
        symbols.has(Symbols::LETTER) && !symbols.has(Symbols::WALL | Symbols::BAR) && {
            let above = self.block.symbols();
            above.has(Symbols::PLAYER) && !above.has(Symbols::LETTER)
        }
    }

    /// Whether the current line, though nothing like a row, stands where only a row can.
    fn is_garbled_row(&mut self) -> Result<bool, ReadError> {
        let text = self.lines.text().trim_start();
        let is_note = text.starts_with(';') && !text.ends_with('#')
            || key_and_value(text).is_some()
            || text.starts_with("::");
        if is_note {
            return Ok(false);
        }
        let wordy = has_words(text.as_bytes()) || text.bytes().any(|byte| byte.is_ascii_digit());
        let above = self.block.lines().next_back().is_some_and(|(_, row, _)| is_middle(row));
        let below = self
            .lines
            .look_ahead(|line| Some((Shape::of(line).0 == Shape::Row).then(|| is_middle(line))))?;
        Ok(below.flatten().is_some_and(|below| if wordy { above && below } else { above || below }))
    }

    /// The block as a level, unless it is a note.
    fn judge_block(&mut self, start: u64) -> Option<Entry> {
        let symbols = self.block.symbols();
        let rows = if symbols.has(Symbols::BAR) {
            self.block.lines().map(|(_, text, _)| count_rows(text)).sum()
        } else {
            self.block.lines().len()
        };
        if rows < 3 && !self.block.overflowed() {
            self.note_fragment(start, rows, symbols);
            return None;
        } else if !has_pieces(&self.block, symbols) {
            self.notes.other();
            return None;
        }
        let mut entry = Entry::new(Format::Xsb, start, self.depth.level(&self.block, start));
        let lines = self.block.lines();
        if symbols.has(Symbols::RUN_LENGTH | Symbols::BAR) && lines.len() >= 3 {
            let mut packed = lines.filter(|line| line.2.has(Symbols::RUN_LENGTH | Symbols::BAR));
            if let (Some((line, ..)), None) = (packed.next(), packed.next()) {
                entry.warn(line, "only this row has a run length or a '|': is it a typing error?");
            }
        }
        Some(entry)
    }

    /// A block too short for a board is a note, but one with a player should not go unmentioned.
    fn note_fragment(&mut self, start: u64, rows: usize, symbols: Symbols) {
        if symbols.has(Symbols::STRAY) {
            return self.block.lines().for_each(|(line, text, _)| self.notes.text(line, text));
        }
        self.fragments.0 += rows;
        if symbols.has(Symbols::PLAYER) && symbols.has(Symbols::WALL) {
            self.fragments.1.get_or_insert(start);
            self.notes.warn(start, FRAGMENT);
        }
    }
}

/// The rows in a line, or at least 3 if a run length repeats some.
fn count_rows(line: &str) -> usize {
    let repeats = line
        .split('(')
        .skip(1)
        .any(|group| group.find('|').is_some_and(|bar| !group[..bar].contains(')')));
    line.split_terminator('|').count().max(if repeats || line.contains("|)") { 3 } else { 0 })
}

/// Whether a block has what makes it a level and not a drawing or a banner.
fn has_pieces(block: &Board, symbols: Symbols) -> bool {
    if !symbols.has(Symbols::STRAY) {
        // A frame of stars needs a player; one of walls is a level as soon as it holds anything.
        let contents = Symbols::INNER | if symbols.has(Symbols::WALL) { Symbols::BOX } else { 0 };
        return symbols.has(contents) || block.overflowed();
    }
    // In a board spelt in letters, one slip makes a word of the pieces next to it.
    let bytes = block.lines().flat_map(|(_, text, _)| text.bytes());
    let strays = bytes.filter(|&byte| Symbols::of(&[byte]).has(Symbols::STRAY)).count();
    if strays == 1 && symbols.has(Symbols::GOAL) && symbols.has(Symbols::PLAYER | Symbols::BOX) {
        return true;
    }
    let (mut all, mut in_clean_rows, mut wordy) = (Symbols::default(), Symbols::default(), false);
    for (_, text, symbols) in block.lines() {
        all.add(Symbols::outside_words(text.as_bytes()));
        wordy |= has_words(text.as_bytes());
        if !symbols.has(Symbols::STRAY) {
            in_clean_rows.add(symbols);
        }
    }
    // Beside words, a `*`, `+` or `$` is as likely to be part of the banner.
    !wordy && all.has(Symbols::PLAYER | Symbols::BOX)
        || in_clean_rows.has(Symbols::PLAYER | Symbols::LOOSE_BOX)
        || all.has(Symbols::PLAYER_ON_FLOOR) && all.has(Symbols::BOX)
        || all.has(Symbols::PLAYER) && all.has(Symbols::LOOSE_BOX)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum CommentMark {
    /// `Comment:` alone.
    Open,
    /// `Comment:` with its text on the same line.
    Inline,
    Close,
}

fn comment_mark(line: &str) -> Option<CommentMark> {
    let (word, rest) = line.trim_start().split_at_checked("comment".len())?;
    if !word.eq_ignore_ascii_case("comment") {
        return None;
    }
    let (key, value) = rest.split_once(':').map_or((rest, None), |(key, value)| (key, Some(value)));
    match (key.trim_end(), value) {
        ("", Some("")) => Some(CommentMark::Open),
        ("", Some(_)) => Some(CommentMark::Inline),
        (key, _) => {
            let closes = key.strip_prefix(['-', '_'])?.eq_ignore_ascii_case("end");
            closes.then_some(CommentMark::Close)
        }
    }
}
