//! Divides the memory limit of the process between the searches and everything else.

pub(crate) mod headroom;
mod machine;
mod slurm;

use bytesize::ByteSize;

use crate::{
    MemoryPool, Options, Solver,
    run::{Machine, Settings},
};

const MIB: u64 = 1 << 20;
/// The program itself, the levels that wait, and the rows that are not yet written.
const BASE: u64 = 10 * MIB;
const LEAST_POOL: u64 = 2 * MIB;
/// The address space that a thread reserves without using it: its stack and its allocator arena.
const THREAD_ADDRESSES: u64 = 68 * MIB;
/// The address space that the program's code and libraries take, beyond what [`BASE`] counts.
const PROGRAM_ADDRESSES: u64 = 12 * MIB;
/// The memory of a machine that does not tell.
const ASSUMED_MEMORY: u64 = 4096 * MIB;

/// The threads and memory of a process that solves levels.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Budget {
    /// Threads in all. At least 1.
    pub threads: usize,
    /// How many of them can hold a [`Solver`]. The others are spare. At least 1.
    pub workers: usize,
    /// Whether searches may borrow the spare ones. They start others in their place, which take addresses.
    pub(crate) lends_threads: bool,
    /// The limit in force for the whole process: what was asked, if the machine allows it.
    pub memory_limit: u64,
    /// The part that the searches share.
    pool: u64,
    cores: usize,
    machine_memory: Option<u64>,
}

/// A memory limit that leaves nothing to search with.
#[derive(Debug, thiserror::Error)]
#[error("a memory limit of {} is too small: this run needs at least {}MiB",
    ByteSize(*.limit), .least.div_ceil(MIB))]
pub struct BudgetError {
    limit: u64,
    least: u64,
}

impl Budget {
    /// The budget on this machine, for a process that holds `held` bytes of its own tables.
    pub fn new(settings: &Settings, held: u64) -> Result<Self, BudgetError> {
        let (cores, memory) = allowed();
        Self::within(settings, held, cores, memory, machine::address_space())
    }

    /// The budget of a process that makes one search and nothing else, as in a contest. It may use
    /// nearly all there is.
    pub fn for_one_search() -> Result<Self, BudgetError> {
        let (cores, memory) = allowed();
        Self::nearly_all(cores, memory, machine::address_space())
    }

    fn nearly_all(
        cores: usize,
        machine_memory: Option<u64>,
        addresses: Option<u64>,
    ) -> Result<Self, BudgetError> {
        let memory = machine_memory.map_or(ASSUMED_MEMORY, |bytes| bytes - bytes / 10);
        let limit =
            memory.min(addresses.map_or(u64::MAX, |it| it.saturating_sub(PROGRAM_ADDRESSES)));
        let least = BASE + Solver::OVERHEAD + LEAST_POOL;
        let room = limit.checked_sub(least).ok_or(BudgetError { limit, least })?;
        // A second thread would take addresses from the search.
        let threads = if addresses.is_some() { 1 } else { cores };
        let pool = LEAST_POOL + room;
        Ok(Self {
            threads,
            workers: 1,
            lends_threads: addresses.is_none(),
            memory_limit: limit,
            pool,
            cores,
            machine_memory,
        })
    }

    fn within(
        settings: &Settings,
        held: u64,
        cores: usize,
        machine_memory: Option<u64>,
        addresses: Option<u64>,
    ) -> Result<Self, BudgetError> {
        let mut threads = settings.jobs.map_or(cores, usize::from);
        // Others need a share of the machine, and the kernel charges a container for its files.
        let mut most = machine_memory.map_or(u64::MAX, |bytes| bytes - bytes / 10);
        let mut default = machine_memory.unwrap_or(ASSUMED_MEMORY) / 2;
        if let Some(addresses) = addresses {
            // Half for memory, and half for what is mapped but not used.
            (most, default) = (most.min(addresses / 2), default.min(addresses / 2));
            threads = threads.min((addresses / 2 / THREAD_ADDRESSES).max(1) as usize);
        }
        let limit = settings.memory_limit.map_or(default, |asked| asked.min(most));

        let least = BASE + held + Solver::OVERHEAD + LEAST_POOL;
        let room = limit.checked_sub(least).ok_or(BudgetError { limit, least })?;
        // The solvers' share is the same for any number of threads. So then is the pool, and with
        // it the levels that end as `memory_limit`.
        let share = room.min(256 * MIB) / 8 + room.saturating_sub(256 * MIB) / 32;
        let second_fits = room >= 3 * Solver::OVERHEAD;
        let more_solvers = (share / Solver::OVERHEAD).max(second_fits.into());
        Ok(Self {
            threads,
            workers: (threads as u64).min(1 + more_solvers) as usize,
            lends_threads: addresses.is_none(),
            memory_limit: limit,
            pool: LEAST_POOL + room - more_solvers * Solver::OVERHEAD,
            cores,
            machine_memory,
        })
    }

    /// The machine as `run.json` records it.
    pub(crate) fn describe(&self) -> Machine {
        Machine {
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
            cpu: machine::cpu_name().unwrap_or_default(),
            cores: self.cores,
            memory_bytes: self.machine_memory,
            threads: self.threads,
            memory_limit_bytes: self.memory_limit,
        }
    }

    /// The options for a process that searches one level at a time, with every thread.
    pub fn options_alone(&self, settings: &Settings) -> Options {
        let options = self.options(settings);
        options.spare_threads.add(if self.lends_threads { self.threads - 1 } else { 0 });
        options
    }

    /// The options for every search of the process. Clones share one pool of memory.
    pub fn options(&self, settings: &Settings) -> Options {
        Options {
            objective: settings.objective,
            time_limit: settings.time_limit,
            node_limit: settings.node_limit,
            require_push: settings.require_push,
            proven_only: settings.proven_only,
            memory: MemoryPool::new(self.pool),
            ..Options::default()
        }
    }
}

/// The cores and the memory that the machine, the container and Slurm allow.
fn allowed() -> (usize, Option<u64>) {
    let allocation = slurm::Allocation::current();
    let cores = machine::cores().min(allocation.cores.unwrap_or(usize::MAX));
    (cores, machine::memory().into_iter().chain(allocation.memory).min())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(asked: Option<u64>, cores: usize, addresses: Option<u64>) -> Budget {
        let settings = Settings { memory_limit: asked, ..Settings::default() };
        Budget::within(&settings, MIB, cores, Some(10_000 * MIB), addresses).unwrap()
    }

    #[test]
    fn the_limit_stays_within_what_is_allowed() {
        assert_eq!(budget(None, 2, None).memory_limit, 5_000 * MIB);
        assert_eq!(budget(Some(u64::MAX), 2, None).memory_limit, 9_000 * MIB);
        let capped = budget(None, 64, Some(1024 * MIB));
        assert_eq!((capped.memory_limit, capped.threads), (512 * MIB, 7));
    }

    #[test]
    fn the_parts_fit_and_the_pool_is_the_same_for_any_threads() {
        for limit in [32 * MIB, 256 * MIB, 4096 * MIB] {
            for cores in [1, 2, 8, 500] {
                let Budget { workers, pool, .. } = budget(Some(limit), cores, None);
                assert!(BASE + MIB + workers as u64 * Solver::OVERHEAD + pool <= limit);
                assert_eq!(pool, budget(Some(limit), 1, None).pool);
            }
        }
    }
}
