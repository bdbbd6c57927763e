//! One feature-space search, which is a leg of a pincer.
//!
//! Positions are filed in [cells](super::cells) by their leading features, and the cells take
//! turns. A turn makes the cell's best untried move. A move that leads to no better cell is a *setback*.

use bytemuck::Zeroable;

use super::{
    candidates::{Candidate, Request},
    cells::{Cell, Cells, Entry},
    endings::Ending,
    novelty::Novelty,
    score::Score,
    shared::{Env, Shared},
    task::{Distance, Task},
    tree::{Tree, Visit},
    weights::Weights,
};
use crate::search::{
    board::{Bitboard, Position, Push, Side, Successor, union},
    outcome::Limit,
    proof::deadlock::Extent,
    stats::Counter,
};

/// What taking a move off a queue costs, in nodes.
const POP_WORK: u64 = 4;
/// How many of a position's moves are queued at first. Most of the others never get a turn.
const FIRST_QUEUED: usize = 8;

/// The best position of a search so far.
#[derive(Clone, Copy)]
struct Best {
    score: Score,
    visit: u32,
    /// The search's nodes when the leading parts of the score last improved.
    spent: u64,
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
    tree: Tree,
    cells: Cells,
    novelty: Option<Novelty<W>>,
    /// Nodes of work.
    spent: u64,
    best: Best,
    /// The earlier best positions, in case the latest turns out dead.
    records: Vec<Best>,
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
            task,
            weights,
            tree: Tree::new(memory),
            cells: Cells::new(weights.seed, params.cell_bias, memory),
            novelty: weights
                .sight
                .filter(|_| params.novelty)
                .map(|steps| Novelty::new(&env.cx.board().floor, steps, memory))
                .transpose()?,
            spent: 0,
            best: Best { score: Score::WORST, visit: 0, spent: 0 },
            records: Vec::new(),
        };
        for state in env.shared.roots[side].clone() {
            this.adopt(env, state)?;
        }
        Ok(this)
    }

    /// Makes a position of its side one of the search's roots, unless it has been there.
    pub fn adopt(&mut self, env: &mut Env<W>, state: u32) -> Result<(), Limit> {
        if self.tree.has(state) {
            return Ok(());
        }
        let parent = self.tree.next();
        self.visit(env, Visit { state, parent, last_gain: parent, ..Visit::zeroed() }, None)
    }

    /// Nodes since it has last made progress.
    pub fn idle(&self) -> u64 {
        self.spent - self.best.spent
    }

    /// Whether its task is to spread the boxes out.
    pub fn spreads(&self) -> bool {
        matches!(self.task.distance, Distance::Nearness(_))
    }

    /// Returns its best position. If that was to be near another, it is also left to later pincers.
    pub fn end(self, env: &mut Env<W>) -> Ending {
        let Best { score, visit, .. } = self.best;
        let ending = Ending { score, side: self.side, state: self.tree[visit].state };
        if !self.spreads() {
            env.shared.endings.add(ending);
        }
        ending
    }

    fn position(&self, shared: &Shared<W>, visit: u32) -> Position<W> {
        let node = shared.states.get(self.tree[visit].state);
        Position { side: self.side, boxes: node.key, reach: node.data.reach }
    }

    /// Whether it leaves out no move that could lead to a solution.
    pub fn tries_every_move(&self) -> bool {
        self.weights.focus.is_none()
    }

    /// Tries one move.
    pub fn step(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let before = env.cx.meter.used();
        let step = self.try_move(env);
        self.spent += env.cx.meter.used() - before;
        step
    }

    fn try_move(&mut self, env: &mut Env<W>) -> Result<Step, Limit> {
        let (facts, floor, side) = (env.cx.facts, &env.cx.board().floor, self.side);
        let Some((cell, entry)) = self.cells.pop() else { return Ok(Step::Exhausted) };
        env.cx.spend(POP_WORK)?;
        if self.is_dead(env, entry.visit)? {
            return Ok(Step::Taken);
        }
        if entry.is_last() {
            self.consider(env, entry.visit)?;
            self.queue(&mut env.shared.candidates.list, entry.visit, cell)?;
        }

        let staleness = self.novelty.as_ref().map_or(0, |it| it.staleness(entry.scene));
        if staleness > entry.staleness {
            return self.cells.push(cell, entry.put_off(staleness)).map(|()| Step::Taken);
        }

        let (step, before) = (entry.step, self.position(env.shared, entry.visit));
        let (boxes, player) = (step.apply(floor, before.boxes), floor.after(side, step.last));
        let parent = self.tree[entry.visit];
        let states = &env.shared.states;
        let mut state = states.find(boxes, player);
        if state != 0 && states.get(state).data.cost != side.index() as u32 {
            return env.shared.join(&facts.board, side, parent.state, state).map(Step::Met);
        }
        if self.tree.has(state)
            || env.cx.rejects(Successor { side, boxes, push: step.last }, Extent::Whole)
        {
            return Ok(Step::Taken);
        }
        if state == 0 {
            let reach = floor.reach(player, boxes);
            if let Some(corrals) = &mut env.shared.corrals
                && corrals.study(&mut env.cx, &Position { side, boxes, reach })?
            {
                env.cx.report.tally.add(Counter::Corrals, 1);
                return Ok(Step::Taken);
            }
            state = env.shared.states.set(boxes, reach, side.index() as u32, parent.state)?;
        }
        self.novelty.iter_mut().for_each(|novelty| novelty.count(entry.scene));
        let is_gain = cell.is_beaten_by(entry.merit());
        let last_gain = if is_gain { self.tree.next() } else { parent.last_gain };
        let (parent, learnt) = (entry.visit, facts.pruning.learnt);
        let visit = Visit { state, parent, last_gain, step, learnt, ..Visit::zeroed() };
        self.visit(env, visit, Some(cell)).map(|()| Step::Taken)
    }

    /// Whether `visit` is dead, by what has been learnt since it was made. If so, it goes back to the first
    /// dead position on the way there, and drops all that this has led to.
    fn is_dead(&mut self, env: &mut Env<W>, visit: u32) -> Result<bool, Limit> {
        let (facts, mut work) = (env.cx.facts, 0);
        if self.tree[visit].learnt < facts.pruning.learnt {
            self.tree[visit].learnt = facts.pruning.learnt;
            let finds = |visit| {
                work += 1 + facts.board.box_count() as u64 / 4;
                Some((
                    visit,
                    facts.pruning.find_pattern(&facts.board, &self.position(env.shared, visit))?,
                ))
            };
            if let Some((first, counter)) = self.tree.line(visit).map_while(finds).last() {
                env.cx.report.tally.add(counter, 1);
                self.tree.condemn(first);
                while self.tree[self.best.visit].is_dead()
                    && let Some(earlier) = self.records.pop()
                {
                    self.best = Best { spent: self.best.spent, ..earlier };
                }
            }
            env.cx.spend(work)?;
        }
        Ok(self.tree[visit].is_dead())
    }

    /// Expands a position, which a move from `cell` has led to.
    fn visit(&mut self, env: &mut Env<W>, visit: Visit, cell: Option<Cell>) -> Result<(), Limit> {
        let number = self.tree.add(visit)?;
        let score = self.consider(env, number)?;
        if score.cell() < self.best.score.cell() {
            self.best.spent = self.spent;
        }
        if score < self.best.score {
            self.records.extend((number > 0).then_some(self.best));
            (self.best.score, self.best.visit) = (score, number);
            if env.cx.report.tally.is_wanted {
                env.cx.facts.note(env.cx.report, self.position(env.shared, number));
            }
        }
        let cell = self.cells.file(score, cell);
        self.queue(&mut env.shared.candidates.list, number, cell)
    }

    /// Leaves the moves of a visit in the shared candidates, and returns its score.
    fn consider(&mut self, env: &mut Env<W>, number: u32) -> Result<Score, Limit> {
        let Visit { parent, last_gain, step, queued, .. } = self.tree[number];
        let (board, position) = (env.cx.board(), self.position(env.shared, number));
        let mut movers = union(env.cx.pushes(&position, Extent::Whole));
        // Wherever the box just moved can go now, it could have gone at once.
        if parent != number {
            movers -= Bitboard::one(step.to(&board.floor));
        }
        if let Some(steps) = self.weights.focus.filter(|_| last_gain != number) {
            movers &= position.affected(board, &self.position(env.shared, last_gain), steps);
        }
        // One more than is queued tells whether there are more.
        let enough = if queued == 0 { FIRST_QUEUED + 1 } else { usize::MAX };
        let (Self { task, weights, novelty, .. }, mut work) = (self, 0);
        let request =
            Request { position, movers, enough, task, weights, novelty: novelty.as_ref() };
        let score = env.shared.candidates.find(env.cx.facts, request, &mut work);
        env.cx.spend(work * (W as u64 + 2) / 16).map(|()| score)
    }

    /// Queues the next few of a visit's moves, each time several times as many as before.
    fn queue(
        &mut self,
        candidates: &mut [Candidate],
        number: u32,
        cell: Cell,
    ) -> Result<(), Limit> {
        let visit = &mut self.tree[number];
        let first = (visit.queued as usize).min(candidates.len());
        let end = (4 * first).max(FIRST_QUEUED).min(candidates.len());
        let more = first < end && end < candidates.len();
        if more {
            candidates.select_nth_unstable(end - 1);
        }
        if 0 < first && first < end {
            candidates[..end - usize::from(more)].select_nth_unstable(first - 1);
        }
        visit.queued = end as u32;
        for (at, &candidate) in candidates.iter().enumerate().take(end).skip(first) {
            self.cells.push(cell, Entry::new(candidate, more && at + 1 == end, number))?;
        }
        Ok(())
    }
}
