//! Writing to the terminal. `println!` panics on a closed pipe, so commands use these instead.

use std::{
    fmt,
    io::{self, BufWriter, Write},
};

use anstyle::{AnsiColor, Style};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BOLD: Style = Style::new().bold();

/// Makes the progress bars follow the same rules for colour as every other message.
pub fn settle_colours() {
    let wanted = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
    console::set_colors_enabled(wanted);
    console::set_colors_enabled_stderr(wanted);
}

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
