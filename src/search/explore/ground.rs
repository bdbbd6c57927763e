//! What the strands of an explorer share.

use super::{choices::Choices, terrain::Terrain};
use crate::search::{
    Limit,
    bits::Bits,
    board::{BACKWARD, Board, FORWARD, Shove},
    deadlock::CorralLearner,
    memory::Memory,
    meter::{Clock, Meter},
    states::States,
};

pub(super) struct Ground<'a, const W: usize> {
    /// By way.
    pub terrain: [Terrain<'a, W>; 2],
    /// The positions reached. Each has as its cost the way that came first.
    pub states: States<'a, W>,
    /// By way, the states that it sets out from.
    pub roots: [Vec<u32>; 2],
    /// By way, the states that have been some strand's best, oldest first.
    pub highlights: [Vec<u32>; 2],
    pub corrals: CorralLearner<W>,
    pub choices: Choices<W>,
}

impl<'a, const W: usize> Ground<'a, W> {
    pub fn new(board: &Board<W>, memory: Memory<'a>, meter: &mut Meter) -> Result<Self, Limit> {
        // For the lists and tables that are not in buffers.
        memory.charge((1 + W / 4) << 20)?;
        let terrain = [
            Terrain::new(board, FORWARD, memory, meter)?,
            Terrain::new(board, BACKWARD, memory, meter)?,
        ];
        let mut states = States::new(memory)?;
        let ends = file_roots(&mut states, board, BACKWARD, &meter.clock)?;
        let roots = [file_roots(&mut states, board, FORWARD, &meter.clock)?, ends];
        let (highlights, corrals, choices) = Default::default();
        Ok(Self { terrain, states, roots, highlights, corrals, choices })
    }

    /// The pushes of the solution in which `way` goes from its state `parent` to `met`, a state
    /// of the other way.
    pub fn join(
        &mut self,
        board: &Board<W>,
        way: usize,
        parent: u32,
        met: u32,
        clock: &Clock,
    ) -> Result<Vec<Shove>, Limit> {
        let node = self.states.get(met);
        let mut ends = [self.states.add_unlisted(node.boxes, node.data.reach, parent, clock)?, met];
        ends.swap(0, way);
        let pulls = self.states.path(board, BACKWARD, ends[BACKWARD]);
        let mut pushes = self.states.path(board, FORWARD, ends[FORWARD]);
        pushes.extend(pulls.into_iter().rev().map(|pull| board.floor.reverse(pull)));
        Ok(pushes)
    }
}

/// Files the positions that `way` sets out from, and returns their states.
pub(super) fn file_roots<const W: usize>(
    states: &mut States<W>,
    board: &Board<W>,
    way: usize,
    clock: &Clock,
) -> Result<Vec<u32>, Limit> {
    let (boxes, mut roots) = (board.origin[way], Vec::new());
    let mut squares =
        if way == FORWARD { Bits::one(board.player) } else { board.floor.squares - boxes };
    while squares.any() {
        let reach = board.floor.reach(squares.first(), boxes);
        squares -= reach;
        // The start of a level that starts solved must not count as its end.
        roots.push(match states.find(boxes, reach.first()) {
            0 => states.set(boxes, reach, way as u32, 0, clock)?,
            _ => states.add_unlisted(boxes, reach, 0, clock)?,
        });
    }
    Ok(roots)
}
