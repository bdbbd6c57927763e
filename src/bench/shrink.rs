//! Finds a level on which a program fails, and makes it smaller while it fails in the same way.
//!
//! The idea is the delta debugging of Zeller and Hildebrandt. Our solver is the oracle.

use rayon::prelude::*;

use super::{Subject, edits::Edit, subject::Fault};
use crate::{Level, Options, Solution, Verdict};

/// A level on which a program fails.
pub(crate) struct Failure {
    pub level: Level,
    /// Our own. `None` means that there is none.
    pub solution: Option<Solution>,
    /// As in the row of a run.
    pub message: String,
    fault: Fault,
}

impl Failure {
    /// A program may crash on purpose where there is no solution, so that is another way to fail.
    fn is_like(&self, other: &Self) -> bool {
        self.fault == other.fault && self.solution.is_some() == other.solution.is_some()
    }

    /// What each step makes less.
    fn size(&self) -> [usize; 4] {
        let floor = self.level.tiles().iter().filter(|it| it.is_inside()).count();
        [
            self.level.boxes(),
            floor,
            self.level.tiles().len(),
            self.solution.as_ref().map_or(0, Solution::moves),
        ]
    }
}

/// What a program has made of a level.
pub(crate) enum Finding {
    Passed,
    /// A limit has stopped the program, or our solver. With the reason.
    Undecided(String),
    Failed(Box<Failure>),
}

impl Subject {
    /// Runs it once on a level.
    pub fn examine(&self, level: &Level, options: &Options) -> Finding {
        let (reply, fault) = self.mark(level, vec![self.ask(level, options)], options);
        let Some(fault) = fault else {
            return if reply.status.is_answered() {
                Finding::Passed
            } else {
                Finding::Undecided(reply.message)
            };
        };
        let mut examiner = self.examiner(options);
        let ours = examiner.options.clone();
        let solution = match examiner.solve(level, &ours).map(|outcome| outcome.verdict) {
            Some(Verdict::Optimal(solution) | Verdict::Solved(solution)) => Some(solution),
            // Outside a contest, a program has no set way to say so.
            Some(Verdict::Unsolvable(_))
                if fault == Fault::NoAnswer && !self.program.judge_input =>
            {
                return Finding::Passed;
            }
            Some(Verdict::Unsolvable(_)) => None,
            _ => {
                return Finding::Undecided(format!(
                    "{}; our solver has no answer either",
                    reply.message
                ));
            }
        };
        Finding::Failed(Box::new(Failure {
            level: level.clone(),
            solution,
            message: reply.message,
            fault,
        }))
    }

    /// Makes one edit after another, until none keeps the failure or the options are cancelled. As many are tried
    /// at a time as the current pool has threads, and the result does not depend on that.
    pub fn shrink(&self, mut failure: Failure, options: &Options) -> Failure {
        // It goes round the edits, and on from where the last has worked.
        let (mut next, mut in_vain) = (0, 0);
        let mut edits = Edit::all(&failure.level, failure.solution.as_ref());
        while in_vain < edits.len() && !options.cancel.is_cancelled() {
            let batch = rayon::current_num_threads().min(edits.len() - in_vain);
            let smaller = (next..next + batch).into_par_iter().find_map_first(|at| {
                let level =
                    edits[at % edits.len()].apply(&failure.level, failure.solution.as_ref())?;
                let Finding::Failed(found) = self.examine(&level, options) else { return None };
                (found.is_like(&failure) && found.size() < failure.size())
                    .then_some((at % edits.len(), found))
            });
            match smaller {
                Some((at, found)) => {
                    next = if found.level.boxes() < failure.level.boxes() { 0 } else { at };
                    (failure, in_vain) = (*found, 0);
                    edits = Edit::all(&failure.level, failure.solution.as_ref());
                }
                None => (next, in_vain) = (next + batch, in_vain + batch),
            }
        }
        failure
    }
}
