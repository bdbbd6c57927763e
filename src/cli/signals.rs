//! Turns the signals that ask a process to end into an orderly stop.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use signal_hook::{consts::signal::*, flag};
use sokobatch::Cancel;

/// Catches Ctrl-C and SIGTERM for as long as it lives. Afterwards they end the process as usual.
pub struct Signals {
    stop: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
    released: Arc<AtomicBool>,
}

impl Signals {
    pub fn catch() -> io::Result<Self> {
        let signals =
            Self { stop: Arc::default(), received: Arc::default(), released: Arc::default() };
        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_default(signal, signals.released.clone())?;
            flag::register_usize(signal, signals.received.clone(), signal as usize)?;
            flag::register(signal, signals.stop.clone())?;
        }
        // A file that outgrows `ulimit -f` then gives an error to report, not a core dump.
        #[cfg(unix)]
        flag::register(SIGXFSZ, Arc::default())?;
        Ok(signals)
    }

    /// Given when a signal comes.
    pub fn cancel(&self) -> Cancel {
        self.stop.clone().into()
    }

    /// The number of the signal that came, or 0.
    pub fn received(&self) -> u8 {
        self.received.load(SeqCst) as u8
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.released.store(true, SeqCst);
    }
}
