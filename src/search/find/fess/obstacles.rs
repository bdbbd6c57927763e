//! The moves of a box, and what each does to the player's regions, without a flood.
//!
//! Walls and boxes that touch, even by a corner, form a *clump*. The player can walk from one gap
//! in the [`ring`] round a box to another unless one clump has an arc on both ways round. One
//! depth-first search finds the clumps of a position, and also into which parts each would fall
//! without any one box, as in Hopcroft and Tarjan's search for cut vertices. After that, a move
//! costs only the squares that its box can go to.

use super::ring::{self, FACES, GAPS, OFFSETS};
use crate::search::board::{
    Backward, Bitboard, Board, Direction, Forward, MOST_SQUARES, Push, Side, Square, ones, union,
};

/// Obstacles are numbered: boxes by their squares, and from here on the clumps of walls.
const FIRST_WALL: usize = MOST_SQUARES;
const NUMBERS: usize = 2 * FIRST_WALL;
const _: () = assert!(NUMBERS <= 1 << u16::BITS);

/// A square that a box can go to, with the player in one of the regions round it.
#[derive(Clone, Copy)]
pub struct Arrival {
    pub square: Square,
    /// The push that takes it there.
    pub last: Push,
    /// The faces that the player can walk to.
    faces: u8,
    /// The regions that a box there adds.
    pub cuts: u8,
    /// The clumps that it touches, and so makes one.
    pub joins: u8,
}

/// What is known of a square, or of a clump of walls.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Spot {
    /// By place, the obstacle that is there if the place is blocked.
    ring: [u16; 8],
    blocked: u8,
    /// By side, the faces from which a lone box may be moved.
    ways: [u8; 2],
    /// The faces that the player has had, with the moving box here.
    manned: u8,
    /// The obstacle's turn in the depth-first search, from 1, and that of the first of its clump.
    turn: u16,
    clump: u16,
    /// How many parts of its clump only this box holds.
    part_count: u8,
}

pub struct Obstacles<const W: usize> {
    spots: Box<[Spot; NUMBERS]>,
    /// By square, the first turn of each such part, and how many turns it has.
    parts: Vec<[(u16, u16); 4]>,
    /// By clump of walls, the squares that touch it.
    shores: Vec<Bitboard<W>>,
    /// Boxes that never move, and count as walls.
    still: Bitboard<W>,
    /// The other boxes of the position in view.
    boxes: Bitboard<W>,
    turns: u16,
}

impl<const W: usize> Obstacles<W> {
    pub fn new(board: &Board<W>) -> Self {
        let (layout, [start, end]) = (&board.layout, board.origin);
        let still = (start & end) - union(board.allowed[Forward]) - union(board.allowed[Backward]);
        // Cells are the squares of the layout with a rim of walls.
        let width = layout.stride + 2;
        let cell = |square| {
            let (line, place) = layout.coordinates(square);
            (line + 1) * width + place + 1
        };
        let around = |cell: usize| {
            OFFSETS.map(|(lines, places)| cell.wrapping_add_signed(lines * width as isize + places))
        };
        let (floor, mut shores) = (board.floor.squares - still, Vec::new());
        let mut numbers = vec![None; width * (layout.lines + 2)];
        floor.into_iter().for_each(|square| numbers[cell(square)] = Some(square.index()));
        for first in 0..numbers.len() {
            let (mut open, number) = (vec![first], FIRST_WALL + shores.len());
            shores.extend(numbers[first].is_none().then_some(Bitboard::EMPTY));
            while let Some(cell) = open.pop() {
                if let Some(unnumbered @ None) = numbers.get_mut(cell) {
                    *unnumbered = Some(number);
                    open.extend(around(cell));
                }
            }
        }

        let mut spots = Box::new([Spot::default(); NUMBERS]);
        for square in floor {
            let spot = &mut spots[square.index()];
            for (place, cell) in around(cell(square)).into_iter().enumerate() {
                let number = numbers[cell].unwrap_or(FIRST_WALL);
                spot.ring[place] = number as u16;
                if let Some(wall) = number.checked_sub(FIRST_WALL) {
                    spot.blocked |= 1 << place;
                    shores[wall] |= Bitboard::one(square);
                }
                for side in Side::BOTH {
                    let is_way = board.allowed[side][heading(side, place)].has(square);
                    spot.ways[side] |= u8::from(is_way) << place & FACES;
                }
            }
        }
        let parts = vec![Default::default(); 64 * W];
        Self { spots, parts, shores, still, boxes: Bitboard::EMPTY, turns: 0 }
    }

    #[inline(always)]
    fn spot(&mut self, number: usize) -> &mut Spot {
        &mut self.spots[number % NUMBERS]
    }

    /// Puts a box on `square`, or takes it off.
    #[inline(always)]
    fn toggle(&mut self, square: Square) {
        let ring = self.spot(square.index()).ring;
        for (place, number) in ring.into_iter().enumerate() {
            self.spot(number.into()).blocked ^= 1 << (place ^ 4);
        }
    }

    /// Brings `boxes` into view. Returns how many clumps there are, and how many there would be if
    /// no box touched anything.
    #[inline(always)]
    pub fn view(&mut self, boxes: Bitboard<W>) -> (usize, usize) {
        let (boxes, walls) = (boxes - self.still, FIRST_WALL..FIRST_WALL + self.shores.len());
        (boxes ^ self.boxes).into_iter().for_each(|square| self.toggle(square));
        boxes.into_iter().for_each(|square| self.spot(square.index()).turn = 0);
        walls.clone().for_each(|wall| self.spot(wall).turn = 0);
        (self.boxes, self.turns) = (boxes, 0);
        let mut clumps = 0;
        walls.chain(boxes.into_iter().map(Square::index)).for_each(|number| {
            if self.spot(number).turn == 0 {
                clumps += 1;
                self.explore(number, self.turns + 1);
            }
        });
        (clumps, self.turns.into())
    }

    /// Gives turns to an obstacle and to all that it leads to. Returns the earliest that they touch.
    fn explore(&mut self, number: usize, clump: u16) -> u16 {
        self.turns += 1;
        let (turn, spot) = (self.turns, self.spot(number));
        (spot.turn, spot.clump, spot.part_count) = (turn, clump, 0);
        let (Spot { ring, blocked, .. }, mut earliest) = (*spot, turn);
        if let Some(wall) = number.checked_sub(FIRST_WALL) {
            (self.shores[wall] & self.boxes).into_iter().for_each(|square| {
                earliest = earliest.min(match self.spot(square.index()).turn {
                    0 => self.explore(square.index(), clump),
                    known => known,
                });
            });
            return earliest;
        }
        for other in ones(blocked.into()).map(|place| usize::from(ring[place % 8])) {
            let mut touched = self.spot(other).turn;
            if touched == 0 {
                let before = self.turns;
                touched = self.explore(other, clump);
                if touched >= turn {
                    let count = usize::from(self.spot(number).part_count);
                    self.parts[number][count % 4] = (before + 1, self.turns - before);
                    self.spot(number).part_count += 1;
                }
            }
            earliest = earliest.min(touched);
        }
        earliest
    }

    /// The moving box on `square`, with the player at one of `faces`. `parts` are those that it
    /// held where it was.
    #[inline(always)]
    fn arrive(&mut self, square: Square, last: Push, faces: u8, parts: &[(u16, u16)]) -> Arrival {
        let Spot { ring, blocked, .. } = *self.spot(square.index());
        let gaps = &GAPS[usize::from(blocked)];
        let clump = |gap: usize| {
            let spot = &self.spots[usize::from(ring[usize::from(gaps.ends[gap]) % 8]) % NUMBERS];
            let within = |clump, &(first, count): &(u16, u16)| {
                if spot.turn.wrapping_sub(first) < count { first } else { clump }
            };
            parts.iter().fold(spot.clump, within)
        };
        let (faces, joins) = match gaps.count {
            ..=1 => (gaps.faces[0], u8::from(blocked != 0)),
            2 => {
                let ([one, other, ..], is_open) = (gaps.faces, clump(0) != clump(1));
                let own = if one & faces != 0 { one } else { other };
                (if is_open { one | other } else { own }, 1 + u8::from(is_open))
            }
            count => {
                let clumps = [clump(0), clump(1), clump(2), if count > 3 { clump(3) } else { 0 }];
                sort_out(&clumps[..count.into()], gaps.faces, faces)
            }
        };
        self.spot(square.index()).manned |= faces;
        Arrival { square, last, faces, cuts: gaps.count.saturating_sub(joins.max(1)), joins }
    }

    /// Lists where `side` can take the box on `from`, with the player in `reach`, which touches it.
    /// The first in the list is where the box is.
    #[inline(always)]
    pub fn list(&mut self, side: Side, from: Square, reach: &Bitboard<W>, list: &mut Vec<Arrival>) {
        let Spot { ring, blocked, part_count, .. } = *self.spot(from.index());
        let parts = self.parts[from];
        let parts = &parts[..usize::from(part_count).min(4)];
        let is_manned =
            |place: usize| u8::from(reach.has(Square::new(ring[place].into()))) << place;
        let faces = (is_manned(0) | is_manned(2) | is_manned(4) | is_manned(6)) & !blocked;
        self.toggle(from);
        list.clear();
        list.push(self.arrive(from, Push::new(from, Direction::Up), faces, parts));
        let mut head = 0;
        while let Some(&Arrival { square, faces, .. }) = list.get(head) {
            head += 1;
            let Spot { ring, blocked, ways, .. } = *self.spot(square.index());
            let (across, hindered) =
                if side == Forward { (4, blocked.rotate_left(4)) } else { (0, 0) };
            for place in ones((faces & ways[side] & !hindered).into()) {
                let to = Square::new(ring[(place ^ across) % 8].into());
                let there = self.spot(to.index());
                if (there.manned | there.blocked) >> place & 1 == 0 {
                    let last = Push::new(square, heading(side, place));
                    list.push(self.arrive(to, last, 1 << place, parts));
                }
            }
        }
        list.iter().for_each(|arrival| self.spot(arrival.square.index()).manned = 0);
        self.toggle(from);
    }
}

/// The direction in which a player at the face at `place` moves a box.
#[inline(always)]
fn heading(side: Side, place: usize) -> Direction {
    ring::direction(if side == Forward { place ^ 4 } else { place })
}

/// For gaps with these `faces`, each followed by an arc of one of `clumps`: the faces that a player
/// at one of `manned` can walk to, and how many clumps differ.
#[inline(always)]
fn sort_out(clumps: &[u16], faces: [u8; 4], manned: u8) -> (u8, u8) {
    let (mut reached, mut repeats) = (faces[0] | faces[1] | faces[2] | faces[3], 0_u8);
    for (one, clump) in clumps.iter().enumerate() {
        let mut between = 0;
        for other in one + 1..clumps.len() {
            between |= faces[other];
            if clumps[other] == *clump {
                reached &= if between & manned != 0 { between } else { !between };
                repeats |= 1 << other;
            }
        }
    }
    (reached, clumps.len() as u8 - repeats.count_ones() as u8)
}
