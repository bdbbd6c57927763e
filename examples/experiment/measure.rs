//! What an experiment compares. Scores are logarithms, so a mean difference is a ratio.

use crate::play::{Budget, Played};

/// Work below one part in so many of the budget counts as that much: nobody waits for it.
const QUICK: u64 = 32;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Measure {
    /// How soon the search ends with its answer. A failure counts as twice the budget
    Speed,
    /// How short the solution is when the budget is spent, where both settings have one
    Length,
    /// How high the lower bound is when the budget is spent
    Bound,
}

impl Measure {
    /// `None` if there is nothing to measure.
    fn value(self, played: &Played) -> Option<u64> {
        let is_proof = ["optimal", "unsolvable"].contains(&&*played.status);
        let is_enough = played.objective == "any" && played.status == "solved";
        match self {
            Self::Speed => played.work.filter(|_| is_proof || is_enough),
            Self::Length if played.objective.starts_with("pushes") => played.pushes,
            Self::Length => played.moves,
            Self::Bound => played.lower_bound,
        }
    }

    /// Whether the search has come to an answer, a solution or a bound, as this measure needs.
    pub fn succeeds(self, played: &Played) -> bool {
        self.value(played).is_some()
    }

    /// By how much the `new` result scores higher than the `base`.
    pub fn difference(self, [base, new]: [&Played; 2], budget: Budget) -> Option<f64> {
        let (most, logarithm) = (budget.amount(), |value: u64| (value.max(1) as f64).ln());
        let score = |played| match (self, self.value(played)) {
            (Self::Speed, work) => Some(-logarithm(work.unwrap_or(2 * most).max(most / QUICK))),
            (Self::Length, length) => Some(-logarithm(length?)),
            (Self::Bound, bound) => Some(logarithm(bound?)),
        };
        Some(score(new)? - score(base)?)
    }

    /// Whether a level can tell settings apart at this `budget`, if it was `played` with twice as much.
    pub fn is_on_edge(self, played: &Played, budget: Budget) -> bool {
        match (self, Self::Speed.value(played)) {
            (Self::Speed, work) => work.is_some_and(|work| work >= 2 * budget.amount() / QUICK),
            (_, work) => work.is_none() && self.succeeds(played),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_counts_double_and_an_unproven_solution_only_where_any_will_do() {
        let played = |objective: &str, status: &str, work| {
            let (objective, status) = (objective.into(), status.into());
            Played { objective, status, work: Some(work), ..Played::default() }
        };
        let (base, budget) = (played("moves", "optimal", 800), Budget::Nodes(3200));
        for (new, ratio, is_on_edge) in [
            (played("any", "solved", 400), 2.0, true),
            (played("moves", "unsolvable", 1), 8.0, false),
            (played("moves", "solved", 3200), 0.125, false),
        ] {
            let difference = Measure::Speed.difference([&base, &new], budget).unwrap();
            assert!((difference.exp() - ratio).abs() < 1e-9, "{difference}");
            assert_eq!(Measure::Speed.is_on_edge(&new, budget), is_on_edge);
            assert_eq!(Measure::Length.difference([&base, &new], budget), None);
        }
    }
}
