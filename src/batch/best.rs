//! The best solution and the best bound of a level, wherever each comes from.

use serde::{Deserialize, Serialize};

use crate::{
    Level, Objective, Solution,
    format::parse_lurd,
    puzzle::Grid,
    run::{Record, Status},
    units,
};

/// A solution that has passed a replay, as a report has it. It takes one byte a step.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Lurd {
    pub text: String,
    pub pushes: u64,
}

impl Lurd {
    /// The solution that moves in any spelling give, or why they are none.
    pub fn replay(level: &Level, moves: &str) -> Result<Self, String> {
        let directions = parse_lurd(moves).map_err(|error| error.to_string())?;
        let mut grid = Grid::new(level);
        // The letters take the place of the directions.
        let letters = directions.into_iter().map(|it| grid.step(it).map(|it| it.letter() as u8));
        let letters = letters.collect::<Result<Vec<_>, _>>().map_err(|error| error.to_string())?;
        let pushes = letters.iter().filter(|letter| letter.is_ascii_uppercase()).count() as u64;
        let text = String::from_utf8(letters).map_err(|error| error.to_string())?;
        grid.check_solved().map(|()| Self { text, pushes }).map_err(|error| error.to_string())
    }

    /// The moves and the pushes.
    pub fn length(&self) -> (u64, u64) {
        (self.text.len() as u64, self.pushes)
    }

    pub fn solution(&self, level: &Level) -> Option<Solution> {
        crate::replay(level, self.text.chars().filter_map(crate::Direction::from_lurd)).ok()
    }
}

impl From<&Solution> for Lurd {
    fn from(solution: &Solution) -> Self {
        Self { text: solution.to_lurd(), pushes: solution.pushes() as u64 }
    }
}

/// What is known of a level. It only ever gets better.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Best {
    pub solution: Option<Lurd>,
    /// In the objective's first measure. `u64::MAX` says that there is no solution.
    pub bound: Option<u64>,
}

impl Best {
    pub fn length(&self) -> Option<(u64, u64)> {
        self.solution.as_ref().map(Lurd::length)
    }

    pub fn cost(&self, objective: Objective) -> Option<(u64, u64)> {
        self.length().map(|(moves, pushes)| objective.cost(moves, pushes))
    }

    /// Takes a solution if it is better for the objective, or as good and shorter.
    pub fn offer_solution(&mut self, solution: Lurd, objective: Objective) {
        let rank = |(moves, pushes)| (objective.cost(moves, pushes), (moves, pushes));
        if self.length().is_none_or(|length| rank(solution.length()) < rank(length)) {
            self.solution = Some(solution);
        }
    }

    /// Takes a bound if it is higher.
    pub fn offer_bound(&mut self, bound: Option<u64>) {
        self.bound = self.bound.max(bound);
    }

    /// What is wrong, if the solution beats the bound. Then whatever proved that has a fault.
    pub fn contradiction(&self, objective: Objective) -> Option<String> {
        let (cost, length) = (self.cost(objective)?.0, units::length(self.length()?));
        let claim = match self.bound.filter(|&bound| bound > cost)? {
            u64::MAX => "that there is none".into(),
            bound => format!("a lower bound of {bound}"),
        };
        Some(format!("there is a solution of {length}, but an earlier search claimed {claim}"))
    }

    pub fn merge(&mut self, other: Self, objective: Objective) {
        other.solution.into_iter().for_each(|solution| self.offer_solution(solution, objective));
        self.offer_bound(other.bound);
    }

    /// Whether the bound shows the solution to be best.
    pub fn is_proven(&self, objective: Objective) -> bool {
        matches!(objective, Objective::Moves | Objective::Pushes)
            && self.cost(objective).is_some_and(|cost| Some(cost.0) == self.bound)
    }

    /// Fills in a row. Its status stays if it is a proof or a fault, or if there is no solution.
    /// A fault keeps the solution, which has passed a replay, but no bound.
    pub fn write_into(self, record: &mut Record) {
        let first_solution = record.first_solution.take().or(record.time);
        let objective = record.objective.unwrap_or_default();
        if let Some(why) = self.contradiction(objective) {
            (record.status, record.message) = (Status::Error, why);
        }
        match record.status {
            Status::Unsolvable => return,
            Status::Error | Status::Optimal => {}
            _ if self.is_proven(objective) => record.status = Status::Optimal,
            _ if self.solution.is_some() => record.status = Status::Solved,
            _ => {}
        }
        (record.moves, record.pushes) = self.length().unzip();
        record.lower_bound = self.bound.filter(|_| record.status != Status::Error);
        record.first_solution = first_solution.filter(|_| self.solution.is_some());
        record.solution = self.solution.map(|solution| solution.text).unwrap_or_default();
    }
}
