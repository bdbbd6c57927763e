//! Four sets of squares, one for each direction, stored word by word so that one vector
//! instruction works on the same word of all four. Compilers do not find this by themselves.

use std::ops::{BitAnd, BitOr, Sub};

use super::Bitboard;

/// Four words, and what can be done to them at once.
pub trait Quad: Copy {
    /// Others of the same kind.
    fn with(self, words: [u64; 4]) -> Self;
    fn words(self) -> [u64; 4];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn without(self, other: Self) -> Self;
    fn any(self) -> bool;
    /// Puts word `n ^ FLIP` in place `n`.
    fn swapped<const FLIP: usize>(self) -> Self;
    /// Its even words, and the odd ones of `other`.
    fn woven(self, other: Self) -> Self;
    /// Each word shifted up `by` 1 to 63 bits, and filled from the top of `low`'s.
    fn raised(self, low: Self, by: [u64; 4]) -> Self;
}

#[inline(always)]
fn each(word: impl Fn(usize) -> u64) -> [u64; 4] {
    [word(0), word(1), word(2), word(3)]
}

impl Quad for [u64; 4] {
    #[inline(always)]
    fn with(self, words: [u64; 4]) -> Self {
        words
    }
    #[inline(always)]
    fn words(self) -> [u64; 4] {
        self
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        each(|at| self[at] & other[at])
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        each(|at| self[at] | other[at])
    }
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        each(|at| self[at] & !other[at])
    }
    #[inline(always)]
    fn any(self) -> bool {
        self[0] | self[1] | self[2] | self[3] != 0
    }
    #[inline(always)]
    fn swapped<const FLIP: usize>(self) -> Self {
        each(|at| self[at ^ FLIP])
    }
    #[inline(always)]
    fn woven(self, other: Self) -> Self {
        [self[0], other[1], self[2], other[3]]
    }
    #[inline(always)]
    fn raised(self, low: Self, by: [u64; 4]) -> Self {
        each(|at| self[at] << by[at] | low[at] >> (64 - by[at]))
    }
}

/// A quad in one register. It is quick only within `cpu::vectorize`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn avx2(cpu: pulp::x86::V3) -> impl Quad {
    (cpu, pulp::cast::<_, std::arch::x86_64::__m256i>([0_u64; 4]))
}

#[cfg(target_arch = "x86_64")]
impl Quad for (pulp::x86::V3, std::arch::x86_64::__m256i) {
    #[inline(always)]
    fn with(self, words: [u64; 4]) -> Self {
        (self.0, pulp::cast(words))
    }
    #[inline(always)]
    fn words(self) -> [u64; 4] {
        pulp::cast(self.1)
    }
    #[inline(always)]
    fn and(self, other: Self) -> Self {
        (self.0, self.0.avx2._mm256_and_si256(self.1, other.1))
    }
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        (self.0, self.0.avx2._mm256_or_si256(self.1, other.1))
    }
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        (self.0, self.0.avx2._mm256_andnot_si256(other.1, self.1))
    }
    #[inline(always)]
    fn any(self) -> bool {
        self.0.avx._mm256_testz_si256(self.1, self.1) == 0
    }
    #[inline(always)]
    fn swapped<const FLIP: usize>(self) -> Self {
        let (cpu, words) = self;
        (
            cpu,
            match FLIP {
                1 => cpu.avx2._mm256_permute4x64_epi64::<0b10_11_00_01>(words),
                2 => cpu.avx2._mm256_permute4x64_epi64::<0b01_00_11_10>(words),
                _ => cpu.avx2._mm256_permute4x64_epi64::<0b00_01_10_11>(words),
            },
        )
    }
    #[inline(always)]
    fn woven(self, other: Self) -> Self {
        (self.0, self.0.avx2._mm256_blend_epi32::<0b1100_1100>(self.1, other.1))
    }
    #[inline(always)]
    fn raised(self, low: Self, by: [u64; 4]) -> Self {
        let (avx2, rest) = (self.0.avx2, each(|at| 64 - by[at]));
        let high = avx2._mm256_sllv_epi64(self.1, pulp::cast(by));
        (self.0, avx2._mm256_or_si256(high, avx2._mm256_srlv_epi64(low.1, pulp::cast(rest))))
    }
}

#[derive(Clone, Copy)]
pub struct Lanes<Q, const W: usize>([Q; W]);

impl<Q: Quad, const W: usize> Lanes<Q, W> {
    /// The `sets`, in quads of the same kind as `kind`.
    #[inline(always)]
    pub fn new(kind: Q, sets: [Bitboard<W>; 4]) -> Self {
        let mut quads = [kind; W];
        for (at, quad) in quads.iter_mut().enumerate() {
            *quad = kind.with(each(|lane| sets[lane].words()[at]));
        }
        Self(quads)
    }

    #[inline(always)]
    pub fn sets(self) -> [Bitboard<W>; 4] {
        let mut sets = [Bitboard::EMPTY; 4];
        for at in 0..W {
            for (set, word) in sets.iter_mut().zip(self.0[at].words()) {
                set.words_mut()[at] = word;
            }
        }
        sets
    }

    #[inline(always)]
    pub fn any(self) -> bool {
        let mut all = self.0[0];
        for at in 1..W {
            all = all.or(self.0[at]);
        }
        all.any()
    }

    /// Gives each direction the set of `direction ^ FLIP`, where `FLIP` is 1, 2 or 3.
    #[inline(always)]
    pub fn swapped<const FLIP: usize>(mut self) -> Self {
        for at in 0..W {
            self.0[at] = self.0[at].swapped::<FLIP>();
        }
        self
    }

    /// Gives each direction the set of the opposite one, if `condition` holds.
    #[inline(always)]
    pub fn opposed_if(self, condition: bool) -> Self {
        if condition { self.swapped::<1>() } else { self }
    }

    /// Gives each direction the squares of all four.
    #[inline(always)]
    pub fn pooled(self) -> Self {
        let pairs = self | self.swapped::<1>();
        pairs | pairs.swapped::<2>()
    }

    /// Moves each set one square in its direction, as `Floor::shift`.
    #[inline(always)]
    pub fn forward(mut self, stride: usize) -> Self {
        // To lower a word is to raise the next by the rest.
        let (by, zero) = ([64 - stride as u64, stride as u64, 63, 1], self.0[0].with([0; 4]));
        let mut low = self.0[0].woven(zero);
        for at in 0..W {
            let high = if at + 1 < W { self.0[at + 1] } else { zero }.woven(self.0[at]);
            (self.0[at], low) = (high.raised(low, by), high);
        }
        self
    }

    /// Moves each set one square against its direction.
    #[inline(always)]
    pub fn back(self, stride: usize) -> Self {
        self.swapped::<1>().forward(stride).swapped::<1>()
    }
}

macro_rules! quad_by_quad {
    ($trait:ident $method:ident => $combine:ident) => {
        impl<Q: Quad, const W: usize> $trait for Lanes<Q, W> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for at in 0..W {
                    self.0[at] = self.0[at].$combine(other.0[at]);
                }
                self
            }
        }
    };
}

quad_by_quad!(BitAnd bitand => and);
quad_by_quad!(BitOr bitor => or);
quad_by_quad!(Sub sub => without);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::board::Square;

    fn check(kind: impl Quad) {
        let mut random = fastrand::Rng::with_seed(1);
        for stride in 1..64 {
            let mut set =
                || (0..40).map(|_| Square::new(random.usize(..192))).collect::<Bitboard<3>>();
            let (sets, mask) = ([set(), set(), set(), set()], set());
            let (lanes, masks) = (Lanes::new(kind, sets), Lanes::new(kind, [mask; 4]));
            let [a, b, c, d] = sets;
            let ahead = [a.lowered(stride), b.raised(stride), c.lowered(1), d.raised(1)];
            let behind = [a.raised(stride), b.lowered(stride), c.raised(1), d.lowered(1)];
            assert_eq!((lanes.forward(stride).sets(), lanes.back(stride).sets()), (ahead, behind));
            assert_eq!(lanes.swapped::<2>().sets(), [c, d, a, b]);
            assert_eq!(lanes.swapped::<3>().sets(), [d, c, b, a]);
            assert_eq!(lanes.pooled().sets(), [a | b | c | d; 4]);
            assert_eq!((lanes & masks).sets(), sets.map(|set| set & mask));
            assert_eq!((lanes - masks).sets(), sets.map(|set| set - mask));
            assert!(lanes.any() && !(lanes - lanes.pooled()).any());
        }
    }

    #[test]
    fn every_kind_of_quad_does_what_the_sets_do_one_by_one() {
        check([0; 4]);
        #[cfg(target_arch = "x86_64")]
        {
            use crate::search::board::Cpu;
            Cpu::new(true).avx2.map(avx2).into_iter().for_each(check);
            assert!(Cpu::new(false).avx2.is_none());
        }
    }
}
