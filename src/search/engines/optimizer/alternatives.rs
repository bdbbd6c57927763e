//! Finds one solution after another, and gives each a short polish. Another order of packing can
//! beat any polish of the first.
//!
//! A solution is polished for pushes first, which costs less and takes out the detours that slow a
//! search over steps. It is dropped as soon as it is far behind where an earlier one was at that point.

use super::{aside, polish::Polish, walks::Walks};
use crate::search::{
    board::Push,
    engine::{Context, Costs, Engine, Facts, Progress},
    engines::fess::{
        Fess,
        strategies::{GENERAL, PACKING, SETTLED, Strategy, has_any, is_settled},
    },
    options::Objective,
    outcome::Limit,
};

enum Task<const W: usize> {
    /// With the nodes that it has left.
    Find(Box<Fess<W>>, u64),
    /// With its stage: 0 for the pushes, and 1 for the objective. And whether it has been judged.
    Polish(Box<Polish<W>>, usize, bool),
}

/// A strategy, and what it has come to.
struct Source {
    strategy: Strategy,
    /// Nodes, with those of polishing its solutions.
    spent: u64,
}

pub struct Alternatives<const W: usize> {
    task: Option<Task<W>>,
    sources: Vec<Source>,
    /// The source of the task, unless that is a fixed strategy or the first solution.
    current: Option<usize>,
    /// Searches begun.
    count: u64,
    /// By stage, the least cost after its first sweep.
    records: [u64; 2],
    walks: Option<Walks>,
}

impl<const W: usize> Alternatives<W> {
    pub fn new(facts: &Facts<W>) -> Self {
        let special = if is_settled(&facts.board, &facts.params) { SETTLED } else { PACKING };
        let wanted = special.iter().chain(GENERAL).filter(|&&it| has_any(&[it], &facts.params));
        let sources = wanted.map(|&strategy| Source { strategy, spent: 0 }).collect();
        // The optimizer is at the same with the first solution, if it counts only pushes.
        let task = (!facts.costs.by_regions()).then(|| Task::polish(facts, 0, facts.best.clone()));
        Self { task, sources, current: None, count: 0, records: [u64::MAX; 2], walks: None }
    }

    /// A search by the strategy that has had least. A fixed one has only one solution to give.
    fn next_task(&mut self, facts: &Facts<W>) -> Option<Task<W>> {
        let at = (0..self.sources.len()).min_by_key(|&at| self.sources[at].spent)?;
        let Source { strategy, spent } = self.sources[at];
        self.current = Some(at).filter(|_| !strategy.is_fixed());
        if strategy.is_fixed() {
            self.sources.remove(at);
        }
        self.count += 1;
        let fess = Fess::new(&[strategy], 8 + self.count, &facts.params);
        Some(Task::Find(Box::new(fess), facts.params.alternative_nodes.max(spent / 2)))
    }

    /// Works on `task`, and returns what is to follow from it.
    fn work(&mut self, cx: &mut Context<W>, mut task: Task<W>) -> Result<Option<Task<W>>, Limit> {
        let (facts, params, before) = (cx.facts, &cx.facts.params, cx.meter.used());
        match &mut task {
            Task::Find(fess, left) => {
                let (progress, found) = aside(cx, |cx| fess.run(cx));
                *left = left.saturating_sub(cx.meter.used() - before);
                if let Some(found) = found {
                    let stage = usize::from(facts.costs.by_regions());
                    return Ok(Some(Task::polish(facts, stage, found.pushes)));
                }
                Ok((progress? == Progress::Paused && *left > 0).then_some(task))
            }
            Task::Polish(polish, stage, is_judged) => {
                let progress = polish.advance(cx, &mut self.walks)?;
                if polish.is_swept && !std::mem::replace(is_judged, true) {
                    let record = &mut self.records[*stage];
                    *record = polish.cost.min(*record);
                    if polish.cost - *record > *record / params.alternative_margin {
                        return Ok(None);
                    }
                }
                if progress == Progress::Paused && polish.width <= params.alternative_width {
                    return Ok(Some(task));
                }
                Ok((*stage == 0)
                    .then(|| Task::polish(facts, 1, std::mem::take(&mut polish.pushes))))
            }
        }
    }
}

impl<const W: usize> Task<W> {
    fn polish(facts: &Facts<W>, stage: usize, pushes: Vec<Push>) -> Self {
        let costs = [Costs::of(Objective::Pushes), facts.costs][stage];
        Self::Polish(Box::new(Polish::new(facts, costs, pushes)), stage, false)
    }
}

impl<const W: usize> Engine<W> for Alternatives<W> {
    fn run(&mut self, cx: &mut Context<W>) -> Result<Progress, Limit> {
        while cx.may_go_on() {
            let Some(task) = self.task.take().or_else(|| self.next_task(cx.facts)) else {
                return Ok(Progress::Retired);
            };
            let before = cx.meter.used();
            self.task = self.work(cx, task)?;
            cx.spend(1)?;
            self.current.iter().for_each(|&at| self.sources[at].spent += cx.meter.used() - before);
        }
        Ok(Progress::Paused)
    }
}
