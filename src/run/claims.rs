//! What runs have found out about a level, and the notes that carry it into a pack and back.
//!
//! People edit their packs, so a proof in one is followed by a `Status check`: a hash of the board,
//! the claim and the length of its solution. If any of those changes, the proof lapses. A proof that
//! comes without a check is an `Unchecked claim`, which counts for nothing until a run confirms it.

use xxhash_rust::xxh3::xxh3_64;

use super::{Record, Status};
use crate::{
    Level, Objective, Solution,
    format::notes::{Note, Notes},
};

const STATUS: &str = "Status";
const CHECK: &str = "Status check";
const UNCHECKED: &str = "Unchecked claim";
const EFFORT: &str = "Search effort";
const NODES: &str = " nodes";

/// How a search for some objective has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub status: Status,
    pub objective: Objective,
    /// The moves and pushes of the solution that is said to be best. The claim falls with it.
    pub length: Option<(u64, u64)>,
    /// Whether it is a proof that nothing ties to this board and this solution.
    pub is_unchecked: bool,
}

impl Claim {
    /// What a row says of its `level`, given its `solution` if that has passed a replay.
    pub fn of_row(row: &Record, level: &Level, solution: Option<&Solution>) -> Option<Self> {
        let (objective, length) =
            (row.objective.unwrap_or_default(), solution.map(Solution::length));
        let status = match row.status {
            Status::Optimal | Status::Solved if length.is_none() => return None,
            Status::Optimal if objective == Objective::Any => Status::Solved,
            // With `--require-push`, a run has answered another question than the level asks.
            Status::Optimal | Status::Unsolvable
                if level.starts_solved() && length != Some((0, 0)) =>
            {
                Status::Solved
            }
            status => status,
        };
        let is_tied = row.fingerprint.is_some() && row.objective.is_some();
        Some(Self { status, objective, length, is_unchecked: status.is_proof() && !is_tied })
    }

    /// Whether it says so, and counts.
    pub fn is(&self, status: Status) -> bool {
        self.status == status && !self.is_unchecked
    }

    /// Ranks a length by the claim's objective.
    pub fn cost(&self, (moves, pushes): (u64, u64)) -> (u64, u64) {
        self.objective.cost(moves, pushes)
    }

    /// The value of its `Status check` on this level.
    fn check(&self, level: &Level) -> String {
        let length = self.length.filter(|_| self.status == Status::Optimal);
        let (first, second) = self.cost(length.unwrap_or_default());
        let text =
            format!("{} {} {} {first} {second}", level.fingerprint(), self.status, self.objective);
        format!("{:016x}", xxh3_64(text.as_bytes()))
    }

    /// Appends its notes for this level.
    pub fn write(&self, level: &Level, out: &mut String) {
        let key = if self.is_unchecked { UNCHECKED } else { STATUS };
        out.push_str(&format!("{key}: {} ({})\n", self.status, self.objective));
        if self.status.is_proof() && !self.is_unchecked {
            out.push_str(&format!("{CHECK}: {}\n", self.check(level)));
        }
    }
}

/// The claims about one level.
#[derive(Default)]
pub(crate) struct Claims {
    pub all: Vec<Claim>,
    /// The most nodes that a search has spent.
    pub effort: Option<u64>,
    /// The values of the `Status check` notes that have not been matched yet.
    checks: Vec<String>,
}

impl Claims {
    /// Those of one search.
    pub fn new(claim: Option<Claim>, effort: Option<u64>) -> Self {
        Self { all: Vec::from_iter(claim), effort, checks: Vec::new() }
    }

    /// Takes the claims out of the notes of a level, as they are written. See [`Self::tie_to`].
    pub fn take_from(notes: &mut Notes) -> Self {
        let claim = |note: &Note| {
            let (status, objective) = note.text().strip_suffix(')')?.split_once(" (")?;
            let (status, objective) =
                (Status::from_name(status)?, Objective::from_name(objective)?);
            let is_unchecked = note.is(UNCHECKED) && status.is_proof();
            let claim = Claim { status, objective, length: None, is_unchecked };
            (is_unchecked || note.is(STATUS)).then_some(claim)
        };
        let effort = |note: &Note| {
            note.text().strip_suffix(NODES)?.parse::<u64>().ok().filter(|_| note.is(EFFORT))
        };
        let is_check = |note: &&Note| {
            let is_hash = |text: &str| text.len() == 16 && u64::from_str_radix(text, 16).is_ok();
            note.is(CHECK) && is_hash(note.text())
        };
        let all = notes.0.iter().filter_map(claim).collect();
        let most = notes.0.iter().filter_map(effort).max();
        let checks = notes.0.iter().filter(is_check).map(|note| note.text().into()).collect();
        notes.0.retain(|note| claim(note).is_none() && effort(note).is_none() && !is_check(&note));
        Self { all, effort: most, checks }
    }

    /// Holds the proofs from a pack against its `level` and the `lengths` of the solutions stored
    /// with it. Returns whether any has lapsed.
    pub fn tie_to(&mut self, level: &Level, lengths: &[(u64, u64)]) -> bool {
        let mut matched = Vec::new();
        for claim in self.all.iter_mut().filter(|claim| claim.status == Status::Optimal) {
            let least = lengths.iter().copied().min_by_key(|&length| claim.cost(length));
            claim.length = least.or(level.starts_solved().then_some((0, 0)));
        }
        let is_tied = |claim: &Claim| self.checks.contains(&claim.check(level));
        matched.extend(self.all.iter().filter(|it| is_tied(it)).map(|it| it.check(level)));
        // A check that fits no claim was written for one that has since been changed.
        let is_edited = self.checks.iter().any(|check| !matched.contains(check));
        let before = self.all.len();
        self.all.retain_mut(|claim| {
            let is_loose = claim.status.is_proof() && !claim.is_unchecked && !is_tied(claim);
            claim.is_unchecked |= is_loose;
            !(is_loose && is_edited)
        });
        self.all.len() < before
    }

    /// Whether the notes that they were taken from had a `Status check`.
    pub fn has_checks(&self) -> bool {
        !self.checks.is_empty()
    }

    pub fn add(&mut self, claim: Claim) {
        if !self.all.contains(&claim) {
            self.all.push(claim);
        }
    }

    /// Appends the note for the effort.
    pub fn write_effort(&self, out: &mut String) {
        out.extend(self.effort.map(|nodes| format!("{EFFORT}: {nodes}{NODES}\n")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_check_never_changes() {
        let level = Level::from_rows(&["#####", "#@$.#", "#####"]).unwrap();
        let (status, objective, mut text) = (Status::Optimal, Objective::Moves, String::new());
        Claim { status, objective, length: Some((1, 1)), is_unchecked: false }
            .write(&level, &mut text);
        let check = xxh3_64(b"fa7664997fb1405e optimal moves 1 0");
        assert_eq!(text, format!("Status: optimal (moves)\nStatus check: {check:016x}\n"));
    }
}
