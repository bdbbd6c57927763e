//! A lower bound from an easier level, in which a box vanishes as soon as it could be pushed to
//! a goal without waste while the others stay.
//!
//! Taking a box away never adds to what the others must waste, so the least waste that clears
//! this level is a bound for the real one, whichever boxes vanish and when.

use super::Guide;
use crate::search::{
    Limit,
    bits::Bits,
    board::{FORWARD, Shove, shoves},
    deadlock::Sample,
    engine::{Engine, Facts, Progress},
    haul::Haul,
    heap::Heap,
    memory::Memory,
    meter::Meter,
    pi_corral,
    states::States,
};

/// What taking a push off the queue costs, and what expanding its position costs, in nodes.
const POP_WORK: u64 = 6;
const EXPAND_WORK: u64 = 14;

pub(in crate::search) struct Relaxed<'a, const W: usize> {
    guide: &'a Guide<'a, W>,
    states: States<'a, W>,
    /// Least waste first, then fewest boxes, then the latest. With the position and the push.
    open: Heap<'a, [u64; 2]>,
    /// The waste of the position being expanded.
    waste: u32,
    started: bool,
    samples: Vec<Sample<W>>,
}

impl<'a, const W: usize> Relaxed<'a, W> {
    pub fn new(guide: &'a Guide<'a, W>, memory: Memory<'a>) -> Result<Self, Limit> {
        let (states, open) = (States::new(memory)?, Heap::new(memory));
        Ok(Self { guide, states, open, waste: 0, started: false, samples: Vec::new() })
    }

    /// Takes away the boxes that can leave. Returns the others, and the player's region.
    fn clear(
        &self,
        facts: &Facts<W>,
        boxes: Bits<W>,
        player: usize,
        work: &mut u64,
    ) -> (Bits<W>, Bits<W>) {
        let (floor, goals) = (&facts.board.floor, facts.board.targets(FORWARD));
        let tight = &self.guide.waste.tight[FORWARD];
        let (mut boxes, mut reach) = (boxes - goals, Bits::one(player));
        loop {
            reach = floor.flood(reach, floor.squares - boxes);
            let movable = |direction: usize| {
                floor.movable(FORWARD, direction, tight[direction], boxes, reach)
            };
            let before = boxes;
            for square in movable(0) | movable(1) | movable(2) | movable(3) {
                let others = boxes - Bits::one(square);
                let [a, b, c, d] =
                    Haul::new(floor, FORWARD, tight, others).explore(square, reach, goals, work);
                if goals.meets(a | b | c | d) {
                    boxes = others;
                    break;
                }
            }
            if boxes == before {
                return (boxes, reach);
            }
        }
    }

    /// Expands a position unless it is known. Returns whether it clears the level.
    fn visit(
        &mut self,
        facts: &Facts<W>,
        boxes: Bits<W>,
        player: usize,
        meter: &mut Meter,
    ) -> Result<bool, Limit> {
        let (board, mut work) = (&facts.board, EXPAND_WORK);
        let (left, reach) = self.clear(facts, boxes, player, &mut work);
        meter.spend(work)?;
        if left.is_empty() {
            return Ok(true);
        }
        if left != boxes {
            self.states.set(
                boxes,
                board.floor.reach(player, boxes),
                self.waste,
                0,
                &meter.clock,
            )?;
            if self.states.has(left, player, self.waste) {
                return Ok(false);
            }
        }
        let number = self.states.set(left, reach, self.waste, 0, &meter.clock)?;
        let mut movable = board.movable(FORWARD, left, reach);
        if facts.rules.pi_corrals {
            movable = pi_corral::restrict(board, left, reach, movable, false);
        }
        for push in shoves(movable) {
            let waste = self.waste + u32::from(self.guide.waste.by_push[push.index()]);
            let order = u64::from(waste) << 44 | (left.len() as u64) << 32 | u64::from(!number);
            self.open.push([order, push.index() as u64])?;
        }
        Ok(false)
    }
}

impl<const W: usize> Engine<W> for Relaxed<'_, W> {
    fn run(&mut self, facts: &Facts<W>, meter: &mut Meter) -> Result<Progress, Limit> {
        let board = &facts.board;
        if !std::mem::replace(&mut self.started, true)
            && self.visit(facts, board.origin[FORWARD], board.player, meter)?
        {
            return Ok(Progress::Retired);
        }
        while meter.left() > 0 {
            let Some([order, push]) = self.open.pop() else { return Ok(Progress::Complete) };
            self.waste = (order >> 44) as u32;
            let push = Shove::from_index(push as usize);
            let boxes = board.floor.toggle(self.states.get(!(order as u32)).boxes, push);
            meter.spend(POP_WORK)?;
            if self.states.has(boxes, push.from(), self.waste)
                || facts.deadlocks.kills_part(board, FORWARD, push, boxes)
            {
                continue;
            }
            Sample { way: FORWARD, boxes, shove: push }.offer(&mut self.samples, meter);
            if self.visit(facts, boxes, push.from(), meter)? {
                return Ok(Progress::Retired);
            }
        }
        Ok(Progress::Paused)
    }

    fn lower_bound(&self, _: &Facts<W>) -> u64 {
        (self.guide.waste.least + self.waste).into()
    }

    fn take_samples(&mut self, samples: &mut Vec<Sample<W>>) {
        samples.append(&mut self.samples);
    }
}
