//! One feature-space search.
//!
//! Positions are filed in [cells](super::cells) by their leading features, and the cells take
//! turns. A turn makes the cell's lightest untried move: the one that, with the moves before it,
//! departs least from what the [advisors] say. A move that leads to no better cell is a *setback*.

use bytemuck::{Pod, Zeroable};

use super::{
    advisors,
    candidates::{Candidate, Request},
    cells::{Cell, Cells, Entry},
    moves::MacroMove,
    score::Score,
    shared::{Env, Shared, file_roots},
    task::Task,
    weights::{Advice, Weights},
};
use crate::search::{
    board::{Bitboard, Position, Push, Side, union},
    outcome::Limit,
    prune::Extent,
    store::{Buffer, States},
};

/// What taking a move off a queue costs, in nodes.
const POP_WORK: u64 = 4;

/// A position that the search has expanded.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Visit {
    state: u32,
    /// The visit before, or this one for a root.
    parent: u32,
    /// The last visit on the way here that was no setback. It may be this one.
    last_gain: u32,
    step: MacroMove,
    weight: u16,
    /// How many of its moves have been queued.
    queued: u16,
}

/// The best position of a search so far.
#[derive(Clone, Copy)]
pub struct Best {
    pub score: Score,
    visit: u32,
    /// The search's nodes when the leading parts of the score last improved.
    pub spent: u64,
}

pub enum Step {
    Taken,
    /// No move is left.
    Exhausted,
    /// The two sides have met, and these pushes solve the level.
    Met(Vec<Push>),
}

pub struct Search<const W: usize> {
    pub side: Side,
    task: Task<W>,
    weights: Weights,
    /// Positions of an easier level are kept apart.
    own_states: Option<States<W>>,
    visits: Buffer<Visit>,
    /// A bit for each state.
    visited: Buffer<u64>,
    cells: Cells,
    /// How many of the shared best positions it has looked at.
    bests_seen: usize,
    /// How many of a position's moves are queued at first. Most of the others never get a turn.
    first_queued: usize,
    /// Nodes of work.
    pub spent: u64,
    pub best: Best,
}

impl<const W: usize> Search<W> {
    pub fn new(
        env: &mut Env<W>,
        side: Side,
        task: Task<W>,
        weights: Weights,
    ) -> Result<Self, Limit> {
        let (memory, params) = (&env.cx.facts.memory, &env.cx.facts.params);
        let mut this = Self {
            side,
            own_states: matches!(task, Task::Unpack(_)).then(|| States::new(memory)).transpose()?,
            task,
            weights,
            visits: Buffer::new(memory),
            visited: Buffer::new(memory),
            cells: Cells::new(memory),
            bests_seen: env.shared.bests[side]
                .len()
                .saturating_sub(params.inherited_positions as usize),
            first_queued: params.first_queued as usize,
            spent: 0,
            best: Best { score: Score::WORST, visit: 0, spent: 0 },
        };
        let roots = match &mut this.own_states {
            Some(states) => file_roots(states, env.cx.board(), side)?,
            None => env.shared.roots[side].clone(),
        };
        for state in roots {
            this.adopt(env, state)?;
        }
        Ok(this)
    }

    /// Makes a position of its side one of the search's roots, unless it has been there.
    pub fn adopt(&mut self, env: &mut Env<W>, state: u32) -> Result<(), Limit> {
        if self.has_visited(state) {
            return Ok(());
        }
        let parent = self.visits.len() as u32;
        self.visit(env, Visit { state, parent, last_gain: parent, ..Visit::zeroed() }, None)
    }

    fn has_visited(&self, state: u32) -> bool {
        self.visited.get(state as usize / 64).is_some_and(|word| word >> (state % 64) & 1 != 0)
    }

    pub fn best_state(&self) -> u32 {
        self.visits[self.best.visit as usize].state
    }

    fn position(&self, shared: &Shared<W>, visit: u32) -> Position<W> {
        let states = self.own_states.as_ref().unwrap_or(&shared.states);
        let node = states.get(self.visits[visit as usize].state);
        Position { side: self.side, boxes: node.key, reach: node.data.reach }
    }

    /// The moves that lead to the best position so far.
    pub fn best_path(&self) -> Vec<MacroMove> {
        let mut path: Vec<_> = moves_to(&self.visits, self.best.visit).collect();
        path.reverse();
        path
    }

    /// Tries one move, or takes up another search's best position.
    pub fn step(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let before = env.cx.meter.used();
        let step = match env.shared.bests[self.side].get(self.bests_seen) {
            Some(&state) if self.weights.cooperates => {
                self.bests_seen += 1;
                self.adopt(env, state).map(|()| Step::Taken)
            }
            _ => self.try_move(env),
        };
        self.spent += env.cx.meter.used() - before;
        step
    }

    fn try_move(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let (facts, floor, side) = (env.cx.facts, &env.cx.board().floor, self.side);
        let Some((cell, entry)) = self.cells.pop() else { return Ok(Step::Exhausted) };
        env.cx.spend(POP_WORK)?;
        if entry.is_last() {
            self.consider(env, entry.visit)?;
            self.queue(&mut env.shared.candidates.list, entry.visit, cell)?;
        }

        let (step, before) = (entry.step, self.position(env.shared, entry.visit));
        let (boxes, player) = (step.apply(floor, before.boxes), floor.after(side, step.last()));
        let parent = self.visits[entry.visit as usize];
        let states = self.own_states.as_ref().unwrap_or(&env.shared.states);
        let mut state = states.find(boxes, player);
        if state != 0 && states.get(state).data.cost != side.index() as u32 {
            return env.shared.join(&facts.board, side, parent.state, state).map(Step::Met);
        }
        if self.has_visited(state) || step.is_rejected(facts, &before, &mut env.cx.report.tally) {
            return Ok(Step::Taken);
        }
        if state == 0 {
            let reach = floor.reach(player, boxes);
            if let Some(corrals) = env.shared.corrals.as_mut().filter(|_| !step.vanishes())
                && let Some(counter) =
                    corrals.study(&mut env.cx, &Position { side, boxes, reach })?
            {
                env.cx.report.tally.add(counter, 1);
                return Ok(Step::Taken);
            }
            let states = self.own_states.as_mut().unwrap_or(&mut env.shared.states);
            state = states.set(boxes, reach, side.index() as u32, parent.state)?;
        }
        self.cells.rotate();
        let is_gain = cell.is_beaten_by(entry.score());
        let last_gain = if is_gain { self.visits.len() as u32 } else { parent.last_gain };
        let (parent, weight) = (entry.visit, entry.weight());
        self.visit(env, Visit { state, parent, last_gain, step, weight, queued: 0 }, Some(cell))?;
        Ok(Step::Taken)
    }

    /// Expands a position, which a move from `cell` has led to.
    fn visit(&mut self, env: &mut Env<W>, visit: Visit, cell: Option<Cell>) -> Result<(), Limit> {
        while self.visited.len() <= visit.state as usize / 64 {
            self.visited.push(0)?;
        }
        self.visited[visit.state as usize / 64] |= 1 << (visit.state % 64);
        let number = self.visits.len() as u32;
        self.visits.push(visit)?;
        let score = self.consider(env, number)?;
        if score.leading(2) < self.best.score.leading(2) {
            self.best.spent = self.spent;
            if self.own_states.is_none() && cell.is_some() {
                env.shared.bests[self.side].push(visit.state);
            }
        }
        if score < self.best.score {
            (self.best.score, self.best.visit) = (score, number);
            if env.cx.report.tally.is_wanted {
                env.cx.report.note(&env.cx.facts.board, self.position(env.shared, number));
            }
        }
        let cell = self.cells.file(score, cell.filter(|_| !self.weights.files_setbacks));
        self.queue(&mut env.shared.candidates.list, number, cell)
    }

    /// Leaves the moves of a visit in the shared candidates, and returns its score.
    fn consider(&mut self, env: &mut Env<W>, number: u32) -> Result<Score, Limit> {
        let Visit { parent, last_gain, step, queued, .. } = self.visits[number as usize];
        let (board, position) = (env.cx.board(), self.position(env.shared, number));
        let before = (parent != number).then(|| self.position(env.shared, parent));
        let (mut work, mut extent) = (0, Extent::Whole);
        if let Task::Unpack(sinks) = &mut self.task {
            let used = moves_to(&self.visits, number).filter(|step| step.vanishes());
            let used: Bitboard<W> = used.map(|step| step.to(&board.floor)).collect();
            if !sinks.view(position.boxes, board.targets(self.side) - used) {
                env.shared.candidates.list.clear();
                return Ok(Score::WORST);
            }
            (work, extent) = (2 * position.boxes.len() as u64, Extent::Part);
        }

        let mut movers = union(env.cx.pushes(&position, extent));
        // Wherever the box just moved can go now, it could have gone at once.
        if before.is_some() && !step.vanishes() {
            movers -= Bitboard::one(step.to(&board.floor));
        }
        if let Some(steps) = self.weights.focus.filter(|_| last_gain != number) {
            movers &= position.affected(board, &self.position(env.shared, last_gain), steps);
        }
        // One more than is queued tells whether there are more. Advisors need to see them all.
        let advice = self.weights.advice;
        let enough =
            if queued == 0 && advice == Advice::None { self.first_queued + 1 } else { usize::MAX };
        let (Shared { geography, candidates, .. }, Self { task, weights, .. }) =
            (&mut *env.shared, self);
        let request = Request { position, movers, enough, task, weights, geography };
        let score = candidates.find(env.cx.facts, request, &mut work);
        if advice != Advice::None {
            advisors::weigh(env.cx.facts, advice, &mut candidates.list, (&position, score), before);
            work += candidates.list.len() as u64;
        }
        env.cx.spend(work * (W as u64 + 2) / 16).map(|()| score)
    }

    /// Queues the next few of a visit's moves, each time several times as many as before.
    fn queue(
        &mut self,
        candidates: &mut [Candidate],
        number: u32,
        cell: Cell,
    ) -> Result<(), Limit> {
        let visit = &mut self.visits[number as usize];
        let first = usize::from(visit.queued).min(candidates.len());
        let end = (4 * first).max(self.first_queued).min(candidates.len()).min(u16::MAX.into());
        let more = first < end && end < candidates.len();
        if more {
            candidates.select_nth_unstable(end - 1);
        }
        if 0 < first && first < end {
            candidates[..end - usize::from(more)].select_nth_unstable(first - 1);
        }
        visit.queued = end as u16;
        for (at, candidate) in candidates.iter().enumerate().take(end).skip(first) {
            let (weight, last) =
                (visit.weight.saturating_add(candidate.weight), more && at + 1 == end);
            self.cells
                .push(cell, Entry::new(weight, candidate.score, last, number, candidate.step))?;
        }
        Ok(())
    }
}

/// The moves that lead to `visit`, the last first.
fn moves_to(visits: &[Visit], mut visit: u32) -> impl Iterator<Item = MacroMove> {
    std::iter::from_fn(move || {
        let Visit { parent, step, .. } = visits[visit as usize];
        (std::mem::replace(&mut visit, parent) != parent).then_some(step)
    })
}
