//! Shortens a solution on a board too large for bitboards, one segment at a time.
//!
//! A segment is a part of the solution in which only a few boxes move, within a rectangle that
//! bitboards can hold. With all other boxes as walls it is a small level, for which the segment is a
//! solution to beat. Each pass over the solution allows more boxes. The idea is that of the
//! permutations search in Brian Damgaard's YASS. It proves nothing.

use crate::{
    Cell, Direction, Level, Solution, replay,
    search::{
        board::MOST_SQUARES,
        engine::{Costs, Engine, Found, Progress, Slice},
        grid::{Grid, Square, Walker},
        outcome::Limit,
        proof::huge::HugeFacts,
        store::Buffer,
    },
};

/// The floor around a segment that it may use too, as far as the rectangle allows.
const MARGIN: usize = 2;
/// The boxes of a segment in each pass. Then the passes begin again, with more nodes.
const BOXES: [usize; 8] = [1, 2, 3, 5, 2, 4, 8, 12];

/// Searches a small level for so many nodes, with a solution to beat. Returns the best that it has
/// then, and the nodes spent.
type Shorten = fn(&HugeFacts, &Level, Solution, u64) -> Result<(Solution, u64), Limit>;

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

    /// One square wider on each side, within the corners of `grid`.
    fn widened(self, grid: &Grid) -> Self {
        let (Self(first, last), [least, most]) = (self, grid.corners);
        Self(
            Cell { row: least.row.max(first.row - 1), column: least.column.max(first.column - 1) },
            Cell { row: most.row.min(last.row + 1), column: most.column.min(last.column + 1) },
        )
    }
}

/// Some steps of the solution. They end where the player stands for the next push, or in a walk.
struct Segment {
    steps: usize,
    rectangle: Rectangle,
    /// Where each box that moves begins and ends.
    boxes: Vec<[Square; 2]>,
}

pub struct Segments {
    shorten: Shorten,
    /// The steps of this pass so far, and the position after them.
    done: Buffer<u8>,
    walker: Walker,
    /// The steps still to come, the last first.
    rest: Buffer<u8>,
    pass: usize,
    /// What the solution costs now.
    cost: u64,
}

fn direction(code: &u8) -> Direction {
    Direction::ALL[usize::from(*code)]
}

impl Segments {
    /// Starts from the best solution of `facts`.
    pub fn new(facts: &HugeFacts, shorten: Shorten) -> Result<Self, Limit> {
        let (mut done, rest) = (Buffer::new(&facts.memory), Buffer::new(&facts.memory));
        facts.best.iter().flat_map(Solution::directions).try_for_each(|it| done.push(it as u8))?;
        let walker = Walker::new(&facts.grid, &facts.memory)?;
        Ok(Self { shorten, done, walker, rest, pass: 0, cost: facts.upper })
    }

    /// Searches the next segment.
    fn work(&mut self, cx: &mut Slice<HugeFacts>) -> Result<(), Limit> {
        let (HugeFacts { grid, memory, objective, params, .. }, mut better) = (cx.facts, None);
        if self.rest.is_empty() {
            std::mem::swap(&mut self.done, &mut self.rest);
            self.rest.reverse();
            self.walker = Walker::new(grid, memory)?;
        }
        let (segment, costs) = (self.next_segment(grid), Costs::of(*objective));
        let old: Vec<_> = self.rest.iter().rev().take(segment.steps).map(direction).collect();
        let is_last = segment.steps == self.rest.len();
        cx.spend((segment.steps + MOST_SQUARES) as u64)?;
        if let Some(small) = self.small_level(grid, &segment)
            && let Ok(known) = replay(&small, old.iter().copied())
        {
            let nodes =
                params.segment_nodes * (segment.boxes.len() * (1 + self.pass / BOXES.len())) as u64;
            let cost = costs.total(known.moves(), known.pushes());
            let (best, spent) =
                (self.shorten)(cx.facts, &small, known, nodes.min(cx.meter.left()))?;
            cx.spend(spent)?;
            // The player has to end on the same square.
            let small = Grid::of(&small);
            let mut walker = Walker::new(&small, memory)?;
            let mut steps: Vec<_> =
                best.directions().inspect(|&it| _ = walker.step(&small, it)).collect();
            let end = old.iter().fold(small.start(), |at, &step| small.next(at, step.into()));
            let is_joined = is_last || walker.walk(&small, end, &mut steps)?;
            let gain = cost.saturating_sub(costs.total(steps.len(), best.pushes()));
            better = (is_joined && gain > 0).then_some((steps, gain));
        }

        // Segments overlap by half, so that nothing stays hidden at their ends.
        let (steps, gain) = better.as_ref().map_or((&old, 0), |(steps, gain)| (steps, *gain));
        self.rest.with_room(steps.len())?;
        self.done.with_room(steps.len())?;
        self.rest.set_len(self.rest.len() - old.len());
        let (made, later) =
            steps.split_at(if is_last { steps.len() } else { steps.len().div_ceil(2) });
        later.iter().rev().try_for_each(|&step| self.rest.push(step as u8))?;
        for &step in made {
            self.walker.step(grid, step);
            self.done.push(step as u8)?;
        }
        (self.cost, self.pass) = (self.cost - gain, self.pass + usize::from(is_last));
        Ok(())
    }

    /// The longest segment that may come next.
    fn next_segment(&self, grid: &Grid) -> Segment {
        let mut player = self.walker.player;
        let rectangle = Rectangle(grid.cell(player), grid.cell(player));
        let mut segment = Segment { steps: 0, rectangle, boxes: Vec::new() };
        for step in self.rest.iter().rev().map(|code| direction(code).into()) {
            player = grid.next(player, step);
            let moved = segment.boxes.iter().position(|&[_, at]| at == player);
            let is_new = moved.is_none()
                && self.walker.boxes.has(player)
                && segment.boxes.iter().all(|&[from, _]| from != player);
            let ahead = if moved.is_some() || is_new { grid.next(player, step) } else { player };
            let rectangle = segment.rectangle.with(grid.cell(ahead));
            if !rectangle.fits() || is_new && segment.boxes.len() == BOXES[self.pass % BOXES.len()]
            {
                break;
            }
            match moved {
                Some(number) => segment.boxes[number][1] = ahead,
                None => segment.boxes.extend(is_new.then_some([player, ahead])),
            }
            (segment.steps, segment.rectangle) = (segment.steps + 1, rectangle);
        }
        for _ in 0..MARGIN {
            let wider = segment.rectangle.widened(grid);
            segment.rectangle = if wider.fits() { wider } else { segment.rectangle };
        }
        segment
    }

    /// The level that `segment` solves, if it moves a box.
    fn small_level(&self, grid: &Grid, segment: &Segment) -> Option<Level> {
        let Rectangle(first, last) = segment.rectangle;
        let symbol = |row: usize, column: usize| {
            if !(first.row..=last.row).contains(&row)
                || !(first.column..=last.column).contains(&column)
            {
                return b'#';
            }
            let square = grid.square(Cell { row, column });
            let [has_box, is_goal] =
                [0, 1].map(|end| segment.boxes.iter().any(|it| it[end] == square));
            let symbols = match square == self.walker.player {
                _ if has_box => b"$*",
                _ if self.walker.boxes.has(square) || !grid.floor.has(square) => b"##",
                true => b"@+",
                false => b" .",
            };
            symbols[usize::from(is_goal)]
        };
        let row =
            |row| (first.column - 1..=last.column + 1).map(|column| symbol(row, column)).collect();
        let rows: Vec<Vec<u8>> = (first.row - 1..=last.row + 1).map(row).collect();
        Level::from_rows(&rows).ok()
    }
}

impl Engine<HugeFacts> for Segments {
    fn run(&mut self, cx: &mut Slice<HugeFacts>) -> Result<Progress, Limit> {
        let mut result = Ok(());
        while cx.may_go_on() && result.is_ok() {
            result = self.work(cx);
        }
        // The gains count even if a limit has struck.
        if self.cost < cx.facts.upper {
            let steps = self.done.iter().chain(self.rest.iter().rev()).map(direction).collect();
            cx.report.solution = Some(Found { cost: self.cost, steps });
        }
        result.map(|()| Progress::Paused)
    }
}
