//! Runs one setting on one level, in a process of its own, so that any two builds can be compared.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    str::FromStr,
    thread,
    time::Duration,
};

use serde::{Deserialize, Serialize};
use sokobatch::Level;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, Signal, System};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Fallible, levels::mirrored};

/// What a search may spend on a level.
#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Nodes(u64),
    /// Processor time, which other work on the machine disturbs less than it does the clock.
    Milliseconds(u64),
}

impl Budget {
    pub fn amount(self) -> u64 {
        let (Self::Nodes(amount) | Self::Milliseconds(amount)) = self;
        amount
    }

    pub fn doubled(self) -> Self {
        match self {
            Self::Nodes(nodes) => Self::Nodes(2 * nodes),
            Self::Milliseconds(time) => Self::Milliseconds(2 * time),
        }
    }
}

/// A `sokobatch` program, and options for its `solve`.
#[derive(Clone)]
pub struct Setting {
    program: PathBuf,
    /// A hash of the program's bytes.
    build: u64,
    pub options: Vec<String>,
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(command: &str) -> Result<Self, String> {
        let mut words = command.split_whitespace().map(String::from);
        let program = PathBuf::from(words.next().unwrap_or_default());
        let bytes =
            fs::read(&program).map_err(|error| format!("{}: {error}", program.display()))?;
        Ok(Self {
            program: Path::new(".").join(program),
            build: xxh3_64(&bytes),
            options: words.collect(),
        })
    }
}

/// The columns of a report that an experiment goes by.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Played {
    pub objective: String,
    pub status: String,
    pub moves: Option<u64>,
    pub pushes: Option<u64>,
    pub lower_bound: Option<u64>,
    /// In the unit of the budget.
    #[serde(rename = "nodes")]
    pub work: Option<u64>,
}

impl Setting {
    /// Results by nodes are the same every time, so they are kept in the folder `cache`.
    pub fn play(
        &self,
        level: &Level,
        seed: usize,
        budget: Budget,
        cache: &Path,
    ) -> Fallible<Played> {
        let board = mirrored(level, seed);
        let options = self.options.iter().map(|it| it.replace("{seed}", &seed.to_string()));
        let mut options: Vec<_> = options.collect();
        let Budget::Nodes(nodes) = budget else {
            options.push("--time-limit=1h".into());
            return self.run(&board, &options, Some(budget.amount()));
        };
        options.push(format!("--node-limit={nodes}"));
        let key = xxh3_64(format!("{} {options:?} {board}", self.build).as_bytes());
        let path = cache.join(format!("{key:016x}.json"));
        if let Some(played) = fs::read(&path).ok().and_then(|it| serde_json::from_slice(&it).ok()) {
            return Ok(played);
        }
        let played = self.run(&board, &options, None)?;
        fs::create_dir_all(cache)?;
        fs::write(path, serde_json::to_vec(&played)?)?;
        Ok(played)
    }

    fn run(&self, board: &str, options: &[String], milliseconds: Option<u64>) -> Fallible<Played> {
        let folder = tempfile::tempdir()?;
        let (pack, run) = (folder.path().join("level.xsb"), folder.path().join("run"));
        fs::write(&pack, board)?;
        let mut command = Command::new(&self.program);
        command.arg("solve").arg(pack).arg("--out").arg(&run).args(options);
        command.args(["--jobs=1", "--no-answers", "--quiet"]);
        let mut child = command.stderr(Stdio::piped()).spawn()?;
        let time = milliseconds.map(|most| watch(&mut child, most)).transpose()?;
        let output = child.wait_with_output()?;

        // A run that was stopped has its best solution and bound, if any, in its journal.
        let reports = ["report.csv", ".unfinished/journal.csv"].map(|name| run.join(name));
        let report = reports.iter().find(|it| it.exists());
        let report = report.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
        let last = csv::Reader::from_path(report)?.deserialize().last().transpose()?;
        let played: Played = last.unwrap_or_default();
        let was_stopped = time >= milliseconds && time.is_some();
        if played.status == "error" || !was_stopped && !reports[0].exists() {
            return Err(format!("{} has failed on\n{board}", self.program.display()).into());
        }
        Ok(Played { work: time.or(played.work), ..played })
    }
}

/// Waits for `child`, and stops it after so many `milliseconds` of processor time. Returns its time.
fn watch(child: &mut Child, milliseconds: u64) -> Fallible<u64> {
    let (mut system, pid, mut time) = (System::new()?, Pid::from_u32(child.id()), 0);
    let wanted = ProcessRefreshKind::nothing().with_cpu();
    while time < milliseconds && child.try_wait()?.is_none() {
        thread::sleep(Duration::from_millis(5));
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
        let Some(process) = system.process(pid) else { break };
        time = process.accumulated_cpu_time();
        if time >= milliseconds && process.kill_with(Signal::Term).is_none() {
            child.kill()?;
        }
    }
    Ok(time)
}
