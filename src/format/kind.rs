//! What a file is, by its first bytes.

use std::io::{self, Cursor, Read};

use file_format::FileFormat;

use super::ReadError;

pub(super) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// The size of a tar header, which is the longest thing to look at.
const HEAD: usize = 512;
const UNPACK: &str = "unpack it first, or pack its files as zip or tar.gz";
const EXPORT: &str = "export its boards as text, as CSV or as JSON lines";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Text, or bytes that there is no reason to look for levels in.
    Plain,
    Gzip,
    Zip,
    Tar,
    /// It may well hold levels, but is not read. With its name, and what to do.
    Unread(String, &'static str),
}

impl Kind {
    /// That of a stream, and the whole stream again.
    pub fn of<'a>(mut source: impl Read + Send + 'a) -> io::Result<(Self, Stream<'a>)> {
        let mut head = Vec::with_capacity(HEAD);
        // A terminal that is read again after its end would wait for more.
        let has_ended = source.by_ref().take(HEAD as u64).read_to_end(&mut head)? < HEAD;
        let (kind, head) = (Self::of_head(&head), Cursor::new(head));
        Ok((kind, if has_ended { Box::new(head) } else { Box::new(head.chain(source)) }))
    }

    fn of_head(head: &[u8]) -> Self {
        use file_format::Kind::{Archive, Compressed, Database};
        match head {
            // A title may start like a signature.
            _ if head.iter().all(|&byte| byte >= b'\t') => Self::Plain,
            [0x1f, 0x8b, 8, ..] => Self::Gzip,
            // An archive that might have been split has a mark before its first file.
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', _, _, b'P', b'K', 3, 4, ..] => Self::Zip,
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Unread(
                "NumPy array (npy)".into(),
                "load it in Python, and hand it to sokobatch.label",
            ),
            _ if is_tar(head) => Self::Tar,
            _ => {
                let format = FileFormat::from_bytes(head);
                let name = format!("{} ({})", format.name(), format.extension());
                match (format, format.kind()) {
                    (_, Archive | Compressed) => Self::Unread(name, UNPACK),
                    (FileFormat::ApacheParquet | FileFormat::ApacheArrowColumnar, _)
                    | (_, Database) => Self::Unread(name, EXPORT),
                    _ => Self::Plain,
                }
            }
        }
    }
}

/// The oldest tar files have no signature, but all have a checksum.
fn is_tar(head: &[u8]) -> bool {
    head.len() == HEAD && {
        let mut header = tar::Header::from_byte_slice(head).clone();
        let stated = header.cksum().ok();
        header.set_cksum();
        stated.is_some() && stated == header.cksum().ok()
    }
}

/// What to say of text without a level, if it is a web page.
pub(super) fn web_page(head: &str) -> Option<ReadError> {
    let is_page = FileFormat::from_bytes(head.trim_start()) == FileFormat::HypertextMarkupLanguage;
    is_page.then(|| ReadError::OtherKind {
        kind: "a web page (HTML), and shows no level".into(),
        advice: "save the level file that it links to, or its raw text",
    })
}
