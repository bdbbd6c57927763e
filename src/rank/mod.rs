//! Any number of runs side by side.

mod points;
mod table;
mod tally;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use self::table::Table;
pub(crate) use self::{
    points::Points,
    tally::{Best, TIME_LIMITS, Tally},
};
use crate::{
    compare::{Metric, Results, Side, about_one_run, contradiction_between, false_solution},
    units,
};

/// How some runs have fared on the levels that any of them has.
#[derive(Debug)]
pub struct Ranking<'a> {
    /// The best first, unless it is a history.
    pub(crate) runs: Vec<Entrant<'a>>,
    /// Whether the runs are in the order in which they were given.
    pub(crate) is_history: bool,
    /// Whether the tests have points of their own.
    pub(crate) has_points: bool,
    /// Each level as the first run with it has it, and its worth in thousandths of a point.
    pub(crate) tests: Vec<(Side<'a>, u64)>,
    /// On how many levels the runs' costs are summed: those that all solve within their limits.
    pub(crate) common: usize,
    /// The best of all runs on each level.
    pub(crate) together: Score,
    /// For each level that all together solve, the microseconds of the quickest.
    pub(crate) quickest: Vec<u64>,
    pub(crate) contradictions: Vec<(Side<'a>, String)>,
    pub(crate) warnings: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Entrant<'a> {
    pub name: String,
    pub results: &'a Results,
    /// From 1. Runs that differ only in time share one.
    pub rank: usize,
    pub score: Score,
    /// Its row for each of the tests.
    pub rows: Vec<Option<Side<'a>>>,
    /// Its nodes and microseconds on the levels that all runs solve, if it gives them.
    pub costs: [Option<u64>; 2],
    /// The levels that no other run solves.
    pub only: Vec<Side<'a>>,
}

/// Figures for all levels, and by pack.
#[derive(Debug, Default)]
pub(crate) struct Score {
    pub total: Tally,
    pub packs: BTreeMap<String, Tally>,
}

impl Score {
    fn add(&mut self, pack: &str, level: &Tally) {
        self.total.add(level);
        match self.packs.get_mut(pack) {
            Some(tally) => tally.add(level),
            None => drop(self.packs.insert(pack.into(), level.clone())),
        }
    }
}

impl<'a> Ranking<'a> {
    /// `known` are further runs that only give best known lengths, and may contradict.
    pub fn new(
        runs: &'a [Results],
        known: &'a [Results],
        points: &Points,
        is_history: bool,
    ) -> Self {
        let all: Vec<_> = runs.iter().chain(known).collect();
        let (names, table) = (short_names(&all), Table::new(&all));
        let entrant = |(results, name): (_, &String)| Entrant {
            name: name.clone(),
            results,
            rank: 0,
            score: Score::default(),
            rows: Vec::new(),
            costs: [Some(0); 2],
            only: Vec::new(),
        };
        let mut this = Self {
            runs: runs.iter().zip(&names).map(entrant).collect(),
            is_history,
            has_points: points.are_given(),
            tests: Vec::new(),
            common: 0,
            together: Score::default(),
            quickest: Vec::new(),
            contradictions: Vec::new(),
            warnings: Vec::new(),
        };
        let packs = pack_names(runs);
        for sides in table.levels() {
            let Some(&first) = sides[..runs.len()].iter().flatten().next() else { continue };
            this.add(first, &packs[first.file()], &sides, points.of(first));
            this.contradictions.extend(contradiction(&all, &names, &sides).map(|why| (first, why)));
        }
        this.warnings = this.doubts();
        let standings = Vec::from_iter(this.runs.iter().map(|run| run.score.total.standing()));
        for (run, own) in this.runs.iter_mut().zip(&standings) {
            run.rank = 1 + standings.iter().filter(|&other| other < own).count();
        }
        if !is_history {
            this.runs.sort_by_key(|run| (run.rank, run.score.total.pace()));
        }
        this
    }

    /// Counts one level, which has a row in the runs that have a side.
    fn add(&mut self, first: Side<'a>, pack: &str, sides: &[Option<Side<'a>>], worth: u64) {
        let (best, ranked) = (Best::of(sides), &sides[..self.runs.len()]);
        let solvers = ranked.iter().flatten().filter(|side| side.status.has_solution()).count();
        let is_common =
            solvers == ranked.len() && !ranked.iter().flatten().any(|it| it.ran_to_limit);
        self.common += usize::from(is_common);
        self.tests.push((first, worth));
        for (run, side) in self.runs.iter_mut().zip(ranked) {
            run.rows.push(*side);
            for (sum, metric) in
                run.costs.iter_mut().zip([Metric::Nodes, Metric::Time]).filter(|_| is_common)
            {
                *sum = sum
                    .zip(side.and_then(|it| it.cost(metric)))
                    .map(|(sum, more)| sum.saturating_add(more));
            }
            let is_only =
                solvers == 1 && ranked.len() > 1 && side.is_some_and(|it| it.status.has_solution());
            run.only.extend(side.filter(|_| is_only));
            let level = Tally {
                only: is_only.into(),
                ..Tally::of(std::slice::from_ref(side), &best, worth)
            };
            run.score.add(pack, &level);
        }
        self.together.add(pack, &Tally { errors: 0, ..Tally::of(ranked, &best, worth) });
        self.quickest.extend(ranked.iter().flatten().filter_map(|side| side.time_to_solve()).min());
    }

    /// Reasons to think the ranking unfair.
    fn doubts(&self) -> Vec<String> {
        let (mut doubts, levels) = (Vec::new(), self.together.total.levels);
        for Entrant { name, results, score, .. } in &self.runs {
            doubts.extend(about_one_run(name, results));
            if (1..levels).contains(&score.total.levels) {
                doubts
                    .push(format!("{name} lacks {}.", units::levels(levels - score.total.levels)));
            }
        }
        let manifests =
            || self.runs.iter().filter_map(|run| Some((&run.name, run.results.manifest.as_ref()?)));
        let mut unless_same = |what: &str, values: Vec<(&String, String)>| {
            if values.iter().any(|(_, value)| *value != values[0].1) {
                let values: Vec<_> =
                    values.iter().map(|(name, it)| format!("{it} in {name}")).collect();
                doubts.push(format!("The runs differ in {what}: {}.", values.join(", ")));
            }
        };
        let limit = |limit: Option<_>| limit.map_or("none".into(), units::duration);
        unless_same(
            "time limit",
            manifests().map(|(name, it)| (name, limit(it.settings.time_limit))).collect(),
        );
        unless_same(
            "processor",
            manifests().map(|(name, it)| (name, it.machine.cpu.clone())).collect(),
        );
        let proofs =
            manifests().filter_map(|(name, it)| Some((name, it.settings.program.as_ref()?.prove)));
        unless_same(
            "--prove",
            proofs.map(|(name, is_on)| (name, if is_on { "on" } else { "off" }.into())).collect(),
        );
        doubts
    }

    /// Whether some answers were held to the best, as in marking a class.
    pub(crate) fn is_marking(&self) -> bool {
        let proves =
            |run: &Entrant| Some(run.results.manifest.as_ref()?.settings.program.as_ref()?.prove);
        self.has_points
            || self.runs.iter().any(|run| run.score.total.too_long > 0 || proves(run) == Some(true))
    }

    /// Each level on which the runs cannot all be right, and why.
    pub fn contradictions(&self) -> impl Iterator<Item = (String, &str)> {
        self.contradictions.iter().map(|(side, why)| (units::place(side.place()), &**why))
    }

    /// Whether all the runs can be right.
    pub fn is_consistent(&self) -> bool {
        self.contradictions.is_empty()
    }
}

/// The first reason why the rows for one level cannot all be right.
fn contradiction(runs: &[&Results], names: &[String], sides: &[Option<Side>]) -> Option<String> {
    let rows = || (0..).zip(sides).filter_map(|(run, side)| Some((run, (&*names[run], (*side)?))));
    let requires_push = |run: usize| runs[run].manifest.as_ref().map(|it| it.settings.require_push);
    // Some runs may have been asked another thing about a level that starts solved.
    let starts_solved = sides.iter().flatten().any(|side| side.moves() == Some(0));
    rows().find_map(|(_, row)| false_solution(row)).or_else(|| {
        rows().find_map(|(one, ours)| {
            let is_fair = |other| !starts_solved || requires_push(one) == requires_push(other);
            let later = rows().filter(|&(other, _)| other > one && is_fair(other));
            later.into_iter().find_map(|(_, theirs)| contradiction_between(ours, theirs))
        })
    })
}

/// The path of each run, without the folders that all share.
fn short_names(runs: &[&Results]) -> Vec<String> {
    let parts = |run: &&Results| -> Vec<String> {
        let path = run.name.replace(std::path::MAIN_SEPARATOR, "/");
        let path = path.trim_end_matches("/report.csv").trim_end_matches('/');
        path.split('/').map(Into::into).collect()
    };
    let paths: Vec<_> = runs.iter().map(parts).collect();
    let is_shared =
        |&at: &usize| paths.iter().all(|path| at + 1 < path.len() && path[at] == paths[0][at]);
    let shared = (0..paths.first().map_or(0, Vec::len)).take_while(is_shared).count();
    let mut taken = HashSet::default();
    let unique = |(path, number): (&Vec<String>, usize)| {
        let name = path[shared..].join("/");
        if taken.insert(name.clone()) { name } else { format!("{name} ({number})") }
    };
    paths.iter().zip(1..).map(unique).collect()
}

/// The pack of each file. Files of one level, such as judge inputs, make one with their folder.
fn pack_names(runs: &[Results]) -> HashMap<&str, String> {
    let mut is_pack = HashMap::<&str, bool>::default();
    for side in runs.iter().flat_map(Results::sides) {
        *is_pack.entry(side.file()).or_default() |= side.level() > Some(1);
    }
    let mut singles = HashMap::<String, usize>::default();
    for (file, _) in is_pack.iter().filter(|(_, is_pack)| !**is_pack) {
        *singles.entry(units::folder_pack(file)).or_default() += 1;
    }
    let name = |file, is_pack: bool| {
        if is_pack || singles[&units::folder_pack(file)] == 1 {
            String::from(file)
        } else {
            units::folder_pack(file)
        }
    };
    is_pack.into_iter().map(|(file, is_pack)| (file, name(file, is_pack))).collect()
}
