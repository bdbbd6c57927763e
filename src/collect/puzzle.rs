//! One entry of a collection, and what each of its twins adds to it.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Order, Unheld, credit, problem::Problem, shape::Shape};
use crate::{
    Level, Objective, Solution,
    format::{
        StoredSolution,
        notes::{Note, Notes},
    },
    run::{
        Status,
        claims::{Claim, Claims},
    },
};

/// What the two solutions of a puzzle are best for.
const AIMS: [Objective; 2] = [Objective::MovesPushes, Objective::PushesMoves];

/// Which puzzles to keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Only {
    /// With a solution, proven best or not.
    Solved,
    /// With a solution that is not proven best.
    Unproven,
    /// With neither a solution nor a proof that there is none.
    Unsolved,
    /// With this status of a run.
    Status(Status),
}

/// A level as one source has it.
pub(super) struct Sighting {
    pub level: Level,
    /// Its file and number.
    pub place: String,
    pub title: String,
    pub notes: Notes,
    pub stored: Vec<StoredSolution>,
    /// Of a run: its solution, and what to call its source.
    pub found: Option<(Solution, String)>,
    pub claims: Claims,
    pub is_of_run: bool,
    /// Whether it is in the file that is to be replaced.
    pub is_in_target: bool,
}

/// A solution that has passed a replay on the puzzle's own board.
#[derive(Clone)]
pub(super) struct Kept {
    pub lurd: String,
    pub length: (u64, u64),
    pub source: String,
    pub notes: Notes,
}

/// A later level of the same puzzle.
#[derive(Debug)]
pub struct Twin {
    /// Its file and number.
    pub place: String,
    /// How it differs from the first.
    pub difference: &'static str,
}

/// A solution that has given way to a better one.
#[derive(Debug)]
pub struct Improvement<'a> {
    /// Where the puzzle first came.
    pub place: &'a str,
    /// The moves and pushes before, and now.
    pub lengths: [(u64, u64); 2],
    /// Of the better solution.
    pub source: &'a str,
}

pub(super) struct Puzzle {
    pub level: Level,
    pub place: Box<str>,
    pub title: String,
    /// With repetitions.
    notes: Notes,
    /// For each of the [`AIMS`]. They may be one and the same.
    best: Option<[Arc<Kept>; 2]>,
    /// Their lengths after the first source that had a solution.
    first_lengths: Option<[(u64, u64); 2]>,
    pub claims: Claims,
    pub twins: Vec<Twin>,
    /// What the file to be replaced has for it that an SLC file cannot hold.
    pub target_has: Unheld,
    /// Whether it is the twin of a level that is to be left out.
    pub is_excluded: bool,
    pub difficulty: Option<f64>,
}

impl Puzzle {
    pub fn new(first: &Sighting) -> Self {
        let (title, notes, best, first_lengths, claims, twins, target_has) = Default::default();
        let (is_excluded, difficulty) = (false, None);
        let (level, place) = (first.level.clone(), first.place.as_str().into());
        Self {
            level,
            place,
            title,
            notes,
            best,
            first_lengths,
            claims,
            twins,
            target_has,
            is_excluded,
            difficulty,
        }
    }

    /// Takes in all that a level with this `shape` brings.
    pub fn add(
        &mut self,
        mut sighting: Sighting,
        shape: &Shape,
        (is_first, lists_twins): (bool, bool),
        problems: &mut Vec<Problem>,
    ) {
        let mut noted = Claims::take_from(&mut sighting.notes);
        let before = problems.len();
        let mut solutions = sighting.stored_solutions(problems);
        let has_failures = problems.len() > before;
        let lengths: Vec<_> = solutions.iter().map(|it| it.0.length()).collect();
        if noted.tie_to(&sighting.level, &lengths) {
            let why =
                "its Status has lapsed: the board or the solution has changed since the proof";
            problems.push(Problem::warning(&sighting.place, why));
        }
        // A claim that may have been made for moves that fail must not pass to others.
        let is_in_doubt = |claim: &mut Claim| {
            has_failures && claim.is_unchecked && claim.status == Status::Optimal
        };
        for Claim { objective, .. } in noted.all.extract_if(.., is_in_doubt) {
            sighting.notes.add_comment(&format!("They were said to be best in {objective}."));
        }
        let found = sighting.found.take().filter(|found| found.0.pushes() > 0);
        solutions.extend(found.map(|(solution, source)| (solution, source, Notes::default())));
        let Sighting { level, place, mut title, mut notes, claims, .. } = sighting;
        if place_in(&notes) == Some(&title) {
            title.clear();
        }
        if level != self.level {
            notes.demote_games();
        }
        if sighting.is_in_target {
            self.target_has.solutions += solutions.len();
            self.target_has.notes += credit::unheld(&notes);
        }
        if self.title.is_empty() {
            self.title = title;
        } else if title != self.title {
            notes.add(Note::OTHER_TITLE, &title);
        }
        if notes.get(Note::SOURCE).is_none() && (is_first || !sighting.is_of_run) {
            notes.add(Note::SOURCE, &place);
        }
        self.notes.append(notes);
        self.claims.effort = self.claims.effort.max(noted.effort).max(claims.effort);

        let claimed = noted.all.into_iter().chain(claims.all).collect::<Vec<_>>();
        if solutions.is_empty() && claimed.is_empty() && !lists_twins {
            return;
        }
        let fit = shape.fit(level.player(), &self.level);
        let (has_same_start, difference) = (fit.has_same_start(), fit.difference());
        // From another start the fewest moves may be fewer.
        let carries_over = |claim: &Claim| {
            claim.status != Status::Optimal
                || has_same_start
                || claim.objective == Objective::Pushes
        };
        claimed.into_iter().filter(carries_over).for_each(|claim| self.claims.add(claim));
        let fitted: Vec<_> = (solutions.into_iter())
            .filter_map(|(solution, source, notes)| Some((fit.solution(&solution)?, source, notes)))
            .collect();
        for (solution, source, notes) in fitted {
            self.offer(Kept { lurd: solution.to_lurd(), length: solution.length(), source, notes });
        }
        let lengths = self.best.as_ref().map(|best| best.each_ref().map(|kept| kept.length));
        self.first_lengths = self.first_lengths.or(lengths);
        if lists_twins && !is_first {
            self.twins.push(Twin { place, difference });
        }
    }

    /// Keeps a solution where it is better than the one so far. The notes of one that goes stay
    /// with the level.
    fn offer(&mut self, new: Kept) {
        let new = Arc::new(new);
        let best = self.best.get_or_insert_with(|| [new.clone(), new.clone()]);
        let rivals = [best[0].clone(), best[1].clone(), new.clone()];
        for (kept, aim) in best.iter_mut().zip(AIMS) {
            if aim.cost(new.length.0, new.length.1) < aim.cost(kept.length.0, kept.length.1) {
                *kept = new.clone();
            } else if kept.lurd == new.lurd && kept.notes != new.notes {
                let notes = &mut Arc::make_mut(kept).notes;
                *notes = distinct(notes.0.iter().chain(&new.notes.0));
            }
        }
        for gone in rivals.iter().filter(|it| best.iter().all(|kept| kept.lurd != it.lurd)) {
            self.notes.add_orphans(gone.length, &gone.notes);
        }
    }

    /// The one solution that is best in both measures, or the best in moves and the best in pushes.
    pub fn solutions(&self) -> &[Arc<Kept>] {
        self.best.as_ref().map_or(&[], |it| &it[..1 + usize::from(it[0].length != it[1].length)])
    }

    /// Each note once. Unless they go `with_solutions`, the notes of those are among them.
    pub fn notes(&self, with_solutions: bool) -> Notes {
        let mut orphans = Notes::default();
        for kept in self.solutions().iter().filter(|_| !with_solutions) {
            orphans.add_orphans(kept.length, &kept.notes);
        }
        let is_title = |note: &Note| note.is(Note::OTHER_TITLE) && note.text() == self.title;
        distinct(self.notes.0.iter().chain(&orphans.0).filter(|note| !is_title(note)))
    }

    /// Drops the notes that collecting adds.
    pub fn make_plain(&mut self) {
        self.notes.0.retain(|it| !it.is(Note::OTHER_TITLE) && !is_place(it));
        self.claims = Claims::default();
        for kept in self.best.iter_mut().flatten() {
            Arc::make_mut(kept).source.clear();
        }
    }

    pub fn is_solved(&self) -> bool {
        self.best.is_some() || self.level.starts_solved()
    }

    /// The claims that no solution has overtaken: proofs or, without any answer, why a search gave up.
    pub fn standing(&self) -> Vec<Claim> {
        let is_unsolvable = self.claims.all.iter().any(|claim| claim.is(Status::Unsolvable));
        let stands = |claim: &&Claim| match claim.status {
            Status::Optimal => {
                let lengths = self.solutions().iter().map(|kept| kept.length);
                let best = (lengths.map(|length| claim.cost(length)).min())
                    .or(self.level.starts_solved().then_some((0, 0)));
                best == claim.length.map(|length| claim.cost(length))
                    && (best.is_some() || claim.is_unchecked)
            }
            Status::Unsolvable if !claim.is_unchecked => !self.is_solved(),
            Status::Solved | Status::Invalid => false,
            _ => !self.is_solved() && !is_unsolvable,
        };
        let mut standing: Vec<_> = self.claims.all.iter().filter(stands).copied().collect();
        standing.sort_by_key(|claim| (claim.status, claim.objective.name(), claim.is_unchecked));
        standing.dedup_by_key(|claim| (claim.status, claim.objective));
        standing
    }

    pub fn is(&self, only: Only) -> bool {
        let has = |status| self.standing().iter().any(|claim| claim.is(status));
        match only {
            Only::Solved => self.is_solved(),
            Only::Unproven => self.is_solved() && !has(Status::Optimal),
            Only::Unsolved => !self.is_solved() && !has(Status::Unsolvable),
            Only::Status(status) => has(status),
        }
    }

    /// What it is sorted by, if that is known.
    pub fn rank(&self, order: Order) -> Option<(u64, u64)> {
        let cost = |aim: usize| {
            let length = self.best.as_ref().map(|best| best[aim].length);
            let (moves, pushes) = length.or(self.level.starts_solved().then_some((0, 0)))?;
            Some(AIMS[aim].cost(moves, pushes))
        };
        match order {
            Order::Moves => cost(0),
            Order::Pushes => cost(1),
            Order::Boxes => Some((self.level.boxes() as u64, 0)),
            Order::Effort => Some((self.is(Only::Unsolved).into(), self.claims.effort?)),
            // Floats that are not negative are in the order of their bits.
            Order::Difficulty => Some((self.difficulty?.to_bits(), cost(0).map_or(0, |it| it.0))),
        }
    }

    pub fn improvements(&self) -> Vec<Improvement<'_>> {
        let pairs = self.first_lengths.iter().flatten().zip(self.best.iter().flatten());
        let mut found: Vec<_> = (pairs.filter(|(first, kept)| **first != kept.length))
            .map(|(&first, kept)| Improvement {
                place: &self.place,
                lengths: [first, kept.length],
                source: &kept.source,
            })
            .collect();
        found.dedup_by_key(|improvement| improvement.lengths[1]);
        found
    }
}

impl Sighting {
    /// About how much memory it adds to a collection.
    pub fn bytes(&self) -> usize {
        let found = self.found.as_ref().map_or(0, |found| found.0.moves());
        3 * self.level.tiles().len()
            + self.title.len()
            + found
            + bytes_of(&self.notes, &self.stored)
    }

    /// Its stored solutions that push a box, each with its source and notes. One that fails becomes a note.
    fn stored_solutions(&mut self, problems: &mut Vec<Problem>) -> Vec<(Solution, String, Notes)> {
        let mut solutions = Vec::new();
        for stored in &self.stored {
            match stored.replay(&self.level) {
                Ok(solution) => {
                    let source = stored.source.clone().unwrap_or(self.place.clone());
                    match solution.pushes() {
                        0 => self.notes.add_orphans(solution.length(), &stored.notes),
                        _ => solutions.push((solution, source, stored.notes.clone())),
                    }
                }
                Err(why) => {
                    let (moves, notes) = (&stored.text, stored.notes.prose());
                    self.notes
                        .add_comment(&format!("Moves that are no solution:\n{moves}\n{notes}"));
                    let why = format!("the solution at line {} fails: {why}", stored.line);
                    problems
                        .push(Problem::at(&self.place, format!("{why}; it is kept as a comment")));
                }
            }
        }
        solutions
    }
}

/// About how much memory some notes and solutions take.
pub(super) fn bytes_of(notes: &Notes, solutions: &[StoredSolution]) -> usize {
    const EACH: usize = 96;
    let notes = notes.0.iter().chain(solutions.iter().flat_map(|it| &it.notes.0));
    let texts = notes.map(Note::text).chain(solutions.iter().map(|it| &*it.text));
    texts.map(|text| EACH + text.len()).sum()
}

fn distinct<'a>(notes: impl Iterator<Item = &'a Note>) -> Notes {
    let mut seen = HashSet::default();
    Notes(notes.filter(|note| seen.insert(*note)).cloned().collect())
}

/// A `Source` that names no level of a file is an author's own.
fn is_place(note: &Note) -> bool {
    let number = note.text().rsplit_once(" level ").map(|it| it.1);
    note.is(Note::SOURCE) && number.is_some_and(|it| it.parse::<u64>().is_ok())
}

/// Where a level was first collected from. That stands in for a title, until a twin brings one.
pub(super) fn place_in(notes: &Notes) -> Option<&str> {
    notes.0.iter().find(|note| is_place(note)).map(Note::text)
}
