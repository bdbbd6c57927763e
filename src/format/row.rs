//! Tells, from one line alone, whether it could be a row of a board.

/// Which kinds of character some text has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Symbols(u16);

impl Symbols {
    pub const WALL: u16 = 1;
    /// `$` or `b`.
    pub const LOOSE_BOX: u16 = 1 << 1;
    /// `*` or `B`.
    pub const PLACED_BOX: u16 = 1 << 2;
    pub const GOAL: u16 = 1 << 3;
    /// `@` or `p`.
    pub const PLAYER_ON_FLOOR: u16 = 1 << 4;
    /// `+` or `P`.
    pub const PLAYER_ON_GOAL: u16 = 1 << 5;
    /// One of `pPbB`.
    pub const LETTER: u16 = 1 << 6;
    /// `-` or `_`.
    pub const DASH: u16 = 1 << 7;
    /// A digit or a bracket.
    pub const RUN_LENGTH: u16 = 1 << 8;
    pub const BAR: u16 = 1 << 9;
    pub const TAB: u16 = 1 << 10;
    /// Anything that has no meaning in a board.
    pub const STRAY: u16 = 1 << 11;
    /// A note beside a row, whose characters do not count.
    pub const NOTE: u16 = 1 << 12;

    pub const BOX: u16 = Self::LOOSE_BOX | Self::PLACED_BOX;
    pub const PLAYER: u16 = Self::PLAYER_ON_FLOOR | Self::PLAYER_ON_GOAL;
    /// What only stands inside the outer wall.
    pub const INNER: u16 = Self::LOOSE_BOX | Self::GOAL | Self::PLAYER;
    /// What a row may start and end with.
    const BORDER: u16 = Self::WALL | Self::PLACED_BOX;

    pub fn of(text: &[u8]) -> Self {
        Self(text.iter().fold(0, |bits, &byte| bits | TABLE[usize::from(byte)]))
    }

    /// Like [`of`](Self::of), but without the letters of words, or the `@` of a mail address.
    pub fn outside_words(text: &[u8]) -> Self {
        let mut symbols = Self::default();
        let mut runs = letter_runs(text).peekable();
        let mut after_word = false;
        while let Some(run) = runs.next() {
            let in_address = run == b"@" && after_word && runs.peek().is_some_and(|r| is_word(r));
            after_word = is_word(run);
            if !after_word && !in_address {
                symbols.add(Self::of(run));
            }
        }
        symbols
    }

    /// Whether any of `kinds` is among them.
    pub fn has(self, kinds: u16) -> bool {
        self.0 & kinds != 0
    }

    pub fn add(&mut self, more: Self) {
        self.0 |= more.0;
    }
}

const TABLE: [u16; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = match byte as u8 {
            b' ' => 0,
            b'#' => Symbols::WALL,
            b'$' => Symbols::LOOSE_BOX,
            b'b' => Symbols::LOOSE_BOX | Symbols::LETTER,
            b'*' => Symbols::PLACED_BOX,
            b'B' => Symbols::PLACED_BOX | Symbols::LETTER,
            b'.' => Symbols::GOAL,
            b'@' => Symbols::PLAYER_ON_FLOOR,
            b'p' => Symbols::PLAYER_ON_FLOOR | Symbols::LETTER,
            b'+' => Symbols::PLAYER_ON_GOAL,
            b'P' => Symbols::PLAYER_ON_GOAL | Symbols::LETTER,
            b'-' | b'_' => Symbols::DASH,
            b'0'..=b'9' | b'(' | b')' => Symbols::RUN_LENGTH,
            b'|' => Symbols::BAR,
            b'\t' => Symbols::TAB,
            _ => Symbols::STRAY,
        };
        byte += 1;
    }
    table
};

/// The usual spelling of a board character.
pub(super) fn usual(symbol: u8) -> u8 {
    match symbol {
        b'p' => b'@',
        b'P' => b'+',
        b'b' => b'$',
        b'B' => b'*',
        b'-' | b'_' => b' ',
        other => other,
    }
}

/// What a line is, as far as it shows by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Blank,
    /// A row, perhaps with a typing error.
    Row,
    /// Only floor: a row inside a board, and a note at its edge.
    Floor,
    /// Such as `## Level 2 ##`: a row with a typing error inside a board, and a note at its edge.
    Heading,
    Text,
}

impl Shape {
    pub fn of(line: &str) -> (Self, Symbols) {
        let bytes = line.as_bytes().trim_ascii_start();
        let symbols = Symbols::of(bytes);
        if is_plain_row(bytes, symbols) {
            return (Self::Row, symbols);
        } else if symbols.has(Symbols::STRAY)
            && symbols.has(Symbols::WALL)
            && let (row, Some(_)) = split_note(line)
        {
            return (
                Self::Row,
                Symbols(Symbols::of(row.trim_start().as_bytes()).0 | Symbols::NOTE),
            );
        }
        (Self::with(bytes, symbols), symbols)
    }

    fn with(line: &[u8], symbols: Symbols) -> Self {
        match line {
            [] => return Self::Blank,
            _ if is_plain_row(line, symbols) => return Self::Row,
            [b';', ..] | [b':', b':', ..] => return Self::Text,
            _ => {}
        }
        let drawn = |byte: &&u8| is(**byte, Symbols::BORDER | Symbols::INNER | Symbols::STRAY);
        let (Some(&first), Some(&last)) = (line.iter().find(drawn), line.iter().rfind(drawn))
        else {
            let only_floor = symbols.has(Symbols::DASH) && !line[line.len() - 1].is_ascii_digit();
            return if only_floor { Self::Floor } else { Self::Text };
        };
        let (opens, closes) = (is(first, Symbols::BORDER), is(last, Symbols::BORDER));
        if let Some(shape) = numbered_heading(line) {
            return shape;
        }
        let row = if !symbols.has(Symbols::WALL) {
            opens && closes && !symbols.has(Symbols::STRAY)
        } else if !has_words(line) {
            // "B #2" and "P. #2" name a level.
            let named = first.is_ascii_alphabetic() && line[line.len() - 1].is_ascii_digit();
            (opens || closes || !symbols.has(Symbols::STRAY)) && !named
        } else if opens && closes && !first.is_ascii_alphabetic() {
            return if line.contains(&b' ') { Self::Heading } else { Self::Row };
        } else {
            let has_wall_end = line.starts_with(b"###") || line.ends_with(b"###");
            (first == b'#' && has_remark(line)) || (has_wall_end && !line.contains(&b' '))
        };
        if row { Self::Row } else { Self::Text }
    }
}

/// What nearly every row is.
fn is_plain_row(line: &[u8], symbols: Symbols) -> bool {
    matches!(line, [b'#', .., b'#']) && !symbols.has(Symbols::STRAY | Symbols::RUN_LENGTH)
}

/// A line without the `;` note beside it, if it is a row and has one; and that note.
pub(super) fn split_note(line: &str) -> (&str, Option<&str>) {
    let Some((row, note)) = line.split_once(';') else { return (line, None) };
    let (row, symbols) = (row.trim_end(), Symbols::of(row.as_bytes()));
    let bare = row.as_bytes().trim_ascii_start();
    let is_row = bare.len() > 2
        && symbols.has(Symbols::WALL)
        && !symbols.has(Symbols::STRAY)
        && Shape::with(bare, symbols) == Shape::Row;
    // Before the rest of a row, the `;` is a typing error.
    let is_rest = note.ends_with('#') && !Symbols::of(note.as_bytes()).has(Symbols::STRAY);
    if is_row && !is_rest { (row, Some(note.trim())) } else { (line, None) }
}

/// Whether trimmed text is a ruled line.
pub(super) fn is_rule(text: &str) -> bool {
    text.len() >= 3 && text.chars().all(|symbol| "-_=~*─═—".contains(symbol))
}

/// Whether trimmed text is a fence of Markdown, or a tag of the kind that stands around a board.
pub(super) fn is_markup(text: &str) -> bool {
    const TAGS: [&str; 9] = ["br", "code", "div", "font", "p", "pre", "quote", "spoiler", "tt"];
    let is_tag = |tag: &str| {
        let name = tag.strip_prefix(['<', '[']).map(|it| it.trim_start_matches('/'));
        let name = name.and_then(|it| it.split(|c: char| !c.is_alphanumeric()).next());
        name.is_some_and(|name| TAGS.iter().any(|it| it.eq_ignore_ascii_case(name)))
    };
    let is_fence = |mark| text.strip_prefix(mark).is_some_and(|it| !it.trim().contains(' '));
    is_fence("```")
        || is_fence("~~~")
        || text.ends_with(['>', ']']) && text.split_terminator(['>', ']']).all(is_tag)
}

fn is(byte: u8, kinds: u16) -> bool {
    Symbols::of(&[byte]).has(kinds)
}

/// The shape of `#12`, `# 1-2` or `** 12 **`, whose digits are no run lengths.
fn numbered_heading(line: &[u8]) -> Option<Shape> {
    let start = line.iter().position(|byte| !b"#*".contains(byte)).filter(|&start| start > 0)?;
    let end = line.iter().rposition(|byte| !b"#*".contains(byte))? + 1;
    let number = line[start..end].trim_ascii();
    let numeric = number.first()?.is_ascii_digit()
        && number.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-. ()".contains(byte));
    if end == line.len() {
        numeric.then_some(Shape::Text)
    } else {
        let spaced = line[start] == b' ' && line[end - 1] == b' ';
        (numeric && spaced).then_some(Shape::Heading)
    }
}

/// Whether a line that starts with a wall and goes on in words is a row with a remark after it,
/// such as `#@$.#  start here`, rather than a comment such as `## Level 2`.
fn has_remark(line: &[u8]) -> bool {
    let board = line.split(|&byte| is(byte, Symbols::STRAY)).next().unwrap_or(line);
    let walls = board.split(|&byte| byte != b'#').filter(|run| !run.is_empty()).count();
    walls > 1 && !board.trim_ascii_end().last().is_some_and(u8::is_ascii_digit)
}

/// Runs of letters, and each other byte by itself. Whatever is not ASCII counts as letters.
fn letter_runs(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    text.chunk_by(move |left, right| letter(left) && letter(right))
}

/// Whether a run has two characters or more and cannot be read as players and boxes.
fn is_word(run: &[u8]) -> bool {
    let mut characters = run.iter().filter(|&&byte| byte & 0xc0 != 0x80);
    characters.nth(1).is_some() && Symbols::of(run).has(Symbols::STRAY)
}

pub(super) fn has_words(text: &[u8]) -> bool {
    letter_runs(text).any(is_word)
}

/// Whether a row can be neither the top nor the bottom of a board.
pub(super) fn is_middle(row: &str) -> bool {
    let (row, _) = split_note(row);
    let hollow = match row.as_bytes().trim_ascii() {
        [b'#', between @ .., b'#'] => !between.is_empty() && !between.contains(&b'#'),
        _ => false,
    };
    let symbols = Symbols::of(row.as_bytes());
    !symbols.has(Symbols::BAR) && (hollow || symbols.has(Symbols::INNER))
}

/// The height and the width, if the line has two numbers and nothing else, as a judge input's first has.
pub(super) fn size_in(line: &str) -> Option<(usize, usize)> {
    let mut numbers = line.split_whitespace().map(|word| {
        let digits = word.bytes().all(|byte| byte.is_ascii_digit());
        digits.then(|| word.parse().unwrap_or(usize::MAX))
    });
    let size = (numbers.next()??, numbers.next()??);
    numbers.next().is_none().then_some(size)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_have_their_shapes() {
        let cases: [(Shape, &[&str]); 4] = [
            (Shape::Row, &["#", " ***", "--#_#", "B b#", "7#|#@$.#|", "#2(-$)#", "#@$.", "# Z #"]),
            (Shape::Floor, &["-", "____", "7-"]),
            (Shape::Heading, &["# My set #", "## 12 ##", "** 1 **"]),
            (Shape::Text, &["#1", "# 12a", "## Intro", "; ###", "1-2", "...", "C# fan", "B #2"]),
        ];
        for (shape, lines) in cases {
            for line in lines {
                assert_eq!(Shape::of(line).0, shape, "{line}");
            }
        }
    }
}
