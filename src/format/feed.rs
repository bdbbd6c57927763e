//! Feeds a parser, counts its lines, and stops it from hoarding one endless piece of text.

use std::io::{self, BufRead, Read};

use super::{MAX_LINE, ReadError, window::Window};

pub(super) struct Feed<'a> {
    window: Window<'a>,
    /// How much of the window the parser has taken. It may stop inside a character.
    taken: usize,
    pub line: u64,
    /// What the parser has taken since this was last set to 0.
    pub event_bytes: usize,
    /// The reason behind the last I/O error.
    pub error: Option<ReadError>,
}

impl<'a> Feed<'a> {
    pub fn new(window: Window<'a>) -> Self {
        Self { window, taken: 0, line: 1, event_bytes: 0, error: None }
    }

    fn refill(&mut self) -> Result<(), ReadError> {
        if self.event_bytes > MAX_LINE {
            let cause = format!(
                "a tag, a text or a row of a table is over the limit of {} MiB",
                MAX_LINE >> 20
            );
            return Err(ReadError::damaged(self.line, cause));
        }
        self.window.consume(std::mem::take(&mut self.taken));
        while self.window.text().is_empty() && self.window.extend()? {}
        Ok(())
    }
}

impl BufRead for Feed<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.taken == self.window.text().len()
            && let Err(error) = self.refill()
        {
            self.error = Some(error);
            return Err(io::ErrorKind::Other.into());
        }
        Ok(&self.window.text().as_bytes()[self.taken..])
    }

    fn consume(&mut self, bytes: usize) {
        let taken = &self.window.text().as_bytes()[self.taken..][..bytes];
        self.line += taken.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.taken += bytes;
        self.event_bytes += bytes;
    }
}

impl Read for Feed<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let bytes = self.fill_buf()?.read(out)?;
        self.consume(bytes);
        Ok(bytes)
    }
}
