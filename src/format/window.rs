//! A window on a stream's text, with plain spaces and `\n` line ends.

use std::io::{self, Read, Take};

use super::{
    Encoding, MAX_FILE, ReadError,
    decode::{Decoded, PIECE},
    dialect::Doubt,
};

/// The text of a stream, from some point up to what has been read.
pub(super) struct Window<'a> {
    source: Decoded<Limited<'a>>,
    /// Decoded but not tidied: between calls, at most two carriage returns.
    untidy: String,
    text: String,
    /// Where the part of `text` that is still wanted starts.
    start: usize,
    ended: bool,
    doubt: Doubt,
}

impl<'a> Window<'a> {
    /// Reads enough to tell the format.
    pub fn new(
        source: Box<dyn Read + Send + 'a>,
        encoding: Option<Encoding>,
        doubt: Doubt,
    ) -> Result<Self, ReadError> {
        let source = Decoded::new(Limited(source.take(MAX_FILE + 1)), encoding)?;
        if matches!(source.signature[..], [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff]) {
            return Err(ReadError::damaged(1, "the file is in UTF-32: save it as UTF-8"));
        }
        let mut window = Self {
            source,
            untidy: String::new(),
            text: String::new(),
            start: 0,
            ended: false,
            doubt,
        };
        // A whole piece makes at least this much text in any encoding.
        while window.text.len() < PIECE / 4 && window.extend()? {}
        Ok(window)
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.text[self.start..]
    }

    /// Forgets the first `bytes` of the text.
    pub fn consume(&mut self, bytes: usize) {
        self.start += bytes;
    }

    /// Forgets the text between two offsets.
    pub fn cut(&mut self, from: usize, to: usize) {
        self.text.drain(self.start + from..self.start + to);
    }

    /// Appends the next piece to the text, unless the stream has ended.
    pub fn extend(&mut self) -> Result<bool, ReadError> {
        if self.ended {
            return Ok(false);
        }
        self.text.drain(..std::mem::take(&mut self.start));
        let piece =
            self.source.piece().map_err(|it| it.downcast().unwrap_or_else(ReadError::Io))?;
        self.ended = piece.is_empty();
        self.untidy.push_str(piece);
        if let Some(doubt) = self.source.doubt {
            self.doubt.get_or_init(|| Encoding(doubt));
        }
        // A line end can straddle two pieces.
        let returns = self.untidy.bytes().rev().take(2).take_while(|&byte| byte == b'\r').count();
        let ready = self.untidy.len() - if self.ended { 0 } else { returns };
        tidy(&self.untidy[..ready], &mut self.text);
        self.untidy.drain(..ready);
        Ok(true)
    }
}

/// A stream that fails with [`ReadError::TooLarge`] once its limit is used up.
struct Limited<'a>(Take<Box<dyn Read + Send + 'a>>);

impl Read for Limited<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(out)?;
        if self.0.limit() == 0 { Err(io::Error::other(ReadError::TooLarge)) } else { Ok(count) }
    }
}

/// Appends `text` with `\n` for each line end, plain spaces for no-break ones, and without the
/// byte-order marks that joining files leaves behind.
fn tidy(mut text: &str, out: &mut String) {
    // CR CR LF is CRLF that was converted a second time.
    const CHANGES: [(&str, &str); 7] = [
        ("\r\n", "\n"),
        ("\r\r\n", "\n"),
        ("\r", "\n"),
        ("\u{a0}", " "),
        ("\u{2007}", " "),
        ("\u{202f}", " "),
        ("\u{feff}", ""),
    ];
    out.reserve(text.len());
    while let Some(at) = find_change(text.as_bytes()) {
        let (before, rest) = text.split_at(at);
        let same = &rest[..rest.ceil_char_boundary(1)];
        let change = CHANGES.iter().find(|(from, _)| rest.starts_with(from));
        let (from, to) = change.copied().unwrap_or((same, same));
        out.push_str(before);
        out.push_str(to);
        text = &rest[from.len()..];
    }
    out.push_str(text);
}

/// The first byte that could start something to tidy.
fn find_change(text: &[u8]) -> Option<usize> {
    let suspect =
        |byte: &u8| [b'\r', 0xc2, 0xe2, 0xef].iter().fold(false, |is, it| is | (it == byte));
    // Testing a whole group without an early exit compiles to vector instructions.
    let clean = |group: &&[u8]| !group.iter().fold(false, |found, byte| found | suspect(byte));
    let skipped = 32 * text.chunks_exact(32).take_while(clean).count();
    text[skipped..].iter().position(suspect).map(|at| skipped + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        let mut window = Window::new(Box::new(bytes), None, Doubt::default()).unwrap();
        while window.extend().unwrap() {}
        window.text().to_owned()
    }

    #[test]
    fn nothing_breaks_at_the_edge_of_a_piece() {
        for before in PIECE - 16..=PIECE {
            let padding = "x".repeat(before);
            let text = format!("{padding}\r\r\nő€\u{a0}\r\n\r\r");
            assert!(decoded(text.as_bytes()) == format!("{padding}\nő€ \n\n\n"), "at {before}");
        }
    }

    #[test]
    fn windows_1252_is_noticed_late_in_a_file() {
        let bytes = [&[b'x'; 2 * PIECE - 4][..], b"Caf\xe9\xa02\x80"].concat();
        assert!(decoded(&bytes).ends_with("xCafé 2€"));
    }
}
