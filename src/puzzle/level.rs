//! A checked Sokoban board.

use std::fmt;

use super::{Direction, Fingerprint};

/// A place on a board, counted from 0. It displays counted from 1, as an author would say it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// From the top.
    pub row: usize,
    /// From the left.
    pub column: usize,
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row + 1, self.column + 1)
    }
}

/// What one cell holds, the player aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile(u8);

impl Tile {
    const WALL: u8 = 1;
    const GOAL: u8 = 2;
    const BOX: u8 = 4;
    const INSIDE: u8 = 8;

    /// Whether it is a wall.
    pub const fn is_wall(self) -> bool {
        self.0 & Self::WALL != 0
    }

    /// Whether it is a goal.
    pub const fn is_goal(self) -> bool {
        self.0 & Self::GOAL != 0
    }

    /// Whether a box stands on it.
    pub const fn has_box(self) -> bool {
        self.0 & Self::BOX != 0
    }

    /// Whether the player could walk there if the board had no boxes. Where the outer wall is closed
    /// by boxes that can never move, or only from a goal off the board, all such boxes count as walls.
    pub const fn is_inside(self) -> bool {
        self.0 & Self::INSIDE != 0
    }

    /// The XSB character.
    pub const fn symbol(self, with_player: bool) -> char {
        match (self.is_goal(), self.has_box(), with_player) {
            _ if self.is_wall() => '#',
            (true, _, true) => '+',
            (false, _, true) => '@',
            (true, true, _) => '*',
            (false, true, _) => '$',
            (true, false, _) => '.',
            (false, false, _) => ' ',
        }
    }

    pub(super) fn toggle_box(&mut self) {
        self.0 ^= Self::BOX;
    }
}

/// Why rows of text are not a playable level. Cells count from the first row and column given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LevelError {
    /// A character that is none of `#@+$*.` or a space.
    #[error("{symbol:?} at {cell} is not a Sokoban symbol")]
    #[non_exhaustive]
    Symbol {
        /// The character.
        symbol: char,
        /// Where it stands.
        cell: Cell,
    },
    /// There is no `@` or `+`.
    #[error("there is no player")]
    NoPlayer,
    /// There is more than one `@` or `+`.
    #[error("there are {count} players; the second is at {second}")]
    #[non_exhaustive]
    SeveralPlayers {
        /// How many there are.
        count: usize,
        /// Where the second one stands.
        second: Cell,
    },
    /// Boxes and goals differ in number.
    #[error("{boxes} {} but {goals} {}: their numbers must be equal",
        if *.boxes == 1 { "box" } else { "boxes" }, if *.goals == 1 { "goal" } else { "goals" })]
    #[non_exhaustive]
    Unbalanced {
        /// The number of boxes.
        boxes: usize,
        /// The number of goals.
        goals: usize,
    },
    /// The player can walk off the board.
    #[error("the wall has a gap: the player can walk off the board at {cell}")]
    #[non_exhaustive]
    Open {
        /// The last cell before the void.
        cell: Cell,
    },
    /// A side is longer than [`Level::MAX_SIDE`].
    #[error("the board is {width} by {height} cells, over the limit of {} a side", Level::MAX_SIDE)]
    #[non_exhaustive]
    TooLarge {
        /// Its width.
        width: usize,
        /// Its height.
        height: usize,
    },
}

impl LevelError {
    /// The cell at fault, where there is one.
    pub fn cell(&self) -> Option<Cell> {
        match *self {
            Self::Symbol { cell, .. } | Self::Open { cell } => Some(cell),
            Self::SeveralPlayers { second, .. } => Some(second),
            _ => None,
        }
    }
}

/// A playable level: one player, walled in, and as many boxes as goals. It displays as XSB.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Level {
    width: usize,
    tiles: Vec<Tile>,
    player: usize,
    boxes: usize,
}

impl Level {
    /// The most cells a board may have on a side.
    pub const MAX_SIDE: usize = 1024;

    /// Builds a level from plain XSB rows (`#@+$*.` and space). Rows may differ in length.
    /// Indentation that all rows share is dropped. For files, see [`format`](mod@crate::format).
    pub fn from_rows<R: AsRef<[u8]>>(rows: &[R]) -> Result<Self, LevelError> {
        let trimmed = || rows.iter().map(|row| row.as_ref().trim_ascii_end());
        let indent = trimmed()
            .filter_map(|row| row.iter().position(|&symbol| symbol != b' '))
            .min()
            .unwrap_or(0);
        let width = trimmed().map(<[u8]>::len).max().unwrap_or(0) - indent;
        let height = rows.len();
        if width.max(height) > Self::MAX_SIDE {
            return Err(LevelError::TooLarge { width, height });
        }
        let given = |index: usize| Cell { row: index / width, column: index % width + indent };

        let mut tiles = vec![Tile(0); width * height];
        let mut players = Vec::new();
        for (row, symbols) in trimmed().enumerate() {
            let (start, symbols) = (row * width, symbols.get(indent..).unwrap_or_default());
            let mut seen = 0;
            for (tile, &symbol) in tiles[start..].iter_mut().zip(symbols) {
                let bits = SYMBOLS[usize::from(symbol)];
                (tile.0, seen) = (bits & !PLAYER, seen | bits);
            }
            // An unknown symbol has that bit too.
            if seen & PLAYER == 0 {
                continue;
            }
            for (column, &symbol) in symbols.iter().enumerate() {
                match SYMBOLS[usize::from(symbol)] {
                    UNKNOWN => {
                        let rest = String::from_utf8_lossy(&symbols[column..]);
                        let symbol = rest.chars().next().unwrap_or_default();
                        return Err(LevelError::Symbol { symbol, cell: given(start + column) });
                    }
                    bits if bits & PLAYER != 0 => players.push(start + column),
                    _ => {}
                }
            }
        }
        let player = match players[..] {
            [] => return Err(LevelError::NoPlayer),
            [player] => player,
            [_, second, ..] => {
                let (count, second) = (players.len(), given(second));
                return Err(LevelError::SeveralPlayers { count, second });
            }
        };
        mark_inside(&mut tiles, width, player)
            .or_else(|_| mark_inside_frozen_boxes(&mut tiles, width, player))
            .map_err(|at| LevelError::Open { cell: given(at) })?;
        // Sums that fit a byte compile to vector instructions.
        let count = |bit: u8| -> usize {
            let sum = |part: &[Tile]| part.iter().map(|it| u8::from(it.0 & bit != 0)).sum::<u8>();
            tiles.chunks(128).map(|part| usize::from(sum(part))).sum()
        };
        let (boxes, goals) = (count(Tile::BOX), count(Tile::GOAL));
        if boxes != goals {
            return Err(LevelError::Unbalanced { boxes, goals });
        }
        Ok(Self { width, tiles, player, boxes })
    }

    /// Columns of the board as drawn, walls included.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Rows of the board as drawn, walls included.
    pub fn height(&self) -> usize {
        self.tiles.len() / self.width
    }

    /// Boxes on the board as drawn.
    pub fn boxes(&self) -> usize {
        self.boxes
    }

    /// Where the player starts.
    pub fn player(&self) -> Cell {
        self.cell(self.player)
    }

    /// Every tile at the start, row by row.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// A stable hash of the playable board.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of(self)
    }

    /// Whether every box is on a goal already.
    pub(crate) fn starts_solved(&self) -> bool {
        self.tiles.iter().all(|tile| tile.has_box() == tile.is_goal())
    }

    /// The same level with the player, and the boxes within their reach, on other floor cells.
    pub(crate) fn rearranged(&self, boxes: &[Cell], player: Cell) -> Self {
        let mut tiles = self.tiles.clone();
        tiles
            .iter_mut()
            .filter(|tile| tile.is_inside() && tile.has_box())
            .for_each(Tile::toggle_box);
        boxes.iter().for_each(|&cell| tiles[self.index(cell)].toggle_box());
        Self { tiles, player: self.index(player), ..*self }
    }

    /// The level with other XSB symbols on some cells, if that is playable.
    pub(crate) fn edited(&self, edits: &[(Cell, u8)]) -> Option<Self> {
        let symbol = |(at, tile): (usize, &Tile)| tile.symbol(at == self.player) as u8;
        let mut symbols = Vec::from_iter(self.tiles.iter().enumerate().map(symbol));
        edits.iter().for_each(|&(cell, symbol)| symbols[self.index(cell)] = symbol);
        let edited = Self::from_rows(&Vec::from_iter(symbols.chunks(self.width))).ok();
        edited.filter(|it| it.width == self.width)
    }

    /// The cells whose tiles are `wanted`, row by row.
    pub(crate) fn cells(&self, wanted: impl Fn(Tile) -> bool) -> Vec<Cell> {
        (0..self.tiles.len()).filter(|&at| wanted(self.tiles[at])).map(|at| self.cell(at)).collect()
    }

    pub(crate) fn index(&self, cell: Cell) -> usize {
        cell.row * self.width + cell.column
    }

    pub(crate) fn player_index(&self) -> usize {
        self.player
    }

    pub(crate) fn cell(&self, index: usize) -> Cell {
        Cell { row: index / self.width, column: index % self.width }
    }

    /// The tile next to an inside tile, which is never on the edge.
    pub(crate) fn neighbour(&self, index: usize, direction: Direction) -> usize {
        let offsets = [self.width.wrapping_neg(), self.width, usize::MAX, 1];
        index.wrapping_add(offsets[direction as usize])
    }

    /// The first and last cell of the least rectangle around the tiles that `wanted` accepts,
    /// and the player.
    pub(crate) fn bounds(&self, wanted: impl Fn(Tile) -> bool) -> (Cell, Cell) {
        let (mut first, mut last) = (self.player(), self.player());
        for (row, tiles) in self.tiles.chunks_exact(self.width).enumerate() {
            if let Some(left) = tiles.iter().position(|&tile| wanted(tile)) {
                let right = tiles.iter().rposition(|&tile| wanted(tile)).unwrap_or(left);
                first = Cell { row: first.row.min(row), column: first.column.min(left) };
                last = Cell { row: last.row.max(row), column: last.column.max(right) };
            }
        }
        (first, last)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        draw(f, &self.tiles, self.width, self.player)
    }
}

const PLAYER: u8 = 16;
const UNKNOWN: u8 = 255;

/// The tile bits of each byte.
const SYMBOLS: [u8; 256] = {
    let mut table = [UNKNOWN; 256];
    table[b' ' as usize] = 0;
    table[b'#' as usize] = Tile::WALL;
    table[b'.' as usize] = Tile::GOAL;
    table[b'$' as usize] = Tile::BOX;
    table[b'*' as usize] = Tile::BOX | Tile::GOAL;
    table[b'@' as usize] = PLAYER;
    table[b'+' as usize] = PLAYER | Tile::GOAL;
    table
};

/// Marks what the player can reach on the empty board, or returns an edge tile among them.
fn mark_inside(tiles: &mut [Tile], width: usize, player: usize) -> Result<(), usize> {
    // It has a spare place: a neighbour is written before it is judged, which saves a branch that no
    // processor can predict.
    let mut queue = vec![player as u32; tiles.len() + 1];
    tiles[player].0 |= Tile::INSIDE;
    let (mut head, mut end, middle) = (0, 1, width..tiles.len() - width);
    while head < end && middle.contains(&(queue[head] as usize)) {
        let at = queue[head] as usize;
        head += 1;
        for next in [at - width, at + width, at - 1, at + 1] {
            let is_new = tiles[next].0 & (Tile::WALL | Tile::INSIDE) == 0;
            tiles[next].0 |= Tile::INSIDE * u8::from(is_new);
            queue[end] = next as u32;
            end += usize::from(is_new);
        }
    }
    // The sides are looked at only now. Past one of them the walk has gone on in another row.
    let is_open = |row: &[Tile]| row[0].is_inside() | row[width - 1].is_inside();
    if head == end && !tiles.chunks_exact(width).any(is_open) {
        return Ok(());
    }
    let is_edge = |at: &usize| !middle.contains(at) || (at + 1) % width < 2;
    queue[..end].iter().map(|&at| at as usize).find(is_edge).map_or(Ok(()), Err)
}

/// As [`mark_inside`], with the boxes as walls that can never move, or only off their goals and off
/// the board.
#[cold]
fn mark_inside_frozen_boxes(tiles: &mut [Tile], width: usize, player: usize) -> Result<(), usize> {
    let solid = |tile: &Tile| Tile(if tile.is_wall() || tile.has_box() { Tile::WALL } else { 0 });
    let mut frozen: Vec<_> = tiles.iter().map(solid).collect();
    let neighbours = |at: usize| {
        let (left, right) = (!at.is_multiple_of(width), at % width + 1 < width);
        let below = Some(at + width).filter(|&below| below < tiles.len());
        [[at.checked_sub(width), below], [left.then(|| at - 1), right.then_some(at + 1)]]
    };
    let around = |at| neighbours(at).into_iter().flatten();
    // The floor around a ragged outline is off the board too, unless a box is wanted there.
    let mut is_off = vec![false; tiles.len()];
    let mut open: Vec<_> =
        (0..tiles.len()).filter(|&at| around(at).any(|it| it.is_none())).collect();
    while let Some(at) = open.pop() {
        if !frozen[at].is_wall() && !std::mem::replace(&mut is_off[at], true) {
            open.extend(around(at).flatten());
        }
    }
    let may_leave = tiles.iter().zip(&is_off).any(|(tile, &is_off)| is_off && tile.is_goal());
    // A box thaws unless it is held along both axes.
    let mut doubted: Vec<_> = (0..tiles.len()).filter(|&at| tiles[at].has_box()).collect();
    while let Some(at) = doubted.pop() {
        let holds = |beside: Option<usize>| {
            beside.is_some_and(|it| frozen[it].is_wall())
                || tiles[at].is_goal() && !may_leave && beside.is_none_or(|it| is_off[it])
        };
        if frozen[at].is_wall()
            && !neighbours(at).iter().all(|axis| axis.map(holds).contains(&true))
        {
            frozen[at] = Tile(0);
            doubted.extend(around(at).flatten().filter(|&it| tiles[it].has_box()));
        }
    }
    mark_inside(&mut frozen, width, player)?;
    for (tile, marked) in tiles.iter_mut().zip(frozen) {
        tile.0 = tile.0 & !Tile::INSIDE | marked.0 & Tile::INSIDE;
    }
    Ok(())
}

/// Writes XSB rows, each ended by a newline. A row with nothing in it is a `-`.
pub(super) fn draw(
    f: &mut fmt::Formatter<'_>,
    tiles: &[Tile],
    width: usize,
    player: usize,
) -> fmt::Result {
    let mut line = String::with_capacity(width);
    for (row, tiles) in tiles.chunks_exact(width).enumerate() {
        line.clear();
        line.extend((row * width..).zip(tiles).map(|(at, tile)| tile.symbol(at == player)));
        match line.trim_end() {
            "" => writeln!(f, "-")?,
            symbols => writeln!(f, "{symbols}")?,
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(rows: &[&str]) -> String {
        Level::from_rows(rows).unwrap_err().to_string()
    }

    #[test]
    fn shared_indentation_is_dropped() {
        let level = Level::from_rows(&["   ####", "  ##  #", "  #@$.#", "  #####  "]).unwrap();
        assert_eq!((level.width(), level.height(), level.boxes()), (5, 4, 1));
        assert_eq!(level.player(), Cell { row: 2, column: 1 });
        assert_eq!(level.to_string(), " ####\n##  #\n#@$.#\n#####\n");
    }

    #[test]
    fn each_fault_is_named() {
        assert_eq!(error(&[]), "there is no player");
        assert!(error(&["#####", "#@@ #", "#####"]).contains("2 players"));
        assert!(error(&["######", "#@$$.#", "######"]).starts_with("2 boxes but 1 goal:"));
        assert!(error(&["## ##", "#@$.#", "#####"]).ends_with("row 1, column 3"));
        assert!(error(&["#####", "#@$.", "#####"]).ends_with("row 2, column 5"));
        assert!(error(&["#####", "#@é.#", "#####"]).starts_with("'é' at row 2, column 3"));
        assert!(error(&[&"#".repeat(1025)]).contains("limit of 1024"));
    }
}
