//! Goes along a solution and makes each change that gains, round and round until none does. It
//! reaches far, but tries few things at each push, and so costs little.

use super::{line::Line, rearrange::rearrange, reroute::reroute, step_counts::StepCounts};
use crate::search::{outcome::Limit, proof::Context};

#[derive(Default)]
pub struct Sweep {
    /// The push that it has come to.
    at: usize,
    /// The pushes that it has passed since the solution last changed.
    pub passed: usize,
}

impl Sweep {
    /// Tries the next push, and returns whether that has gained.
    pub fn step<const W: usize>(
        &mut self,
        cx: &mut Context<W>,
        line: &mut Line<W>,
        counts: &StepCounts<W>,
    ) -> Result<bool, Limit> {
        let (at, params) = (self.at % line.strides.len(), &cx.facts.params);
        let has_gained = params.reroute && !line.goes_on(at) && reroute(cx, line, counts, at)?
            || params.rearrange && rearrange(cx, line, counts, at)?;
        (self.at, self.passed) = if has_gained { (at, 0) } else { (at + 1, self.passed + 1) };
        line.work += 4;
        line.settle(cx).map(|()| has_gained)
    }
}
