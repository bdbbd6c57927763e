//! What a search minimises.

use std::fmt;

/// What makes one solution better than another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "kebab-case")
)]
#[non_exhaustive]
pub enum Objective {
    /// Fewest steps, walked or pushed.
    #[default]
    Moves,
    /// Fewest pushes.
    Pushes,
    /// Fewest steps, and among those solutions fewest pushes.
    MovesPushes,
    /// Fewest pushes, and among those solutions fewest steps.
    PushesMoves,
    /// The first solution found, however long. Its lower bound is in steps.
    Any,
}

impl Objective {
    /// Every objective.
    pub const ALL: &[Self] =
        &[Self::Moves, Self::Pushes, Self::MovesPushes, Self::PushesMoves, Self::Any];

    /// The name on the command line and in reports.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Moves => "moves",
            Self::Pushes => "pushes",
            Self::MovesPushes => "moves-pushes",
            Self::PushesMoves => "pushes-moves",
            Self::Any => "any",
        }
    }

    /// The objective with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|objective| objective.name() == name)
    }

    /// The objective that minimises only what its search bounds first. For any solution, that is the pushes.
    pub(crate) const fn first_measure(self) -> Self {
        match self {
            Self::Moves | Self::MovesPushes => Self::Moves,
            Self::Pushes | Self::PushesMoves | Self::Any => Self::Pushes,
        }
    }

    /// Ranks a solution of these lengths; less is better. The first number is the one that a
    /// lower bound speaks of, and the second breaks ties.
    pub const fn cost(self, moves: u64, pushes: u64) -> (u64, u64) {
        match self {
            Self::Moves | Self::Any => (moves, 0),
            Self::Pushes => (pushes, 0),
            Self::MovesPushes => (moves, pushes),
            Self::PushesMoves => (pushes, moves),
        }
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
