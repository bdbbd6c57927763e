//! Areas that no box can leave, and that therefore hold no more boxes than targets.
//!
//! ```text
//! #######
//! # $ . #     No box leaves this wall, and it has one goal.
//! #   $ #     So the lower box must not go up.
//! ```
//!
//! These are the sets of Hall's marriage theorem that are worth a counter: a position that
//! overfills one has no matching of boxes to targets. A push that enters an area costs a count of
//! the boxes in it, and any other push one lookup.

use super::{Extent, Rule};
use crate::search::{
    board::{Bitboard, Board, Direction, Push, Side, Successor},
    stats::Counter,
};

/// More sets on one push cost more than they find.
const MOST_PER_PUSH: usize = 4;

pub struct Capacity<const W: usize> {
    /// Areas, with the number of targets in each, and the side whose boxes cannot leave it.
    pub areas: Vec<(Bitboard<W>, usize, Side)>,
    /// By side and push, the areas that it enters, counted from 1 and ended by 0.
    entered: Vec<[u16; MOST_PER_PUSH]>,
}

impl<const W: usize> Capacity<W> {
    pub fn new(board: &Board<W>) -> Self {
        let mut areas = Vec::new();
        let mut entered = vec![[0; MOST_PER_PUSH]; 2 * Board::<W>::PUSHES];
        for side in Side::BOTH {
            let targets = board.targets(side);
            let beyond = board.live.into_iter().map(|at| board.closure(side, Bitboard::one(at)));
            let astray = targets
                .into_iter()
                .map(|at| board.live - board.closure(side.opposite(), Bitboard::one(at)));
            // The tightest first: those with the least room left at the origin.
            let room = |&(area, capacity): &(Bitboard<W>, usize)| {
                capacity.saturating_sub((area & board.origin[side]).len())
            };
            let mut found = Vec::new();
            for area in beyond.chain(astray) {
                let capacity = (area & targets).len();
                if capacity < targets.len().min(area.len()) && !found.contains(&(area, capacity)) {
                    let place = found.partition_point(|it| room(it) <= room(&(area, capacity)));
                    found.insert(place, (area, capacity));
                }
            }
            for (area, capacity) in found {
                areas.push((area, capacity, side));
                for direction in Direction::ALL {
                    let outside = board.allowed[side][direction] - area;
                    for from in outside & board.floor.shift(area, direction.opposite()) {
                        let list = &mut entered[side.index() * Board::<W>::PUSHES
                            + Push::new(from, direction).index()];
                        if let Some(free) = list.iter_mut().find(|area| **area == 0) {
                            *free = areas.len() as u16;
                        }
                    }
                }
            }
        }
        Self { areas, entered }
    }
}

impl<const W: usize> Rule<W> for Capacity<W> {
    #[inline(always)]
    fn rejects(&self, _: &Board<W>, child: Successor<W>, _: Extent) -> Option<Counter> {
        let Successor { side, boxes, push } = child;
        for number in self.entered[side.index() * Board::<W>::PUSHES + push.index()] {
            let Some(&(area, capacity, _)) = self.areas.get(usize::from(number).wrapping_sub(1))
            else {
                break;
            };
            if (boxes & area).len() > capacity {
                return Some(Counter::Capacity);
            }
        }
        None
    }
}
