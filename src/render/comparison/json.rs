//! A comparison as JSON, for scripts.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::{costs::movers, found, verdict};
use crate::compare::{Class, Comparison, Cost, Gate, Metric, Paid, Results, Side};

/// One object. Each change is on a line of its own, worst first.
pub fn write_json(comparison: &Comparison, rows: usize, out: &mut dyn Write) -> io::Result<()> {
    let run =
        |run: &Results| json!({"path": run.name, "levels": run.len(), "solved": run.solved()});
    let counts = Class::ALL.iter().map(|&class| (class.name(), comparison.count(class)));
    let counts = counts.chain([("unchanged", comparison.unchanged())]);
    let counts: Map<_, _> = counts.map(|(name, count)| (name.into(), count.into())).collect();
    let (costs, counters) = comparison.costs.split_at(Metric::ALL.len());
    let costs = costs.iter().map(|cost| (cost.metric.column().into(), cost_json(cost, rows)));
    let counters = counters.iter().map(|cost| (cost.name.into(), cost_json(cost, rows)));
    writeln!(out, "{{")?;
    for (name, value) in [
        ("format_version", json!(1)),
        ("passed", json!(comparison.passed())),
        ("verdict", json!(verdict(comparison))),
        ("old", run(comparison.old)),
        ("new", run(comparison.new)),
        ("warnings", json!(comparison.warnings())),
        ("counts", Value::Object(counts)),
        ("cost", Value::Object(costs.collect())),
        ("metrics", Value::Object(counters.collect())),
        ("in_turns", json!(comparison.in_turns)),
        ("ran_to_limit", json!(comparison.cut_short)),
    ] {
        writeln!(out, "  \"{name}\": {value},")?;
    }
    // There can be a million of these, so they are not gathered first.
    write!(out, "  \"changes\": [")?;
    let mut separator = "";
    for class in found(comparison) {
        for change in comparison.changes(class) {
            let change = json!({
                "class": class.name(),
                "regression": class.is_regression(),
                "moved": change.moved,
                "reason": change.reason(),
                "old": change.old.map(side_json),
                "new": change.new.map(side_json),
            });
            write!(out, "{separator}\n    {change}")?;
            separator = ",";
        }
    }
    writeln!(out, "\n  ]\n}}")
}

/// A value in the unit of its column.
fn amount(metric: Metric, value: f64) -> Value {
    match metric {
        _ if metric.is_time() => json!(value / 1e3),
        _ if value.fract() == 0.0 => json!(value as u64),
        _ => json!(value),
    }
}

fn side_json(side: Side) -> Value {
    let mut value = json!({
        "file": side.file(),
        "level": side.level(),
        "title": side.title(),
        "fingerprint": side.fingerprint.map(|fingerprint| fingerprint.to_string()),
        "status": side.status.name(),
        "moves": side.moves(),
        "pushes": side.pushes(),
        "lower_bound": side.lower_bound(),
        "message": side.message(),
    });
    for &metric in Metric::ALL {
        value[metric.column()] = json!(side.cost(metric).map(|cost| amount(metric, cost as f64)));
    }
    value
}

fn cost_json(cost: &Cost, rows: usize) -> Value {
    let [risers, fallers] = movers(cost, rows).map(|movers| -> Value {
        let mover = |mover: &Paid| {
            let (file, level) = mover.level.place();
            let [old, new] = mover.values.map(|value| amount(cost.metric, value));
            json!({"file": file, "level": level, "old": old, "new": new, "ratio": mover.ratio})
        };
        movers.iter().map(mover).collect()
    });
    let [old, new] = cost.totals.map(|total| (cost.levels > 0).then(|| amount(cost.metric, total)));
    json!({
        "levels": cost.levels,
        "too_quick": cost.too_quick,
        "old_total": old,
        "new_total": new,
        "total_ratio": cost.total.map(|it| it.value),
        "total_interval": cost.total.and_then(|it| it.interval),
        "geometric_mean_ratio": cost.mean.map(|it| it.value),
        "geometric_mean_interval": cost.mean.and_then(|it| it.interval),
        "limit": cost.limit,
        "gate": cost.gate().map(|gate| match gate {
            Gate::Met => "met",
            Gate::Exceeded => "exceeded",
            Gate::Inconclusive => "inconclusive",
        }),
        "over_limit": cost.is_over_limit(),
        "risers": risers,
        "fallers": fallers,
        "rose": cost.risers.len(),
        "fell": cost.fallers.len(),
    })
}
