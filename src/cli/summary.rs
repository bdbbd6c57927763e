//! What a command that makes a run says when it ends.

use std::{fmt::Write, path::Path};

use anstyle::Style;

use super::{
    advice,
    output::{BAD, BOLD, GOOD, WARN, say},
};
use crate::{
    batch::{Optimized, Skipped, Summary},
    format::text::for_terminal,
    run::{Loss, Manifest, REPORT_FILE, Record, Status, Totals},
    units::{self, counted, duration, levels},
};

/// Names the first few levels that are invalid or that failed, and counts the rest.
pub fn print_problems(summary: &Summary) {
    if let Some(why) = &summary.lock_failure {
        say!(
            "{WARN}warning:{WARN:#} the run folder could not be locked against a second run: {why}"
        );
    }
    for record in &summary.problems {
        let (kind, message) = match record.message.split_once(": ") {
            Some((_, message)) if record.is_too_long() => ("too long", message),
            _ => (record.status.name(), &*record.message),
        };
        let message = for_terminal(message);
        say!("{BAD}{kind}:{BAD:#} {}: {message}", place(record));
    }
    let totals = &summary.manifest.totals;
    let more = totals.count(Status::Invalid) + totals.count(Status::Error) + totals.too_long;
    match more - summary.problems.len() as u64 {
        0 => {}
        more => say!("... and {} more; the report has them all", units::count(more)),
    }
}

/// The closing summary of a finished run. `out` is its folder, unless only the report was printed.
pub fn print(summary: &Summary, out: Option<&Path>, html: Option<&Path>) {
    let manifest = &summary.manifest;
    let (totals, shard) = (&manifest.totals, manifest.settings.shard);
    let mut text = Text::about(
        totals,
        &format!(
            "{}in {} on {}",
            if shard.is_whole() { String::new() } else { format!("of shard {shard} ") },
            duration(summary.elapsed),
            counted(manifest.machine.threads, ("thread", "threads")),
        ),
    );
    text.section("Program", manifest.settings.command().map(|it| for_terminal(it).into_owned()));
    if manifest.settings.optimize {
        text.section("Optimised", [optimized(&summary.optimized)]);
    }
    if summary.resumed > 0 {
        text.section("Resumed", [format!("{} kept from before", levels(summary.resumed))]);
    }
    if summary.carried > 0 {
        let carried = counted(summary.carried, ("answer", "answers"));
        text.section("Retry", [format!("{carried} carried over")]);
    }
    text.section(
        "Limits",
        manifest.mixed_limits().map(|limits| format!("rows differ in {limits}")),
    );
    text.section("Lost", summary.losses.iter().map(lost));
    text.section("Skipped", [skipped(&summary.skipped)]);
    if totals.levels > 1 {
        text.section("Slowest", summary.slowest.iter().take(3).map(slow_line));
    }
    let mut advice = Vec::from_iter(out.and_then(|out| advice::about_losses(&summary.losses, out)));
    advice.extend(advice::about_results(manifest, out));
    advice.extend(advice::about_memory(summary));
    text.finish(manifest, out, html, &advice);
}

/// The closing summary of a merge.
pub fn print_merge(
    manifest: &Manifest,
    shards: usize,
    losses: &[Loss],
    out: Option<&Path>,
    html: Option<&Path>,
) {
    let how = format!("in {}", counted(shards, ("shard", "shards")));
    let mut advice = Vec::from_iter(out.and_then(|out| advice::about_losses(losses, out)));
    if manifest.finished {
        advice.extend(advice::about_results(manifest, out));
    }
    let mut text = Text::about(&manifest.totals, &how);
    text.section("Lost", losses.iter().map(lost));
    text.finish(manifest, out, html, &advice);
}

/// What a command that gives no summary must say all the same.
pub fn print_losses(losses: &[Loss], out: &Path) {
    losses.iter().for_each(|loss| say!("{WARN}warning:{WARN:#} lost {}", lost(loss)));
    advice::about_losses(losses, out).into_iter().for_each(|line| say!("{line}"));
}

/// How many results have left the report, and why.
fn lost(loss: &Loss) -> String {
    let kinds = [
        (loss.gone, "no longer among the levels"),
        (loss.changed, "with a changed board"),
        (loss.solutions, "with a longer solution or none"),
        (loss.proofs, "without the proof"),
        (loss.bounds, "with a lower bound that fell"),
    ];
    let why = kinds
        .iter()
        .filter(|kind| kind.0 > 0)
        .map(|(n, why)| format!("{} {why}", units::count(*n)));
    let results = counted(loss.levels(), ("earlier result", "earlier results"));
    format!("{results}: {}", why.collect::<Vec<_>>().join(", "))
}

/// A summary in the making.
struct Text(String);

impl Text {
    fn about(totals: &Totals, how: &str) -> Self {
        let (answered, all) = (units::count(totals.answered()), levels(totals.levels));
        let mut text = Self(format!("{BOLD}Answered {answered} of {all}{BOLD:#} {how}"));
        text.section("Status", [status_counts(totals, true)]);
        if totals.count(Status::Optimal) + totals.count(Status::Solved) > 0 {
            let moves = counted(totals.moves, units::MOVES);
            let pushes = counted(totals.pushes, units::PUSHES);
            text.section("Solutions", [format!("{moves}, {pushes}")]);
        }
        text
    }

    fn section(&mut self, label: &str, lines: impl IntoIterator<Item = String>) {
        for (index, line) in lines.into_iter().filter(|line| !line.is_empty()).enumerate() {
            let _ = write!(self.0, "\n  {:<10} {line}", if index == 0 { label } else { "" });
        }
    }

    /// Adds where the results are and what to try next, and prints it all.
    fn finish(
        mut self,
        manifest: &Manifest,
        out: Option<&Path>,
        html: Option<&Path>,
        advice: &[String],
    ) {
        let shown = |path: &Path| for_terminal(&path.to_string_lossy()).into_owned();
        self.section(
            "Report",
            out.map(|out| shown(&out.join(REPORT_FILE))).into_iter().chain(html.map(shown)),
        );
        if !manifest.settings.no_answers && manifest.totals.answered() > 0 {
            self.section("Answers", out.map(|out| shown(&out.join("answers"))));
        }
        say!("{}", [&[self.0], advice].concat().join("\n"));
    }
}

fn optimized(&Optimized { shortened, kept, from_scratch, .. }: &Optimized) -> String {
    let text = format!("{} shortened, {} unchanged", units::count(shortened), units::count(kept));
    match from_scratch {
        0 => text,
        _ => format!("{text}; {} had no solution to start from", levels(from_scratch)),
    }
}

/// `3 optimal, 1 timeout`.
pub fn status_counts(totals: &Totals, styled: bool) -> String {
    let count = |&status: &Status| match status {
        Status::Solved => {
            (totals.count(status) - totals.too_long, "solved", " (not proven best)", GOOD)
        }
        Status::Invalid | Status::Error => (totals.count(status), status.name(), "", BAD),
        _ => (
            totals.count(status),
            status.name(),
            "",
            if status.is_answered() { GOOD } else { WARN },
        ),
    };
    let mut counts = Vec::from_iter(Status::ALL.iter().map(count));
    counts.insert(Status::Unsolvable as usize + 1, (totals.too_long, "too long", "", BAD));
    let spelt = counts.into_iter().filter(|it| it.0 > 0).map(|(count, name, note, style)| {
        let style = if styled { style } else { Style::new() };
        format!("{style}{} {name}{style:#}{note}", units::count(count))
    });
    spelt.collect::<Vec<_>>().join(", ")
}

/// What a walk left out; empty if nothing.
pub fn skipped(skipped: &Skipped) -> String {
    let kinds = [
        (skipped.without_levels, "file without levels", "files without levels"),
        (skipped.hidden, "hidden entry", "hidden entries"),
        (skipped.run_folders, "run folder", "run folders"),
        (skipped.special, "broken link or special file", "broken links or special files"),
    ];
    let parts = kinds
        .into_iter()
        .filter(|kind| kind.0 > 0)
        .map(|(count, one, many)| counted(count, (one, many)));
    parts.collect::<Vec<_>>().join(", ")
}

fn place(record: &Record) -> String {
    let level = record.level.map(|level| format!(", level {level}")).unwrap_or_default();
    format!("{}{level}", for_terminal(&record.file))
}

fn slow_line(record: &Record) -> String {
    let time = duration(record.time.unwrap_or_default());
    format!("{time:<8} {} ({})", place(record), record.status)
}
