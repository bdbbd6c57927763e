//! What the empty board says about where boxes are in the way.

use crate::search::{
    Limit,
    bits::Bits,
    board::Board,
    memory::{Buffer, Memory},
    meter::Meter,
};

/// The targets are taken in at most this many groups.
const GROUPS: u64 = 6;

pub(super) struct Terrain<'a, const W: usize> {
    /// Doorways and corridors, targets aside.
    pub passages: Bits<W>,
    /// By square, the squares where a box would cut one here off from a group of targets, or be
    /// cut off by it.
    pub conflicts: Buffer<'a, Bits<W>>,
    /// By square, a lone box's shoves to the nearest target.
    pub distances: Vec<u16>,
}

impl<'a, const W: usize> Terrain<'a, W> {
    pub fn new(
        board: &Board<W>,
        way: usize,
        memory: Memory<'a>,
        meter: &mut Meter,
    ) -> Result<Self, Limit> {
        let (floor, targets) = (&board.floor, board.targets(way));
        let mut groups = Vec::new();
        let (mut rest, mut found) = (targets, 0);
        while rest.any() {
            let group = floor.flood(Bits::one(rest.first()), rest);
            groups.resize(groups.len().max((found % GROUPS) as usize + 1), Bits::EMPTY);
            groups[(found % GROUPS) as usize] |= group;
            (rest, found) = (rest - group, found + 1);
        }

        let mut conflicts: Buffer<Bits<W>> = Buffer::zeroed(memory, board.layout.area())?;
        for group in groups {
            let served = board.closure(way ^ 1, group) - targets;
            for wall in board.live - targets {
                let still = board.with_walls(Bits::one(wall)).closure(way ^ 1, group);
                for square in served - still - Bits::one(wall) {
                    conflicts[wall] |= Bits::one(square);
                    conflicts[square] |= Bits::one(wall);
                }
                meter.spend(2 * W as u64)?;
            }
        }
        let mut distances = vec![0; board.layout.area()];
        for (shoves, ring) in (0..).zip(board.rings(way ^ 1, targets)) {
            ring.into_iter().for_each(|square| distances[square] = shoves);
        }
        Ok(Self { passages: floor.bottlenecks(floor.squares) - targets, conflicts, distances })
    }
}
