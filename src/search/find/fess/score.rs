//! The features of a position, packed into one number.

/// Parts of a score, most important first, packed so that less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u64);

/// The bits of each part. The first has room above it for what [`Score::plus`] adds.
const BITS: u32 = 14;

impl Score {
    pub const WORST: Self = Self(u64::MAX >> 1);

    #[inline(always)]
    pub fn new([a, b, c]: [usize; 3]) -> Self {
        let part = |part: usize| (part as u64).min((1 << BITS) - 1);
        Self((part(a) << BITS | part(b)) << BITS | part(c))
    }

    /// The score with so much `more` in its first part.
    #[inline(always)]
    pub fn plus(self, more: i32) -> Self {
        Self(self.0.wrapping_add_signed(i64::from(more) << (2 * BITS)))
    }

    /// The first two parts, which name the position's [cell](super::cells) and measure progress.
    #[inline(always)]
    pub fn cell(self) -> u64 {
        self.0 >> BITS
    }
}
