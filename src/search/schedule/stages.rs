//! Between rounds: engines leave, and others join as the level goes from stage to stage.

use super::{
    member::Member,
    portfolio::Portfolio,
    prospect::{Prospect, Record},
    roster::Roster,
    shares::{ENGINES, Kind, Role},
    situation::Stage,
};
use crate::search::{engine::Progress, outcome::Limit};

impl<F: Roster> Portfolio<'_, F> {
    /// Starts the workers that are due in this stage, after so many `nodes`.
    pub fn start_workers(&mut self, facts: &F, nodes: u64) -> Result<(), Limit> {
        let (params, now) = (&self.options.params, self.now.stage);
        self.most_threads = self.most_threads.max(1 + self.options.spare_threads.count());
        let threads = self.options.node_limit.is_none().then_some(self.most_threads);
        let is_due = |stage| stage == now || stage <= now.min(Stage::Hard);
        for entry in ENGINES.iter().filter(|it| is_due(it.stage) && (it.percent)(params) > 0) {
            let workers = entry.workers(params, nodes, threads);
            for worker in
                std::mem::replace(&mut self.started[entry.kind as usize], workers)..workers
            {
                if self.members.iter().any(|it| (it.entry.kind, it.worker) == (entry.kind, worker))
                {
                    continue;
                }
                match facts.start(entry.kind, worker, self.options) {
                    Err(Limit::Memory) => self.lacks_memory |= entry.role.can_answer(),
                    engine => self.members.extend(engine?.map(|it| Member::new(entry, worker, it))),
                }
            }
        }
        Ok(())
    }

    /// Moves on to the stage that is due after so many `nodes`, with a best solution that costs `upper`.
    /// Returns false if that shows the level to have no solution.
    pub fn advance(&mut self, facts: &mut F, nodes: u64, upper: u64) -> Result<bool, Limit> {
        // Any other error has ended the search.
        for starved in self.members.iter().filter(|it| it.result.is_err()).map(|it| it.entry.role) {
            self.lacks_memory |= starved.can_answer();
            for entry in
                ENGINES.iter().filter(|it| it.role.is_heuristic() && !starved.is_heuristic())
            {
                self.started[entry.kind as usize] = 0;
            }
        }
        self.members.retain(|member| member.result == Ok(Progress::Paused));
        if self.now.stage == Stage::Easy {
            if !facts.harden()? {
                return Ok(false);
            }
            if facts.outdates_easy_engines() {
                self.members.clear();
                self.started.fill(0);
            }
            self.now.stage = Stage::Hard;
            self.start_workers(facts, nodes)?;
        }

        self.now.is_stale = nodes > 2 * self.last_gain + self.options.params.stale_nodes;
        self.weigh_prospect(upper);
        match self.finding_after {
            Some(_) if upper < u64::MAX => {
                self.members.retain(|member| member.entry.stage != Stage::Finding);
                self.now.stage = Stage::Improving;
            }
            Some(after) if nodes >= after || self.is_idle() => self.now.stage = Stage::Finding,
            _ => {}
        }
        self.start_workers(facts, nodes)?;
        match (self.is_idle(), self.lacks_memory) {
            (false, _) => Ok(true),
            (true, true) => Err(Limit::Memory),
            (true, false) => Err(Limit::NoEngine),
        }
    }

    fn weigh_prospect(&mut self, upper: u64) {
        let record =
            |kind| self.members.iter().find(|it| it.entry.kind == kind).map(|it| &it.record);
        let search = record(Kind::Bidirectional).filter(|_| self.options.params.prospects);
        let relaxed = record(Kind::Relaxed).map_or(0, Record::bound);
        self.now.prospect = search.map_or(Prospect::Unknown, |it| it.prospect(upper));
        self.now.bidirectional_leads = search.is_some_and(|it| it.bound() > relaxed);
    }

    /// Whether only engines are left that are of use to others alone.
    fn is_idle(&self) -> bool {
        let goes_on = |role: Role| {
            role.can_answer() && (self.options.has_limit() || role != Role::Restarting)
        };
        !self.members.iter().any(|member| goes_on(member.entry.role))
    }
}
