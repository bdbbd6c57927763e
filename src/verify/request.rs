//! What goes into a check of many levels, and what comes out.

use std::{io, path::PathBuf};

use super::{Mark, certified::Certified};
use crate::{
    budget::BudgetError,
    input::{Walk, pack::Pack},
    run::{ManifestError, ReportError, Settings},
};

/// What to check the levels against.
#[derive(Debug)]
pub enum Source {
    /// The solutions in the level files.
    Stored,
    /// A folder of answer files, laid out like a run's.
    Answers(PathBuf),
    /// One answer file, or `-` for standard input. There must be just one level.
    Answer(PathBuf),
    /// A pack that has the boards with their solutions, in any order.
    Pack(PathBuf, Pack),
    /// A run folder, or a report by itself.
    Run(PathBuf),
}

/// What to check, and how.
#[derive(Debug)]
pub struct Request {
    /// The level files.
    pub walk: Walk,
    /// Their answers.
    pub source: Source,
    /// The levels, the objective and the limits. A run folder brings its own objective.
    pub settings: Settings,
    /// Solve to see whether stored solutions are best, or whether a run's proofs hold.
    pub prove: bool,
    /// No limit on time or nodes was given, so the check of a certificate gets as long as its search suggests.
    pub is_patient: bool,
    /// Hold a stored solution to the objectives that its pack claims for it, if there are any.
    pub heeds_claims: bool,
    /// Hold the inputs to the contest's limits, and answer files to its exact format.
    pub contest: bool,
}

/// A mark, and the level that it is for.
#[derive(Debug)]
pub struct Marked {
    /// As a report has it.
    pub file: String,
    /// `None` for a file that cannot be read.
    pub level: Option<u64>,
    /// As in the file.
    pub title: String,
    /// The result.
    pub mark: Mark,
    /// For a row of a run with certificates.
    pub certified: Option<Certified>,
}

/// Why the checking could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum VerifyError {
    #[error(transparent)]
    Report(#[from] ReportError),
    #[error(transparent)]
    Manifest(#[from] ManifestError),
    #[error(transparent)]
    Budget(#[from] BudgetError),
    #[error("cannot start the threads: {0}")]
    Threads(#[source] io::Error),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Answer(PathBuf, #[source] io::Error),
    #[error("cannot write the marks: {0}")]
    Write(#[source] io::Error),
    #[error("{} has no solution column, so there is nothing to replay", .0.display())]
    NoSolutions(PathBuf),
    #[error("{} has no row for any of these files: name the paths that it solved", .0.display())]
    OtherLevels(PathBuf),
    #[error(
        "one answer file is for one level: choose it with --levels, or name a folder of answers"
    )]
    SeveralLevels,
}
