//! Reasons to doubt that two runs are comparable.

use super::{Metric, Results, Rules, pairing::Pairing};
use crate::{
    Objective,
    run::{Manifest, settings::differences},
    units,
};

pub(super) fn find(old: &Results, new: &Results, pairing: &Pairing, rules: &Rules) -> Vec<String> {
    let in_turns = super::took_turns([old, new]) == Some(true);
    let mut warnings = Vec::from_iter(about_objectives(old, new));
    warnings.extend(about_shards(old, new));
    if let (Some(old), Some(new)) = (&old.manifest, &new.manifest) {
        warnings.extend(about_settings(old, new, in_turns));
    }
    for ((name, run), repeated) in [("OLD", old), ("NEW", new)].into_iter().zip(pairing.repeated) {
        warnings.extend(about_one_run(name, run));
        if let Some(list) = run.chosen().filter(|_| old.chosen() != new.chosen()) {
            warnings.push(format!("{name} had --levels {list}, so only those are compared."));
        }
        if let Some(side) = repeated {
            warnings.push(format!(
                "{name} lists {} more than once. Repeated rows are paired in order.",
                units::place(side.place())
            ));
        }
        for (limit, metric) in [
            (rules.max_node_ratio, Metric::Nodes),
            (rules.max_time_ratio, Metric::Time),
            (rules.max_cpu_ratio, Metric::Cpu),
        ] {
            if limit.is_some() && !run.measures(metric) {
                let metric = metric.name();
                warnings.push(format!("{name} reports no {metric}, so that limit checks nothing."));
            }
        }
    }
    if let (0, Some(before), Some(after)) = (pairing.shared, old.sides().next(), new.sides().next())
    {
        warnings.push(format!(
            "The runs share no level. OLD names files like {}, and NEW like {}.",
            before.file(),
            after.file()
        ));
    }
    warnings
}

/// What a reader of its rows should know.
pub(crate) fn about_one_run(name: &str, run: &Results) -> Vec<String> {
    let mut warnings = Vec::new();
    if run.manifest.as_ref().is_some_and(|manifest| !manifest.finished) {
        warnings.push(format!("{name} is an unfinished run."));
    }
    if let Some(limits) = run.manifest.as_ref().and_then(Manifest::mixed_limits) {
        warnings.push(format!("The rows of {name} had different limits: {limits}."));
    }
    if run.is_empty() {
        warnings.push(format!("{name} lists no levels."));
    }
    let skipped = |line| format!("Line {line} of {name} is a row of totals, and is skipped.");
    warnings.extend(run.totals_at.iter().map(skipped));
    warnings
}

fn about_settings(old: &Manifest, new: &Manifest, in_turns: bool) -> Vec<String> {
    let spelt = |run: &Manifest| [run.settings.question(), run.settings.limits().spelt()].concat();
    let settings = differences(spelt(old), spelt(new)).into_iter();
    let mut warnings: Vec<_> = settings
        // The rows name the objective, also where there is no manifest.
        .filter(|(option, ..)| !["--objective", "--levels", "--shard"].contains(option))
        .filter(|(option, ..)| !(in_turns && *option == "the command"))
        .map(|(option, before, after)| {
            format!("The runs differ in {option}: {before} in OLD, {after} in NEW.")
        })
        .collect();
    let [before, after] = [old, new].map(|manifest| &manifest.machine.cpu);
    if before != after && !before.is_empty() && !after.is_empty() {
        warnings.push(format!("Times may not compare: OLD ran on {before}, NEW on {after}."));
    }
    warnings
}

fn about_shards(old: &Results, new: &Results) -> Option<String> {
    let (before, after) = (old.shard(), new.shard());
    match super::shard_of_other([old, new]) {
        Some(0) => Some(format!("OLD is shard {before}, so only its levels are compared.")),
        Some(_) => Some(format!("NEW is shard {after}, so only its levels are compared.")),
        None => (before != after)
            .then(|| format!("The runs are different shards: {before} in OLD, {after} in NEW.")),
    }
}

fn about_objectives(old: &Results, new: &Results) -> Option<String> {
    let names = |run: &Results| {
        let used = |&&objective: &&Objective| run.sides().any(|s| s.objective == Some(objective));
        let names = Objective::ALL.iter().filter(used).map(|objective| objective.name());
        names.collect::<Vec<_>>().join(" and ")
    };
    let assumed = |name: &str, run: &Results, objective: &str| {
        let lacks_pushes = !run.sides().any(|side| side.pushes().is_some());
        let consequence = if objective.starts_with("pushes") && lacks_pushes {
            " It gives no pushes, so lengths are not compared."
        } else {
            ""
        };
        (objective != Objective::Moves.name() && !run.is_empty() && !run.is_pack)
            .then(|| format!("{name} names no objective, and is read as {objective}.{consequence}"))
    };
    match (names(old).as_str(), names(new).as_str()) {
        (before, after) if before == after => None,
        ("", after) => assumed("OLD", old, after),
        (before, "") => assumed("NEW", new, before),
        (before, after) => Some(format!(
            "The runs differ in objective: {before} in OLD, {after} in NEW. \
             Lengths and proofs are compared only in what both minimise."
        )),
    }
}
