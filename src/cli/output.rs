//! Writing to the terminal. `println!` panics on a closed pipe, so commands use these instead.

use std::{
    fmt,
    io::{self, BufWriter, Write},
    time::Duration,
};

use anstyle::{AnsiColor, Style};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BOLD: Style = Style::new().bold();

/// Writes a line to standard error. Styles are dropped unless it is a terminal that wants colour.
macro_rules! say {
    ($($arguments:tt)*) => { $crate::cli::output::write_line(format_args!($($arguments)*)) };
}
pub(super) use say;

pub fn write_line(line: fmt::Arguments<'_>) {
    // A message that cannot be shown must not stop the work, and has nowhere else to go.
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Buffered standard output that drops styles as [`say`] does. Flush it to learn of errors.
pub fn stdout() -> BufWriter<anstream::AutoStream<io::StdoutLock<'static>>> {
    BufWriter::new(anstream::stdout().lock())
}

/// `1,234,567`.
pub fn thousands(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 level`, `2,000 levels`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// A duration in the unit that suits it.
pub fn duration(time: Duration) -> String {
    match time.as_secs() {
        0 if time.as_millis() < 10 => format!("{:.2} ms", time.as_secs_f64() * 1e3),
        0 => format!("{} ms", time.as_millis()),
        1..60 => format!("{:.1} s", time.as_secs_f64()),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_duration_gets_its_unit() {
        let shown = [0.000_25, 0.25, 2.5, 125.0, 7_300.0].map(Duration::from_secs_f64);
        assert_eq!(shown.map(duration), ["0.25 ms", "250 ms", "2.5 s", "2 min 5 s", "2 h 1 min"]);
    }
}
