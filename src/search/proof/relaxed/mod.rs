//! A lower bound on the pushes from easier levels, in which boxes vanish.
//!
//! With many boxes and much room, the trouble is the number of orders in which boxes can head for
//! the goals, and in a [relaxed search](search) there are none. Those from the start see the boxes
//! in each other's way there, and those from the goals see what it takes to pack them.
//!
//! Each [`end`] shows that every solution wastes so much on the pushes that it has come across. Where
//! the two have no push in common, their waste adds up. Otherwise a further search from each end runs
//! with the other's pushes for free, and adds to what that one has shown. So does the search for [`parking`].

mod claim;
mod end;
mod groups;
mod parking;
mod prices;
mod search;
mod splice;
#[cfg(test)]
mod tests;

pub use self::claim::Claim;
use self::{
    claim::Sum,
    end::{End, Job},
    parking::{Parking, Shown},
    splice::Splice,
};
use crate::search::{
    board::Side,
    engine::{Argument, Engine, Progress},
    outcome::Limit,
    proof::{Context, Facts, bound::waste::Waste},
};

/// Once both ends are cleared, little more is to come, and it uses only one node in so many.
const THRIFT: u64 = 4;
/// The share of the search for parking, beside those of the [jobs](End::jobs) of each end.
const PARKING_SHARE: u64 = 8;
/// The nodes between two reviews of the jobs: one part in so many of all so far, but at least so many.
const STEP_PARTS: u64 = 16;
const SHORTEST_STEP: u64 = 2000;
/// The nodes of a step that is worth waking a thread.
const WORTH_THREADS: u64 = 10_000;

pub struct Relaxed<const W: usize> {
    /// By side. The second may be switched off.
    ends: Vec<End<W>>,
    wasted: Sum<W>,
    /// The search for parking, with how its last run has ended, and the most that any has shown.
    parking: Option<(Parking<W>, Progress)>,
    shown: Option<Shown<W>>,
    /// The nodes of all jobs so far.
    spent: u64,
    /// The splice of the latest plans. It goes before the jobs.
    splice: Option<Splice<W>>,
}

impl<const W: usize> Relaxed<W> {
    pub fn new(facts: &Facts<W>, waste: &Waste<W>) -> Result<Self, Limit> {
        let sides = Side::BOTH.into_iter().take(1 + usize::from(facts.params.relaxed_backward));
        let ends = sides.map(|side| End::new(facts, waste, side)).collect::<Result<_, _>>()?;
        Ok(Self {
            ends,
            wasted: Sum::default(),
            parking: None,
            shown: None,
            spent: 0,
            splice: None,
        })
    }

    /// Takes note of what the search for parking has shown, and starts it anew when the start has a better claim.
    fn review_parking(&mut self, facts: &Facts<W>, waste: &Waste<W>) -> Result<Progress, Limit> {
        let given = &self.ends[0].claim;
        if let Some((Parking { best, .. }, progress)) = &self.parking {
            if self.shown.as_ref().is_none_or(|it| it.wasted() < best.wasted()) {
                self.shown = Some(best.clone());
            }
            if *progress == Progress::Complete || best.given.waste() == given.waste() {
                return Ok(*progress);
            }
        }
        if facts.params.parking && facts.board.box_count() <= parking::MOST_BOXES {
            self.parking = Some((Parking::new(facts, waste, given)?, Progress::Paused));
        }
        Ok(Progress::Paused)
    }

    /// Adds up what the two ends have shown, or has further searches do so.
    fn combine(&mut self, facts: &Facts<W>, waste: &Waste<W>) -> Result<(), Limit> {
        let [start, goals] = &mut self.ends[..] else { return Ok(()) };
        if !start.claim.meets(&goals.claim.pushes()) {
            self.wasted.raise(start.claim.0.iter().chain(&goals.claim.0));
            return Ok(());
        }
        start.add_to(facts, waste, &goals.claim)?;
        goals.add_to(facts, waste, &start.claim)
    }
}

impl<const W: usize> Engine<Facts<W>> for Relaxed<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        let (facts, Some(waste)) =
            (cx.facts, cx.facts.waste.as_ref().filter(|_| !cx.facts.has_fewest_pushes()))
        else {
            return Ok(Progress::Retired);
        };
        let is_cleared = self.ends.iter().all(|end| !end.plan.is_empty());
        let unused =
            if is_cleared { cx.meter.left() - cx.meter.left().div_ceil(THRIFT) } else { 0 };
        while cx.meter.left() > unused {
            if let Some(splice) = &mut self.splice {
                let goes_on = splice.step(cx, waste)?;
                self.splice.take_if(|_| !goes_on);
                continue;
            }
            let with_groups = self.spent >= facts.params.group_delay;
            let mut jobs: Vec<_> =
                self.ends.iter_mut().flat_map(|end| end.jobs(with_groups)).collect();
            let parking = self.parking.iter_mut().filter(|it| it.1 == Progress::Paused);
            jobs.extend(
                parking.map(|(it, progress)| ((Job::Parking(it), progress), PARKING_SHARE)),
            );
            let shares @ 1.. = jobs.iter().map(|&(_, share)| share).sum::<u64>() else {
                return Ok(Progress::Retired);
            };
            let step = (self.spent / STEP_PARTS).max(SHORTEST_STEP).min(cx.meter.left() - unused);
            let parts = jobs.into_iter().map(|(job, share)| (job, (step * share).div_ceil(shares)));
            let before = cx.meter.used();
            cx.share(parts, step >= WORTH_THREADS, &|cx, (job, progress)| {
                job.run(cx, waste).map(|end| **progress = end)
            })?;
            self.spent += cx.meter.used() - before;

            let mut has_new_plan = false;
            for end in &mut self.ends {
                let progress = end.review(facts, waste)?;
                self.wasted.raise(&end.wasted.0);
                if progress == Progress::Complete {
                    return Ok(progress);
                }
                has_new_plan |= progress == Progress::Retired;
            }
            if with_groups && self.review_parking(facts, waste)? == Progress::Complete {
                return Ok(Progress::Complete);
            }
            if facts.params.relaxed_sum {
                self.combine(facts, waste)?;
            }
            if let [start, goals] = &self.ends[..]
                && has_new_plan
                && !start.plan.is_empty()
                && !goals.plan.is_empty()
            {
                self.splice = Some(Splice::new(cx, [&start.plan, &goals.plan])?);
            }
        }
        Ok(Progress::Paused)
    }

    fn lower_bound(&self, facts: &Facts<W>) -> u64 {
        u64::from(facts.waste.as_ref().map_or(0, |waste| {
            waste.bound(self.wasted.waste().max(self.shown.as_ref().map_or(0, Shown::wasted)))
        })) * facts.costs.push
    }

    fn argument(&self, facts: &Facts<W>) -> Option<Argument> {
        let waste = facts.waste.as_ref()?;
        Some(match self.shown.as_ref().filter(|it| it.wasted() > self.wasted.waste()) {
            Some(it) => facts.relaxed_argument(&[(waste, &it.given.0), (&it.heights, &[it.claim])]),
            None => facts.relaxed_argument(&[(waste, &self.wasted.0)]),
        })
    }

    fn threads(&self) -> usize {
        3 * self.ends.len() + 1
    }
}
