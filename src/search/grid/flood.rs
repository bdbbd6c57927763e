//! Walking on a grid.

use super::{
    Grid, Position, Square, Squares,
    window::{self, FIRST_COLUMN},
};

/// Blocks that a flood keeps waiting without the allocator.
const WAITING: usize = 64;

impl Grid {
    /// Adds to `reach` all that a player on `seed` can walk to among `boxes`. What `reach` has
    /// already is taken to be flooded. Returns the number of blocks that it has filled.
    #[inline]
    pub fn flood(&self, reach: &mut Squares, seed: Square, boxes: &Squares) -> u64 {
        let (mut waiting, mut count, mut more) = ([0_u32; WAITING], 0, Vec::new());
        let (mut block, mut filled) = (seed.block(), 0);
        reach.insert(seed);
        loop {
            let word = window::flood(reach[block], self.floor[block] & !boxes[block]);
            reach[block] = word;
            filled += 1;
            if count > WAITING - 4 {
                more.extend_from_slice(&waiting[..std::mem::take(&mut count)]);
            }
            for (beside, spill) in [
                (block - self.columns, word << 56),
                (block + self.columns, word >> 56),
                (block - 1, (word & FIRST_COLUMN) << 7),
                (block + 1, word >> 7 & FIRST_COLUMN),
            ] {
                let new = spill & self.floor[beside] & !boxes[beside] & !reach[beside];
                reach[beside] |= new;
                waiting[count % WAITING] = beside as u32;
                count += usize::from(new != 0);
            }
            block = if count > 0 {
                count -= 1;
                waiting[count % WAITING] as usize
            } else if let Some(block) = more.pop() {
                block as usize
            } else {
                return filled;
            };
        }
    }

    /// Sets `reach` to where the player of `position` can walk. Returns the work, as [`Self::flood`].
    #[inline]
    pub fn find_reach(&self, reach: &mut Squares, position: &Position) -> u64 {
        match position.player {
            Some(player) => {
                reach.clear();
                self.flood(reach, player, &position.boxes)
            }
            None => {
                reach.assign(&self.floor, &position.boxes, |floor, boxes| floor & !boxes);
                1
            }
        }
    }
}
