//! On Unix, a program runs in a process group, and its keeper adopts those that leave it.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::Path,
    process::{self, ChildStderr, ChildStdout, Command},
    sync::{Arc, atomic::AtomicBool, mpsc::Sender},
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
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, System};

use super::{End, PATIENCE};

/// Makes a keeper hear of a Ctrl-C only from us.
pub fn set_apart(keeper: &mut Command) {
    keeper.process_group(0);
}

/// Has the signals that ask a keeper to end set `stop`.
pub fn catch_signals(stop: &Arc<AtomicBool>) -> io::Result<()> {
    let catch = |signal| signal_hook::flag::register(signal, stop.clone()).map(drop);
    [SIGHUP, SIGINT, SIGTERM].into_iter().try_for_each(catch)
}

/// Lets a folder be removed, whatever permissions a program has left in it.
pub fn open_up(folder: &Path) {
    // A folder can be listed only once it has been opened up, which a walker would do too late.
    let mut paths = vec![folder.to_owned()];
    while let Some(path) = paths.pop() {
        if fs::symlink_metadata(&path).is_ok_and(|about| about.is_dir()) {
            let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
            paths.extend(fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path()));
        }
    }
}

pub(in crate::bench) struct Tree {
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
    pub fn end(&mut self) -> io::Result<(Option<Duration>, u64)> {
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
        Ok((Some(Duration::from_micros(cpu)), self.peak_bytes.max(largest)))
    }
}
