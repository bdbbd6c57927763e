//! Whether the loose boxes can supply the steps that a plan has left: a maximum matching of
//! boxes to steps, and what moving one box would do to it.

use crate::search::board::{Bitboard, Square};

/// Boxes matched to slots. A slot is named by the square where its box is to end.
#[derive(Clone)]
pub struct MaxMatching<const W: usize> {
    /// By slot, the square of its box.
    owners: Vec<Square>,
    slots: Bitboard<W>,
    /// The slots without a box.
    pub empty: Bitboard<W>,
    /// The boxes without a slot.
    pub idle: Bitboard<W>,
}

impl<const W: usize> MaxMatching<W> {
    pub fn new() -> Self {
        let none = Bitboard::EMPTY;
        Self { owners: vec![Square::default(); 64 * W], slots: none, empty: none, idle: none }
    }

    /// Matches as many `boxes` as can be. `serves` is by square, the slots that a box can take.
    #[inline]
    pub fn fill(&mut self, serves: &[Bitboard<W>], boxes: Bitboard<W>, slots: Bitboard<W>) {
        (self.slots, self.empty, self.idle) = (slots, slots, Bitboard::EMPTY);
        for square in boxes {
            if !self.place(serves, square, &mut { slots }) {
                self.idle |= Bitboard::one(square);
            }
        }
    }

    /// Matches the box on `square` to one of the `untried` slots, displacing others if need be.
    fn place(&mut self, serves: &[Bitboard<W>], square: Square, untried: &mut Bitboard<W>) -> bool {
        let candidate = serves[square] & *untried;
        *untried -= candidate;
        let slot = (candidate & self.empty).into_iter().next().or_else(|| {
            candidate.into_iter().find(|&slot| self.place(serves, self.owners[slot], untried))
        });
        if let Some(slot) = slot {
            self.owners[slot] = square;
            self.empty -= Bitboard::one(slot);
        }
        slot.is_some()
    }

    /// Without the box on `from`: how many slots stay empty, and those of which any one could be
    /// among them. A new box for one of those would fill one more.
    #[inline]
    pub fn without(&self, serves: &[Bitboard<W>], from: Square) -> (usize, Bitboard<W>) {
        let filled = self.slots - self.empty;
        let own = filled.into_iter().find(|&slot| self.owners[slot] == from);
        let (short, spare) = (self.empty.len(), self.vacatable(serves, self.empty));
        let Some(own) = own else { return (short, spare) };
        let wider = self.vacatable(serves, spare | Bitboard::one(own));
        let stands_in = self.idle.into_iter().any(|square| serves[square].meets(wider));
        if stands_in { (short, spare) } else { (short + 1, wider) }
    }

    /// `empty`, and the slots whose boxes could move up into them.
    #[inline]
    fn vacatable(&self, serves: &[Bitboard<W>], mut empty: Bitboard<W>) -> Bitboard<W> {
        while empty.any() {
            let before = empty;
            for slot in self.slots - empty {
                empty |= Bitboard::one(slot).only_if(serves[self.owners[slot]].meets(empty));
            }
            if empty == before {
                break;
            }
        }
        empty
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(word: u64) -> Bitboard<1> {
        bytemuck::cast(word)
    }

    fn most(serves: &[Bitboard<1>], boxes: Bitboard<1>, slots: Bitboard<1>) -> usize {
        let Some(square) = boxes.into_iter().next() else { return 0 };
        let rest = |slots| most(serves, boxes - Bitboard::one(square), slots);
        let taking =
            (serves[square] & slots).into_iter().map(|slot| 1 + rest(slots - Bitboard::one(slot)));
        taking.fold(rest(slots), usize::max)
    }

    #[test]
    fn moving_a_box_is_rated_as_a_fresh_matching_would() {
        let (mut random, mut matching) = (fastrand::Rng::with_seed(1), MaxMatching::new());
        let (boxes, slots) = (set(31), set(31));
        for _ in 0..500 {
            let serves: Vec<_> = (0..6).map(|_| set(random.u64(..32) & random.u64(..32))).collect();
            matching.fill(&serves, boxes, slots);
            assert_eq!(matching.empty.len(), 5 - most(&serves, boxes, slots));
            for from in boxes {
                let (short, spare) = matching.without(&serves, from);
                let moved = (boxes - Bitboard::one(from)) | Bitboard::one(Square::new(5));
                assert_eq!(
                    short - usize::from(serves[5].meets(spare)),
                    5 - most(&serves, moved, slots)
                );
            }
        }
    }
}
