//! The exact search for boards too large for bitboards: A* over single steps, with boxes as lists.
//!
//! Its bound is each box's distance to the nearest goal, plus the walk to the nearest box. It
//! knows dead squares and frozen boxes. That is enough for a few boxes on a vast floor, and with
//! thousands of boxes no exact search gets far.

use bytemuck::{Pod, Zeroable};

use super::{HugeFacts, Shape};
use crate::search::{
    board::{Backward, Direction, Forward},
    engine::{Argument, Costs, Engine, Found, Progress, Slice},
    grid::{Grid, Push, Square, Squares, Window},
    outcome::Limit,
    stats::Counter,
    store::{Buffer, Heap, Table},
};

/// The best known way to a position. Its key is its box set's number and the player's square.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Route {
    /// The cost plus one, so that a new node has none.
    cost: u64,
    parent: u32,
    direction: u32,
}

pub struct HugeAstar {
    costs: Costs,
    /// By square, a lone box's pushes to the nearest goal.
    distances: Buffer<u32>,
    /// The squares of every box set, ascending, one set after another.
    lists: Buffer<Square>,
    /// The boxes of the position in view, as a list and, while a rule looks at them, as a set.
    boxes: Vec<Square>,
    occupied: Squares,
    /// From the hash of a list to its number plus one. A list whose hash is taken tries the next.
    sets: Table<u64, u64>,
    routes: Table<u64, Route>,
    /// Least total first, then the fewest pushes left, then the nearest to a box. With the node.
    open: Heap<[u64; 3]>,
    /// The highest total that it has taken off the queue.
    lower: u64,
    /// The fewest pushes that any position has had left.
    closest: u64,
}

impl HugeAstar {
    pub fn new(HugeFacts { grid, objective, memory, .. }: &HugeFacts) -> Result<Self, Limit> {
        let (goals, mut head) = (&grid.origin[Backward].boxes, 0);
        let (mut distances, mut queue) =
            (Buffer::<u32>::zeroed(memory, 64 * grid.blocks())?, Buffer::new(memory));
        goals.iter().try_for_each(|goal| queue.push(goal))?;
        while let Some(&square) = queue.get(head) {
            head += 1;
            for pull in Direction::ALL.map(|direction| Push::new(square, direction)) {
                let to = grid.target(pull);
                if grid.allows(Backward, pull) && distances[to] == 0 && !goals.has(to) {
                    distances[to] = distances[square] + 1;
                    queue.push(to)?;
                }
            }
        }
        // Dead squares count as live if their rule is off. A box there must not pass for one on a goal.
        grid.live.without(goals).for_each(|square| distances[square] = distances[square].max(1));

        let mut this = Self {
            costs: Costs::of(*objective),
            distances,
            lists: Buffer::new(memory),
            boxes: grid.origin[Forward].boxes.iter().collect(),
            occupied: grid.empty_set(),
            sets: Table::new(memory)?,
            routes: Table::new(memory)?,
            open: Heap::new(memory),
            lower: 0,
            closest: u64::MAX,
        };
        // The start is set 0 and is not filed, so a solved start differs from the end.
        this.lists.extend_from_slice(&this.boxes)?;
        this.reach(grid, 0, grid.start(), Route { cost: 1, parent: 0, direction: 0 })?;
        Ok(this)
    }

    /// Brings the box set with this `number` into view.
    fn view(&mut self, number: usize) {
        let count = self.boxes.len();
        self.boxes.copy_from_slice(&self.lists[number * count..][..count]);
    }

    /// Lets `rule` look at the boxes in view as a set.
    fn as_set<R>(&mut self, rule: impl FnOnce(&Squares) -> R) -> R {
        self.boxes.iter().for_each(|&square| self.occupied.toggle(square));
        let result = rule(&self.occupied);
        self.boxes.iter().for_each(|&square| self.occupied.toggle(square));
        result
    }

    /// Pushes the box at `index` of those in view. Returns false if that is impossible or deadly.
    fn push(&mut self, cx: &mut Slice<HugeFacts>, index: usize, direction: Direction) -> bool {
        let (grid, to) = (&cx.facts.grid, cx.facts.grid.next(self.boxes[index], direction));
        if !grid.floor.has(to) || self.boxes.binary_search(&to).is_ok() {
            return false;
        }
        if !grid.live.has(to) {
            cx.report.tally.add(Counter::DeadSquares, 1);
            return false;
        }
        self.boxes.remove(index);
        self.boxes.insert(self.boxes.partition_point(|&at| at < to), to);
        let is_frozen = cx.facts.params.freeze
            && self
                .as_set(|it| Shape::new(grid, Forward, Window::around(grid, to), it).is_frozen());
        cx.report.tally.add(Counter::Freeze, is_frozen.into());
        !is_frozen
    }

    /// The number of the box set in view.
    fn file_set(&mut self) -> Result<usize, Limit> {
        let count = self.boxes.len();
        let mut hash = xxhash_rust::xxh3::xxh3_64(bytemuck::cast_slice(&self.boxes));
        loop {
            let mut batch = self.sets.open(1)?;
            let entry = batch.entry(hash | 1);
            let node = &mut batch.nodes[entry as usize];
            if node.data == 0 {
                self.lists.extend_from_slice(&self.boxes)?;
                node.data = (self.lists.len() / count) as u64;
            }
            let set = node.data as usize - 1;
            if self.lists[set * count..][..count] == self.boxes {
                return Ok(set);
            }
            hash = hash.wrapping_add(2);
        }
    }

    /// Queues the boxes in view, which are `set`, with `player`, unless a route as good is known.
    fn reach(
        &mut self,
        grid: &Grid,
        set: usize,
        player: Square,
        route: Route,
    ) -> Result<(), Limit> {
        let mut batch = self.routes.open(1)?;
        let number = batch.entry((set as u64) << 32 | player.index() as u64);
        let node = &mut batch.nodes[number as usize];
        if node.data.cost != 0 && node.data.cost <= route.cost {
            return Ok(());
        }
        node.data = route;
        let (here, mut pushes, mut nearest) = (grid.cell(player), 0, usize::MAX);
        for &square in &self.boxes {
            let cell = grid.cell(square);
            pushes += u64::from(self.distances[square]);
            nearest = nearest.min(cell.row.abs_diff(here.row) + cell.column.abs_diff(here.column));
        }
        // Capped so that the first measure fits its half of a cost.
        let (pushes, walk) = (pushes.min(1 << 30), nearest as u64 - 1);
        let total = route.cost - 1 + pushes * self.costs.push + walk * self.costs.walk;
        self.open.push([total, pushes << 32 | walk, number.into()])
    }

    fn steps(&self, last: Route) -> Vec<crate::Direction> {
        let earlier = |route: &Route| Some(self.routes.nodes()[route.parent as usize].data);
        let routes = std::iter::successors(Some(last), earlier).take_while(|it| it.parent != 0);
        let mut steps: Vec<_> =
            routes.map(|it| crate::Direction::ALL[it.direction as usize]).collect();
        steps.reverse();
        steps
    }
}

impl Engine<HugeFacts> for HugeAstar {
    fn run(&mut self, cx: &mut Slice<HugeFacts>) -> Result<Progress, Limit> {
        let grid = &cx.facts.grid;
        while cx.may_go_on() {
            let Some([total, left, number]) = self.open.pop().filter(|it| it[0] < cx.facts.upper)
            else {
                return Ok(Progress::Complete);
            };
            self.lower = self.lower.max(total);
            let node = self.routes.nodes()[number as usize];
            let (set, player) = ((node.key >> 32) as usize, Square::new(node.key as u32 as usize));
            let (cost, pushes_left, walk_left) =
                (node.data.cost, left >> 32, left & u64::from(u32::MAX));
            // A cheaper route has been found since this entry was queued.
            if cost - 1 + pushes_left * self.costs.push + walk_left * self.costs.walk != total {
                continue;
            }
            if pushes_left == 0 && set != 0 {
                cx.report.solution = Some(Found { cost: cost - 1, steps: self.steps(node.data) });
                return Ok(Progress::Complete);
            }
            if pushes_left < self.closest && cx.report.tally.is_wanted {
                self.closest = pushes_left;
                self.view(set);
                self.as_set(|boxes| {
                    let (left, cells) = grid.describe(Forward, boxes);
                    cx.report.note(Forward, left, grid.cell(player), cells);
                });
            }
            cx.spend(8 + self.boxes.len() as u64)?;
            for direction in Direction::ALL {
                self.view(set);
                let next = grid.next(player, direction);
                let (set, step) = match self.boxes.binary_search(&next) {
                    Err(_) if !grid.floor.has(next) => continue,
                    Err(_) => (set, self.costs.walk),
                    Ok(index) if self.push(cx, index, direction) => {
                        (self.file_set()?, self.costs.push)
                    }
                    Ok(_) => continue,
                };
                let (parent, direction) = (number as u32, direction as u32);
                self.reach(grid, set, next, Route { cost: cost + step, parent, direction })?;
            }
        }
        Ok(Progress::Paused)
    }

    fn lower_bound(&self, _: &HugeFacts) -> u64 {
        self.lower
    }

    fn argument(&self, HugeFacts { grid, .. }: &HugeFacts) -> Option<Argument> {
        let mut squares = Vec::from_iter(grid.floor.iter().chain(grid.fixed.iter()));
        squares.sort_unstable_by_key(|&it| grid.cell(it));
        let heights = squares.into_iter().map(|it| [self.distances[it] as i32; 4]).collect();
        Some(Argument { heights, frontiers: Some([u64::MAX, 0]), ..Argument::default() })
    }

    fn prunes_by_best(&self) -> bool {
        true
    }
}
