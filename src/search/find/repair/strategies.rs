//! The repair strategies: ways to weigh a gap and to make an excursion, each for its kind of level.

use fastrand::Rng;

/// What a box that is not in place weighs. The other weights are on this scale.
pub const BOX: i64 = 16;

/// How one attempt weighs positions and spends its work.
#[derive(Clone, Copy, Debug)]
pub struct Weights {
    /// What these add to the gap: a corral with business in it, a stranded box, and a push of the
    /// matching. If stranded boxes weigh anything, boxes are also taken straight to their targets.
    pub corrals: i64,
    pub stranded: i64,
    pub distance: i64,
    /// Whether every position of an excursion is measured while boxes are stranded. That is slow,
    /// and finds the moves that do nothing but make room.
    pub parks: bool,

    /// What puts a push off in an excursion: each box that it has displaced, every four pushes that
    /// it has made, and chance.
    pub displaced: i64,
    pub depth: i64,
    pub noise: i64,
    /// What each step takes off by which one box, the farthest, has neared the targets.
    pub approach: i64,
    /// What the two counts of [`Novelty`](super::novelty::Novelty) weigh, and how far a scene goes.
    pub arrivals: i64,
    pub scenes: i64,
    pub sight: usize,
    /// An excursion goes on only with boxes so many steps from what it has changed, or has freed.
    pub radius: usize,

    /// By side, whether that side's position moves.
    pub sides: [bool; 2],
    /// Nodes after which an excursion is given up.
    pub patience: u64,
    /// Whether the excursions after a ruin set out only from where it has changed something.
    pub focuses: bool,
    /// By how much a repair may end worse than the last one, and still be built on.
    pub tolerance: i64,
}

#[derive(Clone, Copy)]
pub struct Strategy {
    /// Its part of a worker's nodes.
    pub share: u64,
    /// The weights of its first attempt.
    pub weights: Weights,
}

const GREEDY: Weights = Weights {
    corrals: 16,
    stranded: 0,
    distance: 0,
    parks: false,
    displaced: 1,
    depth: 0,
    noise: 16,
    approach: 1,
    arrivals: 6,
    scenes: 0,
    sight: 2,
    radius: 3,
    sides: [true, true],
    patience: 12_000,
    focuses: true,
    tolerance: 8,
};
const LOCAL: Weights = Weights {
    distance: 2,
    displaced: 4,
    depth: 2,
    noise: 8,
    approach: 0,
    patience: 3000,
    ..GREEDY
};
const DELIVER: Weights = Weights {
    stranded: 32,
    displaced: 8,
    depth: 2,
    noise: 4,
    approach: 2,
    scenes: 6,
    radius: 2,
    tolerance: 0,
    ..GREEDY
};
const PARK: Weights = Weights { parks: true, patience: 50_000, focuses: false, ..DELIVER };
const BURROW: Weights = Weights {
    corrals: 0,
    displaced: 0,
    noise: 4,
    approach: 0,
    arrivals: 4,
    scenes: 16,
    radius: 2,
    patience: 400_000,
    focuses: false,
    ..GREEDY
};

pub const ALL: [Strategy; 6] = [
    // Pushes boxes straight to the goals that strand no other.
    Strategy { share: 1, weights: Weights { sides: [true, false], ..DELIVER } },
    // Does the same from both ends.
    Strategy { share: 2, weights: DELIVER },
    // Fills any target that opens no new corral, and mends the mistakes.
    Strategy { share: 2, weights: GREEDY },
    // Makes short excursions that may just shorten the matching, for boxes close to goals.
    Strategy { share: 2, weights: LOCAL },
    // Delivers, and parks boxes to free the stranded ones.
    Strategy { share: 1, weights: PARK },
    // Makes long excursions by novelty, for nearly full boards.
    Strategy { share: 1, weights: BURROW },
];

impl Strategy {
    /// Its weights for an attempt, counted from 0. All but the first are varied by lot.
    pub fn weights(&self, attempt: u64, random: &mut Rng) -> Weights {
        let it = self.weights;
        if attempt == 0 {
            return it;
        }
        let sides = match random.u8(..if it.focuses { 8 } else { 4 }) {
            0 => [true, false],
            1 => [false, true],
            _ => it.sides,
        };
        let mut vary = |weight: i64| weight * [1, 2, 2, 4][usize::from(random.u8(..4))] / 2;
        Weights {
            corrals: vary(it.corrals),
            distance: vary(it.distance),
            displaced: vary(it.displaced),
            depth: vary(it.depth),
            noise: vary(it.noise),
            arrivals: vary(it.arrivals),
            scenes: vary(it.scenes),
            tolerance: vary(it.tolerance),
            patience: vary(it.patience as i64) as u64 * (attempt + 1).isqrt(),
            sight: random.u8(2..=3).into(),
            radius: random.u8(2..=3).into(),
            sides,
            ..it
        }
    }
}
