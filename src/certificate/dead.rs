//! Positions that no solution passes through, even with some of its boxes taken away.

use foldhash::HashMap;

use super::{
    Certificate, Fault, Meter,
    Side::{self, Forward},
    board::{Board, Step},
    costs::Cost,
    queue::Queue,
    set::Set,
};

/// The most boxes of a pattern, which keeps the recursion shallow.
const MOST_BOXES: usize = 1024;

/// Groups of boxes, as a tree in which those that begin alike share a branch.
#[derive(Clone, Default)]
struct Patterns {
    is_complete: bool,
    branches: Vec<(usize, Patterns)>,
}

impl Patterns {
    fn add(&mut self, mut boxes: impl Iterator<Item = usize>) {
        let Some(square) = boxes.next() else {
            self.is_complete = true;
            return;
        };
        let at = self.branches.iter().position(|it| it.0 == square).unwrap_or(self.branches.len());
        if at == self.branches.len() {
            self.branches.push((square, Self::default()));
        }
        self.branches[at].1.add(boxes);
    }

    fn any_within(&self, boxes: &Set) -> bool {
        self.is_complete
            || self.branches.iter().any(|(it, rest)| boxes.has(*it) && rest.any_within(boxes))
    }
}

pub struct Deadlocks<'a> {
    pub board: &'a Board,
    /// Whether the start or the end is dead, so that there is no solution.
    pub is_hopeless: bool,
    areas: Vec<Set>,
    /// By side and push: the areas that it enters, and the other boxes of the patterns that it can complete.
    rules: [Vec<(Vec<usize>, Patterns)>; 2],
}

impl<'a> Deadlocks<'a> {
    /// What the areas and the groups of `certificate` show.
    pub fn new(
        board: &'a Board,
        certificate: &Certificate,
        meter: &mut Meter,
    ) -> Result<Self, Fault> {
        let is_stuck =
            |side| !board.frozen(side, board.origin(side)).is_within(board.targets(side));
        let rules = Side::BOTH.map(|_| vec![Default::default(); 4 * board.size()]);
        let mut this = Self {
            board,
            is_hopeless: Side::BOTH.into_iter().any(is_stuck),
            areas: Vec::new(),
            rules,
        };
        for area in &certificate.areas {
            this.add_area(area.side, Set::listed(board.size(), &area.squares)?, meter)?;
        }
        for count in 1..=certificate.groups.min(board.origin(Forward).iter().count()) {
            if !this.is_hopeless {
                this.add_groups(count, meter)?;
            }
        }
        Ok(this)
    }

    /// Whether `step` has led to a dead position, which has these `boxes`.
    pub fn rejects(&self, side: Side, step: Step, boxes: &Set) -> bool {
        let (board, (areas, patterns)) = (self.board, &self.rules[side as usize][step.push]);
        let is_overfull = |area: &Set| area.common(boxes) > area.common(board.targets(side));
        let may_freeze = || !board.steps(side, step.to).any(|it| it.is_open(boxes));
        patterns.any_within(boxes)
            || areas.iter().any(|&it| is_overfull(&self.areas[it]))
            || may_freeze() && !board.frozen(side, boxes).is_within(board.targets(side))
    }

    fn add_area(&mut self, side: Side, mut area: Set, meter: &mut Meter) -> Result<(), Fault> {
        let (board, mut open) = (self.board, Vec::from_iter(area.iter()));
        while let Some(square) = open.pop() {
            open.extend(board.steps(side, square).map(|it| it.to).filter(|&it| area.insert(it)));
        }
        for undo in area.iter().flat_map(|it| board.steps(side.opposite(), it)) {
            if !area.has(undo.to) {
                self.rules[side as usize][undo.push].0.push(self.areas.len());
                meter.tick(16)?;
            }
        }
        self.is_hopeless |= area.common(board.origin(side)) > area.common(board.targets(side));
        meter.tick(area.bytes()).map(|()| self.areas.push(area))
    }

    /// Takes note that `boxes` are dead with the player on any of `squares`, where `side` may run into them.
    pub fn add_pattern(
        &mut self,
        side: Side,
        boxes: &Set,
        squares: &Set,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let (board, count) = (self.board, boxes.iter().count());
        if count > MOST_BOXES {
            return Err(Fault::Damaged(format!("a group has over {MOST_BOXES} boxes")));
        }
        self.is_hopeless |=
            boxes.is_within(board.origin(side)) && board.outsets(side).is_within(squares);
        for undo in board.legal(side.opposite(), boxes, squares) {
            let patterns = &mut self.rules[side as usize][undo.push].1;
            if !patterns.any_within(boxes) {
                patterns.add(boxes.iter().filter(|&it| it != undo.from));
                meter.tick(100 * count)?;
            }
        }
        meter.tick(0)
    }

    /// Any `count` boxes of a solution are reached from both ends, so what only one side reaches is dead.
    fn add_groups(&mut self, count: usize, meter: &mut Meter) -> Result<(), Fault> {
        let (mut reached, before) = (Reached::default(), meter.held);
        for side in Side::BOTH {
            self.flood(side, count, &mut reached, meter)?;
        }
        let table = meter.held - before;
        for (boxes, squares) in &reached {
            for side in Side::BOTH {
                let (own, other) = (&squares[side as usize], &squares[side.opposite() as usize]);
                if !own.is_within(other) {
                    let dead = Set::of(self.board.size(), own.iter().filter(|&it| !other.has(it)));
                    self.add_pattern(side, boxes, &dead, meter)?;
                }
            }
        }
        meter.held -= table;
        Ok(())
    }

    /// Adds to `reached` all that `side` can do with any `count` of its boxes.
    fn flood(
        &self,
        side: Side,
        count: usize,
        reached: &mut Reached,
        meter: &mut Meter,
    ) -> Result<(), Fault> {
        let (board, none) = (self.board, Set::new(self.board.size()));
        let (outsets, mut queue) = (board.outsets(side), Queue::default());
        let origin = Vec::from_iter(board.origin(side).iter());
        // The places in the origin of the boxes of a group, ascending.
        let mut group = Vec::from_iter(0..count);
        loop {
            let boxes = Set::of(board.size(), group.iter().map(|&it| origin[it]));
            outsets.iter().try_for_each(|it| queue.push(Cost::ZERO, boxes.clone(), it, meter))?;
            while let Some((_, boxes, player)) = queue.pop(meter) {
                if reached.get(&boxes).is_some_and(|it| it[side as usize].has(player)) {
                    continue;
                }
                let reach = board.reach(&boxes, player);
                for step in board.legal(side, &boxes, &reach) {
                    let child = step.apply(&boxes);
                    if !self.rejects(side, step, &child) {
                        queue.push(Cost::ZERO, child, step.end, meter)?;
                    }
                }
                meter.tick(2 * boxes.bytes())?;
                reached.entry(boxes).or_insert_with(|| [none.clone(), none.clone()])[side as usize]
                    .add(&reach);
            }
            let Some(last) = (0..count).rfind(|&it| group[it] + count - it < origin.len()) else {
                return Ok(());
            };
            let first = group[last] + 1;
            group.splice(last.., first..first + count - last);
        }
    }
}

/// For each set of boxes, by side, the squares that the player has had.
type Reached = HashMap<Set, [Set; 2]>;
