//! What each test is worth.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::{
    compare::{Results, Side},
    run::Worth,
    units,
};

/// The thousandths of a point for a test that no table names.
const USUAL: u64 = 1000;

/// A row of a table of points that cannot be meant as it stands.
#[derive(Debug, thiserror::Error)]
#[error("{}, line {line}: {cause}", path.display())]
pub struct PointsError {
    path: PathBuf,
    line: u64,
    cause: String,
}

/// Thousandths of a point, by file and level.
#[derive(Debug, Default)]
pub struct Points(HashMap<String, HashMap<Option<u64>, u64>>);

impl Points {
    /// A row names a file as the runs do, or with more folders before it, or without its extension.
    pub fn new(path: &Path, rows: &[Worth], runs: &[Results]) -> Result<Self, PointsError> {
        let mut files = HashMap::<&str, Vec<Option<u64>>>::default();
        runs.iter()
            .flat_map(Results::sides)
            .for_each(|it| files.entry(it.file()).or_default().push(it.level()));
        let mut points = Self::default();
        for &Worth { line, ref file, level, thousandths } in rows {
            let refuse = |why: &str| PointsError {
                path: path.into(),
                line,
                cause: format!("{why} {}", units::place((file, level))),
            };
            let mut tails =
                [&**file].into_iter().chain(file.match_indices('/').map(|(at, _)| &file[at + 1..]));
            let by_stem = files
                .keys()
                .copied()
                .filter(|it| it.rsplit_once('.').is_some_and(|it| it.0 == file));
            let name = match (tails.find(|it| files.contains_key(it)), &Vec::from_iter(by_stem)[..])
            {
                (Some(name), _) | (None, &[name])
                    if level.is_none() || files[name].contains(&level) =>
                {
                    name
                }
                _ => return Err(refuse("no run has the test")),
            };
            if points.0.entry(name.into()).or_default().insert(level, thousandths).is_some() {
                return Err(refuse("an earlier row has the points for"));
            }
        }
        Ok(points)
    }

    pub(super) fn are_given(&self) -> bool {
        !self.0.is_empty()
    }

    pub(super) fn of(&self, side: Side) -> u64 {
        let levels = self.0.get(side.file());
        levels.and_then(|it| it.get(&side.level()).or(it.get(&None))).copied().unwrap_or(USUAL)
    }
}
