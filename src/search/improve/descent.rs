//! Shortens a solution by [sweeps](super::sweep) and [patches](super::patches), until neither gains.
//!
//! Where walking counts, a first *stage* ignores it. A push saved takes its walks with it, but often only
//! after further changes. On a solution that is already short, that stage is a jolt towards another.

use super::{line::Line, patches::Patches, step_counts::StepCounts, sweep::Sweep};
use crate::search::{
    board::Push,
    engine::Costs,
    options::Objective,
    outcome::Limit,
    proof::{Context, Facts},
};

pub struct Descent<const W: usize> {
    pub line: Line<W>,
    /// The costs of the stages to come, and last those of the current one.
    stages: Vec<Costs>,
    sweep: Sweep,
    pub patches: Patches<W>,
    /// The nodes of the sweeps, and of the patches.
    spent: [u64; 2],
}

impl<const W: usize> Descent<W> {
    pub fn new(facts: &Facts<W>, pushes: &[Push], seed: u64) -> Result<Self, Limit> {
        let line = Line::new(&facts.board, pushes, &facts.memory)?;
        let (sweep, patches) = (Sweep::default(), Patches::new(facts, seed));
        let mut this = Self { line, stages: Vec::new(), sweep, patches, spent: [0; 2] };
        this.restart(facts);
        Ok(this)
    }

    /// Begins again with the first stage.
    pub fn restart(&mut self, facts: &Facts<W>) {
        self.stages = vec![facts.costs];
        self.stages.extend(
            (facts.params.patches && !facts.costs.by_regions())
                .then(|| Costs::of(Objective::Pushes)),
        );
        self.begin_stage();
    }

    /// Goes on from another solution.
    pub fn take_up(&mut self, facts: &Facts<W>, pushes: &[Push]) -> Result<(), Limit> {
        self.line = Line::new(&facts.board, pushes, &facts.memory)?;
        self.begin_stage();
        Ok(())
    }

    fn begin_stage(&mut self) {
        self.stages.last().inspect(|&&costs| self.line.count(costs));
        self.patches.reset();
        self.sweep.passed = 0;
    }

    pub fn is_over(&self) -> bool {
        self.stages.is_empty()
    }

    /// Does a little work, and returns whether that has gained.
    pub fn step(&mut self, cx: &mut Context<W>, counts: &StepCounts<W>) -> Result<bool, Limit> {
        let (Some(&costs), params) = (self.stages.last(), &cx.facts.params) else {
            return Ok(false);
        };
        let (pushes, before) = (self.line.strides.len(), cx.meter.used());
        let is_swept = self.sweep.passed >= pushes;
        let is_patched = !params.patches
            || !self.patches.is_busy()
                && 4 * self.patches.searched >= params.patch_patience * pushes as u64;
        if is_swept && is_patched {
            self.stages.pop();
            self.begin_stage();
            return Ok(false);
        }
        let is_due = self.spent[0].saturating_sub(params.sweep_head_start)
            * params.patches_per_sweep
            <= self.spent[1];
        let sweeps = is_patched || !is_swept && !self.patches.is_busy() && is_due;
        let has_gained = match sweeps {
            true => self.sweep.step(cx, &mut self.line, counts)?,
            false => self.patches.step(cx, &mut self.line, costs)?,
        };
        self.spent[usize::from(!sweeps)] += cx.meter.used() - before;
        if has_gained {
            self.sweep.passed = 0;
        }
        Ok(has_gained)
    }
}
