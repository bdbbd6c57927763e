//! The relaxed searches from one end of the level.

use super::{
    claim::Sum,
    groups::Groups,
    parking::Parking,
    search::{RelaxedSearch, Step},
};
use crate::search::{
    board::Side,
    engine::Progress,
    outcome::Limit,
    proof::{Context, Facts, bound::waste::Waste},
};

/// What can run beside the other jobs of both ends.
pub enum Job<'a, const W: usize> {
    Search(&'a mut RelaxedSearch<W>),
    Groups(&'a mut Groups<W>),
    Parking(&'a mut Parking<W>),
}

impl<const W: usize> Job<'_, W> {
    /// Works until the meter has nothing left, or the board is cleared or cannot be.
    pub fn run(&mut self, cx: &mut Context<W>, waste: &Waste<W>) -> Result<Progress, Limit> {
        let mut progress = Progress::Paused;
        while progress == Progress::Paused && cx.may_go_on() {
            progress = match self {
                Self::Search(search) => search.step(cx, waste)?,
                Self::Parking(parking) => parking.step(cx, waste)?,
                Self::Groups(groups) => groups.step(cx, waste)?,
            };
        }
        Ok(progress)
    }
}

pub struct End<const W: usize> {
    side: Side,
    /// The search of all boxes, with every push charged. It gets stricter each time that it has cleared
    /// the board.
    whole: Option<RelaxedSearch<W>>,
    /// The searches of groups of boxes, until the whole has first cleared the board.
    groups: Option<Groups<W>>,
    /// The search of all boxes in which the pushes of the other end's claim are free, and that claim,
    /// which it adds to.
    further: Option<RelaxedSearch<W>>,
    given: Sum<W>,
    /// How the last run of each of those three has ended.
    progress: [Progress; 3],
    /// The most that this end has shown by itself, and together with the other end.
    pub claim: Sum<W>,
    pub wasted: Sum<W>,
    /// How it has last cleared the board, if it has.
    pub plan: Vec<Step<W>>,
}

impl<const W: usize> End<W> {
    pub fn new(facts: &Facts<W>, waste: &Waste<W>, side: Side) -> Result<Self, Limit> {
        let mut whole = RelaxedSearch::new(facts, waste, side, facts.board.origin[side])?;
        let groups = || Groups::new(facts, side, whole.stuck(&facts.board));
        let groups = facts.params.groups.then(groups).transpose()?;
        let (progress, [given, claim, wasted], plan) =
            ([Progress::Paused; 3], Default::default(), Vec::new());
        let (whole, further) = (Some(whole), None);
        Ok(Self { side, whole, groups, further, given, progress, claim, wasted, plan })
    }

    /// The jobs that have work, each with the place for its progress, and its share of the nodes.
    pub fn jobs(
        &mut self,
        with_groups: bool,
    ) -> impl Iterator<Item = ((Job<'_, W>, &mut Progress), u64)> {
        let jobs = [
            self.whole.as_mut().map(Job::Search),
            self.groups.as_mut().filter(|_| with_groups).map(Job::Groups),
            self.further.as_mut().map(Job::Search),
        ];
        let shares = [if self.plan.is_empty() { 8 } else { 1 }, 16, 4];
        let all = jobs.into_iter().zip(&mut self.progress).zip(shares);
        all.filter_map(|((job, progress), share)| Some(((job?, progress), share)))
    }

    /// Takes note of what the jobs have done. The result is [`Progress::Retired`] if there is a new plan,
    /// and [`Progress::Complete`] if the board cannot be cleared.
    pub fn review(&mut self, facts: &Facts<W>, waste: &Waste<W>) -> Result<Progress, Limit> {
        let progress @ [of_whole, _, of_further] =
            std::mem::replace(&mut self.progress, [Progress::Paused; 3]);
        self.claim.raise(self.whole.iter().map(|it| &it.claim));
        self.claim.raise(self.groups.iter().flat_map(|it| &it.claim.0));
        self.wasted.raise(&self.claim.0);
        if let Some(further) = &self.further {
            self.wasted.raise(self.given.0.iter().chain([&further.claim]));
        }
        if progress.contains(&Progress::Complete) {
            return Ok(Progress::Complete);
        }
        self.further.take_if(|_| of_further == Progress::Retired);
        if let Some(mut whole) = self.whole.take_if(|_| of_whole == Progress::Retired) {
            (self.plan, self.groups) = (whole.plan(&facts.board), None);
            if facts.params.relaxed_sinks {
                self.whole = whole.stricter(facts, waste)?;
            }
        }
        Ok(of_whole)
    }

    /// Has the further search add to the `other` end's claim.
    pub fn add_to(
        &mut self,
        facts: &Facts<W>,
        waste: &Waste<W>,
        other: &Sum<W>,
    ) -> Result<(), Limit> {
        if other.waste() > self.given.waste() {
            let mut further = match self.further.take().filter(|it| !other.meets(&it.charged)) {
                Some(further) => further,
                None => RelaxedSearch::new(facts, waste, self.side, facts.board.origin[self.side])?,
            };
            further.exempt(&facts.board, other.pushes());
            (self.further, self.given) = (Some(further), other.clone());
        }
        Ok(())
    }
}
