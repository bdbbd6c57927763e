//! Finds the board of each row of a report again, and replays its solution.

use std::path::PathBuf;

use foldhash::HashMap;

use crate::{
    Fingerprint, Level, Solution,
    format::{Reader, replay_lurd},
    input::{Origin, WalkError, walk},
    run::{Manifest, Record, Status, names::name_to_path},
    units,
};

/// A row's board, checked by fingerprint.
pub(super) struct Board {
    pub level: Level,
    /// The row's solution, if it has one and it solves the level.
    pub solution: Option<Solution>,
}

/// The boards that were not found, and the solutions that failed their replay.
#[derive(Debug, Default)]
pub struct Gaps {
    boards: usize,
    first_board: String,
    solutions: usize,
    first_solution: String,
}

impl Gaps {
    /// A sentence for each kind of gap that there is.
    pub fn warnings(&self) -> Vec<String> {
        let boards = (self.boards > 0).then(|| {
            format!(
                "No board was found for {}, starting with {}: its file has moved or changed. \
                 Say where the levels are with --inputs.",
                units::levels(self.boards),
                self.first_board
            )
        });
        let solutions = (self.solutions > 0).then(|| {
            format!(
                "Left out {} that failed the replay, starting with {}.",
                units::counted(self.solutions, ("solution", "solutions")),
                self.first_solution
            )
        });
        boards.into_iter().chain(solutions).collect()
    }
}

/// Reads each level file once, in step with the report. Only when a board is not in its place
/// does it read all the inputs into an index.
pub(super) struct Boards {
    pub gaps: Gaps,
    /// The files that boards were taken from.
    pub used: Vec<PathBuf>,
    run: Option<(PathBuf, Manifest)>,
    /// The folder that the `file` column is relative to, if the user named the inputs.
    root: Option<PathBuf>,
    /// Every level file under the inputs that the user named.
    named: Vec<PathBuf>,
    open: Option<OpenFile>,
    index: Option<HashMap<Fingerprint, Level>>,
}

struct OpenFile {
    name: String,
    /// `None` if there is no such file.
    reader: Option<Reader<'static>>,
    /// The number of the last level read.
    number: u64,
}

impl Boards {
    pub fn new(run: Option<(PathBuf, Manifest)>, inputs: &[PathBuf]) -> Result<Self, WalkError> {
        let (root, named) = match inputs {
            [] => (None, Vec::new()),
            _ => level_files(inputs).map(|(root, files)| (Some(root), files))?,
        };
        let (gaps, used) = Default::default();
        Ok(Self { gaps, used, run, root, named, open: None, index: None })
    }

    /// The board of a row. An invalid level has none, and that is no gap.
    pub fn find(&mut self, record: &Record) -> Option<Board> {
        if record.status == Status::Invalid {
            return None;
        }
        let place = || units::place((&record.file, record.level));
        let Some(level) = self.level(record) else {
            if self.gaps.boards == 0 {
                self.gaps.first_board = place();
            }
            self.gaps.boards += 1;
            return None;
        };
        // Another solver's report may give lengths without the moves.
        let has_moves = !record.solution.is_empty() || record.moves == Some(0);
        let replayed = (record.status.has_solution() && has_moves)
            .then(|| replay_lurd(&level, &record.solution));
        if let Some(Err(why)) = &replayed {
            if self.gaps.solutions == 0 {
                self.gaps.first_solution = format!("{}: {why}", place());
            }
            self.gaps.solutions += 1;
        }
        Some(Board { solution: replayed.and_then(Result::ok), level })
    }

    fn level(&mut self, record: &Record) -> Option<Level> {
        let Some(fingerprint) = record.fingerprint else { return self.in_place(record, true) };
        // A report that was sorted anew would have each file read again for each row.
        let level = self.in_place(record, false).filter(|level| level.fingerprint() == fingerprint);
        level.or_else(|| self.index().get(&fingerprint).cloned())
    }

    /// The level at the row's file and number.
    fn in_place(&mut self, record: &Record, may_go_back: bool) -> Option<Level> {
        let number = record.level?;
        let usable =
            |open: &OpenFile| open.name == record.file && (open.number < number || !may_go_back);
        if !self.open.as_ref().is_some_and(usable) {
            if self.index.is_some() && !may_go_back {
                return None;
            }
            let path = self.locate(&record.file).filter(|path| path.is_file());
            let reader =
                path.as_ref().map(|path| Reader::open_with_encoding(path, self.encoding()));
            self.used.extend(path);
            self.open = Some(OpenFile { name: record.file.clone(), reader, number: 0 });
        }
        let open = self.open.as_mut().filter(|open| open.number < number)?;
        let entry =
            open.reader.as_mut()?.map_while(Result::ok).find(|entry| entry.number >= number);
        open.number = number;
        entry?.level.ok()
    }

    /// The encoding in which the run was told to read its levels.
    fn encoding(&self) -> Option<crate::format::Encoding> {
        self.run.as_ref()?.1.settings.encoding
    }

    fn locate(&self, file: &str) -> Option<PathBuf> {
        match (&self.root, &self.run) {
            (Some(root), _) => Some(name_to_path(root, file)),
            (None, Some((folder, manifest))) => Some(manifest.locate(folder, file)),
            (None, None) => None,
        }
    }

    /// Every board of the inputs: those that the user named, and those of the run.
    fn index(&mut self) -> &HashMap<Fingerprint, Level> {
        let encoding = self.encoding();
        self.index.get_or_insert_with(|| {
            let mut files = std::mem::take(&mut self.named);
            if let Some((folder, manifest)) = &self.run {
                for name in manifest.inputs.paths.iter().chain(&manifest.inputs.stdin) {
                    let found = level_files(&[manifest.locate(folder, name)]);
                    files.extend(found.into_iter().flat_map(|(_, files)| files));
                }
            }
            let mut index = HashMap::default();
            for path in files {
                let before = index.len();
                for level in Reader::open_with_encoding(&path, encoding)
                    .flatten()
                    .filter_map(|entry| entry.level.ok())
                {
                    index.entry(level.fingerprint()).or_insert(level);
                }
                self.used.extend((index.len() > before).then_some(path));
            }
            index
        })
    }
}

/// The deepest folder that holds `paths`, and the regular files under them.
fn level_files(paths: &[PathBuf]) -> Result<(PathBuf, Vec<PathBuf>), WalkError> {
    let found = walk(paths)?;
    let regular =
        found.files.into_iter().filter(|f| matches!(f.origin, Origin::Named | Origin::Walked));
    Ok((found.root, regular.map(|file| file.path).collect()))
}
