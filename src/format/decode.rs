//! Bytes to UTF-8, for level files and reports alike.
//!
//! `chardetng` tells the encoding from the first piece that is not ASCII, and `encoding_rs` decodes.

use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::events::Event;

/// How many bytes are read at a time. Only the first piece is waited for until it is full.
pub(crate) const PIECE: usize = 64 << 10;
/// The least that the detector gets to see, from the first byte that is not ASCII.
const CONTEXT: usize = 1 << 10;

/// The text of a stream: piece by piece, or as a [`Read`] of UTF-8.
pub(crate) struct Decoded<R> {
    /// `None` after its end, where a terminal would wait for more.
    source: Option<R>,
    bytes: Vec<u8>,
    /// `None` once it has had the last byte.
    decoder: Option<Decoder>,
    /// Whether nothing has told the encoding yet.
    is_open: bool,
    /// Decoded, and not yet given out from `taken` on.
    text: String,
    taken: usize,
    /// The first bytes as they came, by which a file that is no text can be named.
    pub signature: Vec<u8>,
    /// The encoding in use, if it is a guess or some bytes do not fit it.
    pub doubt: Option<&'static Encoding>,
}

impl<R: Read> Decoded<R> {
    /// Reads the first piece. Only a byte-order mark outranks `given`.
    pub fn new(mut source: R, given: Option<super::Encoding>) -> io::Result<Self> {
        let mut bytes = Vec::with_capacity(PIECE);
        let has_ended = source.by_ref().take(PIECE as u64).read_to_end(&mut bytes)? < PIECE;
        let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let known =
            marked.or(given.map(|it| it.0)).or_else(|| wide(&bytes).or_else(|| declared(&bytes)));
        Ok(Self {
            source: (!has_ended).then_some(source),
            signature: bytes[..bytes.len().min(4)].to_vec(),
            bytes,
            decoder: Some(known.unwrap_or(UTF_8).new_decoder_with_bom_removal()),
            is_open: known.is_none(),
            text: String::new(),
            taken: 0,
            doubt: None,
        })
    }

    /// The next piece of text, which is empty only at the end.
    pub fn piece(&mut self) -> io::Result<&str> {
        self.fill()?;
        Ok(&self.text[std::mem::replace(&mut self.taken, self.text.len())..])
    }

    /// Makes some text ready, unless the stream has ended.
    fn fill(&mut self) -> io::Result<()> {
        while self.taken == self.text.len() && self.decoder.is_some() {
            self.read_up_to(1)?;
            if self.is_open && !self.bytes.is_ascii() {
                self.read_up_to(Encoding::ascii_valid_up_to(&self.bytes) + CONTEXT)?;
                let encoding = detect(&self.bytes, self.source.is_none());
                (self.is_open, self.doubt) = (false, (encoding != UTF_8).then_some(encoding));
                self.decoder = Some(encoding.new_decoder_without_bom_handling());
            }
            let (Some(decoder), is_last) = (&mut self.decoder, self.source.is_none()) else {
                break;
            };
            self.text.clear();
            self.text.reserve(decoder.max_utf8_buffer_length(self.bytes.len()).unwrap_or(0));
            if decoder.decode_to_string(&self.bytes, &mut self.text, is_last).2 {
                self.doubt = Some(decoder.encoding());
            }
            self.bytes.clear();
            self.decoder.take_if(|_| is_last);
            self.taken = 0;
        }
        Ok(())
    }

    /// Reads until it has at least so many bytes, or the stream ends.
    fn read_up_to(&mut self, wanted: usize) -> io::Result<()> {
        while let Some(source) = self.source.as_mut().filter(|_| self.bytes.len() < wanted) {
            let mut piece = [0; PIECE];
            match source.read(&mut piece) {
                Ok(0) => self.source = None,
                Ok(count) => self.bytes.extend(&piece[..count]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.fill()?;
        let count = (&self.text.as_bytes()[self.taken..]).read(out)?;
        self.taken += count;
        Ok(count)
    }
}

/// The likeliest encoding of some text, or of the start of it unless it `is_last`.
pub(super) fn detect(bytes: &[u8], is_last: bool) -> &'static Encoding {
    // Floor made of no-break spaces would pass for Cyrillic letters.
    let mut sample = bytes.to_vec();
    for at in 0..sample.len() {
        if sample[at] == 0xa0 && sample[..at].last().is_none_or(u8::is_ascii) {
            sample[at] = b' ';
        }
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, is_last);
    detector.guess(None, if sample == bytes { Utf8Detection::Allow } else { Utf8Detection::Deny })
}

/// UTF-16 without its mark, which `chardetng` does not look for. Every other byte of it is 0
/// wherever the text is Latin.
fn wide(head: &[u8]) -> Option<&'static Encoding> {
    let pairs = head.chunks_exact(2).take(256);
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find_map(|(high, encoding)| {
        let latin = pairs.clone().filter(|pair| pair[high] == 0 && pair[1 - high] != 0);
        (2 * latin.count() > pairs.len()).then_some(encoding)
    })
}

/// What an XML declaration names. One of Unicode that can be read as ASCII tells nothing: programs
/// write it whatever they save in.
fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = Some(head.trim_ascii_start()).filter(|head| head.starts_with(b"<?"))?;
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_reader(head).read_event() else {
        return None;
    };
    Encoding::for_label_no_replacement(declaration.encoding()?.ok()?.as_bytes())
        .filter(|encoding| encoding.output_encoding() != UTF_8)
}
