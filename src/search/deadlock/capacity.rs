//! Areas that no box can leave, and that therefore hold no more boxes than targets.
//!
//! These are the sets of Hall's marriage theorem that are worth a counter: a position that
//! overfills one has no matching of boxes to targets.

use crate::search::{
    bits::Bits,
    board::{BACKWARD, Board, FORWARD, Shove},
};

/// More sets on one shove cost more than they find.
const MOST_PER_SHOVE: usize = 4;

pub(super) struct Capacities<const W: usize> {
    /// Areas, with the number of targets in each.
    areas: Vec<(Bits<W>, usize)>,
    /// By way and shove, the areas that it enters, counted from 1 and ended by 0.
    entered: Vec<[u16; MOST_PER_SHOVE]>,
}

impl<const W: usize> Capacities<W> {
    pub fn new(board: &Board<W>) -> Self {
        let mut areas = Vec::new();
        let mut entered = vec![[0; MOST_PER_SHOVE]; 2 * Board::<W>::SHOVES];
        for way in [FORWARD, BACKWARD] {
            let targets = board.targets(way);
            let beyond = board.live.into_iter().map(|at| board.closure(way, Bits::one(at)));
            let astray =
                targets.into_iter().map(|at| board.live - board.closure(way ^ 1, Bits::one(at)));
            let mut found: Vec<(Bits<W>, usize)> = Vec::new();
            for area in beyond.chain(astray) {
                let capacity = (area & targets).len();
                if capacity < targets.len().min(area.len()) && !found.contains(&(area, capacity)) {
                    found.push((area, capacity));
                }
            }
            // The tightest first: those with the least room left at the origin.
            found.sort_by_key(|&(area, capacity)| {
                capacity.saturating_sub((area & board.origin[way]).len())
            });
            for (area, capacity) in found {
                areas.push((area, capacity));
                for direction in 0..4 {
                    let outside = board.allowed[way][direction] - area;
                    for from in outside & board.floor.shift(area, direction ^ 1) {
                        let list = &mut entered
                            [way * Board::<W>::SHOVES + Shove::new(from, direction).index()];
                        if let Some(free) = list.iter_mut().find(|area| **area == 0) {
                            *free = areas.len() as u16;
                        }
                    }
                }
            }
        }
        Self { areas, entered }
    }

    /// Whether `shove` has brought one box too many into an area.
    #[inline]
    pub fn overflow(&self, way: usize, shove: Shove, boxes: Bits<W>) -> bool {
        for number in self.entered[way * Board::<W>::SHOVES + shove.index()] {
            let Some(&(area, capacity)) = self.areas.get(usize::from(number).wrapping_sub(1))
            else {
                break;
            };
            if (boxes & area).len() > capacity {
                return true;
            }
        }
        false
    }
}
