//! Programs that hang, fork, flood, eat memory, crash and lie.

use std::{
    path::Path,
    process::Stdio,
    thread,
    time::{Duration, Instant},
};

use rustix::process::{Pid, Signal, kill_process};

use crate::*;

/// Starts two processes that hang, one in a session of its own and orphaned, and notes their numbers.
const FORK: &str = "sleep 600 & echo $! >> $1/pids
    (setsid sh -c 'echo $$ > escaped; exec sleep 600' &)
    until [ -s escaped ]; do sleep 0.01; done; cat escaped >> $1/pids\n";

fn survivors(sandbox: &Sandbox) -> usize {
    let pids = sandbox.read("pids");
    assert!(pids.lines().count() >= 2);
    pids.lines().filter(|pid| Path::new("/proc").join(pid).exists()).count()
}

fn wait_until(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never came about");
        thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn each_failure_is_named_with_the_end_of_standard_error() {
    let sandbox = sandbox();
    for (script, wanted) in [
        ("true", "error empty reply: it has written nothing"),
        (
            "echo 'I give up'",
            "error no answer: there are no moves in what it has written; its output ends: I give up",
        ),
        ("echo L", "error wrong answer: step 1 walks into a wall"),
        ("printf '2\\nJ\\n'", "error wrong answer: the count line is wrong"),
        (
            "echo oops >&2; exit 3",
            "error crash: exit status 3, and no answer; standard error ends: oops",
        ),
        ("echo R; kill -SEGV $$", "error crash: ended by SIGSEGV"),
        ("kill -KILL 0", "error crash: ended by SIGKILL"),
        ("echo R; exit 3", "solved after its answer: exit status 3"),
        ("yes", "error too much output"),
        ("yes >&2", "error too much output"),
    ] {
        let row = on_first(&sandbox, script, "-t 60");
        assert!(row.starts_with(wanted), "{script}: {row}");
    }
    let row = on_first(&sandbox, "seq 100000 >&2; printf '\\033[31mend\\a' >&2", "");
    assert!(row.ends_with("99999↵100000↵end") && row.chars().count() < 1100, "{row}");
    assert!(on_first(&sandbox, "yes > b", "--answer-file b -t 60").starts_with("error too much"));
}

#[test]
fn a_program_that_hangs_is_stopped_with_all_its_children() {
    let sandbox = sandbox();
    let row = on_first(&sandbox, &format!("trap '' TERM; {FORK} echo deep >&2; sleep 600"), "-t 2");
    assert_eq!(row, "timeout stopped at the time limit; standard error ends: deep");
    assert_eq!(survivors(&sandbox), 0);
    let row = on_first(&sandbox, "echo R; sleep 600", "-t 1");
    assert_eq!(row, "solved after its answer: stopped at the time limit");
}

#[test]
fn children_that_hang_do_not_hold_up_an_answer() {
    let sandbox = sandbox();
    assert_eq!(on_first(&sandbox, &format!("{FORK} echo R"), "-t 0"), "solved ");
    assert_eq!(survivors(&sandbox), 0);
}

#[test]
fn memory_and_processor_time_count_for_the_whole_tree() {
    let sandbox = sandbox();
    // Each of the four holds 30 MiB until its input ends, which it never does.
    let eat = "for i in 1 2 3 4; do (head -c 30M /dev/zero; sleep 600) | tail -c 30M > /dev/null & done; wait";
    let row = on_first(&sandbox, eat, "--memory-limit 80M -t 60");
    assert_eq!(row, "memory_limit over the memory limit of 80.0 MiB");
    let work = "(sh -c 'ulimit -t 1; touch begun; while :; do :; done' | (cat; touch done) &)
        until [ -e done ]; do sleep 0.2; done; echo R";
    assert_eq!(on_first(&sandbox, work, "-t 60"), "solved ");
    assert!(columns(&sandbox, "run", "cpu_ms")[0].parse::<f64>().unwrap() > 500.0);
}

#[test]
fn one_level_does_not_spoil_the_others() {
    let sandbox = sandbox();
    let script =
        format!("case $(head -1 $1) in '5 '*|'6 '*) kill -ABRT $$;; esac; {OURS} judge < $1");
    sandbox.write("script.sh", script);
    bench(&sandbox, "sh script.sh {level}", "--input judge -o run").code(1);
    assert_eq!(columns(&sandbox, "run", "status"), ["solved", "error", "unsolvable"]);
}

#[test]
fn nothing_outlives_a_signal() {
    for (signal, code) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let sandbox = sandbox();
        sandbox.write("script.sh", format!("{FORK} touch $1/ready; sleep 600"));
        let mut command = sandbox.process("bench a.xsb -j1 -t 0 -o run");
        let mut child =
            command.args(["-c", "sh script.sh {here}"]).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| sandbox.path("ready").exists());
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), code);
        wait_until(|| survivors(&sandbox) == 0);
        assert!(sandbox.rows("run/.unfinished/journal.csv").is_empty());
    }
}

#[test]
fn a_folder_that_the_program_has_locked_is_removed() {
    use std::{
        fs::{self, Permissions},
        os::unix::{fs::PermissionsExt, process::CommandExt},
    };

    let sandbox = sandbox();
    let script = "mkdir -p a/b; touch a/b/c; chmod 0 a/b; chmod 500 a .; echo R";
    fs::copy(OURS, sandbox.write("script.sh", script).path("ours")).unwrap();
    fs::create_dir(sandbox.path("temporary")).unwrap();
    for folder in ["", "temporary"] {
        fs::set_permissions(sandbox.path(folder), Permissions::from_mode(0o777)).unwrap();
    }
    let mut command = std::process::Command::new(sandbox.path("ours"));
    command.args([
        "bench",
        "a.xsb",
        "--levels=1",
        "-qo",
        "run",
        "--command",
        "sh script.sh {here}",
    ]);
    command.current_dir(sandbox.path("")).env("TMPDIR", sandbox.path("temporary"));
    // Permissions do not hold for root.
    if rustix::process::geteuid().is_root() {
        command.uid(65534).gid(65534);
    }
    // A process that another test is just starting holds the new file open for a moment.
    wait_until(|| command.status().is_ok());
    assert_eq!(columns(&sandbox, "run", "status"), ["solved"]);
    assert_eq!(fs::read_dir(sandbox.path("temporary")).unwrap().count(), 0);
}

#[test]
fn it_works_where_the_end_of_children_is_ignored() {
    let sandbox = sandbox();
    let script = "trap '' CHLD; exec \"$0\" bench a.xsb --levels 1 -o run --command 'echo R'";
    let mut shell = assert_cmd::Command::new("bash");
    shell.current_dir(sandbox.path("")).args(["-c", script, OURS]).assert().code(0);
    assert_eq!(columns(&sandbox, "run", "status message"), ["solved "]);
}
