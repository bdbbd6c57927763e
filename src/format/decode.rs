//! Bytes to UTF-8, for level files and reports alike.
//!
//! `chardetng` guesses the encoding, and `encoding_rs_io` converts it. A stream passes untouched
//! for as long as it is valid UTF-8, so the guess waits for the first piece that tells anything.

use std::io::{self, Chain, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// How many bytes are read at a time. Only the first piece is waited for until it is full.
pub(crate) const PIECE: usize = 64 << 10;

/// The text of a stream: piece by piece, or as a [`Read`] of UTF-8.
pub(crate) struct Decoded<R> {
    /// The stream, until `converter` takes it over.
    plain: Option<Fused<R>>,
    converter: Option<Converter<R>>,
    /// Read, and not yet given out from `taken` on. Up to `valid` it is known to be UTF-8.
    bytes: Vec<u8>,
    taken: usize,
    valid: usize,
    /// The first bytes as they came, by which a file that is no text can be named.
    pub signature: Vec<u8>,
    /// The encoding, if it had to be guessed.
    pub guess: Option<&'static Encoding>,
}

type Converter<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, Fused<R>>, Vec<u8>>;

impl<R: Read> Decoded<R> {
    /// Reads the first piece. Only a byte-order mark outranks `given`.
    pub fn new(mut source: R, given: Option<super::Encoding>) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(PIECE);
        let ended = source.by_ref().take(PIECE as u64).read_to_end(&mut bytes)? < PIECE;
        let plain = Some(Fused((!ended).then_some(source)));
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let known = marked.or(given.map(|it| it.0)).or_else(|| unmarked(&bytes));
        let signature = bytes[..bytes.len().min(4)].to_vec();
        let mut decoded =
            Self { plain, converter: None, bytes, taken: 0, valid: 0, signature, guess: None };
        if let Some(encoding) = known {
            decoded.convert_from(encoding);
        }
        Ok(decoded)
    }

    /// The next piece of text, which is empty only at the end.
    pub fn piece(&mut self) -> io::Result<&str> {
        self.fill()?;
        let start = std::mem::replace(&mut self.taken, self.valid);
        str::from_utf8(&self.bytes[start..self.valid]).map_err(io::Error::other)
    }

    /// Makes some text ready, unless the stream has ended.
    fn fill(&mut self) -> io::Result<()> {
        while self.taken == self.valid {
            self.bytes.drain(..self.taken);
            (self.taken, self.valid) = (0, 0);
            // Fewer than four bytes may be the start of a character.
            let ended = self.bytes.len() < 4 && self.read_more()? == 0;
            match str::from_utf8(&self.bytes) {
                Ok("") => break,
                Ok(text) => self.valid = text.len(),
                Err(cut) if cut.error_len().is_none() && !ended => self.valid = cut.valid_up_to(),
                Err(_) => {
                    let guess = *self.guess.insert(guess(&self.bytes));
                    self.convert_from(guess);
                }
            }
        }
        Ok(())
    }

    fn read_more(&mut self) -> io::Result<usize> {
        let source: &mut dyn Read = match (&mut self.plain, &mut self.converter) {
            (Some(plain @ Fused(Some(_))), _) => plain,
            (_, Some(converter)) => converter,
            _ => return Ok(0),
        };
        let kept = self.bytes.len();
        self.bytes.resize(kept + PIECE, 0);
        let count = loop {
            match source.read(&mut self.bytes[kept..]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                result => break result,
            }
        };
        self.bytes.truncate(kept + count.as_ref().unwrap_or(&0));
        count
    }

    fn convert_from(&mut self, encoding: &'static Encoding) {
        let held = Cursor::new(std::mem::take(&mut self.bytes));
        self.converter = self.plain.take().map(|rest| {
            DecodeReaderBytesBuilder::new()
                .encoding(Some(encoding))
                .build_with_buffer(held.chain(rest), vec![0; PIECE])
                .expect("the buffer has room for a character")
        });
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fill()?;
        let count = (&self.bytes[self.taken..self.valid]).read(out)?;
        self.taken += count;
        Ok(count)
    }
}

/// A stream that is not read again after its end, where a terminal would wait for more.
struct Fused<R>(Option<R>);

impl<R: Read> Read for Fused<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let count = self.0.as_mut().map_or(Ok(0), |source| source.read(out))?;
        self.0.take_if(|_| count == 0 && !out.is_empty());
        Ok(count)
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Floor made of no-break spaces would pass for Cyrillic letters.
    let mut sample = bytes.to_vec();
    for at in 0..sample.len() {
        if sample[at] == 0xa0 && sample[..at].last().is_none_or(u8::is_ascii) {
            sample[at] = b' ';
        }
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, false);
    detector.guess(None, Utf8Detection::Deny)
}

/// What `chardetng` does not look for: UTF-16 without its mark, and an XML declaration.
fn unmarked(head: &[u8]) -> Option<&'static Encoding> {
    // Every other byte of UTF-16 is 0 wherever the text is Latin.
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
