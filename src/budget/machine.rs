//! What the machine, or the container, allows this process.

#[cfg(target_os = "linux")]
mod linux;

use std::{num::NonZeroUsize, thread};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

pub(super) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The least of the machine's memory and the limits of the control groups around the process.
/// `memory.high` counts as a limit, since the kernel all but stops a group that stays above it.
pub(super) fn memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let limits = [system.total_memory()].into_iter();
    #[cfg(target_os = "linux")]
    let limits = limits.chain(linux::memory_limit(std::path::Path::new("/proc/self")));
    limits.filter(|&bytes| bytes > 0).min()
}

/// The bytes that this process has in memory.
pub(super) fn resident() -> Option<u64> {
    let (mut system, pid) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, wanted);
    Some(system.process(pid)?.memory())
}

/// The lesser of `ulimit -v` and `ulimit -d`.
#[cfg(unix)]
pub(super) fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(unix))]
pub(super) fn address_space() -> Option<u64> {
    None
}

/// The name of the first core.
pub(super) fn cpu_name() -> Option<String> {
    let mut system = System::new().ok()?;
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    Some(system.cpus().first()?.brand().into())
}
