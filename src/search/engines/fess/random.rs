//! What is drawn by lot. Which weights suit a level cannot be told in advance, and those that do
//! are usually quick, so many short tries get through levels that the fixed strategies miss.

use fastrand::Rng;

use super::{
    strategies::{FirstPhase, Method, Setup},
    weights::{Advice, Weights},
};
use crate::search::board::{Backward, Forward, Side};

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.u32(..choices.len() as u32) as usize]
}

/// One of `count` places. The greater the `bias`, the more likely the first ones; with 1, all are alike.
#[inline]
pub fn rank(random: &mut Rng, count: usize, bias: u64) -> usize {
    let fraction = u64::from(random.u32(..));
    let power = (1..bias).fold(fraction, |power, _| (power * fraction) >> u32::BITS);
    ((power * count as u64) >> u32::BITS) as usize
}

/// For a leg of a pincer.
pub fn leg_weights(random: &mut Rng) -> Weights {
    Weights {
        regions: pick(random, &[8, 8, 16, 24]),
        distance: pick(random, &[0, 1, 2, 2, 4]),
        immobility: pick(random, &[0, 2]),
        focus: pick(random, &[None, None, Some(3)]),
        sight: pick(random, &[None, Some(3)]),
        seed: random.u64(1..),
        ..Weights::GREEDY
    }
}

impl Method {
    /// The phases of the `attempt`th start, counted from 1.
    pub fn setup(self, attempt: u64, random: &mut Rng) -> Setup {
        let (mut setup, shift) = match self {
            Self::Fixed(setup) => (setup, 100 * (attempt - 1)),
            Self::Packing => (packing(random), random.u32(1..).into()),
            Self::Pincer => (opening(random), random.u32(1..).into()),
        };
        setup.first_weights.seed += shift;
        setup.second_weights.seed += shift;
        setup
    }
}

/// What comes before the first leg of a pincer.
fn opening(random: &mut Rng) -> Setup {
    let first = pick(random, &[FirstPhase::None, FirstPhase::Unpack, FirstPhase::Spread]);
    let (first_weights, second_weights) = match first {
        FirstPhase::Unpack => {
            (Weights::GREEDY, Weights { gathers: random.bool(), ..Weights::GREEDY })
        }
        _ => {
            (Weights { regions: 20, ..Weights::GREEDY }, Weights { seed: 0, ..leg_weights(random) })
        }
    };
    Setup { side: pick(random, &Side::BOTH), first, first_weights, second_weights }
}

fn packing(random: &mut Rng) -> Setup {
    let (side, gathers) = (pick(random, &[Forward, Forward, Forward, Backward]), random.bool());
    let second_weights = Weights {
        advice: pick(random, &[Advice::Graded, Advice::Graded, Advice::Flat]),
        minds_hotspots: random.bool(),
        files_setbacks: random.bool(),
        gathers,
        distance: usize::from(random.bool() && gathers),
        ..Weights::GREEDY
    };
    let first_weights = Weights { advice: Advice::Graded, ..Weights::GREEDY };
    Setup { side, first: FirstPhase::Unpack, first_weights, second_weights }
}
