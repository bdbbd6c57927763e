//! The text between two boards: the solutions, titles and notes of either.

use std::mem;

use super::{
    Entry, MAX_LINE, StoredSolution,
    entry::title_of,
    key::key_and_value,
    moves::{Heading, Meaning, Moves, could_be_words, is_moves, solves},
    notes::{Note, is_usual_key, uncommented},
    row::{is_markup, is_rule},
};

/// The most solutions kept for one level.
const MAX_SOLUTIONS: usize = 1000;
/// A title stands in a paragraph of up to so many lines, unless it has the key `Title`.
const TITLE_LINES: usize = 4;

/// The lines after a board, or before the first.
#[derive(Default)]
pub(super) struct Gap {
    /// The level above.
    pub entry: Option<Entry>,
    /// Whether the end of the file is below, and no board.
    pub is_last: bool,
    /// A warning from before the first board, which goes to that one.
    pub early_warning: Option<(u64, &'static str)>,
    /// The first line of words, if that is in the first paragraph.
    pub first_words: Option<Title>,
    pub first_key: Option<Title>,
    /// The last paragraph so far.
    pub paragraph: Paragraph,
    pub paragraphs: u32,
    /// If the reader keeps notes: the lines that are no solution, with their numbers.
    pub remarks: Option<Vec<(u64, String)>>,
    /// Of the solutions and of the remarks.
    pub bytes: [usize; 2],
    /// How many blank lines it has so far.
    blanks: u32,
    above: Above,
    heading: Option<Heading>,
    /// The line of the last heading, or of the words right above the last moves.
    caption: u64,
    moves: Option<Box<Moves>>,
    /// The moves that have ended. Once it is closed, only those of the level above are left.
    pub played: Vec<Played>,
    /// The last line that could be a title, and that more text follows.
    over_moves: Option<Title>,
}

/// A solution or a saved game, or a word that may turn out to be a solution.
pub(super) struct Played {
    pub moves: StoredSolution,
    pub meaning: Meaning,
    /// The line from which on the notes are about it.
    pub start: u64,
    touches_next: bool,
}

/// A line that could be a title.
#[derive(Clone)]
pub(super) struct Title {
    pub text: String,
    pub line: u64,
    /// How many blank lines part it from the board above.
    pub blanks: u32,
}

#[derive(Default)]
pub(super) struct Paragraph {
    pub start: u64,
    /// Its `Title:` line.
    pub key: Option<Title>,
    /// Its first line, if that is words, and its first later one such as `Level 2`.
    head: Option<Title>,
    label: Option<Title>,
    /// A line in quotation marks under nothing but comments, and without those marks.
    quoted: Option<Title>,
    /// How many of its lines are comments, which start with `;`.
    comments: usize,
    lines: usize,
    /// Whether a later line is words without quotation marks.
    has_prose: bool,
    /// Whether moves or a comment block, and no blank line, part it from the paragraph before.
    is_attached: bool,
}

/// What the line before was.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Above {
    #[default]
    BlankOrBoard,
    Words(u64),
    Key,
    MovesOrComment,
}

impl Gap {
    pub fn new(entry: Option<Entry>, keeps_notes: bool) -> Self {
        Self { entry, remarks: keeps_notes.then(Vec::new), ..Self::default() }
    }

    /// Ends it at the `next` level, or at the end of the file. Moves that solve only that level go
    /// to it.
    pub fn close(&mut self, mut next: Option<&mut Entry>) {
        self.end_moves(next.is_some());
        self.is_last = next.is_none();
        // The level above has had its solution from above too.
        let come_first = self.entry.as_ref().is_none_or(|entry| !entry.solutions.is_empty());
        for played in mem::take(&mut self.played) {
            let Played { moves, meaning, touches_next, .. } = &played;
            let is_placed = come_first && *touches_next && *meaning == Meaning::Solution;
            let fits = *meaning != Meaning::Snapshot && solves(next.as_deref(), &moves.text);
            let is_below = fits && is_placed
                || (fits || is_placed) && !solves(self.entry.as_ref(), &moves.text);
            match &mut next {
                Some(next) if is_below => {
                    self.unname(moves.line);
                    next.solutions.push(played.moves);
                }
                _ if *meaning == Meaning::Words => {}
                _ => self.played.push(played),
            }
        }
    }

    /// Lets the words above the moves at this `line` be a title, and not those moves.
    fn unname(&mut self, line: u64) {
        self.remarks.iter_mut().for_each(|remarks| remarks.retain(|it| it.0 != line));
        self.first_words.take_if(|words| words.line == line);
        self.paragraph.head.take_if(|head| head.line == line);
        let title = self.over_moves.take().filter(|_| self.paragraph.key.is_none());
        if let Some(title) = title.filter(|title| title.blanks > 0 || self.entry.is_none()) {
            let (start, head) = (title.line, Some(title));
            self.paragraph = Paragraph { start, head, lines: 1, ..Paragraph::default() };
        }
    }

    /// Puts a warning on the nearest level.
    pub fn warn(&mut self, line: u64, warning: &'static str) {
        match &mut self.entry {
            Some(entry) => entry.warn(line, warning),
            None => self.early_warning = self.early_warning.or(Some((line, warning))),
        }
    }

    pub fn blank(&mut self, line: u64) {
        self.end_moves(false);
        (self.blanks, self.above) = (self.blanks.saturating_add(1), Above::BlankOrBoard);
        if self.remarks.as_ref().and_then(|it| it.last()).is_some_and(|it| !it.1.is_empty()) {
            self.remark(line, "");
        }
    }

    /// Keeps a line that says nothing of titles or solutions.
    pub fn remark(&mut self, line: u64, text: &str) {
        let Some(remarks) = &mut self.remarks else { return };
        self.bytes[1] += text.len() + size_of::<(u64, String)>();
        if self.bytes[1] > MAX_LINE {
            return self.warn(line, "the notes from here on are over the limit for one level");
        }
        remarks.push((line, text.into()));
    }

    /// Takes note of a banner or a comment block, whose lines follow as remarks.
    pub fn block(&mut self, line: u64) {
        self.end_moves(false);
        self.count(line, Above::MovesOrComment);
        self.heading = None;
    }

    pub fn is_in_moves(&self) -> bool {
        self.moves.is_some()
    }

    /// Adds a line to the moves that are being read.
    pub fn more_moves(&mut self, line: u64, text: &str) {
        self.moves.iter_mut().for_each(|moves| moves.push(line, text));
    }

    /// Takes note of a line of text.
    pub fn text(&mut self, line: u64, whole: &str) {
        let text = whole.trim_start();
        if text.starts_with("::") {
            return self.remark(line, whole);
        } else if self.moves.as_ref().is_some_and(|moves| moves.goes_on_with(text)) {
            return self.more_moves(line, text);
        }
        self.end_moves(false);
        let bare = uncommented(text).trim_start();
        if bare.is_empty() {
            return self.blank(line);
        } else if is_rule(bare) || is_markup(bare) || self.start_moves(line, text) {
            return;
        }

        let heading = Heading::of(text);
        // `; Part: the first` is a title, though `Part: the first` is not.
        let key = key_and_value(bare).filter(|it| bare.len() == text.len() || is_usual_key(it.0));
        match key {
            Some((key, value)) if self.takes_source(key, value) => return,
            Some((key, value)) => self.key(line, key, value),
            None => {
                self.words(line, bare, heading.is_none());
                self.paragraph.comments += usize::from(bare.len() < text.len());
            }
        }
        if heading.is_some() {
            self.caption = line;
        }
        // Keys such as the solver's name can stand between a heading and its moves.
        self.heading = heading.or(self.heading.filter(|_| key.is_some()));
        let (name, moves) = heading.and_then(|_| whole.rsplit_once(':')).unwrap_or((whole, ""));
        let has_moves = heading.is_some() && self.start_moves(line, moves.trim_start());
        let whole = if has_moves { name } else { whole };
        if heading.is_none() || !Heading::is_plain(whole) {
            self.remark(line, whole);
        }
    }

    /// Counts a line towards its paragraph.
    fn count(&mut self, line: u64, kind: Above) {
        let is_title = |it: &&Title| !is_moves(&it.text) && Heading::of(&it.text).is_none();
        if let Some(head) = self.paragraph.head.as_ref().filter(is_title) {
            self.over_moves = Some(head.clone());
        }
        let is_attached = self.above == Above::MovesOrComment && matches!(kind, Above::Words(_));
        if mem::replace(&mut self.above, kind) == Above::BlankOrBoard || is_attached {
            self.paragraph = Paragraph { start: line, is_attached, ..Paragraph::default() };
            self.paragraphs = self.paragraphs.saturating_add(1);
        }
        self.paragraph.lines += 1;
    }

    fn key(&mut self, line: u64, key: &str, value: &str) {
        self.count(line, Above::Key);
        if key.eq_ignore_ascii_case(Note::TITLE) && self.paragraph.key.is_none() {
            let title = Title { text: title_of(value), line, blanks: self.blanks };
            self.paragraph.key = Some(title).filter(|title| !title.text.is_empty());
            self.first_key = self.first_key.take().or_else(|| self.paragraph.key.clone());
        }
    }

    fn words(&mut self, line: u64, text: &str, may_be_under: bool) {
        self.count(line, Above::Words(line));
        let titled = |text| Some(Title { text: title_of(text), line, blanks: self.blanks });
        let title = || titled(without_markdown(text));
        let paragraph = &mut self.paragraph;
        if is_moves(text) && self.played.len() < MAX_SOLUTIONS {
            let (moves, meaning) = (StoredSolution::new(line, text.into()), Meaning::Words);
            self.played.push(Played { moves, meaning, start: line, touches_next: false });
        }
        if paragraph.lines == 1 {
            paragraph.head = title();
        } else {
            paragraph.has_prose |= !text.starts_with(['\'', '"', '(', '“', '‘', '„', '«']);
            if paragraph.label.is_none() && is_label(text) {
                paragraph.label = title();
            }
            if paragraph.comments + 1 == paragraph.lines && paragraph.quoted.is_none() {
                paragraph.quoted = quotation(text).and_then(titled);
            }
        }
        if may_be_under && self.paragraphs == 1 && self.first_words.is_none() {
            self.first_words = title();
        }
    }

    /// Whether no blank line parts a title from a board below.
    pub fn touches_next(&self, title: &Title) -> bool {
        title.blanks == self.blanks && !self.is_last
    }

    pub fn ends_in_words(&self) -> bool {
        self.paragraph.head.is_some()
    }

    /// The line of words that names the next board, if titles stand above their boards.
    pub fn words_above(&mut self) -> Option<&mut Title> {
        const SHORT: usize = 40;
        let Paragraph { head, label, lines, has_prose, is_attached, .. } = &self.paragraph;
        if self.paragraph.quoted.is_some() && head.as_ref().is_some_and(|it| !is_label(&it.text)) {
            return self.paragraph.quoted.as_mut();
        }
        let any = head.as_ref().or(label.as_ref())?;
        let touches = self.touches_next(any);
        let hangs = any.blanks == 0 && self.entry.is_some() && !is_attached;
        let takes_head = match lines {
            _ if *is_attached && !touches => return None,
            1 => true,
            2..=TITLE_LINES if touches || !hangs && !has_prose => {
                // Before the first board, the pack's own name may stand on top.
                let is_outranked = label.is_some() && self.entry.is_none();
                head.as_ref().is_some_and(|head| {
                    is_label(&head.text)
                        || !hangs && !is_outranked && (head.text.len() <= SHORT || !has_prose)
                })
            }
            _ => return None,
        };
        if takes_head { self.paragraph.head.as_mut() } else { self.paragraph.label.as_mut() }
    }

    /// Whether the line says where the solution above came from.
    fn takes_source(&mut self, key: &str, value: &str) -> bool {
        let solution = self.played.iter_mut().rfind(|it| it.meaning == Meaning::Solution);
        let solution = solution.map(|it| &mut it.moves);
        let solution = solution.filter(|it| it.source.is_none() && !value.is_empty());
        let solution = solution.filter(|_| key.eq_ignore_ascii_case(Note::SOLUTION_SOURCE));
        solution.map(|solution| solution.source = Some(title_of(value))).is_some()
    }

    fn start_moves(&mut self, line: u64, text: &str) -> bool {
        let has_caption = matches!(self.above, Above::Words(_))
            || self.heading.is_some() && self.above == Above::Key;
        if self.entry.is_some() || self.heading.is_some() || !could_be_words(text) {
            self.moves = Moves::start(line, text, self.heading, has_caption).map(Box::new);
        }
        if self.is_in_moves() && self.heading.is_none() {
            self.caption = if let Above::Words(words) = self.above { words } else { line };
        }
        self.is_in_moves()
    }

    #[inline]
    fn end_moves(&mut self, touches_board: bool) {
        if let Some(moves) = self.moves.take() {
            self.file(*moves, touches_board);
        }
    }

    /// Files moves that have ended as what they turn out to be.
    fn file(&mut self, mut moves: Moves, touches_board: bool) {
        let level = self.entry.as_ref().and_then(|entry| entry.level.as_ref().ok());
        let title = level.and_then(|level| moves.take_title(level, touches_board));
        let meaning = moves.meaning(level, touches_board && title.is_none());
        let measure = moves.measure();
        let Moves { line, text, .. } = moves;
        self.heading = None;
        if meaning == Meaning::Words {
            self.words(line, &text, true);
            self.remark(line, &text);
        } else {
            self.first_words.take_if(|words| self.above == Above::Words(words.line));
            self.count(line, Above::MovesOrComment);
            let paragraph = &mut self.paragraph;
            (paragraph.head, paragraph.label, paragraph.quoted) = (None, None, None);
            if self.played.len() >= MAX_SOLUTIONS || self.bytes[0] >= MAX_LINE {
                self.warn(line, "the solutions from here on are over the limit for one level");
            } else {
                self.bytes[0] += text.len();
                let moves = StoredSolution { measure, ..StoredSolution::new(line, text) };
                let start = self.caption;
                self.played.push(Played { moves, meaning, start, touches_next: touches_board });
            }
        }
        if let Some((line, title)) = title {
            self.words(line, &title, false);
            self.remark(line, &title);
        }
    }
}

/// Whether a line is a number, or a few words and a number.
pub(super) fn is_label(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit()) && text.split_whitespace().nth(3).is_none()
}

/// The text within quotation marks, if a line is nothing else.
fn quotation(line: &str) -> Option<&str> {
    let inner = line.strip_prefix(['\'', '"', '“', '‘', '„', '«'])?;
    inner.strip_suffix(['\'', '"', '”', '’', '“', '»']).filter(|inner| !inner.trim().is_empty())
}

/// A line without the marks of a heading or of bold type. `# 12` and `## Part 2 ##` keep theirs.
fn without_markdown(line: &str) -> &str {
    if !line.starts_with(['#', '*']) {
        return line;
    }
    let heading = line.trim_start_matches('#');
    let is_heading = heading.starts_with(' ')
        && !heading.ends_with('#')
        && (line.starts_with("##") || heading.contains(char::is_alphabetic));
    let text = if is_heading { heading.trim_start() } else { line };
    let bold = text.strip_prefix("**").and_then(|it| it.strip_suffix("**"));
    bold.filter(|it| it.starts_with(char::is_alphanumeric)).unwrap_or(text)
}
