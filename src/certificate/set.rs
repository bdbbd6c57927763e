//! Sets of squares or of pushes, with a bit for each.

use super::Fault;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Set(Box<[u64]>);

impl Set {
    /// An empty set with room for the numbers below `size`.
    pub fn new(size: usize) -> Self {
        Self(vec![0; size.div_ceil(64)].into())
    }

    pub fn of(size: usize, members: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::new(size);
        members.into_iter().for_each(|it| _ = set.insert(it));
        set
    }

    /// As [`Self::of`], for numbers from a certificate.
    pub fn listed(size: usize, members: &[usize]) -> Result<Self, Fault> {
        match members.iter().find(|&&it| it >= size) {
            Some(it) => Err(Fault::Damaged(format!("the board has no square or push {it}"))),
            None => Ok(Self::of(size, members.iter().copied())),
        }
    }

    pub fn has(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    /// Returns whether it is new.
    pub fn insert(&mut self, member: usize) -> bool {
        let is_new = !self.has(member);
        self.0[member / 64] |= 1 << (member % 64);
        is_new
    }

    pub fn remove(&mut self, member: usize) {
        self.0[member / 64] &= !(1 << (member % 64));
    }

    pub fn without(&self, member: usize) -> Self {
        let mut rest = self.clone();
        rest.remove(member);
        rest
    }

    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own |= other);
    }

    /// How many members the two share.
    pub fn common(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(own, other)| (own & other).count_ones()).sum()
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(own, other)| own & !other == 0)
    }

    /// The members, from the least.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |it| 64 * index + it.trailing_zeros() as usize)
        })
    }

    /// About what it takes to hold it in a table.
    pub fn bytes(&self) -> usize {
        80 + 8 * self.0.len()
    }
}
