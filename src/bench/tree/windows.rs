//! On Windows, a keeper joins a job object, which then holds all that it starts. The system kills
//! what is left in the job when the keeper ends, however that comes about.

use std::{
    io,
    mem::ManuallyDrop,
    os::windows::{io::AsRawHandle, process::CommandExt},
    path::Path,
    process::{self, ChildStderr, ChildStdout, Command},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
        mpsc::Sender,
    },
    thread,
    time::{Duration, Instant},
};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};
use win32job::{ExtendedLimitInfo, Job, utils::get_process_memory_info};

use super::{End, PATIENCE};

const CREATE_NO_WINDOW: u32 = 0x0800_0000;
/// The exit codes from here on are those of exceptions, such as an access violation.
const FIRST_EXCEPTION: u32 = 0xc000_0000;

/// Gives a keeper a hidden console of its own, so that it hears of a Ctrl-C only from us.
pub fn set_apart(keeper: &mut Command) {
    keeper.creation_flags(CREATE_NO_WINDOW);
}

/// In its own console, no signal reaches a keeper.
pub fn catch_signals(_: &Arc<AtomicBool>) -> io::Result<()> {
    Ok(())
}

/// Files that are read-only do not keep a folder from being removed.
pub fn open_up(_: &Path) {}

pub(in crate::bench) struct Tree {
    pub started: Instant,
    /// Closing it would kill the keeper too.
    job: ManuallyDrop<Job>,
    system: System,
    peak_bytes: Arc<AtomicU64>,
    /// What the keeper had used when it joined the job.
    own_cpu: Duration,
}

impl Tree {
    /// Starts a command whose output is piped. `ends` hears when its first process ends.
    pub fn start(
        mut command: Command,
        ends: Sender<(End, Instant)>,
    ) -> io::Result<(Self, ChildStdout, ChildStderr)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let (job, system) = (ManuallyDrop::new(job), System::new().map_err(io::Error::other)?);
        let (started, peak_bytes, own_cpu) = (Instant::now(), Arc::default(), Duration::ZERO);
        let mut tree = Self { started, job, system, peak_bytes, own_cpu };
        tree.own_cpu = tree.keepers_cpu();
        tree.job.assign_current_process()?;
        tree.started = Instant::now();
        let mut child = command.spawn()?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("piped");
        let peak_bytes = tree.peak_bytes.clone();
        thread::spawn(move || {
            let (Ok(status), at) = (child.wait(), Instant::now()) else { return };
            // It may have come and gone between two looks.
            if let Ok(memory) = get_process_memory_info(child.as_raw_handle() as isize) {
                peak_bytes.fetch_max(memory.peak_working_set_size as u64, Relaxed);
            }
            let end = match status.code().unwrap_or(-1) {
                code if (FIRST_EXCEPTION..0xd000_0000).contains(&(code as u32)) => {
                    End::Signal(format!("exception {code:#010X}"))
                }
                code => End::Exit(code),
            };
            let _ = ends.send((end, at));
        });
        Ok((tree, stdout, stderr))
    }

    fn look_at(&mut self, pids: &[Pid]) -> Vec<&Process> {
        let wanted = ProcessRefreshKind::nothing().with_memory().with_cpu();
        self.system.refresh_processes_specifics(ProcessesToUpdate::Some(pids), true, wanted);
        pids.iter().filter_map(|&pid| self.system.process(pid)).collect()
    }

    fn keepers_cpu(&mut self) -> Duration {
        let keeper = self.look_at(&[Pid::from_u32(process::id())]);
        Duration::from_millis(keeper.first().map_or(0, |it| it.accumulated_cpu_time()))
    }

    fn processes(&mut self) -> Vec<&Process> {
        let all = self.job.query_process_id_list().unwrap_or_default().into_iter();
        let others = all.filter(|&pid| pid != process::id() as usize).map(Pid::from);
        self.look_at(&Vec::from_iter(others))
    }

    /// The resident bytes of all its processes now.
    pub fn memory(&mut self) -> u64 {
        let bytes = self.processes().into_iter().map(Process::memory).sum();
        self.peak_bytes.fetch_max(bytes, Relaxed);
        bytes
    }

    /// Kills what is left of it. Gives its processor time, unless the system does not keep that, and
    /// its peak memory.
    pub fn end(&mut self) -> io::Result<(Option<Duration>, u64)> {
        let since = Instant::now();
        while let left @ [_, ..] = &self.processes()[..]
            && since.elapsed() < PATIENCE
        {
            left.iter().for_each(|process| _ = process.kill());
            thread::sleep(Duration::from_millis(1));
        }
        let own = self.keepers_cpu().saturating_sub(self.own_cpu);
        let account = self.job.query_basic_and_io_accounting_info().ok();
        let cpu = account.map(|it| (it.total_user_time + it.total_kernel_time).saturating_sub(own));
        Ok((cpu, self.peak_bytes.load(Relaxed)))
    }
}
