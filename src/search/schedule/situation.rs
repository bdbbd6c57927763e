//! What the engines' shares depend on.

use super::prospect::Prospect;

/// How far a level's search has come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Easy,
    /// The level has outlasted `easy_nodes`.
    Hard,
    /// It has outlasted `proof_nodes` too. The engines of this stage leave at the first solution.
    Finding,
    /// There is a solution to shorten.
    Improving,
}

/// How much hope an exact search has, by the number of ways to place the boxes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Modest,
    Large,
    Vast,
    /// The board is too large for bitboards, however few its boxes.
    Huge,
}

impl Size {
    pub fn of(live_squares: usize, boxes: usize) -> Self {
        // Only products and quotients, which round alike on every machine.
        let place = |ways: f64, placed| ways * (live_squares - placed) as f64 / (placed + 1) as f64;
        match (0..boxes).fold(1.0, place) {
            ..1e12 => Self::Modest,
            ..1e17 => Self::Large,
            _ => Self::Vast,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Situation {
    pub stage: Stage,
    pub size: Size,
    /// Whether the level has so few boxes that a proof is seldom far off.
    pub has_few_boxes: bool,
    pub any_will_do: bool,
    pub proven_only: bool,
    /// Whether the best solution has long stood.
    pub is_stale: bool,
    /// Whether the last round has brought the first solution, or a much better one.
    pub is_gaining: bool,
    /// How near the bidirectional search is to its proof.
    pub prospect: Prospect,
    /// Whether the bound of the bidirectional search is above that of the relaxed search.
    pub bidirectional_leads: bool,
}
