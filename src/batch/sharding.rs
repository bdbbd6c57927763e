//! Divides the rows of a whole run among its shards.

use xxhash_rust::xxh3::Xxh3Default;

use super::job::{Job, Task};
use crate::run::{Census, Shard};

/// Sees every job of the whole run, in order, and says which are this shard's.
pub(super) struct Sharding {
    shard: Shard,
    rows: u64,
    digest: Xxh3Default,
}

impl Sharding {
    pub fn new(shard: Shard) -> Self {
        Self { shard, rows: 0, digest: Xxh3Default::new() }
    }

    /// Whether the next job, which is from the file of this name, belongs to the shard.
    pub fn keeps(&mut self, file: &str, job: &Job) -> bool {
        if self.shard.is_whole() {
            return true;
        }
        // Nothing here may depend on the machine, as the wording of a failure to read does.
        let board = if let Task::Solve(board) = &job.task { Some(board) } else { None };
        let fingerprint = board.map_or(0, |board| board.level.fingerprint().to_u64());
        for number in [job.number.unwrap_or(0), fingerprint] {
            self.digest.update(&number.to_le_bytes());
        }
        let stored = board.iter().flat_map(|board| &board.stored).map(|it| it.text.as_str());
        for text in [file, &job.title].into_iter().chain(stored) {
            self.digest.update(&(text.len() as u64).to_le_bytes());
            self.digest.update(text.as_bytes());
        }
        self.rows += 1;
        self.shard.has(self.rows - 1)
    }

    /// What it has seen, unless the run is not split.
    pub fn census(&self) -> Option<Census> {
        let digest = format!("{:016x}", self.digest.digest());
        (!self.shard.is_whole()).then_some(Census { levels: self.rows, digest })
    }
}
