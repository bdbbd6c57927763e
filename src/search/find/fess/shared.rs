//! What the searches of one FESS worker share.

use super::{candidates::Candidates, endings::Endings, guidance::Guidance};
use crate::search::{
    board::{Backward, Bitboard, Board, Forward, Push, Side},
    outcome::Limit,
    proof::{Context, learn::CorralLearner},
    store::{Charge, States},
};

/// The most positions that outlast a lack of memory.
const KEPT: usize = 4096;

/// The context of a FESS search: that of its engine, and the shared tables.
pub struct Env<'a, const W: usize> {
    pub cx: Context<'a, W>,
    pub shared: &'a mut Shared<W>,
}

pub struct Shared<const W: usize> {
    /// The positions reached. In place of a cost, each has the index of the side that came first.
    pub states: States<W>,
    /// By side, the states that it sets out from.
    pub roots: [Vec<u32>; 2],
    pub endings: Endings,
    /// `None` if the technique is switched off.
    pub corrals: Option<CorralLearner<W>>,
    pub candidates: Candidates<W>,
    /// `None` if the level has too few boxes for the guide.
    pub guidance: Option<Guidance<W>>,
    /// For the lists and tables that are not in buffers.
    _tables: Charge,
}

impl<const W: usize> Shared<W> {
    pub fn new(cx: &mut Context<W>) -> Result<Self, Limit> {
        let _tables = Charge::new(&cx.facts.memory, (1 + W / 4) << 20)?;
        let (states, roots) = rooted_states(cx)?;
        let corrals = (cx.facts.params.corrals > 0).then(CorralLearner::default);
        let candidates = Candidates::new(cx.board());
        // With few boxes, the guide saves less than it costs.
        let is_guided = cx.board().box_count() as u64 >= cx.facts.params.guided_boxes;
        let guidance = is_guided.then(|| Guidance::new(cx.facts)).transpose()?;
        let endings = Endings::default();
        Ok(Self { states, roots, endings, corrals, candidates, guidance, _tables })
    }

    /// Drops all positions but those on the way to the best endings, up to a small part of all.
    /// No search may be left.
    pub fn forget(mut self, cx: &mut Context<W>) -> Result<Self, Limit> {
        let (mut lines, mut room) = (Vec::new(), (self.states.count() as usize / 16).min(KEPT));
        for ending in &self.endings.0 {
            let line: Vec<_> =
                self.states.line(ending.state).map(|it| self.states.get(it)).collect();
            let Some(left) = room.checked_sub(line.len()) else { break };
            room = left;
            lines.push(line);
        }
        self.endings.0.truncate(lines.len());
        drop(self.states);
        let (mut states, roots) = rooted_states(cx)?;
        for (ending, line) in self.endings.0.iter_mut().zip(lines) {
            cx.spend(line.len() as u64)?;
            ending.state = 0;
            for node in line.into_iter().rev() {
                let (boxes, reach) = (node.key, node.data.reach);
                ending.state = match states.find(boxes, reach.first()) {
                    0 => states.set(boxes, reach, node.data.cost, ending.state)?,
                    known => known,
                };
            }
        }
        Ok(Self { states, roots, ..self })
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

/// A table with just the positions that the sides set out from, and by side their states.
fn rooted_states<const W: usize>(cx: &Context<W>) -> Result<(States<W>, [Vec<u32>; 2]), Limit> {
    let mut states = States::new(&cx.facts.memory)?;
    let ends = file_roots(&mut states, cx.board(), Backward)?;
    let roots = [file_roots(&mut states, cx.board(), Forward)?, ends];
    Ok((states, roots))
}

/// Files the positions that `side` sets out from, and returns their states.
fn file_roots<const W: usize>(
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
