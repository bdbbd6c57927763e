//! Holds a row's proof, or its lower bound, against its certificate.

use std::{fs::File, io::Read, path::Path, time::Duration};

use super::{
    Grade, Mark,
    examiner::{Examiner, limit_name},
};
use crate::{
    Level,
    certificate::{Certificate, Claim, Fault, MOST_BYTES, check},
    run::{Record, certificates},
};

/// Unless limits are given, a check may take so many times as long as its search did.
const PATIENCE: u32 = 100;

/// What certificates have done for a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certified {
    Proof,
    Bound,
    /// The row has a proof, and the run no certificate for that.
    Lacking,
}

/// Checks the certificate that the folder `run` has for `row`. The error is the mark for one that is not accepted.
pub(super) fn confirm(
    run: &Path,
    level: &Level,
    row: &Record,
    examiner: &Examiner<'_>,
    is_patient: bool,
) -> Result<Option<Certified>, Mark> {
    let Some((path, wanted)) = certificates::find(run, row) else {
        return Ok(row.status.is_proof().then_some(Certified::Lacking));
    };
    let subject = format!("the certificate {}", path.file_name().unwrap_or_default().display());
    let wrong = |why: &dyn std::fmt::Display| Mark::wrong(why).about(&subject);
    let mut json = Vec::new();
    File::open(&path)
        .and_then(|it| it.take(MOST_BYTES + 1).read_to_end(&mut json))
        .map_err(|it| wrong(&it))?;
    let certificate = Certificate::parse(&json).map_err(|it| wrong(&it))?;
    drop(json);
    let require_push = examiner.options.require_push && level.starts_solved();
    if certificate.board != level.fingerprint().to_string() {
        return Err(wrong(&Fault::OtherBoard));
    } else if certificate.claim != (Claim { require_push, ..wanted }) {
        return Err(wrong(&"it claims something else than the report"));
    }
    let time =
        row.time.filter(|_| is_patient).map_or(Duration::ZERO, |it| it.saturating_mul(PATIENCE));
    match examiner.within_limits(time, |meter| check(level, &certificate, meter)) {
        Ok(Ok(())) => {
            Ok(Some(if row.status.is_proof() { Certified::Proof } else { Certified::Bound }))
        }
        Ok(Err(fault)) => Err(wrong(&fault)),
        Err(limit) => Err(Mark::new(
            Grade::Undecided,
            format!("{} stopped its check", limit_name(Some(limit))),
        )
        .about(subject)),
    }
}
