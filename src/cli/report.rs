//! `sokobatch report`.

use super::{Exit, Failure};

/// Not built yet
#[derive(Debug, clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<Exit, Failure> {
    Err(Failure::new("this command is not built yet"))
}
