//! How much more or less the new run paid for the levels that both runs solved.

use super::{
    Rules, Side,
    interval::{self, Pairs},
};
use crate::run::metrics_in;

/// A ratio that is within this of a limit meets it.
const ROUNDING: f64 = 1e-12;
/// A rise is clear if the data show that it is above this.
const CLEAR_RISE: f64 = 1.05;

/// A measure of cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Metric {
    /// Work, which is the same on every machine.
    Nodes,
    /// Wall-clock time.
    Time,
    /// The most memory that a level's search held.
    Memory,
    /// The processor time of a program that `bench` ran.
    Cpu,
}

impl Metric {
    /// Every metric.
    pub const ALL: &[Self] = &[Self::Nodes, Self::Time, Self::Memory, Self::Cpu];

    /// The name in output.
    pub const fn name(self) -> &'static str {
        ["nodes", "time", "memory", "CPU time"][self as usize]
    }

    /// Its column in a report.
    pub(crate) const fn column(self) -> &'static str {
        ["nodes", "time_ms", "memory_kib", "cpu_ms"][self as usize]
    }

    pub(crate) const fn is_time(self) -> bool {
        matches!(self, Self::Time | Self::Cpu)
    }

    /// What a level has cost in both runs. Where a search ran to its limit, the costs are those of the
    /// limit, and only the times of the first solutions can be compared.
    pub(crate) fn of(self, sides: [Side; 2]) -> Option<[u64; 2]> {
        let [old, new] = match sides.iter().any(|side| side.ran_to_limit) {
            true => sides.map(|side| side.first_solution().filter(|_| self == Self::Time)),
            false => sides.map(|side| side.cost(self)),
        };
        Some([old?, new?])
    }
}

/// What the data say of a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gate {
    Met,
    Exceeded,
    Inconclusive,
}

/// New over old.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ratio {
    pub value: f64,
    /// Its ends.
    pub interval: Option<[f64; 2]>,
}

/// What one level has cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paid<'a> {
    /// Its row in the new run.
    pub level: Side<'a>,
    /// Old and new, as reported.
    pub values: [f64; 2],
    pub ratio: f64,
}

/// A level as it counts: its old and new cost, and the logarithm of their ratio.
type Counted = ([f64; 2], f64);

/// One metric, or one of a program's own counters, over all levels.
#[derive(Debug)]
pub(crate) struct Cost<'a> {
    pub name: &'a str,
    /// A counter is like the nodes.
    pub metric: Metric,
    /// The highest ratio that passes.
    pub limit: Option<f64>,
    pub levels: usize,
    /// How many levels were left out for being too quick in both runs.
    pub too_quick: usize,
    /// Old and new.
    pub totals: [f64; 2],
    /// The total sees one hard level blow up.
    pub total: Option<Ratio>,
    /// The geometric mean sees many easy ones creep.
    pub mean: Option<Ratio>,
    /// The ratios above 1, biggest first.
    pub risers: Vec<Paid<'a>>,
    /// The ratios below 1, smallest first.
    pub fallers: Vec<Paid<'a>>,
    /// Smaller values count as this one.
    pub floor: f64,
}

impl<'a> Cost<'a> {
    /// `levels` are the old and new rows. If they were made `in_turns`, their repeats tell all the noise.
    pub(super) fn of(
        metric: Metric,
        rules: &Rules,
        levels: &[[Side<'a>; 2]],
        in_turns: bool,
    ) -> Self {
        let limit = [rules.max_node_ratio, rules.max_time_ratio, None, rules.max_cpu_ratio]
            [metric as usize];
        // Without the floor, one hiccup of the machine on a 50 µs level is a slowdown of 200.
        let floor = if metric.is_time() { rules.min_time.as_micros() as f64 } else { 0.0 };
        let paid =
            levels.iter().filter_map(|&sides| Some((sides, metric.of(sides)?.map(|it| it as f64))));
        Self {
            limit,
            ..Self::new((metric.name(), metric), floor, paid, in_turns && metric.is_time())
        }
    }

    pub(super) fn of_counter(name: &'a str, levels: &[[Side<'a>; 2]]) -> Self {
        let value = |side: &Side| {
            Some(metrics_in(side.metrics()).find(|it| it.0 == name && !side.ran_to_limit)?.1)
        };
        let paid = levels
            .iter()
            .filter_map(|&[old, new]| Some(([old, new], [value(&old)?, value(&new)?])));
        Self::new((name, Metric::Nodes), 0.0, paid, false)
    }

    fn new(
        (name, metric): (&'a str, Metric),
        floor: f64,
        paid: impl Iterator<Item = ([Side<'a>; 2], [f64; 2])>,
        in_turns: bool,
    ) -> Self {
        let (mut counted, mut too_quick) = (Vec::<Counted>::new(), 0);
        let (mut risers, mut fallers) = (Vec::new(), Vec::new());
        let mut all_pairs = in_turns.then(Vec::new);
        for ([old, new], values) in paid {
            let pairs =
                in_turns.then(|| Pairs::of(old.repeats(metric), new.repeats(metric))).flatten();
            let values = pairs.map_or(values, |it| it.means.map(f64::round));
            if values[0].max(values[1]) < floor {
                too_quick += 1;
                continue;
            }
            let floored = values.map(|value| value.max(floor));
            let paid = Paid { level: new, values, ratio: ratio(floored) };
            counted.push((floored, paid.ratio.ln()));
            risers.extend((paid.ratio > 1.0).then_some(paid));
            fallers.extend((paid.ratio < 1.0).then_some(paid));
            match (&mut all_pairs, pairs) {
                (Some(all), Some(pairs)) => all.push(pairs),
                _ => all_pairs = None,
            }
        }
        risers.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
        fallers.sort_by(|a, b| a.ratio.total_cmp(&b.ratio));

        let (levels, totals) = (counted.len(), sums([&counted, &[]]));
        // A statistic is the logarithm of a ratio. `weight` is that of a level with these costs in it.
        let estimate = |statistic: fn([&[Counted]; 2]) -> f64, weight: &dyn Fn([f64; 2]) -> f64| {
            let radius = match &all_pairs {
                Some(pairs) => interval::across_pairs(
                    counted.iter().map(|it| weight(it.0)).zip(pairs.iter().copied()),
                ),
                None => interval::across_levels(&counted, statistic),
            };
            let middle = statistic([&counted, &[]]);
            let interval = radius.map(|radius| [middle - radius, middle + radius].map(f64::exp));
            (levels > 0).then_some(Ratio { value: middle.exp(), interval })
        };
        let total = estimate(|parts| ratio(sums(parts)).ln(), &|[old, new]| {
            f64::midpoint(old / totals[0], new / totals[1])
        });
        let total = total.map(|it| Ratio { value: ratio(totals), ..it });
        let mean = estimate(mean_log, &|_| 1.0 / levels as f64);
        Self {
            name,
            metric,
            limit: None,
            levels,
            too_quick,
            totals,
            total,
            mean,
            risers,
            fallers,
            floor,
        }
    }

    /// What the data say of the ratios against `limit`. Counts are exact, and times are not.
    fn against(&self, limit: f64) -> Gate {
        let ends = [self.total, self.mean].map(|ratio| match self.metric.is_time() {
            true => ratio?.interval,
            false => Some([ratio?.value; 2]),
        });
        match () {
            () if ends.iter().flatten().any(|[low, _]| *low > limit + ROUNDING) => Gate::Exceeded,
            () if ends.iter().all(|it| it.is_some_and(|[_, high]| high <= limit + ROUNDING)) => {
                Gate::Met
            }
            () => Gate::Inconclusive,
        }
    }

    /// `None` without a limit.
    pub fn gate(&self) -> Option<Gate> {
        self.limit.map(|limit| self.against(limit))
    }

    pub fn is_over_limit(&self) -> bool {
        self.gate() == Some(Gate::Exceeded)
    }

    pub fn has_clearly_risen(&self) -> bool {
        self.against(CLEAR_RISE) == Gate::Exceeded
    }
}

fn sums(parts: [&[Counted]; 2]) -> [f64; 2] {
    parts.iter().copied().flatten().fold([0.0; 2], |[old, new], (it, _)| [old + it[0], new + it[1]])
}

fn mean_log(parts: [&[Counted]; 2]) -> f64 {
    parts.iter().copied().flatten().map(|it| it.1).sum::<f64>()
        / (parts[0].len() + parts[1].len()) as f64
}

/// New over old, with 0 taken as 1.
fn ratio(values: [f64; 2]) -> f64 {
    let [old, new] = values.map(|value| if value > 0.0 { value } else { 1.0 });
    new / old
}
