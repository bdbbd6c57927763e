//! Tells a designer about a level: how hard it is, what is useless in it, and why it has no solution.
//!
//! ```
//! use sokobatch::{Level, Options, analysis::analyze};
//!
//! let level = Level::from_rows(&["######", "#@$ .#", "#    #", "######"])?;
//! let analysis = analyze(&level, None, &Options::default());
//! assert_eq!(analysis.solutions.unwrap().to_u64(), Some(1));
//! assert_eq!(analysis.spare_floor.unwrap().len(), 4);
//! # Ok::<(), sokobatch::LevelError>(())
//! ```

mod dead_squares;
mod hint;
mod inquiry;
mod line;
pub(crate) mod pack;
mod shortcut;
#[cfg(test)]
mod tests;
mod unsolvable;
mod useless;

use std::fmt;

use num_bigint::BigUint;

use self::inquiry::Inquiry;
pub use self::{
    hint::{Hint, hint},
    shortcut::{Shortcut, ShortcutKind},
};
use crate::{Cell, Level, Limit, Objective, Options, Solution, Solver, Verdict};

/// What is known of a level. A finding is `None` if it does not apply, or if a limit has left it undecided.
/// Cells are listed row by row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The best solution for the objective, or that there is none.
    pub verdict: Verdict,
    /// Why there is no solution, as a sentence.
    pub reason: Option<String>,
    /// The fewest pushes of any solution.
    pub fewest_pushes: Option<u64>,
    /// As [`difficulty`] gives it.
    pub difficulty: Option<f64>,
    /// How many sequences of pushes solve it with the fewest.
    pub solutions: Option<Count>,
    /// Whether those differ in more than the order of their pushes.
    pub solutions_differ: Option<bool>,
    /// What beats the stored solution, or `Some(None)` if nothing does.
    pub shortcut: Option<Option<Shortcut>>,
    /// The floor from which a box gets to no goal, even alone and wherever the player is.
    pub dead_squares: Vec<Cell>,
    /// The boxes on goals of which any one can become a wall, and the best solution gets no longer.
    pub idle_boxes: Option<Vec<Cell>>,
    /// The floor of which any one cell can become a wall, and the best solution gets no longer.
    pub spare_floor: Option<Vec<Cell>>,
    /// The floor that the verdict's solution never touches, so that all of it can become walls at once.
    pub unused_floor: Option<Vec<Cell>>,
    /// Each box, with the goal that the verdict's solution takes it to, without which the other pushes of that
    /// solution are still a best one.
    pub spare_pairs: Option<Vec<(Cell, Cell)>>,
    /// Boxes that cannot all get to goals even without the others. With any one of them less, they can.
    pub dead_boxes: Option<Vec<Cell>>,
    /// The walls of which any one can become floor to give the level a solution.
    pub mends: Option<Vec<Cell>>,
    /// The limit that has left something undecided, if one has. For a huge board it is [`Limit::NoEngine`].
    pub stopped_by: Option<Limit>,
}

impl Analysis {
    /// The solution of the verdict, proven best or not.
    pub fn solution(&self) -> Option<&Solution> {
        match &self.verdict {
            Verdict::Optimal(solution) | Verdict::Solved(solution) => Some(solution),
            _ => None,
        }
    }
}

/// A whole number of any size. It displays in decimal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Analyzes a level, and holds any `stored` solution against the best. The objective of `options` says what is
/// best, where [`Objective::Any`] counts as the moves. Their limits are for all the questions together.
pub fn analyze(level: &Level, stored: Option<&Solution>, options: &Options) -> Analysis {
    analyze_with(&mut Solver::new(), level, stored, options)
}

/// How hard people find a level: 0 if it cannot go wrong, and one more for each halving of a simple player's chance.
/// It is the same for every objective and machine, and for every rotation of the level.
///
/// It is `None` if the level has no solution, or more positions than the limits of `options` allow.
pub fn difficulty(level: &Level, options: &Options) -> Option<f64> {
    Inquiry::new(&mut Solver::new(), options).survey(level).difficulty
}

/// As [`analyze`], with the memory of a solver that is used for many levels.
#[doc(hidden)]
pub fn analyze_with(
    solver: &mut Solver,
    level: &Level,
    stored: Option<&Solution>,
    options: &Options,
) -> Analysis {
    let inquiry = &mut Inquiry::new(solver, options);
    let stored = stored.and_then(|it| crate::replay(level, it.directions()).ok());
    // Each question may take a part of what is left, so that a hard one does not starve the next.
    let objective = inquiry.objective;
    let outcome = inquiry.part(2, |it| it.best(level, objective, stored.clone()));
    let mut analysis = Analysis {
        reason: outcome.reason(),
        verdict: outcome.verdict,
        dead_squares: dead_squares::of(level),
        fewest_pushes: None,
        difficulty: None,
        solutions: None,
        solutions_differ: None,
        shortcut: None,
        idle_boxes: None,
        spare_floor: None,
        unused_floor: None,
        spare_pairs: None,
        dead_boxes: None,
        mends: None,
        stopped_by: None,
    };
    match &analysis.verdict {
        Verdict::Optimal(best) => {
            analysis.shortcut = stored
                .and_then(|stored| inquiry.part(3, |it| shortcut::find(it, level, &stored, best)));
            let survey = inquiry.part(2, |it| it.survey(level));
            analysis.difficulty = survey.difficulty;
            if let Some(solutions) = survey.solutions {
                analysis.fewest_pushes = Some(solutions.pushes as u64);
                analysis.solutions = Some(Count(solutions.count));
                analysis.solutions_differ = Some(solutions.differ);
            } else if objective.first_measure() == Objective::Pushes {
                analysis.fewest_pushes = Some(best.pushes() as u64);
            } else if let Verdict::Optimal(solution) =
                inquiry.part(3, |it| it.best(level, Objective::Pushes, Some(best.clone()))).verdict
            {
                analysis.fewest_pushes = Some(solution.pushes() as u64);
            }
            analysis.unused_floor = Some(useless::unused_floor(level, best));
            analysis.spare_pairs = inquiry.part(3, |it| useless::spare_pairs(it, level, best));
            analysis.idle_boxes = inquiry.part(2, |it| useless::idle_boxes(it, level, best));
            analysis.spare_floor = useless::spare_floor(inquiry, level, best);
        }
        Verdict::Solved(found) => {
            let beaten =
                stored.filter(|it| inquiry.cost(found.length()) < inquiry.cost(it.length()));
            analysis.shortcut =
                beaten.map(|stored| Some(Shortcut::between(level, &stored, found.clone())));
            analysis.unused_floor = Some(useless::unused_floor(level, found));
        }
        Verdict::Unsolvable(_) => {
            analysis.dead_boxes = inquiry.part(2, |it| unsolvable::dead_boxes(it, level));
            analysis.mends = unsolvable::mends(inquiry, level);
        }
        _ => {}
    }
    Analysis { stopped_by: inquiry.stopped_by, ..analysis }
}
