//! How a strand judges positions and orders its moves. Strands differ in this, since no one
//! style suits every level.

/// What a position has that the styles weigh. Less is better in each.
#[derive(Clone, Copy, Default)]
pub(super) struct Features {
    /// What the strand's aim has left to do.
    pub left: usize,
    /// The parts into which the boxes cut the floor.
    pub regions: usize,
    /// Boxes that are out of place for the aim.
    pub strays: usize,
    /// Boxes in doorways and corridors.
    pub blocking: usize,
    /// Pairs of boxes of which one cuts the other off from targets.
    pub clashes: usize,
    /// Ways round walls and boxes that the player lacks, of those that there could be.
    pub cramp: usize,
    pub distance: usize,
}

/// Which moves wait for the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Advice {
    /// None do: the best position goes first.
    None,
    /// Those that no advisor names, the more so the less they promise.
    Graded,
    /// Those that no advisor names, all alike. Nobody advises on the distance.
    Flat,
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub advice: Advice,
    /// Whether it takes up the best positions of the other strands of its way.
    pub sociable: bool,
    /// What these [`Features`] add to what is left to do, in eighths. `cramp` is at most `regions`.
    pub regions: usize,
    pub cramp: usize,
    pub distance: usize,
    /// Whether [`Features::clashes`] break ties.
    pub minds_clashes: bool,
    /// Whether, on a plan, boxes should wait near the targets rather than far from them.
    pub gathers: bool,
    /// After a setback, only boxes within so many steps of what it changed may move until the
    /// loss is made up. On a large level the others would multiply the positions to no purpose.
    pub focus: Option<usize>,
    /// The most steps that a box may end from where it was, unless the aim wants it there.
    pub range: Option<usize>,
    /// Whether a setback goes to a cell of its own, and so gets more turns.
    pub restless: bool,
    /// Varies the ties, unless it is 0.
    pub seed: u64,
}

impl Style {
    pub const GREEDY: Self = Self {
        advice: Advice::None,
        minds_clashes: true,
        sociable: false,
        regions: 0,
        cramp: 0,
        distance: 0,
        gathers: false,
        focus: None,
        range: None,
        restless: false,
        seed: 0,
    };

    /// Its first part is 0 only if nothing is left to do.
    #[inline(always)]
    pub fn score(&self, it: Features) -> Score {
        let extra = it.regions * self.regions + it.cramp * self.cramp + it.distance * self.distance;
        let first = if it.left == 0 { 0 } else { it.left + extra / 8 };

        let clashes = if self.minds_clashes { it.clashes } else { 0 };
        Score::new([first, it.regions, it.strays, it.blocking, clashes, it.distance])
    }

    /// What chance adds to the distance of a box on `square`.
    #[inline(always)]
    pub fn jitter(&self, square: usize) -> i32 {
        (chance(self.seed, square) % 2) as i32
    }
}

/// The `index`th of a seed's numbers, which look random. Those of seed 0 are all 0.
#[inline(always)]
pub(super) fn chance(seed: u64, index: usize) -> usize {
    let product = u128::from(seed.wrapping_mul(0x2545_f491_4f6c_dd1d))
        * u128::from((index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    ((product as u64 ^ (product >> 64) as u64) >> 40) as usize
}

/// Parts of a score, most important first, packed so that less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score(pub u64);

/// The bits of each part.
const WIDTHS: [u32; 6] = [11, 6, 5, 6, 8, 14];
pub(super) const PARTS: usize = WIDTHS.len();

impl Score {
    pub const BITS: u32 = 50;
    pub const WORST: Self = Self((1 << Self::BITS) - 1);

    #[inline(always)]
    pub fn new(parts: [usize; PARTS]) -> Self {
        let mut score = 0;
        for at in 0..PARTS {
            score = score << WIDTHS[at] | (parts[at] as u64).min((1 << WIDTHS[at]) - 1);
        }
        Self(score)
    }

    /// The first `count` parts.
    #[inline(always)]
    pub fn leading(self, count: usize) -> u64 {
        self.0 >> WIDTHS[count..].iter().sum::<u32>()
    }

    #[inline(always)]
    pub fn part(self, index: usize) -> u64 {
        self.leading(index + 1) & ((1 << WIDTHS[index]) - 1)
    }
}
