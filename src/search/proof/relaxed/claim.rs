//! What the relaxed searches have shown.

use crate::search::board::{Bitboard, Pushes, Side, by_direction, union};

/// In every solution, the `boxes` of one end waste so much on just these `pushes`. With `u32::MAX`, there is none.
#[derive(Clone, Copy)]
pub struct Claim<const W: usize> {
    pub waste: u32,
    pub pushes: Pushes<W>,
    pub side: Side,
    pub boxes: Bitboard<W>,
    /// The sinks of the search that has shown it, and the pushes of its side that have cost nothing.
    pub sinks: Bitboard<W>,
    pub free: Pushes<W>,
}

/// Claims that add up, since no two can count the same push of a solution.
#[derive(Clone, Default)]
pub struct Sum<const W: usize>(pub Vec<Claim<W>>);

impl<const W: usize> Sum<W> {
    pub fn waste(&self) -> u32 {
        total(&self.0)
    }

    pub fn pushes(&self) -> Pushes<W> {
        by_direction(|direction| {
            self.0.iter().fold(Bitboard::EMPTY, |all, it| all | it.pushes[direction])
        })
    }

    pub fn meets(&self, pushes: &Pushes<W>) -> bool {
        let own = self.pushes();
        union(by_direction(|it| own[it] & pushes[it])).any()
    }

    /// Becomes the sum of `claims`, if that is more.
    pub fn raise<'a>(&mut self, claims: impl IntoIterator<Item = &'a Claim<W>, IntoIter: Clone>) {
        let claims = claims.into_iter();
        if total(claims.clone()) > self.waste() {
            self.0 = claims.filter(|it| it.waste > 0).copied().collect();
        }
    }
}

fn total<'a, const W: usize>(claims: impl IntoIterator<Item = &'a Claim<W>>) -> u32 {
    claims.into_iter().fold(0, |sum, it| sum.saturating_add(it.waste))
}
