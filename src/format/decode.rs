//! Bytes in any encoding to a window of UTF-8 with plain spaces and `\n` line ends.

use std::io::Read;

use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{MAX_FILE, ReadError};

/// How many bytes are read at a time. The first chunk tells the encoding and the format.
const CHUNK: usize = 64 << 10;

/// The decoded text of a stream, from some point up to what has been read.
pub(super) struct Window<'a> {
    source: Box<dyn Read + Send + 'a>,
    /// `None` while the bytes are presumed to be UTF-8.
    decoder: Option<Decoder>,
    /// Read but not decoded: between calls, at most the start of one character.
    raw: Vec<u8>,
    /// Decoded but not tidied: between calls, at most two carriage returns.
    untidy: String,
    text: String,
    /// Where the part of `text` that is still wanted starts.
    start: usize,
    bytes_read: u64,
    ended: bool,
}

impl<'a> Window<'a> {
    /// Reads the first chunk.
    pub fn new(source: Box<dyn Read + Send + 'a>) -> Result<Self, ReadError> {
        let mut window = Self {
            source,
            decoder: None,
            raw: Vec::new(),
            untidy: String::new(),
            text: String::new(),
            start: 0,
            bytes_read: 0,
            ended: false,
        };
        window.read()?;
        if window.raw.starts_with(b"\xff\xfe\0\0") || window.raw.starts_with(b"\0\0\xfe\xff") {
            return Err(ReadError::damaged(1, "the file is in UTF-32: save it as UTF-8"));
        }
        window.decoder = stated_encoding(&window.raw).map(Encoding::new_decoder_with_bom_removal);
        window.decode();
        Ok(window)
    }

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

    /// Appends the next chunk to the text, unless the stream has ended.
    pub fn extend(&mut self) -> Result<bool, ReadError> {
        if self.ended {
            return Ok(false);
        }
        self.text.drain(..std::mem::take(&mut self.start));
        self.read()?;
        self.decode();
        Ok(true)
    }

    fn read(&mut self) -> Result<(), ReadError> {
        self.raw.reserve(CHUNK);
        let count = self.source.by_ref().take(CHUNK as u64).read_to_end(&mut self.raw)?;
        self.ended = count < CHUNK;
        self.bytes_read += count as u64;
        if self.bytes_read > MAX_FILE { Err(ReadError::TooLarge) } else { Ok(()) }
    }

    fn decode(&mut self) {
        if self.decoder.is_none() {
            match str::from_utf8(&self.raw) {
                Ok(text) => {
                    self.untidy.push_str(text);
                    self.raw.clear();
                }
                Err(error) if error.error_len().is_none() && !self.ended => {
                    let whole = error.valid_up_to();
                    self.untidy.push_str(&String::from_utf8_lossy(&self.raw[..whole]));
                    self.raw.drain(..whole);
                }
                // Earlier chunks of a Windows-1252 file were all but surely ASCII, so they stand.
                Err(_) => self.decoder = Some(WINDOWS_1252.new_decoder_without_bom_handling()),
            }
        }
        if let Some(decoder) = &mut self.decoder {
            let room = decoder.max_utf8_buffer_length(self.raw.len());
            self.untidy.reserve(room.expect("a chunk is far too small to overflow"));
            let _ = decoder.decode_to_string(&self.raw, &mut self.untidy, self.ended);
            self.raw.clear();
        }
        // A line end can straddle two chunks.
        let returns = self.untidy.bytes().rev().take(2).take_while(|&byte| byte == b'\r').count();
        let ready = self.untidy.len() - if self.ended { 0 } else { returns };
        tidy(&self.untidy[..ready], &mut self.text);
        self.untidy.drain(..ready);
    }
}

/// The encoding that the start of a file gives away, unless that is UTF-8 without a mark.
fn stated_encoding(head: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(head) {
        return Some(encoding);
    }
    // UTF-16 that lost its mark: every other byte is 0 wherever the text is Latin.
    let pairs = head.chunks_exact(2).take(256);
    for (high, encoding) in [(1, UTF_16LE), (0, UTF_16BE)] {
        let latin = pairs.clone().filter(|pair| pair[high] == 0 && pair[1 - high] != 0);
        if 2 * latin.count() > pairs.len() {
            return Some(encoding);
        }
    }
    let declaration = head.trim_ascii_start().strip_prefix(b"<?xml")?;
    let declaration = &declaration[..memchr::memchr(b'>', declaration)?];
    let attribute = &declaration[memchr::memmem::find(declaration, b"encoding")?..];
    let label = attribute.split(|byte| b"\"'".contains(byte)).nth(1)?;
    // A declaration of UTF-16 that can be read as ASCII is left over from an earlier saving.
    Encoding::for_label_no_replacement(label)
        .filter(|encoding| ![UTF_8, UTF_16LE, UTF_16BE].contains(encoding))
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
    let suspect = |byte: &u8| matches!(byte, b'\r' | 0xc2 | 0xe2 | 0xef);
    // Testing a whole group without an early exit compiles to vector instructions.
    let clean = |group: &&[u8]| !group.iter().fold(false, |found, byte| found | suspect(byte));
    let skipped = 32 * text.chunks_exact(32).take_while(clean).count();
    text[skipped..].iter().position(suspect).map(|at| skipped + at)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> String {
        let mut window = Window::new(Box::new(bytes)).unwrap();
        while window.extend().unwrap() {}
        window.text().to_owned()
    }

    #[test]
    fn nothing_breaks_at_the_edge_of_a_chunk() {
        for before in CHUNK - 16..=CHUNK {
            let padding = "x".repeat(before);
            let text = format!("{padding}\r\r\nő€\u{a0}\r\n\r\r");
            assert!(decoded(text.as_bytes()) == format!("{padding}\nő€ \n\n\n"), "at {before}");
        }
    }

    #[test]
    fn windows_1252_is_noticed_late_in_a_file() {
        let bytes = [&[b'x'; 2 * CHUNK - 4][..], b"Caf\xe9\xa02\x80"].concat();
        assert!(decoded(&bytes).ends_with("xCafé 2€"));
    }
}
