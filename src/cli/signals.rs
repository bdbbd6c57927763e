//! Turns the signals that ask a process to end into an orderly stop.

use std::{
    io,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use signal_hook::{consts::signal::*, flag, low_level};

use crate::Cancel;

/// What the handlers read and set. They are installed once, and stay.
#[derive(Default)]
struct Flags {
    stop: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
    released: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Result<Flags, io::ErrorKind>> =
    LazyLock::new(|| install().map_err(|error| error.kind()));

fn install() -> io::Result<Flags> {
    let flags = Flags::default();
    for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up()) {
        flag::register_conditional_default(signal, flags.released.clone())?;
        flag::register_usize(signal, flags.received.clone(), signal as usize)?;
        flag::register(signal, flags.stop.clone())?;
    }
    // A file that outgrows `ulimit -f` then gives an error to report, not a core dump.
    #[cfg(unix)]
    flag::register(SIGXFSZ, Arc::default())?;
    // Where our parent has had this one ignored, the system would not tell how our children end.
    #[cfg(unix)]
    flag::register(SIGCHLD, Arc::default())?;
    Ok(flags)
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

/// Catches Ctrl-C, SIGTERM and SIGHUP for as long as it lives. Afterwards they end the process as usual.
pub struct Signals(&'static Flags);

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let flags = FLAGS.as_ref().map_err(|&kind| kind)?;
        flags.received.store(0, SeqCst);
        flags.stop.store(false, SeqCst);
        flags.released.store(false, SeqCst);
        Ok(Self(flags))
    }

    /// Given when a signal comes.
    pub fn cancel(&self) -> Cancel {
        self.0.stop.clone().into()
    }

    /// The number of the signal that came, or 0.
    pub fn received(&self) -> u8 {
        self.0.received.load(SeqCst) as u8
    }

    /// Stops catching, and lets a signal that has come end the process.
    pub fn release(self) -> io::Result<()> {
        self.0.released.store(true, SeqCst);
        match self.received() {
            0 => Ok(()),
            signal => low_level::emulate_default_handler(signal.into()),
        }
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.0.released.store(true, SeqCst);
    }
}
