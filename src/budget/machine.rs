//! What the machine, or the container, allows this process.

use std::{num::NonZeroUsize, thread};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

pub(super) fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// The least of the machine's memory and the limits of the control groups around the process.
pub(super) fn memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let group = sysinfo::get_current_pid().ok().and_then(|pid| {
        let nothing = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
        system.process(pid)?.cgroup_limits()
    });
    let group = group.or_else(|| system.cgroup_limits()).map(|limits| limits.total_memory);
    group.into_iter().chain([system.total_memory()]).filter(|&bytes| bytes > 0).min()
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

/// Reads about the first core only: all of them take milliseconds on a large machine.
#[cfg(target_os = "linux")]
pub(super) fn cpu_name() -> Option<String> {
    use std::io::{BufRead, BufReader};

    let file = BufReader::with_capacity(512, std::fs::File::open("/proc/cpuinfo").ok()?);
    let mut lines = file.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let line = lines.find(|line| line.starts_with("model name"))?;
    Some(line.split_once(':')?.1.trim().into())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn cpu_name() -> Option<String> {
    let mut system = System::new().ok()?;
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    Some(system.cpus().first()?.brand().into())
}
