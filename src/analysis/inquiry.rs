//! The many searches that one level's questions take, within limits that they share.

use std::time::{Duration, Instant};

use crate::{
    Cell, Level, Limit, Objective, Options, Outcome, Solution, Solver, Verdict, search::Survey,
};

/// A search that is not decided gives `None`, and sets `stopped_by`.
pub(super) struct Inquiry<'a> {
    solver: &'a mut Solver,
    /// Only their memory, threads and stop signal count.
    options: &'a Options,
    pub objective: Objective,
    deadline: Option<Instant>,
    /// The nodes spent, and those at which the present question ends.
    nodes: u64,
    last_node: Option<u64>,
    pub stopped_by: Option<Limit>,
}

impl<'a> Inquiry<'a> {
    pub fn new(solver: &'a mut Solver, options: &'a Options) -> Self {
        let deadline = options.time_limit.and_then(|it| Instant::now().checked_add(it));
        let objective = match options.objective {
            Objective::Any => Objective::Moves,
            other => other,
        };
        let last_node = options.node_limit;
        Self { solver, options, objective, deadline, nodes: 0, last_node, stopped_by: None }
    }

    /// Ranks a length in moves and pushes.
    pub fn cost(&self, (moves, pushes): (u64, u64)) -> (u64, u64) {
        self.objective.cost(moves, pushes)
    }

    /// Gives a `question` one of so many `parts` of what is left.
    pub fn part<T>(&mut self, parts: u32, question: impl FnOnce(&mut Self) -> T) -> T {
        let (whole, (time, nodes)) = ((self.deadline, self.last_node), self.left());
        self.deadline = time.map(|it| Instant::now() + it / parts);
        self.last_node = nodes.map(|it| self.nodes + it / u64::from(parts));
        let answer = question(self);
        (self.deadline, self.last_node) = whole;
        answer
    }

    fn left(&self) -> (Option<Duration>, Option<u64>) {
        let time = self.deadline.map(|it| it.saturating_duration_since(Instant::now()));
        (time, self.last_node.map(|it| it.saturating_sub(self.nodes)))
    }

    /// The options for the next search.
    fn options(&self, objective: Objective) -> Options {
        let ((time_limit, nodes), given) = (self.left(), self.options);
        Options {
            objective,
            time_limit,
            node_limit: nodes.map(|it| it.max(1)),
            memory: given.memory.clone(),
            cancel: given.cancel.clone(),
            spare_threads: given.spare_threads.clone(),
            ..Options::default()
        }
    }

    /// Takes note of a search's `result` and `nodes`.
    fn note<T>(&mut self, (result, nodes): (Result<T, Limit>, u64)) -> Option<T> {
        self.nodes += nodes;
        // Whoever shares the memory has to hear of that, whatever else has struck.
        let is_news = |_: &_| self.stopped_by != Some(Limit::SharedMemory);
        self.stopped_by = result.as_ref().err().copied().filter(is_news).or(self.stopped_by);
        result.ok()
    }

    /// An easy search ends before it looks at its limits, so a long row of them has to ask.
    pub fn may_go_on(&mut self) -> Option<()> {
        let limit = match self.left() {
            _ if self.options.cancel.is_cancelled() => Limit::Cancelled,
            (Some(Duration::ZERO), _) => Limit::Time,
            (_, Some(0)) => Limit::Nodes,
            _ => return Some(()),
        };
        self.note((Err(limit), 0))
    }

    /// The best solution that the limits allow, which may be a `known` one.
    pub fn best(
        &mut self,
        level: &Level,
        objective: Objective,
        known: Option<Solution>,
    ) -> Outcome {
        let outcome =
            self.solver.solve(level, &Options { known_solution: known, ..self.options(objective) });
        let fault = outcome.verdict.fault().map(|_| Limit::NoEngine);
        self.note((outcome.stopped_by.or(fault).map_or(Ok(()), Err), outcome.nodes));
        outcome
    }

    pub fn is_solvable(&mut self, level: &Level) -> Option<bool> {
        self.may_go_on()?;
        match self.best(level, Objective::Any, None).verdict {
            Verdict::Optimal(_) | Verdict::Solved(_) => Some(true),
            Verdict::Unsolvable(_) => Some(false),
            _ => None,
        }
    }

    /// A best solution, unless with the length `before` it that costs more than the length `most`.
    pub fn within(
        &mut self,
        level: &Level,
        before: (u64, u64),
        most: (u64, u64),
    ) -> Option<Option<Solution>> {
        self.may_go_on()?;
        let Some(ceiling) = self.cost(most).0.checked_sub(self.cost(before).0) else {
            return Some(None);
        };
        let options =
            Options { ceiling: Some(ceiling), proven_only: true, ..self.options(self.objective) };
        let Outcome { verdict, lower_bound, stopped_by, nodes, .. } =
            self.solver.solve(level, &options);
        let fits =
            |(moves, pushes)| self.cost((before.0 + moves, before.1 + pushes)) <= self.cost(most);
        let result = match verdict {
            Verdict::Optimal(best) => Ok(Some(best).filter(|it| fits(it.length()))),
            Verdict::Unsolvable(_) => Ok(None),
            _ if lower_bound > Some(ceiling) => Ok(None),
            _ => Err(stopped_by.unwrap_or(Limit::NoEngine)),
        };
        self.note((result, nodes))
    }

    /// Whether these `boxes` can all get to goals without the others.
    pub fn can_finish(&mut self, level: &Level, boxes: &[Cell]) -> Option<bool> {
        self.may_go_on()?;
        let result = self.solver.can_finish(level, boxes, &self.options(self.objective));
        self.note(result)
    }

    pub fn survey(&mut self, level: &Level) -> Survey {
        let mut survey = Survey::default();
        if level.tiles().iter().all(|it| it.is_inside() || it.has_box() == it.is_goal()) {
            let result = self.solver.survey(level, &mut survey, &self.options(self.objective));
            self.note(result);
        }
        survey
    }
}

/// The least of `0..=last` that passes `test`, which `last` does, and so does each after the first that does.
pub(super) fn bisect(last: usize, mut test: impl FnMut(usize) -> Option<bool>) -> Option<usize> {
    let (mut low, mut high) = (0, last);
    while low < high {
        let middle = low.midpoint(high);
        if test(middle)? { high = middle } else { low = middle + 1 }
    }
    Some(low)
}
