//! The limits of every command that searches.

use std::{num::NonZeroUsize, time::Duration};

use super::values::{parse_count, parse_duration, parse_jobs, parse_size};
use crate::run::Settings;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Limits", about = None, long_about = None)]
pub struct Limits {
    /// Threads, in all [default: every core that the machine, container or Slurm job allows]
    #[arg(short, long, value_name = "N", value_parser = parse_jobs)]
    pub jobs: Option<NonZeroUsize>,

    /// Per level: 10, 0.5, 500ms, 2m; 0 for none [default: 10s; none if only --node-limit is given]
    #[arg(short, long, value_name = "TIME", value_parser = parse_duration)]
    #[arg(allow_negative_numbers = true)]
    pub time_limit: Option<Duration>,

    /// Per level: a budget of work that is the same on every machine, such as 50000 or 2M
    #[arg(long, value_name = "N", value_parser = parse_count)]
    pub node_limit: Option<u64>,

    /// For the whole process: 512M, 4GiB [default: half of what the machine, container or Slurm job allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
}

impl Limits {
    /// The default settings, with these limits.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        if self.time_limit.is_some() || self.node_limit.is_some() {
            settings.time_limit = self.time_limit.filter(|limit| !limit.is_zero());
        }
        settings.node_limit = self.node_limit;
        settings.memory_limit = self.memory_limit;
        settings.jobs = self.jobs;
        settings
    }
}
