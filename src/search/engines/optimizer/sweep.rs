//! Goes along a solution and makes each change that gains, round and round until none does. It
//! reaches far, but tries few things at each push, and so costs little.

use super::{line::Line, rearrange::rearrange, reroute::reroute, walks::Walks};
use crate::search::{
    board::Push,
    engine::{Context, Costs, Facts},
    options::Objective,
    outcome::Limit,
};

pub struct Sweep<const W: usize> {
    pub line: Line<W>,
    /// The push that it has come to, and whether this round has gained.
    at: usize,
    has_gained: bool,
}

impl<const W: usize> Sweep<W> {
    pub fn new(facts: &Facts<W>, pushes: &[Push], costs: Costs) -> Result<Self, Limit> {
        // Even where walking is free, less of it brings each box's pushes together.
        let costs = if costs.by_regions() { Costs::of(Objective::PushesMoves) } else { costs };
        let line = Line::new(&facts.board, pushes, costs, &facts.memory)?;
        Ok(Self { line, at: 0, has_gained: false })
    }

    /// Works until the meter has nothing left. Returns whether it is over.
    pub fn run(&mut self, cx: &mut Context<W>, walks: &Walks) -> Result<bool, Limit> {
        let (Self { line, at, has_gained }, params) = (self, &cx.facts.params);
        while cx.may_go_on() {
            if *at >= line.strides.len() {
                *at = 0;
                if !std::mem::take(has_gained) {
                    return Ok(true);
                }
            }
            if params.reroute && !line.goes_on(*at) && reroute(cx, line, walks, *at)?
                || params.rearrange && rearrange(cx, line, walks, *at)?
            {
                *has_gained = true;
            } else {
                *at += 1;
            }
            line.work += 4;
            line.settle(cx)?;
        }
        Ok(false)
    }
}
