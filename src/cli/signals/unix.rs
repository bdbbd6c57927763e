//! Ctrl-C, SIGTERM and SIGHUP.

use std::{io, sync::Arc};

use signal_hook::{consts::signal::*, flag, low_level};

use super::Flags;

pub fn install(flags: &Flags) -> io::Result<()> {
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        flag::register_conditional_default(signal, flags.released.clone())?;
        flag::register_usize(signal, flags.received.clone(), signal as usize)?;
        flag::register(signal, flags.stop.clone())?;
    }
    // A file that outgrows `ulimit -f` then gives an error to report, not a core dump.
    flag::register(SIGXFSZ, Arc::default())?;
    // Where our parent has had this one ignored, the system would not tell how our children end.
    flag::register(SIGCHLD, Arc::default())?;
    Ok(())
}

/// The signal of a terminal that closes, unless `nohup` has had it ignored.
#[cfg(target_os = "linux")]
fn hang_up() -> Option<i32> {
    let status = std::fs::read("/proc/self/status").ok()?;
    let status = String::from_utf8_lossy(&status);
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    let ignored = u128::from_str_radix(ignored.trim(), 16).ok()?;
    (ignored & 1 << (SIGHUP - 1) == 0).then_some(SIGHUP)
}

/// Other systems tell safe code nothing of `nohup`, which a handler would undo.
#[cfg(not(target_os = "linux"))]
fn hang_up() -> Option<i32> {
    None
}

/// Ends the process as the signal would have.
pub fn end_by(signal: u8) -> io::Result<()> {
    low_level::emulate_default_handler(signal.into())
}
