//! Tells the moves under a board from words, and a solution from a saved game.

use super::{Entry, MAX_LINE, answer::NO_SOLUTION, key::key_and_value, lurd::parse_at_most};
use crate::{Level, puzzle::Grid};

/// Moves are tried on the board up to so many steps. Longer ones count as a solution.
const TRIED_STEPS: usize = 1 << 20;
/// A line of moves up to so long may be a title instead.
const TITLE_BYTES: usize = 24;

/// What a solution is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Moves,
    Pushes,
}

/// What a line says of the moves that follow it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    /// `Solution/Pushes` also says what it is best in, and so does the `optimal for pushes` of `show`.
    Solution(Option<Measure>),
    /// A saved game, or a game played in reverse.
    Snapshot,
}

/// The words of a heading that says nothing but what follows.
const PLAIN_WORDS: [&str; 9] =
    ["solution", "solutions", "best", "optimal", "for", "moves", "pushes", "and", "lurd"];

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

fn is_among(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| word.eq_ignore_ascii_case(name))
}

impl Heading {
    /// What a line announces. `Solution name: Lulu` and `Own solution: yes` announce nothing.
    pub fn of(line: &str) -> Option<Self> {
        // Every subject has that letter, and most titles lack it.
        if !line.bytes().any(|byte| byte.eq_ignore_ascii_case(&b's')) {
            return None;
        }
        let (name, value) = key_and_value(line).unzip();
        let name = name.unwrap_or(line);
        let has = |names: &[&str]| words(name).any(|word| is_among(word, names));
        let subjects = ["solution", "solutions", "snapshot", "savegame", "saved"];
        let mut rest = words(name).skip_while(|word| !is_among(word, &subjects));
        let subject = rest.next()?;
        if let Some(value) = value.filter(|_| !Self::is_plain(name)) {
            let links = ["by", "of", "for", "from", "in", "with", "game"];
            let is_attribute = rest.next().is_some_and(|word| !is_among(word, &links));
            if is_attribute || !value.is_empty() && (!is_moves(value) || could_be_words(value)) {
                return None;
            }
        }
        let is_solution = is_among(subject, &subjects[..2]) || has(&subjects[..2]);
        let is_forward_and_whole = !has(&["reverse", "partial", "unfinished", "incomplete"]);
        let line = line.to_ascii_lowercase();
        let after_slash =
            line.strip_prefix("solution/").and_then(|it| it.split([' ', ':', '(']).next());
        let as_shown = line.split_once("optimal for ").and_then(|it| it.1.split('-').next());
        let measure = match after_slash.or(as_shown) {
            Some("moves") => Some(Measure::Moves),
            Some("pushes") => Some(Measure::Pushes),
            _ => None,
        };
        Some(if is_solution && is_forward_and_whole {
            Self::Solution(measure)
        } else {
            Self::Snapshot
        })
    }

    /// Whether a heading has no words of its author's own, as `Best solution 12/4` has none.
    pub fn is_plain(line: &str) -> bool {
        words(line).all(|word| is_among(word, &PLAIN_WORDS))
    }
}

/// Lines of moves that are being read.
pub(super) struct Moves {
    pub line: u64,
    pub text: String,
    heading: Option<Heading>,
    /// Whether a heading or other words stand right above.
    has_caption: bool,
    /// The number of the last line, and where it starts in the text.
    last: (u64, usize),
}

/// What some lines of moves turn out to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// They claim to solve the level, which they may not.
    Solution,
    /// A saved game, by its heading or its jumps.
    Snapshot,
    /// A saved game, since they do not solve the level and claim nothing.
    Unfinished,
    /// Such as `Dull` or `3D`.
    Words,
}

impl Moves {
    /// The moves that start with this line, if any do.
    pub fn start(line: u64, text: &str, heading: Option<Heading>, caption: bool) -> Option<Self> {
        let text = if heading.is_some() || text.starts_with('`') { unquoted(text) } else { text };
        let is_reverse = is_moves_with_jumps(text) && text.contains('[') && text.contains(']');
        let starts = is_reverse || heading.map_or(is_moves(text), |_| is_mostly_moves(text));
        let heading = if is_reverse { Some(Heading::Snapshot) } else { heading };
        starts.then(|| Self {
            line,
            text: text.into(),
            heading,
            has_caption: caption,
            last: (line, 0),
        })
    }

    /// What their heading says that they are best in.
    pub fn measure(&self) -> Option<Measure> {
        if let Some(Heading::Solution(measure)) = self.heading { measure } else { None }
    }

    pub fn goes_on_with(&self, text: &str) -> bool {
        is_mostly_moves(text) || is_moves_with_jumps(text)
    }

    pub fn push(&mut self, line: u64, text: &str) {
        if text.contains('[') {
            self.heading = Some(Heading::Snapshot);
        }
        // A solution that is cut off here is still over the limit on steps.
        if self.text.len() < MAX_LINE {
            self.last = (line, self.text.len());
            self.text.push_str(text);
        }
    }

    /// Takes off the last line if it is a title under a whole solution, and gives it with its number.
    pub fn take_title(&mut self, level: &Level, touches_board: bool) -> Option<(u64, String)> {
        let (line, start) = self.last;
        let (before, last) = self.text.split_at(start);
        let solves = |text| play(level, text) == Some(true);
        let is_title = start > 0
            && last.len() <= TITLE_BYTES
            && solves(before)
            && (!solves(&self.text) && (touches_board || could_be_words(last))
                || touches_board && last.starts_with(char::is_uppercase));
        is_title.then(|| (line, self.text.split_off(start)))
    }

    /// `level` is `None` if it is not playable.
    pub fn meaning(&self, level: Option<&Level>, touches_board: bool) -> Meaning {
        let is_short = self.last.1 == 0 && self.text.len() <= TITLE_BYTES;
        let is_wordy = self.heading.is_none() && could_be_words(&self.text);
        let may_be_title = is_short && (touches_board || is_wordy);
        match self.heading {
            Some(Heading::Snapshot) => return Meaning::Snapshot,
            Some(Heading::Solution(_)) if !may_be_title => return Meaning::Solution,
            _ => {}
        }
        match level.and_then(|level| play(level, &self.text)) {
            Some(true) => Meaning::Solution,
            // Right under its heading, a line is a solution however wrong.
            _ if self.heading.is_some() && self.has_caption => Meaning::Solution,
            Some(false) if self.has_caption && !touches_board => Meaning::Unfinished,
            _ if may_be_title => Meaning::Words,
            Some(false) => Meaning::Unfinished,
            None if self.has_caption => Meaning::Unfinished,
            None => Meaning::Solution,
        }
    }
}

/// Moves without the quotation marks, Markdown or full stop around them.
fn unquoted(text: &str) -> &str {
    let inner = text.trim_start_matches(['*', ' ']).trim_end_matches(['*', ' ', '.']);
    Some(inner.trim_matches(['`', '"', '\''])).filter(|it| it.len() < inner.len()).unwrap_or(text)
}

/// Whether there is a playable level, and moves solve it.
pub(super) fn solves(entry: Option<&Entry>, text: &str) -> bool {
    entry.and_then(|entry| play(entry.level.as_ref().ok()?, text)) == Some(true)
}

/// Whether moves solve the level, or `None` if one of them is not legal.
fn play(level: &Level, text: &str) -> Option<bool> {
    let directions = match parse_at_most(text, TRIED_STEPS) {
        Ok(directions) => directions,
        Err(error) => return error.is_too_long().then_some(true),
    };
    let mut grid = Grid::new(level);
    directions.into_iter().try_for_each(|direction| grid.step(direction).map(drop)).ok()?;
    Some(grid.check_solved().is_ok())
}

pub(super) fn could_be_words(text: &str) -> bool {
    text.split(' ').all(|word| word.len() < 8)
}

fn is_step(byte: u8) -> bool {
    matches!(byte | 0x20, b'l' | b'u' | b'r' | b'd')
}

/// Whether a byte can stand between steps.
pub(super) fn is_notation(byte: u8) -> bool {
    byte.is_ascii_digit() || b"()* \t".contains(&byte)
}

pub(crate) fn is_moves(text: &str) -> bool {
    text.bytes().all(|byte| is_step(byte) || is_notation(byte)) && text.bytes().any(is_step)
}

/// Where moves are expected, moves with a typing error are a wrong solution and not a note.
pub(super) fn is_mostly_moves(text: &str) -> bool {
    let steps = || text.bytes().filter(|&byte| is_step(byte)).count();
    is_moves(text)
        || (!text.is_empty() && !text.contains([' ', ':']) && 4 * steps() >= 3 * text.len())
}

/// In a reverse game the player's jumps stand in square brackets.
fn is_moves_with_jumps(text: &str) -> bool {
    let known = |byte: u8| is_step(byte) || is_notation(byte) || b"[]".contains(&byte);
    text.bytes().all(known) && text.bytes().any(is_step)
}

/// The moves of a file that holds LURD, and no judge answer: its lines from the first of moves up
/// to the next of other text. Headings, keys and comments may stand around them.
pub(crate) fn loose_lurd(text: &str) -> Option<String> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim().trim_end_matches('\x1a'));
    let lines = lines.filter(|line| !line.is_empty()).map(|line| match line.rsplit_once(':') {
        Some((_, moves)) if Heading::of(line).is_some() && is_moves(moves) => moves,
        _ => line,
    });
    // A judge answer opens with a count, and its `L` is down. Its steps may also lack the count.
    let first = lines.clone().next().filter(|first| !first.eq_ignore_ascii_case(NO_SOLUTION))?;
    let count = first.parse::<usize>().ok();
    let mut lines = lines.skip_while(|line| line.starts_with(';') || !is_mostly_moves(line));
    let goes_on = |line: &&str| is_mostly_moves(line) || line.bytes().all(is_notation);
    let moves: String = lines.next().into_iter().chain(lines.take_while(goes_on)).collect();
    let has = |letters: &str| moves.contains(|letter| letters.contains(letter));
    let has_one_case = !has("lurd") || !has("LURD");
    let is_mistyped = count == Some(moves.len()) && has_one_case;
    (has("urdURD") && !is_mistyped || has("lL") && count.is_none() && !has("fbjFBJ"))
        .then_some(moves)
}
