//! An easier level, in which a box vanishes on reaching a target and uses that target up. What
//! is left of the difficulty is the order in which the boxes must leave their origin.
//!
//! A square that is both origin and target is no sink: it has to hold a box in the end.

use std::cmp::Reverse;

use super::{hauls::Move, supply::Supply};
use crate::search::{
    Limit,
    bits::Bits,
    board::{Board, Shove},
    memory::{Buffer, Memory},
    meter::Meter,
};

pub(super) struct Sinks<'a, const W: usize> {
    /// The squares that must hold boxes in the end.
    kept: Bits<W>,
    /// The sinks, in the order in which to use them.
    order: Vec<u16>,
    /// By square, the targets that a lone box can reach.
    serves: Buffer<'a, Bits<W>>,
    /// The targets not used up in the position in view.
    open: Bits<W>,
    supply: Supply<W>,
    /// By square, how far a box is from leaving. The nearest leave first, to be packed last.
    depths: Vec<u16>,
}

/// Stands for a distance that cannot be gone.
const CUT_OFF: i32 = 100;

impl<'a, const W: usize> Sinks<'a, W> {
    /// `remoteness` is by square, the shoves from the nearest origin of `way`.
    /// Boxes leave in order of their mean distance to the targets, or mostly to the `anchor`th.
    pub fn new(
        board: &Board<W>,
        way: usize,
        remoteness: &[u16],
        anchor: Option<usize>,
        memory: Memory<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let (targets, area) = (board.targets(way), board.layout.area());
        let mut serves: Buffer<Bits<W>> = Buffer::zeroed(memory, area)?;
        let (mut sums, mut weights) = (vec![0; area], 0);
        for (rank, target) in targets.into_iter().enumerate() {
            let weight = if anchor.is_some_and(|anchor| anchor % targets.len() == rank) {
                4 * targets.len() as i32
            } else {
                1
            };
            weights += weight;
            for (shoves, ring) in (0..).zip(board.rings(way ^ 1, Bits::one(target))) {
                for square in ring {
                    serves[square] |= Bits::one(target);
                    sums[square] += weight * (shoves - CUT_OFF);
                }
            }
            meter.spend(5 * W as u64)?;
        }
        let mut order: Vec<_> =
            (targets - board.origin[way]).into_iter().map(|at| at as u16).collect();
        order.sort_by_key(|&sink| Reverse(remoteness[usize::from(sink)]));
        let depths =
            sums.into_iter().map(|sum| (4 * (sum + weights * CUT_OFF) / weights) as u16).collect();
        let kept = targets & board.origin[way];
        Ok(Self { kept, order, serves, open: targets, supply: Supply::new(), depths })
    }

    /// Zero once the level is cleared.
    #[inline(always)]
    pub fn left(&self, boxes: Bits<W>) -> usize {
        2 * (boxes.len() - self.kept.len()) + (self.kept - boxes).len()
    }

    /// Prepares for the moves of a position in which the targets `open` are left.
    /// Returns whether each box can still have one.
    pub fn view(&mut self, boxes: Bits<W>, open: Bits<W>) -> bool {
        self.open = open;
        self.supply.fill(&self.serves, boxes, open);
        self.supply.idle.is_empty()
    }

    /// The move to the best sink among `arrivals` that leaves every other box a target, and how
    /// late it should come.
    pub fn exit(
        &self,
        board: &Board<W>,
        from: usize,
        arrivals: [Bits<W>; 4],
    ) -> Option<(Move, usize)> {
        let reached = (arrivals[0] | arrivals[1] | arrivals[2] | arrivals[3]) & self.open;
        if reached.within(self.kept) {
            return None;
        }
        let usable = reached & self.supply.without(&self.serves, from).1;
        let sink =
            self.order.iter().map(|&sink| usize::from(sink)).find(|&sink| usable.has(sink))?;
        let direction = arrivals.iter().position(|squares| squares.has(sink))?;
        let last = Shove::new(board.floor.ahead(sink, direction, -1), direction);
        Some((Move::new(from, last).vanishing(), self.depths[from].into()))
    }
}
