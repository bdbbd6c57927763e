//! Which goals may be filled next. It only orders the search, so it need not be right.

use foldhash::HashMap;

use crate::search::{
    board::{Backward, Bitboard, Forward, MacroMoves, Pushes, union},
    outcome::Limit,
    proof::Facts,
};

/// Answers are remembered up to this many bytes, then forgotten.
const KNOWN_BYTES: usize = 1 << 18;

pub struct Packing<const W: usize> {
    /// The pulls that waste nothing.
    tight: Pushes<W>,
    known: HashMap<Bitboard<W>, bool>,
}

impl<const W: usize> Packing<W> {
    pub fn new(tight: Pushes<W>) -> Self {
        Self { tight, known: HashMap::default() }
    }

    /// Whether the other goals can be filled without waste while boxes stay on `filled`.
    pub fn leaves_room(
        &mut self,
        facts: &Facts<W>,
        filled: Bitboard<W>,
        work: &mut u64,
    ) -> Result<bool, Limit> {
        if self.known.len() * size_of::<(Bitboard<W>, bool)>() > KNOWN_BYTES {
            self.known.clear();
        }
        if let Some(&known) = self.known.get(&filled) {
            return Ok(known);
        }
        let leaves_room = self.unpacks(facts, filled, work)?;
        self.known.insert(filled, leaves_room);
        Ok(leaves_room)
    }

    /// Whether the boxes of the solved position, but for `kept`, can be pulled one by one to squares
    /// where boxes start. Taking a box away never hinders another, so any order will do.
    fn unpacks(&self, facts: &Facts<W>, kept: Bitboard<W>, work: &mut u64) -> Result<bool, Limit> {
        let (board, floor) = (&facts.board, &facts.board.floor);
        let mut packed = (board.origin[Backward] - board.origin[Forward]) | kept;
        let sources = board.origin[Forward] - kept;
        let mut outside = sources;
        while packed != kept {
            facts.clock.check()?;
            let before = packed;
            for goal in packed - kept {
                outside = floor.flood(outside, floor.squares - packed);
                if !floor.around(outside).has(goal) {
                    continue;
                }
                let others = packed - Bitboard::one(goal);
                let moves = MacroMoves::new(floor, Backward, &self.tight, others);
                if sources.meets(union(moves.explore(goal, outside, sources, work))) {
                    packed = others;
                }
            }
            if packed == before {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
