//! The keeper: a process that stands between us and one run of a program.
//!
//! Being a process of its own, it adopts every orphan of that run and of no other, the system sums
//! up their costs for it, and it cleans up even if we are killed. It reads an [`Order`] as a line of
//! JSON, and writes an [`Account`] as another, followed by the program's answer. If its input ends
//! before that, it gives up.

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{self, BufRead, BufReader, Read, Write},
    mem,
    path::Path,
    process::{Command, Stdio},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::tree::{End, Tree, catch_signals, open_up, set_apart};
use crate::{Cancel, batch::substitute::Usage};

/// The most bytes of standard output, of standard error and of an answer file, each.
pub(super) const MOST_OUTPUT: usize = 64 << 20;
/// The bytes that are kept of a stream that is not the answer.
const END_KEPT: usize = 4096;
/// The least time between two looks at a program's memory, and at a cancellation.
const TICK: Duration = Duration::from_millis(10);

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub program: OsString,
    pub arguments: Vec<String>,
    /// The name and the content of its file.
    pub level: (String, String),
    pub reads_stdin: bool,
    pub answer_file: Option<String>,
    /// Whether the streams that are not the answer are wanted whole, and not only their ends.
    pub keeps_all: bool,
    pub time_limit: Option<Duration>,
    pub memory_limit: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Account {
    pub end: End,
    pub usage: Usage,
    /// The end of standard error.
    pub errors: String,
    /// The end of standard output, if that is not the answer.
    pub printed: String,
    /// The name of the answer file, if there should be one and is none.
    pub missing_file: Option<String>,
}

/// Has a keeper carry out an order. Gives its account, and the program's answer.
pub(super) fn run(
    keeper: &[OsString],
    order: &Order,
    cancel: &Cancel,
) -> io::Result<(Account, Vec<u8>)> {
    let mut command = Command::new(&keeper[0]);
    set_apart(command.args(&keeper[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()));
    let line = serde_json::to_string(order)? + "\n";
    let mut child = command.spawn()?;
    let (mut orders, mut replies) =
        (child.stdin.take(), BufReader::new(child.stdout.take().expect("piped")));
    let sent = orders.as_mut().expect("piped").write_all(line.as_bytes());
    let (mut account, mut answer) = (String::new(), Vec::new());
    let read = thread::scope(|scope| {
        let (done, waiting) = mpsc::channel::<()>();
        scope.spawn(move || {
            while waiting.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout)
                && !cancel.is_cancelled()
            {}
            drop(orders);
        });
        let read = replies.read_line(&mut account).and_then(|_| replies.read_to_end(&mut answer));
        drop(done);
        read
    });
    let status = child.wait()?;
    if account.is_empty() {
        return Err(io::Error::other(format!("the process that watched it ended with {status}")));
    }
    sent.and(read)?;
    let account: Result<Account, String> = serde_json::from_str(&account)?;
    Ok((account.map_err(io::Error::other)?, answer))
}

/// The whole life of a keeper. It must have the process to itself.
pub fn keep(orders: impl Read + Send + 'static, mut out: impl Write) -> io::Result<()> {
    let (mut orders, mut line) = (BufReader::new(orders), String::new());
    orders.read_line(&mut line)?;
    let order = serde_json::from_str(&line)?;
    let stop = Arc::new(AtomicBool::new(false));
    catch_signals(&stop)?;
    let abandoned = stop.clone();
    thread::spawn(move || {
        let _ = io::copy(&mut orders, &mut io::sink());
        abandoned.store(true, Relaxed);
    });
    let (account, answer) = match carry_out(&order, &stop) {
        Ok((account, answer)) => (Ok(account), answer),
        Err(error) => (Err(error.to_string()), Vec::new()),
    };
    out.write_all((serde_json::to_string(&account)? + "\n").as_bytes())?;
    out.write_all(&answer)?;
    out.flush()
}

fn carry_out(order: &Order, stop: &AtomicBool) -> io::Result<(Account, Vec<u8>)> {
    let scratch = Scratch(tempfile::Builder::new().prefix("sokobatch-").tempdir()?);
    let folder = &scratch.0;
    let level = folder.path().join(&order.level.0);
    fs::write(&level, &order.level.1)?;
    let answer_file = order.answer_file.as_ref().map(|name| folder.path().join(name));

    let mut command = Command::new(&order.program);
    command.args(&order.arguments);
    command.stdin(if order.reads_stdin { File::open(&level)?.into() } else { Stdio::null() });
    command.current_dir(folder.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (ends, ending) = mpsc::channel();
    let (mut tree, stdout, stderr) = Tree::start(command, ends.clone())?;
    let kept = if order.keeps_all { MOST_OUTPUT } else { END_KEPT };
    let output =
        Tap::new(stdout, if answer_file.is_some() { kept } else { MOST_OUTPUT }, ends.clone());
    let errors = Tap::new(stderr, kept, ends);

    let ended = watch(&mut tree, order, &ending, stop, answer_file.as_deref());
    let (cpu, peak_bytes) = tree.end()?;
    let (mut end, at) = ended?;
    let usage = Usage { wall: at - tree.started, cpu, peak_bytes };
    let (mut answer, errors) = (output.finish(), String::from_utf8_lossy(&errors.finish()).into());
    let (mut printed, mut missing_file) = (String::new(), None);
    if let Some((name, path)) = order.answer_file.clone().zip(answer_file) {
        printed = String::from_utf8_lossy(&mem::take(&mut answer)).into();
        // Anything but a regular file could make us wait for ever.
        if path.is_file() {
            File::open(path)?.take(MOST_OUTPUT as u64 + 1).read_to_end(&mut answer)?;
        } else {
            missing_file = Some(name);
        }
    }
    // Both may have come about since the last look.
    if answer.len() > MOST_OUTPUT || ending.try_iter().any(|(end, _)| matches!(end, End::Flood)) {
        end = End::Flood;
    } else if peak_bytes > order.memory_limit {
        end = End::MemoryLimit;
    }
    if matches!(end, End::Flood | End::MemoryLimit) {
        answer.clear();
    }
    Ok((Account { end, usage, errors, printed, missing_file }, answer))
}

/// The folder that a program runs in. It goes whatever permissions the program has left in it.
struct Scratch(TempDir);

impl Drop for Scratch {
    fn drop(&mut self) {
        open_up(self.0.path());
    }
}

/// Waits until the program ends, or has to.
fn watch(
    tree: &mut Tree,
    order: &Order,
    ending: &Receiver<(End, Instant)>,
    stop: &AtomicBool,
    answer_file: Option<&Path>,
) -> io::Result<(End, Instant)> {
    let deadline = order.time_limit.map(|limit| tree.started + limit);
    let mut next_look = tree.started + TICK;
    loop {
        let left = deadline.map_or(TICK, |it| it.saturating_duration_since(Instant::now()));
        if let Ok(end) = ending.recv_timeout(left.min(TICK)) {
            return Ok(end);
        }
        let now = Instant::now();
        let size = answer_file.and_then(|path| fs::metadata(path).ok()).map_or(0, |it| it.len());
        if stop.load(Relaxed) {
            return Err(io::Error::other("it was told to stop"));
        } else if deadline.is_some_and(|deadline| now >= deadline) {
            return Ok((End::TimeLimit, now));
        } else if size > MOST_OUTPUT as u64 {
            return Ok((End::Flood, now));
        } else if now >= next_look {
            if tree.memory() > order.memory_limit {
                return Ok((End::MemoryLimit, now));
            }
            // However many processes the machine has, looking takes a twentieth of a core at most.
            next_look = now + 20 * now.elapsed();
        }
    }
}

/// Reads one of a program's streams as it comes, and keeps its end.
struct Tap {
    bytes: Arc<Mutex<Vec<u8>>>,
    closed: Receiver<()>,
}

impl Tap {
    fn new(stream: impl Read + Send + 'static, kept: usize, ends: Sender<(End, Instant)>) -> Self {
        let (bytes, (open, closed)) = (Arc::<Mutex<Vec<u8>>>::default(), mpsc::channel());
        let shared = bytes.clone();
        thread::spawn(move || {
            let (mut stream, mut total) = (BufReader::with_capacity(64 << 10, stream), 0);
            while let Ok(chunk @ [_, ..]) = stream.fill_buf() {
                let count = chunk.len();
                total += count;
                if total > MOST_OUTPUT {
                    let _ = ends.send((End::Flood, Instant::now()));
                    break;
                }
                let mut bytes = shared.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend_from_slice(chunk);
                let surplus = bytes.len().saturating_sub(kept);
                bytes.drain(..surplus);
                stream.consume(count);
            }
            drop(open);
        });
        Self { bytes, closed }
    }

    /// What it has. A server outside the tree may have been handed the stream, and never close it.
    fn finish(self) -> Vec<u8> {
        let _ = self.closed.recv_timeout(Duration::from_secs(2));
        mem::take(&mut self.bytes.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
