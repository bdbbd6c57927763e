//! Runs that a test stops part of the way.

use std::{
    fs,
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use super::Sandbox;

pub const JOURNAL: &str = "run/.unfinished/journal.csv";

/// A run in the background, which does not outlive a failing test.
pub struct Running(pub Option<Child>);

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

/// Starts a run into `run`, with a standard input that never ends, and waits until its journal
/// has so many rows or it has finished.
pub fn start(sandbox: &Sandbox, arguments: &str, rows: usize) -> Running {
    let mut process = sandbox.process(&format!("solve -o run {arguments}"));
    let child = process.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut running, begun) = (Running(Some(child)), Instant::now());
    let lines = || fs::read_to_string(sandbox.path(JOURNAL)).unwrap_or_default().lines().count();
    while lines() <= rows && running.0.as_mut().unwrap().try_wait().unwrap().is_none() {
        assert!(begun.elapsed() < Duration::from_secs(60), "no rows reach the journal");
        thread::sleep(Duration::from_millis(2));
    }
    running
}
