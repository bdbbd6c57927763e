//! What no solution can use: dead squares, and boxes that never move.

use super::{Grid, Push, Square, Squares};
use crate::search::board::{Backward, Direction, Forward, Side};

impl Grid {
    /// Keeps only those squares live that a lone box can pass between a start and a goal.
    pub fn remove_dead_squares(&mut self) {
        for side in Side::BOTH {
            let mut reached = self.origin[side].boxes.clone();
            let mut open: Vec<_> = reached.iter().collect();
            while let Some(square) = open.pop() {
                for push in Direction::ALL.map(|direction| Push::new(square, direction)) {
                    if self.allows(side, push) && reached.insert(self.target(push)) {
                        open.push(self.target(push));
                    }
                }
            }
            self.live = reached;
        }
    }

    /// Turns the boxes that start on goals and are frozen there, seen from either end, into walls.
    /// Returns whether there were any.
    pub fn wall_frozen_boxes(&mut self) -> bool {
        let frozen = Side::BOTH.map(|side| self.frozen(side));
        let is_settled = |&it: &Square| self.origin.iter().all(|origin| origin.boxes.has(it));
        let walls: Vec<_> =
            frozen[Forward].iter().chain(frozen[Backward].iter()).filter(is_settled).collect();
        let [start, end] = &mut self.origin;
        for set in [&mut self.floor, &mut self.live, &mut start.boxes, &mut end.boxes] {
            walls.iter().for_each(|&wall| set.remove(wall));
        }
        walls.iter().for_each(|&wall| _ = self.fixed.insert(wall));
        !walls.is_empty()
    }

    /// The boxes of a side's origin of which none can be the first to move.
    fn frozen(&self, side: Side) -> Squares {
        let mut frozen = self.origin[side].boxes.clone();
        let mut open: Vec<_> = frozen.iter().collect();
        while let Some(square) = open.pop() {
            let can_be_made = |push| {
                let needed = [self.target(push), self.before(side, push), self.after(side, push)];
                self.allows(side, push) && needed.iter().all(|&it| it == square || !frozen.has(it))
            };
            if frozen.has(square)
                && Direction::ALL.iter().any(|&it| can_be_made(Push::new(square, it)))
            {
                frozen.remove(square);
                for direction in Direction::ALL {
                    let next = self.next(square, direction);
                    open.extend([next, self.next(next, direction)]);
                }
            }
        }
        frozen
    }
}
