//! How far apart any two squares are on the empty floor. No walk and no box gets there sooner.

use crate::search::{
    board::{Bitboard, Square},
    engine::Context,
    outcome::Limit,
    store::Buffer,
};

pub struct Walks {
    /// By square, its number among those of the floor.
    ranks: Vec<u16>,
    count: usize,
    steps: Buffer<u16>,
}

impl Walks {
    /// The table in `slot`, which is made if it is not there.
    pub fn once<'a, const W: usize>(
        slot: &'a mut Option<Self>,
        cx: &mut Context<W>,
    ) -> Result<&'a Self, Limit> {
        Ok(match slot {
            Some(walks) => walks,
            empty => empty.insert(Self::new(cx)?),
        })
    }

    fn new<const W: usize>(cx: &mut Context<W>) -> Result<Self, Limit> {
        let (floor, mut ranks) = (&cx.board().floor, vec![0; 64 * W]);
        let count = floor.squares.len();
        (0..).zip(floor.squares).for_each(|(rank, square)| ranks[square] = rank);
        let mut steps = Buffer::zeroed(&cx.facts.memory, count * count)?;
        for (from, row) in floor.squares.into_iter().zip(steps.chunks_mut(count)) {
            let (mut ring, mut unseen, mut far) = (Bitboard::one(from), floor.squares, 0);
            while ring.any() {
                ring.into_iter().for_each(|to| row[usize::from(ranks[to])] = far);
                unseen -= ring;
                (ring, far) = (floor.around(ring) & unseen, far + 1);
            }
            cx.spend(1 + count as u64 / 16)?;
        }
        Ok(Self { ranks, count, steps })
    }

    #[inline]
    pub fn between(&self, from: Square, to: Square) -> i64 {
        self.steps[usize::from(self.ranks[from]) * self.count + usize::from(self.ranks[to])].into()
    }

    /// As [`Self::between`], or 0 with nowhere to go.
    #[inline]
    pub fn towards(&self, from: Square, to: Option<Square>) -> i64 {
        to.map_or(0, |to| self.between(from, to))
    }
}
