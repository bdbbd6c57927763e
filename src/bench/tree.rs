//! A program and all that it starts. To a keeper, that is every process below itself.

use std::{
    io,
    process::{self, ChildStderr, ChildStdout, Command},
    sync::mpsc::Sender,
    thread,
    time::{Duration, Instant},
};

use nix::sys::{
    resource::{Resource, UsageWho, getrusage, setrlimit},
    time::TimeValLike,
};
use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};
use rustix::{
    io::{Errno, retry_on_intr},
    process::{Pid, WaitId, WaitIdOptions, WaitOptions, wait, waitid},
};
use serde::{Deserialize, Serialize};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// How long to go on killing. A process of another user, or one that waits on a disk, may not die.
const PATIENCE: Duration = Duration::from_secs(10);

/// How a program ended.
#[derive(Serialize, Deserialize)]
pub(super) enum End {
    Exit(i32),
    Signal(String),
    TimeLimit,
    MemoryLimit,
    Flood,
}

pub(super) struct Tree {
    pub started: Instant,
    group: Box<dyn ChildWrapper>,
    system: System,
    peak_bytes: u64,
}

impl Tree {
    /// Starts a command whose output is piped, in a process group of its own. `ends` hears when
    /// its first process ends.
    pub fn start(
        command: Command,
        ends: Sender<(End, Instant)>,
    ) -> io::Result<(Self, ChildStdout, ChildStderr)> {
        // A process that leaves the group, and whose parent then ends, stays below us all the same.
        #[cfg(target_os = "linux")]
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
        let system = System::new().map_err(io::Error::other)?;
        let started = Instant::now();
        let mut group = CommandWrap::from(command).wrap(ProcessGroup::leader()).spawn()?;
        let leader = Pid::from_raw(group.id() as i32).expect("a child has a number");
        thread::spawn(move || {
            // Until it is reaped, no stranger can get the number of its group.
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            let Ok(Some(status)) = retry_on_intr(|| waitid(WaitId::Pid(leader), options)) else {
                return;
            };
            let end = match status.terminating_signal() {
                Some(signal) => End::Signal(
                    signal_hook::low_level::signal_name(signal)
                        .map_or_else(|| format!("signal {signal}"), Into::into),
                ),
                None => End::Exit(status.exit_status().unwrap_or(-1)),
            };
            let _ = ends.send((end, Instant::now()));
        });
        let (stdout, stderr) = group.stdout().take().zip(group.stderr().take()).expect("piped");
        Ok((Self { started, group, system, peak_bytes: 0 }, stdout, stderr))
    }

    fn processes(&mut self) -> Vec<&Process> {
        let wanted = ProcessRefreshKind::nothing().with_memory().without_tasks();
        self.system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let (all, us) = (self.system.processes(), sysinfo::Pid::from_u32(process::id()));
        let is_ours = |process: &&Process| {
            let parents = std::iter::successors(process.parent(), |it| all.get(it)?.parent());
            parents.take(all.len()).any(|parent| parent == us)
        };
        all.values().filter(is_ours).collect()
    }

    /// The resident bytes of all its processes now.
    pub fn memory(&mut self) -> u64 {
        let bytes = self.processes().into_iter().map(Process::memory).sum();
        self.peak_bytes = self.peak_bytes.max(bytes);
        bytes
    }

    /// Kills what is left of it. Gives its processor time and its peak memory.
    pub fn end(&mut self) -> io::Result<(Duration, u64)> {
        // It fails if the group has no living member, which is what we want.
        let _ = self.group.start_kill();
        let since = Instant::now();
        loop {
            match wait(WaitOptions::NOHANG) {
                Err(Errno::CHILD) => break,
                Ok(Some(_)) | Err(Errno::INTR) => {}
                Err(error) => return Err(error.into()),
                Ok(None) if since.elapsed() > PATIENCE => break,
                Ok(None) => {
                    self.processes().into_iter().for_each(|process| _ = process.kill());
                    thread::sleep(Duration::from_micros(500));
                }
            }
        }
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let cpu = (usage.user_time() + usage.system_time()).num_microseconds() as u64;
        // That of the largest process, which may have come and gone between two looks.
        let largest = usage.max_rss() as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        Ok((Duration::from_micros(cpu), self.peak_bytes.max(largest)))
    }
}
