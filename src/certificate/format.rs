//! A certificate as JSON.
//!
//! Squares are the cells inside the walls, numbered row by row from 0. The number of a push is four times
//! the square that its box leaves, plus its direction: up, down, left or right.

use serde::{Deserialize, Serialize};

use super::Fault;

pub const VERSION: u32 = 1;
pub const MOST_BYTES: u64 = 64 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Certificate {
    pub sokobatch_certificate: u32,
    /// The level's fingerprint.
    pub board: String,
    pub claim: Claim,
    #[serde(default)]
    pub areas: Vec<Area>,
    /// Every group of up to so many boxes is searched from both ends.
    #[serde(default)]
    pub groups: usize,
    #[serde(default)]
    pub corrals: Vec<Corral>,
    /// By square. None at all means 0.
    #[serde(default)]
    pub altitudes: Vec<i32>,
    /// By square, and by the direction from a box there to the player. None at all means 0.
    #[serde(default)]
    pub heights: Vec<[i32; 4]>,
    #[serde(default)]
    pub relaxations: Vec<Relaxation>,
    pub search: Option<Search>,
}

/// No solution costs less than `bound`. Without one, there is no solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    pub objective: Objective,
    /// The first measure, and the one that breaks ties or else 0.
    pub bound: Option<[u32; 2]>,
    /// The level starts solved, and only solutions with a push count.
    #[serde(default)]
    pub require_push: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Objective {
    Moves,
    #[default]
    Pushes,
    MovesPushes,
    PushesMoves,
}

/// The forward side pushes boxes from the start. The backward side pulls them from the goals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    Forward,
    Backward,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    pub fn opposite(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// These squares, and all that `side` can take a box to from them, hold no more boxes than targets.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    pub side: Side,
    pub squares: Vec<usize>,
}

/// With the player on that square, `side` cannot get these boxes onto targets or out of the zone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Corral {
    pub side: Side,
    pub player: usize,
    pub boxes: Vec<usize>,
    pub zone: Vec<usize>,
}

/// The `boxes` of one end waste at least so much under the `charges`; without a number, they have no
/// solution. In the search that shows it, a box vanishes once it can get to one of the `sinks` by `ways`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relaxation {
    pub side: Side,
    pub boxes: Vec<usize>,
    pub waste: Option<u32>,
    /// Pushes, each with what it costs in this search. All others are free.
    pub charges: Vec<(usize, u32)>,
    pub sinks: Vec<usize>,
    pub ways: Vec<usize>,
}

/// That side searches up to this reduced cost, and the other as far as the claim needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Search {
    pub side: Side,
    pub radius: [u32; 2],
}

impl Certificate {
    pub fn parse(json: &[u8]) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Head {
            sokobatch_certificate: u32,
        }
        if json.len() as u64 > MOST_BYTES {
            return Err(Fault::Oversized);
        }
        let damaged = |error: serde_json::Error| Fault::Damaged(error.to_string());
        match serde_json::from_slice::<Head>(json).map_err(damaged)?.sokobatch_certificate {
            VERSION => serde_json::from_slice(json).map_err(damaged),
            other => Err(Fault::Version(other)),
        }
    }
}
