//! The run folder: its report, manifest, journal and answer files.

mod read;
mod record;

#[allow(unused_imports)]
pub use read::*;
pub use record::{Record, Status};
