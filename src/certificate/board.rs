//! The floor of a level, and the pushes that a solution may make on it.

use super::{
    Fault, Meter,
    Side::{self, Backward, Forward},
    set::Set,
};
use crate::{Direction, Level};

/// A push, or for the backward side the pull that undoes one.
#[derive(Clone, Copy)]
pub struct Step {
    /// The number of that push.
    pub push: usize,
    /// The squares of the box before and after, and those of the player.
    pub from: usize,
    pub to: usize,
    pub stand: usize,
    pub end: usize,
}

impl Step {
    /// The step of the other side that undoes it.
    pub fn reversed(self) -> Self {
        Self { push: self.push, from: self.to, to: self.from, stand: self.end, end: self.stand }
    }

    /// Whether no other box among `boxes` is in its way.
    pub fn is_open(self, boxes: &Set) -> bool {
        !boxes.has(self.to)
            && !boxes.has(self.stand)
            && (self.end == self.from || !boxes.has(self.end))
    }

    pub fn apply(self, boxes: &Set) -> Set {
        let mut after = boxes.without(self.from);
        after.insert(self.to);
        after
    }
}

pub struct Board {
    /// By square, its neighbours: up, down, left and right.
    pub next: Vec<[Option<usize>; 4]>,
    /// By square, its colour on a checkerboard: 0 or 1.
    pub colours: Vec<usize>,
    pub player: usize,
    /// By side, the boxes that it sets out from. They are the other side's targets.
    origins: [Set; 2],
    /// By side and square, the allowed steps of a box there.
    steps: [Vec<Vec<Step>>; 2],
}

impl Board {
    pub fn new(level: &Level, meter: &mut Meter) -> Result<Self, Fault> {
        let tiles = level.tiles();
        let cells: Vec<usize> = (0..tiles.len()).filter(|&it| tiles[it].is_inside()).collect();
        let (size, square) = (cells.len(), |cell| cells.binary_search(&cell).ok());
        let neighbours = |&cell| Direction::ALL.map(|it| square(level.neighbour(cell, it)));
        let boxes = Set::of(size, (0..size).filter(|&it| tiles[cells[it]].has_box()));
        let goals = Set::of(size, (0..size).filter(|&it| tiles[cells[it]].is_goal()));
        meter.tick(1000 * size)?;
        let mut board = Self {
            next: cells.iter().map(neighbours).collect(),
            colours: cells.iter().map(|it| (it / level.width() + it % level.width()) % 2).collect(),
            player: cells.partition_point(|&it| it < level.player_index()),
            origins: [boxes, goals],
            steps: [vec![Vec::new(); size], vec![Vec::new(); size]],
        };
        for push in 0..4 * size {
            let (from, direction) = (push / 4, push % 4);
            if let (Some(to), Some(stand)) =
                (board.next[from][direction], board.next[from][direction ^ 1])
            {
                let step = Step { push, from, to, stand, end: from };
                board.steps[Forward as usize][from].push(step);
                board.steps[Backward as usize][to].push(step.reversed());
            }
        }
        while board.narrow(meter)? {}
        Ok(board)
    }

    /// Keeps the steps that a lone box can make on its way from either end, among the boxes that never move.
    /// Returns whether any has gone.
    fn narrow(&mut self, meter: &mut Meter) -> Result<bool, Fault> {
        let (mut fixed, mut has_changed) = (self.frozen(Forward, self.origin(Forward)), false);
        fixed.add(&self.frozen(Backward, self.origin(Backward)));
        for side in Side::BOTH {
            let loose = self.origin(side).iter().filter(|&it| !fixed.has(it));
            let first = loose.flat_map(|it| self.steps(side, it)).filter(|it| it.is_open(&fixed));
            let mut made = Set::new(4 * self.size());
            self.carry(side, &fixed, first.collect(), meter, |step| Some(made.insert(step.push)))?;
            for steps in self.steps.iter_mut().flatten() {
                has_changed |= steps.iter().any(|it| !made.has(it.push));
                steps.retain(|it| made.has(it.push));
            }
        }
        Ok(has_changed)
    }

    pub fn size(&self) -> usize {
        self.next.len()
    }

    pub fn origin(&self, side: Side) -> &Set {
        &self.origins[side as usize]
    }

    pub fn targets(&self, side: Side) -> &Set {
        self.origin(side.opposite())
    }

    /// The squares on which the player may be at a side's own end of a solution.
    pub fn outsets(&self, side: Side) -> Set {
        let is_outset = |&it: &usize| {
            if side == Forward { it == self.player } else { !self.origin(side).has(it) }
        };
        Set::of(self.size(), (0..self.size()).filter(is_outset))
    }

    pub fn steps(&self, side: Side, from: usize) -> impl Iterator<Item = Step> {
        self.steps[side as usize][from].iter().copied()
    }

    pub fn allows(&self, push: usize) -> bool {
        self.steps(Forward, push / 4).any(|it| it.push == push)
    }

    /// The steps that a player who can walk to `reach` can make.
    pub fn legal(&self, side: Side, boxes: &Set, reach: &Set) -> Vec<Step> {
        let steps = boxes.iter().flat_map(|it| self.steps(side, it));
        steps.filter(|it| reach.has(it.stand) && it.is_open(boxes)).collect()
    }

    /// Those of `boxes` of which none can be the first to move, wherever the player is.
    pub fn frozen(&self, side: Side, boxes: &Set) -> Set {
        let (mut frozen, mut has_thawed) = (boxes.clone(), true);
        while std::mem::take(&mut has_thawed) {
            for square in boxes.iter() {
                if frozen.has(square) && self.steps(side, square).any(|it| it.is_open(&frozen)) {
                    frozen.remove(square);
                    has_thawed = true;
                }
            }
        }
        frozen
    }

    /// Walks from `start` among `boxes`, and shows `visit` each square with its distance, until that says stop.
    /// Returns the squares reached.
    pub fn walk(
        &self,
        boxes: &Set,
        start: usize,
        mut visit: impl FnMut(usize, i64) -> bool,
    ) -> Set {
        let (mut seen, mut queue, mut head) =
            (Set::of(self.size(), [start]), Vec::with_capacity(64), 0);
        queue.push((start, 0));
        while let Some(&(square, distance)) = queue.get(head).filter(|it| visit(it.0, it.1)) {
            head += 1;
            for next in self.next[square].into_iter().flatten() {
                if !boxes.has(next) && seen.insert(next) {
                    queue.push((next, distance + 1));
                }
            }
        }
        seen
    }

    pub fn reach(&self, boxes: &Set, start: usize) -> Set {
        self.walk(boxes, start, |_, _| true)
    }

    pub fn connects(&self, boxes: &Set, one: usize, other: usize) -> bool {
        one == other || self.walk(boxes, one, |square, _| square != other).has(other)
    }

    /// Moves one box among `others`, beginning with any of the `open` steps. `takes` says of each step that can be
    /// made whether to go on from it, or with `None` to stop. Returns whether it has stopped so.
    pub fn carry(
        &self,
        side: Side,
        others: &Set,
        mut open: Vec<Step>,
        meter: &mut Meter,
        mut takes: impl FnMut(Step) -> Option<bool>,
    ) -> Result<bool, Fault> {
        let mut boxes = others.clone();
        while let Some(step) = open.pop() {
            let Some(goes_on) = takes(step) else { return Ok(true) };
            if goes_on {
                meter.tick(0)?;
                boxes.insert(step.to);
                let can_follow =
                    |it: &Step| it.is_open(&boxes) && self.connects(&boxes, step.end, it.stand);
                open.extend(self.steps(side, step.to).filter(can_follow));
                boxes.remove(step.to);
            }
        }
        Ok(false)
    }
}
