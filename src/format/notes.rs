//! The text between two boards: the title and solutions of one, and the title of the next.

use super::{Entry, MAX_LINE, StoredSolution, entry::title_of, lurd::parse_at_most};
use crate::replay;

/// The most solutions kept for one level.
const MAX_SOLUTIONS: usize = 1000;

/// Follows the lines after a board, or before the first.
#[derive(Default)]
pub(super) struct Notes {
    /// The level that the notes belong to.
    entry: Option<Entry>,
    /// Whether a `Title:` line has named it.
    titled: bool,
    /// The bytes of its solutions.
    stored: usize,
    /// The title of a board that came now.
    next_title: String,
    /// Whether a text line now would be neither the first nor after a blank line.
    after_text: bool,
    moves: Moves,
    /// A warning from before the first board, which goes to that one.
    early_warning: Option<(u64, &'static str)>,
    /// A line that was read with the next board, but stands under it.
    held: Option<(u64, String)>,
}

/// What a line of moves would be.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Moves {
    /// A solution only if it cannot be a word.
    #[default]
    Unannounced,
    /// The start of a solution.
    Announced,
    /// More of the last solution.
    Solution,
    /// The start of a saved game.
    AnnouncedOther,
    /// More of a saved or reverse game.
    Other,
}

impl Notes {
    /// Starts on the notes of `next`, if there is one, and returns the level before it, finished.
    pub fn turn_to(&mut self, mut next: Option<Entry>) -> Option<Entry> {
        let ended = std::mem::take(self);
        if let Some(next) = &mut next {
            next.title = ended.next_title;
            if let Some((line, warning)) = ended.early_warning {
                next.warn(line, warning);
            }
        }
        self.entry = next;
        if let Some((line, text)) = ended.held {
            self.text(line, &text);
        }
        ended.entry
    }

    /// Keeps a line of text for the notes of the next board.
    pub fn after_next_board(&mut self, line: u64, text: String) {
        self.held = Some((line, text));
    }

    /// Puts a warning on the nearest level.
    pub fn warn(&mut self, line: u64, warning: &'static str) {
        match &mut self.entry {
            Some(entry) => entry.warn(line, warning),
            None => self.early_warning = self.early_warning.or(Some((line, warning))),
        }
    }

    pub fn blank(&mut self) {
        self.after_text = false;
        if self.is_in_moves() {
            self.moves = Moves::Unannounced;
        }
    }

    /// Takes note of text that says nothing about either level, such as a banner.
    pub fn other(&mut self) {
        self.pass(Moves::Unannounced);
    }

    pub fn is_in_moves(&self) -> bool {
        matches!(self.moves, Moves::Solution | Moves::Other)
    }

    /// Takes note of a line of text.
    pub fn text(&mut self, line: u64, text: &str) {
        let text = text.trim_start();
        if text.starts_with("::") {
            return;
        } else if self.is_in_moves() && is_mostly_moves(text) {
            return self.more_moves(text);
        } else if self.starts_moves(text) {
            return self.start_moves(line, text);
        }

        let heading = heading(text);
        let key = key_and_value(text);
        if let Some((key, value)) = key
            && key.eq_ignore_ascii_case("title")
        {
            self.name(title_of(value));
            return self.other();
        }
        if let Some(heading) = heading
            && let Some((_, moves)) = text.rsplit_once(':')
            && (is_moves(moves) || is_reverse_game(moves.trim_start()))
        {
            self.moves = heading;
            return self.start_moves(line, moves.trim_start());
        }
        // Keys such as the solver's name can stand between a heading and its moves.
        let waiting = key.is_some() && !self.is_in_moves();
        let is_title = key.is_none() && !self.after_text;
        self.pass(heading.unwrap_or(if waiting { self.moves } else { Moves::Unannounced }));
        if is_title {
            self.next_title.push_str(title_of(text.trim_start_matches(';')));
        }
    }

    /// Adds a line to the moves that are being read.
    pub fn more_moves(&mut self, text: &str) {
        let last = self.entry.as_mut().and_then(|entry| entry.solutions.last_mut());
        // A solution that is cut off here is still over the limit on steps.
        if let Some(solution) = last.filter(|last| last.text.len() < MAX_LINE)
            && self.moves == Moves::Solution
        {
            solution.text.push_str(text);
            self.stored += text.len();
        }
    }

    /// Passes a line that is not a title.
    fn pass(&mut self, moves: Moves) {
        self.next_title.clear();
        self.after_text = true;
        self.moves = moves;
    }

    fn name(&mut self, title: &str) {
        if let Some(entry) = self.entry.as_mut().filter(|_| !self.titled && !title.is_empty()) {
            title.clone_into(&mut entry.title);
            self.titled = true;
        }
    }

    fn starts_moves(&self, text: &str) -> bool {
        let Some(entry) = &self.entry else { return false };
        if is_reverse_game(text) {
            return true;
        } else if matches!(self.moves, Moves::Announced | Moves::AnnouncedOther) {
            return is_mostly_moves(text);
        }
        // "Dull" and "3D" are titles, unless they happen to solve the level.
        let capital_inside =
            |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
        let solves = || match (&entry.level, parse_at_most(text, 256)) {
            (Ok(level), Ok(directions)) => replay(level, directions).is_ok(),
            _ => false,
        };
        is_moves(text)
            && (text.split(' ').any(|word| word.len() >= 8)
                || text.as_bytes().windows(2).any(capital_inside)
                || solves())
    }

    fn start_moves(&mut self, line: u64, text: &str) {
        let wanted = self.moves != Moves::AnnouncedOther && !text.starts_with('[');
        self.pass(Moves::Other);
        let Some(entry) = self.entry.as_mut().filter(|_| wanted) else { return };
        if entry.solutions.len() == MAX_SOLUTIONS || self.stored >= MAX_LINE {
            return entry.warn(line, "the solutions from here on are over the limit for one level");
        }
        entry.solutions.push(StoredSolution { line, text: String::new() });
        self.moves = Moves::Solution;
        self.more_moves(text);
    }
}

/// The parts of a `Key: value` line. A key has no digits, so `Level 2: The cave` is a title.
pub(super) fn key_and_value(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let end = text.find(|c: char| !c.is_alphabetic() && !" -_/".contains(c))?;
    let value = text[end..].strip_prefix(':')?;
    text.starts_with(char::is_alphabetic).then(|| (text[..end].trim_end(), value.trim_start()))
}

/// What the line announces, if it is the heading of some moves.
fn heading(text: &str) -> Option<Moves> {
    let is = |word: &str, names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
    if words.clone().any(|word| is(word, &["solution", "solutions"])) {
        return Some(Moves::Announced);
    }
    words.any(|word| is(word, &["snapshot", "savegame", "saved"])).then_some(Moves::AnnouncedOther)
}

fn is_step(byte: u8) -> bool {
    b"lurdLURD".contains(&byte)
}

/// Whether a byte can stand between steps.
pub(super) fn is_notation(byte: u8) -> bool {
    byte.is_ascii_digit() || b"()* \t".contains(&byte)
}

pub(super) fn is_moves(text: &str) -> bool {
    text.bytes().all(|byte| is_step(byte) || is_notation(byte)) && text.bytes().any(is_step)
}

/// Where moves are expected, moves with a typing error are a wrong solution and not a note.
fn is_mostly_moves(text: &str) -> bool {
    let steps = || text.bytes().filter(|&byte| is_step(byte)).count();
    is_moves(text) || (!text.contains([' ', ':']) && 4 * steps() >= 3 * text.len())
}

fn is_reverse_game(text: &str) -> bool {
    let known = |byte: u8| is_step(byte) || is_notation(byte) || b"[]".contains(&byte);
    text.starts_with('[') && text.bytes().all(known) && text.bytes().any(is_step)
}
