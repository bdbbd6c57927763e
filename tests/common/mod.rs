//! What the tests of the binary share. Include it with `#[path = "../common/mod.rs"] mod common;`.
#![allow(dead_code)]

pub mod background;
pub mod runs;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use assert_cmd::{Command, assert::Assert};

/// The board of the problem statement, as a judge input: 12 moves.
pub const STATEMENT: &str = "6 7\n#######\n#@#.###\n#  *  #\n#  $  #\n#     #\n#######\n";
/// 20 moves with 6 pushes, or 4 pushes in 22 moves.
pub const DETOUR: &str = "#######\n# .   #\n# #   #\n#   $ #\n# @ # #\n#######\n";
/// One move.
pub const ONE_PUSH: &str = "#####\n#@$.#\n#####\n";
/// No solution.
pub const CORNERED: &str = "#####\n#$ @#\n#  .#\n#####\n";
/// Not playable.
pub const NO_PLAYER: &str = "#####\n# $.#\n#####\n";

/// A row of a CSV file, by column name.
pub type Row = BTreeMap<String, String>;

/// A temporary folder in which the binary runs.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("sokobatch-").tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        let path = self.path(name);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// The binary with these blank-separated arguments, for a test that must spawn it.
    pub fn process(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_sokobatch"));
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command.args(arguments.split_whitespace());
        command
    }

    /// The binary with these blank-separated arguments.
    pub fn command(&self, arguments: &str) -> Command {
        Command::from_std(self.process(arguments))
    }

    /// Runs the binary to its end: `sandbox.run("solve pack.xsb -o run").code(0)`.
    pub fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    /// Like [`run`](Self::run), after a shell command such as `ulimit -f 8`.
    #[cfg(unix)]
    pub fn run_under(&self, limit: &str, arguments: &str) -> Assert {
        let script = format!("{limit} && exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        shell.current_dir(self.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_sokobatch")]);
        shell.assert()
    }

    /// The script of the step of this name, in the workflow that a page of the manual prints.
    #[cfg(unix)]
    pub fn workflow_step(&self, page: &str, name: &str) -> Command {
        let page = fs::read_to_string(in_repository(page)).unwrap();
        let (_, rest) = page.split_once(&format!("- name: {name}\n")).unwrap();
        let (_, script) = rest.split_once("run: |\n").unwrap();
        let lines = script.lines().map_while(|line| line.strip_prefix("          "));
        self.shell(&lines.collect::<Vec<_>>().join("\n"))
    }

    /// A shell script, which finds the binary on its `PATH`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Command {
        let folder = Path::new(env!("CARGO_BIN_EXE_sokobatch")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(self.0.path()).env_remove("CLICOLOR_FORCE");
        shell.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        shell
    }

    /// Follows a walk of the manual, and gives the exit status of each command. A block `text NAME` is a file. Each
    /// command must print what stands under it, in which a line `...` is any lines.
    #[cfg(unix)]
    pub fn follow(&self, page: &str) -> Vec<i32> {
        let (page, mut statuses) = (fs::read_to_string(in_repository(page)).unwrap(), Vec::new());
        for (kind, block) in
            page.split("```").skip(1).step_by(2).filter_map(|it| it.split_once('\n'))
        {
            if let Some(name) = kind.strip_prefix("text ") {
                self.write(name, block);
                continue;
            }
            for step in format!("\n{block}").split("\n$ sokobatch ").skip(1) {
                let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                let output = self.shell(&format!("sokobatch {command}")).output().unwrap();
                let printed = String::from_utf8(output.stdout).unwrap();
                let parts = Vec::from_iter(shown.trim_end().split("\n..."));
                let rest = parts[1..].iter().fold(printed.strip_prefix(parts[0]), |rest, part| {
                    Some(rest?.split_once(part)?.1)
                });
                assert!(
                    rest.is_some_and(|it| parts.len() > 1 || it.trim().is_empty()),
                    "{command}\n{printed}"
                );
                statuses.extend(output.status.code());
            }
        }
        statuses
    }

    /// The rows of a CSV file.
    pub fn rows(&self, name: impl AsRef<Path>) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(name)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// Undoes [`rows`](Self::rows), but for the order of the columns.
    pub fn write_rows(&self, name: impl AsRef<Path>, rows: &[Row]) {
        let mut writer = csv::Writer::from_path(self.path(name)).unwrap();
        writer.write_record(rows[0].keys()).unwrap();
        rows.iter().for_each(|row| writer.write_record(row.values()).unwrap());
        writer.flush().unwrap();
    }
}

/// Boards as one pack.
pub fn pack(boards: &[&str]) -> String {
    boards.join("\n")
}

/// A corridor whose shortest solution has this many moves, from 1 to 1,000.
pub fn corridor(moves: usize) -> String {
    let wall = "#".repeat(moves + 4);
    format!("{wall}\n#@{}$.#\n{wall}\n", " ".repeat(moves - 1))
}

/// A file of the repository.
pub fn in_repository(name: &str) -> PathBuf {
    // Under Wine, that folder lacks its drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// A pipe that nobody reads any more.
pub fn closed_pipe() -> std::io::PipeWriter {
    let (reader, mut writer) = std::io::pipe().unwrap();
    drop(reader);
    // A process that another test is just starting holds the other end for a moment.
    while std::io::Write::write(&mut writer, b"\n").is_ok() {
        std::thread::yield_now();
    }
    writer
}
