//! One feature-space search: the FESS algorithm of Yaron Shoham and Jonathan Schaeffer.

use bytemuck::{Pod, Zeroable};

use super::{
    advice,
    aim::Aim,
    cells::{Cell, Cells, Entry},
    choices::Choice,
    ground::{Ground, file_roots},
    hauls::{Move, Position},
    style::{Advice, Score, Style},
};
use crate::search::{
    Limit,
    bits::Bits,
    board::Shove,
    cpu,
    engine::Facts,
    memory::{Buffer, Memory},
    meter::Meter,
    states::States,
};

/// How many of a position's moves are queued at first. Most of the others never get a turn.
const FIRST_QUEUED: usize = 8;
/// What taking a move off a queue costs, in nodes.
const POP_WORK: u64 = 4;
/// How many of the highlights from before its time a strand looks at.
const RECENT: usize = 20;

/// A position that the strand has expanded.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Visit {
    state: u32,
    /// The visit before, or this one for a root.
    parent: u32,
    /// The last visit on the way here that was no setback. It may be this one.
    summit: u32,
    haul: Move,
    weight: u16,
    /// How many of its moves have been queued.
    queued: u16,
}

/// The best position of a strand so far.
#[derive(Clone, Copy)]
pub(super) struct Best {
    pub score: Score,
    visit: u32,
    /// The strand's nodes when the leading parts of the score last improved.
    pub spent: u64,
}

pub(super) enum Step {
    Taken,
    /// No move is left.
    Exhausted,
    /// The two ways have met, and these pushes solve the level.
    Met(Vec<Shove>),
}

pub(super) struct Strand<'a, const W: usize> {
    pub way: usize,
    aim: Aim<'a, W>,
    style: Style,
    /// Positions of an easier level are kept apart.
    own_states: Option<States<'a, W>>,
    visits: Buffer<'a, Visit>,
    /// A bit for each state.
    visited: Buffer<'a, u64>,
    cells: Cells<'a>,
    /// How many of the ground's highlights it has looked at.
    heard: usize,
    /// Nodes of work.
    pub spent: u64,
    pub best: Best,
}

impl<'a, const W: usize> Strand<'a, W> {
    pub fn new(
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        (way, aim, style): (usize, Aim<'a, W>, Style),
        memory: Memory<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let own_states = matches!(aim, Aim::Clear(_)).then(|| States::new(memory)).transpose()?;
        let (visits, visited) = (Buffer::new(memory), Buffer::new(memory));
        let (cells, best) = (Cells::new(memory), Best { score: Score::WORST, visit: 0, spent: 0 });
        let mut this = Self {
            way,
            aim,
            style,
            own_states,
            visits,
            visited,
            cells,
            best,
            spent: 0,
            heard: ground.highlights[way].len().saturating_sub(RECENT),
        };
        let roots = match &mut this.own_states {
            Some(states) => file_roots(states, &facts.board, way, &meter.clock)?,
            None => ground.roots[way].clone(),
        };
        for state in roots {
            this.adopt(facts, ground, state, meter)?;
        }
        Ok(this)
    }

    /// Makes a position of its way one of the strand's roots, unless it has been there.
    pub fn adopt(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        state: u32,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        if self.has_visited(state) {
            return Ok(());
        }
        let parent = self.visits.len() as u32;
        let root = Visit { state, parent, summit: parent, ..Visit::zeroed() };
        self.visit(facts, ground, root, None, meter)
    }

    fn has_visited(&self, state: u32) -> bool {
        self.visited.get(state as usize / 64).is_some_and(|word| word >> (state % 64) & 1 != 0)
    }

    pub fn best_state(&self) -> u32 {
        self.visits[self.best.visit as usize].state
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
        let mut path: Vec<_> = Self::moves_to(&self.visits, self.best.visit).collect();
        path.reverse();
        path
    }

    /// Tries one move, or takes up a highlight.
    pub fn step(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        meter: &mut Meter,
    ) -> Result<Step, Limit> {
        let before = meter.used();
        let step = match ground.highlights[self.way].get(self.heard) {
            Some(&state) if self.style.sociable => {
                self.heard += 1;
                self.adopt(facts, ground, state, meter).map(|()| Step::Taken)
            }
            _ => self.try_move(facts, ground, meter),
        };
        self.spent += meter.used() - before;
        step
    }

    fn try_move(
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
            self.queue(&mut ground.choices.list, entry.visit, cell)?;
        }
        let (haul, before) = (entry.haul, self.position(ground, entry.visit));
        let (boxes, player) = (haul.apply(floor, before.boxes), floor.after(way, haul.last()));
        let parent = self.visits[entry.visit as usize].state;
        let states = self.own_states.as_ref().unwrap_or(&ground.states);
        let mut state = states.find(boxes, player);
        if state != 0 && states.get(state).data.cost != way as u32 {
            return ground.join(board, way, parent, state, &meter.clock).map(Step::Met);
        }
        if self.has_visited(state) || before.is_killed_by(facts, haul) {
            return Ok(Step::Taken);
        }
        if state == 0 {
            let reach = floor.reach(player, boxes);
            let dead = !haul.vanishes() && ground.corrals.study(facts, way, boxes, reach, meter)?;
            if dead {
                return Ok(Step::Taken);
            }
            let states = self.own_states.as_mut().unwrap_or(&mut ground.states);
            state = states.set(boxes, reach, way as u32, parent, &meter.clock)?;
        }
        self.cells.rotate();
        let summit = if cell.is_beaten_by(entry.score()) {
            self.visits.len() as u32
        } else {
            self.visits[entry.visit as usize].summit
        };
        let visit =
            Visit { state, parent: entry.visit, summit, haul, weight: entry.weight(), queued: 0 };
        self.visit(facts, ground, visit, Some(cell), meter)?;
        Ok(Step::Taken)
    }

    /// Expands a position, which a move from `cell` has led to.
    fn visit(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        visit: Visit,
        cell: Option<Cell>,
        meter: &mut Meter,
    ) -> Result<(), Limit> {
        while self.visited.len() <= visit.state as usize / 64 {
            self.visited.push(0)?;
        }
        self.visited[visit.state as usize / 64] |= 1 << (visit.state % 64);
        let number = self.visits.len() as u32;
        self.visits.push(visit)?;
        let score = self.consider(facts, ground, number, meter)?;
        if score.leading(2) < self.best.score.leading(2) {
            self.best.spent = self.spent;
            if self.own_states.is_none() && cell.is_some() {
                ground.highlights[self.way].push(visit.state);
            }
        }
        if score < self.best.score {
            (self.best.score, self.best.visit) = (score, number);
        }
        let cell = self.cells.file(score, cell.filter(|_| !self.style.restless));
        self.queue(&mut ground.choices.list, number, cell)
    }

    /// Leaves the moves of a visit in the ground's choices, and returns its score.
    fn consider(
        &mut self,
        facts: &Facts<W>,
        ground: &mut Ground<'a, W>,
        number: u32,
        meter: &mut Meter,
    ) -> Result<Score, Limit> {
        let (Visit { parent, summit, haul, .. }, position) =
            (self.visits[number as usize], self.position(ground, number));
        let before = (parent != number).then(|| self.position(ground, parent));
        // Wherever the box just moved can go now, it could have gone at once.
        let mut resting = before.map_or(Bits::EMPTY, |_| {
            Bits::one(haul.to(&facts.board.floor)).only_if(!haul.vanishes())
        });
        if let Some(steps) = self.style.focus.filter(|_| summit != number) {
            resting |= position.boxes
                - position.affected(&facts.board, &self.position(ground, summit), steps);
        }
        let mut work = 0;
        if let Aim::Clear(sinks) = &mut self.aim {
            let used = Self::moves_to(&self.visits, number).filter(|haul| haul.vanishes());
            let used: Bits<W> = used.map(|haul| haul.to(&facts.board.floor)).collect();
            if !sinks.view(position.boxes, facts.board.targets(self.way) - used) {
                ground.choices.list.clear();
                return Ok(Score::WORST);
            }
            work += 2 * position.boxes.len() as u64;
        }
        // One more than is queued tells whether there are more. Advisors need to see them all.
        let first = self.visits[number as usize].queued == 0 && self.style.advice == Advice::None;
        let enough = if first { FIRST_QUEUED + 1 } else { usize::MAX };
        let Ground { terrain, choices, .. } = ground;
        let score = cpu::fastest(
            facts.rules.vectors,
            #[inline(always)]
            || {
                choices.list(
                    facts,
                    terrain,
                    (&mut self.aim, &self.style),
                    &position,
                    (resting, enough),
                    &mut work,
                )
            },
        );
        if self.style.advice != Advice::None {
            advice::weigh(facts, self.style.advice, &mut choices.list, (&position, score), before);
            work += choices.list.len() as u64;
        }
        meter.spend(work * (W as u64 + 2) / 16).map(|()| score)
    }

    /// Queues the next few of a visit's moves, each time several times as many as before.
    fn queue(&mut self, choices: &mut [Choice], number: u32, cell: Cell) -> Result<(), Limit> {
        let visit = &mut self.visits[number as usize];
        let first = usize::from(visit.queued).min(choices.len());
        let end = (4 * first).max(FIRST_QUEUED).min(choices.len()).min(u16::MAX.into());
        let more = first < end && end < choices.len();
        if more {
            choices.select_nth_unstable(end - 1);
        }
        if 0 < first && first < end {
            choices[..end - usize::from(more)].select_nth_unstable(first - 1);
        }
        visit.queued = end as u16;
        for (at, choice) in choices.iter().enumerate().take(end).skip(first) {
            let weight = visit.weight.saturating_add(choice.weight);
            let last = more && at + 1 == end;
            self.cells.push(cell, Entry::new(weight, choice.score, last, number, choice.haul))?;
        }
        Ok(())
    }
}
