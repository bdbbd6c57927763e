//! Level files to levels, and solutions to text.
//!
//! A [`Reader`] streams the levels of a judge input, an XSB or `.sok` pack, an SLC collection, JSON
//! or a table, also out of a gzip, zip or tar file, and tells the format and the encoding by content.
//! [`parse`] does the same for text in memory.
//!
//! ```
//! let entries = sokobatch::format::parse("; Tiny\n#####\n#@$.#\n#####\n\n4#|#@$#|4#")?;
//! assert_eq!(entries[0].title, "Tiny");
//! assert_eq!(entries[0].level.as_ref().unwrap().boxes(), 1);
//! assert_eq!(
//!     entries[1].level.as_ref().unwrap_err().to_string(),
//!     "line 6: 1 box but 0 goals: their numbers must be equal"
//! );
//! # Ok::<(), sokobatch::format::ReadError>(())
//! ```

mod alphabet;
mod answer;
pub(crate) mod archive;
mod board;
pub(crate) mod decode;
mod dialect;
mod drawing;
mod encoding;
mod entry;
mod error;
mod feed;
mod gap;
mod json;
mod judge;
mod key;
mod kind;
mod lines;
mod lurd;
mod moves;
pub(crate) mod notes;
pub(crate) mod reader;
mod row;
mod run_length;
mod shield;
mod slc;
mod table;
pub(crate) mod text;
mod titles;
mod tree;
mod window;
mod worded;
pub(crate) mod write;
mod xsb;

pub use alphabet::{Alphabet, AlphabetError};
pub(crate) use answer::answer_bytes;
pub use answer::{Answer, AnswerError, parse_answer, write_answer};
pub(crate) use dialect::Depth;
pub use dialect::Dialect;
pub use encoding::{Encoding, EncodingError};
pub use entry::{Entry, Format, StoredSolution};
pub use error::{InvalidLevel, ReadError};
pub(crate) use lurd::replay_lurd;
pub use lurd::{LurdError, parse_lurd};
pub(crate) use moves::{Measure, is_moves, loose_lurd};
pub use reader::{Reader, parse, read_one};
pub use write::{write_judge, write_sok};

/// The most bytes in one file, or that come out of one archive.
const MAX_FILE: u64 = 1 << 30;
/// The most bytes of one line, or of one tag or text in XML.
const MAX_LINE: usize = 16 << 20;
/// The most steps in one solution.
const MAX_STEPS: usize = 10_000_000;
