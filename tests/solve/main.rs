//! `sokobatch solve`, `optimize` and `judge`, from end to end.

mod any;
mod archives;
#[path = "../common/mod.rs"]
mod common;
mod disks;
mod experiments;
mod folder;
mod inputs;
mod judge;
mod limits;
mod losses;
mod mishaps;
mod moved;
mod optimize;
mod report;
mod resume;
mod retry;
#[cfg(unix)]
mod stopping;
mod total_time;
mod unfinished;

use common::{background::*, runs::*};
