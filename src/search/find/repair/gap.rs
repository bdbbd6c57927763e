//! How far the two sides are from meeting.

use super::{
    burdens::Burdens,
    flow::Flow,
    stranding::Stranding,
    strategies::{BOX, Weights},
};
use crate::search::{
    board::{Backward, Forward, Side},
    grid::{Grid, Position, Square, Squares},
    meter::Meter,
    outcome::Limit,
};

/// The gap between two positions whose boxes cannot be matched.
pub const HOPELESS: i64 = 1 << 40;
/// The gap between two positions that differ only in the player's region, corrals aside.
pub const APART: i64 = 1;

#[derive(Clone, Copy)]
pub struct Gap {
    /// The weighed sum of all that is left to do. It is 0 just if the sides have met.
    pub size: i64,
    /// By side, how many boxes are [stranded](Stranding::stranded), if that is weighed.
    pub stranded: [usize; 2],
}

impl Gap {
    pub const WIDEST: Self = Self { size: HOPELESS, stranded: [usize::MAX; 2] };
}

/// Measures gaps. Its parts keep what they have found out about the last pair of positions.
pub struct Gauge {
    pub flow: Flow,
    pub stranding: Stranding,
    pub burdens: Burdens,
    reach: Squares,
    seen: Squares,
}

impl Gauge {
    pub fn new(grid: &Grid) -> Self {
        let (reach, seen) = (grid.empty_set(), grid.empty_set());
        Self {
            flow: Flow::new(grid),
            stranding: Stranding::new(grid),
            burdens: Burdens::new(grid),
            reach,
            seen,
        }
    }

    /// The gap between the `positions` of the two sides, after a move of `side`. If it is no better
    /// than `before`, it may be only a guess. To strand more boxes of either side is never better.
    pub fn measure(
        &mut self,
        grid: &Grid,
        weights: &Weights,
        (side, positions): (Side, [&Position; 2]),
        before: Gap,
        meter: &mut Meter,
    ) -> Result<Gap, Limit> {
        let boxes = positions.map(|position| &position.boxes);
        let size =
            boxes[Forward].differences(boxes[Backward]).map(|it| self.burdens.weight(it)).sum();
        let (mut gap, mut work) = (Gap { size, stranded: [0; 2] }, 2 + grid.blocks() as u64 / 4);
        for side in Side::BOTH {
            let pair @ [own, other] = [positions[side], positions[side.opposite()]];
            work += grid.find_reach(&mut self.reach, own) / 2;
            if gap.size == 0 && other.player.is_some_and(|player| !self.reach.has(player)) {
                gap.size = APART;
            }
            gap.size +=
                weights.corrals * corrals(grid, pair, &self.reach, &mut self.seen, &mut work);
        }
        for side in [side.opposite(), side].into_iter().filter(|_| weights.stranded > 0) {
            if gap.size < before.size || weights.parks {
                let targets = boxes[side.opposite()];
                gap.stranded[side] =
                    self.stranding.stranded(grid, side, positions[side], targets, &mut work);
                gap.size += weights.stranded * gap.stranded[side] as i64;
            }
            if gap.stranded[side] > before.stranded[side] {
                gap.size = gap.size.max(before.size + BOX);
            }
        }
        meter.spend(work)?;
        if gap.size < before.size {
            let pushes = self.flow.pushes(grid, boxes, meter)?;
            gap.size = pushes.map_or(HOPELESS, |pushes| gap.size + weights.distance * pushes);
        }
        Ok(gap)
    }
}

/// Counts the regions outside `reach` in which the player of `own` has business: an empty target,
/// a box to move, or the other side's player. `seen` is for its own use.
#[inline]
pub fn corrals(
    grid: &Grid,
    [own, other]: [&Position; 2],
    reach: &Squares,
    seen: &mut Squares,
    work: &mut u64,
) -> i64 {
    let (boxes, targets, mut count) = (&own.boxes, &other.boxes, 0);
    let free = |block: usize| grid.floor[block] & !boxes[block];
    seen.clone_from(reach);
    for block in grid.inner_blocks() {
        if free(block) & !seen[block] == 0 {
            continue;
        }
        let player = other.player.filter(|it| it.block() == block).map_or(0, Square::bit);
        let beside = grid.around(block, |at| boxes[at] & !targets[at]);
        let business = (targets[block] | beside | player) & free(block) & !seen[block];
        // A lattice is full of regions of one square, which need no flood.
        let lone = business & !grid.around(block, free);
        count += i64::from(lone.count_ones());
        while let Some(square) = Square::all(block, business & !lone & !seen[block]).next() {
            *work += grid.flood(seen, square, boxes) / 2;
            count += 1;
        }
    }
    count
}
