//! Joins level files and runs into one pack, with an entry for each distinct puzzle.

mod credit;
mod header;
pub(crate) mod loss;
mod problem;
mod puzzle;
pub(crate) mod shape;
mod slc;
mod sok;
mod sources;

use std::{
    collections::hash_map::Entry as Slot,
    io::{self, Write},
    path::PathBuf,
};

use foldhash::HashMap;

pub(crate) use self::header::hand_down;
use self::{
    header::Header,
    loss::Loss,
    puzzle::{Puzzle, Sighting},
    shape::Shape,
};
pub use self::{
    problem::Problem,
    puzzle::{Improvement, Only, Twin},
    shape::twin_key,
    sources::Sources,
};
use crate::{
    Level,
    analysis::pack::difficulties,
    budget::{
        Budget,
        headroom::{Headroom, NoHeadroom},
    },
    format::ReadError,
    input::{Skipped, WalkError},
    run::{ReportError, Settings},
};

/// Why nothing was collected.
#[derive(Debug, thiserror::Error)]
pub enum CollectError {
    /// A source does not exist.
    #[error(transparent)]
    Source(#[from] WalkError),
    /// A run cannot be read.
    #[error(transparent)]
    Report(#[from] ReportError),
    /// What was to be excluded cannot all be read.
    #[error("{0}: {1}, so its twins cannot be left out")]
    Excluded(String, #[source] ReadError),
    /// The sources up to this place have filled the memory.
    #[error(
        "there is no memory for a collection beyond {0}, so nothing was written: \
         collect fewer levels at a time, or allow more memory"
    )]
    TooLarge(String, #[source] NoHeadroom),
}

/// The kind of pack to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PackFormat {
    /// Holds everything.
    Sok,
    /// The same without solutions.
    Xsb,
    /// XML, without solutions and most notes of levels.
    Slc,
}

/// What to sort by, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Of the best solution in moves.
    Moves,
    /// Of the best solution in pushes.
    Pushes,
    /// Of the board.
    Boxes,
    /// The nodes that a run has spent.
    Effort,
    /// As it has been [rated](Collection::rate).
    Difficulty,
}

/// What a format has no place for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unheld {
    pub solutions: usize,
    pub notes: usize,
}

impl Unheld {
    /// `3 solutions and 1 note`, unless it is nothing.
    pub fn in_words(self) -> Option<String> {
        Loss { solutions: self.solutions, notes: self.notes, ..Loss::default() }.counts()
    }
}

/// The distinct puzzles of some sources, in the order in which they first came.
#[derive(Default)]
pub struct Collection {
    puzzles: Vec<Puzzle>,
    header: Header,
    /// How many playable levels and rows of runs were read.
    pub sightings: usize,
    /// In the order in which they were met.
    pub problems: Vec<Problem>,
    /// What the folders held besides levels.
    pub skipped: Skipped,
    /// The level files that runs were solved from.
    pub run_inputs: Vec<PathBuf>,
    /// Whether the file to be replaced is a source, and if so, whether all of it was read.
    pub target: Option<bool>,
}

/// A collection while its sources are read.
#[derive(Default)]
struct Collector {
    collection: Collection,
    /// The place of each puzzle, by its whole shape.
    places: HashMap<Box<[u8]>, usize>,
    lists_twins: bool,
    headroom: Headroom,
}

impl Collector {
    /// Makes sure that there is memory for a level at this `place`, which has about so many `bytes`.
    fn make_room(&mut self, place: &str, bytes: usize) -> Result<(), CollectError> {
        // The list and the table of the puzzles may double at any time, and so may the problems.
        let Collection { puzzles, problems, .. } = &self.collection;
        let growth = puzzles.len() * (size_of::<Puzzle>() + 128) + size_of_val(&problems[..]);
        (self.headroom.take(size_of::<Puzzle>() + bytes, growth))
            .map_err(|lack| CollectError::TooLarge(place.into(), lack))
    }

    /// Adds a level. Returns whether it is a new puzzle.
    fn add(&mut self, sighting: Sighting) -> bool {
        let Collection { puzzles, problems, sightings, .. } = &mut self.collection;
        *sightings += 1;
        let shape = Shape::of(&sighting.level);
        let slot = self.places.entry(shape.key());
        let is_new = matches!(slot, Slot::Vacant(_));
        let at = *slot.or_insert(puzzles.len());
        if is_new {
            puzzles.push(Puzzle::new(&sighting));
        }
        puzzles[at].add(sighting, &shape, (is_new, self.lists_twins), problems);
        is_new
    }

    /// Marks the puzzle of which the `level` at this `place` is a twin, if there is one.
    fn exclude(&mut self, level: &Level, place: impl FnOnce() -> String) {
        let shape = Shape::of(level);
        let Some(&at) = self.places.get(&shape.key()) else { return };
        let puzzle = &mut self.collection.puzzles[at];
        puzzle.is_excluded = true;
        if self.lists_twins {
            let difference = shape.fit(level.player(), &puzzle.level).difference();
            puzzle.twins.push(Twin { place: place(), difference });
        }
    }
}

impl Collection {
    /// How many puzzles it has.
    pub fn puzzles(&self) -> usize {
        self.puzzles.len()
    }

    /// How many puzzles have a solution.
    pub fn solved(&self) -> usize {
        self.puzzles.iter().filter(|puzzle| puzzle.is_solved()).count()
    }

    /// Keeps the puzzles that have one of these statuses.
    pub fn retain(&mut self, statuses: &[Only]) {
        self.puzzles.retain(|puzzle| statuses.iter().any(|&status| puzzle.is(status)));
    }

    /// Drops the twins of excluded levels, and returns how many they were.
    pub fn drop_excluded(&mut self) -> usize {
        self.puzzles.extract_if(.., |puzzle| puzzle.is_excluded).count()
    }

    /// Drops the notes that collecting adds to levels. The names of packs stay, or one author could pass for another.
    pub fn make_plain(&mut self) {
        self.puzzles.iter_mut().for_each(Puzzle::make_plain);
    }

    /// Works out the difficulty of each puzzle, within these limits. The error is that of starting a thread.
    pub fn rate(&mut self, limits: (&Settings, &Budget)) -> io::Result<()> {
        let all = difficulties(self.puzzles.iter().map(|puzzle| &puzzle.level), limits)?;
        self.puzzles.iter_mut().zip(all).for_each(|(puzzle, own)| puzzle.difficulty = own);
        Ok(())
    }

    /// Sorts the puzzles. Returns how many lack the figure: those come last, in their order.
    pub fn sort(&mut self, order: Order) -> usize {
        self.puzzles.sort_by_cached_key(|puzzle| puzzle.rank(order).ok_or(()));
        self.puzzles.iter().filter(|puzzle| puzzle.rank(order).is_none()).count()
    }

    /// Each solution that a later source has beaten.
    pub fn improvements(&self) -> impl Iterator<Item = Improvement<'_>> {
        self.puzzles.iter().flat_map(Puzzle::improvements)
    }

    /// Each puzzle that came more than once: where it first did, and its twins.
    pub fn twins(&self) -> impl Iterator<Item = (&str, &[Twin])> {
        let all = self.puzzles.iter().map(|puzzle| (&*puzzle.place, &puzzle.twins[..]));
        all.filter(|(_, twins)| !twins.is_empty())
    }

    /// What `format` would drop: in all, and of what the file to be replaced has.
    pub fn unheld(&self, format: PackFormat) -> [Unheld; 2] {
        let mut sums = [Unheld::default(); 2];
        for puzzle in self.puzzles.iter().filter(|_| format != PackFormat::Sok) {
            let is_slc = format == PackFormat::Slc;
            sums[0].solutions += puzzle.solutions().len();
            sums[1].solutions += usize::from(puzzle.target_has.solutions > 0);
            if is_slc {
                sums[0].notes += credit::unheld(&puzzle.notes(false));
                sums[1].notes += puzzle.target_has.notes;
            }
        }
        sums
    }

    /// Writes it as one pack.
    pub fn write(&self, format: PackFormat, out: &mut dyn Write) -> io::Result<()> {
        let header = self.header.notes();
        match format {
            PackFormat::Slc => slc::write(&header, &self.puzzles, out),
            _ => sok::write(&header, &self.puzzles, format == PackFormat::Sok, out),
        }
    }
}
