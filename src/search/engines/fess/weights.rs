//! How a search weighs the features of a position, and orders its moves. Searches differ in this,
//! since no one choice suits every level.

use super::score::Score;
use crate::search::board::Square;

/// What a position has that a search weighs. Less is better in each.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// What the search's task has left to do.
    pub left: usize,
    /// The parts into which the boxes cut the floor.
    pub regions: usize,
    /// Boxes that are out of place for the packing plan.
    pub out_of_plan: usize,
    /// Boxes in doorways and corridors.
    pub blocking: usize,
    /// Pairs of boxes of which one cuts the other off from targets.
    pub hotspots: usize,
    /// Mobility lost: loops round walls and boxes that the player could have, and has not.
    pub immobility: usize,
    /// In pushes, as the task measures it.
    pub distance: usize,
}

/// Which moves wait for the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Advice {
    /// None do: the best position goes first.
    None,
    /// Those that no advisor names, the more so the less they promise.
    Graded,
    /// Those that no advisor names, all alike. Nobody advises on the distance.
    Flat,
}

#[derive(Clone, Copy)]
pub struct Weights {
    pub advice: Advice,
    /// Whether it takes up the best positions of the other searches of its side.
    pub cooperates: bool,
    /// What these [`Features`] add to what is left to do, in eighths.
    pub regions: usize,
    pub immobility: usize,
    pub distance: usize,
    /// Whether [`Features::hotspots`] break ties.
    pub minds_hotspots: bool,
    /// Whether, on a plan, boxes should wait near the targets rather than far from them.
    pub gathers: bool,
    /// After a setback, only boxes within so many steps of what it changed may move until the
    /// loss is made up. On a large level the others would multiply the positions to no purpose.
    pub focus: Option<usize>,
    /// The most steps that a box may end from where it was, unless the task wants it there.
    pub range: Option<usize>,
    /// Whether a setback goes to a cell of its own, and so gets more turns.
    pub files_setbacks: bool,
    /// How far the scenes of its [`Novelty`](super::novelty::Novelty) go, if it minds that.
    pub sight: Option<usize>,
    /// Varies the ties, unless it is 0.
    pub seed: u64,
}

impl Weights {
    pub const GREEDY: Self = Self {
        advice: Advice::None,
        minds_hotspots: true,
        cooperates: false,
        regions: 0,
        immobility: 0,
        distance: 0,
        gathers: false,
        focus: None,
        range: None,
        files_setbacks: false,
        sight: None,
        seed: 0,
    };

    /// The first part of a score, which is 0 only if nothing is left to do.
    #[inline(always)]
    pub fn first_part(&self, it: &Features) -> usize {
        let extra = it.regions * self.regions
            + it.immobility * self.immobility
            + it.distance * self.distance;
        if it.left == 0 { 0 } else { (it.left + extra / 8).min(Score::WORST.part(0) as usize) }
    }

    #[inline(always)]
    pub fn score(&self, it: Features) -> Score {
        let first = self.first_part(&it);
        let hotspots = if self.minds_hotspots { it.hotspots } else { 0 };
        Score::new([first, it.regions, it.out_of_plan, it.blocking, hotspots, it.distance])
    }

    /// What chance adds to the distance of a box on `square`.
    #[inline(always)]
    pub fn jitter(&self, square: Square) -> i32 {
        (chance(self.seed, square.index()) & 1) as i32
    }
}

/// The `index`th of a seed's numbers, which look random. Those of seed 0 are all 0.
#[inline(always)]
pub fn chance(seed: u64, index: usize) -> usize {
    let product = u128::from(seed.wrapping_mul(0x2545_f491_4f6c_dd1d))
        * u128::from((index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    ((product as u64 ^ (product >> 64) as u64) >> 40) as usize
}
