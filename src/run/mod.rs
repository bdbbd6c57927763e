//! The run folder: its report, manifest, journal and answer files.

pub(crate) mod answers;
mod error;
pub(crate) mod folder;
pub(crate) mod journal;
mod level_list;
mod lock;
mod manifest;
pub(crate) mod names;
pub(crate) mod ordered;
mod read;
mod record;
pub(crate) mod row;
mod settings;
mod shard;
mod totals;

pub use error::FolderError;
pub(crate) use error::{Writing, unless_cancelled};
pub use level_list::{LevelList, LevelListError};
pub(crate) use manifest::Census;
pub use manifest::{Inputs, Machine, Manifest, ManifestError};
pub use read::{ReportError, ReportReader};
pub use record::{Record, Status};
pub use settings::Settings;
pub use shard::{Shard, ShardError};
pub use totals::Totals;

/// The name of the report in a run folder.
pub const REPORT_FILE: &str = "report.csv";
/// The name of the manifest in a run folder.
pub const MANIFEST_FILE: &str = "run.json";
/// The folder of the answer files.
pub(crate) const ANSWERS_FOLDER: &str = "answers";
/// The copy of the levels that came from standard input.
pub(crate) const STDIN_FILE: &str = "stdin.txt";
