//! What a search has established so far. Every solution passes through here, and is replayed.

use crate::{
    Cell, Direction, Level, ReplayError, Solution, replay,
    search::{
        board::Side,
        engine::{Closest, Costs},
        evidence::Evidence,
        options::{Improvement, Objective, Options},
        outcome::{Limit, Outcome, Proof, Verdict},
        stats::{Snapshot, Stats},
    },
};

/// In the statistics: what is found before any search.
pub const ANALYSIS: &str = "analysis";

pub struct Findings<'a> {
    level: &'a Level,
    options: &'a Options,
    costs: Costs,
    pub nodes: u64,
    /// No solution costs less than this, in [`Costs`]. One that does shows a fault in the search.
    pub lower: u64,
    best: Option<Solution>,
    fault: Option<ReplayError>,
    /// Whether the observer has yet to hear of the best solution, and the bound that it has heard.
    is_news: bool,
    told_bound: u64,
    /// What has ended the search, or else last raised the bound.
    pub prover: &'static str,
    /// If the options ask for them.
    pub stats: Option<Box<Stats>>,
    /// If the options ask for a certificate.
    pub evidence: Option<Box<Evidence>>,
    /// The boxes that are too many for their goals, if that is the proof.
    pub crowded: Vec<Cell>,
}

impl<'a> Findings<'a> {
    /// Starts from the solution to beat, if it solves the level with a push.
    pub fn new(level: &'a Level, options: &'a Options) -> Self {
        let best = (options.known_solution.as_ref())
            .and_then(|solution| replay(level, solution.directions()).ok())
            .filter(|solution| solution.pushes() > 0);
        let costs = Costs::of(options.objective);
        let solved_by = || best.as_ref().map(|_| "known".into());
        let stats =
            options.stats.then(|| Box::new(Stats { solved_by: solved_by(), ..Stats::default() }));
        let (nodes, lower, fault, is_news, told_bound) = (0, 0, None, false, 0);
        Self {
            level,
            options,
            costs,
            crowded: Vec::new(),
            nodes,
            lower,
            best,
            fault,
            is_news,
            told_bound,
            prover: ANALYSIS,
            stats,
            evidence: options.certify.then(Box::default),
        }
    }

    pub fn best(&self) -> Option<&Solution> {
        self.best.as_ref()
    }

    /// Takes the steps of a solution that beats the best one, and the name of what found it.
    /// Returns false if they fail the replay, which ends the search with a fault.
    pub fn improve(&mut self, steps: Vec<Direction>, finder: &str) -> bool {
        self.stats.iter_mut().for_each(|stats| stats.credit_solution(finder));
        match replay(self.level, steps) {
            Ok(solution) => (self.best, self.is_news) = (Some(solution), true),
            Err(fault) => self.fault = Some(fault),
        }
        self.fault.is_none()
    }

    /// Keeps a position for the statistics, if none of its side had fewer boxes left.
    pub fn note_position(&mut self, side: Side, closest: &Closest) {
        let Closest { left: boxes_left, ref boxes, player } = *closest;
        let Some(stats) = &mut self.stats else { return };
        let best = match side {
            Side::Forward => &mut stats.best_position,
            Side::Backward => &mut stats.best_backward_position,
        };
        if best.as_ref().is_none_or(|best| boxes_left <= best.boxes_left) {
            let board = self.level.rearranged(boxes, player).to_string();
            *best = Some(Snapshot { boxes_left, rows: board.lines().map(String::from).collect() });
        }
    }

    /// The cost of the best solution, or `u64::MAX`.
    pub fn upper(&self) -> u64 {
        self.best.as_ref().map_or(u64::MAX, |it| self.costs.total(it.moves(), it.pushes()))
    }

    /// The lower bound in the objective's first measure.
    pub fn bound(&self) -> u64 {
        self.lower / self.costs.unit
    }

    /// Tells the observer what is new.
    pub fn announce(&mut self) {
        let hides = self.options.proven_only && self.options.objective != Objective::Any;
        self.tell(!hides);
    }

    fn tell(&mut self, may_show: bool) {
        let is_sound = |_: &_| self.fault.is_none() && self.lower <= self.upper();
        let Some(observer) = self.options.observer.as_ref().filter(is_sound) else { return };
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
        // Only a bound proves a solution best. A search that ends short of one has found the level
        // to have no solution at all.
        let is_refuted = self.best.is_some()
            && (self.lower > self.upper()
                || end.is_ok_and(|proof| {
                    proof != Proof::Exhausted || !is_any && self.lower < self.upper()
                }));
        match end {
            _ if is_refuted => {}
            Ok(_) if self.best.is_none() => {}
            Ok(_) if !is_any => self.tell(true),
            _ => self.announce(),
        }
        if let Some(stats) = &mut self.stats {
            let is_proof = end.is_ok() && !is_refuted && !(is_any && self.best.is_some());
            (stats.proved_by, stats.peak_bytes) =
                (is_proof.then(|| self.prover.into()), peak_bytes);
            if is_proof || self.best.is_some() {
                (stats.best_position, stats.best_backward_position) = (None, None);
            }
        }
        let bound = Some(self.bound());
        let (verdict, lower_bound) = match (self.fault, self.best, end) {
            (Some(fault), ..) => (Verdict::Faulty(fault), None),
            (_, Some(best), _) if is_refuted => (Verdict::Contradicted(best), None),
            (_, Some(best), Ok(_)) if !is_any => (Verdict::Optimal(best), bound),
            (_, Some(best), _) if is_any || !self.options.proven_only => {
                (Verdict::Solved(best), bound)
            }
            (.., Ok(proof)) => (Verdict::Unsolvable(proof), None),
            (.., Err(limit)) => (Verdict::GaveUp(limit), bound),
        };
        let nodes = self.nodes.min(self.options.node_limit.unwrap_or(u64::MAX));
        let certify =
            |it: Box<Evidence>| it.conclude(self.level, self.options, &verdict, self.lower);
        Outcome {
            certificate: self.evidence.and_then(certify).map(Box::new),
            verdict,
            stopped_by: end.err(),
            lower_bound,
            nodes,
            peak_bytes,
            stats: self.stats,
            crowded: self.crowded,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict on a level whose known solution has two moves.
    fn verdict(lower: u64, end: Result<Proof, Limit>) -> Verdict {
        let level = Level::from_rows(&["######", "#@$ .#", "######"]).unwrap();
        let known_solution = replay(&level, [Direction::Right; 2]).ok();
        let options = Options { known_solution, ..Options::default() };
        Findings { lower, ..Findings::new(&level, &options) }.conclude(end, 0).verdict
    }

    #[test]
    fn a_solution_is_optimal_only_if_the_bound_meets_it() {
        assert!(matches!(verdict(2, Ok(Proof::Exhausted)), Verdict::Optimal(_)));
        assert!(matches!(verdict(1, Err(Limit::Nodes)), Verdict::Solved(_)));
        for (lower, end) in [
            (3, Ok(Proof::Exhausted)),
            (3, Err(Limit::Nodes)),
            (u64::MAX, Ok(Proof::Exhausted)),
            (1, Ok(Proof::Exhausted)),
            (2, Ok(Proof::NoMatching)),
        ] {
            let verdict = verdict(lower, end);
            assert!(
                matches!(&verdict, Verdict::Contradicted(it) if it.moves() == 2),
                "{verdict:?}"
            );
        }
    }
}
