//! The name of a character encoding.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A character encoding, for files whose own would be guessed wrongly.
///
/// It is parsed from any label of the WHATWG Encoding Standard, and displays as its name there.
///
/// ```
/// use sokobatch::format::{Encoding, Reader};
///
/// let encoding: Encoding = "latin2".parse()?;
/// assert_eq!(encoding.to_string(), "ISO-8859-2");
/// let mut levels = Reader::with_encoding(&b"; T\xfbz\n#####\n#@$.#\n#####"[..], Some(encoding));
/// assert_eq!(levels.next().unwrap()?.title, "Tűz");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Encoding(pub(super) &'static encoding_rs::Encoding);

/// Why text is not an [`Encoding`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not an encoding that can be read: \
    use a name such as utf-8, utf-16le, windows-1250, iso-8859-2 or shift_jis"
)]
pub struct EncodingError(String);

impl FromStr for Encoding {
    type Err = EncodingError;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        encoding.map(Self).ok_or_else(|| EncodingError(label.into()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.name())
    }
}

impl TryFrom<String> for Encoding {
    type Error = EncodingError;

    fn try_from(label: String) -> Result<Self, Self::Error> {
        label.parse()
    }
}

impl From<Encoding> for String {
    fn from(encoding: Encoding) -> Self {
        encoding.to_string()
    }
}
