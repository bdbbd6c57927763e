//! The features of a position, packed into one number.

/// Parts of a score, most important first, packed so that less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u64);

/// The bits of each part.
const WIDTHS: [u32; 6] = [11, 6, 5, 6, 8, 14];
pub const PARTS: usize = WIDTHS.len();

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
