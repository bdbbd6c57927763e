//! A comparison as JUnit XML, which CI services show as test results.

use std::io::{self, Write};

use super::{gate, note, result};
use crate::{
    compare::{Change, Class, Comparison, Cost, Metric},
    render::escape::markup,
    units,
};

/// A test case for each level and for each limit on cost. A regression is a failure, and a
/// changed board is skipped.
pub fn write_junit(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let gates: Vec<_> = comparison.costs.iter().filter(|cost| cost.limit.is_some()).collect();
    let levels = [
        comparison.levels().count(),
        comparison.regressions(),
        comparison.count(Class::BoardChanged),
    ];
    let limits = [
        gates.len(),
        gates.iter().filter(|cost| cost.is_over_limit()).count(),
        gates.iter().filter(|cost| cost.levels == 0).count(),
    ];
    let counts = |[tests, failures, skipped]: [usize; 3]| {
        format!("tests=\"{tests}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\"")
    };
    writeln!(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>")?;
    let all = counts([0, 1, 2].map(|at| levels[at] + limits[at]));
    writeln!(out, "<testsuites name=\"sokobatch compare\" {all}>")?;

    writeln!(out, "  <testsuite name=\"levels\" {}>", counts(levels))?;
    comparison.levels().try_for_each(|change| write_level(&change, out))?;
    if !comparison.warnings().is_empty() {
        writeln!(out, "    <system-err>{}</system-err>", markup(&comparison.warnings().join(" ")))?;
    }
    writeln!(out, "  </testsuite>")?;
    if !gates.is_empty() {
        writeln!(out, "  <testsuite name=\"cost\" {}>", counts(limits))?;
        gates.into_iter().try_for_each(|cost| write_gate(cost, out))?;
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn write_level(change: &Change, out: &mut dyn Write) -> io::Result<()> {
    let side = change.latest();
    let mut name =
        side.level().map_or_else(|| "whole file".into(), |level| format!("level {level}"));
    if change.new.is_none() {
        // Another level may have its number now, and test names must differ.
        name.push_str(" of OLD");
    }
    write!(out, "    <testcase classname=\"{}\" name=\"{name}\"", markup(side.file()))?;
    if let Some(time) = change.new.and_then(|new| new.cost(Metric::Time)) {
        write!(out, " time=\"{:.6}\"", time as f64 / 1e6)?;
    }
    let Some(class) = change.class else { return writeln!(out, "/>") };
    let [old, new] = [change.old, change.new].map(|side| side.map_or("absent".into(), result));
    let mut message = format!("{}: {old} in OLD, {new} in NEW", class.nouns().0);
    let note = note(change);
    if !note.is_empty() {
        message = format!("{message}; {note}");
    }
    let failure = class.is_regression().then_some(class.name());
    write_outcome(failure, class == Class::BoardChanged, &message, out)
}

fn write_gate(cost: &Cost, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "    <testcase classname=\"cost\" name=\"{}\"", cost.metric.name())?;
    let mut message = format!("limit {}", gate(cost).unwrap_or_default());
    if let Some((total, mean)) = cost.total_ratio().zip(cost.mean_ratio()) {
        let [total, mean] = [total, mean].map(units::ratio);
        message = format!("total {total}, geometric mean {mean}; {message}");
    }
    write_outcome(cost.is_over_limit().then_some("over_limit"), cost.levels == 0, &message, out)
}

/// Ends a test case whose start tag is still open.
fn write_outcome(
    failure: Option<&str>,
    skipped: bool,
    message: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let message = markup(message);
    match failure {
        Some(kind) => {
            write!(out, "><failure type=\"{kind}\" message=\"{message}\">{message}</failure>")
        }
        None if skipped => write!(out, "><skipped message=\"{message}\"/>"),
        None => write!(out, "><system-out>{message}</system-out>"),
    }?;
    writeln!(out, "</testcase>")
}
