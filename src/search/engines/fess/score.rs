//! The features of a position, packed into one number.

/// Parts of a score, most important first, packed so that less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub u64);

/// The bits of each part.
const WIDTHS: [u32; 6] = [13, 6, 5, 6, 8, 14];
pub const PARTS: usize = WIDTHS.len();

impl Score {
    pub const BITS: u32 = 52;
    pub const WORST: Self = Self((1 << Self::BITS) - 1);

    #[inline(always)]
    pub fn new(parts: [usize; PARTS]) -> Self {
        let mut score = 0;
        for at in 0..PARTS {
            score = score << WIDTHS[at] | (parts[at] as u64).min((1 << WIDTHS[at]) - 1);
        }
        Self(score)
    }

    /// With more or less in its first part, unless that is 0.
    #[inline(always)]
    pub fn plus(self, more: i32) -> Self {
        let first = self.part(0) as i32;
        let more =
            if first == 0 { 0 } else { more.clamp(1 - first, Self::WORST.part(0) as i32 - first) };
        Self(self.0.wrapping_add_signed(i64::from(more) << (Self::BITS - WIDTHS[0])))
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
