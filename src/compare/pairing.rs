//! Decides which row of the old run is which row of the new one.

use std::cmp::Ordering;

use foldhash::{HashMap, HashMapExt, HashSet};
use rayon::slice::ParallelSliceMut;

use super::{Class, Results, Side};

/// One level, as a row of one run or of both.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pair {
    old: Option<usize>,
    new: Option<usize>,
    /// Whether its board was followed to another file or number.
    pub moved: bool,
    pub class: Option<Class>,
}

impl Pair {
    pub fn sides<'a>(&self, old: &'a Results, new: &'a Results) -> [Option<Side<'a>>; 2] {
        [self.old.map(|index| old.side(index)), self.new.map(|index| new.side(index))]
    }
}

pub(super) struct Pairing<'a> {
    /// The levels of the new run in order, then those that only the old one has.
    pub pairs: Vec<Pair>,
    /// How many levels are in both runs.
    pub shared: usize,
    /// For each run, a level that it lists more than once.
    pub repeated: [Option<Side<'a>>; 2],
}

/// Pairs rows by the strongest evidence first, so that a level added at the top of a pack moves
/// the others along and does not change every board.
pub(super) fn pair<'a>(old: &'a Results, new: &'a Results) -> Pairing<'a> {
    let pairs = (0..new.len()).map(|index| Pair { new: Some(index), ..Pair::default() }).collect();
    let mut state = State { runs: [old, new], left: [by_place(old), by_place(new)], pairs };
    let repeated = [0, 1].map(|run| {
        let side = |index| state.runs[run].side(index);
        let twice = |rows: &&[usize]| side(rows[0]).place() == side(rows[1]).place();
        state.left[run].windows(2).find(twice).map(|rows| side(rows[0]))
    });

    state.merge(false, |_, side| Some(side.place()), |a, b| a.fingerprint == b.fingerprint);
    let have_boards = [old, new].iter().all(|run| run.sides().any(|s| s.fingerprint.is_some()));
    if have_boards {
        state.join(true, |_, side| Some((side.fingerprint?, side.file())));
        state.join(true, |_, side| side.fingerprint);
    }
    state.join(false, |_, side| Some(side.place()));
    if !have_boards {
        let files = state.left_files();
        let names = [short_names(&files[0], &files[1]), short_names(&files[1], &files[0])];
        state.join(false, |run, side| Some((names[run].get(side.file())?.as_str(), side.level())));
    }

    let State { left: [mut missing, added], mut pairs, .. } = state;
    missing.sort_unstable();
    pairs.extend(missing.into_iter().map(|index| Pair { old: Some(index), ..Pair::default() }));
    Pairing { pairs, shared: new.len() - added.len(), repeated }
}

fn by_place(run: &Results) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..run.len()).collect();
    rows.par_sort_by_key(|&index| run.side(index).place());
    rows
}

struct State<'a> {
    runs: [&'a Results; 2],
    /// The rows of each run that have no partner yet.
    left: [Vec<usize>; 2],
    /// One for each row of the new run.
    pairs: Vec<Pair>,
}

impl<'a> State<'a> {
    /// Pairs the rows that have the same key, in the order of their reports.
    fn join<K: Ord + Send>(&mut self, moved: bool, key: impl Fn(usize, Side<'a>) -> Option<K>) {
        if self.left.iter().any(Vec::is_empty) {
            return;
        }
        for (run, rows) in self.left.iter_mut().enumerate() {
            let keyed = |&index: &usize| (key(run, self.runs[run].side(index)), index);
            let mut keys: Vec<_> = rows.iter().map(keyed).collect();
            keys.par_sort_unstable();
            *rows = keys.into_iter().map(|(_, index)| index).collect();
        }
        self.merge(moved, key, |_, _| true);
    }

    /// Walks both lists, which are sorted by `key`, and pairs the equal rows that `fit`.
    fn merge<K: Ord>(
        &mut self,
        moved: bool,
        key: impl Fn(usize, Side<'a>) -> Option<K>,
        fit: impl Fn(Side<'a>, Side<'a>) -> bool,
    ) {
        let [olds, news] = std::mem::take(&mut self.left);
        let (mut olds, mut news) = (olds.into_iter().peekable(), news.into_iter().peekable());
        while let (Some(&old), Some(&new)) = (olds.peek(), news.peek()) {
            let (before, after) = (self.runs[0].side(old), self.runs[1].side(new));
            let order = key(0, before).map_or(Ordering::Less, |old| Some(old).cmp(&key(1, after)));
            if order == Ordering::Equal && fit(before, after) {
                (self.pairs[new].old, self.pairs[new].moved) = (olds.next(), moved);
                news.next();
            } else if order == Ordering::Greater {
                self.left[1].extend(news.next());
            } else {
                self.left[0].extend(olds.next());
            }
        }
        self.left[0].extend(olds);
        self.left[1].extend(news);
    }

    fn left_files(&self) -> [HashSet<&'a str>; 2] {
        [0, 1]
            .map(|run| self.left[run].iter().map(|&row| self.runs[run].side(row).file()).collect())
    }
}

/// Another solver may name a file from another folder: `levels\a\b.xsb` for our `a/b.xsb`.
/// Gives each of `files` the longest tail of its path that one of `others` is, or else its whole
/// path. Files that would share a name get none.
fn short_names<'a>(files: &HashSet<&'a str>, others: &HashSet<&str>) -> HashMap<&'a str, String> {
    let slashed = |file: &str| file.replace('\\', "/").trim_start_matches("./").to_owned();
    let others: HashSet<String> = others.iter().map(|file| slashed(file)).collect();
    let mut owners = HashMap::new();
    for &file in files {
        let path = slashed(file);
        let tails = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        let name = [path.as_str()].into_iter().chain(tails).find(|&tail| others.contains(tail));
        let name = name.unwrap_or(&path).to_owned();
        owners.entry(name).and_modify(|owner| *owner = None).or_insert(Some(file));
    }
    owners.into_iter().filter_map(|(name, owner)| Some((owner?, name))).collect()
}
