//! Whether the loose boxes can supply the steps that a plan has left: a maximum matching of
//! boxes to steps, and what moving one box would do to it.

use crate::search::bits::Bits;

const NOBODY: u16 = u16::MAX;

/// Boxes matched to slots. A slot is a number below `64 * W`.
#[derive(Clone)]
pub(super) struct Supply<const W: usize> {
    /// By slot, the square of its box.
    owners: Vec<u16>,
    slots: Bits<W>,
    /// The slots without a box.
    pub empty: Bits<W>,
    /// The boxes without a slot.
    pub idle: Bits<W>,
}

impl<const W: usize> Supply<W> {
    pub fn new() -> Self {
        let none = Bits::EMPTY;
        Self { owners: vec![NOBODY; 64 * W], slots: none, empty: none, idle: none }
    }

    /// Matches as many `boxes` as can be. `serves` is by square, the slots that a box can take.
    #[inline]
    pub fn fill(&mut self, serves: &[Bits<W>], boxes: Bits<W>, slots: Bits<W>) {
        (self.slots, self.empty, self.idle) = (slots, slots, Bits::EMPTY);
        for square in boxes {
            if !self.place(serves, square, &mut { slots }) {
                self.idle |= Bits::one(square);
            }
        }
    }

    /// Matches the box on `square` to one of the `untried` slots, displacing others if need be.
    fn place(&mut self, serves: &[Bits<W>], square: usize, untried: &mut Bits<W>) -> bool {
        let choice = serves[square] & *untried;
        *untried -= choice;
        let slot = (choice & self.empty).into_iter().next().or_else(|| {
            choice.into_iter().find(|&slot| self.place(serves, self.owners[slot].into(), untried))
        });
        if let Some(slot) = slot {
            self.owners[slot] = square as u16;
            self.empty -= Bits::one(slot);
        }
        slot.is_some()
    }

    /// Without the box on `from`: how many slots stay empty, and those of which any one could be
    /// among them. A new box for one of those would fill one more.
    #[inline]
    pub fn without(&self, serves: &[Bits<W>], from: usize) -> (usize, Bits<W>) {
        let filled = self.slots - self.empty;
        let own = filled.into_iter().find(|&slot| usize::from(self.owners[slot]) == from);
        let (short, spare) = (self.empty.len(), self.vacatable(serves, self.empty));
        let Some(own) = own else { return (short, spare) };
        let wider = self.vacatable(serves, spare | Bits::one(own));
        let stands_in = self.idle.into_iter().any(|square| serves[square].meets(wider));
        if stands_in { (short, spare) } else { (short + 1, wider) }
    }

    /// `empty`, and the slots whose boxes could move up into them.
    #[inline]
    fn vacatable(&self, serves: &[Bits<W>], mut empty: Bits<W>) -> Bits<W> {
        while empty.any() {
            let before = empty;
            for slot in self.slots - empty {
                empty |=
                    Bits::one(slot).only_if(serves[usize::from(self.owners[slot])].meets(empty));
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

    fn most(serves: &[Bits<1>], boxes: Bits<1>, slots: Bits<1>) -> usize {
        let Some(square) = boxes.into_iter().next() else { return 0 };
        let rest = |slots| most(serves, boxes - Bits::one(square), slots);
        let taking =
            (serves[square] & slots).into_iter().map(|slot| 1 + rest(slots - Bits::one(slot)));
        taking.fold(rest(slots), usize::max)
    }

    #[test]
    fn moving_a_box_is_rated_as_a_fresh_matching_would() {
        let (mut random, mut supply) = (fastrand::Rng::with_seed(1), Supply::new());
        let (boxes, slots) = (Bits::from_word(31), Bits::from_word(31));
        for _ in 0..500 {
            let serves: Vec<_> =
                (0..6).map(|_| Bits::from_word(random.u64(..32) & random.u64(..32))).collect();
            supply.fill(&serves, boxes, slots);
            assert_eq!(supply.empty.len(), 5 - most(&serves, boxes, slots));
            for from in boxes {
                let (short, spare) = supply.without(&serves, from);
                let moved = (boxes - Bits::one(from)) | Bits::one(5);
                assert_eq!(
                    short - usize::from(serves[5].meets(spare)),
                    5 - most(&serves, moved, slots)
                );
            }
        }
    }
}
