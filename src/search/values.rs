//! The fewest moves from every position of a level, by one breadth-first search backward from all that are solved.
//!
//! Nothing is pruned, so a position that the search has not reached is proven dead. A set of boxes is
//! named by its rank among all sets of its size, which is exact.

use foldhash::HashMap;

use crate::{
    Direction, Level,
    search::{
        meter::{Clock, Meter},
        options::Options,
        outcome::Limit,
    },
};

/// In a row of distances: no solution starts there, and a box stands there.
const DEAD: u16 = u16::MAX;
const BOX: u16 = u16::MAX - 1;
/// As a neighbour.
const WALL: u16 = u16::MAX;
/// What a set takes in the index, at the worst moment of that growing.
const INDEX_BYTES: usize = 112;

/// The distances of all positions on a floor with its goals. Its *squares* are the cells inside
/// the walls, numbered row by row, and a list of boxes is sorted.
pub struct ValueTable {
    neighbours: Vec<[u16; 4]>,
    goals: usize,
    /// By square and then by place in a list of boxes, what a box there adds to the rank.
    terms: Vec<u128>,
    /// From a rank to the number of the set.
    sets: HashMap<u128, u32>,
    /// For each set its boxes, and a row with the distance for a player on each square.
    boxes: Vec<u16>,
    rows: Vec<u16>,
}

/// The fewest moves from a position, and from where each of [`Direction::ALL`] leads. `None` is dead.
/// A step that is blocked leads to the same position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Values {
    pub distance: Option<u16>,
    pub after: [Option<u16>; 4],
}

impl ValueTable {
    /// Searches within the limits of `options`, where a node is a position that can be solved.
    pub fn new(level: &Level, options: &Options) -> Result<Self, Limit> {
        let (tiles, clock) = (level.tiles(), Clock::start(options));
        let cells = Vec::from_iter((0..tiles.len()).filter(|&at| tiles[at].is_inside()));
        let goals = Vec::from_iter(
            (0..).zip(&cells).filter(|it| tiles[*it.1].is_goal()).map(|it: (u32, _)| it.0 as u16),
        );
        if cells.len() >= usize::from(BOX) || cells.len() * goals.len() > 1 << 20 {
            return Err(Limit::Memory);
        }
        let square = |cell| cells.binary_search(&cell).map_or(WALL, |it| it as u16);
        let mut this = Self {
            neighbours: cells
                .iter()
                .map(|&at| Direction::ALL.map(|it| square(level.neighbour(at, it))))
                .collect(),
            goals: goals.len(),
            terms: binomials(cells.len(), goals.len()).ok_or(Limit::Memory)?,
            sets: HashMap::default(),
            boxes: Vec::new(),
            rows: Vec::new(),
        };
        this.explore(goals, options, &mut Meter::new(&clock, u64::MAX, u64::MAX))?;
        this.rows.shrink_to_fit();
        this.boxes.shrink_to_fit();
        Ok(this)
    }

    fn explore(
        &mut self,
        mut boxes: Vec<u16>,
        options: &Options,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (squares, mut layer, mut next) = (self.neighbours.len(), Vec::new(), Vec::new());
        self.set_of(&boxes, options)?;
        for player in (0..squares as u16).filter(|it| !boxes.contains(it)) {
            self.rows[usize::from(player)] = 0;
            layer.push((0, player));
        }
        for distance in 1..BOX {
            for &(set, player) in &layer {
                let around = self.neighbours[usize::from(player)];
                let holds = |this: &Self, square: u16| {
                    (square != WALL).then(|| this.rows[this.place(set, square)])
                };
                for (way, before) in around.into_iter().enumerate() {
                    if holds(self, before).is_none_or(|it| it == BOX) {
                        continue;
                    }
                    // The step from there was a walk, or it pushed the box that is now ahead.
                    let (mut sets, ahead) = ([Some(set), None], around[way ^ 1]);
                    if holds(self, ahead) == Some(BOX) {
                        boxes.copy_from_slice(self.boxes_of(set));
                        shift(&mut boxes, ahead, player);
                        sets[1] = Some(self.set_of(&boxes, options)?);
                    }
                    for set in sets.into_iter().flatten() {
                        let place = self.place(set, before);
                        if self.rows[place] == DEAD {
                            self.rows[place] = distance;
                            next.push((set, before));
                        }
                    }
                }
                meter.spend(1)?;
                if options.node_limit.is_some_and(|limit| meter.used() > limit) {
                    return Err(Limit::Nodes);
                }
            }
            if next.is_empty() {
                return Ok(());
            }
            std::mem::swap(&mut layer, &mut next);
            next.clear();
        }
        Err(Limit::Memory)
    }

    /// The number of a set, which is made if it is new.
    fn set_of(&mut self, boxes: &[u16], options: &Options) -> Result<u32, Limit> {
        let (rank, count, squares) = (self.rank(boxes), self.sets.len(), self.neighbours.len());
        if let Some(&set) = self.sets.get(&rank) {
            return Ok(set);
        }
        if self.rows.len() == self.rows.capacity() {
            let more = count / 2 + 64;
            let bytes = (count + more) * (2 * (squares + self.goals) + INDEX_BYTES);
            if bytes as u64 > options.memory.limit() || count + more > u32::MAX as usize {
                return Err(Limit::Memory);
            }
            self.rows.try_reserve_exact(more * squares).map_err(|_| Limit::Memory)?;
        }
        self.sets.insert(rank, count as u32);
        self.boxes.extend_from_slice(boxes);
        self.rows.resize((count + 1) * squares, DEAD);
        boxes.iter().for_each(|&it| self.rows[count * squares + usize::from(it)] = BOX);
        Ok(count as u32)
    }

    #[inline]
    fn rank(&self, boxes: &[u16]) -> u128 {
        boxes
            .iter()
            .enumerate()
            .map(|(place, &it)| self.terms[usize::from(it) * self.goals + place])
            .sum()
    }

    #[inline]
    fn place(&self, set: u32, square: u16) -> usize {
        set as usize * self.neighbours.len() + usize::from(square)
    }

    fn boxes_of(&self, set: u32) -> &[u16] {
        &self.boxes[set as usize * self.goals..][..self.goals]
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        2 * (self.rows.len() + self.boxes.len())
            + 16 * self.terms.len()
            + 8 * self.neighbours.len()
            + 38 * self.sets.capacity()
    }

    /// The values of a position. `boxes` are as they were when it returns.
    pub fn values(&self, boxes: &mut [u16], player: u16) -> Values {
        let set_of = |boxes: &[u16]| self.sets.get(&self.rank(boxes)).copied();
        let distance = |set: Option<u32>, player| {
            Some(self.rows[self.place(set?, player)]).filter(|&it| it < BOX)
        };
        let set = (boxes.len() == self.goals).then(|| set_of(boxes)).flatten();
        let Some(here) = distance(set, player) else { return Values::default() };
        let after = std::array::from_fn(|way| {
            let near = self.neighbours[usize::from(player)][way];
            if !boxes.contains(&near) {
                return distance(set, if near == WALL { player } else { near });
            }
            let far = self.neighbours[usize::from(near)][way];
            if far == WALL || boxes.contains(&far) {
                return Some(here);
            }
            shift(boxes, near, far);
            let pushed = set_of(boxes);
            shift(boxes, far, near);
            distance(pushed, near)
        });
        Values { distance: Some(here), after }
    }

    /// Every position that can be solved, as a name for [`position`](Self::position) and its distance.
    pub fn distances(&self) -> impl Iterator<Item = (usize, u16)> {
        self.rows.iter().copied().enumerate().filter(|it| it.1 < BOX)
    }

    /// The boxes and the player of a position.
    pub fn position(&self, name: usize) -> (&[u16], u16) {
        let squares = self.neighbours.len();
        (self.boxes_of((name / squares) as u32), (name % squares) as u16)
    }
}

/// Moves a box, and keeps the list sorted.
#[inline]
fn shift(boxes: &mut [u16], from: u16, to: u16) {
    boxes.iter_mut().for_each(|it| *it = if *it == from { to } else { *it });
    boxes.sort_unstable();
}

/// For each `n` below `squares`, the ways to choose 1, 2 and up to `count` of `n`. `None` if a rank could overflow.
fn binomials(squares: usize, count: usize) -> Option<Vec<u128>> {
    let (mut row, mut all) = (vec![0_u128; count + 1], Vec::with_capacity(squares * count));
    row[0] = 1;
    for _ in 0..squares {
        all.extend_from_slice(&row[1..]);
        (1..=count).rev().for_each(|it| row[it] = row[it].saturating_add(row[it - 1]));
    }
    (row[count] < u128::MAX).then_some(all)
}
