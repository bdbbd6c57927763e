//! Regression checks between two runs.
//!
//! ```
//! use sokobatch::{
//!     compare::{Class, Comparison, Results, Rules},
//!     run::ReportReader,
//! };
//!
//! let load = |text: &str| Results::read(ReportReader::new("report.csv", text.as_bytes())?);
//! let old = load("file,level,status,moves\npack.xsb,1,solved,12")?;
//! let new = load("file,level,status,moves\npack.xsb,1,solved,14")?;
//! let comparison = Comparison::new(&old, &new, &Rules::default());
//! assert_eq!(comparison.count(Class::Longer), 1);
//! assert!(!comparison.passed());
//! # Ok::<(), sokobatch::run::ReportError>(())
//! ```

mod change;
mod cost;
mod interval;
mod packs;
mod pairing;
mod results;
mod solutions;
mod warnings;

use std::{collections::BTreeSet, path::Path, time::Duration};

pub use change::Class;
pub(crate) use change::{Change, contradiction_between, false_solution};
pub use cost::Metric;
pub(crate) use cost::{Cost, Gate, Paid, Ratio};
#[doc(hidden)]
pub use interval::paired_radius;
pub(crate) use pairing::same_levels;
pub use results::Results;
pub(crate) use results::Side;
pub(crate) use warnings::about_one_run;

use self::pairing::Pair;
use crate::run::metrics_in;

/// What may not grow, and by how much. The default sets no limit on cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rules {
    /// The highest ratio of new nodes to old that passes: 1.05 allows 5% more.
    pub max_node_ratio: Option<f64>,
    /// The highest ratio of new time to old that passes. Times are noisy, so a run fails only if the
    /// data show that its ratio is higher.
    pub max_time_ratio: Option<f64>,
    /// The same for processor time.
    pub max_cpu_ratio: Option<f64>,
    /// Times below this are too quick to measure. A level that is below it in both runs is left
    /// out of the timing, and one that is below it in one run counts there as taking this long.
    pub min_time: Duration,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            max_node_ratio: None,
            max_time_ratio: None,
            max_cpu_ratio: None,
            min_time: Duration::from_millis(10),
        }
    }
}

/// How a new run differs from an old one.
#[derive(Debug)]
pub struct Comparison<'a> {
    pub(crate) old: &'a Results,
    pub(crate) new: &'a Results,
    pub(crate) min_time: Duration,
    /// Whether the runs took turns on each level, so that both met the same machine.
    pub(crate) in_turns: bool,
    /// How many levels that both runs solved had a search that ran to its limit.
    pub(crate) cut_short: usize,
    /// One for each of [`Metric::ALL`], and then for each of the programs' own counters.
    pub(crate) costs: Vec<Cost<'a>>,
    /// The levels of the new run in order, then those that only the old one has.
    pairs: Vec<Pair>,
    /// The pairs of each of [`Class::ALL`].
    classes: Vec<Vec<Pair>>,
    warnings: Vec<String>,
}

/// Which of two runs is a shard while the other is whole. The levels of the other shards are then
/// neither missing nor new.
fn shard_of_other(runs: [&Results; 2]) -> Option<usize> {
    match runs.map(|run| run.shard().is_whole()) {
        [false, true] => Some(0),
        [true, false] => Some(1),
        _ => None,
    }
}

/// Whether one `bench` has made both runs.
fn took_turns([old, new]: [&Results; 2]) -> Option<bool> {
    let [before, after] = [old, new].map(|run| run.manifest.as_ref()?.settings.program.as_ref());
    let [one, other] =
        [old, new].map(|run| Path::new(run.name.trim_end_matches("report.csv")).parent());
    let (before, after) = before.zip(after)?;
    Some(
        one == other
            && *before.in_turns_with.as_ref()? == after.command
            && *after.in_turns_with.as_ref()? == before.command,
    )
}

impl<'a> Comparison<'a> {
    /// Pairs the levels of two runs, and classes each difference.
    pub fn new(old: &'a Results, new: &'a Results, rules: &Rules) -> Self {
        let pairing = pairing::pair(old, new);
        let warnings = warnings::find(old, new, &pairing, rules);
        let mut pairs = pairing.pairs;
        if let Some(shard) = shard_of_other([old, new]).filter(|_| pairing.shared > 0) {
            pairs.retain(|pair| pair.sides(old, new)[shard].is_some());
        }
        // A level that a run was told to leave out is neither missing nor new.
        pairs.retain(|pair| {
            let left_out = |run: &Results, side: Side| {
                run.chosen().zip(side.level()).is_some_and(|(list, level)| !list.contains(level))
            };
            match pair.sides(old, new) {
                [Some(side), None] => !left_out(new, side) || pairing.shared == 0,
                [None, Some(side)] => !left_out(old, side) || pairing.shared == 0,
                _ => true,
            }
        });
        let mut classes = vec![Vec::new(); Class::ALL.len()];
        let mut solved = Vec::new();
        let one_requires_push = old
            .manifest
            .as_ref()
            .zip(new.manifest.as_ref())
            .is_some_and(|(old, new)| old.settings.require_push != new.settings.require_push);
        for pair in &mut pairs {
            // Nobody expects a file of solutions to have the name of the levels' file.
            pair.moved &= !old.is_pack && !new.is_pack;
            pair.class = change::classify(pair.sides(old, new), pair.moved, one_requires_push);
            // Nor has a pack of solutions set out to prove them.
            pair.class.take_if(|class| *class == Class::LostProof && new.is_pack);
            if let Some(class) = pair.class {
                classes[class as usize].push(*pair);
            }
            solved.extend(Change::new(pair, old, new).both_solved().map(<[Side; 2]>::from));
        }
        let in_turns = took_turns([old, new]) == Some(true);
        let cut_short =
            solved.iter().filter(|sides| sides.iter().any(|it| it.ran_to_limit)).count();
        let counters = BTreeSet::from_iter(
            solved.iter().flat_map(|[_, new]| metrics_in(new.metrics()).map(|it| it.0)),
        );
        let costs = (Metric::ALL.iter().map(|&metric| Cost::of(metric, rules, &solved, in_turns)))
            .chain(counters.into_iter().map(|name| Cost::of_counter(name, &solved)))
            .collect();
        Self {
            old,
            new,
            min_time: rules.min_time,
            in_turns,
            cut_short,
            costs,
            pairs,
            classes,
            warnings,
        }
    }

    /// Whether no level got worse and no cost is shown to have grown beyond its limit.
    pub fn passed(&self) -> bool {
        self.regressions() == 0 && !self.costs.iter().any(Cost::is_over_limit)
    }

    /// How many levels are in this class. Each level is in one at most: the worst that fits.
    pub fn count(&self, class: Class) -> usize {
        self.classes[class as usize].len()
    }

    /// The geometric mean of new cost over old, on the levels that both runs solved.
    pub fn ratio(&self, metric: Metric) -> Option<f64> {
        self.costs[metric as usize].mean.map(|it| it.value)
    }

    /// Reasons to doubt that the runs are comparable, such as different objectives or limits.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn regressions(&self) -> usize {
        Class::ALL
            .iter()
            .filter(|class| class.is_regression())
            .map(|&class| self.count(class))
            .sum()
    }

    pub(crate) fn unchanged(&self) -> usize {
        self.pairs.len() - self.classes.iter().map(Vec::len).sum::<usize>()
    }

    /// The levels of one class.
    pub(crate) fn changes(&self, class: Class) -> impl Iterator<Item = Change<'a>> {
        self.classes[class as usize].iter().map(|pair| Change::new(pair, self.old, self.new))
    }

    /// Every level of either run, changed or not.
    pub(crate) fn levels(&self) -> impl Iterator<Item = Change<'a>> {
        self.pairs.iter().map(|pair| Change::new(pair, self.old, self.new))
    }
}
