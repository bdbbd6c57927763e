//! Which goals may be filled next. It only orders the search, so it need not be right.

use foldhash::HashMap;

use super::Guide;
use crate::search::{
    Limit,
    bits::Bits,
    board::{BACKWARD, Board, FORWARD},
    haul::Haul,
    meter::Clock,
};

/// Answers are remembered up to this many bytes, then forgotten.
const KNOWN_BYTES: usize = 1 << 18;

#[derive(Default)]
pub(super) struct Packing<const W: usize> {
    known: HashMap<Bits<W>, bool>,
}

impl<const W: usize> Packing<W> {
    /// Whether the other goals can be filled without waste while boxes stay on `filled`.
    pub fn leaves_room(
        &mut self,
        board: &Board<W>,
        guide: &Guide<W>,
        filled: Bits<W>,
        work: &mut u64,
        clock: &Clock,
    ) -> Result<bool, Limit> {
        if self.known.len() * size_of::<(Bits<W>, bool)>() > KNOWN_BYTES {
            self.known.clear();
        }
        if let Some(&known) = self.known.get(&filled) {
            return Ok(known);
        }
        let leaves_room = unpacks(board, guide, filled, work, clock)?;
        self.known.insert(filled, leaves_room);
        Ok(leaves_room)
    }
}

/// Whether the boxes of the solved position, but for `kept`, can be pulled one by one to squares
/// where boxes start. Taking a box away never hinders another, so any order will do.
fn unpacks<const W: usize>(
    board: &Board<W>,
    guide: &Guide<W>,
    kept: Bits<W>,
    work: &mut u64,
    clock: &Clock,
) -> Result<bool, Limit> {
    let (floor, tight) = (&board.floor, &guide.waste.tight[BACKWARD]);
    let mut packed = (board.origin[BACKWARD] - board.origin[FORWARD]) | kept;
    let sources = board.origin[FORWARD] - kept;
    let mut outside = sources;
    while packed != kept {
        clock.check()?;
        let before = packed;
        for goal in packed - kept {
            outside = floor.flood(outside, floor.squares - packed);
            if !floor.around(outside).has(goal) {
                continue;
            }
            let others = packed - Bits::one(goal);
            let [a, b, c, d] =
                Haul::new(floor, BACKWARD, tight, others).explore(goal, outside, sources, work);
            if sources.meets(a | b | c | d) {
                packed = others;
            }
        }
        if packed == before {
            return Ok(false);
        }
    }
    Ok(true)
}
