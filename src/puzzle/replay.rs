//! Plays steps on a plain grid. It shares no code with the search, whose answers it checks.

use std::fmt;

use super::{Cell, Direction, Level, Solution, Step, Tile, level::draw};

/// Why steps do not solve a level. Steps count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum ReplayError {
    /// The player walks into a wall.
    #[error("step {step} walks into a wall at {cell}")]
    #[non_exhaustive]
    IntoWall {
        /// Which step.
        step: usize,
        /// The wall.
        cell: Cell,
    },
    /// The player pushes a box into a wall.
    #[error("step {step} pushes a box into a wall at {cell}")]
    #[non_exhaustive]
    BoxIntoWall {
        /// Which step.
        step: usize,
        /// The wall.
        cell: Cell,
    },
    /// The player pushes a box against another.
    #[error("step {step} pushes two boxes at once; the second is at {cell}")]
    #[non_exhaustive]
    TwoBoxes {
        /// Which step.
        step: usize,
        /// The second box.
        cell: Cell,
    },
    /// Every step is legal, but the level is not solved at the end.
    #[error(
        "after step {steps}, the last, boxes are left over: {boxes} off a goal, the first at {cell}"
    )]
    #[non_exhaustive]
    BoxesLeft {
        /// How many steps were played.
        steps: usize,
        /// How many boxes are off a goal.
        boxes: usize,
        /// The first of them.
        cell: Cell,
    },
}

/// A position, and the rules. It does not remember how it came about.
#[derive(Clone, Debug)]
pub(crate) struct Grid<'a> {
    level: &'a Level,
    tiles: Vec<Tile>,
    player: usize,
    steps: usize,
}

impl<'a> Grid<'a> {
    pub fn new(level: &'a Level) -> Self {
        Self { level, tiles: level.tiles().to_vec(), player: level.player_index(), steps: 0 }
    }

    /// Takes one step. An illegal one changes nothing.
    #[inline]
    pub fn step(&mut self, direction: Direction) -> Result<Step, ReplayError> {
        let step = self.steps + 1;
        let next = self.level.neighbour(self.player, direction);
        if !self.tiles[next].is_inside() {
            return Err(ReplayError::IntoWall { step, cell: self.level.cell(next) });
        }
        let push = self.tiles[next].has_box();
        if push {
            let beyond = self.level.neighbour(next, direction);
            if self.tiles[beyond].is_wall() {
                return Err(ReplayError::BoxIntoWall { step, cell: self.level.cell(beyond) });
            }
            if self.tiles[beyond].has_box() {
                return Err(ReplayError::TwoBoxes { step, cell: self.level.cell(beyond) });
            }
            self.tiles[next].toggle_box();
            self.tiles[beyond].toggle_box();
        }
        (self.player, self.steps) = (next, step);
        Ok(Step { direction, push })
    }

    /// Fails unless every box is on a goal.
    pub fn check_solved(&self) -> Result<(), ReplayError> {
        let loose = |tile: &Tile| tile.has_box() && !tile.is_goal();
        self.tiles.iter().position(loose).map_or(Ok(()), |first| {
            Err(ReplayError::BoxesLeft {
                steps: self.steps,
                boxes: self.tiles.iter().filter(|tile| loose(tile)).count(),
                cell: self.level.cell(first),
            })
        })
    }
}

/// A level being played. It displays as XSB.
#[derive(Clone, Debug)]
pub struct Game<'a> {
    grid: Grid<'a>,
    steps: Vec<Step>,
}

impl<'a> Game<'a> {
    /// The starting position.
    pub fn new(level: &'a Level) -> Self {
        Self { grid: Grid::new(level), steps: Vec::with_capacity(64) }
    }

    /// Takes one step. An illegal one changes nothing.
    pub fn step(&mut self, direction: Direction) -> Result<Step, ReplayError> {
        self.grid.step(direction).inspect(|&step| self.steps.push(step))
    }

    /// Every tile now, row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.grid.tiles
    }

    /// Where the player is now.
    pub fn player(&self) -> Cell {
        self.grid.level.cell(self.grid.player)
    }

    /// The XSB rows of the position now, all of one length.
    #[doc(hidden)]
    pub fn rows(&self) -> Vec<String> {
        let Grid { level, tiles, player, .. } = &self.grid;
        let row = |(tiles, start): (&[Tile], usize)| {
            (start..).zip(tiles).map(|(at, tile)| tile.symbol(at == *player)).collect()
        };
        tiles.chunks(level.width()).zip((0..).step_by(level.width())).map(row).collect()
    }

    /// The position now, as a level that starts there.
    pub(crate) fn position(&self) -> Level {
        let Grid { level, tiles, .. } = &self.grid;
        let boxes = (0..tiles.len()).filter(|&at| tiles[at].is_inside() && tiles[at].has_box());
        level.rearranged(&Vec::from_iter(boxes.map(|at| level.cell(at))), self.player())
    }

    /// The steps taken, if every box is on a goal.
    pub fn finish(self) -> Result<Solution, ReplayError> {
        self.grid.check_solved().map(|()| Solution::new(self.steps))
    }
}

impl fmt::Display for Game<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        draw(f, &self.grid.tiles, self.grid.level.width(), self.grid.player)
    }
}

/// Plays `directions` from the start of `level`, and returns them as a solution if they are one.
pub fn replay(
    level: &Level,
    directions: impl IntoIterator<Item = Direction>,
) -> Result<Solution, ReplayError> {
    let mut game = Game::new(level);
    for direction in directions {
        game.step(direction)?;
    }
    game.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(lurd: &str) -> Result<Solution, ReplayError> {
        let rows = ["#######", "#@$ $.#", "#  .  #", "#######"];
        replay(&Level::from_rows(&rows).unwrap(), lurd.chars().filter_map(Direction::from_lurd))
    }

    #[test]
    fn capitals_come_from_the_board() {
        let level = Level::from_rows(&["######", "#@ $.#", "######"]).unwrap();
        let solution = replay(&level, [Direction::Right; 2]).unwrap();
        assert_eq!(
            (solution.to_lurd().as_str(), solution.moves(), solution.pushes()),
            ("rR", 2, 1)
        );
    }

    #[test]
    fn each_fault_names_its_step() {
        assert!(matches!(play("du u"), Err(ReplayError::IntoWall { step: 3, .. })));
        assert!(matches!(play("dru"), Err(ReplayError::BoxIntoWall { step: 3, .. })));
        assert!(matches!(play("rr"), Err(ReplayError::TwoBoxes { step: 2, .. })));
        assert!(matches!(play("r"), Err(ReplayError::BoxesLeft { steps: 1, boxes: 2, .. })));
    }
}
