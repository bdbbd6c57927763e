//! The costs in a comparison, in words and tables.

use super::{ALL, naming};
use crate::{
    compare::{Comparison, Cost, Gate, Metric, Paid, Ratio},
    render::document::{Block, Tone, and_more, level_columns, numbers, words},
    units::{self, or_empty},
};

/// So many levels are listed for a lesser cost, and in formats that have no cap of their own.
const FEW: usize = 5;

/// The levels to list of those whose cost rose, and of those whose cost fell.
pub(super) fn movers<'a, 'b>(cost: &'a Cost<'b>, rows: usize) -> [&'a [Paid<'b>]; 2] {
    let is_main = [Metric::Nodes.name(), Metric::Time.name()].contains(&cost.name);
    let most = if rows == ALL || is_main { rows.max(FEW) } else { FEW };
    [&cost.risers, &cost.fallers].map(|movers| &movers[..movers.len().min(most)])
}

fn amount(metric: Metric, value: f64) -> String {
    match metric {
        Metric::Nodes if value.fract() != 0.0 => format!("{value:.3}"),
        Metric::Nodes => units::count(value as u64),
        Metric::Time | Metric::Cpu => units::microseconds(value as u64),
        Metric::Memory => units::kibibytes(value as u64),
    }
}

/// The old and the new cost of a level.
pub(super) fn amounts(cost: &Cost, paid: &Paid) -> [String; 2] {
    paid.values.map(|value| {
        let under = if value < cost.floor { "under " } else { "" };
        format!("{under}{}", amount(cost.metric, value.max(cost.floor)))
    })
}

/// `+3% to +8%`, unless it is a mere point, or so wide that it says nothing.
pub(super) fn interval(ratio: Ratio) -> Option<String> {
    let ends = ratio.interval.filter(|[low, high]| high / low < 1000.0)?;
    let [low, high] =
        ends.map(|end| units::ratio(if end > 0.5 { (end * 1e3).round() / 1e3 } else { end }));
    (low != high).then(|| format!("{low} to {high}"))
}

/// `+5% (+3% to +8%)`.
pub(super) fn with_interval(ratio: Ratio) -> String {
    units::ratio(ratio.value) + &or_empty(interval(ratio), |it| format!(" ({it})"))
}

/// The limit on a cost and how it fared, if it has one.
pub(super) fn gate(cost: &Cost) -> Option<String> {
    let state = match cost.gate()? {
        _ if cost.levels == 0 => "nothing to measure",
        Gate::Exceeded => "EXCEEDED",
        Gate::Met => "met",
        Gate::Inconclusive => "inconclusive",
    };
    Some(format!("{}: {state}", units::ratio(cost.limit?)))
}

/// A row for each cost, and what a reader of those must know.
pub(super) fn summary(comparison: &Comparison) -> Vec<Block> {
    let costs = &comparison.costs;
    let measured =
        Vec::from_iter(costs.iter().filter(|cost| cost.levels > 0 || cost.limit.is_some()));
    if measured.is_empty() && comparison.cut_short == 0 {
        return Vec::new();
    }
    let tone = if costs.iter().any(Cost::is_over_limit) { Tone::Bad } else { Tone::Plain };
    let mut blocks = vec![Block::Heading(tone, "Cost of the levels that both runs solved".into())];
    let figures = ["Levels", "OLD", "NEW", "Total", "Geometric mean"].map(numbers);
    let columns = [&[words("Cost")][..], &figures, &[words("Limit")]].concat();
    let cells = |cost: &&Cost| {
        let [old, new] =
            cost.totals.map(|total| or_empty(cost.total, |_| amount(cost.metric, total)));
        let [sum, mean] = [cost.total, cost.mean].map(|ratio| or_empty(ratio, with_interval));
        [
            cost.name.into(),
            units::count(cost.levels),
            old,
            new,
            sum,
            mean,
            gate(cost).unwrap_or_default(),
        ]
    };
    blocks
        .extend((!measured.is_empty()).then(|| Block::table(&columns, measured.iter().map(cells))));

    let mut remark =
        |is_due: bool, text: &str| blocks.extend(is_due.then(|| Block::Text(text.into())));
    let has_intervals = measured
        .iter()
        .flat_map(|it| [it.total, it.mean])
        .flatten()
        .any(|it| interval(it).is_some());
    remark(has_intervals, "In brackets: the interval of 99% confidence.");
    let (too_quick, floor) =
        (costs[Metric::Time as usize].too_quick, units::duration(comparison.min_time));
    remark(
        too_quick > 0,
        &format!("Timing leaves out {} under {floor} in both runs.", units::levels(too_quick)),
    );
    let cut_short = units::levels(comparison.cut_short);
    remark(
        comparison.cut_short > 0,
        &format!(
            "On {cut_short}, a search ran to its limit: only the time of the first solution counts there."
        ),
    );
    let timed = |gate| costs.iter().any(|cost| cost.metric.is_time() && cost.gate() == Some(gate));
    remark(
        timed(Gate::Inconclusive),
        "To decide, measure more or harder levels, or give bench both commands and more --runs.",
    );
    remark(
        timed(Gate::Exceeded) && !comparison.in_turns,
        "The runs did not take turns, so a machine that was slower throughout would look the same.",
    );
    blocks
}

/// For each cost, the levels on which it rose and those on which it fell.
pub(super) fn lists(comparison: &Comparison, rows: usize) -> Vec<Block> {
    let columns = [level_columns(), ["OLD", "NEW", "Change"].map(numbers)].concat();
    let (mut costs, mut blocks) = (Vec::from_iter(&comparison.costs), Vec::new());
    costs.swap(Metric::Nodes as usize, Metric::Time as usize);
    // Processor time and memory nearly always differ a little, which is not worth a list.
    costs.retain(|it| {
        rows == ALL
            || it.limit.is_some()
            || it.has_clearly_risen()
            || matches!(it.metric, Metric::Nodes | Metric::Time)
    });
    for cost in costs {
        for (way, (all, listed)) in
            [&cost.risers, &cost.fallers].into_iter().zip(movers(cost, rows)).enumerate()
        {
            let heading = match cost.metric {
                Metric::Time => {
                    let word = ["slower", "faster"][way];
                    units::counted(all.len(), (&format!("{word} level"), &format!("{word} levels")))
                }
                Metric::Nodes => format!(
                    "{} with {} {}",
                    units::levels(all.len()),
                    ["more", "fewer"][way],
                    cost.name
                ),
                _ => format!(
                    "{} with {} {}",
                    units::levels(all.len()),
                    ["more", "less"][way],
                    cost.name
                ),
            };
            let cells = |paid: &Paid| {
                naming(paid.level)
                    .into_iter()
                    .chain(amounts(cost, paid))
                    .chain([units::ratio(paid.ratio)])
            };
            if !all.is_empty() {
                blocks.extend([
                    Block::Heading(Tone::Plain, heading),
                    Block::table(&columns, listed.iter().map(cells)),
                ]);
                blocks
                    .extend((all.len() > listed.len()).then(|| and_more(all.len() - listed.len())));
            }
        }
    }
    blocks
}
