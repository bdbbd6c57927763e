//! Ctrl-C, Ctrl-Break, and a console that closes.
//!
//! Windows ends a process as soon as its handler for the last returns. That of `tokio` never does,
//! which leaves the five seconds that Windows allows for saving the run.

use std::{future::poll_fn, io, process, sync::atomic::Ordering::SeqCst, task::Poll, thread};

use tokio::{runtime, signal::windows};

use super::Flags;

/// The numbers of SIGINT, SIGBREAK and SIGHUP, which go into the exit status.
const NUMBERS: [u8; 3] = [2, 21, 1];

pub fn install(flags: &Flags) -> io::Result<()> {
    let (flags, runtime) = (flags.clone(), runtime::Builder::new_current_thread().build()?);
    let mut events = (windows::ctrl_c()?, windows::ctrl_break()?, windows::ctrl_close()?);
    let mut next = move || {
        runtime.block_on(poll_fn(|it| {
            let polls = [events.0.poll_recv(it), events.1.poll_recv(it), events.2.poll_recv(it)];
            polls
                .iter()
                .position(Poll::is_ready)
                .map_or(Poll::Pending, |at| Poll::Ready(NUMBERS[at]))
        }))
    };
    let listen = move || loop {
        let signal = next();
        if flags.released.load(SeqCst) {
            return end_by(signal);
        }
        flags.received.store(signal.into(), SeqCst);
        flags.stop.store(true, SeqCst);
    };
    thread::Builder::new().spawn(listen).map(drop)
}

/// Ends the process with the status that stands for the signal.
pub fn end_by(signal: u8) -> io::Result<()> {
    process::exit(128 + i32::from(signal))
}
