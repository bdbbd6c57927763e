//! The `certificates` folder. A file in it is named by its board and its claim, so it serves whichever
//! report makes that claim, and needs no place in a row or in the draft.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use super::{CERTIFICATES_FOLDER, FolderError, Record, ReportReader, Status, Writing};
use crate::{
    Fingerprint, Objective,
    certificate::{self, Certificate, Claim},
};

fn name(board: impl std::fmt::Display, claim: Claim) -> String {
    use certificate::Objective::*;
    match (claim.objective, claim.bound) {
        (_, None) => format!("{board}-unsolvable.json"),
        (Moves, Some([moves, _])) => format!("{board}-moves-{moves}.json"),
        (Pushes, Some([pushes, _])) => format!("{board}-pushes-{pushes}.json"),
        (MovesPushes, Some([moves, pushes])) => {
            format!("{board}-moves-{moves}-pushes-{pushes}.json")
        }
        (PushesMoves, Some([pushes, moves])) => {
            format!("{board}-pushes-{pushes}-moves-{moves}.json")
        }
    }
}

fn is_name(name: &str) -> bool {
    let Some((board, claim)) = name.strip_suffix(".json").and_then(|it| it.split_once('-')) else {
        return false;
    };
    let is_word =
        |it: &str| ["unsolvable", "moves", "pushes"].contains(&it) || it.parse::<u32>().is_ok();
    board.len() == 16 && board.parse::<Fingerprint>().is_ok() && claim.split('-').all(is_word)
}

/// The claims of which any one bears out the proof of a row, or else its lower bound. Each comes with its file's name.
fn claims(row: &Record) -> Vec<(String, Claim)> {
    let claim = |objective: Objective, bound: Option<(u64, u64)>| {
        let measure = |it| u32::try_from(it).unwrap_or(u32::MAX);
        let bound = bound.map(|(first, second)| [first, second].map(measure));
        let claim = Claim { objective: objective.into(), bound, require_push: false };
        Some((name(row.fingerprint?, claim), claim))
    };
    let objective = row.objective.unwrap_or_default();
    let (objective, bound) = match (row.status, row.length(), row.lower_bound) {
        (Status::Unsolvable, ..) => return Vec::from_iter(claim(Objective::Pushes, None)),
        (Status::Optimal, Some((moves, pushes)), _) => (objective, objective.cost(moves, pushes)),
        (Status::Optimal, ..) | (.., None) => return Vec::new(),
        (.., Some(bound)) if objective == Objective::Any => (Objective::Moves, (bound, 0)),
        (.., Some(bound)) => (objective.first_measure(), (bound, 0)),
    };
    // Every push is a move.
    let objectives =
        [objective].into_iter().chain((objective == Objective::Moves).then_some(Objective::Pushes));
    objectives.filter_map(|it| claim(it, Some(bound))).collect()
}

/// The certificate that the folder `run` has for a row, and what it has to claim.
pub(crate) fn find(run: &Path, row: &Record) -> Option<(PathBuf, Claim)> {
    let mut paths = claims(row)
        .into_iter()
        .map(|(name, claim)| (run.join(CERTIFICATES_FOLDER).join(name), claim));
    // A power cut can leave a new file empty.
    paths.find(|(path, _)| fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0))
}

/// Puts certificates into a run folder, each whole or not at all.
pub(crate) struct CertificateWriter {
    pub run: PathBuf,
    pub draft: PathBuf,
}

impl CertificateWriter {
    /// Leaves out one that is too large to be checked.
    pub fn write(&self, certificate: &Certificate) -> Result<(), FolderError> {
        let json = serde_json::to_string(certificate).expect("it has no map") + "\n";
        if json.len() as u64 > certificate::MOST_BYTES {
            return Ok(());
        }
        self.put(name(&certificate.board, certificate.claim).as_ref(), |to| fs::write(to, &json))
    }

    /// Gives a row the certificate that one of the `runs` has for it, unless it has one. Returns whether it has then.
    pub fn adopt(&self, row: &Record, runs: &[PathBuf]) -> Result<bool, FolderError> {
        if find(&self.run, row).is_some() {
            return Ok(true);
        }
        let Some((from, _)) = runs.iter().find_map(|it| find(it, row)) else { return Ok(false) };
        self.put(from.file_name().unwrap_or_default().as_ref(), |to| fs::copy(&from, to).map(drop))
            .map(|()| true)
    }

    fn put(
        &self,
        name: &Path,
        fill: impl Fn(&Path) -> std::io::Result<()>,
    ) -> Result<(), FolderError> {
        let (folder, thread) =
            (self.run.join(CERTIFICATES_FOLDER), rayon::current_thread_index().unwrap_or(0));
        let (temporary, path) =
            (self.draft.join(format!("certificate-{thread}.tmp")), folder.join(name));
        fs::create_dir_all(&folder).writing(&folder)?;
        fill(&temporary).and_then(|()| fs::rename(&temporary, &path)).writing(&path)
    }
}

/// Those of `runs` that have certificates.
pub(crate) fn having_some(runs: impl IntoIterator<Item: AsRef<Path>>) -> Vec<PathBuf> {
    let runs = runs.into_iter().map(|it| it.as_ref().to_owned());
    runs.filter(|it| it.join(CERTIFICATES_FOLDER).is_dir()).collect()
}

/// Removes the certificates of `run` for claims that none of its `reports` makes. If one of those cannot be read, all stay.
pub(super) fn sweep<'a>(run: &Path, reports: impl Iterator<Item = &'a str>) -> Option<()> {
    let files = fs::read_dir(run.join(CERTIFICATES_FOLDER)).ok()?;
    let mut wanted = HashSet::new();
    for report in reports {
        for row in ReportReader::open(run.join(report)).ok()?.without_solutions() {
            wanted.extend(claims(&row.ok()?).into_iter().map(|(name, _)| name));
        }
    }
    let is_stale = |file: &fs::DirEntry| {
        file.file_name().to_str().is_some_and(|it| is_name(it) && !wanted.contains(it))
    };
    files.flatten().filter(is_stale).try_for_each(|file| fs::remove_file(file.path()).ok())
}
