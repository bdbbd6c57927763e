//! A level in the making, and the random changes that it goes through.

use fastrand::Rng;

use super::room::Model;
use crate::Level;

/// A cell is `row * width + column`. Directions are numbered as in `Direction::ALL`.
#[derive(Clone)]
pub(super) struct Draft {
    width: usize,
    is_floor: Vec<bool>,
    pub goals: Vec<usize>,
    pub boxes: Vec<usize>,
    pub player: usize,
}

/// An index below `count`, the same whatever the width of `usize`.
pub(super) fn pick(rng: &mut Rng, count: usize) -> usize {
    rng.u32(0..count as u32) as usize
}

impl Draft {
    pub fn solid(width: usize, height: usize) -> Self {
        let is_floor = vec![false; width * height];
        Self { width, is_floor, goals: Vec::new(), boxes: Vec::new(), player: 0 }
    }

    pub fn step(&self, at: usize, direction: usize) -> usize {
        at.wrapping_add([self.width.wrapping_neg(), self.width, usize::MAX, 1][direction])
    }

    pub fn is_floor(&self, at: usize) -> bool {
        self.is_floor.get(at) == Some(&true)
    }

    pub fn set_floor(&mut self, at: usize, is_floor: bool) {
        self.is_floor[at] = is_floor;
    }

    pub fn floor(&self) -> Vec<usize> {
        (0..self.is_floor.len()).filter(|&at| self.is_floor[at]).collect()
    }

    fn exits(&self, at: usize) -> usize {
        (0..4).filter(|&direction| self.is_floor(self.step(at, direction))).count()
    }

    pub fn dead_end(&self) -> Option<usize> {
        (0..self.is_floor.len()).find(|&at| self.is_floor[at] && self.exits(at) < 2)
    }

    fn is_free(&self, at: usize) -> bool {
        self.is_floor(at) && !self.boxes.contains(&at)
    }

    pub fn boxes_on_goals(&self) -> impl Iterator<Item = usize> {
        self.boxes.iter().copied().filter(|it| self.goals.contains(it))
    }

    /// The level, unless some floor is walled off.
    pub fn level(&self) -> Option<Level> {
        let mut symbols = Vec::from_iter(self.is_floor.iter().map(|&it| b"# "[usize::from(it)]));
        self.goals.iter().for_each(|&at| symbols[at] = b'.');
        let mut put =
            |at: usize, kinds: &[u8; 2]| symbols[at] = kinds[usize::from(symbols[at] == b'.')];
        self.boxes.iter().for_each(|&at| put(at, b"$*"));
        put(self.player, b"@+");
        let level = Level::from_rows(&Vec::from_iter(symbols.chunks(self.width))).ok();
        level.filter(|level| level.tiles().iter().all(|it| it.is_wall() || it.is_inside()))
    }

    /// Where the player can walk to. From a solved position, that is anywhere.
    fn region(&self) -> Vec<usize> {
        let mut is_open = self.is_floor.clone();
        self.boxes.iter().for_each(|&at| is_open[at] = false);
        if self.boxes_on_goals().count() == self.boxes.len() {
            return (0..is_open.len()).filter(|&at| is_open[at]).collect();
        }
        let (mut region, mut next) = (vec![self.player], 0);
        is_open[self.player] = false;
        while let Some(&at) = region.get(next) {
            let around = (0..4).map(|direction| self.step(at, direction));
            region.extend(around.filter(|&it| std::mem::take(&mut is_open[it])));
            next += 1;
        }
        region
    }

    /// Plays backwards, which keeps the level solvable: up to so many `times`, pulls a box along a line.
    /// Returns whether it could pull at all.
    pub fn pull(&mut self, rng: &mut Rng, times: usize) -> bool {
        let mut last = None;
        for _ in 0..times {
            let (region, mut pulls) = (self.region(), Vec::new());
            for (number, direction) in
                (0..self.boxes.len()).flat_map(|it| (0..4).map(move |way| (it, way)))
            {
                let beside = self.step(self.boxes[number], direction);
                if region.contains(&beside) && self.is_free(self.step(beside, direction)) {
                    // A box that is still on a goal is the more likely.
                    let weight = if self.goals.contains(&self.boxes[number]) { 4 } else { 1 };
                    pulls.extend(std::iter::repeat_n((number, direction), weight));
                }
            }
            pulls.retain(|&(number, direction)| last != Some((number, direction ^ 1)));
            if pulls.is_empty() {
                break;
            }
            let (number, direction) = *last.insert(pulls[pick(rng, pulls.len())]);
            loop {
                self.boxes[number] = self.step(self.boxes[number], direction);
                self.player = self.step(self.boxes[number], direction);
                if !self.is_free(self.step(self.player, direction)) || pick(rng, 2) == 0 {
                    break;
                }
            }
        }
        last.is_some()
    }

    /// Makes one small change, after which the level may have no solution. Returns whether there is one.
    pub fn change(&mut self, rng: &mut Rng, model: &Model) -> bool {
        let floor = self.floor();
        let (at, number) = (floor[pick(rng, floor.len())], pick(rng, self.boxes.len()));
        // The first boxes to change are those that are still on goals.
        let idle = self.boxes.iter().position(|it| self.goals.contains(it)).filter(|_| rng.bool());
        let is_empty = !self.boxes.contains(&at) && at != self.player;
        match pick(rng, 10) {
            _ if let Some(idle) = idle
                && is_empty
                && !self.goals.contains(&at) =>
            {
                // It takes its goal to a place from which it may be pulled.
                self.goals.iter_mut().filter(|it| **it == self.boxes[idle]).for_each(|it| *it = at);
                self.boxes[idle] = at;
                self.pull(rng, 2);
            }
            0..3 => {
                let times = 1 + pick(rng, model.boxes);
                return self.pull(rng, times);
            }
            3 | 4 if is_empty && !self.is_corner(at) => self.boxes[number] = at,
            5 | 6 if !self.goals.contains(&at) => self.goals[number] = at,
            7 if is_empty => self.player = at,
            8 if is_empty
                && !self.goals.contains(&at)
                && floor.len() + model.leeway() > model.floor =>
            {
                self.is_floor[at] = false;
            }
            9 if floor.len() < model.floor + model.leeway() => {
                let wall = self.step(at, pick(rng, 4));
                let (row, column) = (wall / self.width, wall % self.width);
                let is_within =
                    (1..model.height - 1).contains(&row) && (1..self.width - 1).contains(&column);
                return is_within
                    && self.exits(wall) > 1
                    && !std::mem::replace(&mut self.is_floor[wall], true);
            }
            _ => return false,
        }
        true
    }

    fn is_corner(&self, at: usize) -> bool {
        let is_blocked =
            |ways: [usize; 2]| ways.iter().any(|&it| !self.is_floor(self.step(at, it)));
        is_blocked([0, 1]) && is_blocked([2, 3])
    }
}
