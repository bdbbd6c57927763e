//! Turns the signals that ask a process to end into an orderly stop.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::{
    io,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use crate::Cancel;

/// What the handlers read and set. They are installed once, and stay.
#[derive(Clone, Default)]
struct Flags {
    stop: Arc<AtomicBool>,
    received: Arc<AtomicUsize>,
    released: Arc<AtomicBool>,
}

static FLAGS: LazyLock<Result<Flags, io::ErrorKind>> = LazyLock::new(|| {
    let flags = Flags::default();
    system::install(&flags).map(|()| flags).map_err(|error| error.kind())
});

/// Catches those signals for as long as it lives. Afterwards they end the process as usual.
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
            signal => system::end_by(signal),
        }
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        self.0.released.store(true, SeqCst);
    }
}
