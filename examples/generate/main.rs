//! Writes the starter collection: `cargo run --release --example generate -- [FOLDER]`.
//!
//! Each level is a random room, played backwards from its goals until no position is left. The
//! start is one of the positions farthest from the goals. The solver takes no part, so the files
//! depend on the seeds alone, and the optima that they state are a check on it.

mod pull;
mod room;

use std::{collections::HashSet, env, error::Error, fmt::Write, fs, path::PathBuf};

use fastrand::Rng;
use rayon::prelude::*;
use sokobatch::{
    Level,
    format::{write_judge, write_sok},
};

use pull::{Puzzle, Tree};
use room::Room;

/// How to make the levels of one grade.
struct Grade {
    name: &'static str,
    file: &'static str,
    seed: u64,
    levels: usize,
    boxes: usize,
    /// The least and most cells on a side, walls included.
    sides: (u8, u8),
    /// The most floor cells, which with the boxes bounds the work of solving.
    floor: usize,
    /// The least number of pushes.
    pushes: usize,
}

#[rustfmt::skip]
const PACKS: [Grade; 5] = [
    Grade { name: "Warm-up", file: "1-warm-up.sok", seed: 1, levels: 30, boxes: 1, sides: (6, 9), floor: 30, pushes: 4 },
    Grade { name: "Easy", file: "2-easy.xsb", seed: 2, levels: 90, boxes: 2, sides: (7, 9), floor: 30, pushes: 8 },
    Grade { name: "Medium", file: "3-medium.xsb", seed: 3, levels: 90, boxes: 3, sides: (7, 10), floor: 34, pushes: 14 },
    Grade { name: "Hard", file: "4-hard.xsb", seed: 4, levels: 50, boxes: 4, sides: (8, 10), floor: 36, pushes: 20 },
    Grade { name: "Expert", file: "5-expert.slc", seed: 5, levels: 16, boxes: 5, sides: (8, 11), floor: 38, pushes: 28 },
];

#[rustfmt::skip]
const JUDGE: [Grade; 3] = [
    Grade { name: "small", file: "", seed: 6, levels: 4, boxes: 3, sides: (7, 8), floor: 30, pushes: 10 },
    Grade { name: "medium", file: "", seed: 7, levels: 4, boxes: 3, sides: (10, 11), floor: 56, pushes: 16 },
    Grade { name: "large", file: "", seed: 8, levels: 4, boxes: 2, sides: (14, 15), floor: 130, pushes: 20 },
];

/// The judge inputs that are not random.
const FIXED: [(&str, &[&str]); 3] = [
    ("statement", &["#######", "#@#.###", "#  *  #", "#  $  #", "#     #", "#######"]),
    ("detour", &["#######", "# .   #", "# #   #", "#   $ #", "# @ # #", "#######"]),
    ("starts-solved", &["######", "# *  #", "#@ * #", "######"]),
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).unwrap_or("levels".into()));
    let (judge, packs) = (folder.join("judge"), folder.join("packs"));
    fs::create_dir_all(&judge)?;
    fs::create_dir_all(&packs)?;

    for (name, rows) in FIXED {
        fs::write(judge.join(format!("{name}.in")), write_judge(&Level::from_rows(rows)?))?;
    }
    for grade in &JUDGE {
        for (number, puzzle) in (1..).zip(grade.puzzles(false)) {
            let name = format!("{}-{number}.in", grade.name);
            fs::write(judge.join(name), write_judge(&puzzle.level))?;
        }
        for number in 1..=2 {
            let name = format!("{}-unsolvable-{number}.in", grade.name);
            fs::write(judge.join(name), write_judge(&grade.unsolvable(number)))?;
        }
    }
    for grade in &PACKS {
        fs::write(packs.join(grade.file), grade.pack()?)?;
    }
    Ok(())
}

impl Grade {
    /// A random stream for each level, so that threads cannot change the result.
    fn rng(&self, index: usize) -> Rng {
        Rng::with_seed(self.seed << 32 | index as u64)
    }

    fn room(&self, rng: &mut Rng) -> Room {
        loop {
            if let Some(room) = Room::random(rng, self.sides, self.floor, self.boxes) {
                return room;
            }
        }
    }

    /// The levels of this grade, shortest solution first.
    fn puzzles(&self, outline_only: bool) -> Vec<Puzzle> {
        let make = |index| {
            let mut rng = self.rng(index);
            loop {
                let puzzle = Tree::grow(&self.room(&mut rng)).farthest(outline_only);
                if let Some(puzzle) = puzzle.filter(|it| it.solution.pushes() >= self.pushes) {
                    return puzzle;
                }
            }
        };
        let mut puzzles: Vec<_> = (0..self.levels).into_par_iter().map(make).collect();
        let mut seen = HashSet::new();
        puzzles.retain(|puzzle| seen.insert(puzzle.level.fingerprint()));
        puzzles.sort_by_key(|puzzle| puzzle.solution.moves());
        puzzles
    }

    fn unsolvable(&self, number: usize) -> Level {
        let mut rng = self.rng(self.levels + number);
        loop {
            if let Some(level) = Tree::grow(&self.room(&mut rng)).near_miss(&mut rng) {
                return level;
            }
        }
    }

    /// The text of the pack, in the format of its extension.
    fn pack(&self) -> Result<String, std::fmt::Error> {
        let (name, puzzles) = (self.name, self.puzzles(true));
        let boxes = if self.boxes == 1 { "1 box".into() } else { format!("{} boxes", self.boxes) };
        let about = format!("{} levels with {boxes}, made by examples/generate.", puzzles.len());
        let mut text = String::new();
        if self.file.ends_with(".slc") {
            writeln!(text, "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<SokobanLevels>")?;
            writeln!(text, "  <Title>{name}</Title>\n  <Description>{about}</Description>")?;
            writeln!(text, "  <LevelCollection>")?;
            for (number, Puzzle { level, .. }) in (1..).zip(&puzzles) {
                let size = format!("Width=\"{}\" Height=\"{}\"", level.width(), level.height());
                writeln!(text, "    <Level Id=\"{name} {number}\" {size}>")?;
                for row in level.to_string().lines() {
                    writeln!(text, "      <L>{row}</L>")?;
                }
                writeln!(text, "    </Level>")?;
            }
            writeln!(text, "  </LevelCollection>\n</SokobanLevels>")?;
            return Ok(text);
        }
        writeln!(text, "Collection: {name}\nDescription: {about}\n")?;
        for (number, Puzzle { level, solution }) in (1..).zip(&puzzles) {
            let (title, moves) = (format!("{name} {number}"), solution.moves().to_string());
            let stored = Some(solution).filter(|_| self.file.ends_with(".sok"));
            text.push_str(&write_sok(level, &title, &[("Fewest moves", &moves)], stored));
        }
        text.pop();
        Ok(text)
    }
}
