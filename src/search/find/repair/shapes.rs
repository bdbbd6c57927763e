//! Deadlocks by shape: those that show in the window around a box that has just moved.
//!
//! A lattice repeats the same few traps all over the board, so a verdict is kept under what the
//! window shows, not under where it is. The window is searched as an easier level: a box vanishes
//! on its rim, and a player who gets to the rim can come back anywhere on it. What is dead there
//! is dead on the board. Verdicts are kept by hash, so they serve no proof.

use foldhash::HashMap;

use super::scatter;
use crate::search::{
    board::{Direction, Forward, by_direction, ones},
    grid::Window,
    outcome::Limit,
    proof::huge::Shape,
    store::{Buffer, Memory},
};

/// A search that has expanded so many positions takes the shape to be alive.
const MOST_POSITIONS: usize = 64;
const VERDICTS: usize = 1 << 16;

impl Shape {
    /// `seeds`, and all that they can walk to among `boxes`.
    #[inline(always)]
    fn reach(&self, seeds: u64, boxes: u64) -> u64 {
        let free = !(self.walls | boxes);
        let (reach, rim) = (Window::flood(seeds, free), Window::RIM & free);
        if reach & rim == 0 || rim & !reach == 0 { reach } else { Window::flood(reach | rim, free) }
    }
}

/// What is known of shapes, wherever they are.
pub struct Shapes {
    /// A hash of each shape, whose lowest bit says whether it is dead.
    verdicts: Buffer<u64>,
    seen: HashMap<u64, u64>,
    /// Box sets, each with some of the squares that the player has.
    open: Vec<(u64, u64)>,
}

impl Shapes {
    pub fn new(memory: &Memory) -> Result<Self, Limit> {
        Ok(Self {
            verdicts: Buffer::zeroed(memory, VERDICTS)?,
            seen: HashMap::default(),
            open: vec![],
        })
    }

    /// Whether `shape` is dead, once a box has gone to its centre in `direction`.
    pub fn is_dead(&mut self, shape: Shape, direction: Direction, work: &mut u64) -> bool {
        let face = if shape.side == Forward { direction.opposite() } else { direction };
        let player = Window::shift(Window::CENTRE, face);
        let (boxes, targets) = (shape.boxes & !Window::RIM, shape.targets & !Window::RIM);
        let reach = shape.reach(player, boxes);
        let shut = !(shape.walls | boxes | reach);
        if shut == 0 || boxes & !targets | targets & shut == 0 {
            return false;
        }
        let words = [shape.walls, shape.dead, targets, boxes, reach];
        let key = words.into_iter().fold(shape.side.index() as u64, |hash, it| scatter(hash ^ it));
        let slot = (key >> 32) as usize % VERDICTS;
        if self.verdicts[slot] | 1 != key | 1 {
            let is_dead = self.search(Shape { boxes, targets, ..shape }, reach, work);
            self.verdicts[slot] = key & !1 | u64::from(is_dead);
        }
        self.verdicts[slot] & 1 != 0
    }

    /// The shape is alive if its boxes can all be on targets or gone, and the player or a box can
    /// get to each of its targets. It is taken to be once the player is shut out of nothing.
    fn search(&mut self, shape: Shape, reach: u64, work: &mut u64) -> bool {
        self.seen.clear();
        self.open.clear();
        self.open.push((shape.boxes, reach));
        let (mut left, mut can_settle, mut unvisited) = (MOST_POSITIONS, false, shape.targets);
        while let Some((boxes, player)) = self.open.pop() {
            let seen = self.seen.entry(boxes).or_insert(0);
            if *seen & player != 0 {
                continue;
            }
            let reach = shape.reach(player, boxes);
            *seen |= reach;
            (*work, left) = (*work + 1, left - 1);
            can_settle |= boxes & !shape.targets == 0;
            unvisited &= !(boxes | reach);
            if left == 0 || can_settle && unvisited == 0 || shape.walls | boxes | reach == u64::MAX
            {
                return false;
            }
            let movable = shape.movable(boxes, !reach);
            let leaving =
                by_direction(|it| movable[it] & Window::shift(Window::RIM, it.opposite()));
            let leaving = leaving.into_iter().fold(0, |all, boxes| all | boxes);
            if leaving != 0 {
                // Without those boxes the position is no harder, so it stands for all children.
                self.open.push((boxes & !leaving, reach));
                continue;
            }
            for direction in Direction::ALL {
                for from in ones(movable[direction]).map(|bit| 1 << bit) {
                    let to = Window::shift(from, direction);
                    let player =
                        if shape.side == Forward { from } else { Window::shift(to, direction) };
                    if !shape.freezes(boxes ^ from ^ to, to) {
                        self.open.push((boxes ^ from ^ to, player));
                    }
                }
            }
        }
        true
    }
}
