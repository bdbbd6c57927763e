//! XSB and `.sok` packs: finds the boards among the notes.

use std::{collections::VecDeque, mem};

use super::{
    Entry, Format, InvalidLevel, ReadError,
    board::Board,
    dialect::Reading,
    drawing::{count_rows, is_board, is_framed_board, other_wall},
    gap::Gap,
    key::key_and_value,
    lines::Lines,
    moves::{is_moves, is_notation},
    notes::{CommentMark, Notes},
    row::{Shape, Symbols, has_words, is_middle, is_rule, split_note},
    titles::{Layout, Titles},
    worded::{complete, may_be_worded},
};
use crate::Level;

/// How much memory the levels may take that wait for a decision on where titles stand.
const SURVEY_BYTES: usize = 2 << 20;
/// After this many rows without a break, the file is given up rather than searched for their end.
const HOPELESS_ROWS: u64 = 100_000;
const FRAGMENT: &str = "this looks like part of a board, \
    but a board has 3 rows or more, with no blank line between them";

/// Streams the levels of a pack.
pub(super) struct Pack<'a> {
    lines: Lines<'a>,
    reading: Reading,
    /// Of the pack as a whole.
    pub notes: Notes,
    /// The text since the last board.
    gap: Gap,
    /// The gaps before it, and about how much memory they took, while there is no layout yet.
    waiting: (VecDeque<Gap>, usize),
    layout: Option<Layout>,
    titles: Titles,
    /// The run of lines that could be rows.
    block: Board,
    /// The notes beside its rows, and a heading that touches it from below.
    beside: Vec<(u64, String)>,
    heading: Option<(u64, String)>,
    /// Whether the current line ended a block and is still to be looked at.
    line_waits: bool,
    /// Before this line, no row with words is near a player.
    futile_until: u64,
    /// How many rows were in blocks too short for a board, and where the first with a player was.
    fragments: (usize, Option<u64>),
    /// Once the lines have ended: how.
    end: Option<Result<(), ReadError>>,
}

impl<'a> Pack<'a> {
    pub fn new(lines: Lines<'a>, reading: Reading) -> Self {
        let (notes, waiting, layout, titles, block, beside, heading) = Default::default();
        let (gap, line_waits, fragments) =
            (Gap::new(None, reading.keeps_notes()), false, (0, None));
        Self {
            lines,
            reading,
            notes,
            gap,
            waiting,
            layout,
            titles,
            block,
            beside,
            heading,
            line_waits,
            futile_until: 0,
            fragments,
            end: None,
        }
    }

    /// Passes the first line of text as a note that is no title.
    pub fn skip_first_line(&mut self) -> Result<(), ReadError> {
        while self.lines.advance()? && self.lines.text().is_empty() {}
        self.gap.remark(self.lines.number(), self.lines.text());
        Ok(())
    }

    /// The next level. It is complete only once the board after it has been found.
    pub fn next(&mut self) -> Result<Option<Entry>, ReadError> {
        loop {
            let entry = match (self.layout, &mut self.end) {
                (Some(layout), _) if !self.waiting.0.is_empty() => (self.waiting.0.pop_front())
                    .and_then(|mut gap| self.titles.settle(&mut gap, layout, &mut self.notes)),
                (_, Some(end)) => return mem::replace(end, Ok(())).map(|()| None),
                _ => self.read_gap(),
            };
            if entry.is_some() {
                return Ok(entry);
            }
        }
    }

    /// Reads up to and including the next board. Gives the level before, unless that has to wait.
    fn read_gap(&mut self) -> Option<Entry> {
        let mut next = self.next_board().unwrap_or_else(|error| {
            self.end = Some(Err(error));
            None
        });
        if next.is_none() {
            self.end.get_or_insert(Ok(()));
        }
        self.gap.close(next.as_mut());
        let entry = match self.layout {
            Some(layout) => self.titles.settle(&mut self.gap, layout, &mut self.notes),
            None => {
                self.survey();
                None
            }
        };
        self.gap = Gap::new(next, self.reading.keeps_notes());
        self.pass_text_of_block();
        entry
    }

    /// Holds the gap back, and decides on the layout if the time has come.
    fn survey(&mut self) {
        let (gaps, bytes) = &mut self.waiting;
        let level = self.gap.entry.as_ref().and_then(|entry| entry.level.as_ref().ok());
        // Notes do not count, so that titles are the same whether or not they are kept.
        *bytes += size_of::<Gap>() + self.gap.bytes[0] + level.map_or(0, |it| it.tiles().len());
        gaps.push_back(mem::take(&mut self.gap));
        self.layout = match self.end.is_some() || *bytes > SURVEY_BYTES {
            true => Some(Layout::of(gaps.make_contiguous())),
            false => Layout::evident(gaps.make_contiguous()),
        };
    }

    fn pass_text_of_block(&mut self) {
        self.beside.drain(..).for_each(|(line, note)| self.gap.remark(line, &note));
        if let Some((line, text)) = self.heading.take() {
            self.gap.text(line, &text);
        }
    }

    /// For a file without levels: the error to give if it was evidently meant to have one.
    pub fn near_miss(&self) -> Option<ReadError> {
        let (rows, line) = self.fragments;
        line.filter(|_| rows >= 3).map(|line| ReadError::damaged(line, FRAGMENT))
    }

    /// Passes notes up to and including the next board.
    fn next_board(&mut self) -> Result<Option<Entry>, ReadError> {
        while mem::take(&mut self.line_waits) || self.lines.advance()? {
            let (shape, symbols) = Shape::of(self.lines.text());
            if may_be_worded(symbols) {
                let start = self.lines.number();
                self.block.clear();
                if self.complete_block()? {
                    match self.judge_block(start) {
                        None => continue,
                        entry => return Ok(entry),
                    }
                }
            }
            let starts_block = match shape {
                Shape::Blank => {
                    self.gap.blank(self.lines.number());
                    continue;
                }
                Shape::Floor => continue,
                Shape::Row => !self.is_title(symbols)?,
                _ => symbols.has(Symbols::WALL) && self.is_garbled_top()?,
            };
            let entry = match starts_block {
                true => self.read_block(symbols)?,
                false => self.read_text()?,
            };
            if entry.is_some() {
                return Ok(entry);
            }
        }
        Ok(None)
    }

    /// Reads the rest of the block, if it is a board with words beside the current row.
    fn complete_block(&mut self) -> Result<bool, ReadError> {
        let Some(words) = complete(&mut self.block, &mut self.lines, &mut self.futile_until)?
        else {
            return Ok(false);
        };
        self.beside.extend(words.into_iter().filter(|_| self.reading.keeps_notes()));
        Ok(true)
    }

    /// Whether the current line has words and walls, and the player right below it.
    fn is_garbled_top(&mut self) -> Result<bool, ReadError> {
        let text = self.lines.text();
        Ok(text.contains("###")
            && !is_note(text)
            && self.lines.look_ahead(|line| Some(is_players_row(line)))? == Some(true))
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

    /// Passes a line of text, or what it opens: a comment block, or a board in other symbols.
    fn read_text(&mut self) -> Result<Option<Entry>, ReadError> {
        let (line, text) = (self.lines.number(), self.lines.text());
        if CommentMark::of(text) == Some(CommentMark::Open) {
            self.read_comment()?;
        } else if let Some(wall) = other_wall(text)
            && let Some(entry) = self.read_foreign_board(wall)?
        {
            return Ok(Some(entry));
        } else if self.gap.is_in_moves() && self.is_wrapped_run_length()? {
            self.gap.more_moves(line, self.lines.text().trim_start());
        } else {
            self.gap.text(line, self.lines.text());
        }
        Ok(None)
    }

    /// Wrapping can leave part of a run length on a line by itself, but a number can be a title.
    fn is_wrapped_run_length(&mut self) -> Result<bool, ReadError> {
        let text = self.lines.text();
        Ok(text.bytes().all(is_notation)
            && (text.contains(['(', ')'])
                || self.lines.look_ahead(|line| Some(is_moves(line)))? == Some(true)))
    }

    fn read_comment(&mut self) -> Result<(), ReadError> {
        self.gap.block(self.lines.number());
        if self.lines.look_ahead(CommentMark::of)? == Some(CommentMark::Close) {
            self.gap.remark(self.lines.number(), self.lines.as_written());
            while self.lines.advance()? {
                self.gap.remark(self.lines.number(), self.lines.as_written());
                if CommentMark::of(self.lines.text()).is_some() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Reads the board with walls of `wall` that starts at the current line, if one does.
    fn read_foreign_board(&mut self, wall: char) -> Result<Option<Entry>, ReadError> {
        let mut rows = vec![self.lines.text().trim().to_owned()];
        // Under a line of walls that is no top there may be many more, so few of those are looked at.
        let mut solid = 0;
        self.lines.look_ahead(|line| {
            solid = if other_wall(line).is_some() { solid + 1 } else { 0 };
            let row = line.trim();
            let is_row = row.starts_with(wall) && rows.len() < Level::MAX_SIDE && solid < 8;
            rows.extend(is_row.then(|| row.to_owned()));
            (!is_row).then_some(())
        })?;
        if !is_framed_board(&rows.iter().map(String::as_str).collect::<Vec<_>>(), wall) {
            return Ok(None);
        }
        let start = self.lines.number();
        self.block.clear();
        for row in 0..rows.len() {
            if row == 0 || self.lines.advance()? {
                let (line, text) = (self.lines.number(), self.lines.text());
                self.block.push(line, text, Symbols::of(text.trim().as_bytes()), false);
            }
        }
        let mut entry = self.reading.entry(Format::Xsb, &self.block, start);
        entry.level = Err(InvalidLevel::with_walls_of(wall, start));
        Ok(Some(entry))
    }

    /// Reads the block that starts at the current line, and returns it if it is a board.
    fn read_block(&mut self, first: Symbols) -> Result<Option<Entry>, ReadError> {
        let start = self.lines.number();
        let (mut shape, mut symbols, mut rows) = (Shape::Row, first, 0);
        self.block.clear();
        loop {
            let (line, mut text) = (self.lines.number(), self.lines.text());
            if symbols.has(Symbols::NOTE) {
                let (row, note) = split_note(text);
                let note = note.filter(|_| self.reading.keeps_notes());
                self.beside.extend(note.map(|note| (line, note.into())));
                text = row;
            }
            self.block.push(line, text, symbols, self.lines.is_quoted());
            match shape {
                Shape::Row => (rows, self.heading) = (self.block.lines().len(), None),
                Shape::Heading => self.heading = Some((line, text.to_owned())),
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
            if may_be_worded(symbols) && self.complete_block()? {
                rows = self.block.lines().len();
                break;
            }
            let may_be_rule =
                matches!(shape, Shape::Floor | Shape::Row) && !symbols.has(Symbols::WALL);
            if may_be_rule && self.parts_two_boards(shape)? {
                break;
            } else if matches!(shape, Shape::Text | Shape::Heading) && self.is_garbled_bottom() {
                shape = Shape::Row;
                continue;
            }
            self.line_waits = match shape {
                Shape::Blank => true,
                Shape::Text => !self.is_garbled_row()?,
                Shape::Row => self.is_next_title(symbols),
                Shape::Floor | Shape::Heading => false,
            };
            if self.line_waits {
                break;
            }
        }
        self.block.truncate(rows);
        let entry = self.judge_block(start);
        if entry.is_none() {
            self.pass_text_of_block();
        }
        Ok(entry)
    }

    /// Whether the current line, of floor or of stars, is ruled between two closed boards.
    fn parts_two_boards(&mut self, shape: Shape) -> Result<bool, ReadError> {
        let is_long = is_rule(self.lines.text().trim());
        let last = self.block.lines().next_back();
        let is_closed = last.is_some_and(|(_, row, it)| it.has(Symbols::WALL) && !is_middle(row));
        if shape == Shape::Row && !is_long || !is_closed || self.block.overflowed() {
            return Ok(false);
        }
        let (above, mut below) = (self.block.symbols(), Symbols::default());
        let mut is_top = true;
        self.lines.look_ahead(|line| match Shape::of(line) {
            (Shape::Floor, _) => None,
            (Shape::Row, symbols) if !mem::take(&mut is_top) || !is_middle(line) => {
                below.add(symbols);
                symbols.has(Symbols::PLAYER).then_some(())
            }
            _ => Some(()),
        })?;
        let has_player = [above, below].map(|symbols| symbols.has(Symbols::PLAYER));
        // One of two boards may lack its player, and must not spoil the other.
        let is_level = |symbols: Symbols| {
            symbols.has(Symbols::PLAYER)
                || shape == Shape::Floor
                    && is_long
                    && symbols.has(Symbols::LOOSE_BOX)
                    && symbols.has(Symbols::GOAL)
        };
        Ok(has_player.contains(&true) && is_level(above) && is_level(below))
    }

    /// Whether the current line has words and walls, and the player right above it.
    fn is_garbled_bottom(&self) -> bool {
        let text = self.lines.text();
        let above = self.block.lines().next_back();
        text.contains("###") && !is_note(text) && above.is_some_and(|it| is_players_row(it.1))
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
        if is_note(text) {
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
        let rows = count_rows(&self.block, symbols);
        if rows < 3 && !self.block.overflowed() {
            self.note_fragment(start, rows, symbols);
            return None;
        } else if !is_board(&self.block, symbols) {
            self.gap.block(start);
            self.block.lines().for_each(|(line, text, _)| self.gap.remark(line, text));
            return None;
        }
        let mut entry = self.reading.entry(Format::Xsb, &self.block, start);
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
            return self.block.lines().for_each(|(line, text, _)| self.gap.text(line, text));
        }
        let worth_keeping = self.block.lines().filter(|(_, text, _)| !is_rule(text.trim()));
        worth_keeping.for_each(|(line, text, _)| self.gap.remark(line, text));
        self.fragments.0 += rows;
        if symbols.has(Symbols::PLAYER) && symbols.has(Symbols::WALL) {
            self.fragments.1.get_or_insert(start);
            self.gap.warn(start, FRAGMENT);
        }
    }
}

/// Whether a line is marked as text.
fn is_note(line: &str) -> bool {
    let text = line.trim_start();
    text.starts_with(';') && !text.ends_with('#')
        || key_and_value(text).is_some()
        || text.starts_with("::")
}

fn is_players_row(line: &str) -> bool {
    let (shape, symbols) = Shape::of(line);
    shape == Shape::Row
        && symbols.has(Symbols::PLAYER)
        && symbols.has(Symbols::WALL)
        && !symbols.has(Symbols::BAR | Symbols::STRAY)
}
