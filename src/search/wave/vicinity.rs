//! The box sets that differ little from one of a solution's.
//!
//! A box out of place counts [`DISPLACED`], and one more for each step to the nearest square
//! that has lost its box, up to [`FAR`]. The sum may not exceed the vicinity's *width*.

use crate::search::{
    Limit,
    bits::Bits,
    board::{Board, FORWARD, Floor, Shove},
    engine::Facts,
    memory::{Buffer, Memory},
};

const DISPLACED: u64 = 2;
const FAR: u64 = 4;

pub(in crate::search) struct Vicinity<'a, const W: usize> {
    /// A binary tree from index 1: the solution's box sets as leaves, and unions above them.
    tree: Buffer<'a, Bits<W>>,
    width: u64,
}

impl<'a, const W: usize> Vicinity<'a, W> {
    pub fn new(
        facts: &Facts<W>,
        pushes: &[Shove],
        width: u64,
        memory: Memory<'a>,
    ) -> Result<Self, Limit> {
        let (board, sets) = (&facts.board, pushes.len() + 1);
        let leaves = (sets * (facts.turns.len() + 1)).next_power_of_two();
        let mut tree = Buffer::zeroed(memory, 2 * leaves)?;
        tree[leaves] = board.origin[FORWARD];
        for (at, &push) in pushes.iter().enumerate() {
            tree[leaves + at + 1] = board.floor.toggle(tree[leaves + at], push);
        }
        // The search may file a position under any of its images.
        for (index, turn) in facts.turns.iter().enumerate() {
            for at in leaves..leaves + sets {
                tree[at + (index + 1) * sets] = turn.set(tree[at]);
            }
        }
        for at in (1..leaves).rev() {
            tree[at] = tree[2 * at] | tree[2 * at + 1];
        }
        Ok(Self { tree, width })
    }

    /// Whether a vicinity of `width` is next to the whole level.
    pub fn holds_all(board: &Board<W>, width: u64) -> bool {
        width >= (DISPLACED + 2) * board.origin[FORWARD].len() as u64
    }

    /// Adds the sets that it looked at to `work`.
    #[inline(always)]
    pub(super) fn holds(&self, floor: &Floor<W>, boxes: Bits<W>, work: &mut u64) -> bool {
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
