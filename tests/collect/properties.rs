//! Seeded random sources: nothing is lost, and twice is the same as once.

use fastrand::Rng;
use sokobatch::{Direction, Game, Level, Objective, Options, Verdict, solve};

use crate::*;

pub type Rows = Vec<Vec<u8>>;

/// Lines that a reader could take for something else. `%` is a word that no other note has.
const NOTES: [&str; 16] = [
    "Author: %",
    "Copyright: © % & <sons>",
    "Some key: %",
    "Comment: % has a nice solution: dull",
    "Comment:\n  %\n\n#####\n#@$.#\n#####\nTitle: no\nComment-End:",
    "Comment:\n% is not closed",
    "Comment: %\nComment-End:",
    "; see http://example.org/%",
    ":: %",
    "Title: % too",
    "Solution name: %",
    "; Solution: %",
    "Source: %",
    "Pack: %",
    "; > %\n; Comment-End:",
    "Snapshot %\nlrlrlrlrlr",
];

pub fn level(rows: &Rows) -> Level {
    Level::from_rows(rows).unwrap()
}

pub fn random_room(rng: &mut Rng) -> Rows {
    let (height, width) = (rng.usize(3..6), rng.usize(4..7));
    let mut cells = vec![b' '; height * width];
    let pieces: &[u8] = [&b"@$.#"[..], b"@$$..", b"@$."][rng.usize(..3)];
    cells[..pieces.len()].copy_from_slice(pieces);
    rng.shuffle(&mut cells);
    let mut rows = vec![vec![b'#'; width + 2]; height + 2];
    for (row, cells) in rows[1..].iter_mut().zip(cells.chunks(width)) {
        row[1..=width].copy_from_slice(cells);
    }
    rows
}

/// The eight images of a board.
pub fn images(rows: &Rows) -> Vec<Rows> {
    let rotated = |rows: &Rows| {
        Some((0..rows[0].len()).map(|at| rows.iter().rev().map(|row| row[at]).collect()).collect())
    };
    let mirrored = rows.iter().rev().cloned().collect();
    [rows.clone(), mirrored]
        .into_iter()
        .flat_map(|it| std::iter::successors(Some(it), rotated).take(4))
        .collect()
}

/// The board with the player on each square that they can walk to, by rows of text alone.
fn starts(rows: &Rows) -> Vec<Rows> {
    let mut found = vec![rows.clone()];
    for at in 0.. {
        let Some(board) = found.get(at).map(level) else { break };
        for direction in Direction::ALL {
            let mut game = Game::new(&board);
            if game.step(direction).is_ok_and(|step| !step.push) {
                let rows: Rows = game.to_string().lines().map(Vec::from).collect();
                found.extend(Some(rows).filter(|rows| !found.contains(rows)));
            }
        }
    }
    found
}

pub fn best(level: &Level, objective: Objective) -> Option<sokobatch::Solution> {
    let mut options = Options::default();
    options.objective = objective;
    match solve(level, &options).verdict {
        Verdict::Optimal(solution) => Some(solution),
        _ => None,
    }
}

/// What must be in the collection for one puzzle.
struct Wanted {
    /// Every way to draw it.
    forms: Vec<Level>,
    /// The fewest pushes of a stored solution, and the fewest moves of one from each start.
    pushes: Option<usize>,
    moves: Vec<(Rows, usize)>,
    words: Vec<String>,
}

#[test]
fn nothing_is_lost_and_twice_is_the_same_as_once() {
    for seed in 0..20 {
        let (mut rng, sandbox, mut count) = (Rng::with_seed(seed), Sandbox::new(), 0);
        let mut note = |rng: &mut Rng, form: Option<&str>, words: &mut Vec<String>| {
            count += 1;
            words.push(format!("w{count}x"));
            form.unwrap_or(NOTES[rng.usize(..NOTES.len())]).replace('%', &words[words.len() - 1])
                + "\n"
        };
        let rooms: Vec<_> = (0..6).map(|_| random_room(&mut rng)).collect();
        let (mut puzzles, mut pack_words) = (Vec::<Wanted>::new(), Vec::new());
        for file in ["a.sok", "b.sok", "c.sok"] {
            let mut text: String =
                (0..rng.usize(..3)).map(|_| note(&mut rng, None, &mut pack_words)).collect();
            text += "Date: 1999\n\n";
            for _ in 0..rng.usize(1..7) {
                let room = &rooms[rng.usize(..rooms.len())];
                let forms: Vec<_> = starts(room).iter().flat_map(images).collect();
                let rows = if rng.bool() {
                    images(room).swap_remove(rng.usize(..8))
                } else {
                    rng.choice(&forms).unwrap().clone()
                };
                let board = level(&rows);
                if !puzzles.iter().any(|puzzle| puzzle.forms.contains(&board)) {
                    let forms = forms.iter().map(level).collect();
                    puzzles.push(Wanted {
                        forms,
                        pushes: None,
                        moves: Vec::new(),
                        words: Vec::new(),
                    });
                }
                let puzzle =
                    puzzles.iter_mut().find(|puzzle| puzzle.forms.contains(&board)).unwrap();
                text += &board.to_string();
                text += &note(&mut rng, Some("Title: %"), &mut puzzle.words);
                (0..rng.usize(..3)).for_each(|_| text += &note(&mut rng, None, &mut puzzle.words));
                text += "Date: 1999\n";
                let objective = [Objective::Moves, Objective::Pushes][rng.usize(..2)];
                if let Some(solution) = best(&board, objective).filter(|_| rng.u8(..4) > 0) {
                    text += &format!("\nSolution\n{solution}\n");
                    puzzle.pushes = puzzle.pushes.into_iter().chain([solution.pushes()]).min();
                    puzzle.moves.push((rows, solution.moves()));
                }
                text += "\n";
            }
            sandbox.write(file, text);
        }

        sandbox.run("collect a.sok b.sok c.sok -o out.sok").code(0);
        let (text, found) = (sandbox.read("out.sok"), entries(&sandbox, "out.sok"));
        assert_eq!(found.len(), puzzles.len(), "seed {seed}");
        assert!(pack_words.iter().all(|word| text.contains(word)), "seed {seed}");
        for (at, (entry, puzzle)) in found.iter().zip(&puzzles).enumerate() {
            let (board, lengths) = (entry.level.as_ref().unwrap(), lengths(entry));
            assert!(puzzle.forms.contains(board), "seed {seed}");
            assert_eq!(lengths.iter().map(|it| it.1).min(), puzzle.pushes, "seed {seed}");
            for (rows, moves) in &puzzle.moves {
                let is_same_start = images(rows).iter().any(|image| level(image) == *board);
                assert!(!is_same_start || lengths[0].0 <= *moves, "seed {seed}");
            }
            let end = found.get(at + 1).map_or(usize::MAX, |next| next.line as usize - 1);
            let own: String = text.lines().take(end).skip(entry.line as usize).collect();
            let lost = puzzle.words.iter().find(|word| !own.contains(*word));
            assert_eq!(lost, None, "seed {seed}:\n{text}");
        }

        for out in ["out.sok", "out.xsb", "out.slc"] {
            sandbox.run(&format!("collect a.sok b.sok c.sok -o {out}")).code(0);
            let once = sandbox.read(out);
            for before in ["", "a.sok b.sok c.sok"] {
                sandbox.run(&format!("collect {before} {out} -o {out}")).code(0);
                assert_eq!(sandbox.read(out), once, "seed {seed}, after {before:?}");
            }
        }
    }
}
