//! Gzip streams, of any number of parts.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Take},
    path::Path,
};

use flate2::bufread::GzDecoder;

use crate::format::{MAX_FILE, kind::Stream};

type Source<'a> = BufReader<Take<Stream<'a>>>;

/// Zeros may pad a part. Anything else after the last is passed on as it is, as `zcat -f` does.
struct Gunzip<'a> {
    part: Option<GzDecoder<Source<'a>>>,
    rest: Option<Source<'a>>,
}

pub(in crate::format) fn gunzip(source: Stream<'_>) -> Stream<'_> {
    let source = BufReader::with_capacity(32 << 10, source.take(MAX_FILE + 1));
    Box::new(Gunzip { part: Some(GzDecoder::new(source)), rest: None })
}

impl Read for Gunzip<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(part) = self.part.as_mut().filter(|_| !out.is_empty()) {
            if let count @ 1.. = part.read(out)? {
                return Ok(count);
            }
            let mut source = self.part.take().expect("it has just been read").into_inner();
            while let zeros @ 1.. = source.fill_buf()?.iter().take_while(|&&it| it == 0).count() {
                source.consume(zeros);
            }
            match source.buffer() {
                [0x1f, ..] => self.part = Some(GzDecoder::new(source)),
                _ => self.rest = Some(source),
            }
        }
        self.rest.as_mut().map_or(Ok(0), |rest| rest.read(out))
    }
}

/// Whether a gzip file of `size` bytes unpacks past the limit. Its trailer cannot tell, since that
/// counts modulo 4 GiB, and only the last of several parts.
pub(in crate::format) fn is_gzip_too_large(path: &Path, size: u64) -> bool {
    const MOST_GROWTH: u64 = 1100;
    let unpacked = || {
        let content = gunzip(Box::new(File::open(path)?)).take(MAX_FILE + 1);
        io::copy(&mut BufReader::with_capacity(1 << 20, content), &mut io::sink())
    };
    size.saturating_mul(MOST_GROWTH) > MAX_FILE && unpacked().is_ok_and(|size| size > MAX_FILE)
}
