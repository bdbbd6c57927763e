//! What makes two levels the same puzzle, and how a solution of one is made to fit the other.

use std::collections::VecDeque;

use crate::{Cell, Direction, Level, Solution, Tile, replay};

/// One of the eight ways to turn and mirror a board: the axes change places, and then the flips.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Turn {
    transposes: bool,
    flips: [bool; 2],
}

impl Turn {
    /// No turn at all comes first, and rotations before mirror images.
    fn all() -> impl Iterator<Item = Self> {
        let turn =
            |bits: u8| Self { transposes: bits & 4 != 0, flips: [bits & 2 != 0, bits & 1 != 0] };
        [0, 3, 5, 6, 1, 2, 4, 7].into_iter().map(turn)
    }

    fn is_mirror(self) -> bool {
        self.transposes ^ self.flips[0] ^ self.flips[1]
    }

    fn size(self, [height, width]: [usize; 2]) -> [usize; 2] {
        if self.transposes { [width, height] } else { [height, width] }
    }

    /// Where a place goes in a rectangle of this size.
    fn place(self, place: [usize; 2], size: [usize; 2]) -> [usize; 2] {
        let (place, size) = (self.size(place), self.size(size));
        [0, 1].map(|axis| if self.flips[axis] { size[axis] - 1 - place[axis] } else { place[axis] })
    }

    fn direction(self, direction: Direction) -> Direction {
        let index = direction as usize ^ (usize::from(self.transposes) << 1);
        Direction::ALL[index ^ usize::from(self.flips[index >> 1])]
    }
}

/// The part of a board that matters, with the player's whole region in place of the player.
pub(crate) struct Shape {
    corner: Cell,
    size: [usize; 2],
    squares: Vec<u8>,
}

/// A hash that twins share, on any machine and in any release.
pub fn twin_key(level: &Level) -> u128 {
    xxhash_rust::xxh3::xxh3_128(&Shape::of(level).key())
}

/// How a twin lies on the board that stands for its puzzle.
pub(crate) struct Fit<'a> {
    level: &'a Level,
    /// Each way, with where the twin's start comes to lie.
    ways: Vec<(Turn, usize)>,
}

impl Shape {
    pub fn of(level: &Level) -> Self {
        // A loose box or an empty goal out of reach matters: it makes the level unsolvable.
        let matters = |tile: Tile| tile.is_inside() || tile.has_box() != tile.is_goal();
        let ((corner, last), walks) = (level.bounds(matters), walks(level));
        let size = [last.row - corner.row + 1, last.column - corner.column + 1];
        let square = |at: usize| match level.tiles()[at] {
            tile if matters(tile) => tile.symbol(walks[at].is_some()) as u8,
            _ => b'#',
        };
        let starts = (corner.row..=last.row).map(|row| row * level.width() + corner.column);
        let squares = starts.flat_map(|start| start..start + size[1]).map(square).collect();
        Self { corner, size, squares }
    }

    /// The width and the squares, after a turn.
    fn turned(&self, turn: Turn) -> Vec<u8> {
        let (width, mut turned) = (turn.size(self.size)[1], vec![0; self.squares.len()]);
        for (row, squares) in self.squares.chunks(self.size[1]).enumerate() {
            for (column, &square) in squares.iter().enumerate() {
                let [row, column] = turn.place([row, column], self.size);
                turned[row * width + column] = square;
            }
        }
        turned.extend((width as u16).to_le_bytes());
        turned
    }

    /// The same for all levels of one puzzle, and for no others.
    pub fn key(&self) -> Box<[u8]> {
        Turn::all().map(|turn| self.turned(turn)).min().unwrap_or_default().into()
    }

    /// How the level of this shape, which starts at `player`, lies on a `level` with the same key.
    pub fn fit<'a>(&self, player: Cell, level: &'a Level) -> Fit<'a> {
        let other = Self::of(level);
        let wanted = other.turned(Turn { transposes: false, flips: [false; 2] });
        let start = [player.row - self.corner.row, player.column - self.corner.column];
        let way = |turn: Turn| {
            let [row, column] = turn.place(start, self.size);
            (turn, (other.corner.row + row) * level.width() + other.corner.column + column)
        };
        let turns = Turn::all().filter(|&turn| self.turned(turn) == wanted);
        let mut ways: Vec<_> = turns.map(way).collect();
        if let Some(&exact) = ways.iter().find(|way| way.1 == level.player_index()) {
            ways = vec![exact];
        }
        Fit { level, ways }
    }
}

impl Fit<'_> {
    pub fn has_same_start(&self) -> bool {
        self.ways.iter().all(|way| way.1 == self.level.player_index())
    }

    /// How the twin differs, in words.
    pub fn difference(&self) -> &'static str {
        let turn = self.ways.first().map(|way| way.0).filter(|&it| Turn::all().next() != Some(it));
        match (turn.map(Turn::is_mirror), self.has_same_start()) {
            (None, true) => "the same",
            (None, false) => "another start",
            (Some(false), true) => "rotated",
            (Some(false), false) => "rotated, another start",
            (Some(true), true) => "mirrored",
            (Some(true), false) => "mirrored, another start",
        }
    }

    /// A solution of the twin as one of the level, replayed there. From another start, the player
    /// takes the shortest walk to the first push.
    pub fn solution(&self, solution: &Solution) -> Option<Solution> {
        let walks = (!self.has_same_start()).then(|| walks(self.level));
        let first_push = solution.steps().iter().take_while(|step| !step.push).count();
        let fitted = self.ways.iter().filter_map(|&(turn, start)| {
            let mut directions = solution.directions().map(|it| turn.direction(it));
            let mut walk = Vec::new();
            if let Some(walks) = &walks {
                let opening = directions.by_ref().take(first_push);
                let mut at = opening.fold(start, |at, it| self.level.neighbour(at, it));
                while at != self.level.player_index() {
                    walk.push(walks[at]?);
                    at = self.level.neighbour(at, walks[at]?.opposite());
                }
            }
            replay(self.level, walk.into_iter().rev().chain(directions)).ok()
        });
        fitted.min_by_key(Solution::moves)
    }
}

/// For each tile that the player can walk to, the last step of a shortest walk there.
fn walks(level: &Level) -> Vec<Option<Direction>> {
    let (tiles, start) = (level.tiles(), level.player_index());
    let (mut walks, mut queue) = (vec![None; tiles.len()], VecDeque::from([start]));
    walks[start] = Some(Direction::Up);
    while let Some(at) = queue.pop_front() {
        for direction in Direction::ALL {
            let next = level.neighbour(at, direction);
            if walks[next].is_none() && tiles[next].is_inside() && !tiles[next].has_box() {
                walks[next] = Some(direction);
                queue.push_back(next);
            }
        }
    }
    walks
}
