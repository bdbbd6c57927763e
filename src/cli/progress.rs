//! Signs of life from `solve`: a progress bar on a terminal, and a line now and then in a log.

use std::{
    cmp::Reverse,
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

use super::{output::say, summary::status_counts};
use crate::{
    batch::{Progress, Running},
    format::text::for_terminal,
    units::{self, count, duration},
};

/// A level is shown once it has run so long.
const LONG: Duration = Duration::from_secs(1);
/// The most levels shown at a time.
const MOST_SHOWN: usize = 16;
/// A log's first line comes after so long. The gaps then double, up to the second.
pub const LOG_GAPS: (Duration, Duration) = (Duration::from_secs(10), Duration::from_secs(300));

/// A few lines on standard error, which go when it is dropped.
pub struct Bar {
    bar: ProgressBar,
    total_time: Option<Duration>,
    /// Since when levels have been searched, and not just recalled from an earlier invocation or run.
    searching_since: Instant,
}

impl Bar {
    /// `None` unless standard error is a terminal that can redraw.
    pub fn new(total_time: Option<Duration>) -> Option<Self> {
        let bar = ProgressBar::no_length();
        (!bar.is_hidden()).then(|| {
            bar.set_style(style("{spinner} {prefix}"));
            Self { bar, total_time, searching_since: Instant::now() }
        })
    }

    pub fn show(&mut self, progress: &Progress) {
        let (text, position, length) = match self.total_time {
            Some(total) => {
                let (elapsed, millis) =
                    (self.bar.elapsed(), |time: Duration| time.as_millis() as u64);
                let left = whole_seconds(total.saturating_sub(elapsed));
                (
                    format!("{}  at most {left} left", done(progress)),
                    millis(elapsed),
                    Some(millis(total)),
                )
            }
            None => (self.estimate(progress), progress.totals.levels, progress.expected),
        };
        if let Some(length) = length.filter(|_| self.bar.length().is_none()) {
            self.bar.set_style(style("{wide_bar:.cyan} {prefix}"));
            self.bar.set_length(length);
        }
        self.bar.set_position(position);
        self.bar.set_prefix(text);

        // Lines that wrap or scroll could not be drawn over.
        let (rows, columns) = console::Term::stderr().size();
        let first =
            format!("{}  {}", indicatif::FormattedDuration(self.bar.elapsed()), standing(progress));
        let levels = long_levels(progress, MOST_SHOWN.min(usize::from(rows).saturating_sub(4)));
        let fit = |line: String| console::truncate_str(&line, columns.into(), "").into_owned();
        let lines: Vec<_> = [first].into_iter().chain(levels).map(fit).collect();
        self.bar.set_message(lines.join("\n"));
        // The cursor rests at the right edge, where an echoed `^C` would wrap and strand a line.
        let _ = io::stderr().write_all(b"\r");
    }

    /// The levels done, the rate and the time left.
    fn estimate(&mut self, progress: &Progress) -> String {
        let rows = progress.totals.levels;
        let searched = rows - progress.resumed - progress.carried;
        if searched == 0 && rows > self.bar.position() {
            self.searching_since = Instant::now();
        }
        let (rate, mut text) =
            (searched as f64 / self.searching_since.elapsed().as_secs_f64(), done(progress));
        if searched > 0 {
            text += &format!("  {}", per_second(rate));
            let left =
                progress.expected.map(|expected| expected.saturating_sub(rows) as f64 / rate);
            if let Some(left) = left.and_then(|left| Duration::try_from_secs_f64(left).ok()) {
                text += &format!("  {} left", whole_seconds(left));
            }
        }
        text
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Lines for a standard error that is no terminal.
pub struct Log {
    start: Instant,
    due: Duration,
}

impl Log {
    pub fn new() -> Self {
        Self { start: Instant::now(), due: LOG_GAPS.0 }
    }

    pub fn show(&mut self, progress: &Progress) {
        let elapsed = Duration::from_secs(self.start.elapsed().as_secs());
        if self.is_due(elapsed) {
            let first =
                format!("After {}: {}  {}", duration(elapsed), done(progress), standing(progress));
            let lines =
                [first.trim_end().to_owned()].into_iter().chain(long_levels(progress, MOST_SHOWN));
            say!("{}", lines.collect::<Vec<_>>().join("\n"));
        }
    }

    fn is_due(&mut self, elapsed: Duration) -> bool {
        let is_due = elapsed >= self.due;
        if is_due {
            self.due = elapsed + elapsed.min(LOG_GAPS.1);
        }
        is_due
    }
}

fn done(progress: &Progress) -> String {
    match progress.expected {
        Some(expected) => format!("{}/{}", count(progress.totals.levels), count(expected)),
        None => format!("{} done", count(progress.totals.levels)),
    }
}

/// The rows by status, and the levels that wait for another pass.
fn standing(progress: &Progress) -> String {
    let open = [(progress.unanswered, "to answer"), (progress.unproven, "to shorten or prove")];
    let open =
        open.into_iter().filter(|it| it.0 > 0).map(|(n, what)| format!("{} {what}", count(n)));
    let closed = Some(status_counts(&progress.totals, false)).filter(|text| !text.is_empty());
    closed.into_iter().chain(open).collect::<Vec<_>>().join(", ")
}

/// A line for each of the levels that have run longest.
fn long_levels(progress: &Progress, most: usize) -> Vec<String> {
    let mut levels: Vec<_> = progress.running.iter().filter(|it| it.elapsed >= LONG).collect();
    levels.sort_by_key(|level| Reverse(level.elapsed));
    let line = |level: &&Running| {
        let time = duration(Duration::from_secs(level.elapsed.as_secs()));
        let best = level.moves.zip(level.pushes).map(|it| format!("best {}", units::length(it)));
        let best = best.unwrap_or_else(|| "no solution yet".into());
        let bound = level.lower_bound.map(|bound| format!(", lower bound {}", count(bound)));
        let place = format!("{}, level {}", for_terminal(&level.file), level.level);
        format!("  {time:<8} {place}: {best}{}", bound.unwrap_or_default())
    };
    let mut lines: Vec<_> = levels.iter().take(most).map(line).collect();
    lines.extend((levels.len() > most).then(|| format!("  and {} more", levels.len() - most)));
    lines
}

fn style(first_line: &str) -> ProgressStyle {
    ProgressStyle::with_template(&format!("{first_line}\n{{msg}}")).expect("the template is sound")
}

fn per_second(rate: f64) -> String {
    match rate {
        100.0.. => format!("{} levels/s", count(rate as u64)),
        1.0.. => format!("{rate:.1} levels/s"),
        _ => format!("{:.1} s/level", 1.0 / rate),
    }
}

/// An estimate deserves no decimals.
fn whole_seconds(time: Duration) -> String {
    if time.as_secs() < 59 { format!("{} s", time.as_secs() + 1) } else { duration(time) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gets_lines_ever_more_seldom() {
        let mut log = Log::new();
        let due: Vec<_> =
            (0..1000).filter(|&second| log.is_due(Duration::from_secs(second))).collect();
        assert_eq!(due, [10, 20, 40, 80, 160, 320, 620, 920]);
    }
}
