//! The fewest moves from every position of a level, by one breadth-first search backward from all that are solved.
//!
//! Nothing is pruned, so a position that the search has not reached is proven dead. A hash only leads to
//! a set of boxes, which is then compared in full.

use crate::{
    Direction, Level,
    search::{
        meter::{Clock, Meter},
        options::Options,
        outcome::Limit,
        store::{Key, prefetch},
    },
};

/// In a row of distances: no solution starts there, and a box stands there.
const DEAD: u16 = u16::MAX;
const BOX: u16 = u16::MAX - 1;
/// As a neighbour.
const WALL: u16 = u16::MAX;
/// So many queries wait for memory together.
const QUERIES_AT_ONCE: usize = 32;

/// The distances of all positions on a floor with its goals. Its *squares* are the cells inside
/// the walls, numbered row by row.
pub struct ValueTable {
    neighbours: Vec<[u16; 4]>,
    goals: usize,
    /// For each set of boxes, a row with the distance for a player on each square.
    rows: Vec<u16>,
    /// An open-addressed index, with the number of a set plus 1, or else 0.
    slots: Vec<u32>,
}

/// A position of a table, by its squares.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Query<'a> {
    pub table: &'a ValueTable,
    pub boxes: &'a [u16],
    pub player: u16,
}

/// A position near that of some list of boxes: the one on `from` stands on `to`.
#[derive(Clone, Copy)]
struct Probe {
    hash: u64,
    from: u16,
    to: u16,
    player: u16,
}

impl Probe {
    fn of(boxes: &[u16], player: u16) -> Self {
        let hash = boxes.iter().fold(0, |hash, &it| hash ^ u64::from(it).mixed());
        Self { hash, from: WALL, to: WALL, player }
    }

    fn moved(self, from: u16, to: u16, player: u16) -> Self {
        Self { hash: self.hash ^ u64::from(from).mixed() ^ u64::from(to).mixed(), from, to, player }
    }

    fn squares(self, boxes: &[u16]) -> impl Iterator<Item = usize> {
        boxes.iter().map(move |&it| usize::from(if it == self.from { self.to } else { it }))
    }
}

impl ValueTable {
    /// Searches within the limits of `options`, where a node is a position that can be solved.
    pub fn new(level: &Level, options: &Options) -> Result<Self, Limit> {
        let (tiles, clock) = (level.tiles(), Clock::start(options));
        let cells = Vec::from_iter((0..tiles.len()).filter(|&at| tiles[at].is_inside()));
        if cells.len() >= usize::from(BOX) {
            return Err(Limit::Memory);
        }
        let square = |cell| cells.binary_search(&cell).map_or(WALL, |it| it as u16);
        let goals =
            Vec::from_iter(cells.iter().copied().filter(|&at| tiles[at].is_goal()).map(square));
        let mut this = Self {
            neighbours: cells
                .iter()
                .map(|&at| Direction::ALL.map(|it| square(level.neighbour(at, it))))
                .collect(),
            goals: goals.len(),
            rows: Vec::new(),
            slots: vec![0; 256],
        };
        this.explore(&goals, options, &mut Meter::new(&clock, u64::MAX, u64::MAX))?;
        this.rows.shrink_to_fit();
        Ok(this)
    }

    fn explore(
        &mut self,
        goals: &[u16],
        options: &Options,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        let (mut layer, mut next, mut boxes) = (Vec::new(), Vec::new(), Vec::new());
        // The boxes of each set.
        let mut lists = Vec::new();
        self.add(goals, Probe::of(goals, 0), &mut lists, options)?;
        for player in (0..self.neighbours.len() as u16).filter(|it| !goals.contains(it)) {
            self.rows[usize::from(player)] = 0;
            layer.push((0, player));
        }
        for distance in 1..BOX {
            for &(set, player) in &layer {
                let around = self.neighbours[usize::from(player)];
                let holds = |this: &Self, square: u16| {
                    (square != WALL).then(|| this.row(set)[usize::from(square)])
                };
                for (way, before) in around.into_iter().enumerate() {
                    if holds(self, before).is_none_or(|it| it == BOX) {
                        continue;
                    }
                    // The step from there was a walk, or it pushed the box that is now ahead.
                    let (mut sets, ahead) = ([Some(set), None], around[way ^ 1]);
                    if holds(self, ahead) == Some(BOX) {
                        boxes.clear();
                        boxes.extend_from_slice(&lists[set as usize * self.goals..][..self.goals]);
                        let probe = Probe::of(&boxes, before).moved(ahead, player, before);
                        sets[1] = Some(
                            self.find(&boxes, probe)
                                .map_or_else(|| self.add(&boxes, probe, &mut lists, options), Ok)?,
                        );
                    }
                    for set in sets.into_iter().flatten() {
                        let known = &mut self.rows
                            [set as usize * self.neighbours.len() + usize::from(before)];
                        if *known == DEAD {
                            *known = distance;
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

    /// Adds a new set, and gives its number.
    fn add(
        &mut self,
        boxes: &[u16],
        probe: Probe,
        lists: &mut Vec<u16>,
        options: &Options,
    ) -> Result<u32, Limit> {
        let (squares, goals) = (self.neighbours.len(), self.goals);
        let count = self.rows.len() / squares;
        if self.rows.len() + squares > self.rows.capacity() {
            // Beside its row, a set has its list, its slots and a share of two layers.
            let more = count / 2 + 64;
            let bytes = (count + more) as u64 * (2 * squares + 4 * goals + 64) as u64;
            if bytes > options.memory.limit() || count + more >= 1 << 31 {
                return Err(Limit::Memory);
            }
            self.rows.try_reserve_exact(more * squares).map_err(|_| Limit::Memory)?;
        }
        if 2 * count >= self.slots.len() {
            self.slots = vec![0; 2 * self.slots.len()];
            (0..count)
                .for_each(|set| self.index(Probe::of(&lists[set * goals..][..goals], 0), set));
        }
        self.index(probe, count);
        self.rows.resize((count + 1) * squares, DEAD);
        probe.squares(boxes).for_each(|it| self.rows[count * squares + it] = BOX);
        lists.extend(probe.squares(boxes).map(|it| it as u16));
        Ok(count as u32)
    }

    /// The slots in which a set may be, in order.
    #[inline]
    fn run(&self, probe: Probe) -> impl Iterator<Item = usize> + use<> {
        let mask = self.slots.len() - 1;
        ((probe.hash >> 32) as usize..).map(move |at| at & mask)
    }

    fn index(&mut self, probe: Probe, set: usize) {
        let free = self.run(probe).find(|&at| self.slots[at] == 0).expect("half are free");
        self.slots[free] = set as u32 + 1;
    }

    #[inline]
    fn sets(&self, probe: Probe) -> impl Iterator<Item = u32> {
        self.run(probe).map_while(|at| self.slots[at].checked_sub(1))
    }

    /// `boxes` are as many as the goals, and so as those of any row.
    #[inline]
    fn find(&self, boxes: &[u16], probe: Probe) -> Option<u32> {
        self.sets(probe).find(|&set| probe.squares(boxes).all(|it| self.row(set)[it] == BOX))
    }

    #[inline]
    fn row(&self, set: u32) -> &[u16] {
        &self.rows[set as usize * self.neighbours.len()..][..self.neighbours.len()]
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.rows) + size_of_val(&*self.slots) + size_of_val(&*self.neighbours)
    }

    /// For each query the fewest moves, and those from where each of [`Direction::ALL`] leads. `None` is
    /// dead. A step that is blocked leads to the same position.
    pub fn look_up(queries: &[Query], mut deliver: impl FnMut([Option<u16>; 5])) {
        let mut all = Vec::with_capacity(QUERIES_AT_ONCE.min(queries.len()));
        for queries in queries.chunks(QUERIES_AT_ONCE) {
            all.clear();
            all.extend(queries.iter().map(|query| (query, query.probes())));
            let sets = || {
                all.iter().flat_map(|(query, probes)| {
                    let others =
                        probes.iter().enumerate().filter(|(at, it)| *at == 0 || it.from != WALL);
                    others.map(|(_, &probe)| (query.table, probe))
                })
            };
            sets().for_each(|(table, probe)| {
                table.run(probe).take(1).for_each(|at| prefetch(&table.slots, at))
            });
            for (table, probe) in sets() {
                for start in
                    table.sets(probe).take(3).map(|set| set as usize * table.neighbours.len())
                {
                    prefetch(&table.rows, start);
                    prefetch(&table.rows, start + table.neighbours.len() - 1);
                }
            }
            for &(&Query { table, boxes, .. }, probes) in &all {
                let own =
                    (boxes.len() == table.goals).then(|| table.find(boxes, probes[0])).flatten();
                deliver(probes.map(|probe| {
                    let set =
                        if probe.from == WALL { own? } else { own.and(table.find(boxes, probe))? };
                    Some(table.row(set)[usize::from(probe.player)]).filter(|&it| it < BOX)
                }));
            }
        }
    }

    /// Every position that can be solved, as a name for [`position`](Self::position) and its distance.
    pub fn distances(&self) -> impl Iterator<Item = (usize, u16)> {
        self.rows.iter().copied().enumerate().filter(|it| it.1 < BOX)
    }

    /// The boxes and the player of a position.
    pub fn position(&self, name: usize) -> (impl Iterator<Item = u16>, u16) {
        let squares = self.neighbours.len();
        let row = (0..).zip(self.row((name / squares) as u32));
        (row.filter(|it| *it.1 == BOX).map(|it| it.0), (name % squares) as u16)
    }
}

impl Query<'_> {
    /// The position itself, and then where each step leads.
    fn probes(&self) -> [Probe; 5] {
        let (here, neighbours) = (Probe::of(self.boxes, self.player), &self.table.neighbours);
        let [up, down, left, right] = std::array::from_fn(|way| {
            let near = neighbours[usize::from(self.player)][way];
            if !self.boxes.contains(&near) {
                return Probe { player: if near == WALL { self.player } else { near }, ..here };
            }
            let far = neighbours[usize::from(near)][way];
            if far == WALL || self.boxes.contains(&far) {
                here
            } else {
                here.moved(near, far, near)
            }
        });
        [here, up, down, left, right]
    }
}
