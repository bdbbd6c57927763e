//! The levels of an experiment, and their authors.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use sokobatch::{Level, Tile, format::Reader};
use walkdir::WalkDir;
use xxhash_rust::xxh3::xxh3_64;

use crate::{Fallible, PICKING_SEED};

/// More levels of one author would teach the guide little but that author's habits.
const MOST_OF_AN_AUTHOR: usize = 500;

pub struct Specimen {
    pub level: Level,
    /// Its file's name, and its number there.
    pub title: String,
    pub author: String,
}

impl Specimen {
    /// Whether it is for tuning, and not for checking. The levels of one author resemble each other,
    /// so they all go to the same part, whichever others are picked.
    pub fn is_for_tuning(&self) -> bool {
        xxh3_64(self.author.to_lowercase().as_bytes()).is_multiple_of(2)
    }

    /// Numbers that stay the same however the level is turned, and wherever the player starts: for its
    /// boxes and for its goals, the sum of the squared distances between any two.
    pub fn outline(&self) -> [usize; 3] {
        let (tiles, width) = (self.level.tiles(), self.level.width());
        let [boxes, goals] = [Tile::has_box, Tile::is_goal].map(|has| {
            let cells =
                (0..tiles.len()).filter(|&at| has(tiles[at])).map(|at| [at / width, at % width]);
            let spread = |axis: usize| {
                let numbers = cells.clone().map(|cell| cell[axis]);
                self.level.boxes() * numbers.clone().map(|it| it * it).sum::<usize>()
                    - numbers.sum::<usize>().pow(2)
            };
            spread(0) + spread(1)
        });
        [self.level.boxes(), boxes, goals]
    }
}

/// The distinct levels of these files and folders, shuffled in the same way each time.
pub fn read(paths: &[PathBuf]) -> Fallible<Vec<Specimen>> {
    let mut specimens = Vec::new();
    for file in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let file = file?;
        if !file.path().is_file() {
            continue;
        }
        let (name, bytes) = (file.file_name().to_string_lossy(), fs::read(file.path())?);
        let author = author(&String::from_utf8_lossy(&bytes)).unwrap_or(&name).to_owned();
        for entry in Reader::new(&bytes[..]).map_while(Result::ok) {
            let (title, author) = (format!("{name} {}", entry.number), author.clone());
            specimens.extend(entry.level.map(|level| Specimen { level, title, author }));
        }
    }
    specimens.sort_by_cached_key(|it| it.level.fingerprint().to_string());
    specimens.dedup_by_key(|it| it.level.fingerprint());
    if specimens.is_empty() { Err("there are no levels".into()) } else { Ok(specimens) }
}

/// The first author that a pack names.
fn author(pack: &str) -> Option<&str> {
    let between = |start, end: char| pack.split_once(start)?.1.split(end).next().map(str::trim);
    between("Copyright=\"", '"').or_else(|| between("Author:", '\n')).filter(|it| !it.is_empty())
}

/// The board of `level` for a `seed`. Four seeds in a row give its four mirror images, on which every
/// engine breaks its ties differently.
pub fn mirrored(level: &Level, seed: usize) -> String {
    let (board, width) = (level.to_string(), level.width());
    let mut rows: Vec<String> = board.lines().map(|row| format!("{row:width$}")).collect();
    if seed & 1 != 0 {
        rows = rows.iter().map(|row| row.chars().rev().collect()).collect();
    }
    if seed & 2 != 0 {
        rows.reverse();
    }
    rows.join("\n") + "\n"
}

/// Writes `levels` as a pack.
pub fn write<'a>(path: &Path, levels: impl IntoIterator<Item = &'a Specimen>) -> Fallible<()> {
    let text = |it: &Specimen| format!("; {}\n{}\n", it.title, mirrored(&it.level, PICKING_SEED));
    let texts: Vec<_> = levels.into_iter().map(text).collect();
    fs::write(path, texts.concat())?;
    println!("{}: {} levels", path.display(), texts.len());
    Ok(())
}

/// Writes the levels under `paths` that the guide may be trained on.
pub fn select(paths: &[PathBuf], except: &[PathBuf], boxes: usize, out: &Path) -> Fallible<()> {
    let barred = if except.is_empty() { Vec::new() } else { read(except)? };
    let barred: HashSet<_> = barred.iter().map(Specimen::outline).collect();
    let is_wanted = |it: &&Specimen| {
        it.is_for_tuning() && it.level.boxes() >= boxes && !barred.contains(&it.outline())
    };
    let (levels, mut counts) = (read(paths)?, HashMap::new());
    let has_room = |it: &&Specimen| {
        *counts.entry(it.author.to_lowercase()).and_modify(|count| *count += 1).or_insert(1)
            <= MOST_OF_AN_AUTHOR
    };
    write(out, levels.iter().filter(is_wanted).filter(has_room))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_author_comes_from_either_kind_of_header() {
        assert_eq!(author("<LevelCollection Copyright=\"A. B\" MaxWidth=\"9\">"), Some("A. B"));
        assert_eq!(author("Title: x\r\nAuthor: C D\r\n"), Some("C D"));
        assert_eq!(author("Title: x\n"), None);
    }

    #[test]
    fn four_seeds_give_four_images() {
        let level = Level::from_rows(&["#####", "#@$.#", "# ###", "###"]).unwrap();
        assert_eq!(mirrored(&level, 3), "  ###\n### #\n#.$@#\n#####\n");
        let images: std::collections::BTreeSet<_> = (0..8).map(|it| mirrored(&level, it)).collect();
        assert_eq!(images.len(), 4);
    }
}
