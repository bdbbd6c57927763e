//! The ways to make a level a little smaller.

use crate::{Cell, Game, Level, Solution};

/// An edit is tried at most so many times for each box, with the nearest goals.
const GOALS_TRIED: usize = 6;

type Rows = Vec<Vec<u8>>;

/// Takes one thing away from a level.
#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    /// Removes a box and a goal.
    Pair(Cell, Cell),
    /// Starts after so many steps of the solution.
    Skip(usize),
    /// Puts the goals where the boxes are after so many steps of the solution.
    Stop(usize),
    Row(usize),
    Column(usize),
    /// Walls a cell of bare floor, or one with a box on a goal.
    Wall(Cell),
}

impl Edit {
    /// Every edit of a level, those that take most first.
    pub fn all(level: &Level, solution: Option<&Solution>) -> Vec<Self> {
        let (boxes, mut goals) = (level.cells(|it| it.has_box()), level.cells(|it| it.is_goal()));
        let mut edits = Vec::new();
        for &cell in &boxes {
            goals.sort_by_key(|goal| {
                goal.row.abs_diff(cell.row) + goal.column.abs_diff(cell.column)
            });
            edits.extend(goals.iter().take(GOALS_TRIED).map(|&goal| Self::Pair(cell, goal)));
        }
        // Half of the pushes, then a quarter, and so on down to one.
        let steps = solution.map_or(&[][..], Solution::steps);
        let pushes = Vec::from_iter((0..steps.len()).filter(|&at| steps[at].push));
        for count in std::iter::successors(Some(pushes.len() / 2), |it| Some(it / 2))
            .take_while(|&it| it > 0)
        {
            edits.extend([
                Self::Stop(pushes[pushes.len() - count]),
                Self::Skip(pushes[count - 1] + 1),
            ]);
        }
        edits.extend(pushes.first().filter(|&&walk| walk > 0).map(|&walk| Self::Skip(walk)));
        edits
            .extend((0..level.height()).map(Self::Row).chain((0..level.width()).map(Self::Column)));
        let floor = level.cells(|it| it.is_inside() && it.has_box() == it.is_goal());
        edits.extend(floor.into_iter().filter(|&cell| cell != level.player()).map(Self::Wall));
        edits
    }

    /// The level after it, if that is playable and leaves something to do.
    pub fn apply(self, level: &Level, solution: Option<&Solution>) -> Option<Level> {
        let after = |steps: usize| {
            let mut game = Game::new(level);
            solution
                .iter()
                .flat_map(|it| it.directions())
                .take(steps)
                .for_each(|it| _ = game.step(it));
            game
        };
        let mut rows = rows_of(&after(0));
        let mut change = |cell: Cell, from: &[u8], to: &[u8]| {
            let symbol = &mut rows[cell.row][cell.column];
            *symbol = from.iter().position(|it| it == symbol).map_or(*symbol, |at| to[at]);
        };
        match self {
            Self::Pair(its_box, goal) => {
                change(its_box, b"$*", b" .");
                change(goal, b".*+", b" $@");
            }
            Self::Stop(steps) => {
                level
                    .cells(|it| it.is_goal())
                    .into_iter()
                    .for_each(|cell| change(cell, b".*+", b" $@"));
                let boxes = after(steps).position().cells(|it| it.has_box());
                boxes.into_iter().for_each(|cell| change(cell, b" $@", b".*+"));
            }
            Self::Wall(cell) => change(cell, b" *", b"##"),
            Self::Skip(steps) => rows = rows_of(&after(steps)),
            Self::Row(row) => drop(rows.remove(row)),
            Self::Column(column) => rows.iter_mut().for_each(|row| _ = row.remove(column)),
        }
        trimmed(&Level::from_rows(&rows).ok()?).filter(|it| !it.starts_solved() && it != level)
    }
}

fn rows_of(game: &Game) -> Rows {
    game.rows().into_iter().map(String::into_bytes).collect()
}

/// The level as a full rectangle, with one wall around what matters.
fn trimmed(level: &Level) -> Option<Level> {
    let (first, last) = level.bounds(|it| it.is_inside() || it.has_box() || it.is_goal());
    let symbol = |row: usize, column: usize| {
        let cell = Cell { row, column };
        let tile = level.tiles()[level.index(cell)];
        let symbol = tile.symbol(cell == level.player()) as u8;
        if symbol == b' ' && !tile.is_inside() { b'#' } else { symbol }
    };
    let row = |row| Vec::from_iter((first.column..=last.column).map(|column| symbol(row, column)));
    let wall = vec![b'#'; last.column - first.column + 1];
    let rows = [wall.clone()].into_iter().chain((first.row..=last.row).map(row)).chain([wall]);
    Level::from_rows(&Rows::from_iter(rows.map(|row| [b"#", &row[..], b"#"].concat()))).ok()
}
