//! A pack with solutions, as the answers of whoever wrote it.

use std::path::{Path, PathBuf};

use crate::{
    Level, Objective, Solution,
    format::{Depth, Dialect, Entry, ReadError, Reader},
    run::{
        Status,
        claims::{Claim, Claims},
    },
};

/// The playable levels of a file.
#[derive(Debug)]
pub(crate) struct Pack {
    pub levels: Vec<Answered>,
}

/// A level, and all that its pack says of its solutions.
#[derive(Debug)]
pub(crate) struct Answered {
    pub number: u64,
    pub title: String,
    pub level: Level,
    /// Each stored solution, or why it is none.
    pub solutions: Vec<Result<Solution, String>>,
    pub claims: Vec<Claim>,
}

/// A pack that is damaged after its first level.
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", .0.display(), .1)]
pub(crate) struct PackError(pub PathBuf, pub ReadError);

impl Pack {
    /// `None` if `path` is no file with a playable level.
    pub fn read(path: &Path, dialect: &Dialect) -> Result<Option<Self>, PackError> {
        let mut levels = Vec::new();
        for entry in path
            .is_file()
            .then(|| Reader::of_file(path, dialect, Depth::Notes))
            .into_iter()
            .flatten()
        {
            match entry {
                Ok(entry) => levels.extend(Answered::of(entry)),
                Err(_) if levels.is_empty() => break,
                Err(error) => return Err(PackError(path.into(), error)),
            }
        }
        Ok((!levels.is_empty()).then_some(Self { levels }))
    }
}

impl Answered {
    fn of(Entry { number, title, level, solutions, mut notes, .. }: Entry) -> Option<Self> {
        let level = level.ok()?;
        let replayed = solutions
            .iter()
            .map(|it| it.replay(&level).map_err(|why| format!("line {}: {why}", it.line)));
        let solutions = Vec::from_iter(replayed);
        let mut claims = Claims::take_from(&mut notes);
        claims.tie_to(&level, &Vec::from_iter(solutions.iter().flatten().map(Solution::length)));
        Some(Self { number, title, level, solutions, claims: claims.all })
    }

    /// The best solution or, if none works, why the first does not. `None` if none is stored.
    pub fn best(&self, objective: Objective) -> Option<Result<&Solution, &str>> {
        let rank = |it: &&Solution| (objective.cost(it.length().0, it.length().1), it.length());
        let best = self.solutions.iter().flatten().min_by_key(rank).map(Ok);
        best.or_else(|| Some(self.solutions.first()?.as_ref().map_err(|why| &**why)))
    }

    /// Whether the pack says that it has no solution, with a proof or without.
    pub fn is_called_unsolvable(&self) -> bool {
        self.claims.iter().any(|claim| claim.status == Status::Unsolvable)
    }
}
