//! The run folder: its report, manifest, journal and answer files.

pub(crate) mod answers;
pub(crate) mod certificates;
pub(crate) mod claims;
mod error;
pub(crate) mod folder;
pub(crate) mod journal;
mod level_list;
mod limits;
pub(crate) mod lock;
mod loss;
mod manifest;
pub(crate) mod names;
pub(crate) mod ordered;
pub(crate) mod program;
mod read;
mod record;
mod replaced;
pub(crate) mod row;
pub(crate) mod settings;
mod shard;
pub(crate) mod snapshot;
pub(crate) mod temporary;
mod totals;

pub use error::FolderError;
pub(crate) use error::{Writing, unless_cancelled};
pub use level_list::{LevelList, LevelListError};
pub(crate) use limits::Limits;
pub use loss::Loss;
pub(crate) use manifest::Census;
pub use manifest::{Inputs, Machine, Manifest, ManifestError};
pub use read::{ReportError, ReportReader};
pub(crate) use read::{Worth, read_points};
pub use record::{Record, Status};
pub(crate) use record::{median_of, metrics_in};
pub use settings::Settings;
pub use shard::{Shard, ShardError};
pub use totals::Totals;

/// The name of the report in a run folder.
pub const REPORT_FILE: &str = "report.csv";
/// The name of the manifest in a run folder.
pub const MANIFEST_FILE: &str = "run.json";
/// The folder of the answer files.
pub(crate) const ANSWERS_FOLDER: &str = "answers";
/// The folder of the certificates.
const CERTIFICATES_FOLDER: &str = "certificates";
/// The copy of the levels that came from standard input.
const STDIN_FILE: &str = "stdin.txt";
/// The folder in which a new run grows.
const DRAFT_FOLDER: &str = ".unfinished";
/// In the draft: the rows so far.
const JOURNAL_FILE: &str = "journal.csv";
/// In the draft: the rows of the run that is being retried.
pub(crate) const RETRIED_FILE: &str = "retried.csv";
/// In the draft: the final manifest, once the last row is there.
const SEAL_FILE: &str = "finished.json";
