//! The eight squares round a box, and the gaps between the obstacles on them.
//!
//! ```text
//! 7 0 1      # . .      A place on the ring has that bit in a byte. The even places are the
//! 6 $ 2      . $ #      faces of the box. Here three arcs of obstacles leave three gaps: one
//! 5 4 3      # . #      at face 0, one at face 4 and one at face 6.
//! ```

use crate::search::board::Direction::{self, Down, Left, Right, Up};

/// The bits of the faces.
pub const FACES: u8 = 0b0101_0101;

/// By place, how many lines and places away it is.
pub const OFFSETS: [(isize, isize); 8] =
    [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];

/// The direction from a box to the face at `place`.
#[inline(always)]
pub fn direction(place: usize) -> Direction {
    [Up, Right, Down, Left][place / 2 % 4]
}

/// The runs of free squares on a ring. The player can step round the box within each.
#[derive(Clone, Copy)]
pub struct Gaps {
    pub count: u8,
    /// By gap, its faces.
    pub faces: [u8; 4],
    /// By gap, the place of the obstacle that follows it.
    pub ends: [u8; 4],
}

/// By the places that are blocked.
pub static GAPS: [Gaps; 256] = {
    let mut table = [Gaps { count: 1, faces: [FACES, 0, 0, 0], ends: [0; 4] }; 256];
    let mut blocked = 1;
    while blocked < 256 {
        table[blocked] = Gaps::of(blocked as u8);
        blocked += 1;
    }
    table
};

impl Gaps {
    /// For a ring with an obstacle.
    const fn of(blocked: u8) -> Self {
        let mut gaps = Self { count: 0, faces: [0; 4], ends: [0; 4] };
        let (mut step, mut run) = (1, 0);
        while step <= 8 {
            let place = (blocked.trailing_zeros() as u8 + step) % 8;
            if blocked >> place & 1 == 0 {
                run |= 1 << place & FACES;
            } else if run != 0 {
                // A run without a face is a corner between two obstacles that touch.
                (gaps.faces[gaps.count as usize], gaps.ends[gaps.count as usize]) = (run, place);
                (gaps.count, run) = (gaps.count + 1, 0);
            }
            step += 1;
        }
        gaps
    }
}
