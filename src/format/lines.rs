//! Numbered lines, with a bounded look ahead.

use std::ops::Range;

use super::{MAX_LINE, ReadError, row::Symbols, window::Window};
use crate::Level;

/// How far [`Lines::look_ahead`] sees, in bytes.
const LOOK_AHEAD: usize = 1 << 20;

/// A cursor over lines. They come without trailing blanks, Ctrl-Z or the `>` of mail quoting.
pub(super) struct Lines<'a> {
    window: Window<'a>,
    /// Where the current line's content is in the window.
    current: Range<usize>,
    /// Where the next line starts in the window.
    next: usize,
    number: u64,
}

impl<'a> Lines<'a> {
    /// A cursor before the first line.
    pub fn new(window: Window<'a>) -> Self {
        Self { window, current: 0..0, next: 0, number: 0 }
    }

    /// Goes to the next line, if there is one.
    pub fn advance(&mut self) -> Result<bool, ReadError> {
        self.window.consume(std::mem::take(&mut self.next));
        self.current = 0..0;
        let Some((content, next)) = self.line_at(0)? else { return Ok(false) };
        (self.current, self.next) = (content, next);
        self.number += 1;
        Ok(true)
    }

    pub fn text(&self) -> &str {
        &self.window.text()[self.current.clone()]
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
            if let Some(found) = find(&self.window.text()[content]) {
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
            if let Some(at) = memchr::memchr(b'\n', &text.as_bytes()[searched..]) {
                break (searched + at, searched + at + 1);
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
