//! How one leg weighs positions, and which moves it puts off. Each leg draws its own by lot.
//!
//! The weights only order a search, so any values are sound.

use fastrand::Rng;

use super::score::Score;
use crate::search::{board::Square, params::Params, store::Key};

/// A leg has made progress when the [sum](Weights::sum) has fallen by so much.
const STEP: usize = 64;

/// What is measured in a position.
#[derive(Clone, Copy)]
pub struct Features {
    /// The boxes that the leg's task has yet to move.
    pub left: usize,
    /// The total of the [guide](crate::search::find::guide), in sixteenths.
    pub guide: i32,
    /// The parts into which the boxes cut the floor.
    pub regions: usize,
    /// Mobility lost: loops round walls and boxes that the player could have, and has not.
    pub immobility: usize,
    /// In pushes, as the task measures it.
    pub distance: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Weights {
    /// What one of each of these [`Features`] adds to the sum.
    left: usize,
    pub guide: usize,
    regions: usize,
    immobility: usize,
    distance: usize,
    /// After a setback, only boxes within so many steps of what it changed may move until the
    /// loss is made up. On a large level the others would multiply the positions to no purpose.
    pub focus: Option<usize>,
    /// Varies the ties.
    pub seed: u64,
}

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.u32(..choices.len() as u32) as usize]
}

impl Weights {
    /// For a leg that heads for a position.
    pub fn drawn(random: &mut Rng, params: &Params, is_guided: bool) -> Self {
        let (guide, left, push_weight) = match is_guided {
            true => (params.guide_weight as usize, params.box_weight as usize, params.push_weight),
            false => (0, STEP, params.push_weight * 8 / 5),
        };
        let mut varied = |weight: u64, halves: &[u64]| (weight * pick(random, halves) / 2) as usize;
        Self {
            left,
            guide,
            regions: varied(params.region_weight, &[2, 2, 4, 6]),
            distance: varied(push_weight, &[0, 1, 2, 2, 4]),
            immobility: varied(params.mobility_weight, &[0, 2]),
            focus: (random.u64(..100) < params.focus_percent).then_some(3),
            seed: random.u64(..),
        }
    }

    /// For a leg that spreads the boxes out, and should keep the floor in one piece.
    pub fn spreading(random: &mut Rng) -> Self {
        Self { regions: 3 * STEP, seed: random.u64(..), ..Self::plain() }
    }

    /// With these, the parts of a score are the boxes left, the regions and the distance.
    pub fn plain() -> Self {
        Self { left: STEP, ..Self::default() }
    }

    /// How much is left to do.
    #[inline(always)]
    pub fn sum(&self, it: Features) -> i32 {
        let sum = it.left * self.left
            + it.guide as usize * self.guide / 16
            + it.regions * self.regions
            + it.immobility * self.immobility
            + it.distance * self.distance;
        sum as i32
    }

    #[inline(always)]
    pub fn score(&self, it: Features) -> Score {
        self.score_of(self.sum(it), it)
    }

    /// The score of a position with this `sum` that is otherwise like `it`.
    #[inline(always)]
    pub fn score_of(&self, sum: i32, it: Features) -> Score {
        let sum = sum.max(0) as usize;
        Score::new([sum / STEP, it.regions, if self.guide > 0 { sum % STEP } else { it.distance }])
    }

    /// What chance adds to the distance of a box on `square`: 0 or 1.
    #[inline(always)]
    pub fn jitter(&self, square: Square) -> i32 {
        ((self.seed ^ (square.index() as u64).wrapping_mul(self.seed | 1)).mixed() >> 63) as i32
    }
}
