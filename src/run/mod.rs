//! The run folder: its report, manifest, journal and answer files.

#![allow(dead_code)]
mod level_list;
mod manifest;
pub(crate) mod names;
mod read;
mod record;
mod settings;

pub use level_list::{LevelList, LevelListError};
pub use manifest::{Inputs, Machine, Manifest, ManifestError, Totals};
#[allow(unused_imports)]
pub use read::*;
pub use record::{Record, Status};
pub use settings::Settings;

/// The name of the report in a run folder.
pub const REPORT_FILE: &str = "report.csv";
/// The name of the manifest in a run folder.
pub const MANIFEST_FILE: &str = "run.json";
/// The folder of the answer files.
pub(crate) const ANSWERS_FOLDER: &str = "answers";
/// The copy of the levels that came from standard input.
pub(crate) const STDIN_FILE: &str = "stdin.txt";
