//! Boards in JSON and in JSON lines.

use json_event_parser::LowLevelJsonParser;

use super::{
    Entry, Format, MAX_LINE, ReadError, dialect::Reading, notes::Notes, row::Shape, tree::Tree,
    window::Window,
};

/// How deeply values may nest.
const MAX_NESTING: usize = 64;

/// `text` without the blanks, comment lines and Markdown fences at its start. Unless it `has_ended`,
/// its last line may be incomplete.
fn past_remarks(mut text: &str, has_ended: bool) -> &str {
    loop {
        text = text.trim_start_matches(|it: char| it.is_whitespace() || ",\x1a".contains(it));
        match text.split_once('\n') {
            _ if !is_remark(text) => return text,
            Some((_, rest)) => text = rest,
            None => return if has_ended { "" } else { text },
        }
    }
}

fn is_remark(line: &str) -> bool {
    ["//", "# ", "```"].iter().any(|mark| line.starts_with(mark))
}

/// Whether a file that starts with `head` is JSON, and no pack whose first title is in brackets.
pub(super) fn is_json(head: &str) -> bool {
    let mut symbols = past_remarks(head, true).chars().filter(|symbol| !symbol.is_whitespace());
    let is_bare_row = |line: &str| !line.contains('"') && Shape::of(line).0 == Shape::Row;
    matches!(
        (symbols.next(), symbols.next()),
        (Some('{'), Some('"')) | (Some('['), Some('"' | '[' | '{'))
    ) && !head.rsplit('\n').skip(1).any(is_bare_row)
}

/// Streams the boards of a file.
pub(super) struct Json<'a> {
    window: Window<'a>,
    has_ended: bool,
    /// Whether each line is a value of its own, so that damage costs only its line.
    is_lines: bool,
    parser: LowLevelJsonParser,
    line: u64,
    /// For JSON lines: how much of the current line is left, once its end has been seen.
    rest_of_line: Option<usize>,
    tree: Tree,
    error: Option<ReadError>,
}

impl<'a> Json<'a> {
    pub fn new(window: Window<'a>, reading: Reading) -> Self {
        let mut lines =
            window.text().lines().filter(|it| !it.trim().is_empty() && !is_remark(it)).take(3);
        let is_lines = lines.clone().count() > 1
            && lines.clone().any(|line| line.trim_end().ends_with('}'))
            && lines.all(|line| line.starts_with('{'));
        let (parser, tree) = (LowLevelJsonParser::new(), Tree::new(reading, Format::Json));
        let (has_ended, line, rest_of_line, error) = (false, 1, None, None);
        Self { window, has_ended, is_lines, parser, line, rest_of_line, tree, error }
    }

    pub fn notes(&mut self) -> &mut Notes {
        &mut self.tree.notes
    }

    pub fn next(&mut self) -> Result<Option<Entry>, ReadError> {
        loop {
            if let Some(entry) = self.tree.ready.pop_front() {
                return Ok(Some(entry));
            } else if let Some(error) = self.error.take() {
                return Err(error);
            }
            match self.step() {
                Ok(true) => {}
                Ok(false) => return Ok(None),
                Err(error) => {
                    self.tree.abandon();
                    // Much JSON that is not quite JSON has nothing to do with Sokoban.
                    let is_other =
                        matches!(error, ReadError::Damaged { .. }) && !self.tree.has_rows;
                    self.error = Some(if is_other { ReadError::NoLevel } else { error });
                }
            }
        }
    }

    /// Parses an event, or reads on. Returns false at the end.
    fn step(&mut self) -> Result<bool, ReadError> {
        if self.tree.is_at_top() {
            let text = self.window.text();
            self.pass(text.len() - past_remarks(text, self.has_ended).len());
            let text = self.window.text();
            if text.is_empty() && self.has_ended {
                return Ok(false);
            } else if !self.has_ended && (text.len() < "```".len() || is_remark(text)) {
                return self.read_more().map(|()| true);
            }
            self.parser = LowLevelJsonParser::new().with_max_stack_size(MAX_NESTING);
        }
        let text = self.window.text();
        if self.is_lines && self.rest_of_line.is_none() {
            self.rest_of_line = text.find('\n').or(self.has_ended.then_some(text.len()));
            if self.rest_of_line.is_none() {
                return self.read_more().map(|()| true);
            }
        }
        let text = &text[..self.rest_of_line.unwrap_or(text.len())];
        let parsed = self.parser.parse_next(text.as_bytes(), self.is_lines || self.has_ended);
        let used = text.floor_char_boundary(parsed.consumed_bytes);
        let line = self.line + text[..used].matches('\n').count() as u64;
        let cause = match parsed.event {
            Some(Ok(event)) => {
                self.tree.take(event, line);
                self.pass(used);
                return Ok(true);
            }
            None if !self.is_lines && !self.has_ended => {
                self.pass(used);
                return self.read_more().map(|()| true);
            }
            None => "it is cut short",
            Some(Err(ref error)) => error.message(),
        };
        let cause = format!("the JSON is damaged: {}", &cause[..cause.floor_char_boundary(200)]);
        if !self.is_lines {
            return Err(ReadError::damaged(line, cause));
        }
        let has_walls = text.contains("##");
        if !self.tree.abandon() && (self.tree.has_rows || has_walls) {
            self.tree.ready.push_back(Entry::damaged(Format::Json, line, cause));
        }
        self.pass(text.len());
        Ok(true)
    }

    fn pass(&mut self, bytes: usize) {
        self.line += self.window.text()[..bytes].matches('\n').count() as u64;
        self.rest_of_line = self.rest_of_line.and_then(|rest| rest.checked_sub(bytes));
        self.window.consume(bytes);
    }

    /// Doubles the text, since the parser starts a token anew each time.
    fn read_more(&mut self) -> Result<(), ReadError> {
        let held = self.window.text().len();
        if held > MAX_LINE {
            let cause = format!("a text is over the limit of {} MiB", MAX_LINE >> 20);
            return Err(ReadError::damaged(self.line, cause));
        }
        while !self.has_ended && self.window.text().len() <= (2 * held).min(MAX_LINE) {
            self.has_ended = !self.window.extend()?;
        }
        Ok(())
    }
}
