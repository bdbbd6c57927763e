//! A program and all that it starts. To a keeper, that is every process below itself.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(super) use self::system::{Tree, catch_signals, open_up, set_apart};

/// How long to go on killing. A process of another user, or one that waits on a disk, may not die.
const PATIENCE: Duration = Duration::from_secs(10);

/// How a program ended.
#[derive(Serialize, Deserialize)]
pub(super) enum End {
    Exit(i32),
    /// With the name of the signal, or on Windows the code of the exception.
    Signal(String),
    TimeLimit,
    MemoryLimit,
    Flood,
}
