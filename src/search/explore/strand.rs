//! One feature-space search: the FESS algorithm of Yaron Shoham and Jonathan Schaeffer.

use bytemuck::{Pod, Zeroable};

use super::{
    advice::{Advice, Approach, is_dead},
    aim::{Aim, Score},
    cells::{Cells, Entry},
    hauls::{Move, Position},
    terrain::Terrain,
};
use crate::search::{
    Limit,
    bits::Bits,
    board::{FORWARD, Shove},
    cpu,
    deadlock::CorralLearner,
    engine::Facts,
    memory::{Buffer, Memory},
    meter::Meter,
    states::States,
};

/// How many of a position's moves are queued at first. Most of the others never get a turn.
const FIRST_QUEUED: u64 = 8;
/// What taking a move off a queue costs, in nodes.
const POP_WORK: u64 = 4;
const CORRALS: u64 = 1;

/// What the strands of an explorer share.
pub(super) struct Ground<'a, const W: usize> {
    /// By way.
    pub terrain: [Terrain<'a, W>; 2],
    /// The positions reached. Each has as its cost the way that came first.
    pub states: States<'a, W>,
    pub corrals: CorralLearner<W>,
    pub advice: Advice<W>,
}

/// In what order a strand tries the moves in a cell.
#[derive(Clone, Copy)]
pub(super) struct Temper {
    /// Whether departures from advice add up along a path, or only the last one counts.
    pub patient: u64,
    /// The weight for each doubling of the moves that a cell has tried to the same square.
    pub boredom: u64,
}

/// A position that the strand has expanded.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Visit {
    state: u32,
    /// The visit before, or this one for a root.
    parent: u32,
    haul: Move,
    weight: u16,
    /// How many of its moves have been queued.
    queued: u16,
}

pub(super) enum Step {
    Taken,
    /// No move is left.
    Exhausted,
    /// The two ways have met, and these pushes solve the level.
    Met(Vec<Shove>),
}

pub(super) struct Strand<'a, const W: usize> {
    way: usize,
    aim: Aim<'a, W>,
    temper: Temper,
    /// Positions of an easier level are kept apart.
    own_states: Option<States<'a, W>>,
    visits: Buffer<'a, Visit>,
    /// A bit for each state.
    visited: Buffer<'a, u64>,
    cells: Cells<'a>,
    /// The best score so far, and its visit.
    pub best: (Score, u32),
}

impl<'a, const W: usize> Strand<'a, W> {
    pub fn new(
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        (way, aim, temper): (usize, Aim<'a, W>, Temper),
        memory: Memory<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let board = &facts.board;
        let own_states = matches!(aim, Aim::Clear(_)).then(|| States::new(memory)).transpose()?;
        let (visits, visited) = (Buffer::new(memory), Buffer::new(memory));
        let (cells, best) = (Cells::new(board.layout.area(), memory), (Score::WORST, 0));
        let mut this = Self { way, aim, temper, own_states, visits, visited, cells, best };
        let boxes = board.origin[way];
        let mut squares =
            if way == FORWARD { Bits::one(board.player) } else { board.floor.squares - boxes };
        while squares.any() {
            let reach = board.floor.reach(squares.first(), boxes);
            squares -= reach;
            let states = this.own_states.as_mut().unwrap_or(&mut ground.states);
            let state = match states.find(boxes, reach.first()) {
                0 => states.set(boxes, reach, way as u32, 0, &meter.clock)?,
                // A level that starts solved has the same root for both ways.
                state if states.get(state).data.cost != way as u32 => {
                    states.add_unlisted(boxes, reach, 0, &meter.clock)?
                }
                state => state,
            };
            let parent = this.visits.len() as u32;
            let visit = Visit { state, parent, haul: Move::zeroed(), weight: 0, queued: 0 };
            this.visit(facts, ground, visit, None, meter)?;
        }
        Ok(this)
    }

    fn position(&self, ground: &Ground<W>, visit: u32) -> Position<W> {
        let states = self.own_states.as_ref().unwrap_or(&ground.states);
        let node = states.get(self.visits[visit as usize].state);
        Position { way: self.way, boxes: node.boxes, reach: node.data.reach }
    }

    /// The moves that lead to `visit`, the last first.
    fn moves_to(visits: &[Visit], mut visit: u32) -> impl Iterator<Item = Move> {
        std::iter::from_fn(move || {
            let Visit { parent, haul, .. } = visits[visit as usize];
            (std::mem::replace(&mut visit, parent) != parent).then_some(haul)
        })
    }

    /// The moves that lead to the best position so far.
    pub fn best_path(&self) -> Vec<Move> {
        let mut path: Vec<_> = Self::moves_to(&self.visits, self.best.1).collect();
        path.reverse();
        path
    }

    /// Tries one move.
    pub fn step(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<Step, Limit> {
        let (board, floor, way) = (&facts.board, &facts.board.floor, self.way);
        let Some((cell, entry)) = self.cells.pop() else { return Ok(Step::Exhausted) };
        meter.spend(POP_WORK)?;

        if entry.is_last() {
            self.consider(facts, ground, entry.visit, meter)?;
            self.queue(&mut ground.advice, entry.visit, cell)?;
        }
        let (haul, before) = (entry.haul, self.position(ground, entry.visit));
        let (boxes, player) = (haul.apply(floor, before.boxes), floor.after(way, haul.last()));
        let parent = self.visits[entry.visit as usize].state;
        let states = self.own_states.as_mut().unwrap_or(&mut ground.states);
        let mut state = states.find(boxes, player);
        if state != 0 && states.get(state).data.cost != way as u32 {
            let reach = states.get(state).data.reach;
            let mut ends = [states.add_unlisted(boxes, reach, parent, &meter.clock)?, state];
            ends.swap(0, way);
            let pulls = states.path(board, FORWARD ^ 1, ends[1]);
            let mut pushes = states.path(board, FORWARD, ends[0]);
            pushes.extend(pulls.into_iter().rev().map(|pull| floor.reverse(pull)));
            return Ok(Step::Met(pushes));
        }
        let seen =
            self.visited.get(state as usize / 64).is_some_and(|it| it >> (state % 64) & 1 != 0);
        if seen
            || is_dead(facts, &before, haul)
            || self.cells.defer(cell, entry, haul.to(floor), self.temper.boredom)?
        {
            return Ok(Step::Taken);
        }
        if state == 0 {
            let reach = floor.reach(player, boxes);
            let dead = CORRALS > 0
                && !haul.vanishes()
                && ground.corrals.study(facts, way, boxes, reach, meter)?;
            if dead {
                return Ok(Step::Taken);
            }
            state = states.set(boxes, reach, way as u32, parent, &meter.clock)?;
        }
        self.cells.rotate();
        let weight =
            if self.temper.patient == 1 { entry.weight(self.temper.boredom) as u16 } else { 0 };
        let visit = Visit { state, parent: entry.visit, haul, weight, queued: 0 };
        self.visit(facts, ground, visit, Some(cell), meter)?;
        Ok(Step::Taken)
    }

    /// Expands a position, which a move from `cell` has led to.
    fn visit(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        visit: Visit,
        cell: Option<usize>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        while self.visited.len() <= visit.state as usize / 64 {
            self.visited.push(0)?;
        }
        self.visited[visit.state as usize / 64] |= 1 << (visit.state % 64);
        let number = self.visits.len() as u32;
        self.visits.push(visit)?;
        let score = self.consider(facts, ground, number, meter)?;
        self.best = self.best.min((score, number));
        let cell = self.cells.file(score, cell)?;
        self.queue(&mut ground.advice, number, cell)
    }

    /// Leaves the moves of a visit in the ground's advice, and returns its score.
    fn consider(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        number: u32,
        meter: &mut Meter,
    ) -> Result<Score, Limit> {
        let (Visit { parent, haul, .. }, position) =
            (self.visits[number as usize], self.position(ground, number));
        let approach =
            (parent != number).then(|| Approach { before: self.position(ground, parent), haul });
        let mut work = 0;
        if let Aim::Clear(sinks) = &mut self.aim {
            let used = Self::moves_to(&self.visits, number).filter(|haul| haul.vanishes());
            let used: Bits<W> = used.map(|haul| haul.to(&facts.board.floor)).collect();
            if !sinks.view(position.boxes, facts.board.targets(self.way) - used) {
                ground.advice.choices.clear();
                return Ok(Score::WORST);
            }
            work += 2 * position.boxes.len() as u64;
        }
        let Ground { terrain, advice, .. } = ground;
        let score = cpu::fastest(
            facts.rules.vectors,
            #[inline(always)]
            || advice.consider(facts, terrain, &mut self.aim, &position, approach, &mut work),
        );
        meter.spend(work * (W as u64 + 2) / 16).map(|()| score)
    }

    /// Queues the next few of a visit's moves, each time several times as many as before.
    fn queue(&mut self, advice: &mut Advice<W>, number: u32, cell: usize) -> Result<(), Limit> {
        let (visit, choices) = (&mut self.visits[number as usize], &mut advice.choices);
        if self.temper.patient == 2 {
            for choice in choices.iter_mut() {
                choice.weight = 0;
            }
        }
        let first = usize::from(visit.queued).min(choices.len());
        let end = (4 * first).max(FIRST_QUEUED as usize).min(choices.len()).min(u16::MAX.into());
        let more = first < end && end < choices.len();
        if more {
            choices.select_nth_unstable(end - 1);
        }
        if 0 < first && first < end {
            choices[..end - usize::from(more)].select_nth_unstable(first - 1);
        }
        visit.queued = end as u16;
        for (at, choice) in choices.iter().enumerate().take(end).skip(first) {
            let weight = u64::from(visit.weight) + u64::from(choice.weight);
            let last = more && at + 1 == end;
            self.cells.push(cell, Entry::new(weight, choice.score, last, number, choice.haul))?;
        }
        Ok(())
    }
}
