//! What an engine on bitboards works with during one slice.

use super::{
    Facts,
    bound::slope::Slope,
    deadlock::{Extent, Pattern, count_left_out},
};
use crate::search::{
    board::{Board, Position, Push, Pushes, Successor, pushes_in},
    engine::{Engine, Found, Progress, Report, Slice, threads},
    outcome::Limit,
};

pub type Context<'a, const W: usize> = Slice<'a, Facts<W>>;

/// The cost of a solution, and its pushes.
type Priced = (u64, Vec<Push>);

/// What an engine has found out for the others, who know it from the next round on.
#[derive(Default)]
pub struct Lessons<const W: usize> {
    /// Dead groups of boxes.
    pub patterns: Vec<Pattern<W>>,
    /// Some of the positions that it met, for the learner of corrals.
    pub samples: Vec<Successor<W>>,
    /// A slope with a higher bound than the one in the facts.
    pub slope: Option<Box<Slope<W>>>,
}

impl<'a, const W: usize> Context<'a, W> {
    #[inline]
    pub fn board(&self) -> &'a Board<W> {
        &self.facts.board
    }

    /// Reports a solution, unless the report has one as good.
    pub fn offer(&mut self, cost: u64, pushes: &[Push]) {
        if self.report.solution.as_ref().is_none_or(|best| cost < best.cost) {
            self.report.solution = Some(Found { cost, steps: self.board().steps(pushes) });
        }
    }

    /// Runs another `engine` within this slice. The cost and pushes of its solution are returned,
    /// and not reported.
    pub fn aside(
        &mut self,
        engine: &mut dyn Engine<Facts<W>>,
    ) -> (Result<Progress, Limit>, Option<Priced>) {
        let earlier = self.report.solution.take();
        let progress = engine.run(self);
        let found = std::mem::replace(&mut self.report.solution, earlier);
        (progress, found.map(|it| (it.cost, self.board().pushes(it.steps))))
    }

    /// Does `work` on each of `parts`, which comes with its nodes. If it `is_large`,
    /// they run on all the threads that the meter allows. They may count, and take samples.
    pub fn share<T: Send>(
        &mut self,
        parts: impl ExactSizeIterator<Item = (T, u64)>,
        is_large: bool,
        work: &(dyn Fn(&mut Context<W>, &mut T) -> Result<(), Limit> + Sync),
    ) -> Result<(), Limit> {
        let (facts, count, is_wanted) = (self.facts, parts.len(), self.report.tally.is_wanted);
        let job = |(part, nodes)| {
            (part, self.meter.part(nodes, count as u64), Report::new(is_wanted), Ok(()))
        };
        let mut jobs: Vec<_> = parts.map(job).collect();
        let threads = if is_large { self.meter.threads } else { 1 };
        threads::for_each(threads, &mut jobs, &|(part, meter, report, result)| {
            *result = work(&mut Context { facts, meter, report }, part);
        });

        let (mut used, mut end) = (0, Ok(()));
        for (_, meter, mut report, result) in jobs {
            self.report.tally.merge(&report.tally);
            self.report.lessons.samples.append(&mut report.lessons.samples);
            (used, end) = (used + meter.used(), end.and(result));
        }
        end.and(self.spend(used))
    }

    /// Whether a pruning rule finds `child` dead. That is counted.
    #[inline]
    pub fn rejects(&mut self, child: Successor<W>, extent: Extent) -> bool {
        self.facts.pruning.rejects(self.board(), child, extent, &mut self.report.tally)
    }

    /// The pushes worth trying where walking is free. Those left out are counted.
    #[inline]
    pub fn pushes(&mut self, position: &Position<W>, extent: Extent) -> Pushes<W> {
        self.facts.pruning.pushes(self.board(), position, extent, &mut self.report.tally)
    }

    /// Credits the rules with what an inner loop never makes of `position`: the dead pushes, unless
    /// [`Self::pushes`] has counted them, and those of the `kept` ones that leave a dead pair.
    #[cold]
    pub fn count_unmade(&mut self, position: &Position<W>, kept: Pushes<W>, has_counted: bool) {
        let (board, side) = (self.board(), position.side);
        if !has_counted {
            count_left_out(board, position, &kept, &mut self.report.tally);
        }
        for push in pushes_in(kept) {
            let boxes = board.floor.toggle(position.boxes, push);
            if boxes.meets(self.facts.pruning.pairs(side)(push)) {
                self.rejects(Successor { side, boxes, push }, Extent::Whole);
            }
        }
    }

    /// Hands a position to the learners, unless they have one for every thousand nodes.
    #[inline]
    pub fn sample(&mut self, position: Successor<W>) {
        if self.meter.used() > 1024 * self.report.lessons.samples.len() as u64 {
            self.report.lessons.samples.push(position);
        }
    }
}
