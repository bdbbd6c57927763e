//! How far a lone box is from each goal, given the face of it that the player is at.
//!
//! ```text
//! #########
//! #   #   #     The box is two pushes from the goal, but the player
//! # @ $ . #     is behind it only here. From the right-hand room it
//! #   #   #     would have to go left first, and take six in all.
//! #########
//! ```
//!
//! Such detours are the backout conflicts of Andreas Junghanns and Jonathan Schaeffer. Counting
//! from the player's face includes them exactly. The table takes one breadth-first search for each
//! goal, and eight bytes for each goal and square. The backward side has the same table for the starts.

use super::hungarian::FAR;
use crate::search::{
    board::{Bitboard, Board, Direction, Forward, MOST_SQUARES, Push, Side, Square},
    meter::Clock,
    outcome::Limit,
    store::{Buffer, Memory},
};

// A lone box needs at most one push for each square and face. Prices add up to half of `FAR`.
const _: () = assert!(4 * MOST_SQUARES < FAR as usize / 2);

/// A box's square, and the direction from it to the player.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BoxFace(Push);

impl BoxFace {
    #[inline]
    pub fn new(square: Square, face: Direction) -> Self {
        Self(Push::new(square, face))
    }

    #[inline]
    pub fn from_index(index: usize) -> Self {
        Self(Push::from_index(index))
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.index()
    }

    #[inline]
    pub fn square(self) -> Square {
        self.0.from()
    }

    #[inline]
    pub fn face(self) -> Direction {
        self.0.direction()
    }
}

pub struct Distances<const W: usize> {
    goals: usize,
    /// By box face, the floor that the player has at that face of a lone box.
    zones: Buffer<Bitboard<W>>,
    /// By box face and goal, the pushes from one to the other.
    pushes: Buffer<u16>,
}

impl<const W: usize> Distances<W> {
    /// The distances to the targets of `side`, if each push `costs` so much.
    pub fn new(
        board: &Board<W>,
        side: Side,
        costs: &dyn Fn(Push) -> u32,
        memory: &Memory,
        clock: &Clock,
    ) -> Result<Self, Limit> {
        let (floor, box_faces) = (&board.floor, 4 * board.layout.area());
        let mut zones: Buffer<Bitboard<W>> = Buffer::zeroed(memory, box_faces)?;
        for square in board.live {
            let (lone, faces) = (Bitboard::one(square), &mut zones[4 * square.index()..][..4]);
            for (at, face) in Direction::ALL.into_iter().enumerate() {
                let beside = floor.step(lone, face);
                let known = faces[..at].iter().copied().find(|zone| zone.meets(beside));
                faces[at] = known.unwrap_or_else(|| floor.flood(beside, floor.squares - lone));
            }
        }

        let goals = board.box_count();
        let mut pushes = Buffer::zeroed(memory, box_faces * goals)?;
        pushes.fill(FAR);
        let mut queue = Vec::new();
        for (column, goal) in board.targets(side).into_iter().enumerate() {
            clock.check()?;
            let entry = |box_face: BoxFace| box_face.index() * goals + column;
            queue.clear();
            queue.extend(Direction::ALL.map(|face| BoxFace::new(goal, face)));
            // At the start, the player is at a known face.
            queue.retain(|it| side == Forward || zones[it.index()].has(board.player));
            queue.iter().for_each(|&box_face| pushes[entry(box_face)] = 0);
            let mut head = 0;
            while let Some(&box_face) = queue.get(head) {
                head += 1;
                let direction =
                    if side == Forward { box_face.face() } else { box_face.face().opposite() };
                if !board.allowed[side.opposite()][direction].has(box_face.square()) {
                    continue;
                }
                let from = floor.ahead(box_face.square(), direction, 1);
                let zone = zones[BoxFace::new(from, box_face.face()).index()];
                let step = Push::new(box_face.square(), direction);
                let cost = costs(if side == Forward { floor.reverse(step) } else { step });
                let distance = pushes[entry(box_face)].saturating_add(cost as u16);
                for face in Direction::ALL {
                    let earlier = BoxFace::new(from, face);
                    if zones[earlier.index()] == zone && pushes[entry(earlier)] > distance {
                        pushes[entry(earlier)] = distance;
                        queue.push(earlier);
                    }
                }
            }
        }
        Ok(Self { goals, zones, pushes })
    }

    /// The box face of a box on `square`. Faces that connect give the same one.
    #[inline]
    pub fn box_face(&self, square: Square, player: Square) -> BoxFace {
        let faces = &self.zones[4 * square.index()..][..4];
        let face = faces.iter().position(|zone| zone.has(player)).unwrap_or(0);
        BoxFace::new(square, Direction::from_index(face))
    }

    /// The pushes to each goal.
    #[inline]
    pub fn row(&self, box_face: BoxFace) -> &[u16] {
        &self.pushes[box_face.index() * self.goals..][..self.goals]
    }

    /// The least that the pushes to a goal and its price add up to.
    #[inline]
    pub fn height(&self, box_face: BoxFace, prices: &[i32]) -> i32 {
        let total = |(&pushes, &price): (&u16, &i32)| i32::from(pushes) + price;
        self.row(box_face).iter().zip(prices).map(total).min().unwrap_or(0)
    }

    /// What `push` adds to the bound that `prices` give, itself included.
    #[inline]
    pub fn waste(&self, board: &Board<W>, push: Push, prices: &[i32]) -> u32 {
        let height =
            |square| self.height(BoxFace::new(square, push.direction().opposite()), prices);
        (1 + height(board.floor.target(push)) - height(push.from())).max(0) as u32
    }
}
