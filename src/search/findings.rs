//! What a search has established so far. Every solution passes through here, and is replayed.

use super::{Improvement, Limit, Objective, Options, Outcome, Proof, Verdict, costs::Costs};
use crate::{Direction, Level, ReplayError, Solution, replay};

pub(super) struct Findings<'a> {
    level: &'a Level,
    options: &'a Options,
    costs: Costs,
    pub nodes: u64,
    /// No solution costs less than this, or than the best one. In [`Costs`].
    pub lower: u64,
    best: Option<Solution>,
    fault: Option<ReplayError>,
    /// Whether the observer has yet to hear of the best solution, and the bound that it has heard.
    is_news: bool,
    told_bound: u64,
}

impl<'a> Findings<'a> {
    /// Starts from the solution to beat, if it solves the level with a push.
    pub fn new(level: &'a Level, options: &'a Options) -> Self {
        let best = (options.known_solution.as_ref())
            .and_then(|solution| replay(level, solution.directions()).ok())
            .filter(|solution| solution.pushes() > 0);
        let costs = Costs::of(options.objective);
        let (nodes, lower, fault) = (0, 0, None);
        Self { level, options, costs, nodes, lower, best, fault, is_news: false, told_bound: 0 }
    }

    pub fn best(&self) -> Option<&Solution> {
        self.best.as_ref()
    }

    /// Takes the steps of a solution that beats the best one.
    pub fn improve(&mut self, steps: Vec<Direction>) {
        match replay(self.level, steps) {
            Ok(solution) => (self.best, self.is_news) = (Some(solution), true),
            Err(fault) => self.fault = Some(fault),
        }
    }

    /// The lower bound in the objective's first measure.
    fn bound(&self) -> u64 {
        let best = self.best.as_ref().map(|it| self.costs.total(it.moves(), it.pushes()));
        self.lower.min(best.unwrap_or(u64::MAX)) / self.costs.unit
    }

    /// Tells the observer what is new. Call it only while the bound and the solution agree.
    pub fn announce(&mut self) {
        let hides = self.options.proven_only && self.options.objective != Objective::Any;
        self.tell(!hides);
    }

    fn tell(&mut self, may_show: bool) {
        let Some(observer) = self.options.observer.as_ref().filter(|_| self.fault.is_none()) else {
            return;
        };
        let (solution, lower_bound) =
            (self.best().filter(|_| self.is_news && may_show), self.bound());
        if solution.is_some() || lower_bound > self.told_bound {
            let (objective, nodes) = (self.options.objective, self.nodes);
            observer.tell(&Improvement { solution, lower_bound, objective, nodes });
            (self.is_news, self.told_bound) = (self.is_news && !may_show, lower_bound);
        }
    }

    /// The outcome of a search that has come to this `end`. The proof counts if there is no solution.
    pub fn conclude(mut self, end: Result<Proof, Limit>, peak_bytes: u64) -> Outcome {
        let is_any = self.options.objective == Objective::Any;
        match end {
            Ok(_) if self.best.is_none() => {}
            Ok(_) if !is_any => {
                self.lower = u64::MAX;
                self.tell(true);
            }
            _ => self.announce(),
        }
        let bound = Some(self.bound());
        let (verdict, lower_bound) = match (self.fault, self.best, end) {
            (Some(fault), ..) => (Verdict::Faulty(fault), None),
            (_, Some(best), Ok(_)) if !is_any => (Verdict::Optimal(best), bound),
            (_, Some(best), _) if is_any || !self.options.proven_only => {
                (Verdict::Solved(best), bound)
            }
            (.., Ok(proof)) => (Verdict::Unsolvable(proof), None),
            (.., Err(limit)) => (Verdict::GaveUp(limit), bound),
        };
        let nodes = self.nodes.min(self.options.node_limit.unwrap_or(u64::MAX));
        Outcome { verdict, stopped_by: end.err(), lower_bound, nodes, peak_bytes }
    }
}
