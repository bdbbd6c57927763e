//! A lower bound from an easier level, in which a box vanishes as soon as it could be pushed to
//! a goal without waste while the others stay.
//!
//! With many boxes and much room, the trouble is the number of orders in which boxes can head for
//! the goals, and here there are none. Taking a box away never adds to what the others must waste,
//! so the least waste that clears this level is a bound for the real one, whichever boxes vanish
//! and when. A position costs a macro move for each box that can set out.

use crate::search::{
    board::{Bitboard, Forward, MacroMoves, Position, Push, Square, Successor, pushes_in, union},
    bound::waste::Waste,
    engine::{Context, Engine, Facts, Progress},
    outcome::Limit,
    prune::Extent,
    store::{Heap, States},
};

/// What taking a push off the queue costs, and what expanding its position costs, in nodes.
const POP_WORK: u64 = 6;
const EXPAND_WORK: u64 = 14;

pub struct Relaxed<const W: usize> {
    states: States<W>,
    /// Least waste first, then fewest boxes, then the latest. With the position and the push.
    open: Heap<[u64; 2]>,
    /// The waste on the way to the position being expanded.
    wasted: u32,
    started: bool,
}

impl<const W: usize> Relaxed<W> {
    pub fn new(facts: &Facts<W>) -> Result<Self, Limit> {
        let (states, open) = (States::new(&facts.memory)?, Heap::new(&facts.memory));
        Ok(Self { states, open, wasted: 0, started: false })
    }

    /// Expands a position unless it is known. Returns whether it clears the level.
    fn visit(
        &mut self,
        cx: &mut Context<W>,
        waste: &Waste<W>,
        boxes: Bitboard<W>,
        player: Square,
    ) -> Result<bool, Limit> {
        let mut work = EXPAND_WORK;
        let rest = without_free_boxes(cx.facts, waste, boxes, player, &mut work);
        cx.spend(work)?;
        if rest.boxes.is_empty() {
            return Ok(true);
        }
        if rest.boxes != boxes {
            self.states.set(boxes, cx.board().floor.reach(player, boxes), self.wasted, 0)?;
            if self.states.has(rest.boxes, player, self.wasted) {
                return Ok(false);
            }
        }
        let number = self.states.set(rest.boxes, rest.reach, self.wasted, 0)?;
        for push in pushes_in(cx.pushes(&rest, Extent::Part)) {
            let wasted = u64::from(self.wasted + waste.of(push));
            let order = wasted << 44 | (rest.boxes.len() as u64) << 32 | u64::from(!number);
            self.open.push([order, push.index() as u64])?;
        }
        Ok(false)
    }
}

/// The position that remains when the boxes that can leave have left.
fn without_free_boxes<const W: usize>(
    facts: &Facts<W>,
    waste: &Waste<W>,
    boxes: Bitboard<W>,
    player: Square,
    work: &mut u64,
) -> Position<W> {
    let (floor, goals, tight) =
        (&facts.board.floor, facts.board.targets(Forward), &waste.tight[Forward]);
    let (mut boxes, mut reach) = (boxes - goals, Bitboard::one(player));
    loop {
        reach = floor.flood(reach, floor.squares - boxes);
        let is_free = |&square: &Square| {
            let moves = MacroMoves::new(floor, Forward, tight, boxes - Bitboard::one(square));
            goals.meets(union(moves.explore(square, reach, goals, work)))
        };
        match union(floor.movable_among(Forward, tight, boxes, reach)).into_iter().find(is_free) {
            Some(square) => boxes -= Bitboard::one(square),
            None => return Position { side: Forward, boxes, reach },
        }
    }
}

impl<const W: usize> Engine<W> for Relaxed<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (board, Some(waste)) = (cx.board(), &cx.facts.waste) else {
            return Ok(Progress::Retired);
        };
        if !std::mem::replace(&mut self.started, true)
            && self.visit(cx, waste, board.origin[Forward], board.player)?
        {
            return Ok(Progress::Retired);
        }
        while cx.may_go_on() {
            let Some([order, push]) = self.open.pop() else { return Ok(Progress::Complete) };
            self.wasted = (order >> 44) as u32;
            let push = Push::from_index(push as usize);
            let boxes = board.floor.toggle(self.states.get(!(order as u32)).key, push);
            let child = Successor { side: Forward, boxes, push };
            cx.spend(POP_WORK)?;
            if self.states.has(boxes, push.from(), self.wasted) || cx.rejects(child, Extent::Part) {
                continue;
            }
            cx.sample(child);
            if self.visit(cx, waste, boxes, push.from())? {
                return Ok(Progress::Retired);
            }
        }
        Ok(Progress::Paused)
    }

    fn lower_bound(&self, facts: &Facts<W>) -> u64 {
        facts.waste.as_ref().map_or(0, |waste| waste.least + self.wasted).into()
    }
}
