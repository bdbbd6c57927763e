//! Seeded random sequences of collecting, editing, collecting twice at once, and being killed.

use std::{
    collections::{BTreeMap, BTreeSet},
    process::{Child, Stdio},
    thread,
    time::{Duration, Instant},
};

use fastrand::Rng;
use sokobatch::{Direction, Level, Objective};

use crate::{properties::*, *};

/// Each level of a pack with its own lines.
fn with_lines(text: &str) -> Vec<(Entry, Vec<&str>)> {
    let (entries, lines) = (parse(text).unwrap(), text.lines().collect::<Vec<_>>());
    let ends = entries.iter().skip(1).map(|next| next.line as usize - 1).chain([lines.len()]);
    let own = |(entry, end): (&Entry, _)| (entry.clone(), lines[entry.line as usize..end].to_vec());
    entries.iter().zip(ends).map(own).collect()
}

/// The boards of a pack, and each of its solutions and notes with its board.
fn contents(text: &str) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    for (entry, lines) in with_lines(text) {
        let board = entry.level.unwrap().to_string();
        // Moves may stand as a solution or in a comment.
        let is_moves = |line: &str| line.chars().all(|it| Direction::from_lurd(it).is_some());
        let lines = lines.into_iter().filter(|line| is_moves(line) || line.starts_with("Note:"));
        all.extend(lines.chain([""]).map(|line| format!("{board}{}", line.to_lowercase())));
    }
    all
}

/// Holds every `Status` of a pack against a new search. Returns how many proofs there are.
fn check_proofs(text: &str) -> usize {
    let mut count = 0;
    for (entry, lines) in with_lines(text) {
        let board = entry.level.as_ref().unwrap();
        for claim in lines.iter().filter_map(|line| line.strip_prefix("Status: ")) {
            let (status, objective) = claim.trim_end_matches(')').split_once(" (").unwrap();
            let objective = Objective::from_name(objective).unwrap();
            let cost = |(moves, pushes)| objective.cost(moves as u64, pushes as u64);
            let truth = best(board, objective).map(|it| cost((it.moves(), it.pushes())));
            assert_eq!(lengths(&entry).into_iter().map(cost).min(), truth, "{text}");
            assert_eq!(status, if truth.is_some() { "optimal" } else { "unsolvable" }, "{text}");
            count += 1;
        }
    }
    count
}

struct Story {
    rng: Rng,
    sandbox: Sandbox,
    rooms: Vec<Rows>,
    /// The copies of the pack, as they were first seen.
    copies: BTreeMap<String, String>,
    /// How long a command takes, so that a kill can strike at any point of one.
    duration: Duration,
}

impl Story {
    /// A few levels that may be twins of others, with notes, solutions and claims that may be false.
    fn pack(&mut self) -> String {
        let (rng, mut text) = (&mut self.rng, String::new());
        for _ in 0..rng.usize(1..4) {
            let room = rng.choice(&self.rooms).unwrap();
            let board: Level = level(&images(room)[rng.usize(..2) * rng.usize(..8)]);
            text += &format!("{board}Note: n{}\n", rng.u32(..));
            text += ["", "", "Status: optimal (moves)\n", "Status: unsolvable (moves)\n"]
                [rng.usize(..4)];
            if let Some(solution) = best(&board, Objective::Pushes).filter(|_| rng.bool()) {
                let there_and_back = ["", "ud", "lr"][rng.usize(..3)];
                text += &format!("\nSolution\n{there_and_back}{solution}\n");
            }
            text += "\n";
        }
        text
    }

    /// Starts to collect into the pack. Also gives the levels that are to be added.
    fn start(&mut self, name: &str) -> (Child, String) {
        let pack = self.pack();
        self.sandbox.write(name, &pack);
        let forms = ["mine.sok %", "mine.sok %", "% mine.sok", "%", "mine.sok % --only solved"];
        let sources = self.rng.choice(forms).unwrap().replace('%', name);
        let mut command = self.sandbox.process(&format!("collect {sources} -o mine.sok"));
        (
            command.stderr(Stdio::null()).spawn().unwrap(),
            if sources.contains("--only") { String::new() } else { pack },
        )
    }

    /// Changes a wall or a solution in the pack, as its owner might.
    fn edit(&mut self) {
        let before = self.sandbox.read("mine.sok");
        let mut text = before.clone().into_bytes();
        let inner = |&at: &usize| {
            let line = before[..at].rsplit('\n').next().unwrap();
            line.starts_with('#') && text[at] != b'\n' && text.get(at + 1) != Some(&b'\n')
        };
        let at = self.rng.choice((0..text.len()).filter(inner).collect::<Vec<_>>()).unwrap();
        text[at] = match text[at] {
            b'#' => b' ',
            b' ' => b'#',
            other => other,
        };
        if parse(&text).unwrap().iter().all(|entry| entry.level.is_ok()) {
            self.sandbox.write("mine.sok", text);
        }
    }

    fn step(&mut self) -> usize {
        let (before, mut added) = (self.sandbox.read("mine.sok"), String::new());
        match self.rng.u8(..8) {
            0 | 1 => {
                (0..3).for_each(|_| self.edit());
                return 0;
            }
            2 | 3 => {
                let objective = self.rng.choice(["moves", "pushes", "pushes-moves"]).unwrap();
                self.sandbox
                    .run(&format!("solve mine.sok -o run --no-answers --objective {objective}"));
                if self.rng.bool() {
                    self.edit();
                }
                let before = self.sandbox.read("mine.sok");
                let start = Instant::now();
                self.sandbox.run("collect mine.sok run -o mine.sok").code(predicates::ord::lt(2));
                self.duration = start.elapsed();
                return self.check(&before, "");
            }
            4 => {
                let (mut child, _) = self.start("a.sok");
                thread::sleep(self.duration.mul_f64(self.rng.f64()));
                child.kill().and_then(|()| child.wait()).unwrap();
            }
            count => {
                let names = &["a.sok", "b.sok", "c.sok"][..usize::from(count) - 4];
                for (mut child, pack) in
                    names.iter().map(|name| self.start(name)).collect::<Vec<_>>()
                {
                    if child.wait().unwrap().code() != Some(2) {
                        added += &pack;
                    }
                }
            }
        }
        self.check(&before, &added)
    }

    /// Checks that the folder has all that the pack had `before`, and the notes that were `added`.
    fn check(&mut self, before: &str, added: &str) -> usize {
        for name in hidden(&self.sandbox).into_iter().filter(|name| name.ends_with(".sok")) {
            self.copies.entry(name.clone()).or_insert_with(|| self.sandbox.read(name));
        }
        assert!(self.copies.iter().all(|(name, text)| self.sandbox.read(name) == *text));
        let now = self.sandbox.read("mine.sok");
        let texts: Vec<_> = self.copies.values().chain([&now]).collect();
        let held: BTreeSet<_> = texts.iter().flat_map(|text| contents(text)).collect();
        assert_eq!(contents(before).difference(&held).next(), None, "{before}\nbecame\n{now}");
        for note in added.lines().filter(|line| line.starts_with("Note:")) {
            assert!(texts.iter().any(|text| text.contains(note)), "{note}");
        }
        let counted = self.sandbox.run("collect mine.sok --only optimal,unsolvable -o -");
        let counted = str::from_utf8(&counted.get_output().stdout).unwrap();
        let has_proof =
            |(_, lines): &(_, Vec<&str>)| lines.iter().any(|it| it.starts_with("Status: "));
        if !counted.is_empty() {
            assert!(check_proofs(counted) > 0 && with_lines(counted).iter().all(has_proof));
        }
        if now == before { 0 } else { check_proofs(&now) }
    }
}

#[test]
fn nothing_that_was_stored_is_lost_and_no_proof_is_false() {
    let (mut proofs, mut copies) = (0, 0);
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let rooms = (0..5).map(|_| random_room(&mut rng)).collect();
        let (sandbox, duration) = (Sandbox::new(), Duration::from_millis(10));
        let mut story = Story { rng, sandbox, rooms, copies: BTreeMap::new(), duration };
        let pack = story.pack();
        story.sandbox.write("mine.sok", pack);
        println!("seed {seed}");
        proofs += (0..16).map(|_| story.step()).sum::<usize>();
        copies += story.copies.len();
    }
    assert!(proofs > 50 && copies > 20, "{proofs} proofs, {copies} copies");
}
