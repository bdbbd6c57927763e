//! What `solve` says when it ends.

use std::{fmt::Write, path::Path, time::Duration};

use anstyle::Style;
use bytesize::ByteSize;
use sokobatch::{
    batch::{Skipped, Summary},
    internal::{
        for_terminal,
        units::{self, counted, duration, levels},
    },
    run::{REPORT_FILE, Record, Status, Totals},
};

use super::output::{BAD, BOLD, GOOD, WARN, say};

/// Names the first few levels that are invalid or that failed, and counts the rest.
pub fn print_problems(summary: &Summary) {
    for record in &summary.problems {
        let message = for_terminal(&record.message);
        say!("{BAD}{}:{BAD:#} {}: {message}", record.status, place(record));
    }
    let totals = &summary.manifest.totals;
    let more = totals.count(Status::Invalid) + totals.count(Status::Error);
    match more - summary.problems.len() as u64 {
        0 => {}
        more => say!("... and {} more; the report has them all", units::count(more)),
    }
}

/// The closing summary of a finished run.
pub fn print(summary: &Summary, out: &Path, html: Option<&Path>) {
    let (totals, machine) = (&summary.manifest.totals, &summary.manifest.machine);
    let mut text = format!(
        "{BOLD}Answered {} of {}{BOLD:#} in {} on {}",
        units::count(totals.answered()),
        levels(totals.levels),
        duration(summary.elapsed),
        counted(machine.threads, ("thread", "threads")),
    );
    let mut section = |label: &str, lines: &[String]| {
        for (index, line) in lines.iter().filter(|line| !line.is_empty()).enumerate() {
            let _ = write!(text, "\n  {:<10} {line}", if index == 0 { label } else { "" });
        }
    };
    section("Status", &[status_counts(totals, true)]);
    if totals.count(Status::Optimal) + totals.count(Status::Solved) > 0 {
        let moves = counted(totals.moves, units::MOVES);
        section("Solutions", &[format!("{moves}, {}", counted(totals.pushes, units::PUSHES))]);
    }
    if summary.resumed > 0 {
        section("Resumed", &[format!("{} kept from before", levels(summary.resumed))]);
    }
    section("Skipped", &[skipped(&summary.skipped)]);
    if totals.levels > 1 {
        section("Slowest", &summary.slowest.iter().take(3).map(slow_line).collect::<Vec<_>>());
    }
    let shown = |path: &Path| for_terminal(&path.to_string_lossy()).into_owned();
    section("Report", &[shown(&out.join(REPORT_FILE)), html.map(shown).unwrap_or_default()]);
    if !summary.manifest.settings.no_answers && totals.answered() > 0 {
        section("Answers", &[shown(&out.join("answers"))]);
    }
    for advice in advice(summary) {
        let _ = write!(text, "\n{advice}");
    }
    say!("{text}");
}

/// `3 optimal, 1 timeout`.
pub fn status_counts(totals: &Totals, styled: bool) -> String {
    let counts = Status::ALL.iter().filter(|&&status| totals.count(status) > 0).map(|&status| {
        let style = match status {
            _ if !styled => Style::new(),
            _ if status.is_answered() => GOOD,
            Status::Invalid | Status::Error => BAD,
            _ => WARN,
        };
        let note = if status == Status::Solved { " (not proven best)" } else { "" };
        format!("{style}{} {status}{style:#}{note}", units::count(totals.count(status)))
    });
    counts.collect::<Vec<_>>().join(", ")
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

/// What to try next about each limit that struck.
fn advice(summary: &Summary) -> Vec<String> {
    let (totals, settings) = (&summary.manifest.totals, &summary.manifest.settings);
    let machine = &summary.manifest.machine;
    let memory = ByteSize(machine.memory_limit_bytes);
    let mut lines = Vec::new();
    let mut about = |status, what: String| {
        if totals.count(status) > 0 {
            lines.push(format!("{} {what}.", levels(totals.count(status))));
        }
    };
    if let Some(limit) = settings.time_limit {
        let longer = Duration::from_secs(limit.as_secs_f64().ceil() as u64).saturating_mul(6);
        let longer = humantime::format_duration(longer).to_string().replace(' ', "");
        let what = format!(
            "ran out of time at {}: try -t {longer}, or -t 0 for no limit",
            duration(limit)
        );
        about(Status::Timeout, what);
    }
    if let Some(limit) = settings.node_limit {
        let more = limit.saturating_mul(10);
        about(Status::NodeLimit, format!("reached the node limit: try --node-limit {more}"));
    }
    about(Status::MemoryLimit, format!("needed more than {memory}: try a larger --memory-limit"));
    about(Status::Error, "met a fault in sokobatch itself: please report it with the level".into());
    if settings.memory_limit.is_some_and(|asked| asked > machine.memory_limit_bytes) {
        lines
            .push(format!("The memory limit was lowered to {memory}, the most that is safe here."));
    }
    if summary.workers < machine.threads && totals.levels > summary.workers as u64 {
        lines.push(format!(
            "{memory} has room for {} at a time: raise --memory-limit to use every thread.",
            levels(summary.workers)
        ));
    }
    lines
}
