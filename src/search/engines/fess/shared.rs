//! What the searches of one FESS engine share.

use super::{candidates::Candidates, geography::Geography};
use crate::search::{
    board::{Backward, Bitboard, Board, Forward, Push, Side},
    engine::Context,
    engines::learn::CorralLearner,
    outcome::Limit,
    store::States,
};

/// The context of a FESS search: that of its engine, and the shared tables.
pub struct Env<'a, const W: usize> {
    pub cx: Context<'a, W>,
    pub shared: &'a mut Shared<W>,
}

pub struct Shared<const W: usize> {
    /// By side.
    pub geography: [Geography<W>; 2],
    /// The positions reached. In place of a cost, each has the index of the side that came first.
    pub states: States<W>,
    /// By side, the states that it sets out from.
    pub roots: [Vec<u32>; 2],
    /// By side, the states that have been some search's best, oldest first.
    pub bests: [Vec<u32>; 2],
    /// `None` if it is switched off.
    pub corrals: Option<CorralLearner<W>>,
    pub candidates: Candidates<W>,
}

impl<const W: usize> Shared<W> {
    pub fn new(cx: &mut Context<W>) -> Result<Self, Limit> {
        // For the lists and tables that are not in buffers.
        cx.facts.memory.charge((1 + W / 4) << 20)?;
        let geography = [Geography::new(cx, Forward)?, Geography::new(cx, Backward)?];
        let mut states = States::new(&cx.facts.memory)?;
        let ends = file_roots(&mut states, cx.board(), Backward)?;
        let roots = [file_roots(&mut states, cx.board(), Forward)?, ends];
        let corrals = cx.facts.params.corrals.then(CorralLearner::default);
        let (bests, candidates) = Default::default();
        Ok(Self { geography, states, roots, bests, corrals, candidates })
    }

    /// The pushes of the solution in which `side` goes from its state `parent` to `met`, a state
    /// of the other side.
    pub fn join(
        &mut self,
        board: &Board<W>,
        side: Side,
        parent: u32,
        met: u32,
    ) -> Result<Vec<Push>, Limit> {
        let (node, mut ends) = (self.states.get(met), [met; 2]);
        ends[side] = self.states.add_unlisted(node.key, node.data.reach, parent)?;
        let pulls = self.states.path(board, Backward, ends[Backward]);
        let mut pushes = self.states.path(board, Forward, ends[Forward]);
        pushes.extend(pulls.into_iter().rev().map(|pull| board.floor.reverse(pull)));
        Ok(pushes)
    }
}

/// Files the positions that `side` sets out from, and returns their states.
pub fn file_roots<const W: usize>(
    states: &mut States<W>,
    board: &Board<W>,
    side: Side,
) -> Result<Vec<u32>, Limit> {
    let (boxes, mut roots) = (board.origin[side], Vec::new());
    let mut squares =
        if side == Forward { Bitboard::one(board.player) } else { board.floor.squares - boxes };
    while squares.any() {
        let reach = board.floor.reach(squares.first(), boxes);
        squares -= reach;
        // The start of a level that starts solved must not count as its end.
        roots.push(match states.find(boxes, reach.first()) {
            0 => states.set(boxes, reach, side.index() as u32, 0)?,
            _ => states.add_unlisted(boxes, reach, 0)?,
        });
    }
    Ok(roots)
}
