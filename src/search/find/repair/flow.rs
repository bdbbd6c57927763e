//! The min-cost matching of one position's boxes to another's, as a flow over the floor.
//!
//! It needs no table of distances. When a few boxes have moved, as many units are routed again,
//! each by a search that ends at the nearest square that lacks one: the method of successive
//! shortest paths.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::search::{
    board::{Backward, Direction, Forward, Side},
    grid::{Grid, Push, Square, Squares},
    meter::Meter,
    outcome::Limit,
};

const FAR: i32 = i32::MAX / 2;

#[derive(Clone, Copy)]
struct Junction {
    /// By direction, the boxes that are pushed that way from here.
    units: [u16; 4],
    /// A bit for each direction in which a lone box can be pushed from here, and to here.
    ways: [u8; 2],
    /// In a search: the direction by which it has come here.
    entry: Direction,
    /// Boxes here that have no route yet. Less than none is a lack.
    excess: i32,
    /// No push lowers a box by more than one, and those of the flow lower it by just that.
    height: i32,
    /// In a search: the least waste on the way here.
    waste: i32,
}

pub struct Flow {
    junctions: Vec<Junction>,
    /// By side, the boxes that it matches.
    boxes: [Squares; 2],
    /// Squares that may have an excess.
    sources: Vec<Square>,
    pushes: i64,
    reached: Vec<Square>,
    open: BinaryHeap<Reverse<(i32, Square)>>,
}

impl Flow {
    pub fn new(grid: &Grid) -> Self {
        let (units, ways, entry) = ([0; 4], [0; 2], Direction::Up);
        let mut junctions =
            grid.table(Junction { units, ways, entry, excess: 0, height: 0, waste: FAR });
        for square in grid.live.iter() {
            for direction in Direction::ALL {
                for side in Side::BOTH {
                    let is_allowed = grid.allows(side, Push::new(square, direction));
                    junctions[square].ways[side] |= u8::from(is_allowed) << direction.index();
                }
            }
        }
        let (boxes, sources, reached) = ([grid.empty_set(), grid.empty_set()], vec![], vec![]);
        Self { junctions, boxes, sources, pushes: 0, reached, open: BinaryHeap::new() }
    }

    /// The pushes that take lone boxes from the forward side's `boxes` to the backward side's.
    /// `None` if they cannot each have their own.
    pub fn pushes(
        &mut self,
        grid: &Grid,
        boxes: [&Squares; 2],
        meter: &mut Meter,
    ) -> Result<Option<i64>, Limit> {
        for (side, sign) in [(Forward, 1), (Backward, -1)] {
            let (now, before) = (boxes[side], &self.boxes[side]);
            let come = now.without(before).map(|square| (square, sign));
            for (square, change) in come.chain(before.without(now).map(|square| (square, -sign))) {
                self.junctions[square].excess += change;
                self.sources.extend((change > 0).then_some(square));
            }
            self.boxes[side].clone_from(now);
        }
        while let Some(&source) = self.sources.last() {
            if self.junctions[source].excess <= 0 {
                self.sources.pop();
                continue;
            }
            let is_routed = self.route(grid, source);
            meter.spend(1 + self.reached.len() as u64 / 3)?;
            if !is_routed {
                return Ok(None);
            }
        }
        Ok(Some(self.pushes))
    }

    /// Sends one unit from `source` to the nearest lack, by Dijkstra's algorithm.
    fn route(&mut self, grid: &Grid, source: Square) -> bool {
        let Self { junctions, reached, open, .. } = self;
        reached.clear();
        open.clear();
        junctions[source].waste = 0;
        reached.push(source);
        // Squares that cost nothing more are taken in order, so that the search stays close.
        let (mut level, mut head, mut sink) = (vec![source], 0, None);
        while let Some(square) = level.get(head).copied().or_else(|| {
            let Reverse((_, square)) = std::iter::from_fn(|| open.pop())
                .find(|&Reverse((waste, square))| waste == junctions[square].waste)?;
            level.push(square);
            Some(square)
        }) {
            head += 1;
            let here = junctions[square];
            if here.excess < 0 {
                sink = Some(square);
                break;
            }
            for direction in Direction::ALL {
                let next = grid.next(square, direction);
                let there = &mut junctions[next];
                let more = match there.units[direction.opposite()] {
                    1.. => 0,
                    0 if here.ways[Forward] >> direction.index() & 1 == 0 => continue,
                    0 => 1 + there.height - here.height,
                };
                if here.waste + more < there.waste {
                    reached.extend((there.waste == FAR).then_some(next));
                    (there.waste, there.entry) = (here.waste + more, direction);
                    if more == 0 {
                        level.push(next)
                    } else {
                        open.push(Reverse((there.waste, next)))
                    }
                }
            }
        }
        let least = sink.map_or(0, |sink| junctions[sink].waste);
        for &square in &*reached {
            let junction = &mut junctions[square];
            junction.height += (least - std::mem::replace(&mut junction.waste, FAR)).max(0);
        }
        let Some(mut square) = sink else { return false };
        junctions[square].excess += 1;
        junctions[source].excess -= 1;
        while square != source {
            let direction = junctions[square].entry;
            let before = grid.next(square, direction.opposite());
            if junctions[square].units[direction.opposite()] > 0 {
                junctions[square].units[direction.opposite()] -= 1;
                self.pushes -= 1;
            } else {
                junctions[before].units[direction] += 1;
                self.pushes += 1;
            }
            square = before;
        }
        true
    }

    /// Fills in, for each square, the pushes of `side` to an empty target plus that target's price.
    /// A push changes the matching by at least the difference in this. Returns the work.
    pub fn heights(&mut self, grid: &Grid, side: Side, heights: &mut [i32]) -> u64 {
        let (back, sign) = (side.opposite(), if side == Forward { 1 } else { -1 });
        let targets = self.boxes[back].without(&self.boxes[side]);
        let mut targets: Vec<_> =
            targets.map(|it| (sign * self.junctions[it].height, it)).collect();
        targets.sort_unstable_by(|one, other| other.cmp(one));
        heights.fill(FAR);
        let (queue, mut head, mut highest) = (&mut self.reached, 0, 0);
        queue.clear();
        while let Some(height) =
            queue.get(head).map(|&it| heights[it]).or(targets.last().map(|it| it.0))
        {
            while let Some((_, target)) = targets.pop_if(|it| it.0 <= height) {
                if heights[target] == FAR {
                    heights[target] = height;
                    queue.push(target);
                }
            }
            for at in std::mem::replace(&mut head, queue.len())..head {
                let square = queue[at];
                for direction in Direction::ALL {
                    let next = grid.next(square, direction);
                    if self.junctions[square].ways[back] >> direction.index() & 1 != 0
                        && heights[next] == FAR
                    {
                        heights[next] = height + 1;
                        queue.push(next);
                    }
                }
            }
            highest = height + 1;
        }
        heights.iter_mut().for_each(|height| *height = highest.min(*height));
        (queue.len() / 8 + heights.len() / 256) as u64
    }
}
