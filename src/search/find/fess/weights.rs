//! How a leg weighs the features of a position. Which weights suit a level cannot be told in advance,
//! and those that do are usually quick, so each leg draws its own by lot.

use fastrand::Rng;

use super::score::Score;
use crate::search::{board::Square, store::Key};

/// What a position has that a leg weighs. Less is better in each.
#[derive(Clone, Copy)]
pub struct Features {
    /// The boxes that the leg's task has yet to move.
    pub left: usize,
    /// The parts into which the boxes cut the floor.
    pub regions: usize,
    /// Mobility lost: loops round walls and boxes that the player could have, and has not.
    pub immobility: usize,
    /// In pushes, as the task measures it.
    pub distance: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Weights {
    /// What these [`Features`] add to what is left to do, in eighths.
    regions: usize,
    immobility: usize,
    distance: usize,
    /// After a setback, only boxes within so many steps of what it changed may move until the
    /// loss is made up. On a large level the others would multiply the positions to no purpose.
    pub focus: Option<usize>,
    /// How far the scenes of the leg's [`Novelty`](super::novelty::Novelty) go, if it minds that.
    pub sight: Option<usize>,
    /// Varies the ties.
    pub seed: u64,
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.u32(..choices.len() as u32) as usize]
}

impl Weights {
    /// For a leg that heads for a position.
    pub fn drawn(random: &mut Rng) -> Self {
        Self {
            regions: pick(random, &[8, 8, 16, 24]),
            distance: pick(random, &[0, 1, 2, 2, 4]),
            immobility: pick(random, &[0, 2]),
            focus: pick(random, &[None, None, Some(3)]),
            sight: pick(random, &[None, Some(3)]),
            seed: random.u64(..),
        }
    }

    /// For a leg that spreads the boxes out, and should keep the floor in one piece.
    pub fn spreading(random: &mut Rng) -> Self {
        Self { regions: 20, seed: random.u64(..), ..Self::default() }
    }

    #[inline(always)]
    pub fn score(&self, it: Features) -> Score {
        let extra = it.regions * self.regions
            + it.immobility * self.immobility
            + it.distance * self.distance;
        Score::new([it.left + extra / 8, it.regions, it.distance])
    }

    /// What chance adds to the distance of a box on `square`: 0 or 1.
    #[inline(always)]
    pub fn jitter(&self, square: Square) -> i32 {
        ((self.seed ^ (square.index() as u64).wrapping_mul(self.seed | 1)).mixed() >> 63) as i32
    }
}
