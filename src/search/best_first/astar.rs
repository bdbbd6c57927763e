//! A* for the fewest pushes, on the min-cost matching.
//!
//! Where a box can go straight to a goal without waste, and leave room for the rest, that macro
//! move comes first, and the position's single pushes count as a departure. Among the positions
//! within the proven lower bound, those with the fewest departures go first. Nothing is dropped,
//! so the search stays complete.

use super::{Guide, packing::Packing};
use crate::search::{
    Limit,
    bits::Bits,
    board::{FORWARD, Shove, shoves},
    bound::distance::Assignment,
    deadlock::Sample,
    engine::{Engine, Facts, Progress},
    haul::Haul,
    heap::Heap,
    memory::Memory,
    meter::{Clock, Meter},
    pi_corral,
    states::States,
};

/// What taking a push off the queue costs, and what expanding its position costs, in nodes.
const POP_WORK: u64 = 8;
const EXPAND_WORK: u64 = 20;
/// In place of a push: all the pushes of a position that made a macro move.
const DEPART: u64 = u64::MAX;
/// A push that wastes more is queued as if it wasted this much, and priced when its turn comes.
const MOST_WASTE: u32 = 32;

/// A position about to be expanded.
#[derive(Clone, Copy)]
struct Position<const W: usize> {
    number: u32,
    boxes: Bits<W>,
    reach: Bits<W>,
    pushes: u32,
    /// A bound on the pushes that remain.
    rest: u32,
    departures: u64,
}

pub(in crate::search) struct Astar<'a, const W: usize> {
    guide: &'a Guide<'a, W>,
    states: States<'a, W>,
    /// By pushes beyond the first bound, halved. Fewest departures first, then the least that
    /// remains, then the latest. With the position and the push.
    open: Vec<Heap<'a, [u64; 2]>>,
    assignment: Assignment,
    packing: Packing<W>,
    /// Whether the goals can be filled without waste at all.
    packs: bool,
    memory: Memory<'a>,
    /// Nodes of work not yet on the meter.
    work: u64,
    solution: Option<(u64, Vec<Shove>)>,
    /// The pushes of the best solution found.
    best: u32,
    samples: Vec<Sample<W>>,
}

impl<'a, const W: usize> Astar<'a, W> {
    pub fn new(
        facts: &Facts<W>,
        guide: &'a Guide<'a, W>,
        memory: Memory<'a>,
        meter: &Meter,
    ) -> Result<Self, Limit> {
        let (board, mut packing) = (&facts.board, Packing::default());
        let mut this = Self {
            guide,
            states: States::new(memory)?,
            open: Vec::new(),
            assignment: Assignment::new(board),
            packs: packing.leaves_room(board, guide, Bits::EMPTY, &mut 0, &meter.clock)?,
            packing,
            memory,
            work: 0,
            solution: None,
            best: u32::MAX,
            samples: Vec::new(),
        };
        let boxes = board.origin[FORWARD];
        let reach = board.floor.reach(board.player, boxes);
        let number = this.states.set(boxes, reach, 0, 0, &meter.clock)?;
        this.advance(
            facts,
            Position { number, boxes, reach, pushes: 0, rest: guide.waste.least, departures: 0 },
            meter,
        )?;
        Ok(this)
    }

    #[inline]
    fn bound(&mut self, boxes: Bits<W>, player: usize) -> Option<u32> {
        let mut rows = 1;
        let bound = self.assignment.bound(&self.guide.distances, boxes, player, &mut rows);
        self.work += rows * (1 + boxes.len() as u64 / 4);
        bound
    }

    /// Queues `push` from position `number`, to lead to a total of `pushes` and `rest`.
    #[inline]
    fn queue(
        &mut self,
        number: u32,
        push: u64,
        pushes: u32,
        rest: u32,
        departures: u64,
    ) -> Result<(), Limit> {
        let layer = ((pushes + rest).saturating_sub(self.guide.waste.least) / 2) as usize;
        while self.open.len() <= layer {
            self.open.push(Heap::new(self.memory));
        }
        self.open[layer]
            .push([departures.min(255) << 56 | u64::from(rest) << 32 | u64::from(!number), push])
    }

    /// Makes macro moves for as long as there are any, and queues what is left.
    fn advance(
        &mut self,
        facts: &Facts<W>,
        mut position: Position<W>,
        meter: &Meter,
    ) -> Result<(), Limit> {
        while position.rest > 0 {
            let Some(mut next) = self.pack_one(facts, &position, &meter.clock)? else {
                return self.branch(facts, &position);
            };
            self.queue(
                position.number,
                DEPART,
                position.pushes,
                position.rest,
                position.departures + 1,
            )?;
            if self.states.has(next.boxes, next.reach.first(), next.pushes) {
                return Ok(());
            }
            next.number = self.states.set(
                next.boxes,
                next.reach,
                next.pushes,
                position.number,
                &meter.clock,
            )?;
            position = next;
        }
        let pushes = self.states.path(&facts.board, FORWARD, position.number);
        self.best = pushes.len() as u32;
        self.solution = Some((self.best.into(), pushes));
        Ok(())
    }

    /// The position after a macro move that fills a goal, wastes nothing and leaves room.
    fn pack_one(
        &mut self,
        facts: &Facts<W>,
        position: &Position<W>,
        clock: &Clock,
    ) -> Result<Option<Position<W>>, Limit> {
        if !self.packs {
            return Ok(None);
        }
        let (board, floor, guide) = (&facts.board, &facts.board.floor, self.guide);
        let (&Position { boxes, reach, .. }, goals) = (position, board.targets(FORWARD));
        let (tight, heights) = (&guide.waste.tight[FORWARD], &guide.waste.heights);
        let movable =
            |direction: usize| floor.movable(FORWARD, direction, tight[direction], boxes, reach);
        let mut candidates = movable(0) | movable(1) | movable(2) | movable(3);
        if candidates.meets(goals)
            && self.packing.leaves_room(board, guide, boxes & goals, &mut self.work, clock)?
        {
            candidates -= goals;
        }
        let mut ends = Vec::new();
        for from in candidates {
            if boxes.len() > 32 {
                clock.check()?;
            }
            let others = boxes - Bits::one(from);
            let sides = Haul::new(floor, FORWARD, tight, others).explore(
                from,
                reach,
                Bits::EMPTY,
                &mut self.work,
            );
            ends.clear();
            for (side, squares) in sides.into_iter().enumerate() {
                ends.extend(((squares & goals) - boxes).into_iter().map(|goal| 4 * goal + side));
            }
            // The deepest goal first.
            ends.sort_unstable_by_key(|&stance| (heights[stance], stance));
            for &stance in &ends {
                let (after, player) =
                    (others | Bits::one(stance / 4), floor.ahead(stance / 4, stance % 4, 1));
                if !self.packing.leaves_room(board, guide, after & goals, &mut self.work, clock)? {
                    continue;
                }
                let length =
                    (heights[guide.distances.stance(from, reach.first())] - heights[stance]) as u32;
                let Some(rest) =
                    self.bound(after, player).filter(|rest| rest + length == position.rest)
                else {
                    continue;
                };
                let region = floor.reach(player, after);
                if rest == 0 || reach - after == reach & region || region.len() * 2 > reach.len() {
                    return Ok(Some(Position {
                        boxes: after,
                        reach: region,
                        pushes: position.pushes + length,
                        rest,
                        ..*position
                    }));
                }
            }
        }
        Ok(None)
    }

    /// Queues the single pushes of a position.
    fn branch(&mut self, facts: &Facts<W>, position: &Position<W>) -> Result<(), Limit> {
        let (board, &Position { number, boxes, reach, pushes, departures, .. }) =
            (&facts.board, position);
        let Some(rest) = self.bound(boxes, reach.first()) else { return Ok(()) };
        let mut movable = board.movable(FORWARD, boxes, reach);
        if facts.rules.pi_corrals {
            movable = pi_corral::restrict(board, boxes, reach, movable, true);
        }
        for push in shoves(movable) {
            let waste =
                self.guide.distances.waste(board, push, self.assignment.prices()).min(MOST_WASTE);
            self.queue(number, push.index() as u64, pushes + 1, rest + waste - 1, departures)?;
            self.work += 1;
        }
        Ok(())
    }

    /// Takes the first entry off `layer`.
    fn step(&mut self, facts: &Facts<W>, layer: usize, meter: &Meter) -> Result<(), Limit> {
        let Some([order, push]) = self.open[layer].pop() else { return Ok(()) };
        let (board, number, departures) = (&facts.board, !(order as u32), order >> 56);
        let parent = self.states.get(number);
        self.work += POP_WORK;
        if push == DEPART {
            let (boxes, reach, pushes) = (parent.boxes, parent.data.reach, parent.data.cost);
            return self
                .branch(facts, &Position { number, boxes, reach, pushes, rest: 0, departures });
        }
        let shove = Shove::from_index(push as usize);
        let (boxes, player, pushes) =
            (board.floor.toggle(parent.boxes, shove), shove.from(), parent.data.cost + 1);
        if self.states.has(boxes, player, pushes)
            || facts.deadlocks.kills(board, FORWARD, shove, boxes)
        {
            return Ok(());
        }
        let Some(rest) = self.bound(boxes, player) else { return Ok(()) };
        if pushes + rest > self.total(layer) {
            return self.queue(number, push, pushes, rest, departures);
        }
        Sample { way: FORWARD, boxes, shove }.offer(&mut self.samples, meter);
        self.work += EXPAND_WORK;
        let reach = board.floor.reach(player, boxes);
        let number = self.states.set(boxes, reach, pushes, number, &meter.clock)?;
        self.advance(facts, Position { number, boxes, reach, pushes, rest, departures }, meter)
    }

    fn total(&self, layer: usize) -> u32 {
        self.guide.waste.least + 2 * layer as u32
    }
}

impl<const W: usize> Engine<W> for Astar<'_, W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        while meter.left() > 0 && self.best == u32::MAX {
            let Some(lowest) = self.open.iter().position(|layer| layer.least().is_some()) else {
                return Ok(Progress::Complete);
            };
            let proven = (lowest..self.open.len()).take_while(|&layer| {
                layer == lowest || u64::from(self.total(layer)) <= facts.lower
            });
            let first =
                proven.filter_map(|layer| Some((self.open[layer].least()?[0] >> 56, layer))).min();
            self.step(facts, first.map_or(lowest, |(_, layer)| layer), meter)?;
            meter.spend(std::mem::take(&mut self.work))?;
        }
        // Only positions within a proven bound are expanded, so the first solution is optimal.
        Ok(if self.best == u32::MAX { Progress::Paused } else { Progress::Complete })
    }

    fn lower_bound(&self, _: &Facts<W>) -> u64 {
        let lowest = self.open.iter().position(|layer| layer.least().is_some());
        lowest.map_or(self.guide.waste.least, |layer| self.total(layer)).min(self.best).into()
    }

    fn take_solution(&mut self) -> Option<(u64, Vec<Shove>)> {
        self.solution.take()
    }

    fn take_samples(&mut self, samples: &mut Vec<Sample<W>>) {
        samples.append(&mut self.samples);
    }
}
