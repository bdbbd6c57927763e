//! One feature-space search.
//!
//! Positions are filed in [cells](super::cells) by their leading features, and the cells take
//! turns. A turn makes the cell's lightest untried move: the one that, with the moves before it,
//! departs least from what the [advisors] say. A move that leads to no better cell is a *setback*.

use bytemuck::Zeroable;

use super::{
    advisors,
    candidates::{Candidate, Request},
    cells::{Cell, Cells, Entry},
    endings::Ending,
    jams::Finding,
    moves::MacroMove,
    novelty::Novelty,
    score::Score,
    shared::{Env, Shared, file_roots},
    task::Task,
    tree::{Tree, Visit},
    weights::{Advice, Weights},
};
use crate::search::{
    board::{Bitboard, Position, Push, Side, union},
    outcome::Limit,
    prune::Extent,
    stats::Counter,
    store::States,
};

/// What taking a move off a queue costs, in nodes.
const POP_WORK: u64 = 4;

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
    tree: Tree,
    cells: Cells,
    novelty: Option<Novelty<W>>,
    /// How many of the shared best positions it has looked at.
    bests_seen: usize,
    /// How many of a position's moves are queued at first. Most of the others never get a turn.
    first_queued: usize,
    /// Nodes of work.
    pub spent: u64,
    pub best: Best,
    /// The earlier ones, in case it turns out dead.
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
            own_states: matches!(task, Task::Unpack(_)).then(|| States::new(memory)).transpose()?,
            task,
            weights,
            tree: Tree::new(memory),
            cells: Cells::new(weights.seed, params.cell_bias, memory),
            novelty: weights
                .sight
                .filter(|_| params.novelty)
                .map(|steps| Novelty::new(&env.cx.board().floor, steps, memory))
                .transpose()?,
            bests_seen: env.shared.bests[side]
                .len()
                .saturating_sub(params.inherited_positions as usize),
            first_queued: params.first_queued as usize,
            spent: 0,
            best: Best { score: Score::WORST, visit: 0, spent: 0 },
            records: Vec::new(),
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

    /// Leaves its best position to later searches. It must be one of the whole level.
    pub fn end(self, env: &mut Env<W>) -> Ending {
        let ending = Ending { score: self.best.score, side: self.side, state: self.best_state() };
        env.shared.endings.add(ending);
        ending
    }

    pub fn best_state(&self) -> u32 {
        self.tree[self.best.visit].state
    }

    fn position(&self, shared: &Shared<W>, visit: u32) -> Position<W> {
        let states = self.own_states.as_ref().unwrap_or(&shared.states);
        let node = states.get(self.tree[visit].state);
        Position { side: self.side, boxes: node.key, reach: node.data.reach }
    }

    /// The moves that lead to the best position so far.
    pub fn best_path(&self) -> Vec<MacroMove> {
        let mut path: Vec<_> = self.tree.moves_to(self.best.visit).collect();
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
        if self.is_dead(env, entry.visit)? {
            return Ok(Step::Taken);
        }
        if entry.is_last() {
            self.consider(env, entry.visit)?;
            self.queue(&mut env.shared.candidates.list, entry.visit, cell)?;
        }

        let staleness = self.novelty.as_ref().map_or(0, |it| it.staleness(entry.scene));
        if staleness > entry.staleness && !entry.step.vanishes() {
            return self.cells.push(cell, entry.put_off(staleness)).map(|()| Step::Taken);
        }

        let (step, before) = (entry.step, self.position(env.shared, entry.visit));
        let (boxes, player) = (step.apply(floor, before.boxes), floor.after(side, step.last()));
        let parent = self.tree[entry.visit];
        let states = self.own_states.as_ref().unwrap_or(&env.shared.states);
        let mut state = states.find(boxes, player);
        if state != 0 && states.get(state).data.cost != side.index() as u32 {
            return env.shared.join(&facts.board, side, parent.state, state).map(Step::Met);
        }
        if self.tree.has(state) || step.is_rejected(facts, &before, &mut env.cx.report.tally) {
            return Ok(Step::Taken);
        }
        if state == 0 {
            let reach = floor.reach(player, boxes);
            if let Some(corrals) = env.shared.corrals.as_mut().filter(|_| !step.vanishes())
                && corrals.study(&mut env.cx, &Position { side, boxes, reach })?
            {
                env.cx.report.tally.add(Counter::Corrals, 1);
                return Ok(Step::Taken);
            }
            let states = self.own_states.as_mut().unwrap_or(&mut env.shared.states);
            state = states.set(boxes, reach, side.index() as u32, parent.state)?;
        }
        self.novelty.iter_mut().for_each(|novelty| novelty.count(entry.scene));
        let is_gain = cell.is_beaten_by(entry.merit());
        let last_gain = if is_gain { self.tree.next() } else { parent.last_gain };
        let (parent, weight) = (entry.visit, entry.weight());
        let learnt = facts.pruning.learnt;
        let visit = Visit { state, parent, last_gain, step, weight, learnt, ..Visit::zeroed() };
        self.visit(env, visit, Some(cell))?;
        self.count_setback(env, last_gain).map(|()| Step::Taken)
    }

    /// Whether `visit` is dead, by what has been learnt since it was made.
    fn is_dead(&mut self, env: &mut Env<W>, visit: u32) -> Result<bool, Limit> {
        let (facts, mut work) = (env.cx.facts, 0);
        if self.tree[visit].learnt < facts.pruning.learnt {
            self.tree[visit].learnt = facts.pruning.learnt;
            self.condemn(env, visit, |position| {
                work += 1 + position.boxes.len() as u64 / 4;
                facts.pruning.find_pattern(&facts.board, position)
            });
            env.cx.spend(work)?;
        }
        Ok(self.tree[visit].is_dead())
    }

    /// Goes back from `visit` while `finder` finds the positions dead, and drops all that the first
    /// of those has led to.
    fn condemn(
        &mut self,
        env: &mut Env<W>,
        visit: u32,
        mut finder: impl FnMut(&Position<W>) -> Option<Counter>,
    ) {
        let finds = |visit| Some((visit, finder(&self.position(env.shared, visit))?));
        if let Some((first, counter)) = self.tree.line(visit).map_while(finds).last() {
            env.cx.report.tally.add(counter, 1);
            self.tree.condemn(first);
            while self.tree[self.best.visit].is_dead()
                && let Some(earlier) = self.records.pop()
            {
                self.best = Best { spent: self.best.spent, ..earlier };
            }
        }
    }

    /// Counts one more position below `gain`. Each time that they have grown fourfold without a
    /// further gain, it looks for a jam.
    fn count_setback(&mut self, env: &mut Env<W>, gain: u32) -> Result<(), Limit> {
        let (params, setbacks) = (&env.cx.facts.params, &mut self.tree[gain].setbacks);
        *setbacks = setbacks.saturating_add(1);
        let (count, times) = (u64::from(*setbacks), u64::from(*setbacks) / params.jam_sightings);
        if !params.jams || times == 0 || 4_u64.pow(times.ilog(4)) * params.jam_sightings != count {
            return Ok(());
        }
        let position = self.position(env.shared, gain);
        let finding = env.shared.jams.study(&mut env.cx, position, count * params.jam_nodes)?;
        match finding {
            Finding::Dead(pattern) => self.condemn(env, gain, |it| {
                (pattern.boxes.within(it.boxes) && pattern.player.meets(it.reach))
                    .then_some(Counter::Jams)
            }),
            Finding::Harmless => self.tree[gain].setbacks = u32::MAX,
            Finding::Open => {}
        }
        Ok(())
    }

    /// Expands a position, which a move from `cell` has led to.
    fn visit(&mut self, env: &mut Env<W>, visit: Visit, cell: Option<Cell>) -> Result<(), Limit> {
        let number = self.tree.add(visit)?;
        let score = self.consider(env, number)?;
        if score.leading(2) < self.best.score.leading(2) {
            self.best.spent = self.spent;
            if self.own_states.is_none() && cell.is_some() {
                env.shared.bests[self.side].push(visit.state);
            }
        }
        if score < self.best.score {
            self.records.extend((number > 0).then_some(self.best));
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
        let Visit { parent, last_gain, step, queued, .. } = self.tree[number];
        let (board, position) = (env.cx.board(), self.position(env.shared, number));
        let before = (parent != number).then(|| self.position(env.shared, parent));
        let (mut work, mut extent) = (0, Extent::Whole);
        if let Task::Unpack(sinks) = &mut self.task {
            let used = self.tree.moves_to(number).filter(|step| step.vanishes());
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
        let (Shared { geography, candidates, .. }, Self { task, weights, novelty, .. }) =
            (&mut *env.shared, self);
        let request = Request {
            position,
            movers,
            enough,
            task,
            weights,
            novelty: novelty.as_ref(),
            geography,
        };
        let score = candidates.find(env.cx.facts, request, &mut work);
        if advice != Advice::None {
            let moves = &mut candidates.list;
            advisors::weigh(env.cx.facts, advice, moves, (&position, score), before);
            if env.cx.facts.params.opener && matches!(task, Task::Follow(..)) {
                advisors::open(&board.floor, &geography[position.side].distances, moves, score);
            }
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
        let visit = &mut self.tree[number];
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
            let mut entry = Entry::new(weight, candidate.score, last, number, candidate.step);
            (entry.scene, entry.staleness) = (candidate.scene, candidate.staleness);
            self.cells.push(cell, entry)?;
        }
        Ok(())
    }
}
