//! `examples/slurm.sh` with mock Slurm commands. `.ci/slurm` runs it on a real cluster.
#![cfg(unix)]

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
    sync::LazyLock,
};

use assert_cmd::{assert::Assert, prelude::*};
use predicates::str::contains;

/// Every mock. It records its arguments as a line, and answers from the files of the test.
const MOCK: &str = r#"#!/usr/bin/env bash
me=${0##*/} IFS=$'\t'
echo "$*" >>"$MOCKS/$me.calls"
env | grep -E '^(SBATCH_|SQUEUE_|SCANCEL_|SLURM_CLUSTERS)' >>"$MOCKS/$me.env"
cluster=$(printf '%s\n' "$@" | sed -n 's/^--clusters=//p' | tail -n 1)
case $me in
sbatch)
  for word in "$@"; do
    case $word in -Q | --quiet | --test-only) exit ;; esac
  done
  # Of several clusters, the last can start the job soonest.
  echo "$((100 + $(wc -l <"$MOCKS/sbatch.calls")))${cluster:+;${cluster##*,}}"
  ;;
date) echo 1000000 ;;
sokobatch) echo "ran $1" >&2 ;;
*) cat "$MOCKS/$me$cluster.says" 2>/dev/null || true ;;
esac
"#;

/// Written once, before any test starts a process that could inherit the open file.
static PROGRAMS: LazyLock<PathBuf> = LazyLock::new(|| {
    use std::os::unix::fs::PermissionsExt;
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("slurm-mocks");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("mock"), MOCK).unwrap();
    fs::set_permissions(folder.join("mock"), fs::Permissions::from_mode(0o755)).unwrap();
    for name in ["sbatch", "squeue", "scancel", "scontrol", "date", "sokobatch"] {
        symlink("mock", folder.join(name)).unwrap();
    }
    folder
});

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm.sh");

type Variables<'a> = &'a [(&'a str, &'a str)];

/// The arguments that a mock was given.
struct Call(Vec<String>);

impl Call {
    /// The value that counts: the last.
    fn get(&self, option: &str) -> Option<&str> {
        self.0.iter().rev().find_map(|word| word.strip_prefix(option)?.strip_prefix('='))
    }

    fn has(&self, word: &str) -> bool {
        self.0.iter().any(|it| it == word)
    }

    fn after(&self, word: &str) -> &[String] {
        &self.0[self.0.iter().position(|it| it == word).unwrap() + 1..]
    }
}

fn values<'a>(calls: &'a [Call], option: &str) -> Vec<&'a str> {
    calls.iter().map(|call| call.get(option).unwrap_or("none")).collect()
}

struct Site {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Site {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { root: folder.path().canonicalize().unwrap(), _folder: folder }
    }

    /// Sets the answer of a mock. For the clusters of `--clusters`, add them to its name.
    fn says(&self, mock: &str, text: &str) {
        fs::write(self.root.join(format!("{mock}.says")), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root.join(file)).unwrap_or_default()
    }

    /// The calls since the script last started.
    fn calls(&self, mock: &str) -> Vec<Call> {
        let text = self.read(&format!("{mock}.calls"));
        text.lines().map(|line| Call(line.split('\t').map(String::from).collect())).collect()
    }

    fn script(&self, variables: Variables) -> Command {
        for mock in ["sbatch", "squeue", "scancel", "sokobatch"] {
            fs::write(self.root.join(format!("{mock}.calls")), "").unwrap();
        }
        let path = format!("{}:{}", PROGRAMS.display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(SCRIPT);
        command.current_dir(&self.root).env_clear().env("PATH", path).env("MOCKS", &self.root);
        command.envs(variables.iter().copied());
        command
    }

    fn run(&self, variables: Variables, arguments: &str) -> Assert {
        self.script(variables).args(arguments.split_whitespace()).assert()
    }

    /// The jobs that are submitted for these arguments, which end before `--`.
    fn submit(&self, variables: Variables, arguments: &str) -> Vec<Call> {
        self.run(variables, &format!("{arguments} -- solve levels")).success();
        self.calls("sbatch")
    }

    /// Starts a task of `job` as Slurm would.
    fn start(&self, job: &Call, index: &str, variables: Variables) -> Assert {
        let task = [("SLURM_ARRAY_JOB_ID", "101"), ("SLURM_ARRAY_TASK_ID", index)];
        self.script(variables).envs(task).args(job.after(SCRIPT)).assert()
    }

    /// What the program was given for `option`.
    fn given(&self, option: &str) -> String {
        self.calls("sokobatch")[0].after(option)[0].clone()
    }
}

#[test]
fn a_throttle_holds_in_every_spelling_and_the_merge_is_no_array() {
    let spellings = ["--array=1-8%4", "--array 1-8%4", "-a 1-8%4", "-a1-8%4", "--arr=%4", "%4"];
    for spelling in spellings.into_iter().chain(["-Ha%4", "-a %9 --array=%4"]) {
        let jobs = Site::new().submit(&[], &format!("8 run {spelling} --mem=1G"));
        assert_eq!(values(&jobs, "--array"), ["1-8%4", "none"], "{spelling}");
        assert!(jobs[1].0.iter().all(|word| !word.contains('%')), "{spelling}");
        assert_eq!(values(&jobs, "--mem"), ["1G", "1G"], "{spelling}");
        assert_eq!(jobs[0].has("-H"), spelling == "-Ha%4");
    }
    let site = Site::new();
    let variables = [("SBATCH_ARRAY_INX", "1-8%3")];
    assert_eq!(values(&site.submit(&variables, "8 run"), "--array"), ["1-8%3", "none"]);
    assert_eq!(values(&site.submit(&variables, "8 run -a%2"), "--array"), ["1-8%2", "none"]);
    assert_eq!(site.read("sbatch.env"), "");
}

#[test]
fn an_array_option_that_cannot_hold_is_reported() {
    let site = Site::new();
    site.run(&[], "8 run -a 1-4 -- solve levels").success().stderr(contains("shards are 1-8"));
    site.run(&[], "8 run -a %x -- solve levels").code(2).stderr(contains("number of tasks"));
    site.run(&[], "8 run -a -- solve levels").code(2).stderr(contains("-a needs a value"));
    site.says("scontrol", "MaxArraySize = 0\n");
    site.run(&[], "8 run -- solve levels").code(2).stderr(contains("arrays are turned off"));
}

#[test]
fn shards_beyond_the_largest_index_get_an_offset() {
    let site = Site::new();
    site.says("scontrol", "MaxArraySize            = 4\nMaxJobCount = 10000\n");
    let jobs = site.submit(&[], "9 run");
    assert_eq!(values(&jobs, "--array"), ["1-3", "0-3", "0-1", "none"]);
    let merge = "singleton,afterany:101:102:103";
    assert_eq!(values(&jobs, "--dependency"), ["none", "none", "none", merge]);
    for (job, index, shard) in [(0, "3", "3/9"), (1, "0", "4/9"), (2, "1", "9/9")] {
        site.start(&jobs[job], index, &[]).success();
        assert_eq!(site.given("--shard"), shard);
    }
    assert_eq!(site.read("run/logs/shard-9.log"), "ran solve\n");

    // Shards 2, 5 and 9 are in the queue, beside the job of another folder.
    let names = values(&jobs, "--job-name");
    let [a, b, c, _] = names[..] else { panic!("{names:?}") };
    let queue =
        format!("RUNNING 2 51 {a}\nPENDING 1 52 {b}\nRUNNING 1 53 {c}\nRUNNING 1 54 {a}0\n");
    site.says("squeue", &queue);
    let jobs = site.submit(&[], "9 run");
    assert_eq!(values(&jobs, "--array"), ["1,3", "0,2-3", "0", "none"]);
    assert_eq!(jobs[3].get("--dependency"), Some("singleton,afterany:51:52:53:101:102:103"));
}

#[test]
fn the_limit_on_indexes_is_slurms_default_if_it_is_not_told() {
    assert_eq!(values(&Site::new().submit(&[], "1002 run"), "--array"), ["1-1000", "0-1", "none"]);
}

#[test]
fn throttled_arrays_run_in_turn_and_keep_the_users_dependency() {
    let site = Site::new();
    site.says("scontrol", "MaxArraySize = 99\nSchedulerParameters = defer,max_array_tasks=3\n");
    let jobs = site.submit(&[], "5 run -a%2 -d afterok:7");
    assert_eq!(values(&jobs, "--array"), ["1-3%2", "4-5%2", "none"]);
    assert_eq!(values(&jobs, "--dependency")[..2], ["afterok:7", "afterok:7,afterany:101"]);

    let name = jobs[0].get("--job-name").unwrap();
    site.says("squeue", &format!("RUNNING 4 52 {name}\nRUNNING 5 52 {name}\n"));
    assert_eq!(site.submit(&[], "5 run -a%2")[0].get("--dependency"), Some("afterany:52"));
    site.run(&[], "5 run -a%2 -d after:7?after:8 -- solve levels").code(2).stderr(contains("?"));
    assert!(site.calls("sbatch").is_empty());
}

#[test]
fn the_merge_follows_the_array_to_its_cluster() {
    let spellings = ["--clusters=a,b", "--clusters a,b", "--cluster=a,b", "-M a,b", "-Ma,b"];
    let variables = [[("SBATCH_CLUSTERS", "a,b")], [("SLURM_CLUSTERS", "a,b")]];
    let cases = spellings.map(|it| (&[("SBATCH_CLUSTERS", "c")], it));
    for (variables, spelling) in cases.into_iter().chain(variables.iter().map(|it| (it, ""))) {
        let site = Site::new();
        site.says("squeuea,b", "CLUSTER: a\nSTATE INDEX JOB NAME\n\nCLUSTER: b\n");
        site.says("scontrola", "MaxArraySize = 3\n");
        let jobs = site.submit(variables, &format!("4 run {spelling}"));
        assert_eq!(values(&site.calls("squeue"), "--clusters"), ["a,b"], "{spelling}");
        assert_eq!(values(&jobs, "--clusters"), ["a,b", "b", "b"], "{spelling}");
        assert_eq!(values(&jobs, "--array"), ["1-2", "0-1", "none"], "{spelling}");
    }
}

#[test]
fn a_second_submission_goes_where_the_first_is() {
    let site = Site::new();
    let jobs = site.submit(&[], "3 run -M a,b");
    let name = jobs[0].get("--job-name").unwrap();
    let queue =
        format!("CLUSTER: a\nRUNNING 2 51 {name}\nPENDING N/A 52 {name}-merge\nCLUSTER: b\n");
    site.says("squeuea,b", &queue);
    let jobs = site.submit(&[], "3 run -M a,b");
    assert_eq!(values(&jobs, "--array"), ["1,3", "none"]);
    assert_eq!(values(&jobs, "--clusters"), ["a", "a"]);
    assert_eq!(values(&site.calls("scancel"), "--clusters"), ["a"]);

    site.says("squeuea,b", &format!("{queue}RUNNING 1 9 {name}\n"));
    site.run(&[], "3 run -M a,b -- solve levels").code(2).stderr(contains("both a and b"));
}

#[test]
fn the_folders_name_is_no_pattern() {
    let site = Site::new();
    let outputs = |jobs| {
        let outputs = values(jobs, "--output").into_iter();
        outputs.map(|path| path.replace(site.root.to_str().unwrap(), "")).collect::<Vec<_>>()
    };
    let jobs = site.submit(&[], "2 5%a%");
    assert_eq!(outputs(&jobs), ["/5%%a%%/logs/shard-%a.log", "/5%%a%%/logs/merge.log"]);

    let jobs = site.submit(&[], r"2 a\b%j");
    assert_eq!(outputs(&jobs), [r"/a\\b%j/logs/slurm.log", r"/a\\b%j/logs/merge.log"]);
    site.start(&jobs[0], "2", &[]).success();
    assert_eq!(site.read(r"a\b%j/logs/shard-2.log"), "ran solve\n");
}

#[test]
fn nothing_hides_jobs_from_squeue_and_scancel() {
    let site = Site::new();
    let jobs = site.submit(&[], "2 run");
    site.says("squeue", &format!("PENDING N/A 52 {}\n", jobs[1].get("--job-name").unwrap()));
    site.submit(&[("SQUEUE_PARTITION", "other"), ("SCANCEL_INTERACTIVE", "true")], "2 run");
    assert_eq!(site.read("squeue.env") + &site.read("scancel.env"), "");
    assert!(site.calls("squeue")[0].has("--all"));
    assert_eq!(site.calls("scancel").len(), 1);
}

#[test]
fn only_the_merge_is_waited_for() {
    for (variables, option) in [(&[][..], "--wait"), (&[], "-QW"), (&[("SBATCH_WAIT", "1")], "")] {
        let site = Site::new();
        let jobs = site.submit(variables, &format!("2 run {option}"));
        assert_eq!([jobs[0].has("--wait"), jobs[1].has("--wait")], [false, true], "{option}");
        assert_eq!(site.read("sbatch.env"), "");
    }
}

#[test]
fn quiet_does_not_cost_the_merge_its_dependency() {
    let jobs = Site::new().submit(&[], "2 run --quiet");
    assert_eq!(jobs[1].get("--dependency"), Some("singleton,afterany:101"));
}

#[test]
fn the_environment_can_forbid_requeueing() {
    let site = Site::new();
    assert!(site.submit(&[], "2 run")[0].has("--requeue"));
    assert!(!site.submit(&[("SBATCH_NO_REQUEUE", "1")], "2 run")[0].has("--requeue"));
}

#[test]
fn a_trial_leaves_the_queue_alone() {
    let site = Site::new();
    let jobs = site.submit(&[], "2 run");
    site.says("squeue", &format!("PENDING N/A 52 {}\n", jobs[1].get("--job-name").unwrap()));
    site.run(&[], "2 run --test-only -- solve levels").success().stdout("");
    assert!(matches!(&site.calls("sbatch")[..], [array] if array.has("--test-only")));
    assert!(site.calls("scancel").is_empty());
}

#[test]
fn a_job_finds_the_program_from_another_directory() {
    let site = Site::new();
    symlink(&*PROGRAMS, site.root.join("bin")).unwrap();
    let jobs = site.submit(&[("SOKOBATCH", "bin/sokobatch")], "2 run --chdir=run");
    let mut merge = site.script(&[]);
    merge.current_dir(site.root.join("run")).args(jobs[1].after(SCRIPT)).assert().success();
    assert!(site.calls("sokobatch")[0].0.last().unwrap().ends_with("run/shards/2"));
}

#[test]
fn fit_gives_a_task_its_time_less_a_margin() {
    let site = Site::new();
    let jobs = site.submit(&[], "--fit --all 2 run");
    site.start(&jobs[0], "2", &[("SLURM_JOB_END_TIME", "1003600")]).success();
    assert_eq!(site.given("--total-time"), "3498");
    assert!(site.calls("squeue").is_empty());

    let cases = [("0:40", "20"), ("08:09", "450"), ("1:00:00", "3498"), ("2-00:00:09", "172209")];
    for (left, total) in cases {
        site.says("squeue", left);
        site.start(&jobs[0], "2", &[]).success();
        assert_eq!(site.given("--total-time"), total, "{left}");
        assert_eq!(values(&site.calls("squeue"), "--jobs"), ["101_2"]);
    }
    site.start(&jobs[1], "", &[]).success();
    assert!(!site.calls("sokobatch")[0].has("--total-time"));
    site.start(&site.submit(&[], "2 run")[0], "2", &[]).success();
    assert!(!site.calls("sokobatch")[0].has("--total-time"));
}

#[test]
fn fit_needs_a_time_limit_and_no_other_total_time() {
    let site = Site::new();
    for own in ["--total-time 1h", "--total-time=1h"] {
        let refusal = site.run(&[], &format!("--fit 2 run -- solve levels {own}"));
        refusal.code(2).stderr(contains("--fit sets --total-time"));
    }
    let jobs = site.submit(&[], "--fit 2 run");
    let in_a_year = (1_000_000 + 365 * 86_400 - 5).to_string();
    for (end, left, message) in [
        (&*in_a_year, "", "needs a time limit"),
        ("", "UNLIMITED", "needs a time limit"),
        ("", "INVALID", "squeue says 'INVALID'"),
        ("999999", "", "no time left"),
    ] {
        site.says("squeue", left);
        site.start(&jobs[0], "1", &[("SLURM_JOB_END_TIME", end)]).code(2).stderr(contains(message));
        assert!(site.calls("sokobatch").is_empty());
    }
}
