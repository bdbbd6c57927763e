//! The features of a position, packed into one number.

/// Parts of a score, most important first, packed so that less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u64);

/// The bits of each part.
const BITS: u32 = 14;

impl Score {
    pub const WORST: Self = Self(u64::MAX >> 1);

    #[inline(always)]
    pub fn new([a, b, c]: [usize; 3]) -> Self {
        let part = |part: usize| (part as u64).min((1 << BITS) - 1);
        Self((part(a) << BITS | part(b)) << BITS | part(c))
    }

    /// What it was made of.
    pub fn parts(self) -> [i32; 3] {
        [2, 1, 0].map(|part| (self.0 >> (part * BITS)) as i32 & ((1 << BITS) - 1))
    }

    /// The first two parts, which name the position's [cell](super::cells) and measure progress.
    #[inline(always)]
    pub fn cell(self) -> u64 {
        self.0 >> BITS
    }
}
