//! What a search found out.

use std::fmt;

use crate::{Cell, ReplayError, Solution, certificate::Certificate, search::stats::Stats, units};

/// The result of a search, and its cost.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub struct Outcome {
    /// What was found.
    pub verdict: Verdict,
    /// The limit that ended the search, if one did. There may be a solution all the same.
    pub stopped_by: Option<Limit>,
    /// No solution is below this in the objective's first measure. `None` if there is none at all.
    pub lower_bound: Option<u64>,
    /// The work done, in the unit of [`Options::node_limit`](crate::Options::node_limit).
    pub nodes: u64,
    /// The most memory that the search held at once.
    pub peak_bytes: u64,
    /// What each engine and rule did, if the options asked for it.
    #[doc(hidden)]
    #[cfg_attr(feature = "serde", serde(skip))]
    pub stats: Option<Box<Stats>>,
    /// For [`Proof::NoMatching`]: boxes that between them reach one goal too few.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) crowded: Vec<Cell>,
    /// For the proof or the lower bound, if the options asked for one. It has yet to be trimmed.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) certificate: Option<Box<Certificate>>,
}

impl Outcome {
    /// Why the level has no solution, if it has none, as a sentence for its author. Unlike the
    /// [`Proof`] alone, it names the boxes that are too many for the goals they reach.
    pub fn reason(&self) -> Option<String> {
        let Verdict::Unsolvable(proof) = &self.verdict else { return None };
        let cells: Vec<_> = self.crowded.iter().map(Cell::to_string).collect();
        Some(match cells.len() {
            0 => proof.to_string(),
            1 => Proof::DeadBox(self.crowded[0]).to_string(),
            boxes => format!(
                "the {boxes} boxes at {} can reach only {}, too few for them",
                cells.join(" and at "),
                units::counted(boxes - 1, ("goal", "goals"))
            ),
        })
    }
}

/// The answer for one level.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Verdict {
    /// A solution, proven best for the objective.
    Optimal(Solution),
    /// A solution that is not proven best.
    Solved(Solution),
    /// Proven to have no solution.
    Unsolvable(Proof),
    /// Neither a solution nor a proof.
    GaveUp(Limit),
    /// A fault in this library: the steps that the search found failed their replay.
    Faulty(ReplayError),
    /// A fault in this library: this solution has passed its replay, and yet it beats a lower bound
    /// that the search has proven, or the search has proven that there is none.
    Contradicted(Solution),
}

impl Verdict {
    /// What has gone wrong, if it is a fault in this library.
    pub fn fault(&self) -> Option<String> {
        match self {
            Self::Faulty(why) => Some(format!("the solution failed its replay: {why}")),
            Self::Contradicted(solution) => Some(format!(
                "a solution of {} beats what the search proved",
                units::length(solution.length())
            )),
            _ => None,
        }
    }
}

/// What stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Limit {
    /// The time limit.
    Time,
    /// The node limit.
    Nodes,
    /// The memory limit, which would have struck even with the whole pool.
    Memory,
    /// The memory limit, while other searches held part of the pool. Alone, it might get further.
    SharedMemory,
    /// [`Cancel::cancel`](crate::Cancel::cancel) was called.
    Cancelled,
    /// Every engine has finished without a proof. That takes parameters that switch off the
    /// engines that prove.
    NoEngine,
}

/// Why a level has no solution. It displays as a sentence for the level's author.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Proof {
    /// A box off a goal is walled off from the player.
    UnreachableBox(Cell),
    /// An empty goal is walled off from the player.
    UnreachableGoal(Cell),
    /// A box could not get to any goal even on an empty board.
    DeadBox(Cell),
    /// No box could get to a goal even on an empty board.
    DeadGoal(Cell),
    /// The boxes could not each get to a goal of their own even one at a time.
    NoMatching,
    /// The search ran out of positions.
    Exhausted,
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnreachableBox(cell) => write!(f, "the player cannot reach the box at {cell}"),
            Self::UnreachableGoal(cell) => write!(f, "the player cannot reach the goal at {cell}"),
            Self::DeadBox(cell) => write!(f, "the box at {cell} cannot be pushed to any goal"),
            Self::DeadGoal(cell) => write!(f, "no box can be pushed to the goal at {cell}"),
            Self::NoMatching => {
                f.write_str("some boxes can only reach goals that are too few for them")
            }
            Self::Exhausted => f.write_str("no sequence of pushes puts every box on a goal"),
        }
    }
}
