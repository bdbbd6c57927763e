//! Finds the board of each row of a report again, and replays its solution.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{InputFile, Origin, WalkError, walk};
use crate::{
    Fingerprint, Level, Solution,
    format::{Depth, Dialect, Entry, Reader, StoredSolution, notes::Notes, replay_lurd},
    run::{
        Manifest, Record, Status,
        names::{absolute, name_to_path},
    },
    units,
};

/// A row's board, checked by fingerprint, and what its file has with it.
#[derive(Clone)]
pub(crate) struct Board {
    pub level: Level,
    /// The row's solution, if it has one and it solves the level.
    pub solution: Option<Solution>,
    /// Empty unless the [`Boards`] keep notes.
    pub notes: Notes,
    pub stored: Vec<StoredSolution>,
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
pub(crate) struct Boards {
    pub gaps: Gaps,
    /// The files that boards were taken from.
    pub used: Vec<PathBuf>,
    pub depth: Depth,
    dialect: Dialect,
    run: Option<(PathBuf, Manifest)>,
    /// The folder that the `file` column is relative to, if the user named the inputs.
    root: Option<PathBuf>,
    /// Every level file under the inputs that the user named.
    named: Vec<InputFile>,
    /// The latest archive that was looked into, and its members, sorted by path.
    archive: (PathBuf, Vec<InputFile>),
    open: Option<OpenFile>,
    index: Option<HashMap<Fingerprint, Board>>,
}

struct OpenFile {
    name: String,
    /// `None` if there is no such file.
    reader: Option<Reader<'static>>,
    /// The number of the last level read.
    number: u64,
}

impl Boards {
    /// `dialect` is that of the level files, where the run does not record one.
    pub fn new(
        run: Option<(PathBuf, Manifest)>,
        inputs: &[PathBuf],
        dialect: &Dialect,
    ) -> Result<Self, WalkError> {
        let mut dialect = dialect.clone();
        if let Some((_, Manifest { settings, .. })) = &run {
            dialect.encoding = settings.encoding.or(dialect.encoding);
            dialect.symbols = settings.symbols.clone().or(dialect.symbols);
        }
        let (root, named) = match inputs {
            [] => (None, Vec::new()),
            _ => level_files(inputs, &dialect).map(|(root, files)| (Some(root), files))?,
        };
        let (gaps, used, archive, open, index) = Default::default();
        Ok(Self {
            gaps,
            used,
            depth: Depth::Levels,
            dialect,
            run,
            root,
            named,
            archive,
            open,
            index,
        })
    }

    /// The board of a row. An invalid level has none, and that is no gap.
    pub fn find(&mut self, record: &Record) -> Option<Board> {
        if record.status == Status::Invalid {
            return None;
        }
        let place = || units::place((&record.file, record.level));
        let Some(board) = self.board(record) else {
            if self.gaps.boards == 0 {
                self.gaps.first_board = place();
            }
            self.gaps.boards += 1;
            return None;
        };
        // Another solver's report may give lengths without the moves.
        let has_moves = !record.solution.is_empty() || record.moves == Some(0);
        let replayed = (record.keeps_solution() && has_moves)
            .then(|| replay_lurd(&board.level, &record.solution));
        if let Some(Err(why)) = &replayed {
            if self.gaps.solutions == 0 {
                self.gaps.first_solution = format!("{}: {why}", place());
            }
            self.gaps.solutions += 1;
        }
        Some(Board { solution: replayed.and_then(Result::ok), ..board })
    }

    /// What the file of the latest board says about itself, once.
    pub fn take_pack_notes(&mut self) -> Notes {
        let reader = self.open.as_mut().and_then(|open| open.reader.as_mut());
        reader.map(Reader::take_notes).unwrap_or_default()
    }

    /// Whether a `file` has more than one level, if it can be read.
    pub fn is_pack(&mut self, file: &str) -> Option<bool> {
        let mut reader = self.reader(file, Depth::Count)?.0;
        reader.next()?.ok().map(|_| reader.next().is_some())
    }

    /// The board of a row, without its solution.
    pub fn board(&mut self, record: &Record) -> Option<Board> {
        let Some(fingerprint) = record.fingerprint else { return self.in_place(record, true) };
        // A report that was sorted anew would have each file read again for each row.
        let board = self.in_place(record, false).filter(|it| it.level.fingerprint() == fingerprint);
        board.or_else(|| self.index().get(&fingerprint).cloned())
    }

    /// The board at the row's file and number.
    fn in_place(&mut self, record: &Record, may_go_back: bool) -> Option<Board> {
        let number = record.level?;
        let usable =
            |open: &OpenFile| open.name == record.file && (open.number < number || !may_go_back);
        if !self.open.as_ref().is_some_and(usable) {
            if self.index.is_some() && !may_go_back {
                return None;
            }
            let (reader, path) = self.reader(&record.file, self.depth).unzip();
            self.used.extend(path);
            self.open = Some(OpenFile { name: record.file.clone(), reader, number: 0 });
        }
        let open = self.open.as_mut().filter(|open| open.number < number)?;
        let entry =
            open.reader.as_mut()?.map_while(Result::ok).find(|entry| entry.number >= number);
        open.number = number;
        board_of(entry?, self.depth)
    }

    /// The levels of a `file`, and the file on disk that holds them.
    fn reader(&mut self, file: &str, depth: Depth) -> Option<(Reader<'static>, PathBuf)> {
        let path = match (&self.root, &self.run) {
            (Some(root), _) => name_to_path(root, file),
            (None, Some((folder, manifest))) => manifest.locate(folder, file),
            (None, None) => return None,
        };
        if path.is_file() {
            return Some((Reader::of_file(&path, &self.dialect, depth), path));
        }
        let path = absolute(&path).ok()?;
        let archive = path.ancestors().find(|it| it.exists()).filter(|it| it.is_file())?;
        if self.archive.0 != archive {
            self.archive = (archive.into(), level_files(&[archive], &self.dialect).ok()?.1);
            self.archive.1.sort_by(|a, b| a.path.cmp(&b.path));
        }
        let at = self.archive.1.binary_search_by(|member| member.path.cmp(&path)).ok()?;
        Some((self.archive.1[at].open_to(depth), archive.into()))
    }

    /// Every board of the inputs: those that the user named, and those of the run.
    fn index(&mut self) -> &HashMap<Fingerprint, Board> {
        self.index.get_or_insert_with(|| {
            let mut files = std::mem::take(&mut self.named);
            if let Some((folder, manifest)) = &self.run {
                for name in manifest.inputs.paths.iter().chain(&manifest.inputs.stdin) {
                    let found = level_files(&[manifest.locate(folder, name)], &self.dialect);
                    files.extend(found.into_iter().flat_map(|(_, files)| files));
                }
            }
            let mut index = HashMap::default();
            for file in files {
                let before = index.len();
                for board in
                    file.open_to(self.depth).flatten().filter_map(|it| board_of(it, self.depth))
                {
                    index.entry(board.level.fingerprint()).or_insert(board);
                }
                self.used.extend((index.len() > before).then(|| file.on_disk().into()));
            }
            index
        })
    }
}

fn board_of(entry: Entry, depth: Depth) -> Option<Board> {
    let stored = if depth == Depth::Notes { entry.solutions } else { Vec::new() };
    Some(Board { level: entry.level.ok()?, solution: None, notes: entry.notes, stored })
}

/// The deepest folder that holds `paths`, and the regular files under them.
fn level_files(
    paths: &[impl AsRef<Path>],
    dialect: &Dialect,
) -> Result<(PathBuf, Vec<InputFile>), WalkError> {
    let mut found = walk(paths)?;
    found.set_dialect(dialect);
    found.files.retain(|file| matches!(file.origin, Origin::Named | Origin::Walked));
    Ok((found.root, found.files))
}
