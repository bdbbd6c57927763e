//! What the empty board says about where boxes are in the way.
//!
//! A *hotspot*, as in Festival, is a square where a box cuts another off from targets that it
//! could otherwise reach. Finding them takes a flood for each square and group of targets.

use crate::search::{
    board::{Bitboard, Side},
    engine::Context,
    outcome::Limit,
    store::Buffer,
};

pub struct Geography<const W: usize> {
    /// Doorways and corridors, targets aside.
    pub passages: Bitboard<W>,
    /// By square, the squares where a box would cut one here off from a group of targets, or be
    /// cut off by it.
    pub hotspots: Buffer<Bitboard<W>>,
    /// By square, a lone box's pushes to the nearest target.
    pub distances: Vec<u16>,
}

impl<const W: usize> Geography<W> {
    pub fn new(cx: &mut Context<W>, side: Side) -> Result<Self, Limit> {
        let (board, most_groups) = (cx.board(), cx.facts.params.hotspot_groups as usize);
        let (floor, targets, back) = (&board.floor, board.targets(side), side.opposite());
        let (mut groups, mut rest, mut found) = (Vec::new(), targets, 0);
        while rest.any() {
            let group = floor.flood(Bitboard::one(rest.first()), rest);
            groups.resize(groups.len().max(found % most_groups + 1), Bitboard::EMPTY);
            groups[found % most_groups] |= group;
            (rest, found) = (rest - group, found + 1);
        }

        let mut hotspots: Buffer<Bitboard<W>> =
            Buffer::zeroed(&cx.facts.memory, board.layout.area())?;
        for group in groups {
            let served = board.closure(back, group) - targets;
            for wall in board.live - targets {
                let still = board.with_walls(Bitboard::one(wall)).closure(back, group);
                for square in served - still - Bitboard::one(wall) {
                    hotspots[wall] |= Bitboard::one(square);
                    hotspots[square] |= Bitboard::one(wall);
                }
                cx.spend(2 * W as u64)?;
            }
        }
        let mut distances = vec![0; board.layout.area()];
        for (pushes, ring) in (0..).zip(board.rings(back, targets)) {
            ring.into_iter().for_each(|square| distances[square] = pushes);
        }
        Ok(Self { passages: floor.bottlenecks(floor.squares) - targets, hotspots, distances })
    }
}
