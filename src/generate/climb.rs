//! One attempt at a level: change a draft at random, solve it, and keep the change unless it leads away from the request.

use std::ops::RangeInclusive;

use fastrand::Rng;

use super::{Puzzle, Request, Trap, draft::Draft, room::Model};
use crate::{Level, Objective, Options, Proof, Solution, Solver, Verdict, search::Survey};

/// The changes that are tried even on a draft that fits. With a total time, twice as many in each round, up to the second.
const CHANGES: (usize, usize) = (16, 8192);
/// The changes without a gain after which a first attempt ends. Later ones have up to so many times as many.
const PATIENCE: (usize, usize) = (48, 16);
/// An attempt also ends when it has spent the nodes of so many proofs, times its round.
const PROOFS: u64 = 12;
/// In so many rounds, a level counts only if no box starts on a goal without need.
const STRICT_ROUNDS: u32 = 2;

/// How far a draft is from the request, the gravest first. It fits if all but the last two are 0.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Miss {
    length: u64,
    /// Also for a box on a goal, while that counts.
    trap: u64,
    difficulty: u64,
    boxes_on_goals: usize,
    /// The less, the harder or longer.
    ease: i64,
}

impl Miss {
    pub fn fits(&self) -> bool {
        (self.length, self.trap, self.difficulty) == (0, 0, 0)
    }

    pub fn is_harder_than(&self, other: &Self) -> bool {
        self.ease < other.ease
    }
}

pub(super) struct Climb<'a> {
    pub request: &'a Request,
    pub model: Model,
    pub trap: Option<Trap>,
    pub solver: &'a mut Solver,
    /// For each search.
    pub options: &'a Options,
    pub rng: Rng,
    /// Spent so far.
    pub nodes: u64,
}

impl Climb<'_> {
    /// The best level that the attempt of this `round` comes to, if any box can move.
    pub fn run(&mut self, round: u32) -> Option<(Miss, Puzzle)> {
        let (mut draft, mut best) = self.first_draft()?;
        let doublings = if self.request.total_time.is_some() { round.min(16) } else { 0 };
        let least = (CHANGES.0 << doublings).min(CHANGES.1);
        let patience = PATIENCE.0 * PATIENCE.1.min(1 + round as usize);
        let (mut changes, mut failures) = (0, 0);
        let rounds = (1 + u64::from(round)).max((least / CHANGES.0) as u64);
        let nodes = self.request.node_limit.saturating_mul(PROOFS * rounds);
        while self.nodes < nodes && !self.options.cancel.is_cancelled() {
            let is_done = best.0.fits() && best.0.boxes_on_goals == 0;
            if changes >= least && (is_done || failures >= patience) {
                break;
            }
            let changed = self.changed(&draft);
            (changes, failures) = (changes + 1, failures + 1);
            if let Some(rated) = self.rate(&changed, Some(&best)) {
                failures *= usize::from(rated.0 == best.0);
                (draft, best) = (changed, rated);
            }
        }
        if best.0.boxes_on_goals > 0 && round < STRICT_ROUNDS && self.nodes < nodes {
            best.0.trap += 1;
        }
        if self.trap == Some(Trap::HiddenDeadlock) && best.0.fits() {
            let spoilt = (0..4 * patience).find_map(|_| self.spoilt(&draft));
            best = spoilt.map_or((Miss { trap: 1, ..best.0 }, best.1), |it| (best.0, it));
        }
        Some(best)
    }

    /// A room that has been played backwards, for less and less long until its proof is in reach.
    fn first_draft(&mut self) -> Option<(Draft, (Miss, Puzzle))> {
        let (room, mut times) = (self.model.room(&mut self.rng), 4 * self.model.boxes);
        room.level()?;
        while times > 0 {
            let mut draft = room.clone();
            draft.pull(&mut self.rng, times).then_some(())?;
            if let Some(rated) = self.rate(&draft, None) {
                return Some((draft, rated));
            }
            times /= 2;
        }
        None
    }

    fn changed(&mut self, draft: &Draft) -> Draft {
        let mut changed = draft.clone();
        // In a room so full that nothing changes, the attempt runs out of patience.
        (0..64).any(|_| changed.change(&mut self.rng, &self.model));
        changed
    }

    fn solve(&mut self, level: &Level, objective: Objective, ceiling: Option<u64>) -> Verdict {
        let outcome =
            self.solver.solve(level, &Options { objective, ceiling, ..self.options.clone() });
        self.nodes += outcome.nodes;
        outcome.verdict
    }

    /// A proven best solution, unless it would be above the `ceiling`.
    fn best(
        &mut self,
        level: &Level,
        objective: Objective,
        ceiling: Option<u64>,
    ) -> Option<Solution> {
        match self.solve(level, objective, ceiling) {
            Verdict::Optimal(best) => Some(best),
            _ => None,
        }
    }

    /// The level of a draft and how far it is off, unless it lacks a proof or is worse than the `rival`.
    /// The cheap tests come first.
    fn rate(&mut self, draft: &Draft, rival: Option<&(Miss, Puzzle)>) -> Option<(Miss, Puzzle)> {
        let (request, level) = (self.request, draft.level()?);
        let may_win = |miss: Miss| {
            rival.is_none_or(|it| Miss { ease: i64::MIN, ..miss } <= it.0).then_some(())
        };
        let ceiling = rival.map(|it| request.moves.end().saturating_add(it.0.length));
        let best = self.best(&level, Objective::Moves, ceiling).filter(|it| it.pushes() > 0)?;
        let mut miss = Miss { length: gap(&request.moves, best.length().0), ..Miss::default() };
        may_win(miss)?;
        let mut puzzle = Puzzle {
            level,
            solution: None,
            fewest_pushes: None,
            difficulty: None,
            trap: self.trap,
        };
        if let Some(range) = &request.pushes {
            let fewest = self.best(&puzzle.level, Objective::Pushes, None)?.length().1;
            (miss.length, puzzle.fewest_pushes) =
                (miss.length.saturating_add(gap(range, fewest).saturating_mul(2)), Some(fewest));
            may_win(miss)?;
        }
        miss.trap =
            if miss.length > 0 { 0 } else { self.lack_of_trap(draft, &puzzle.level, &best) };
        may_win(miss)?;
        miss.ease = -(best.moves() as i64);
        if miss.fits() && (request.difficulty.is_some() || request.total_time.is_some()) {
            let difficulty = *puzzle.difficulty.insert(self.survey(&puzzle.level)?.difficulty?);
            let hundredths = |it: f64| (it * 100.0).round() as u64;
            let range = request
                .difficulty
                .as_ref()
                .map(|it| hundredths(*it.start())..=hundredths(*it.end()));
            miss.difficulty = range.map_or(0, |it| gap(&it, hundredths(difficulty)));
            miss.ease = -(hundredths(difficulty) as i64);
        }
        let wanted = usize::from(self.trap == Some(Trap::LeavesGoal));
        miss.boxes_on_goals = draft.boxes_on_goals().count().abs_diff(wanted);
        puzzle.solution = Some(best);
        rival.is_none_or(|it| miss <= it.0).then_some((miss, puzzle))
    }

    fn survey(&mut self, level: &Level) -> Option<Survey> {
        let mut survey = Survey::default();
        let (end, nodes) = self.solver.survey(level, &mut survey, self.options);
        self.nodes += nodes;
        end.ok().map(|()| survey)
    }

    /// 0 if a level with this `best` solution has the trap that it is to have, or will get it later.
    fn lack_of_trap(&mut self, draft: &Draft, level: &Level, best: &Solution) -> u64 {
        match self.trap {
            Some(Trap::Detour) => {
                let by_pushes = self.best(level, Objective::PushesMoves, None);
                by_pushes.is_none_or(|it| it.moves() == best.moves()).into()
            }
            Some(Trap::LeavesGoal) => {
                let walled =
                    draft.boxes_on_goals().filter_map(|at| level.edited(&[(level.cell(at), b'#')]));
                let lacks = walled.map(|it| match self.solve(&it, Objective::Any, None) {
                    Verdict::Unsolvable(_) => 0,
                    _ => 1,
                });
                lacks.min().unwrap_or(2)
            }
            _ => 0,
        }
    }

    /// `draft` after a change, if that leaves no solution and yet some play.
    fn spoilt(&mut self, draft: &Draft) -> Option<Puzzle> {
        let level = self.changed(draft).level().filter(|_| !self.options.cancel.is_cancelled())?;
        let verdict = self.solve(&level, Objective::Pushes, None);
        let is_hidden = verdict == Verdict::Unsolvable(Proof::Exhausted)
            && self.survey(&level)?.positions >= 3 * self.model.boxes;
        let trap = self.trap;
        is_hidden.then_some(Puzzle {
            level,
            solution: None,
            fewest_pushes: None,
            difficulty: None,
            trap,
        })
    }
}

/// How far `value` is outside `range`.
fn gap(range: &RangeInclusive<u64>, value: u64) -> u64 {
    range.start().saturating_sub(value).max(value.saturating_sub(*range.end()))
}
