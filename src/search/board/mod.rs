//! A level as bitboards, and the moves that can be made on it from either end.

mod bitboard;
mod cpu;
mod direction;
mod floor;
mod lanes;
mod layout;
mod macro_moves;
pub mod octet;
mod path;
mod position;
mod push;
mod side;
mod square;
pub mod symmetry;

pub use bitboard::{Bitboard, ones};
pub use cpu::Cpu;
pub use direction::{Direction, by_direction};
pub use floor::Floor;
pub use layout::Layout;
pub use macro_moves::MacroMoves;
pub use position::{Position, Successor};
pub use push::{Push, Pushes, count_pushes, pushes_in, union};
pub use side::Side::{self, Backward, Forward};
pub use square::Square;

use crate::Level;

/// Lets a type with an `index` method index a table.
macro_rules! index_by {
    ($key:ident for $table:ty) => {
        impl<T> Index<$key> for $table {
            type Output = T;

            #[inline(always)]
            fn index(&self, key: $key) -> &T {
                &self[key.index()]
            }
        }

        impl<T> IndexMut<$key> for $table {
            #[inline(always)]
            fn index_mut(&mut self, key: $key) -> &mut T {
                &mut self[key.index()]
            }
        }
    };
}
pub(super) use index_by;

/// The most words that a bitboard may have. What assumes a limit asserts that this keeps to it.
pub const MOST_WORDS: usize = 16;
/// The most squares that the floor of a level with bitboards may span.
pub const MOST_SQUARES: usize = 64 * MOST_WORDS;

/// A level of up to `64 * W` squares.
#[derive(Clone)]
pub struct Board<const W: usize> {
    pub layout: Layout,
    pub floor: Floor<W>,
    pub player: Square,
    /// Where each side sets out from: the boxes, and the goals.
    pub origin: [Bitboard<W>; 2],
    /// Squares that a lone box can reach from a box's start and leave for a goal.
    pub live: Bitboard<W>,
    /// By side, the pushes that may be made.
    pub allowed: [Pushes<W>; 2],
}

impl<const W: usize> Board<W> {
    /// The size of a table with an entry for each push.
    pub const PUSHES: usize = 4 * 64 * W;

    /// Lays out `level`, with every floor square still counted as live.
    pub fn new(level: &Level, layout: Layout, cpu: Cpu) -> Self {
        const { assert!(W <= MOST_WORDS) };
        let [mut squares, mut inner, mut boxes, mut goals] = [Bitboard::EMPTY; 4];
        layout.for_each(level, |square, place, tile| {
            let bit = Bitboard::one(square).only_if(tile.is_inside());
            squares |= bit;
            inner |= bit.only_if(place > 0);
            boxes |= bit.only_if(tile.has_box());
            goals |= bit.only_if(tile.is_goal());
        });
        let floor = Floor::new(squares, inner, layout.stride, cpu);
        let (player, allowed) = (layout.square(level.player()), [[Bitboard::EMPTY; 4]; 2]);
        let mut board =
            Self { layout, floor, player, origin: [boxes, goals], live: squares, allowed };
        board.allow(floor.possible_pushes());
        board
    }

    pub fn box_count(&self) -> usize {
        self.origin[Forward].len()
    }

    /// Where `side` has to bring the boxes.
    #[inline]
    pub fn targets(&self, side: Side) -> Bitboard<W> {
        self.origin[side.opposite()]
    }

    /// The squares on which the last push of a solution can leave the player.
    pub fn ends(&self) -> Bitboard<W> {
        let (floor, goals) = (&self.floor, self.origin[Backward]);
        let pulls = self.movable(Backward, goals, floor.squares - goals);
        union(by_direction(|it| floor.shift(pulls[it], it)))
    }

    /// Allows just these pushes, and the pulls that undo them.
    #[inline]
    pub fn allow(&mut self, pushes: Pushes<W>) {
        self.allowed = [pushes, self.floor.reversed(pushes)];
    }

    /// The board as lone boxes see it when `walls` are in the way.
    #[inline]
    pub fn with_walls(&self, walls: Bitboard<W>) -> Self {
        let (mut walled, floor) = (self.clone(), &self.floor);
        walled.allow(by_direction(|it| {
            let line = walls | floor.shift(walls, it) | floor.shift(walls, it.opposite());
            self.allowed[Forward][it] - line
        }));
        walled
    }

    /// Where one push can take lone boxes on `set`, wherever the player is.
    #[inline]
    pub fn pushed(&self, side: Side, set: Bitboard<W>) -> Bitboard<W> {
        union(by_direction(|it| self.floor.shift(set & self.allowed[side][it], it)))
    }

    /// `origins`, then the squares that lone boxes need one push to reach from them, then two,
    /// and so on.
    #[inline]
    pub fn rings(&self, side: Side, origins: Bitboard<W>) -> impl Iterator<Item = Bitboard<W>> {
        let (mut ring, mut seen) = (origins, origins);
        std::iter::from_fn(move || {
            let next = self.pushed(side, ring) - seen;
            seen |= next;
            Some(std::mem::replace(&mut ring, next)).filter(|ring| ring.any())
        })
    }

    /// `set`, and all that any number of pushes can take lone boxes to.
    #[inline]
    pub fn closure(&self, side: Side, mut set: Bitboard<W>) -> Bitboard<W> {
        loop {
            let more = self.pushed(side, set) - set;
            if more.is_empty() {
                return set;
            }
            set |= more;
        }
    }

    /// The pushes that a player on any of `squares` can make.
    #[inline]
    pub fn movable(&self, side: Side, boxes: Bitboard<W>, squares: Bitboard<W>) -> Pushes<W> {
        self.floor.movable_among(side, &self.allowed[side], boxes, squares)
    }
}
