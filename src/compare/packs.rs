//! A pack with solutions, as one side of a comparison.

use std::{io, path::Path};

use super::Results;
use crate::{
    Objective,
    format::{Dialect, Encoding},
    input::pack::{Pack, PackError},
    run::{Record, ReportError, Status, claims::Claim},
};

/// A row for each level, with its best solution for `objective`. `None` if the file is no pack.
pub(super) fn read(
    path: &Path,
    encoding: Option<Encoding>,
    objective: Option<Objective>,
) -> Result<Option<Results>, ReportError> {
    let refuse = |cause: io::Error| ReportError::Io { path: path.into(), cause };
    let pack = Pack::read(path, &Dialect { encoding, symbols: None });
    let Some(pack) = pack.map_err(|PackError(_, why)| refuse(io::Error::other(why)))? else {
        return Ok(None);
    };
    if pack.levels.iter().all(|it| it.solutions.is_empty() && it.claims.is_empty()) {
        return Err(refuse(io::Error::other(
            "it has levels, but stores no solution; solve it first",
        )));
    }
    let mut results = Results::default();
    (results.name, results.is_pack) = (path.display().to_string(), true);
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    for level in &pack.levels {
        let mut record = Record::new(file.clone().into(), Some(level.number), Status::Timeout);
        (record.title, record.fingerprint) = (level.title.clone(), Some(level.level.fingerprint()));
        let (best, mut falsehood) = (level.best(objective.unwrap_or_default()), None);
        match best {
            Some(Ok(solution)) => {
                let length = solution.length();
                let proves = |claim: &&Claim| {
                    claim.is(Status::Optimal)
                        && claim.length.map(|it| claim.cost(it)) == Some(claim.cost(length))
                        && objective.is_none_or(|it| it == claim.objective)
                };
                record.objective = level.claims.iter().find(proves).map(|claim| claim.objective);
                record.status =
                    if record.objective.is_some() { Status::Optimal } else { Status::Solved };
                (record.moves, record.pushes) = Some(length).unzip();
            }
            Some(Err(why)) => falsehood = Some(why.into()),
            None if level.claims.iter().any(|claim| claim.is(Status::Unsolvable)) => {
                record.status = Status::Unsolvable
            }
            None => record.message = "no solution is stored".into(),
        }
        results.add(&mut record, falsehood);
    }
    Ok(Some(results))
}
