//! A best-first search from one side's position for any that narrows the gap to the other side's.
//!
//! It goes push by push, and only near what it has changed already. A position is kept as its
//! difference from the first, so it takes as little room on a huge board as on a small one.

use bytemuck::{Pod, Zeroable};

use super::{
    burdens::Burdens,
    gap::{APART, Gap, corrals},
    novelty::Novelty,
    queue::{Child, Queue},
    scatter,
    shared::Shared,
    strategies::Weights,
};
use crate::search::{
    board::{Direction, Forward, Side},
    grid::{Grid, Position, Push, Square, Squares, Window},
    meter::Meter,
    outcome::Limit,
    proof::huge::Shape,
    stats::Counter,
    store::{Buffer, Memory, Table},
};

/// A box that is not where it was when the excursion set out.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Shift {
    from: Square,
    to: Square,
}

/// A position that has been expanded. The first is the root.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// A hash of the position's shifts.
    hash: u64,
    parent: u32,
    push: Push,
    scene: u32,
    /// Where its shifts end. They begin where those of the node before end.
    end: u32,
    depth: u32,
    /// What a measurement has added to the estimate of its gap.
    surprise: i32,
}

pub enum Outcome {
    Nothing,
    Exhausted,
    /// These pushes lead to that gap.
    Gain(Vec<Push>, Gap),
}

pub struct Excursion {
    side: Side,
    /// The position in view, and how it differs from the root.
    position: Position,
    shifts: Vec<Shift>,
    reach: Squares,
    /// The node whose reach is in view, or else 0.
    flooded: u32,
    /// The player's reach at the root, and the count of corrals there.
    first_reach: Squares,
    first_corrals: i64,
    scratch: Squares,
    nodes: Buffer<Node>,
    all_shifts: Buffer<Shift>,
    open: Queue,
    /// Hashes of boxes with a square of the player's.
    seen: Table<u64, ()>,
    novelty: Novelty,
    /// By square, the [height](super::flow::Flow::heights) of a box there.
    heights: Vec<i32>,
}

impl Excursion {
    pub fn new(grid: &Grid, side: Side, memory: &Memory) -> Result<Self, Limit> {
        Ok(Self {
            side,
            position: grid.origin[side].clone(),
            shifts: Vec::new(),
            reach: grid.empty_set(),
            flooded: 0,
            first_reach: grid.empty_set(),
            first_corrals: 0,
            scratch: grid.empty_set(),
            nodes: Buffer::new(memory),
            all_shifts: Buffer::new(memory),
            open: Queue::new(memory),
            seen: Table::new(memory)?,
            novelty: Novelty::new(grid, memory)?,
            heights: grid.table(0),
        })
    }

    /// Starts again, from the `positions` that the flow has last matched.
    pub fn set_out(
        &mut self,
        shared: &mut Shared,
        positions: &[Position; 2],
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (grid, side, other) = (&shared.grid, self.side, &positions[self.side.opposite()]);
        self.nodes.iter().skip(1).for_each(|it| self.novelty.forget(grid, it.push, it.scene));
        self.nodes.set_len(0);
        self.all_shifts.set_len(0);
        self.open.clear();
        self.seen = Table::new(self.nodes.memory())?;
        self.shifts.clear();
        self.position.clone_from(&positions[side]);
        let mut work = 10 + grid.find_reach(&mut self.reach, &self.position) / 2;
        self.first_reach.clone_from(&self.reach);
        self.first_corrals =
            corrals(grid, [&self.position, other], &self.reach, &mut self.scratch, &mut work);
        if shared.weights.distance + shared.weights.approach > 0 {
            work += shared.gauge.flow.heights(grid, side, &mut self.heights);
        }
        let first = self.position.player.and(self.reach.iter().next());
        first.map(|first| self.is_new(0, first)).transpose()?;
        self.nodes.push(Node::zeroed())?;
        self.flooded = 0;
        self.expand(shared, &other.boxes, 0, &mut work)?;
        meter.spend(work)
    }

    /// Tries one push. `gap` is that between the root and `other`.
    pub fn advance(
        &mut self,
        shared: &mut Shared,
        other: &Position,
        gap: Gap,
        meter: &mut Meter,
    ) -> Result<Outcome, Limit> {
        let (penalty, mut skipped) =
            (|it| self.novelty.penalty(&shared.grid, &shared.weights, it), 0);
        let Some(child) = self.open.pop(penalty, &mut skipped) else {
            return Ok(Outcome::Exhausted);
        };
        let (parent, mut work) = (self.nodes[child.parent as usize], 1 + skipped / 4);
        let (push, to) = (child.push, shared.grid.target(child.push));
        let hash = parent.hash ^ scatter(push.from().index() as u64) ^ scatter(to.index() as u64);
        if !self.visit(shared, child, hash, &mut work)? {
            return meter.spend(work).map(|()| Outcome::Nothing);
        }

        let (weights, pair) = (&shared.weights, [&self.position, other]);
        let corrals = corrals(&shared.grid, pair, &self.reach, &mut self.scratch, &mut work);
        let shut = weights.corrals * (corrals - self.first_corrals);
        let estimate = shut
            + self
                .shifts
                .iter()
                .map(|&it| self.change(weights, (&other.boxes, &shared.gauge.burdens), it))
                .sum::<i64>();
        let goes_on = child.parent != 0 && shared.grid.target(parent.push) == push.from();
        let mut surprise = if goes_on { 0 } else { parent.surprise };
        if estimate < i64::from(gap.size == APART) || weights.parks && gap.stranded[self.side] > 0 {
            let measured = shared.gap(self.side, pair, gap, meter)?;
            if measured.size < gap.size {
                let nodes =
                    std::iter::successors(Some(parent), |it| Some(self.nodes[it.parent as usize]));
                let mut pushes: Vec<_> =
                    nodes.take(parent.depth as usize).map(|it| it.push).collect();
                pushes.reverse();
                pushes.push(push);
                return meter.spend(work).map(|()| Outcome::Gain(pushes, measured));
            }
            surprise = (measured.size - gap.size - estimate).min(1 << 20) as i32;
        }

        self.novelty.count(&shared.grid, push, child.scene);
        self.all_shifts.extend_from_slice(&self.shifts)?;
        let (end, depth, scene) = (self.all_shifts.len() as u32, parent.depth + 1, child.scene);
        self.flooded = self.nodes.len() as u32;
        self.nodes.push(Node { hash, parent: child.parent, push, scene, end, depth, surprise })?;
        self.expand(shared, &other.boxes, shut, &mut work)?;
        meter.spend(work).map(|()| Outcome::Nothing)
    }

    #[inline]
    fn is_new(&mut self, hash: u64, player: Square) -> Result<bool, Limit> {
        let count = self.seen.nodes().len() as u32;
        Ok(self.seen.open(1)?.entry(hash ^ scatter(!(player.index() as u64)) | 1) == count)
    }

    /// Brings `child` into view, with its reach. Returns false if it is known or dead.
    #[inline]
    fn visit(
        &mut self,
        shared: &mut Shared,
        child: Child,
        hash: u64,
        work: &mut u64,
    ) -> Result<bool, Limit> {
        let (grid, side, push) = (&shared.grid, self.side, child.push);
        let (to, player) = (grid.target(push), grid.after(side, push));
        if !self.is_new(hash, player)? {
            return Ok(false);
        }
        self.view(grid, child);
        let boxes = &self.position.boxes;
        let shape = Shape::new(grid, side, Window::around(grid, to), boxes);
        *work += 2;
        if shared.freeze && shape.is_frozen() {
            shared.tally.add(Counter::Freeze, 1);
            return Ok(false);
        }
        if let Some(shapes) = &mut shared.shapes
            && shapes.is_dead(shape, push.direction(), work)
        {
            shared.tally.add(Counter::Shapes, 1);
            return Ok(false);
        }
        // While a box is pushed on and on, the reach changes only around it.
        let is_continued = std::mem::take(&mut self.flooded) == child.parent && child.parent != 0;
        if is_continued && !Window::is_bottleneck(shape.free()) {
            self.reach.remove(to);
            *work += grid.flood(&mut self.reach, push.from(), boxes) / 2;
        } else {
            *work += grid.find_reach(&mut self.reach, &self.position) / 2;
        }
        let first = self.reach.iter().next().unwrap_or(player);
        Ok(first == player || self.is_new(hash, first)?)
    }

    /// Puts the boxes and the player where `child` has them.
    #[inline]
    fn view(&mut self, grid: &Grid, child: Child) {
        let boxes = &mut self.position.boxes;
        let mut toggle = |shift: &Shift| [shift.from, shift.to].map(|square| boxes.toggle(square));
        self.shifts.drain(..).for_each(|shift| _ = toggle(&shift));
        let start = child.parent.checked_sub(1).map_or(0, |it| self.nodes[it as usize].end);
        let end = self.nodes[child.parent as usize].end;
        let step = Shift { from: child.push.from(), to: grid.target(child.push) };
        let earlier = &self.all_shifts[start as usize..end as usize];
        let joined = join(earlier, step, |other| self.shifts.push(other));
        self.shifts.extend((joined.from != joined.to).then_some(joined));
        self.shifts.iter().for_each(|shift| _ = toggle(shift));
        self.position.player = Some(grid.after(self.side, child.push));
    }

    /// What a shift adds to the gap, at the least, corrals aside.
    #[inline(always)]
    fn change(
        &self,
        weights: &Weights,
        (targets, burdens): (&Squares, &Burdens),
        Shift { from, to }: Shift,
    ) -> i64 {
        let worth = |square| burdens.weight(square) * if targets.has(square) { 1 } else { -1 };
        worth(from) - worth(to)
            + weights.distance * i64::from(self.heights[to] - self.heights[from])
    }

    /// Queues the pushes of the last node, which is in view. `shut` is what its corrals add.
    #[inline]
    fn expand(
        &mut self,
        shared: &mut Shared,
        targets: &Squares,
        shut: i64,
        work: &mut u64,
    ) -> Result<(), Limit> {
        let Shared { grid, weights, random, focus, gauge, .. } = shared;
        let (side, number) = (self.side, self.nodes.len() - 1);
        let (node, near) = (self.nodes[number], &mut self.scratch);
        if number == 0 {
            near.clone_from(focus);
        } else {
            near.clear();
            let diamond = Window::diamond(weights.radius);
            let ends = self.shifts.iter().flat_map(|it| [it.from, it.to]).chain([node.push.from()]);
            ends.for_each(|square| Window::around(grid, square).paint(near, diamond));
        }
        let changes =
            self.shifts.iter().map(|&it| self.change(weights, (targets, &gauge.burdens), it));
        let base = shut + weights.depth * i64::from(node.depth) / 4 + changes.sum::<i64>();
        let left = self
            .shifts
            .iter()
            .map(|it| i64::from(targets.has(it.from)) - i64::from(targets.has(it.to)))
            .sum();
        let (boxes, reach, mut count) =
            (&self.position.boxes, &self.reach, grid.blocks() as u64 / 8);
        let is_free = |square| grid.floor.has(square) && !boxes.has(square);
        let gained = |at: usize| reach[at] & !self.first_reach[at];
        for block in grid.inner_blocks().filter(|&block| boxes[block] != 0) {
            let near = self.scratch[block];
            if boxes[block] & (near | grid.around(block, gained)) == 0 {
                continue;
            }
            for direction in Direction::ALL {
                let towards = if side == Forward { direction } else { direction.opposite() };
                let manned = near & grid.shifted(block, towards, |at| reach[at])
                    | grid.shifted(block, towards, gained);
                for from in Square::all(block, boxes[block] & manned) {
                    let (push, to) = (Push::new(from, direction), grid.next(from, direction));
                    if !grid.live.has(to)
                        || !is_free(if side == Forward { to } else { grid.after(side, push) })
                    {
                        continue;
                    }
                    let (step, mut displaced, mut rise) = (Shift { from, to }, 0, 0);
                    let mut add = |Shift { from, to }| {
                        displaced += i64::from(from != to);
                        rise = rise.min(self.heights[to] - self.heights[from]);
                    };
                    let joined = join(&self.shifts, step, &mut add);
                    add(joined);
                    let is_corral = |it| it != to && is_free(it) && !reach.has(it);
                    let opens = side == Forward
                        && Direction::ALL.iter().any(|&it| is_corral(grid.next(from, it)));
                    let mut priority = base
                        + self.change(weights, (targets, &gauge.burdens), step)
                        + weights.displaced * displaced
                        + weights.approach * i64::from(rise)
                        - weights.corrals * i64::from(opens);
                    // A box that goes on may leave behind what the measurement has found.
                    if number == 0 || grid.target(node.push) != from {
                        priority += i64::from(node.surprise) + random.i64(0..=weights.noise);
                    }
                    let scene = Novelty::scene(grid, weights, push, boxes, left);
                    let child = Child::new(number as u32, push, scene, priority);
                    self.open.push(child, self.novelty.penalty(grid, weights, child))?;
                    count += 1;
                }
            }
        }
        *work += count / 2;
        Ok(())
    }
}

/// Joins `step` with those of the `earlier` shifts that end where it begins or begin where it ends,
/// since boxes are all alike. Visits the others.
#[inline(always)]
fn join(earlier: &[Shift], step: Shift, mut visit: impl FnMut(Shift)) -> Shift {
    let mut joined = step;
    for &shift in earlier {
        match (shift.to == step.from, shift.from == step.to) {
            (true, true) => joined.to = joined.from,
            (true, false) => joined.from = shift.from,
            (false, true) => joined.to = shift.to,
            (false, false) => visit(shift),
        }
    }
    joined
}
