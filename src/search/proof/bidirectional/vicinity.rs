//! The box sets that differ little from one of a solution's.
//!
//! A box out of place counts [`DISPLACED`], and one more for each step to the nearest square
//! that has lost its box, up to [`FAR`]. The sum may not exceed the vicinity's *width*.

use crate::search::{
    board::{Bitboard, Board, Floor, Forward, Push},
    outcome::Limit,
    proof::Facts,
    store::{Buffer, Table},
};

const DISPLACED: u64 = 2;
const FAR: u64 = 4;

pub struct Vicinity<const W: usize> {
    /// A binary tree from index 1: the solution's box sets as leaves, and unions above them.
    tree: Buffer<Bitboard<W>>,
    width: u64,
    /// The cost to beat.
    pub cost: u64,
}

impl<const W: usize> Vicinity<W> {
    /// The vicinity of the solution that makes these `pushes`, with a `cost` to beat.
    pub fn new(facts: &Facts<W>, pushes: &[Push], cost: u64, width: u64) -> Result<Self, Limit> {
        let (board, mut centres) = (&facts.board, Table::<_, ()>::new(&facts.memory)?);
        let (mut batch, mut boxes) = (centres.open(pushes.len() + 1)?, board.origin[Forward]);
        batch.entry(boxes);
        for &push in pushes {
            boxes = board.floor.toggle(boxes, push);
            batch.entry(boxes);
        }
        drop(batch);
        let centres = &centres.nodes()[1..];
        let sets = centres.len();
        let leaves = (sets * (facts.symmetries.len() + 1)).next_power_of_two().max(2);
        let mut tree = Buffer::zeroed(&facts.memory, 2 * leaves)?;
        tree[leaves..].iter_mut().zip(centres).for_each(|(leaf, centre)| *leaf = centre.key);
        // The search may file a position under any of its images.
        for (index, image) in facts.symmetries.iter().enumerate() {
            for at in leaves..leaves + sets {
                tree[at + (index + 1) * sets] = image.set(tree[at]);
            }
        }
        for at in (1..leaves).rev() {
            tree[at] = tree[2 * at] | tree[2 * at + 1];
        }
        Ok(Self { tree, width, cost })
    }

    /// Whether a vicinity of `width` is next to the whole level.
    pub fn holds_all(board: &Board<W>, width: u64) -> bool {
        width >= (DISPLACED + 2) * board.box_count() as u64
    }

    /// Adds the sets that it looked at to `work`.
    #[inline(always)]
    pub fn holds(&self, floor: &Floor<W>, boxes: Bitboard<W>, work: &mut u64) -> bool {
        let (tree, most) = (&*self.tree, self.width / (DISPLACED + 1));
        let mut at = 1;
        loop {
            *work += 1;
            let out = boxes - tree[at];
            let count = out.len() as u64;
            if count <= most && at < tree.len() / 2 {
                at *= 2;
                continue;
            }
            if count <= most && tree[at].any() {
                let (mut near, mut sum) = (tree[at] - boxes, (DISPLACED + 1) * count);
                for _ in 1..if count * (DISPLACED + FAR) > self.width { FAR } else { 0 } {
                    near |= floor.around(near);
                    sum += (out - near).len() as u64;
                    *work += 1;
                }
                if sum <= self.width {
                    return true;
                }
            }
            at = (at + 1) >> at.trailing_ones();
            if at == 1 {
                return false;
            }
        }
    }
}
