//! The progress bar of `solve`.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};
use sokobatch::{
    batch::Progress,
    internal::units::{count, duration},
};

use super::summary::status_counts;

/// Two lines on standard error, which go when it is dropped.
pub struct Bar {
    bar: ProgressBar,
    /// Since when levels have been searched, and not just recalled from an earlier sitting or run.
    searching_since: Instant,
}

impl Bar {
    /// `None` unless standard error is a terminal that can redraw.
    pub fn new() -> Option<Self> {
        let bar = ProgressBar::no_length();
        (!bar.is_hidden()).then(|| {
            bar.set_style(style("{spinner} {prefix}"));
            Self { bar, searching_since: Instant::now() }
        })
    }

    pub fn show(&mut self, progress: &Progress) {
        let done = progress.totals.levels;
        let searched = done - progress.resumed - progress.carried;
        if searched == 0 && done > self.bar.position() {
            self.searching_since = Instant::now();
        }
        let rate = searched as f64 / self.searching_since.elapsed().as_secs_f64();
        let mut text = match progress.expected {
            Some(expected) => format!("{}/{}", count(done), count(expected)),
            None => format!("{} done", count(done)),
        };
        if searched > 0 {
            text += &format!("  {}", per_second(rate));
            let left =
                progress.expected.map(|expected| expected.saturating_sub(done) as f64 / rate);
            if let Some(left) = left.and_then(|left| Duration::try_from_secs_f64(left).ok()) {
                text += &format!("  {} left", whole_seconds(left));
            }
        }
        if let Some(expected) = progress.expected.filter(|_| self.bar.length().is_none()) {
            self.bar.set_style(style("{wide_bar:.cyan} {prefix}"));
            self.bar.set_length(expected);
        }
        self.bar.set_position(done);
        self.bar.set_prefix(text);
        self.bar.set_message(status_counts(&progress.totals, false));
        // The cursor rests at the right edge, where an echoed `^C` would wrap and strand a line.
        let _ = io::stderr().write_all(b"\r");
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

fn style(first_line: &str) -> ProgressStyle {
    let style =
        ProgressStyle::with_template(&format!("{first_line}\n{{elapsed_precise}}  {{wide_msg}}"));
    style.expect("the template is sound")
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
