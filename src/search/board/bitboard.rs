//! Sets of squares, one bit a square.

use std::{
    hash::{Hash, Hasher},
    ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Sub, SubAssign},
};

use bytemuck::{Pod, Zeroable};

use super::Square;

/// A set of squares in `W` words. Square `n` is bit `n % 64` of word `n / 64`.
#[derive(Clone, Copy, Debug, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bitboard<const W: usize>([u64; W]);

impl<const W: usize> Bitboard<W> {
    pub const EMPTY: Self = Self([0; W]);

    #[inline]
    fn from_words(word: impl Fn(usize) -> u64) -> Self {
        let mut set = Self::EMPTY;
        for index in 0..W {
            set.0[index] = word(index);
        }
        set
    }

    #[inline]
    pub fn words(self) -> [u64; W] {
        self.0
    }

    #[inline]
    pub fn words_mut(&mut self) -> &mut [u64; W] {
        &mut self.0
    }

    /// The set of one square. Built without indexing, so that it stays in registers.
    #[inline]
    pub fn one(square: Square) -> Self {
        let square = square.index();
        Self::from_words(|word| u64::from(W == 1 || word == square / 64) << (square % 64))
    }

    #[inline]
    pub fn has(self, square: Square) -> bool {
        let square = square.index();
        self.0[square / 64 % W] >> (square % 64) & 1 != 0
    }

    #[inline]
    pub fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        !self.any()
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self & other).any()
    }

    #[inline]
    pub fn within(self, other: Self) -> bool {
        (self - other).is_empty()
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The lowest square of a set that is not empty.
    #[inline]
    pub fn first(self) -> Square {
        let mut square = 64 * (W - 1) + self.0[W - 1].trailing_zeros() as usize;
        for word in (0..W - 1).rev() {
            let here = 64 * word + self.0[word].trailing_zeros() as usize;
            square = if self.0[word] != 0 { here } else { square };
        }
        Square::new(square)
    }

    /// How many squares of the set are below `square`.
    #[inline]
    pub fn rank(self, square: Square) -> usize {
        let square = square.index();
        let below = |word: usize| match word.cmp(&(square / 64)) {
            std::cmp::Ordering::Less => u64::MAX,
            std::cmp::Ordering::Equal => (1 << (square % 64)) - 1,
            std::cmp::Ordering::Greater => 0,
        };
        (self & Self::from_words(below)).len()
    }

    /// Every square plus `by`, which is from 1 to 63.
    #[inline]
    pub fn raised(self, by: usize) -> Self {
        let carry = |word: usize| if word > 0 { self.0[word - 1] >> (64 - by) } else { 0 };
        Self::from_words(|word| self.0[word] << by | carry(word))
    }

    /// Every square minus `by`, which is from 1 to 63.
    #[inline]
    pub fn lowered(self, by: usize) -> Self {
        let carry = |word: usize| if word + 1 < W { self.0[word + 1] << (64 - by) } else { 0 };
        Self::from_words(|word| self.0[word] >> by | carry(word))
    }

    /// The set itself if `condition` holds, else the empty one, without a branch.
    #[inline]
    pub fn only_if(self, condition: bool) -> Self {
        self & Self([u64::from(condition).wrapping_neg(); W])
    }

    /// The set of `image` of each square.
    #[inline]
    pub fn map(self, image: impl Fn(Square) -> Square) -> Self {
        let mut set = Self::EMPTY;
        for (index, &word) in self.0.iter().enumerate() {
            for bit in ones(word) {
                set |= Self::one(image(Square::new(64 * index + bit)));
            }
        }
        set
    }

    /// A fixed order of sets, of no other meaning.
    #[inline]
    pub fn precedes(self, other: Self) -> bool {
        self.0 < other.0
    }

    /// A hash whose high bits are well mixed.
    #[inline]
    pub fn mixed(self) -> u64 {
        self.0.iter().fold(0x243f_6a88_85a3_08d3, |hash, &word| {
            let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        })
    }
}

/// The places of the bits that are set in `word`, from the lowest.
#[inline(always)]
pub fn ones(word: u64) -> impl Iterator<Item = usize> {
    Squares(Bitboard([word])).map(Square::index)
}

/// Yields the squares from the lowest.
#[derive(Clone)]
pub struct Squares<const W: usize>(Bitboard<W>);

impl<const W: usize> Iterator for Squares<W> {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        // In many words, looking for the first is quicker than going through them all.
        if W > 4 {
            let at = self.0.0.iter().position(|&word| word != 0)?;
            let word = self.0.0[at];
            self.0.0[at] = word & (word - 1);
            return Some(Square::new(64 * at + word.trailing_zeros() as usize));
        }
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.first();
        let mut lowest = true;
        for word in &mut self.0.0 {
            let borrow = u64::from(lowest);
            lowest &= *word == 0;
            *word &= word.wrapping_sub(borrow);
        }
        Some(square)
    }

    /// A word at a time, which is much quicker on a large board.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Square) -> B>(self, mut folded: B, mut step: F) -> B {
        for (at, mut word) in self.0.0.into_iter().enumerate() {
            while word != 0 {
                folded = step(folded, Square::new(64 * at + word.trailing_zeros() as usize));
                word &= word - 1;
            }
        }
        folded
    }
}

impl<const W: usize> IntoIterator for Bitboard<W> {
    type Item = Square;
    type IntoIter = Squares<W>;

    #[inline]
    fn into_iter(self) -> Squares<W> {
        Squares(self)
    }
}

impl<const W: usize> Default for Bitboard<W> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<const W: usize> FromIterator<Square> for Bitboard<W> {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::one(square))
    }
}

impl<const W: usize> PartialEq for Bitboard<W> {
    /// One branch for all the words, where the derived one calls `memcmp`.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (*self ^ *other).is_empty()
    }
}

impl<const W: usize> Hash for Bitboard<W> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.mixed());
    }
}

macro_rules! word_by_word {
    ($trait:ident $method:ident $(, $assign_trait:ident $assign:ident)? => $word:expr) => {
        impl<const W: usize> $trait for Bitboard<W> {
            type Output = Self;

            #[inline]
            fn $method(mut self, other: Self) -> Self {
                let combine: fn(u64, u64) -> u64 = $word;
                for word in 0..W {
                    self.0[word] = combine(self.0[word], other.0[word]);
                }
                self
            }
        }
        $(impl<const W: usize> $assign_trait for Bitboard<W> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = $trait::$method(*self, other);
            }
        })?
    };
}

word_by_word!(BitAnd bitand, BitAndAssign bitand_assign => |a, b| a & b);
word_by_word!(BitOr bitor, BitOrAssign bitor_assign => |a, b| a | b);
word_by_word!(Sub sub, SubAssign sub_assign => |a, b| a & !b);
word_by_word!(BitXor bitxor => |a, b| a ^ b);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_cross_word_boundaries() {
        let squares = [0, 63, 64, 127, 130, 191].map(Square::new);
        let set: Bitboard<3> = squares.into_iter().collect();
        assert!(set.into_iter().eq(squares));
        assert!(set.raised(1).into_iter().eq([1, 64, 65, 128, 131].map(Square::new)));
        assert!(set.lowered(5).into_iter().eq([58, 59, 122, 125, 186].map(Square::new)));
        assert_eq!(squares.map(|square| set.rank(square)), [0, 1, 2, 3, 4, 5]);
        assert_eq!(Bitboard::<3>::one(squares[4]).first(), squares[4]);
        assert!(set.has(squares[4]) && !set.has(Square::new(2)));
    }
}
