//! A run's report, held compactly for comparing.

use std::{
    io::Read,
    num::NonZeroU64,
    ops::Deref,
    path::{Path, PathBuf},
    time::Duration,
};

use super::{Metric, packs, solutions};
use crate::{
    Fingerprint, Objective,
    format::{Dialect, Encoding},
    input::boards::Boards,
    run::{
        LevelList, Manifest, Record, ReportError, ReportReader, Shard, Status,
        snapshot::{Snapshot, manifest_of},
    },
};

/// What a comparison needs of one run: about 200 bytes a level, without the solutions.
#[derive(Debug, Default)]
pub struct Results {
    /// The path that it was read from.
    pub(crate) name: String,
    /// `None` for a report without its run folder.
    pub(crate) manifest: Option<Manifest>,
    /// Whether it is a pack of levels with their solutions.
    pub(crate) is_pack: bool,
    /// The lines that were passed over as rows of totals.
    pub(super) totals_at: Vec<u64>,
    rows: Vec<Row>,
    /// The texts of the rows, end to end.
    text: String,
}

/// A count that may be absent, in eight bytes.
#[derive(Clone, Copy, Debug)]
struct Count(Option<NonZeroU64>);

impl Count {
    fn new(value: Option<u64>) -> Self {
        Self(value.map(|value| NonZeroU64::MIN.saturating_add(value)))
    }

    fn get(self) -> Option<u64> {
        self.0.map(|stored| stored.get() - 1)
    }
}

#[derive(Debug)]
pub(crate) struct Row {
    pub status: Status,
    pub objective: Option<Objective>,
    pub fingerprint: Option<Fingerprint>,
    /// Why its solution is none. Its status is then `Error`, whatever the report says.
    pub falsehood: Option<Box<str>>,
    /// Whether a program's solution is proven not to be the best.
    pub is_too_long: bool,
    /// Whether its search went on after a solution, until a limit stopped it.
    pub ran_to_limit: bool,
    file: [usize; 2],
    /// Where its title, its message and its metrics start, and where those end.
    texts: [usize; 4],
    level: Count,
    moves: Count,
    pushes: Count,
    lower_bound: Count,
    /// One for each of [`Metric::ALL`].
    costs: [Count; 4],
    time_to_solve: Count,
    /// Each time and each processor time, if it was run several times.
    repeats: Option<Box<[Vec<Duration>; 2]>>,
}

impl Row {
    pub fn level(&self) -> Option<u64> {
        self.level.get()
    }

    pub fn moves(&self) -> Option<u64> {
        self.moves.get()
    }

    pub fn pushes(&self) -> Option<u64> {
        self.pushes.get()
    }

    pub fn lower_bound(&self) -> Option<u64> {
        self.lower_bound.get()
    }

    /// Whether the two are known to be of different boards.
    pub fn has_other_board(&self, other: &Self) -> bool {
        self.fingerprint.zip(other.fingerprint).is_some_and(|(ours, theirs)| ours != theirs)
    }

    /// The microseconds until its first solution, if it has one.
    pub fn time_to_solve(&self) -> Option<u64> {
        self.time_to_solve.get()
    }

    /// The same, unless a program was stopped at some unknown time after its solution.
    pub fn first_solution(&self) -> Option<u64> {
        self.time_to_solve()
            .filter(|&time| !self.ran_to_limit || Some(time) < self.cost(Metric::Time))
    }

    pub(super) fn repeats(&self, metric: Metric) -> &[Duration] {
        self.repeats.as_ref().map_or(&[], |it| &it[usize::from(metric == Metric::Cpu)])
    }

    /// Whether it has an answer that is not known to be too long.
    pub fn is_right(&self) -> bool {
        self.status.is_answered() && !self.is_too_long
    }

    /// Nodes, microseconds or KiB.
    pub fn cost(&self, metric: Metric) -> Option<u64> {
        self.costs[metric as usize].get()
    }
}

/// One level in one run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side<'a> {
    row: &'a Row,
    text: &'a str,
}

impl<'a> Side<'a> {
    pub fn file(&self) -> &'a str {
        &self.text[self.row.file[0]..self.row.file[1]]
    }

    pub fn title(&self) -> &'a str {
        &self.text[self.row.texts[0]..self.row.texts[1]]
    }

    pub fn message(&self) -> &'a str {
        &self.text[self.row.texts[1]..self.row.texts[2]]
    }

    pub fn metrics(&self) -> &'a str {
        &self.text[self.row.texts[2]..self.row.texts[3]]
    }

    pub fn place(&self) -> (&'a str, Option<u64>) {
        (self.file(), self.level())
    }
}

impl Deref for Side<'_> {
    type Target = Row;

    fn deref(&self) -> &Row {
        self.row
    }
}

impl Results {
    /// Reads a run folder, a report file, or a pack with solutions. Of a run that is unfinished, it reads the rows so far.
    /// If the run's level files are at hand, its solutions are replayed.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ReportError> {
        Self::load_with_encoding(path, None)
    }

    /// The same, for a report in this encoding unless it has a byte-order mark. `None` tells the
    /// encoding by content.
    pub fn load_with_encoding(
        path: impl AsRef<Path>,
        encoding: Option<Encoding>,
    ) -> Result<Self, ReportError> {
        Self::load_among(path.as_ref(), encoding, &[], &[])
    }

    /// The same. A report that has no run folder takes its boards from the first of `runs` that
    /// has one. Level files may also be named as `inputs`.
    #[doc(hidden)]
    pub fn load_among(
        path: &Path,
        encoding: Option<Encoding>,
        runs: &[PathBuf],
        inputs: &[PathBuf],
    ) -> Result<Self, ReportError> {
        let snapshot = Snapshot::open(path)?.in_encoding(encoding);
        let other = |run: &PathBuf| manifest_of(run).map(|(folder, it)| (folder.into(), it));
        let run = snapshot.run.clone().or_else(|| runs.iter().find_map(other));
        let rows = match snapshot.rows() {
            Err(error @ ReportError::Malformed { .. }) => {
                let objective = run.map(|(_, run)| run.settings.objective);
                return packs::read(path, encoding, objective)?.ok_or(error);
            }
            rows => rows?,
        };
        let has_boards = run.is_some() || !inputs.is_empty();
        let boards = Boards::new(run, inputs, &Dialect::default()).ok().filter(|_| has_boards);
        let results = Self::read_with(rows, boards)?;
        let manifest = snapshot.manifest().cloned();
        Ok(Self { name: path.display().to_string(), manifest, ..results })
    }

    /// Reads the rest of a report. A length that its own solution does not have is an error.
    pub fn read(reader: ReportReader<impl Read>) -> Result<Self, ReportError> {
        Self::read_with(reader, None)
    }

    fn read_with(
        mut reader: ReportReader<impl Read>,
        mut boards: Option<Boards>,
    ) -> Result<Self, ReportError> {
        let mut this = Self { name: reader.path().display().to_string(), ..Self::default() };
        let mut record = Record::new(String::new(), None, Status::Error);
        while reader.read_into(&mut record)? {
            let falsehood = solutions::check(&record, boards.as_mut()).map_err(|cause| {
                ReportError::Malformed { path: reader.path().into(), line: reader.line(), cause }
            })?;
            this.add(&mut record, falsehood);
        }
        Ok(Self { totals_at: reader.totals_at, ..this })
    }

    pub(super) fn add(&mut self, record: &mut Record, falsehood: Option<String>) {
        if falsehood.is_some() {
            record.status = Status::Error;
        }
        let mut append = |more: &str| {
            self.text.push_str(more);
            self.text.len()
        };
        let start = append("");
        let texts =
            [start, append(&record.title), append(&record.message), append(&record.metrics)];
        let same_file =
            self.rows.last().map(|it| it.file).filter(|it| self.text[it[0]..it[1]] == record.file);
        let file = same_file.unwrap_or_else(|| {
            self.text.push_str(&record.file);
            [texts[3], self.text.len()]
        });
        // Other solvers write a length of 0 where they have no solution.
        let length = |value: Option<u64>| value.filter(|_| record.status.has_solution());
        let micros = |time: Option<Duration>| time.map(|time| time.as_micros() as u64);
        let repeats = || Box::new([record.times.clone(), record.cpu_times.clone()]);
        self.rows.push(Row {
            status: record.status,
            objective: record.objective,
            fingerprint: record.fingerprint,
            falsehood: falsehood.map(Into::into),
            is_too_long: record.is_too_long(),
            ran_to_limit: record.ran_to_limit(),
            file,
            texts,
            level: Count::new(record.level),
            moves: Count::new(length(record.moves)),
            pushes: Count::new(length(record.pushes)),
            lower_bound: Count::new(record.lower_bound),
            costs: [record.nodes, micros(record.time), record.memory_kib, micros(record.cpu)]
                .map(Count::new),
            time_to_solve: Count::new(micros(record.time_to_solve())),
            repeats: (!record.times.is_empty()).then(repeats),
        });
    }

    /// A pack once more, with its best solutions in pushes. Those need not be its best in moves.
    pub(crate) fn in_pushes(
        &self,
        encoding: Option<Encoding>,
    ) -> Result<Option<Self>, ReportError> {
        if self.is_pack {
            packs::read(Path::new(&self.name), encoding, Some(Objective::Pushes))
        } else {
            Ok(None)
        }
    }

    /// The number of levels.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no levels.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether any level has a value for this cost. Another solver's report may have none.
    pub fn measures(&self, metric: Metric) -> bool {
        self.rows.iter().any(|row| row.cost(metric).is_some())
    }

    /// A report without its run folder counts as whole.
    pub(super) fn shard(&self) -> Shard {
        self.manifest.as_ref().map(|manifest| manifest.settings.shard).unwrap_or_default()
    }

    /// The numbers that it was asked to take from each file, unless that is all of them.
    pub(super) fn chosen(&self) -> Option<&LevelList> {
        self.manifest.as_ref()?.settings.levels.as_ref()
    }

    /// Whether it has no level where it should have some. A shard may have none.
    #[doc(hidden)]
    pub fn is_void(&self) -> bool {
        self.is_empty() && self.shard().is_whole()
    }

    /// The number of levels with a solution.
    pub(crate) fn solved(&self) -> usize {
        self.rows.iter().filter(|row| row.status.has_solution()).count()
    }

    pub(crate) fn side(&self, index: usize) -> Side<'_> {
        Side { row: &self.rows[index], text: &self.text }
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = Side<'_>> {
        (0..self.len()).map(|index| self.side(index))
    }
}
