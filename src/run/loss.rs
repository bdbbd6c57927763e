//! What one report has that the report which replaces it lacks.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{FolderError, Record, ReportError, ReportReader, Status, unless_cancelled};
use crate::{Cancel, Fingerprint, Objective};

/// So many results that are not in their place are looked for in the rest of the new report.
const MOST_SOUGHT: usize = 16 << 10;

/// The results that a run folder had before, and that its new report lacks. Each level counts once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// The file in the run folder that holds them now. A retry of the folder takes them back.
    pub report: PathBuf,
    /// Levels that are no longer among the inputs.
    pub gone: u64,
    /// Levels whose board has changed, or is invalid now.
    pub changed: u64,
    /// Levels with a longer solution, or with none.
    pub solutions: u64,
    /// Levels that are no longer proven `optimal` or `unsolvable`.
    pub proofs: u64,
    /// Levels with a weaker lower bound.
    pub bounds: u64,
}

#[derive(Clone, Copy)]
enum Kind {
    Gone,
    Changed,
    Solution,
    Proof,
    Bound,
}

impl Loss {
    /// The number of levels in all.
    pub fn levels(&self) -> u64 {
        self.gone + self.changed + self.solutions + self.proofs + self.bounds
    }

    fn add(&mut self, kind: Kind) {
        *match kind {
            Kind::Gone => &mut self.gone,
            Kind::Changed => &mut self.changed,
            Kind::Solution => &mut self.solutions,
            Kind::Proof => &mut self.proofs,
            Kind::Bound => &mut self.bounds,
        } += 1;
    }
}

/// What a row has found out.
struct Finding {
    objective: Objective,
    status: Status,
    length: Option<(u64, u64)>,
    bound: Option<u64>,
}

impl Finding {
    fn of(row: &Record) -> Option<Self> {
        let bound = row.lower_bound.filter(|&bound| bound > 0);
        let objective = row.objective.unwrap_or_default();
        (row.status.is_answered() || row.keeps_solution() || bound.is_some()).then(|| Self {
            objective,
            status: row.status,
            length: row.kept_length(),
            bound,
        })
    }

    /// The gravest way in which a row for the same board falls short of it.
    fn shortfall(&self, new: &Record) -> Option<Kind> {
        let objective = self.objective;
        let cost = |(moves, pushes)| objective.cost(moves, pushes);
        let kept = new.kept_length().map(cost);
        if new.status == Status::Unsolvable && self.length.is_none() {
            None
        } else if self.length.is_some_and(|old| kept.is_none_or(|it| it > cost(old))) {
            Some(Kind::Solution)
        } else if kept
            .is_some_and(|it| self.status == Status::Unsolvable || Some(it.0) < self.bound)
        {
            // The new solution shows that what was claimed is false.
            None
        } else if self.status.is_proof() {
            let refines = matches!(
                (objective, new.objective),
                (Objective::Moves, Some(Objective::MovesPushes))
                    | (Objective::Pushes, Some(Objective::PushesMoves))
            );
            let holds = new.status == self.status && (new.objective == Some(objective) || refines);
            (!holds).then_some(Kind::Proof)
        } else {
            (new.bound_for(objective) < self.bound).then_some(Kind::Bound)
        }
    }
}

/// A row that has found something out, with its finding. Its steps, which may be millions, go.
fn without_solution(row: Record) -> Option<(Record, Finding)> {
    Finding::of(&row).map(|finding| (Record { solution: String::new(), ..row }, finding))
}

/// Holds `old` rows against the report at `new`. A board that has moved to another place has lost
/// nothing. Stops at `enough` levels.
pub(super) fn measure(
    old: impl Iterator<Item = Record>,
    new: &Path,
    enough: u64,
    cancel: &Cancel,
) -> Result<Loss, FolderError> {
    let mut old = old.filter_map(without_solution).peekable();
    let (mut loss, mut sought_rows) = (Loss::default(), 0);
    if old.peek().is_none() {
        return Ok(loss);
    }
    let mut sought = HashMap::<Fingerprint, Vec<(Finding, Kind)>>::default();
    let (mut rows, mut now) = (
        ReportReader::open(new)?.without_solutions(),
        Record::new(String::new(), None, Status::Error),
    );
    let mut more = rows.read_into(&mut now)?;
    for (before, finding) in old {
        unless_cancelled(cancel)?;
        while more && now.order() < before.order() {
            more = rows.read_into(&mut now)?;
        }
        let kind = match more && now.order() == before.order() {
            false => Some(Kind::Gone),
            true if now.fingerprint != before.fingerprint => Some(Kind::Changed),
            true => finding.shortfall(&now),
        };
        match (kind, before.fingerprint) {
            (None, _) => {}
            (Some(kind @ (Kind::Gone | Kind::Changed)), Some(board))
                if sought_rows < MOST_SOUGHT =>
            {
                sought.entry(board).or_default().push((finding, kind));
                sought_rows += 1;
            }
            (Some(kind), _) => loss.add(kind),
        }
        if loss.levels() >= enough {
            return Ok(loss);
        }
    }

    rows = ReportReader::open(new)?.without_solutions();
    while !sought.is_empty() && rows.read_into(&mut now)? {
        unless_cancelled(cancel)?;
        if let Some(findings) = now.fingerprint.and_then(|board| sought.get_mut(&board)) {
            findings.retain_mut(|(old, kind)| old.shortfall(&now).map(|it| *kind = it).is_some());
        }
    }
    sought.into_values().flatten().for_each(|(_, kind)| loss.add(kind));
    Ok(loss)
}

/// The rows of a report that can be read.
pub(super) fn sound_rows(report: &Path) -> impl Iterator<Item = Record> + use<> {
    let rows = ReportReader::open(report).into_iter().flatten();
    rows.take_while(|row| !matches!(row, Err(ReportError::Io { .. }))).flatten()
}
