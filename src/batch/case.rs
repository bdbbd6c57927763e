//! A level on its way from job to row, with all that is known of it.

use std::{mem, time::Duration};

use super::{
    best::{Best, Lurd},
    history::{History, Provenance},
    job::Board,
    retry,
    stored::{self, Gain, Start, best_lurd},
    succession::is_worth_another_search,
};
use crate::{
    Level, Objective, Proof,
    certificate::Certificate,
    run::{Manifest, Record, Status},
    search::stats::Stats,
};

/// Parts the search's message from the remarks that follow it.
const BEFORE_REMARK: &str = "; ";

#[derive(Clone)]
pub(super) struct Case {
    /// Its place in the report, from 0.
    pub row: u64,
    pub level: Level,
    /// Its row, but for the solution, the bound and the remarks. It names an answer file if the
    /// run writes them.
    pub record: Record,
    pub best: Best,
    /// In a run that optimises.
    pub start: Option<Start>,
    pub warning: Option<String>,
    pub provenance: Provenance,
    /// Of all its searches, in a run that wants them.
    pub stats: Option<Box<Stats>>,
    /// Of its last search, until that is written.
    pub certificate: Option<Box<Certificate>>,
}

/// A row that is ready for the report.
pub(super) struct Done {
    pub row: u64,
    pub record: Record,
    pub provenance: Provenance,
    /// For a playable level in a run that optimises.
    pub gain: Option<Gain>,
    pub stats: Option<Box<Stats>>,
}

impl Case {
    /// Gathers what the level file and the history know of a level. Also says whether that settles
    /// it, so that it needs no search.
    pub fn open(
        row: u64,
        record: Record,
        board: Board,
        history: &History,
        run: &Manifest,
    ) -> (Self, bool) {
        let (Board { level, warning, stored, .. }, settings) = (board, &run.settings);
        let (best, provenance) = (Best::default(), Provenance::Fresh);
        let mut this = Self {
            row,
            level,
            record,
            best,
            start: None,
            warning,
            provenance,
            stats: None,
            certificate: None,
        };

        let mut earlier = history.retried(&this.record);
        earlier.retain_mut(|row| retry::applies(row, &this.level, settings) && this.learn(row));
        if settings.optimize {
            let best = best_lurd(&this.level, &stored, settings.objective, settings.require_push);
            let fault = best.map(|best| this.best.offer_solution(best, settings.objective)).err();
            if fault.is_none() {
                this.record.first_solution = Some(Duration::ZERO);
            }
            this.start = Some(this.best.length().ok_or_else(|| fault.unwrap_or_default()));
        }
        drop(stored);
        let mut resumed = history.resumed(&this.record);
        resumed.retain_mut(|(row, _)| this.learn(row));

        let own = resumed.iter().map(|(row, provenance)| (row, *provenance));
        let own = own.filter(|(row, _)| !is_worth_another_search(row, run));
        let settling = earlier.iter().filter(|row| retry::settles(row, settings));
        let kept = (own.chain(settling.map(|row| (row, Provenance::RetriedRun))))
            .filter(|(row, _)| this.is_matched_by(row))
            .min_by_key(|(row, _)| !row.status.is_proof());
        match (kept, resumed.first()) {
            (Some((row, provenance)), _) => this.carry_over(row, provenance),
            // Passes add to the cost of a level, where any other search starts anew.
            (None, Some((row, provenance)))
                if settings.total_time.is_some()
                    && !row.status.is_proof()
                    && row.status != Status::Error =>
            {
                this.carry_over(row, *provenance);
            }
            (None, _) if settings.total_time.is_some() && this.best.solution.is_some() => {
                let is_carried = earlier.iter().any(|row| this.is_matched_by(row));
                this.provenance = if is_carried { Provenance::RetriedRun } else { provenance };
            }
            _ => {}
        }
        (this, kept.is_some())
    }

    pub fn objective(&self) -> Objective {
        self.record.objective.unwrap_or_default()
    }

    /// Takes the solution out of an earlier row, and its bound. Returns false, and takes neither,
    /// if the solution fails its replay.
    fn learn(&mut self, row: &mut Record) -> bool {
        let (moves, objective) = (mem::take(&mut row.solution), self.objective());
        if row.keeps_solution() {
            let Ok(solution) = Lurd::replay(&self.level, &moves) else { return false };
            (row.moves, row.pushes) = Some(solution.length()).unzip();
            self.best.offer_solution(solution, objective);
            // The same board at another place may have had a head start, such as a stored solution.
            if row.order() == self.record.order() || self.record.first_solution.is_none() {
                let times = [self.record.first_solution, row.first_solution.or(row.time)];
                self.record.first_solution = times.into_iter().flatten().min();
            }
        }
        let is_unsolvable = row.status == Status::Unsolvable;
        self.best.offer_bound(is_unsolvable.then_some(u64::MAX).or(row.bound_for(objective)));
        true
    }

    /// Whether a row is at least as good as the best solution, if there is one.
    fn is_matched_by(&self, row: &Record) -> bool {
        let cost = row.length().map(|(moves, pushes)| self.objective().cost(moves, pushes));
        self.best.cost(self.objective()).is_none_or(|best| cost.is_some_and(|cost| cost <= best))
    }

    /// Takes the status and the cost of an earlier row.
    fn carry_over(&mut self, earlier: &Record, provenance: Provenance) {
        let record = &mut self.record;
        if provenance.is_resumed() && earlier.cpu.is_some() {
            // What another program did cannot be told again. The level's warning can.
            let own = self.warning.as_ref().and_then(|it| earlier.message.strip_suffix(it));
            let own = own.map_or(&*earlier.message, |own| own.trim_end_matches(BEFORE_REMARK));
            (record.message, record.cpu) = (own.into(), earlier.cpu);
            record.cpu_times.clone_from(&earlier.cpu_times);
            record.metrics.clone_from(&earlier.metrics);
        } else if earlier.status == Status::Unsolvable {
            // The reason may name cells, which hold only for the board as it was drawn.
            record.message = match (earlier.width, earlier.height) == (record.width, record.height)
            {
                true => earlier.message.split(BEFORE_REMARK).next().unwrap_or_default().into(),
                false => Proof::Exhausted.to_string(),
            };
        }
        (record.status, record.nodes) = (earlier.status, earlier.nodes);
        (record.time, record.memory_kib) = (earlier.time, earlier.memory_kib);
        record.times.clone_from(&earlier.times);
        self.provenance = provenance;
    }

    /// Whether no further search could tell more.
    pub fn is_closed(&self) -> bool {
        self.record.status.is_proof()
            || self.record.status == Status::Error
            || self.best.is_proven(self.objective())
            || self.best.contradiction(self.objective()).is_some()
            || self.best.solution.is_some() && self.objective() == Objective::Any
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        let moves = self.best.length().map_or(0, |(moves, _)| moves as usize);
        size_of::<Self>() + self.level.tiles().len() + self.record.title.len() + moves
    }

    /// Its row as it stands.
    pub fn into_row(self) -> Done {
        let objective = self.objective();
        let Self { row, mut record, best, start, warning, provenance, stats, .. } = self;
        best.write_into(&mut record);
        let account = start.map(|start| stored::account(&start, record.length(), objective));
        let (gain, account) = account.unzip();
        for remark in account.into_iter().chain(warning).filter(|remark| !remark.is_empty()) {
            record.message += if record.message.is_empty() { "" } else { BEFORE_REMARK };
            record.message += &remark;
        }
        if !record.status.is_answered() {
            record.answer.clear();
        }
        Done { row, record, provenance, gain, stats }
    }
}
