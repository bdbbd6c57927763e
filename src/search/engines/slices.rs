//! Shortens a solution on a board too large for bitboards, one slice at a time.
//!
//! A slice is a stretch of the solution in which only a few boxes move, within a rectangle that
//! bitboards can hold. With all other boxes as walls it is a small level, for which the slice is a
//! solution to beat. Each pass over the solution allows more boxes. The idea is that of the
//! permutations search in Brian Damgaard's YASS. It proves nothing.

use crate::{
    Cell, Direction, Level, Solution, replay,
    search::{
        engine::Costs,
        engines::walks::Walker,
        meter::Meter,
        outcome::Limit,
        store::{Buffer, Memory},
    },
};

/// The most squares in the rectangle of a slice.
const MOST_SQUARES: usize = 1024;
/// The floor around a slice that it may use too, as far as those squares allow.
const MARGIN: usize = 2;
/// The boxes of a slice in each pass. Then the passes begin again, with more nodes.
const BOXES: [usize; 8] = [1, 2, 3, 5, 2, 4, 8, 12];

/// Searches a small level for so many nodes, with a solution to beat. Returns the best that it has
/// then, and the nodes spent.
pub type Shorten<'a> = &'a dyn Fn(&Level, Solution, u64) -> Result<(Solution, u64), Limit>;

/// The first and the last cell of some rows and columns.
#[derive(Clone, Copy)]
struct Rectangle(Cell, Cell);

impl Rectangle {
    fn with(self, Cell { row, column }: Cell) -> Self {
        let Self(first, last) = self;
        Self(
            Cell { row: first.row.min(row), column: first.column.min(column) },
            Cell { row: last.row.max(row), column: last.column.max(column) },
        )
    }

    fn fits(self) -> bool {
        (self.1.row - self.0.row + 1) * (self.1.column - self.0.column + 1) <= MOST_SQUARES
    }

    /// One square wider on each side, within the outer walls of `level`.
    fn widened(self, level: &Level) -> Self {
        let Self(first, last) = self;
        self.with(Cell { row: first.row.max(2) - 1, column: first.column.max(2) - 1 }).with(Cell {
            row: (last.row + 1).min(level.height() - 2),
            column: (last.column + 1).min(level.width() - 2),
        })
    }
}

/// Some steps of the solution. They end where the player stands for the next push, or in a walk.
struct Slice {
    steps: usize,
    rectangle: Rectangle,
    /// Where each box that moves begins and ends.
    boxes: Vec<[usize; 2]>,
}

pub struct Slices<'a> {
    level: &'a Level,
    costs: Costs,
    /// Nodes for each box of a slice, in the first passes.
    nodes: u64,
    /// The steps of this pass so far, and the position after them.
    done: Buffer<u8>,
    walker: Walker<'a>,
    /// The steps still to come, the last first.
    rest: Buffer<u8>,
    pass: usize,
}

fn direction(code: &u8) -> Direction {
    Direction::ALL[usize::from(*code)]
}

impl<'a> Slices<'a> {
    pub fn new(
        level: &'a Level,
        solution: &Solution,
        costs: Costs,
        nodes: u64,
        memory: &Memory,
    ) -> Result<Self, Limit> {
        let (done, mut rest) = (Buffer::new(memory), Buffer::new(memory));
        solution.steps().iter().rev().try_for_each(|step| rest.push(step.direction as u8))?;
        Ok(Self { level, costs, nodes, done, walker: Walker::new(level, memory)?, rest, pass: 0 })
    }

    /// Works until the meter has nothing left. Returns the solution, if it has become shorter.
    pub fn run(
        &mut self,
        shorten: Shorten,
        meter: &mut Meter,
    ) -> Result<Option<Vec<Direction>>, Limit> {
        let mut is_shorter = false;
        while meter.left() > 0 {
            if self.rest.is_empty() {
                std::mem::swap(&mut self.done, &mut self.rest);
                self.rest.reverse();
                (self.walker, self.pass) =
                    (Walker::new(self.level, self.rest.memory())?, self.pass + 1);
            }
            match self.work(shorten, meter) {
                Ok(has_gained) => is_shorter |= has_gained,
                // The gains count all the same, and the limit will strike again.
                Err(_) if is_shorter => break,
                Err(limit) => return Err(limit),
            }
        }
        let steps = self.done.iter().chain(self.rest.iter().rev()).map(direction);
        Ok(is_shorter.then(|| steps.collect()))
    }

    /// Searches the next slice. Returns whether that has gained.
    fn work(&mut self, shorten: Shorten, meter: &mut Meter) -> Result<bool, Limit> {
        let slice = self.next_slice();
        let old: Vec<_> = self.rest.iter().rev().take(slice.steps).map(direction).collect();
        let (mut better, is_last) = (None, slice.steps == self.rest.len());
        meter.spend(slice.steps as u64 + MOST_SQUARES as u64)?;
        if let Some(small) = self.small_level(&slice)
            && let Ok(known) = replay(&small, old.iter().copied())
        {
            let nodes = self.nodes * (slice.boxes.len() * (1 + self.pass / BOXES.len())) as u64;
            let cost = self.costs.total(known.moves(), known.pushes());
            let (best, spent) = shorten(&small, known, nodes.min(meter.left()))?;
            meter.spend(spent)?;
            // The player has to end on the same square.
            let (mut walker, mut steps) = (Walker::new(&small, self.rest.memory())?, Vec::new());
            steps.extend(best.directions().inspect(|&step| _ = walker.step(step)));
            let end = old.iter().fold(small.player_index(), |at, &step| small.neighbour(at, step));
            let is_joined = is_last || walker.walk(walker.player, end, &mut steps)?;
            better =
                (is_joined && self.costs.total(steps.len(), best.pushes()) < cost).then_some(steps);
        }
        // Slices overlap by half, so that nothing stays hidden at their ends.
        let steps = better.as_ref().unwrap_or(&old);
        self.rest.with_room(steps.len())?;
        self.done.with_room(steps.len())?;
        self.rest.set_len(self.rest.len() - old.len());
        let (made, later) =
            steps.split_at(if is_last { steps.len() } else { steps.len().div_ceil(2) });
        later.iter().rev().try_for_each(|&step| self.rest.push(step as u8))?;
        for &step in made {
            self.walker.step(step);
            self.done.push(step as u8)?;
        }
        Ok(better.is_some())
    }

    /// The longest slice that may come next.
    fn next_slice(&self) -> Slice {
        let (level, mut player) = (self.level, self.walker.player);
        let rectangle = Rectangle(level.cell(player), level.cell(player));
        let mut slice = Slice { steps: 0, rectangle, boxes: Vec::new() };
        for step in self.rest.iter().rev().map(direction) {
            player = level.neighbour(player, step);
            let moved = slice.boxes.iter().position(|&[_, at]| at == player);
            let is_new = moved.is_none()
                && self.walker.is_blocked(player)
                && slice.boxes.iter().all(|&[from, _]| from != player);
            let ahead =
                if moved.is_some() || is_new { level.neighbour(player, step) } else { player };
            let rectangle = slice.rectangle.with(level.cell(ahead));
            if !rectangle.fits() || is_new && slice.boxes.len() == BOXES[self.pass % BOXES.len()] {
                break;
            }
            match moved {
                Some(number) => slice.boxes[number][1] = ahead,
                None => slice.boxes.extend(is_new.then_some([player, ahead])),
            }
            (slice.steps, slice.rectangle) = (slice.steps + 1, rectangle);
        }
        for _ in 0..MARGIN {
            slice.rectangle = Some(slice.rectangle.widened(level))
                .filter(|it| it.fits())
                .unwrap_or(slice.rectangle);
        }
        slice
    }

    /// The level that `slice` solves, if it moves a box.
    fn small_level(&self, slice: &Slice) -> Option<Level> {
        let Rectangle(first, last) = slice.rectangle;
        let symbol = |row: usize, column: usize| {
            let square = row * self.level.width() + column;
            let [has_box, is_goal] =
                [0, 1].map(|end| slice.boxes.iter().any(|it| it[end] == square));
            let is_inside = (first.row..=last.row).contains(&row)
                && (first.column..=last.column).contains(&column);
            let symbols = match square == self.walker.player {
                _ if has_box => b"$*",
                _ if !is_inside
                    || self.walker.is_blocked(square)
                    || !self.level.tiles()[square].is_inside() =>
                {
                    b"##"
                }
                true => b"@+",
                false => b" .",
            };
            symbols[usize::from(is_goal)]
        };
        let row =
            |row| (first.column - 1..=last.column + 1).map(|column| symbol(row, column)).collect();
        Level::from_rows::<Vec<u8>>(&(first.row - 1..=last.row + 1).map(row).collect::<Vec<_>>())
            .ok()
    }
}
