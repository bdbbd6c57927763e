//! Numbered lines, with a bounded look ahead.

use std::ops::Range;

use super::{
    Alphabet, MAX_LINE, ReadError,
    row::{Symbols, size_in},
    window::Window,
};
use crate::Level;

/// How far [`Lines::look_ahead`] sees, in bytes.
const LOOK_AHEAD: usize = 1 << 20;

/// A cursor over lines. They come without trailing blanks, Ctrl-Z or the `>` of mail quoting.
/// NUL bytes between boards come as a blank line, which has the number of the line that it is in.
pub(super) struct Lines<'a> {
    window: Window<'a>,
    /// Where the current line's content is in the window.
    current: Range<usize>,
    /// Where the next line starts in the window.
    next: usize,
    number: u64,
    symbols: Option<Alphabet>,
    /// The current line in the usual symbols, if it is a row in others.
    spelt: Option<String>,
}

impl<'a> Lines<'a> {
    /// A cursor before the first line.
    pub fn new(window: Window<'a>, symbols: Option<Alphabet>) -> Self {
        Self { window, current: 0..0, next: 0, number: 0, symbols, spelt: None }
    }

    /// Goes to the next line, if there is one.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        let is_new = self.next == 0 || self.window.text().as_bytes()[self.next - 1] == b'\n';
        self.window.consume(std::mem::take(&mut self.next));
        self.current = 0..0;
        let Some((content, next)) = self.line_at(0)? else {
            self.spelt = None;
            return Ok(false);
        };
        (self.current, self.next) = (content, next);
        self.number += u64::from(is_new);
        if self.symbols.is_some() {
            self.spelt = self.spell(self.as_written(), self.number == 1);
        }
        Ok(true)
    }

    #[inline(always)]
    pub fn text(&self) -> &str {
        self.spelt.as_deref().unwrap_or_else(|| self.as_written())
    }

    #[inline(always)]
    pub fn as_written(&self) -> &str {
        &self.window.text()[self.current.clone()]
    }

    fn spell(&self, line: &str, is_first: bool) -> Option<String> {
        // The symbols may be digits.
        let symbols = self.symbols.as_ref().filter(|_| !is_first || size_in(line).is_none());
        symbols?.spell_if_row(line)
    }

    /// The current line's number, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the current line had mail quoting. The space after the last `>` is still there.
    pub fn is_quoted(&self) -> bool {
        self.window.text().as_bytes()[..self.current.start].ends_with(b">")
    }

    /// The first thing that `find` finds in the lines to come, without moving on to them.
    pub fn look_ahead<T>(
        &mut self,
        mut find: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, ReadError> {
        let mut start = self.next;
        while start - self.next < LOOK_AHEAD {
            let Some((content, next)) = self.line_at(start)? else { break };
            let line = &self.window.text()[content];
            let spelt = self.spell(line, self.number == 0 && start == 0);
            if let Some(found) = find(spelt.as_deref().unwrap_or(line)) {
                return Ok(Some(found));
            }
            start = next;
        }
        Ok(None)
    }

    /// The content of the line at `start`, and the start of the one after it. Of a line over the
    /// limit, the end is dropped; what is left is still too long for a row or a solution.
    fn line_at(&mut self, start: usize) -> Result<Option<(Range<usize>, usize)>, ReadError> {
        let (mut searched, mut dropped) = (start, 0);
        let (end, next) = loop {
            let text = self.window.text();
            if let Some(at) = memchr::memchr2(b'\n', 0, &text.as_bytes()[searched..]) {
                let (before, rest) = text.as_bytes()[start..].split_at(searched + at - start);
                let end = searched + at;
                match rest {
                    [b'\n', ..] => break (end, end + 1),
                    _ if before.is_empty() => {
                        let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
                        break (end, end + zeros + usize::from(rest.get(zeros) == Some(&b'\n')));
                    }
                    [_] | [_, 0 | b'\n', ..] => break (end, end),
                    _ if before.ends_with(b"###") => break (end, end),
                    // Within a row it is damage.
                    _ => searched = end + 1,
                }
                continue;
            }
            searched = text.len();
            if searched - start > MAX_LINE {
                let kept = text.floor_char_boundary(start + MAX_LINE);
                dropped += searched - kept;
                // Other files may have such lines, but this row may never end.
                let opening = Symbols::of(&text.as_bytes()[start..][..256]);
                if dropped > MAX_LINE && opening.has(Symbols::WALL) && !opening.has(Symbols::STRAY)
                {
                    let line =
                        self.number + 1 + text[self.next..start].matches('\n').count() as u64;
                    let limit = Level::MAX_SIDE;
                    let cause = format!("the row is far over the limit of {limit} cells");
                    return Err(ReadError::damaged(line, cause));
                }
                self.window.cut(kept, searched);
                searched = kept;
            }
            if !self.window.extend()? {
                break (searched, searched);
            }
        };
        let content = content(&self.window.text().as_bytes()[start..end]);
        Ok((next > start).then_some((start + content.start..start + content.end, next)))
    }
}

fn content(line: &[u8]) -> Range<usize> {
    const CTRL_Z: u8 = 0x1a;
    let blank = |byte: &u8| matches!(*byte, b' ' | b'\t' | 0x0b | 0x0c | CTRL_Z);
    let end = line.iter().rposition(|byte| !blank(byte)).map_or(0, |last| last + 1);
    let margin = line[..end].iter().take_while(|byte| blank(byte) || **byte == b'>').count();
    let dropped = line[..margin].iter().rposition(|byte| !b" \t".contains(byte));
    dropped.map_or(0, |last| last + 1)..end
}
