//! One feature-space search, which is a leg of a pincer.
//!
//! Positions are filed in [cells](super::cells) by their leading features, and the cells take
//! turns. A turn makes the cell's best untried move. A move that leads to no better cell is a *setback*.

use bytemuck::Zeroable;

use super::{
    candidates::{Outlooks, Request},
    cells::{Cell, Cells, Entry},
    endings::Ending,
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
const FIRST_QUEUED: usize = 6;
/// The positions on the way to its best at which a leg lays blame.
const BLAMED: usize = 3;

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
    /// Nodes of work.
    spent: u64,
    best: Best,
    /// The earlier best positions, in case the latest turns out dead.
    records: Vec<Best>,
    outlooks: Outlooks,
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
            spent: 0,
            best: Best { score: Score::WORST, visit: 0, spent: 0 },
            records: Vec::new(),
            outlooks: Outlooks::new(env.cx.board()),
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
        if self.weights.guide > 0 {
            self.blame(env);
        }
        ending
    }

    /// Looks at a few positions on the way to the best one. The guide blames the unsettled squares that
    /// are stuck from there on: their box, or their gap, is still unsettled in the end, wherever it has gone.
    fn blame(&self, env: &mut Env<W>) {
        let Shared { states, guidance: Some(guidance), .. } = env.shared else { return };
        let line = self.tree.line(self.best.visit).map(|it| states.get(self.tree[it].state).key);
        let (line, targets) =
            (Vec::from_iter(line), env.cx.board().floor.squares - self.task.unwanted);
        let (mut later, spacing) = (line[0], line.len().div_ceil(BLAMED));
        let mut stuck = later ^ targets;
        guidance.view(self.side.opposite(), targets);
        for (back, boxes) in line.into_iter().enumerate() {
            let ends = boxes ^ std::mem::replace(&mut later, boxes);
            stuck = (stuck - ends) | (ends & (boxes ^ targets)).only_if(stuck.meets(ends));
            if back % spacing == 0 {
                guidance.view(self.side, boxes);
                guidance.blame(stuck, env.cx.facts.params.blame as i8);
            }
        }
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
        if entry.is_stand_in() {
            self.consider(env, entry.visit)?;
            return self.queue(env.shared, entry.visit, cell).map(|()| Step::Taken);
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
        let is_gain = cell.is_beaten_by(entry.score());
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
        self.queue(env.shared, number, cell)
    }

    /// Leaves the best moves of a visit in the shared candidates, each time several times as many as
    /// before. Returns its score.
    fn consider(&mut self, env: &mut Env<W>, number: u32) -> Result<Score, Limit> {
        let Visit { parent, last_gain, step, queued, .. } = self.tree[number];
        let (board, position) = (env.cx.board(), self.position(env.shared, number));
        let mut movers = union(env.cx.pushes(&position, Extent::Whole));
        let affected =
            |since, steps| position.affected(board, &self.position(env.shared, since), steps);
        // Wherever the box just moved can go now, it could have gone at once.
        if parent != number {
            movers -= Bitboard::one(step.to(&board.floor));
        }
        if let Some(steps) = self.weights.focus.filter(|_| last_gain != number) {
            movers &= affected(last_gain, steps);
        }
        let urgent = if parent != number && queued == 0 { affected(parent, 1) } else { movers };
        let enough = (4 * queued as usize).max(FIRST_QUEUED);
        self.tree[number].queued = enough as u32;

        let (Self { task, weights, outlooks, .. }, mut work) = (self, 0);
        let Shared { candidates, guidance, .. } = env.shared;
        let guidance = guidance.as_mut().filter(|_| weights.guide > 0);
        let request =
            Request { position, movers, urgent, outlooks, enough, task, weights, guidance };
        let score = candidates.find(env.cx.facts, request, &mut work);
        let guiding = env.shared.guidance.as_mut().map_or(0, |it| it.guide.take_nodes());
        env.cx.spend(work * (W as u64 + 2) / 16 + guiding).map(|()| score)
    }

    /// Queues the candidates of a visit, and a stand-in for its other moves.
    fn queue(&mut self, shared: &Shared<W>, number: u32, cell: Cell) -> Result<(), Limit> {
        let moves = shared.candidates.list.iter().map(|&it| Entry::new(it, number));
        let rest = shared.candidates.rest.map(|score| Entry::stand_in(score, number));
        moves.chain(rest).try_for_each(|entry| self.cells.push(cell, entry))
    }
}
