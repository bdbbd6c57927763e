//! A level as Python holds it.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use pyo3::{exceptions::PyValueError, prelude::*, types::PyType};
use sokobatch::{
    Cell, Direction, Game, Solution, Step,
    format::{ReadError, parse_lurd, read_one},
    replay,
};

use crate::{LevelError, guarded};

/// A board, or why there is none.
pub type Board = Result<Arc<sokobatch::Level>, String>;

/// A board, with its place if it came from a file.
///
/// `Level(text)` takes XSB or a judge input; `sokobatch.to_level` takes rows and arrays too. Levels
/// are equal if their boards are. `read` also gives those that are not playable, with an `error`.
#[pyclass(frozen, module = "sokobatch")]
#[derive(Debug)]
pub struct Level {
    pub board: Board,
    /// As in the file; may be empty.
    #[pyo3(get)]
    pub title: String,
    /// The file that it came from, as a report names it.
    #[pyo3(get)]
    pub file: Option<String>,
    /// Its position in that file, from 1.
    #[pyo3(get)]
    pub number: Option<u64>,
    /// The moves of its stored solutions, unchecked.
    pub stored: Vec<String>,
}

/// The one level of a text. Bare rows, which is nearly every call, skip the readers' set-up.
fn parse(text: &str) -> Board {
    let rows: Vec<_> = text.trim_end().lines().skip_while(|row| row.trim().is_empty()).collect();
    let level =
        sokobatch::Level::from_rows(&rows).or_else(|plain| match read_one(text.as_bytes()) {
            Err(ReadError::NoLevel) if matches!(plain, sokobatch::LevelError::Symbol { .. }) => {
                Err(format!(
                    "{plain} (if the board has symbols of its own, name them with encoding=)"
                ))
            }
            Err(ReadError::NoLevel) => Err(plain.to_string()),
            read => read.map_err(|error| in_our_words(&error, "encoding=")),
        });
    level.map(Arc::new)
}

/// The message of a reader, with the `argument` that stands for the command's option.
pub fn in_our_words(error: &impl ToString, argument: &str) -> String {
    error.to_string().replace("--symbols", argument)
}

/// A level that is not playable, for this reason.
#[pyfunction]
pub fn unplayable(why: String) -> Level {
    Level::of(Err(why))
}

impl Level {
    pub fn of(board: Board) -> Self {
        Self { board, title: String::new(), file: None, number: None, stored: Vec::new() }
    }

    pub fn unless_unplayable(self) -> PyResult<Self> {
        self.playable()?;
        Ok(self)
    }

    /// What a message about it starts with.
    pub fn place(&self) -> String {
        match (&self.file, self.number) {
            (Some(file), Some(number)) => format!("{file}, level {number}: "),
            (Some(file), None) => format!("{file}: "),
            (None, _) => String::new(),
        }
    }

    pub fn playable(&self) -> PyResult<&sokobatch::Level> {
        self.board.as_deref().map_err(|why| LevelError::new_err(self.place() + why))
    }

    /// Each stored solution, or why it is none.
    pub fn replayed(&self) -> impl Iterator<Item = Result<Solution, String>> {
        self.stored.iter().map(|moves| {
            let directions = parse_lurd(moves).map_err(|error| error.to_string())?;
            replay(self.board.as_ref()?, directions).map_err(|error| error.to_string())
        })
    }
}

/// LURD with its run lengths spelt out.
#[pyfunction]
pub fn expand(lurd: &str) -> PyResult<String> {
    let directions = parse_lurd(lurd).map_err(|error| PyValueError::new_err(error.to_string()))?;
    Ok(directions.into_iter().map(|it| ['u', 'd', 'l', 'r'][it as usize]).collect())
}

/// The text, the error, the title, the file, the number and the stored solutions.
type Pickled = (String, Option<String>, String, Option<String>, Option<u64>, Vec<String>);

#[pymethods]
impl Level {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        guarded(|| Self::of(parse(text)).unless_unplayable())
    }

    /// Why it is not playable, or None if it is.
    #[getter]
    fn error(&self) -> Option<&str> {
        self.board.as_ref().err().map(String::as_str)
    }

    /// Its XSB rows, all of one length.
    #[getter]
    fn rows(&self) -> PyResult<Vec<String>> {
        self.playable().map(|level| Game::new(level).rows())
    }

    /// Its columns, walls included.
    #[getter]
    fn width(&self) -> PyResult<usize> {
        self.playable().map(sokobatch::Level::width)
    }

    /// Its rows, walls included.
    #[getter]
    fn height(&self) -> PyResult<usize> {
        self.playable().map(sokobatch::Level::height)
    }

    /// How many boxes it has.
    #[getter]
    fn boxes(&self) -> PyResult<usize> {
        self.playable().map(sokobatch::Level::boxes)
    }

    /// The hash of its board that reports have.
    #[getter]
    fn fingerprint(&self) -> PyResult<String> {
        self.playable().map(|level| level.fingerprint().to_string())
    }

    /// The same for all levels that differ only by rotation, mirroring and a walk of the player, as in `collect`.
    #[getter]
    fn twin_key(&self) -> PyResult<String> {
        self.playable().map(|level| format!("{:032x}", sokobatch::twin_key(level)))
    }

    /// The solutions that its file stores with it, in LURD, as far as they pass a replay.
    #[getter]
    fn solutions(&self) -> Vec<String> {
        self.replayed().flatten().map(|it| it.to_lurd()).collect()
    }

    /// Why each of the others does not.
    #[getter]
    fn solution_errors(&self) -> Vec<String> {
        self.replayed().filter_map(Result::err).collect()
    }

    /// Takes some actions: `udlr` walk or push, `UDLR` only walk, and any other does nothing. Gives the step of
    /// each in LURD or as `-`, whether the next was illegal, and why they are no solution.
    fn _play(
        &self,
        actions: &str,
        forgives: bool,
        ends_solved: bool,
    ) -> PyResult<(String, bool, Option<String>)> {
        let (level, mut steps) = (self.playable()?, String::new());
        let mut game = Game::new(level);
        guarded(|| {
            let is_solved =
                |game: &Game| game.tiles().iter().all(|it| it.has_box() == it.is_goal());
            for action in actions.chars() {
                let pushes = |direction| {
                    let (Cell { row, column }, width) = (game.player(), level.width());
                    let offset = [width.wrapping_neg(), width, usize::MAX, 1][direction as usize];
                    game.tiles()[(row * width + column).wrapping_add(offset)].has_box()
                };
                let direction =
                    Direction::from_lurd(action).filter(|&it| action.is_lowercase() || !pushes(it));
                let step = match direction.map(|it| game.step(it)) {
                    Some(Err(error)) if !forgives => {
                        return Ok((steps, true, Some(error.to_string())));
                    }
                    step => step.and_then(Result::ok),
                };
                steps.push(step.map_or('-', Step::letter));
                if ends_solved
                    && (steps.len() == 1 || step.is_some_and(|it| it.push))
                    && is_solved(&game)
                {
                    break;
                }
            }
            Ok((steps, false, game.finish().err().map(|error| error.to_string())))
        })
    }

    /// The position after each of some legal steps.
    fn _after(&self, steps: &str) -> PyResult<Vec<Self>> {
        let mut game = Game::new(self.playable()?);
        let position = |direction| {
            game.step(direction).ok()?;
            let board = sokobatch::Level::from_rows(&game.rows());
            Some(Self::of(board.map(Arc::new).map_err(|error| error.to_string())))
        };
        let directions = steps.chars().filter_map(Direction::from_lurd);
        guarded(|| Ok(directions.map_while(position).collect()))
    }

    fn __str__(&self) -> String {
        self.board.as_ref().map_or_else(|why| format!("not playable: {why}"), ToString::to_string)
    }

    fn __repr__(&self) -> String {
        match &self.board {
            Ok(level) => format!("Level({:?})", level.to_string()),
            Err(why) => format!("<Level, not playable: {why}>"),
        }
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.board == other.board
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.board.hash(&mut hasher);
        hasher.finish()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled)> {
        let rows = self.board.is_ok().then(|| self.rows()).transpose()?.unwrap_or_default();
        let error = self.error().map(Into::into);
        let state = (
            rows.join("\n"),
            error,
            self.title.clone(),
            self.file.clone(),
            self.number,
            self.stored.clone(),
        );
        Ok((py.get_type::<Self>().getattr("_restore")?, state))
    }

    /// Undoes `__reduce__`. Empty rows are kept, so that the level is equal to the pickled one.
    #[classmethod]
    #[pyo3(signature = (text, error, title, file, number, stored = Vec::new()))]
    fn _restore(
        _class: &Bound<'_, PyType>,
        text: &str,
        error: Option<String>,
        title: String,
        file: Option<String>,
        number: Option<u64>,
        stored: Vec<String>,
    ) -> PyResult<Self> {
        let rows = || sokobatch::Level::from_rows(&text.split('\n').collect::<Vec<_>>());
        let board = || rows().map(Arc::new).map_err(|error| error.to_string());
        guarded(|| Ok(Self { board: error.map_or_else(board, Err), title, file, number, stored }))
    }
}
