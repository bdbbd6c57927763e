//! A run's certificates: those that its searches make, and those of the run that it retries.

use std::path::PathBuf;

use super::{Batch, attempt::attempt, case::Case, worker::Context};
use crate::{
    Level, Options, Solver,
    certificate::{Certificate, trim},
    run::{
        FolderError, Record,
        certificates::{CertificateWriter, having_some},
        folder::RunFolder,
    },
    search::within_limits,
};

pub(super) struct Certifier {
    writer: CertificateWriter,
    /// The folder of the retried run, if that has certificates.
    retried: Vec<PathBuf>,
}

impl Certifier {
    pub fn new(batch: &Batch, folder: &RunFolder) -> Self {
        let retried =
            batch.retry.as_deref().and_then(|it| if it.is_dir() { Some(it) } else { it.parent() });
        Self { writer: folder.certificate_writer(), retried: having_some(retried) }
    }

    /// Trims and writes the certificate of a search with these `options`. That takes what time it needs.
    pub fn keep(
        &self,
        level: &Level,
        mut certificate: Certificate,
        options: &Options,
    ) -> Result<(), FolderError> {
        let options = Options { time_limit: None, node_limit: None, ..options.clone() };
        match within_limits(&options, |meter| trim(level, &mut certificate, meter)) {
            Ok(Ok(())) => self.writer.write(&certificate),
            _ => Ok(()),
        }
    }

    /// Gives a final row the certificate that the retried run has for it.
    pub fn carry_over(&self, row: &Record) -> Result<(), FolderError> {
        if self.retried.is_empty() {
            Ok(())
        } else {
            self.writer.adopt(row, &self.retried).map(drop)
        }
    }
}

/// Proves again what an earlier `row` of `case` has proven, if it has no certificate. The row stays as it is.
pub(super) fn make_up(
    context: &Context,
    (mut case, row): (Case, &Record),
    solver: &mut Solver,
    options: &Options,
) -> Result<(), FolderError> {
    let certifier = &context.certifier;
    if !row.status.is_proof() || certifier.writer.adopt(row, &certifier.retried)? {
        return Ok(());
    }
    let options = Options { observer: None, proven_only: true, ..options.clone() };
    attempt(&mut case, context.search, solver, &options);
    case.certificate.map_or(Ok(()), |it| certifier.keep(&case.level, *it, &options))
}
