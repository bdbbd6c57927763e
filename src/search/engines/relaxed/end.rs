//! The clearings from one end of the level.

use super::{
    clearing::{Claim, Clearing, Step},
    groups::Groups,
};
use crate::search::{
    board::Side,
    bound::waste::Waste,
    engine::{Context, Facts, Progress},
    outcome::Limit,
};

/// Nodes that a job runs for at a time.
const TURN: u64 = 2000;

#[derive(Clone, Copy)]
pub enum Job {
    /// All boxes, with all waste charged. Each time that it has cleared the board, it gets stricter.
    Whole,
    /// Groups of boxes, while that takes long.
    Groups,
    /// All boxes, with the pushes of the other end's claim for free.
    Further,
}

pub struct End<const W: usize> {
    side: Side,
    whole: Option<Clearing<W>>,
    groups: Option<Groups<W>>,
    further: Option<Clearing<W>>,
    /// The waste of the other end's claim that the further clearing adds to.
    given: u32,
    /// By job, its nodes, each times its [weight](Self::weight).
    spent: [u64; 3],
    /// The most that it has shown by itself, and with the other end.
    pub claim: Claim<W>,
    pub wasted: u32,
    /// How it has last cleared the board, if it has.
    pub plan: Vec<Step<W>>,
}

impl<const W: usize> End<W> {
    pub fn new(facts: &Facts<W>, waste: &Waste<W>, side: Side) -> Result<Self, Limit> {
        let mut whole = Clearing::new(facts, waste, side, facts.board.origin[side])?;
        let groups = facts
            .params
            .groups
            .then(|| Groups::new(facts, side, whole.stuck(&facts.board)))
            .transpose()?;
        let (spent, claim, plan) = ([0, facts.params.group_delay, 0], Claim::NONE, Vec::new());
        let (whole, further) = (Some(whole), None);
        Ok(Self { side, whole, groups, further, given: 0, spent, claim, wasted: 0, plan })
    }

    /// How much less often than the groups a job gets a turn.
    pub fn weight(&self, job: Job) -> u64 {
        match job {
            Job::Groups => 1,
            Job::Whole if self.plan.is_empty() => 2,
            Job::Further => 4,
            Job::Whole => 16,
        }
    }

    /// The jobs that have work, each after the nodes that count against it.
    pub fn jobs(&self) -> impl Iterator<Item = (u64, Job)> {
        let has_work = [self.whole.is_some(), self.groups.is_some(), self.further.is_some()];
        let jobs = self.spent.into_iter().zip([Job::Whole, Job::Groups, Job::Further]);
        jobs.zip(has_work).filter_map(|(job, has_work)| has_work.then_some(job))
    }

    /// Gives `job` a turn. That ends with [`Progress::Retired`] if it has cleared the board.
    pub fn work(
        &mut self,
        cx: &mut Context<W>,
        waste: &Waste<W>,
        job: Job,
    ) -> Result<Progress, Limit> {
        let (facts, before, mut progress) = (cx.facts, cx.meter.used(), Progress::Paused);
        while progress == Progress::Paused && cx.meter.used() < before + TURN && cx.may_go_on() {
            progress = match (job, &mut self.whole, &mut self.groups, &mut self.further) {
                (Job::Whole, Some(it), ..) | (Job::Further, .., Some(it)) => it.step(cx, waste)?,
                (Job::Groups, _, Some(groups), _) => groups.step(cx, waste)?,
                _ => break,
            };
        }
        self.spent[job as usize] += (cx.meter.used() - before) * self.weight(job);

        let claims =
            self.whole.iter().map(|it| it.claim).chain(self.groups.iter().map(|it| it.claim));
        self.claim =
            claims.fold(self.claim, |most, it| if it.waste > most.waste { it } else { most });
        let further = self.further.as_ref().map_or(0, |it| self.given + it.claim.waste);
        self.wasted = self.wasted.max(self.claim.waste).max(further);
        match (progress, job) {
            (Progress::Retired, Job::Further) => self.further = None,
            (Progress::Retired, _) => {
                let Some(mut whole) = self.whole.take() else { return Ok(progress) };
                (self.plan, self.groups) = (whole.plan(&facts.board), None);
                if facts.params.relaxed_sinks {
                    self.whole = whole.stricter(facts, waste)?;
                }
            }
            _ => {}
        }
        Ok(progress)
    }

    /// Has the further clearing add to the `other` end's claim.
    pub fn add_to(
        &mut self,
        facts: &Facts<W>,
        waste: &Waste<W>,
        other: &Claim<W>,
    ) -> Result<(), Limit> {
        if other.waste > self.given {
            let mut further = match self.further.take().filter(|it| !other.meets(&it.charged)) {
                Some(further) => further,
                None => Clearing::new(facts, waste, self.side, facts.board.origin[self.side])?,
            };
            further.exempt(&facts.board, other.pushes);
            (self.further, self.given) = (Some(further), other.waste);
        }
        Ok(())
    }
}
